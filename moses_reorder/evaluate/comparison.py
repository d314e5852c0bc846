"""A blind comparison of two systems by people: the sample, its key, and the tally."""

from __future__ import annotations

import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from math import comb
from typing import Literal, NamedTuple

from moses_reorder.errors import InputError, UsageError
from moses_reorder.files import Path, describe, read_lines, write_lines, zip_lines

SAMPLE_SIZE = 100
_KEY_FORMAT = "moses-reorder comparison key 1"

# Which of an item's translations a rater preferred, as they stand on the sheet; None for neither.
Choice = Literal[0, 1, None]


@dataclass(frozen=True)
class Item:
    """A sentence as raters see it. If `swapped`, translation A is the second system's."""

    name: str
    line: int
    source: str
    translation_a: str
    translation_b: str
    swapped: bool

    @property
    def identical(self) -> bool:
        return self.translation_a.split() == self.translation_b.split()


class Comparison(NamedTuple):
    """The sample and which system wrote what: the key, which raters must not see."""

    systems: tuple[str, str]
    items: list[Item]

    def serialised(self) -> str:
        items = list(map(asdict, self.items))
        key = {"format": _KEY_FORMAT, "systems": self.systems, "items": items}
        return json.dumps(key, ensure_ascii=False, indent=1)

    def save(self, path: Path) -> None:
        write_lines(path, [self.serialised()])

    @classmethod
    def load(cls, path: Path) -> Comparison:
        try:
            key = json.loads("\n".join(read_lines(path)))
            if key["format"] == _KEY_FORMAT:
                first, second = key["systems"]
                return cls((first, second), [Item(**item) for item in key["items"]])
        except (InputError, ValueError, LookupError, TypeError):
            pass
        problem = "not a key from this version's 'compare sheet'; give the key, then the sheets"
        raise InputError(problem, file=describe(path))


def draw_sample(
    source: Iterable[str],
    systems: Mapping[str, Iterable[str]],
    *,
    size: int = SAMPLE_SIZE,
    seed: int = 1,
) -> Comparison:
    """Draw `size` sentences, or all if there are fewer. Each system is A in half of them."""
    if len(systems) != 2:
        raise UsageError("a comparison needs two different systems")
    first, second = systems
    rows = zip_lines([source, *systems.values()], ["the source", first, second])
    sentences = [(line, row) for line, row in enumerate(rows, 1) if row[0].strip()]
    if not sentences:
        raise InputError("the source has no sentences")
    draw = random.Random(seed)
    sample = draw.sample(sentences, min(size, len(sentences)))
    swapped = set(draw.sample(range(len(sample)), len(sample) // 2))
    items = []
    for place, (line, (text, one, other)) in enumerate(sample):
        shown = (text, other, one) if place in swapped else (text, one, other)
        # Made only from what raters see, it ties a row to its key and gives nothing away.
        digest = hashlib.sha256("\n".join(shown).encode()).hexdigest()[:4].upper()
        name = f"S{place + 1:0{len(str(len(sample)))}}-{digest}"
        items.append(Item(name, line, *shown, place in swapped))
    return Comparison((first, second), items)


class Votes(NamedTuple):
    """How many judgements, or sentences, went each way."""

    first: int
    second: int
    identical: int
    no_preference: int


class Tally(NamedTuple):
    """The agreement figures are None unless two raters judged the same sentence."""

    systems: tuple[str, str]
    raters: dict[str, Votes]
    judgements: Votes
    # Each sentence goes to the system that more raters preferred.
    sentences: Votes
    # Over sentences, since judgements of one sentence are not independent. Two-sided.
    sign_test_p: float
    # How often two raters said the same of a sentence whose translations differ; Fleiss's kappa.
    agreement: float | None
    kappa: float | None

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {
            "raters": {name: votes._asdict() for name, votes in self.raters.items()},
            "judgements": self.judgements._asdict(),
            "sentences": self.sentences._asdict(),
        }


def tally(comparison: Comparison, raters: Mapping[str, Mapping[str, Choice]]) -> Tally:
    """Count each rater's choices, given by item name. A rater may have seen just some items."""
    by_rater: dict[str, Counter[str]] = {rater: Counter() for rater in raters}
    by_sentence: list[Counter[str]] = []
    for item in comparison.items:
        verdicts = {
            rater: _verdict(item, choices[item.name])
            for rater, choices in raters.items()
            if item.name in choices
        }
        for rater, verdict in verdicts.items():
            by_rater[rater][verdict] += 1
        if verdicts:
            by_sentence.append(Counter(verdicts.values()))
    sentences = _votes(Counter(map(_majority, by_sentence)))
    return Tally(
        comparison.systems,
        {rater: _votes(verdicts) for rater, verdicts in by_rater.items()},
        _votes(sum(by_sentence, Counter())),
        sentences,
        sign_test(sentences.first, sentences.second),
        *_agreement([verdicts for verdicts in by_sentence if not verdicts["identical"]]),
    )


def sign_test(wins: int, losses: int) -> float:
    """The exact chance of a split at least this uneven, either way, between equals."""
    tail = sum(comb(wins + losses, count) for count in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << (wins + losses)))


def _verdict(item: Item, choice: Choice) -> str:
    if item.identical:
        return "identical"
    if choice is None:
        return "no_preference"
    return "first" if choice == item.swapped else "second"


def _majority(verdicts: Counter[str]) -> str:
    if verdicts["first"] != verdicts["second"]:
        return "first" if verdicts["first"] > verdicts["second"] else "second"
    return "identical" if verdicts["identical"] else "no_preference"


def _votes(verdicts: Counter[str]) -> Votes:
    return Votes(*(verdicts[field] for field in Votes._fields))


def _agreement(sentences: Sequence[Counter[str]]) -> tuple[float | None, float | None]:
    shared = [verdicts for verdicts in sentences if verdicts.total() > 1]
    if not shared:
        return None, None
    observed = sum(
        sum(comb(count, 2) for count in verdicts.values()) / comb(verdicts.total(), 2)
        for verdicts in shared
    ) / len(shared)
    overall: Counter[str] = sum(shared, Counter())
    by_chance = sum((count / overall.total()) ** 2 for count in overall.values())
    # Where everyone always said the same thing, kappa is 0 / 0.
    return observed, (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None
