"""Word links that ignore position: IBM model 1, trained in both directions to agree.

Aligners that favour the diagonal drop or mislink just the words that move far. These links have
no such bias, and are the same on every run. A word is linked only where it is unambiguous, so a
word that occurs twice in its sentence is not.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_reorder.formats.alignments import Link

MAX_WORDS = 100
_ROUNDS = 5
_CELLS_IN_A_CHUNK = 1 << 20
_SURE = 0.55
_NULL_SHARE = 0.3
# Counts added to every word, so that a rare one cannot explain its whole sentence.
_SMOOTHING = 1.0
# Names and numbers are spelled alike on both sides.
_SAME_SPELLING = 2.0

_Ints = NDArray[np.int64]
_Floats = NDArray[np.float64]


class _Side(NamedTuple):
    """All the tokens of one language, as word numbers, with where each sentence starts."""

    words: _Ints
    starts: _Ints
    lengths: _Ints


def link_words(
    sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]
) -> list[list[Link]]:
    """Link lower-cased words in each pair of sentences. Pairs over `MAX_WORDS` get no links."""
    vocabulary: dict[str, int] = {}
    source, target = _encode(sources, vocabulary), _encode(targets, vocabulary)
    links: list[list[Link]] = [[] for _ in sources]
    chunks = list(_chunks(source, target))
    if not chunks:
        return links
    model = _Model(source, target, chunks, len(vocabulary))
    for _ in range(_ROUNDS):
        model.improve()
    sentence_of = np.repeat(np.arange(len(links)), source.lengths)
    for rows, columns in model.sure_cells():
        sentences = sentence_of[rows]
        found = (sentences, rows - source.starts[sentences], columns - target.starts[sentences])
        for sentence, i, j in zip(*(values.tolist() for values in found), strict=True):
            links[sentence].append((i, j))
    return links


def _encode(sentences: Sequence[Sequence[str]], vocabulary: dict[str, int]) -> _Side:
    numbers = [
        vocabulary.setdefault(word.lower(), len(vocabulary))
        for sentence in sentences
        for word in sentence
    ]
    lengths = np.array(list(map(len, sentences)), np.int64)
    return _Side(np.array(numbers, np.int64), np.cumsum(lengths) - lengths, lengths)


def _chunks(source: _Side, target: _Side) -> Iterator[_Ints]:
    sizes = source.lengths * target.lengths
    usable = np.flatnonzero((sizes > 0) & (np.maximum(source.lengths, target.lengths) <= MAX_WORDS))
    if len(usable):
        chunk_numbers = np.cumsum(sizes[usable]) // _CELLS_IN_A_CHUNK
        yield from np.split(usable, np.flatnonzero(np.diff(chunk_numbers)) + 1)


class _Model:
    """A cell is a source token and a target token of one sentence; a pair is their two words."""

    def __init__(self, source: _Side, target: _Side, chunks: list[_Ints], size: int) -> None:
        self._sides, self._chunks, self._size = (source, target), chunks, size
        local = []
        for chunk in chunks:
            rows, columns = self._cells(chunk)
            keys, cells = np.unique(
                source.words[rows] * size + target.words[columns], return_inverse=True
            )
            local.append((keys, cells.astype(np.int32)))
        pairs = np.unique(np.concatenate([keys for keys, _ in local]))
        self._pairs_of_cells = [
            np.searchsorted(pairs, keys).astype(np.int32)[cells] for keys, cells in local
        ]
        self._pair_words = np.divmod(pairs, size)
        self._prior = _SAME_SPELLING * (self._pair_words[0] == self._pair_words[1])
        # For each side, the chance of its word given the other word of the pair, and given none.
        self._chances = [(1 + self._prior) / size for _ in self._sides]
        self._null = [
            _NULL_SHARE * np.bincount(side.words, minlength=size) / len(side.words)
            for side in self._sides
        ]
        self._is_trained = False

    def _cells(self, chunk: _Ints) -> tuple[_Ints, _Ints]:
        source, target = self._sides
        sizes = source.lengths[chunk] * target.lengths[chunk]
        within = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        rows, columns = np.divmod(within, np.repeat(target.lengths[chunk], sizes))
        return (
            rows + np.repeat(source.starts[chunk], sizes),
            columns + np.repeat(target.starts[chunk], sizes),
        )

    def _posteriors(self) -> Iterator[tuple[tuple[_Ints, _Ints], NDArray[np.int32], list[_Floats]]]:
        for chunk, pairs in zip(self._chunks, self._pairs_of_cells, strict=True):
            cells = self._cells(chunk)
            both = []
            for side, tokens, chances, null in zip(
                self._sides, cells, self._chances, self._null, strict=True
            ):
                weights = chances[pairs]
                first = tokens[0]
                totals = np.bincount(tokens - first, weights)
                if self._is_trained:
                    totals += null[side.words[first : first + len(totals)]]
                both.append(weights / totals[tokens - first])
            yield cells, pairs, both

    def improve(self) -> None:
        counts = self._prior.copy()
        for _, pairs, (forward, backward) in self._posteriors():
            counts += np.bincount(pairs, forward * backward, len(counts))
        # The products are tiny while both directions are still unsure.
        smoothing = _SMOOTHING if self._is_trained else _SMOOTHING / 100
        self._chances = [
            counts / (np.bincount(given, counts, self._size) + smoothing)[given] + 1e-12
            for given in reversed(self._pair_words)
        ]
        self._is_trained = True

    def sure_cells(self) -> Iterator[tuple[_Ints, _Ints]]:
        for (rows, columns), _, (forward, backward) in self._posteriors():
            sure = (forward > _SURE) & (backward > _SURE)
            yield rows[sure], columns[sure]
