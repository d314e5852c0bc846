"""Gram-Schmidt over the log scores of a phrase table, in constant memory."""

from __future__ import annotations

import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from moses_reorder.errors import InputError
from moses_reorder.files import Path, describe, read_lines, write_lines
from moses_reorder.formats.phrase_table import LOG_FLOOR, join_row, log_scores, read_blocks
from moses_reorder.stream import Notes

Matrix = NDArray[np.float64]

_FORMAT = "moses-reorder orthogonal transform 1"

# Moses holds a score in single precision, which ends at exp(-87.3) and exp(88.7).
_LARGEST_LOG = 87.0
# Leaves room for the rows of another table under the same transform.
_LARGEST_FITTED_LOG = 80.0
# Tables hold six digits, so a remainder this small (root mean square) is only their rounding.
_ROUNDING = 2e-5


@dataclass(frozen=True)
class OrthogonalTransform:
    """New log scores are the old ones times `matrix`, which is upper triangular.

    Its diagonal is 1, or a smaller power of two where a column had to shrink to fit Moses's range.
    `dependent` lists the columns, from 0, that the earlier ones already determine.
    """

    matrix: Matrix
    dependent: tuple[int, ...] = ()

    @classmethod
    def fit(cls, lines: Iterable[str], file: str | None = None) -> OrthogonalTransform:
        """Find the transform that makes this table's columns orthogonal."""
        # R of a running QR factorisation has the table's lengths and angles in a few rows, and
        # unlike a matrix of dot products it does not square the condition number.
        triangle: Matrix | None = None
        count = 0
        with tempfile.TemporaryFile() as spool:
            for block in read_blocks(lines, file):
                logs = log_scores(block.scores)
                stacked = logs if triangle is None else np.vstack([triangle, logs])
                triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
                count += len(logs)
                spool.write(logs.astype(np.float32).tobytes())
            if triangle is None:
                raise InputError("the table has no rows", file=file)
            matrix, dependent = _gram_schmidt(triangle, _ROUNDING * count**0.5)
            width = len(matrix)
            largest = np.full(width, _LARGEST_FITTED_LOG)
            spool.seek(0)
            while data := spool.read(width << 14):
                values = np.frombuffer(data, np.float32).reshape(-1, width) @ matrix
                largest = np.maximum(largest, np.abs(values).max(axis=0))
        return cls(matrix / 2 ** np.ceil(np.log2(largest / _LARGEST_FITTED_LOG)), dependent)

    def apply(
        self, lines: Iterable[str], notes: Notes | None = None, file: str | None = None
    ) -> Iterator[str]:
        """Yield the table's rows with transformed scores."""
        notes = Counter() if notes is None else notes
        width = len(self.matrix)
        row_format = " ".join(["%.9g"] * width) + "\n"
        for rows, scores, line_numbers in read_blocks(lines, file):
            if scores.shape[1] != width:
                problem = f"{scores.shape[1]} scores, but the transform is for {width}"
                raise InputError(problem, line_numbers[0], file)
            values = self._transform(log_scores(scores), notes)
            for row, column in np.argwhere(np.abs(values) > _LARGEST_LOG)[:1]:
                raise InputError(
                    f"score {column + 1} would be exp({values[row, column]:.0f}), which Moses "
                    "cannot hold; fit the transform on this table",
                    line_numbers[row],
                    file,
                )
            texts = row_format * len(rows) % tuple(np.exp(values).ravel().tolist())
            yield from map(join_row, rows, texts.splitlines())

    def _transform(self, logs: Matrix, notes: Notes) -> Matrix:
        floored = int((logs == LOG_FLOOR).sum())
        notes["scores of zero or under exp(-100), read as exp(-100) as Moses does"] += floored
        values = logs @ self.matrix
        for column in self.dependent:
            # In another table the column may say something of its own, which must stay.
            rounding = np.abs(values[:, column]) < 10 * _ROUNDING
            values[rounding, column] = 0
            note = f"rows where score {column + 1} follows from the earlier ones, and so became 1"
            notes[note] += int(rounding.sum())
        for column, scale in enumerate(np.diag(self.matrix), 1):
            if scale != 1:
                note = f"rows with log score {column} divided by {1 / scale:g} to fit Moses's range"
                notes[note] += len(logs)
        return values

    def convert_weights(self, weights: Sequence[float]) -> list[float]:
        """Weights that give each transformed row the total that `weights` gave the original."""
        return list(map(float, np.linalg.solve(self.matrix, self._checked(weights))))

    def restore_weights(self, weights: Sequence[float]) -> list[float]:
        """The reverse: weights for the original scores, from those for the transformed ones."""
        return list(map(float, self.matrix @ self._checked(weights)))

    def _checked(self, weights: Sequence[float]) -> Matrix:
        if len(weights) != len(self.matrix):
            raise InputError(
                f"the configuration has {len(weights)} weights for the phrase table, "
                f"but there are {len(self.matrix)} scores to transform"
            )
        return np.array(weights, np.float64)

    def save(self, path: Path) -> None:
        stored = {"format": _FORMAT, "matrix": self.matrix.tolist(), "dependent": self.dependent}
        write_lines(path, [json.dumps(stored, indent=1)])

    @classmethod
    def load(cls, path: Path) -> OrthogonalTransform:
        try:
            stored = json.loads("\n".join(read_lines(path)))
            matrix = np.array(stored["matrix"], np.float64)
            dependent = tuple(map(int, stored["dependent"]))
            if (
                stored["format"] == _FORMAT
                and matrix.shape == (len(matrix), len(matrix))
                and np.isfinite(matrix).all()
                and not np.tril(matrix, -1).any()
                and np.diag(matrix).all()
                and set(dependent) <= set(range(len(matrix)))
            ):
                return cls(matrix, dependent)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            pass
        problem = f"not a '{_FORMAT}' file; write one with 'orthogonalize --save-transform'"
        raise InputError(problem, file=describe(path))


def _gram_schmidt(columns: Matrix, negligible: float) -> tuple[Matrix, tuple[int, ...]]:
    """The unit upper triangular matrix that orthogonalises the columns, and the dependent ones."""
    width = columns.shape[1]
    matrix, vectors = np.eye(width), columns.copy()
    independent: list[int] = []
    for column in range(width):
        basis = vectors[:, independent]
        # The second round removes what rounding left of the first.
        for _ in range(2):
            shares = vectors[:, column] @ basis / (basis**2).sum(axis=0)
            vectors[:, column] -= basis @ shares
            matrix[:, column] -= matrix[:, independent] @ shares
        if np.linalg.norm(vectors[:, column]) > negligible:
            independent.append(column)
    return matrix, tuple(sorted(set(range(width)) - set(independent)))
