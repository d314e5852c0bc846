"""Treebanks as words, tags and labelled spans, brought to one convention."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from moses_reorder.formats.escapes import BRACKET_NAMES

Span = tuple[int, int, str]

DEFAULT_TREEBANKS = Path(__file__).resolve().parents[3] / "shared" / "data" / "treebanks"
_DROPPED_LABELS = {"ROOT", "NML", "NX", "EDITED"}
_TREE_PART = re.compile(r"\(([^ ()]+) ([^ ()]+)\)|\(([^ ()]*)|\)")


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]
    spans: list[Span]  # children before parents; empty where only tags are known


def read_tree(line: str) -> Sentence:
    words: list[str] = []
    tags: list[str] = []
    spans: list[Span] = []
    unclosed: list[tuple[int, str]] = []
    for part in _TREE_PART.finditer(line):
        tag, word, label = part.groups()
        if word:
            words.append(BRACKET_NAMES.get(word, word))
            tags.append(tag)
        elif label is not None:
            unclosed.append((len(words), label))
        else:
            start, label = unclosed.pop()
            if label not in _DROPPED_LABELS:
                spans.append((start, len(words), label))
    return Sentence(words, tags, spans)


def _read_tagged(line: str) -> Sentence:
    pairs = [token.rsplit("_", 1) for token in line.split(" ")]
    return Sentence([BRACKET_NAMES.get(w, w) for w, _ in pairs], [tag for _, tag in pairs], [])


def read_file(path: Path) -> list[Sentence]:
    read = _read_tagged if path.suffix == ".tagged" else read_tree
    with path.open(encoding="utf-8") as lines:
        return [read(line.strip()) for line in lines]


def harmonise(sentence: Sentence) -> Sentence:
    """Tag prepositional "to" IN and the semicolon as a colon, as most of the treebanks do."""
    pp_starts = {start for start, _, label in sentence.spans if label in ("PP", "WHPP")}
    tags = [
        ":" if word == ";" else "IN" if tag == "TO" and position in pp_starts else tag
        for position, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True))
    ]
    return sentence._replace(tags=tags)


def replace_words(sentence: Sentence, pieces: Sequence[Sequence[tuple[str, str]]]) -> Sentence:
    """Put any number of (word, tag) pairs in each word's place, and drop emptied spans."""
    offsets = [0]
    for piece in pieces:
        offsets.append(offsets[-1] + len(piece))
    return Sentence(
        [word for piece in pieces for word, _ in piece],
        [tag for piece in pieces for _, tag in piece],
        [
            (offsets[i], offsets[j], name)
            for i, j, name in sentence.spans
            if offsets[i] < offsets[j]
        ],
    )


def binary_spans(sentence: Sentence) -> list[Span]:
    """The 2n - 1 spans of the left-binarised tree: added ones have the label "", chains "S VP"."""
    length = len(sentence.words)
    labels = {(i, i + 1): "" for i in range(length)}
    for start, end, label in sentence.spans:
        below = labels.get((start, end), "")
        labels[start, end] = below if below.split(" ")[0] == label else f"{label} {below}".strip()
    labels.setdefault((0, length), "")
    widest_end = list(range(1, length + 1))
    for start, end in sorted(labels, key=lambda span: span[1] - span[0]):
        while widest_end[start] < end:
            widest_end[start] = widest_end[widest_end[start]]
            labels.setdefault((start, widest_end[start]), "")
    return [(start, end, label) for (start, end), label in labels.items()]
