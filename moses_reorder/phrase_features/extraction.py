"""The phrase pairs that Moses's `extract` finds in an aligned corpus, as 64-bit keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_reorder.formats.alignments import Link

Keys = NDArray[np.uint64]
Places = NDArray[np.int64]
Words = Sequence[str]


class AlignedPair(NamedTuple):
    source: Words
    target: Words
    links: Sequence[Link]


class _WordKeys(dict[str, int]):
    def __missing__(self, word: str) -> int:
        key = self[word] = int.from_bytes(blake2b(word.encode(), digest_size=8).digest(), "little")
        return key


class _Text:
    """Sentences end to end, so that one array operation covers them all."""

    def __init__(self, sentences: Sequence[Words]) -> None:
        self.lengths = np.fromiter(map(len, sentences), np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.sentence_of = np.repeat(np.arange(len(sentences)), self.lengths)
        words = chain.from_iterable(sentences)
        self._words = np.fromiter(map(_WordKeys().__getitem__, words), np.uint64)
        self.size = len(self._words)

    def keys(self, starts: Places, lengths: Places) -> Keys:
        keys = np.zeros(len(starts), np.uint64)
        for offset in range(lengths.max(initial=0)):
            longer = np.flatnonzero(lengths > offset)
            keys[longer] = _combine(keys[longer], self._words[starts[longer] + offset])
        return keys

    def links_before(self, linked: Places) -> Places:
        """For each place, and for the end, how many links the words before it have."""
        return np.concatenate([[0], np.cumsum(np.bincount(linked, minlength=self.size))])


def _combine(first: Keys, second: Keys) -> Keys:
    return (first ^ (first >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + second


def pair_keys(sources: Sequence[Words], targets: Sequence[Words]) -> Keys:
    """The keys that `extract_pairs` gives to these phrase pairs."""
    source, target = _Text(sources), _Text(targets)
    return _combine(*(side.keys(side.starts, side.lengths) for side in (source, target)))


def extract_pairs(corpus: Sequence[AlignedPair], max_length: int) -> tuple[Keys, Places]:
    """The key of every phrase pair that agrees with the links, and the sentence that it is in."""
    source, target = _Text([p.source for p in corpus]), _Text([p.target for p in corpus])
    flat = chain.from_iterable(chain.from_iterable(pair.links for pair in corpus))
    links = np.fromiter(flat, np.int64).reshape(-1, 2)
    sentences = np.repeat(np.arange(len(corpus)), [len(pair.links) for pair in corpus])
    linked_source = links[:, 0] + source.starts[sentences]
    linked_target = links[:, 1] + target.starts[sentences]
    free_before, free_after = _unlinked_neighbours(source, linked_source)

    keys, origins = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)]
    spans = _consistent_spans(source, target, linked_source, linked_target, max_length)
    for first, last, target_keys in spans:
        # A source phrase may also take in unlinked words at either end.
        room = max_length - (last - first + 1)
        for before in range(max_length):
            widened = np.flatnonzero(np.minimum(free_before[first], room) >= before)
            for after in range(max_length - before):
                fits = np.minimum(free_after[last[widened]], room[widened] - before) >= after
                widened = widened[fits]
                starts = first[widened] - before
                source_keys = source.keys(starts, last[widened] + after - starts + 1)
                keys.append(_combine(source_keys, target_keys[widened]))
                origins.append(source.sentence_of[starts])
    return np.concatenate(keys), np.concatenate(origins)


def _consistent_spans(
    source: _Text, target: _Text, linked_source: Places, linked_target: Places, max_length: int
) -> Iterator[tuple[Places, Places, Keys]]:
    """For each length, the target phrases' first and last source words, and the phrases' keys."""
    lowest, highest = np.full(target.size, source.size), np.full(target.size, -1)
    np.minimum.at(lowest, linked_target, linked_source)
    np.maximum.at(highest, linked_target, linked_source)
    source_links = source.links_before(linked_source)
    target_links = target.links_before(linked_target)
    first, last = lowest, highest
    for length in range(1, min(max_length, target.size) + 1):
        count = target.size - length + 1
        first = np.minimum(first[:count], lowest[length - 1 :])
        last = np.maximum(last[:count], highest[length - 1 :])
        in_one_sentence = target.sentence_of[:count] == target.sentence_of[length - 1 :]
        starts = np.flatnonzero(in_one_sentence & (last >= 0) & (last - first < max_length))
        # Every link of the target phrase ends in the source span, so equal counts leave none over.
        inside = target_links[starts + length] - target_links[starts]
        starts = starts[inside == source_links[last[starts] + 1] - source_links[first[starts]]]
        yield first[starts], last[starts], target.keys(starts, np.full(len(starts), length))


def _unlinked_neighbours(text: _Text, linked: Places) -> tuple[Places, Places]:
    """For each linked word, how many unlinked words of its sentence adjoin it on each side."""
    places = np.unique(linked)
    start = text.starts[text.sentence_of[places]]
    end = start + text.lengths[text.sentence_of[places]]
    before, after = np.zeros((2, text.size), np.int64)
    before[places] = np.minimum(np.diff(places, prepend=-1) - 1, places - start)
    after[places] = np.minimum(np.diff(places, append=text.size), end - places) - 1
    return before, after
