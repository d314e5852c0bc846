"""The semantic model: each training sentence as a vector, and the sentences of each phrase pair."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from moses_reorder.errors import InputError, UsageError
from moses_reorder.files import STANDARD_STREAM, Path, describe, open_output
from moses_reorder.formats.alignments import read_links_between
from moses_reorder.formats.phrase_table import split_words
from moses_reorder.phrase_features import DIMENSIONS, MAX_PHRASE_LENGTH
from moses_reorder.phrase_features.extraction import AlignedPair, Words, extract_pairs, pair_keys
from moses_reorder.phrase_features.latent_space import LatentSpace, TermCounts

_FORMAT = "moses-reorder semantic index 1"
_LONGEST_PHRASE_LIMIT = 20
_DIMENSION_LIMIT = 2000

# Phrase pairs are sorted, stored and searched a shard at a time, so the work is linear in the
# corpus and they are never all in memory.
_SHARD_SENTENCES = 10_000
_SENTENCES_PER_PRODUCT = 32


def train_semantic_index(
    corpus: Iterable[Sequence[str]],
    path: Path,
    dimensions: int = DIMENSIONS,
    max_phrase_length: int = MAX_PHRASE_LENGTH,
) -> None:
    """Write the model of a corpus of (source, target, alignment) lines, as a NumPy archive."""
    if path == STANDARD_STREAM or os.fspath(path).lower().endswith(".gz"):
        raise UsageError("the model is read in pieces, so it must be a file, and not a .gz")
    if not 1 <= dimensions <= _DIMENSION_LIMIT:
        raise UsageError(f"the number of dimensions must be from 1 to {_DIMENSION_LIMIT}")
    if not 1 <= max_phrase_length <= _LONGEST_PHRASE_LIMIT:
        raise UsageError(f"the phrase length must be from 1 to {_LONGEST_PHRASE_LIMIT}")
    pairs = (_read_pair(number, *lines) for number, lines in enumerate(corpus, 1))
    counts = TermCounts()
    with open_output(path) as stream, zipfile.ZipFile(stream, "w") as archive:

        def store(name: str, values: ArrayLike) -> None:
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, values, allow_pickle=False)

        shards = sentences = 0
        while shard := list(islice(pairs, _SHARD_SENTENCES)):
            counts.add(pair.source for pair in shard)
            keys, origins = extract_pairs(shard, max_phrase_length)
            order = np.argsort(keys)
            store(f"keys{shards}", keys[order])
            store(f"origins{shards}", (origins[order] + sentences).astype(np.int32))
            shards, sentences = shards + 1, sentences + len(shard)
        space, vectors = LatentSpace.fit(counts, dimensions)
        store("format", _FORMAT)
        store("shards", shards)
        store("max_phrase_length", max_phrase_length)
        store("terms", np.frombuffer("\n".join(space.terms).encode(), np.uint8))
        store("idf", space.idf)
        store("axes", space.axes)
        store("vectors", vectors)


def _read_pair(number: int, source: str, target: str, alignment: str) -> AlignedPair:
    sides = split_words(source), split_words(target)
    return AlignedPair(*sides, read_links_between(alignment, number, *map(len, sides)))


class SemanticIndex:
    """A model that `train_semantic_index` wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._archive() as stored:
            terms = stored["terms"].tobytes().decode().split("\n")
            numbered = {term: number for number, term in enumerate(terms)}
            self.space = LatentSpace(numbered, stored["idf"], stored["axes"])
            self.max_phrase_length = int(stored["max_phrase_length"])
            # Double precision keeps a sentence's figures the same whatever its neighbours.
            self._vectors = stored["vectors"].astype(np.float64)

    @contextmanager
    def _archive(self) -> Iterator[Any]:
        try:
            with open(self.path, "rb") as stream, np.lib.npyio.NpzFile(stream) as stored:
                if str(stored["format"]) != _FORMAT:
                    raise ValueError
                yield stored
        except (ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            problem = f"not a whole '{_FORMAT}' file; write one with 'semantic train'"
            raise InputError(problem, file=describe(self.path)) from None

    def origins(self, sources: Sequence[Words], targets: Sequence[Words]) -> sparse.csr_matrix:
        """A row for each phrase pair, true in the column of each training sentence that gave it."""
        wanted = pair_keys(sources, targets)
        order = np.argsort(wanted)
        wanted = wanted[order]
        rows, columns = [], []
        with self._archive() as stored:
            for shard in range(int(stored["shards"])):
                keys = stored[f"keys{shard}"]
                first = np.searchsorted(keys, wanted)
                found = np.searchsorted(keys, wanted, "right") - first
                places = np.repeat(first - np.cumsum(found) + found, found) + np.arange(found.sum())
                rows.append(np.repeat(order.astype(np.int32), found))
                columns.append(stored[f"origins{shard}"][places])
        cells = np.concatenate(rows), np.concatenate(columns)
        shape = len(wanted), len(self._vectors)
        return sparse.csr_matrix((np.ones(len(cells[0]), bool), cells), shape=shape)

    def cosines(self, sentences: Iterable[Words]) -> Iterator[NDArray[np.float64]]:
        """For each sentence, its cosine with every training sentence."""
        remaining = iter(sentences)
        while batch := list(islice(remaining, _SENTENCES_PER_PRODUCT)):
            yield from self.space.vectors(batch).astype(np.float64) @ self._vectors.T

    def similarities(
        self, sentences: Iterable[str], pairs: Sequence[tuple[str, str]]
    ) -> Iterator[list[float]]:
        """For each sentence, the feature's value for each (source, target) phrase pair."""
        sources, targets = ([split_words(pair[side]) for pair in pairs] for side in (0, 1))
        origins = self.origins(sources, targets)
        for cosines in self.cosines(map(split_words, sentences)):
            yield closest(cosines, origins).tolist()


def closest(cosines: NDArray[np.float64], origins: sparse.csr_matrix) -> NDArray[np.float64]:
    """For each row of `origins`, the highest cosine among its sentences; 0 if it has none."""
    best = np.zeros(origins.shape[0])
    known = np.flatnonzero(np.diff(origins.indptr))
    best[known] = np.maximum.reduceat(cosines.take(origins.indices), origins.indptr[known])
    return best
