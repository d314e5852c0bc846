"""The search for the best rule that the evidence supports."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from moses_reorder.learn.swaps import Condition, Evidence, Swap

# An inconsistent order is worse than the original one, so harm weighs more than help.
_WORTH_OF_HELPING, _COST_OF_HURTING = 2, 3
_MOST_CONDITIONS = 3
_BEAM = 3
# A condition must earn this share of the score, so that rules stay short.
_PRICE_OF_A_CONDITION = 0.03

_Row = tuple[tuple[Condition, ...], int]


class Candidate(NamedTuple):
    score: float
    swap: Swap
    conditions: tuple[Condition, ...]


class Tally:
    """All the evidence in a corpus, kept up to date as rules change its sentences."""

    def __init__(self) -> None:
        self._scores: defaultdict[Swap, Counter[tuple[Condition, ...]]] = defaultdict(Counter)
        self._helps: Counter[Swap] = Counter()
        self._best: dict[Swap, Candidate] = {}
        self._tried: set[tuple[Swap, frozenset[Condition]]] = set()

    def update(self, removed: Iterable[Evidence], added: Iterable[Evidence]) -> None:
        changes = Counter(added)
        changes.subtract(Counter(removed))
        for (swap, conditions, gain), count in changes.items():
            if count:
                weight = _WORTH_OF_HELPING if gain > 0 else _COST_OF_HURTING
                self._scores[swap][conditions] += count * gain * weight
                self._helps[swap] += count * max(gain, 0) * weight
                self._best.pop(swap, None)

    def take_best(self, least_score: float) -> Candidate | None:
        """The best candidate that has not been taken before."""
        best = None
        for swap, ceiling in self._helps.most_common():
            if ceiling < (best.score if best else least_score):
                break
            if swap not in self._best:
                self._best[swap] = self._refine(swap)
            if self._best[swap].score > (best.score if best else least_score):
                best = self._best[swap]
        if best:
            self._tried.add((best.swap, frozenset(best.conditions)))
            del self._best[best.swap]
        return best

    def _refine(self, swap: Swap) -> Candidate:
        """Add conditions one at a time, following the few most promising."""
        rows = [row for row in self._scores[swap].items() if row[1]]
        found = [Candidate(sum(score for _, score in rows), swap, ())]
        beam: list[tuple[tuple[Condition, ...], list[_Row]]] = [((), rows)]
        for size in range(1, _MOST_CONDITIONS + 1):
            options = []
            for conditions, matching in beam:
                for condition, score, ceiling in _extensions(conditions, matching):
                    extended = (*conditions, condition)
                    found.append(
                        Candidate(score * (1 - _PRICE_OF_A_CONDITION * size), swap, extended)
                    )
                    options.append((score + ceiling / 2, extended, matching))
            options.sort(key=lambda option: -option[0])
            beam = [
                (conditions, [row for row in matching if conditions[-1] in row[0]])
                for _, conditions, matching in options[:_BEAM]
            ]
        untried = (c for c in found if (swap, frozenset(c.conditions)) not in self._tried)
        return max(untried, key=lambda candidate: candidate.score, default=Candidate(0, swap, ()))


def _extensions(
    chosen: tuple[Condition, ...], rows: list[_Row]
) -> Iterable[tuple[Condition, int, int]]:
    """Each condition for a free slot, its score, and the most that further ones could reach."""
    scores: defaultdict[Condition, int] = defaultdict(int)
    ceilings: defaultdict[Condition, int] = defaultdict(int)
    for conditions, score in rows:
        for condition in conditions:
            scores[condition] += score
            if score > 0:
                ceilings[condition] += score
    filled = dict(chosen)
    return [(c, scores[c], ceiling) for c, ceiling in ceilings.items() if c[0] not in filled]
