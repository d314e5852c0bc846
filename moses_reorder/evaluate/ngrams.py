"""N-gram matches against references, and the BLEU and NIST scores made from them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Text = Sequence[Sequence[Hashable]]
Figures = NDArray[np.float64]

BLEU_ORDER = 4
NIST_ORDER = 5

# NIST halves the score of a translation that has two thirds of the references' length.
_NIST_BETA = math.log(2) / math.log(1.5) ** 2


class Counts(NamedTuple):
    """Figures that add up over sentences. The first three have one for each n-gram length."""

    matches: Figures
    totals: Figures
    information: Figures
    closest_length: float
    shortest_length: float
    mean_length: float

    @classmethod
    def from_row(cls, row: Figures) -> Counts:
        """Name the parts of a row of `count_matches`, or of a sum of its rows."""
        matches, totals, information = row[:-3].reshape(3, -1)
        return cls(matches, totals, information, *row[-3:])

    @property
    def length(self) -> float:
        return float(self.totals[0])

    def nist_terms(self) -> Figures:
        """What each n-gram length adds to the NIST score."""
        ratio = self.length / self.mean_length if self.mean_length else 0
        penalty = math.exp(-_NIST_BETA * math.log(min(ratio, 1)) ** 2) if ratio else 0
        return self.information / np.maximum(self.totals, 1) * penalty

    def nist(self) -> float:
        return float(self.nist_terms()[:NIST_ORDER].sum())

    def precisions(self, smooth: bool = False) -> Figures:
        """Smoothed as mteval does: 1/2 of a match for the first length without any, then 1/4..."""
        matches = self.matches
        if smooth:
            matches = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0))
        return np.where(self.totals > 0, matches / np.maximum(self.totals, 1), float(smooth))


def brevity_penalty(length: float, reference_length: float) -> float:
    return math.exp(min(0, 1 - reference_length / length)) if length else 0.0


def geometric_means(precisions: Figures) -> Figures:
    """Of the first precision, of the first two, and so on."""
    return np.cumprod(precisions) ** (1 / np.arange(1, len(precisions) + 1))


def count_matches(systems: Sequence[Text], references: Sequence[Text], order: int) -> Figures:
    """A row of `Counts` for each system and sentence. All the texts have as many sentences."""
    texts = [*references, *systems]
    lengths = np.array([list(map(len, text)) for text in texts], dtype=np.int64)
    tokens = list(chain.from_iterable(chain.from_iterable(texts)))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(tokens))}
    words = np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens))
    first_system, sentences = len(references), lengths.shape[1]
    line_of = np.repeat(np.arange(lengths.size), lengths.ravel())
    words_left = np.cumsum(lengths)[line_of] - np.arange(len(words))
    reference_words = int(lengths[:first_system].sum())

    figures = np.zeros((3, order, len(systems), sentences))
    starts = np.arange(len(words))
    grams = np.zeros(len(words), dtype=np.int64)
    context_counts = np.full(len(words), reference_words)
    for n in range(order):
        figures[1, n] = np.maximum(lengths[first_system:] - n, 0)
        # An n-gram that no reference has starts no longer one that matches.
        alive = (words_left[starts] > n) & (context_counts > 0)
        starts, context_counts = starts[alive], context_counts[alive]
        if n == 1:
            # mteval takes the word "0" for no context at all, and published scores include that.
            context_counts[words[starts] == numbers.get("0", -1)] = reference_words
        grams = np.unique(grams[alive] * len(numbers) + words[starts + n], return_inverse=True)[1]
        counts = np.bincount(grams[starts < reference_words], minlength=len(grams))[grams]
        text_of, sentence_of = np.divmod(line_of[starts], sentences)
        kinds, kind_of = np.unique(grams * sentences + sentence_of, return_inverse=True)
        information = np.zeros(len(kinds))
        information[kind_of] = np.log2(context_counts / np.maximum(counts, 1))
        by_text = np.bincount(text_of * len(kinds) + kind_of, minlength=len(texts) * len(kinds))
        by_text = by_text.reshape(len(texts), len(kinds))
        clipped = np.minimum(by_text[first_system:], by_text[:first_system].max(axis=0))
        for system, matched in enumerate(clipped):
            figures[0, n, system] = np.bincount(kinds % sentences, matched, sentences)
            figures[2, n, system] = np.bincount(kinds % sentences, matched * information, sentences)
        context_counts = counts

    columns = figures.reshape(3 * order, len(systems), sentences)
    reference_lengths = _reference_lengths(lengths[first_system:], lengths[:first_system])
    return np.concatenate([columns, reference_lengths]).transpose(1, 2, 0)


def _reference_lengths(systems: NDArray[np.int64], references: NDArray[np.int64]) -> Figures:
    # Sorted, so that the shorter of two equally close references counts.
    ascending = np.sort(references, axis=0)
    nearest = np.abs(ascending - systems[:, None]).argmin(axis=1)
    closest = np.take_along_axis(ascending, nearest, axis=0)
    return np.array(np.broadcast_arrays(closest, ascending[0], ascending.mean(axis=0)))
