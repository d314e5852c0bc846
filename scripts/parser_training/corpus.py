"""The training mixture: its vocabulary, and an endless stream of batches."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_reorder.annotate.features import SLOTS, STEM_SLOT, WORD_SLOT, word_features

from .treebank import Sentence, binary_spans, harmonise, read_file
from .variants import ADDED_TAGS, moses_tokenized, restyled


class Source(NamedTuple):
    file: str
    style: str  # a feature of every word, which absorbs the treebank's own conventions
    tree_share: float  # how much of it trains the whole network in each pass
    tag_share: float  # how much more trains only the first layer and its tagger


SOURCES = [
    Source("masc/train.trees", "masc", 1.0, 0.0),
    Source("craft/train.trees", "craft", 0.25, 0.05),
    Source("gum-by/train.trees", "gum", 0.8, 0.0),
    Source("gum-by-sa/train.trees", "gum", 0.8, 0.0),
    Source("ewt/train.tagged", "ewt", 0.0, 0.7),
]
SHIPPED_STYLE = "smasc"
LONGEST_SENTENCE = 110
BATCH_WORDS = 800


class Batch(NamedTuple):
    """Sentences of one length."""

    features: NDArray[np.int64]  # word, sentence, slot
    tags: NDArray[np.int64]  # word, sentence
    spans: NDArray[np.int64] | None  # span, sentence, (start, end, label)


class Corpus:
    def __init__(self, treebanks: Path, seed: int) -> None:
        self._rng = random.Random(seed)
        self._noise = np.random.default_rng(seed)
        self._sentences = {
            source: [
                (sentence, moses_tokenized(sentence))
                for sentence in map(harmonise, read_file(treebanks / source.file))
            ]
            for source in SOURCES
        }
        words: defaultdict[str, float] = defaultdict(float)
        labels: Counter[str] = Counter()
        tags = set(ADDED_TAGS)
        for source, pairs in self._sentences.items():
            weight = 0.25 if source.style == "craft" else 0.5
            for penn, moses in pairs:
                for word in penn.words + moses.words:
                    words[word] += weight
                tags.update(penn.tags)
                labels.update(label for _, _, label in binary_spans(penn))
        self.tags = sorted(tags)
        self.labels = sorted(label for label, count in labels.items() if count >= 8)
        counts = _count_features(words)
        # A slot's letter with a tab stands for all of its features that are not listed.
        self.features = [slot + "\t" for slot in SLOTS]
        self.features += sorted({"s" + source.style for source in SOURCES}) + sorted(counts)
        self._feature_ids = {name: row for row, name in enumerate(self.features)}
        self._tag_ids = {tag: row for row, tag in enumerate(self.tags)}
        self._label_ids = {label: row for row, label in enumerate(self.labels)}
        frequency = np.array([counts.get(name, np.inf) for name in self.features])
        self._chance_unknown = 0.04 + 0.8 / (0.8 + frequency)
        self._word_rows: dict[str, list[int]] = {}

    def batches(self) -> Iterator[Batch]:
        """Batches of one size for each length: PyTorch compiles a kernel for every new shape."""
        waiting: defaultdict[tuple[int, bool], list[tuple[Sentence, str]]] = defaultdict(list)
        while True:
            for sentence, style, with_tree in self._one_pass():
                length = len(sentence.words)
                if length <= LONGEST_SENTENCE:
                    waiting[length, with_tree].append((sentence, style))
                    if len(waiting[length, with_tree]) * length >= BATCH_WORDS:
                        yield self._encode(waiting.pop((length, with_tree)), with_tree)

    def _one_pass(self) -> Iterator[tuple[Sentence, str, bool]]:
        rng = self._rng
        examples = [(source, pair) for source, pairs in self._sentences.items() for pair in pairs]
        rng.shuffle(examples)
        for source, pair in examples:
            draw = rng.random()
            if draw < source.tree_share + source.tag_share:
                style = SHIPPED_STYLE if rng.random() < 0.15 else "s" + source.style
                yield restyled(rng.choice(pair), rng), style, draw < source.tree_share

    def _encode(self, group: list[tuple[Sentence, str]], with_tree: bool) -> Batch:
        features = np.array(
            [
                [[*self._rows(word), self._feature_ids[style]] for word in sentence.words]
                for sentence, style in group
            ]
        ).transpose(1, 0, 2)
        # Hiding rare words teaches the network what to do with unseen ones.
        draws = self._noise.random(features.shape[:2])
        for slot in (WORD_SLOT, STEM_SLOT):
            rows = features[:, :, slot]
            rows[draws < self._chance_unknown[rows]] = slot
        tags = np.array([[self._tag_ids[tag] for tag in s.tags] for s, _ in group]).T
        if not with_tree:
            return Batch(features, tags, None)
        spans = [
            [(i, j, self._label_id(label)) for i, j, label in binary_spans(sentence)]
            for sentence, _ in group
        ]
        return Batch(features, tags, np.array(spans).transpose(1, 0, 2))

    def _label_id(self, label: str) -> int:
        while label not in self._label_ids:
            label = label.partition(" ")[2]
        return self._label_ids[label]

    def _rows(self, word: str) -> list[int]:
        if word not in self._word_rows:
            names = enumerate(word_features(word))
            self._word_rows[word] = [self._feature_ids.get(name, slot) for slot, name in names]
        return self._word_rows[word]


def _count_features(words: dict[str, float]) -> dict[str, float]:
    """Count the words, and those other features that say more than the word does."""
    counts: defaultdict[str, float] = defaultdict(float)
    bearers: defaultdict[str, set[str]] = defaultdict(set)
    for word, count in words.items():
        names = word_features(word)
        for name in names:
            counts[name] += count
            bearers[name].add(names[WORD_SLOT])
    fewest_bearers = {"w": 1, "r": 2}
    return {
        name: count
        for name, count in counts.items()
        if count >= 1 and (len(bearers[name]) >= fewest_bearers.get(name[0], 4) or count >= 500)
    }
