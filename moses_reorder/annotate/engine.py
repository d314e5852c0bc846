"""A loaded model at work: from words to the network, and from its choices to tags and trees."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import TypeVar

import numpy as np

from moses_reorder.annotate.batch import Indices, Layout, similar_lengths
from moses_reorder.annotate.chart import best_spans
from moses_reorder.annotate.features import SLOTS, word_features
from moses_reorder.annotate.model_file import Model
from moses_reorder.annotate.network import Network, Words
from moses_reorder.annotate.respelling import Respelled, respell
from moses_reorder.memory import keep_freed_memory

_REMEMBERED_WORDS = 1 << 15

Result = TypeVar("Result")


class Engine:
    def __init__(self, model: Model) -> None:
        keep_freed_memory()
        self._network = Network(model.weights)
        self._feature_rows = {name: row for row, name in enumerate(model.features)}
        self._features = lru_cache(_REMEMBERED_WORDS)(self._look_up)
        self._tags = np.array(model.tags, object)
        self._leaves = np.array([f" ({tag} _)" for tag in model.tags], object)
        chains = [label.split() for label in model.labels]
        self._openings = np.array(["".join(f" ({name}" for name in c) for c in chains], object)
        self._depths = np.array([len(names) for names in chains])

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return self._in_batches(sentences, self._tag_batch)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[str]:
        return self._in_batches(sentences, self._parse_batch)

    def _in_batches(
        self,
        sentences: Sequence[Sequence[str]],
        work: Callable[[list[Respelled], Layout], list[Result]],
    ) -> list[Result]:
        respelled = [respell(sentence) for sentence in sentences]
        lengths = [len(sentence.words) for sentence in respelled]
        results: dict[int, Result] = {}
        for numbers in similar_lengths(lengths):
            layout = Layout([lengths[number] for number in numbers])
            batch = [respelled[number] for number in numbers]
            results.update(zip(numbers, work(batch, layout), strict=True))
        return [results[number] for number in range(len(sentences))]

    def _tag_batch(self, batch: list[Respelled], layout: Layout) -> list[list[str]]:
        best = self._network.quick_tag_scores(self._embed(batch), layout).argmax(1)
        tags = self._tags[best].tolist()
        bounds = zip(layout.starts.tolist(), layout.ends.tolist(), strict=True)
        tagged = [tags[start:end] for start, end in bounds]
        for sentence, its_tags in zip(batch, tagged, strict=True):
            for position in reversed(sentence.doubled):
                its_tags.insert(position, its_tags[position])
        return tagged

    def _parse_batch(self, batch: list[Respelled], layout: Layout) -> list[str]:
        encoding = self._network.encode(self._embed(batch), layout)
        starts, ends = best_spans(layout, partial(self._network.span_scores, encoding))
        labels = self._network.labels(encoding, starts, ends)
        leaves = self._leaves[encoding.tags]
        for sentence, start in zip(batch, layout.starts.tolist(), strict=True):
            for position in sentence.doubled:
                leaves[start + position] *= 2

        # Each span writes its opening; a one-word span then writes its leaf, and closes every
        # span that ends with that word.
        closings = np.bincount(ends, self._depths[labels]).astype(np.intp)
        brackets = np.array([")" * count for count in range(closings.max() + 1)], object)
        leaves += brackets[closings[layout.fences_before_words + 1]]
        leaves[layout.ends - 1] += "\n"
        pieces = self._openings[labels]
        pieces[ends - starts == 1] += leaves
        return [f"(ROOT{tree})" for tree in "".join(pieces.tolist()).splitlines()]

    def _embed(self, batch: list[Respelled]) -> Words:
        distinct: dict[str, int] = {}
        words = chain.from_iterable(sentence.words for sentence in batch)
        rows = [distinct.setdefault(word, len(distinct)) for word in words]
        features = np.frombuffer(b"".join(map(self._features, distinct)), np.intp)
        return Words(self._network.embed(features.reshape(-1, len(SLOTS))), np.array(rows))

    def _look_up(self, word: str) -> bytes:
        """A word's rows of the embeddings. Row n stands for any unknown feature in slot n."""
        rows = map(self._feature_rows.get, word_features(word), range(len(SLOTS)))
        found: Indices = np.fromiter(rows, np.intp, len(SLOTS))
        return found.tobytes()
