"""Beam search through a lattice, left to right, under the language models."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from moses_reorder.sms.lattice import Arc, Lattice
from moses_reorder.sms.loglinear import Features, Weights, score
from moses_reorder.sms.ngrams import EDGE, NgramModel
from moses_reorder.sms.tables import WORD_ORDER, Tables

BEAM_SIZE = 5
# How far behind a path may fall: at least, and for each unit of language model weight.
_LEAST_WIDTH = 2.5
_WIDTH_PER_WEIGHT = 5.0
HISTORY = WORD_ORDER - 1
START = (EDGE,) * HISTORY
END = Arc(1, (EDGE,))

Words = tuple[str, ...]


# A score, the last arc, and the hypothesis that it extends.
_Hypothesis = tuple[float, Arc, "_Hypothesis | None"]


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
        influence = sum(abs(weight) for weight, _ in self._models)
        self._width = max(_LEAST_WIDTH, _WIDTH_PER_WEIGHT * influence)
        self._gain = lru_cache(maxsize=1 << 16)(self._weighted_gain)

    def _weighted_gain(self, gram: Words) -> float:
        total = 0.0
        for weight, model in self._models:
            total += weight * model.context_gain(gram)
        return total

    def __call__(self, lattice: Lattice) -> list[Arc]:
        """The best arcs that cover the message."""
        stacks: dict[int, dict[Words, _Hypothesis]] = {0: {START: (0.0, END, None)}}
        for start, arcs in enumerate([*lattice.arcs, [END]]):
            if start not in stacks:
                continue
            beam = _prune(stacks.pop(start), self._width)
            scored = self._score(lattice, start, arcs) if len(arcs) > 1 else [(0.0, arcs[0])]
            # Where all paths meet and there is no choice, a score would shift them all alike.
            forced = len(beam) == len(scored) == 1 and not stacks
            for local, arc in scored:
                stack = stacks.setdefault(start + arc.length, {})
                for history, hypothesis in beam:
                    words = history + arc.words
                    total = hypothesis[0] + local
                    if not forced:
                        for i in range(len(arc.words)):
                            total += self._gain(words[i : i + WORD_ORDER])
                    state = words[-HISTORY:]
                    if state not in stack or total > stack[state][0]:
                        stack[state] = (total, arc, hypothesis)
        _, _, previous = _prune(stacks.popitem()[1], self._width)[0][1]
        path = []
        while previous:
            _, arc, previous = previous
            path.append(arc)
        return path[-2::-1]

    def _score(self, lattice: Lattice, start: int, arcs: Sequence[Arc]) -> list[tuple[float, Arc]]:
        """Score arcs in their context, and drop those that the language models cannot save."""
        scored = [(a.score + score(lattice.features(start, a), self._weights), a) for a in arcs]
        least = max([value for value, arc in scored if arc.length == 1]) - self._width
        return [(value, arc) for value, arc in scored if value > least]


def _prune(stack: dict[Words, _Hypothesis], width: float) -> list[tuple[Words, _Hypothesis]]:
    if len(stack) == 1:
        return list(stack.items())
    ranked = sorted(stack.items(), key=lambda item: -item[1][0])[:BEAM_SIZE]
    return [item for item in ranked if item[1][0] > ranked[0][1][0] - width]
