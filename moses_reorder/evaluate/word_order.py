"""How close a source sentence's word order is to its translation's, going by word alignments."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from moses_reorder.formats.alignments import Link


def relink(links: Iterable[Link], order: Sequence[int]) -> list[Link]:
    """The links of a sentence after it is put in this order. Deleted words lose theirs."""
    places = {position: place for place, position in enumerate(order)}
    return [(places[source], target) for source, target in links if source in places]


def crossing_links(links: Iterable[Link]) -> int:
    """The number of pairs of links that cross. Links that share a word do not."""
    return _inversions([target for _, target in sorted(set(links))])


def kendall_tau(links: Iterable[Link]) -> float | None:
    """From -1, for reversed, to 1, for the same order; None if no two words can be compared.

    A source word stands at the mean of its target positions. Unlinked words, and pairs of words
    at the same place, do not count.
    """
    ranks = _ranks(links)
    discordant, concordant = _inversions(ranks), _inversions(ranks[::-1])
    pairs = concordant + discordant
    return (concordant - discordant) / pairs if pairs else None


def fuzzy_reordering_score(links: Iterable[Link]) -> float | None:
    """The share of neighbouring linked words that are neighbours in the target's order too."""
    ranks = _ranks(links)
    steps = [second - first in (0, 1) for first, second in pairwise(ranks)]
    return sum(steps) / len(steps) if steps else None


def _ranks(links: Iterable[Link]) -> list[int]:
    """For each linked source word from left to right, its rank in the target's order."""
    targets: defaultdict[int, list[int]] = defaultdict(list)
    for source, target in sorted(set(links)):
        targets[source].append(target)
    means = [sum(places) / len(places) for places in targets.values()]
    ranks = {mean: rank for rank, mean in enumerate(sorted(set(means)))}
    return [ranks[mean] for mean in means]


def _inversions(values: Sequence[int]) -> int:
    seen: list[int] = []
    count = 0
    for value in values:
        count += len(seen) - bisect_right(seen, value)
        insort(seen, value)
    return count
