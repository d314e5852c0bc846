"""Latent semantic indexing: TF-IDF vectors of sentences, reduced by a truncated SVD."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from moses_reorder.errors import InputError

Vectors = NDArray[np.float32]

# Of a unit vector, a projection this short is rounding, and has no direction.
_NEGLIGIBLE = 1e-5


class TermCounts:
    """How often each lower-cased word occurs in each sentence."""

    def __init__(self, terms: dict[str, int] | None = None) -> None:
        """Count only the given terms, or else all words."""
        self._closed = terms is not None
        self.terms = {} if terms is None else terms
        self._columns, self._ends = array("i"), array("q", [0])

    def add(self, sentences: Iterable[Sequence[str]]) -> None:
        terms = self.terms
        for sentence in sentences:
            words = map(str.lower, sentence)
            if self._closed:
                self._columns.extend(terms[word] for word in words if word in terms)
            else:
                self._columns.extend(terms.setdefault(word, len(terms)) for word in words)
            self._ends.append(len(self._columns))

    def matrix(self) -> sparse.csr_matrix:
        entries = np.ones(len(self._columns)), np.array(self._columns), np.array(self._ends)
        counts = sparse.csr_matrix(entries, shape=(len(self._ends) - 1, len(self.terms)))
        counts.sum_duplicates()
        return counts


@dataclass(frozen=True)
class LatentSpace:
    """`axes` has a row for each term and a column for each dimension."""

    terms: dict[str, int]
    idf: NDArray[np.float64]
    axes: Vectors

    @classmethod
    def fit(cls, counts: TermCounts, dimensions: int) -> tuple[LatentSpace, Vectors]:
        """The space of a corpus, and the unit vector of each of its sentences."""
        matrix = counts.matrix()
        idf = np.log(matrix.shape[0] / np.bincount(matrix.indices, minlength=matrix.shape[1]))
        if not idf.any():
            raise InputError("the source needs at least two sentences with different words")
        weighted = _weigh(matrix, idf)
        space = cls(counts.terms, idf, _principal_axes(weighted, dimensions))
        return space, space._project(weighted)

    def vectors(self, sentences: Iterable[Sequence[str]]) -> Vectors:
        """A unit vector for each sentence, or zeros if none of its words has a place here."""
        counts = TermCounts(self.terms)
        counts.add(sentences)
        return self._project(_weigh(counts.matrix(), self.idf))

    def _project(self, weighted: sparse.csr_matrix) -> Vectors:
        vectors: Vectors = weighted.astype(np.float32) @ self.axes
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        vectors /= np.where(lengths > _NEGLIGIBLE, lengths, np.inf)[:, None]
        return vectors


def _weigh(counts: sparse.csr_matrix, idf: NDArray[np.float64]) -> sparse.csr_matrix:
    """Turn counts, in place, into TF-IDF rows of length 1, so that long lines do not dominate."""
    counts.data *= idf[counts.indices]
    counts.eliminate_zeros()
    lengths = np.sqrt(counts.power(2) @ np.ones(counts.shape[1]))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts


def _principal_axes(weighted: sparse.csr_matrix, dimensions: int) -> Vectors:
    """The leading right singular vectors, without those past the matrix's rank."""
    from scipy.sparse.linalg import svds

    smaller_side = min(weighted.shape)
    if smaller_side <= 2 * dimensions + 1:
        _, values, axes = np.linalg.svd(weighted.toarray(), full_matrices=False)
    else:
        start = np.random.default_rng(0).standard_normal(smaller_side)
        _, values, axes = svds(
            weighted, dimensions, v0=start, tol=1e-4, return_singular_vectors="vh"
        )
    leading = np.argsort(-values)[:dimensions]
    leading = leading[values[leading] > _NEGLIGIBLE * values.max()]
    return np.ascontiguousarray(axes[leading].T, np.float32)
