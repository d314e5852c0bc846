"""Weights for named features, fitted so that the right one of several options scores highest."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

Features = dict[str, float]
Weights = Mapping[str, float]

# A feature named with this mark is about particular words or letters, and overfits sooner.
LEXICAL = "="
_PENALTY = 0.3
_LEXICAL_PENALTY = 3.0
_ITERATIONS = 120


def score(features: Features, weights: Weights) -> float:
    total = 0.0
    for name, value in features.items():
        if name in weights:
            total += weights[name] * value
    return total


class Choices:
    """Examples of a choice among options, each option being some features."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._indices, self._values = array("i"), array("d")
        self._row_starts = [0]
        self._first_rows: list[int] = []
        self._right_rows: list[int] = []

    def add(self, options: Sequence[Features], right: int) -> None:
        columns = self._columns
        self._first_rows.append(len(self._row_starts) - 1)
        self._right_rows.append(self._first_rows[-1] + right)
        for features in options:
            self._indices.extend([columns.setdefault(name, len(columns)) for name in features])
            self._values.extend(features.values())
            self._row_starts.append(len(self._indices))

    def fit(self, prior: Weights) -> dict[str, float]:
        """Maximise the likelihood of the right options; thin evidence leaves `prior` standing."""
        import numpy as np
        from scipy.optimize import minimize
        from scipy.sparse import csr_matrix

        if not self._columns:
            return dict(prior)
        matrix = csr_matrix((self._values, self._indices, self._row_starts))
        first, right = np.array(self._first_rows), np.array(self._right_rows)
        sizes = np.diff(first, append=matrix.shape[0])
        start = np.array([prior.get(name, 0.0) for name in self._columns])
        penalty = np.array([_LEXICAL_PENALTY if LEXICAL in n else _PENALTY for n in self._columns])
        # Steps in units of each feature's rough curvature converge many times sooner.
        unit = (penalty + 0.03 * np.asarray(matrix.power(2).sum(axis=0)).ravel()) ** -0.5

        def loss(steps: Any) -> tuple[float, Any]:
            change = steps * unit
            scores = matrix @ (start + change)
            scores -= np.repeat(np.maximum.reduceat(scores, first), sizes)
            shares = np.exp(scores)
            totals = np.add.reduceat(shares, first)
            shares /= np.repeat(totals, sizes)
            shares[right] -= 1
            value = np.log(totals).sum() - scores[right].sum() + (penalty * change**2).sum() / 2
            return value, (matrix.T @ shares + penalty * change) * unit

        options = {"maxiter": _ITERATIONS, "ftol": 1e-5}
        found = minimize(loss, np.zeros_like(start), jac=True, method="L-BFGS-B", options=options)
        fitted = zip(self._columns, (start + found.x * unit).round(3).tolist(), strict=True)
        return {name: weight for name, weight in (dict(prior) | dict(fitted)).items() if weight}
