"""How often each rule fires on a corpus, and whether it brings the words closer to the target."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from moses_reorder.evaluate.translations import Translation
from moses_reorder.evaluate.word_order import (
    crossing_links,
    fuzzy_reordering_score,
    kendall_tau,
    relink,
)
from moses_reorder.explain.trace import Explanation, Firing, Token
from moses_reorder.formats.alignments import Link


class Setback(NamedTuple):
    """A sentence on which a rule added crossing links."""

    added_crossings: int
    number: int
    before: str
    after: str
    target: str


@dataclass
class Effect:
    """Counts of sentences, and the change in crossing links over all of them."""

    fired: int = 0
    helped: int = 0
    hurt: int = 0
    crossings_change: int = 0
    worst: list[Setback] = field(default_factory=list)

    def count(self, change: int) -> None:
        self.fired += 1
        self.helped += change < 0
        self.hurt += change > 0
        self.crossings_change += change


@dataclass
class OrderScores:
    """Crossing links are summed. The others are means over the sentences that have a score."""

    crossing_links: int = 0
    _sums: list[float] = field(default_factory=lambda: [0.0, 0.0])
    _counts: list[int] = field(default_factory=lambda: [0, 0])

    def add(self, links: Sequence[Link]) -> None:
        self.crossing_links += crossing_links(links)
        for index, score in enumerate([kendall_tau(links), fuzzy_reordering_score(links)]):
            if score is not None:
                self._sums[index] += score
                self._counts[index] += 1

    @property
    def kendall_tau(self) -> float | None:
        return self._sums[0] / self._counts[0] if self._counts[0] else None

    @property
    def fuzzy_reordering_score(self) -> float | None:
        return self._sums[1] / self._counts[1] if self._counts[1] else None


@dataclass
class RuleStatistics:
    sentences: int = 0
    links: int = 0
    rules: dict[str, Effect] = field(default_factory=dict)
    overall: Effect = field(default_factory=Effect)
    before: OrderScores = field(default_factory=OrderScores)
    after: OrderScores = field(default_factory=OrderScores)


def rule_statistics(
    sentences: Iterable[tuple[Explanation, Translation | None]],
    rule_names: Iterable[str] = (),
    worst: int = 3,
) -> RuleStatistics:
    """Count each rule's sentences, and keep its `worst` setbacks.

    Words that a rule deletes are left out both before and after: deleting is not reordering.
    """
    statistics = RuleStatistics(rules={name: Effect() for name in rule_names})
    for number, (explanation, translation) in enumerate(sentences, 1):
        statistics.sentences = number
        words, links = translation or ([], [])
        statistics.links += len(links)
        changes: dict[str, list[tuple[int, Firing]]] = {}
        for firing in explanation.firings:
            change = crossings_change(links, _order(firing.before), _order(firing.after))
            changes.setdefault(firing.rule, []).append((change, firing))
        for name, firings in changes.items():
            effect = statistics.rules.setdefault(name, Effect())
            change = sum(change for change, _ in firings)
            effect.count(change)
            if change > 0:
                texts = _text(firings[0][1].before), _text(firings[-1][1].after), " ".join(words)
                effect.worst.append(Setback(change, number, *texts))
                effect.worst.sort(key=lambda setback: -setback.added_crossings)
                del effect.worst[worst:]
        order = _order(explanation.result)
        if explanation.firings:
            statistics.overall.count(crossings_change(links, sorted(order), order))
        statistics.before.add(relink(links, sorted(order)))
        statistics.after.add(relink(links, order))
    return statistics


def crossings_change(links: Sequence[Link], before: Sequence[int], after: Sequence[int]) -> int:
    kept = set(after)
    shared = [link for link in links if link[0] in kept]
    return crossing_links(relink(shared, after)) - crossing_links(relink(shared, before))


def _order(tokens: Sequence[Token]) -> list[int]:
    return [token.position for token in tokens]


def _text(tokens: Sequence[Token]) -> str:
    return " ".join(token.word for token in tokens)
