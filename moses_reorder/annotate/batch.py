"""Sentences of different lengths, laid end to end so that numpy can treat them together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

_BATCH_WORDS = 3000  # more would not stay in the processor's cache


def similar_lengths(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Share out the sentences' numbers into batches, longest first."""
    batch: list[int] = []
    words = 0
    for number in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        batch.append(number)
        words += lengths[number]
        if words >= _BATCH_WORDS:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


class Layout:
    """Where the words and fences of a batch lie, given its lengths, longest first.

    A fence is the point before or after a word, so a sentence has one more than it has words.
    """

    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = np.array(lengths, np.intp)
        self.ends = self.lengths.cumsum()
        self.starts = self.ends - self.lengths
        self.words = int(self.ends[-1])
        numbers = np.arange(len(lengths))
        self.fences = self.words + len(lengths)
        self.first_fences = self.starts + numbers
        self.fences_before_words = np.arange(self.words) + numbers.repeat(self.lengths)
        self.fence_positions = np.arange(self.fences) - self.first_fences.repeat(self.lengths + 1)
        unfinished = np.searchsorted(-self.lengths, -np.arange(lengths[0])).tolist()
        # For each direction and step, the word that each unfinished sentence has reached.
        self.steps: tuple[list[Indices], list[Indices]] = (
            [self.starts[:count] + step for step, count in enumerate(unfinished)],
            [self.ends[:count] - (step + 1) for step, count in enumerate(unfinished)],
        )
