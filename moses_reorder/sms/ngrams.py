"""An interpolated Kneser-Ney n-gram model of words or letters, kept in arrays that load at once."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from math import log
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Pads both ends of a sequence; no token is a space.
EDGE = " "
_DISCOUNT = 0.8

Arrays = Mapping[str, "NDArray[Any]"]


class NgramModel:
    """An n-gram's key is the place of its last n-1 symbols, times the symbol count, plus its first.

    For each n, `keysN` is sorted; `ownN` holds the discounted probabilities, and `restN` the mass
    that each n-gram, as a context, leaves to shorter ones.
    """

    def __init__(self, symbols: list[str], order: int, arrays: Arrays) -> None:
        self.symbols, self.order, self.arrays = symbols, order, arrays
        self.counts: dict[str, int] = dict(zip(symbols, arrays["counts"].tolist(), strict=True))
        self._ids = {symbol: number for number, symbol in enumerate(symbols)}
        self._unigrams: list[float] = arrays["own1"].tolist()
        self._unknown = 0.5 * min(self._unigrams)
        self._levels: list[tuple[Any, ...]] = [
            tuple(arrays[name].data for name in (f"keys{n}", f"own{n}", f"rest{n - 1}"))
            for n in range(2, order + 1)
        ]

    def __reduce__(self) -> tuple[object, ...]:
        return NgramModel, (self.symbols, self.order, self.arrays)

    @classmethod
    def train(cls, sequences: Iterable[Sequence[str]], order: int) -> NgramModel:
        numbers = {EDGE: 0}
        padding = [0] * (order - 1)
        stream = array("q", padding)
        for sequence in sequences:
            stream.extend([numbers.setdefault(symbol, len(numbers)) for symbol in sequence])
            stream.extend(padding)
        return cls(list(numbers), order, _estimate(stream, len(numbers), order))

    def log_probability(self, gram: Sequence[str]) -> float:
        """Of the last symbol after the others."""
        return log(self._probabilities(gram)[1])

    def context_gain(self, gram: Sequence[str]) -> float:
        """The log of how much likelier the last symbol is after the others than anywhere."""
        alone, in_context = self._probabilities(gram)
        return log(in_context / alone)

    def _probabilities(self, gram: Sequence[str]) -> tuple[float, float]:
        ids, size = self._ids, len(self._ids)
        node = ids.get(gram[-1], -1)
        alone = probability = self._unigrams[node] if node >= 0 else self._unknown
        context, shorter_keys = -1, None
        for symbol, (keys, own, rest) in zip(gram[-2::-1], self._levels, strict=False):
            number = ids.get(symbol)
            if number is None:
                break
            context = _find(shorter_keys, context * size + number) if shorter_keys else number
            if context < 0:
                break
            probability *= rest[context]
            if node >= 0 and (node := _find(keys, node * size + number)) >= 0:
                probability += own[node]
            shorter_keys = keys
        return alone, probability


def _find(keys: Sequence[int], key: int) -> int:
    place = bisect_left(keys, key)
    return place if place < len(keys) and keys[place] == key else -1


def _estimate(symbols: Sequence[int], size: int, order: int) -> Arrays:
    import numpy as np

    stream = np.array(symbols)
    arrays: dict[str, NDArray[Any]] = {"counts": np.bincount(stream, minlength=size)}
    nodes, contexts = stream, {}
    for n in range(2, order + 1):
        before = np.roll(nodes, 1)
        keys, nodes = np.unique(nodes * size + np.roll(stream, n - 1), return_inverse=True)
        arrays[f"keys{n}"], contexts[n] = keys, np.empty(len(keys), np.int64)
        contexts[n][nodes] = before
    is_padding = (stream == 0) & (np.roll(stream, 1) == 0)
    counts = np.bincount(nodes[~is_padding], minlength=len(contexts[order]))
    for n in range(order, 1, -1):
        shorter = len(contexts[n - 1]) if n > 2 else size
        totals = np.bincount(contexts[n], counts, shorter)
        kinds = np.bincount(contexts[n], counts > 0, shorter)
        own = np.maximum(counts - _DISCOUNT, 0) / np.maximum(totals[contexts[n]], 1)
        rest = np.where(totals > 0, _DISCOUNT * kinds / np.maximum(totals, 1), 1)
        arrays[f"own{n}"], arrays[f"rest{n - 1}"] = own.astype("f4"), rest.astype("f4")
        counts = np.bincount(arrays[f"keys{n}"][counts > 0] // size, minlength=shorter)
    arrays["own1"] = ((counts + 0.5) / (counts + 0.5).sum()).astype("f4")
    return arrays
