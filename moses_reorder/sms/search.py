"""Beam search through a lattice, left to right, under the language models."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from moses_reorder.sms.lattice import Arc, Lattice
from moses_reorder.sms.loglinear import Features, Weights, score
from moses_reorder.sms.ngrams import EDGE, NgramModel
from moses_reorder.sms.tables import WORD_ORDER, Tables

BEAM_SIZE = 6
BEAM_WIDTH = 7.0
HISTORY = WORD_ORDER - 1
START = (EDGE,) * HISTORY
END = Arc(1, (EDGE,))

Words = tuple[str, ...]


class _Hypothesis(NamedTuple):
    score: float
    arc: Arc
    previous: _Hypothesis | None


def _language_models(tables: Tables) -> dict[str, NgramModel]:
    models = {"language model": tables.words, "extra language model": tables.extra_words}
    return {name: model for name, model in models.items() if len(model.symbols) > 1}


def language_features(tables: Tables, words: Sequence[str]) -> Features:
    """The features of words, the first few of which are only history."""
    grams = [words[i : i + WORD_ORDER] for i in range(len(words) - HISTORY)]
    models = _language_models(tables)
    return {name: sum(map(model.context_gain, grams)) for name, model in models.items()}


class BeamSearch:
    def __init__(self, tables: Tables, weights: Weights) -> None:
        self._weights = weights
        self._models = [(weights.get(name, 0.0), m) for name, m in _language_models(tables).items()]
        self._gain = lru_cache(maxsize=1 << 16)(self._weighted_gain)

    def _weighted_gain(self, gram: Words) -> float:
        return sum([weight * model.context_gain(gram) for weight, model in self._models])

    def __call__(self, lattice: Lattice) -> list[Arc]:
        """The best arcs that cover the message."""
        stacks: dict[int, dict[Words, _Hypothesis]] = {0: {START: _Hypothesis(0.0, END, None)}}
        for start, arcs in enumerate([*lattice.arcs, [END]]):
            beam = _prune(stacks.pop(start))
            # Where all paths meet and there is no choice, a score would shift them all alike.
            forced = len(beam) == len(arcs) == 1 and not stacks
            for arc in arcs:
                local = arc.score
                if arc.option:
                    local += score(lattice.features(start, arc), self._weights)
                stack = stacks.setdefault(start + arc.length, {})
                for history, hypothesis in beam:
                    words = history + arc.words
                    total = hypothesis.score + local
                    if not forced:
                        for i in range(len(arc.words)):
                            total += self._gain(words[i : i + WORD_ORDER])
                    rival = stack.get(words[-HISTORY:])
                    if rival is None or total > rival.score:
                        stack[words[-HISTORY:]] = _Hypothesis(total, arc, hypothesis)
        best = _prune(stacks.popitem()[1])[0][1]
        path = []
        while best.previous:
            path.append(best.arc)
            best = best.previous
        return path[:0:-1]


def _prune(stack: dict[Words, _Hypothesis]) -> list[tuple[Words, _Hypothesis]]:
    if len(stack) == 1:
        return list(stack.items())
    ranked = sorted(stack.items(), key=lambda item: -item[1].score)[:BEAM_SIZE]
    return [item for item in ranked if item[1].score > ranked[0][1].score - BEAM_WIDTH]
