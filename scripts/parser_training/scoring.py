"""Labelled-bracket F1 and tag accuracy, also where the tokens are not the treebank's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from .treebank import Sentence

_PUNCTUATION = {",", ":", ".", "``", "''", "-LRB-", "-RRB-"}
_SAME_LABELS = {"PRT": "ADVP"}


def bracket_f1(gold: Iterable[Sentence], found: Iterable[Sentence]) -> float:
    """In percent, without punctuation. Spans are compared by their characters, not their tokens."""
    matched = total = 0
    for right, guess in zip(gold, found, strict=True):
        counted = [
            tag not in _PUNCTUATION
            for word, tag in zip(right.words, right.tags, strict=True)
            for _ in _visible(word)
        ]
        counted_before = [0, *accumulate(counted)]
        expected, given = _brackets(right, counted_before), _brackets(guess, counted_before)
        matched += (expected & given).total()
        total += expected.total() + given.total()
    return 200 * matched / total


def _visible(word: str) -> str:
    """Some treebank words hold a thin or no-break space, which a tokenizer drops."""
    return "".join(word.split())


def _brackets(sentence: Sentence, counted_before: Sequence[int]) -> Counter[tuple[int, int, str]]:
    offsets = [0, *accumulate(len(_visible(word)) for word in sentence.words)]
    if offsets[-1] != len(counted_before) - 1:
        raise ValueError(f"not the gold sentence's text: {' '.join(sentence.words)}")
    fences = [counted_before[offset] for offset in offsets]
    return Counter(
        (fences[start], fences[end], _SAME_LABELS.get(label, label))
        for start, end, label in sentence.spans
        if fences[start] < fences[end]
    )


def tag_accuracy(gold: Iterable[Sentence], found: Iterable[Sequence[str]]) -> float:
    """The percentage of all tokens, punctuation too, that have the gold tag."""
    right = [
        expected == given
        for sentence, tags in zip(gold, found, strict=True)
        for expected, given in zip(sentence.tags, tags, strict=True)
    ]
    return 100 * sum(right) / len(right)
