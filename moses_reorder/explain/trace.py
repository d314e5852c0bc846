"""The record of what each rule did to a sentence."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from moses_reorder.formats.sentence import Sentence
from moses_reorder.reorder import Reorderer
from moses_reorder.rules.pack import Rule
from moses_reorder.stream import Batch, LineFilter, Notes

Fate = Literal["kept", "moved", "inserted", "deleted"]


class Token(NamedTuple):
    """A word, and its position in the input: -1 if a rule inserted it."""

    position: int
    word: str


class Firing(NamedTuple):
    """A rule that changed a sentence, and the sentence before and after."""

    rule: str
    before: list[Token]
    after: list[Token]

    def marked(self) -> list[tuple[str, Fate]]:
        """The words after the rule, with those that it deleted still in their places."""
        old, new = _numbered(self.before), _numbered(self.after)
        places = {token: place for place, token in enumerate(old)}
        in_order = _longest_rising([places[token] for token in new if token in places])
        remaining = set(new)
        deleted = [place for place in reversed(range(len(old))) if old[place] not in remaining]
        marked: list[tuple[str, Fate]] = []
        for token in new:
            place = places.get(token)
            while place is not None and place in in_order and deleted and deleted[-1] < place:
                marked.append((self.before[deleted.pop()].word, "deleted"))
            fate: Fate = "inserted" if place is None else "kept" if place in in_order else "moved"
            marked.append((token[0].word, fate))
        marked += [(self.before[place].word, "deleted") for place in reversed(deleted)]
        return marked


@dataclass(frozen=True)
class Explanation:
    """`tree` is what the first rule was given. `excuse` says why no rule could run, if so."""

    words: list[str]
    tree: str
    firings: list[Firing]
    excuse: str | None = None

    @property
    def result(self) -> list[Token]:
        return self.firings[-1].after if self.firings else _unmoved(self.words)


def explain(
    reorderer: Reorderer, lines: Iterable[str], *, jobs: int | None = 1, notes: Notes | None = None
) -> Iterator[Explanation]:
    """Yield, for each sentence, the rules that fired, in order, and what they did."""
    for record in _Tracer(reorderer)(lines, jobs=jobs, notes=notes):
        words, tree, excuse, steps = json.loads(record)
        firings, before = [], _unmoved(words)
        for rule, tokens in steps:
            after = [Token(*token) for token in tokens]
            if after != before:
                firings.append(Firing(rule, before, after))
            before = after
        yield Explanation(words, tree, firings, excuse)


class _Tracer(LineFilter):
    """Traces as lines of JSON, so that the stream layer can share the work among processes."""

    def __init__(self, reorderer: Reorderer) -> None:
        self._reorderer = reorderer
        self.batch_bytes = reorderer.batch_bytes

    def records(self, batches: Iterable[Batch]) -> Iterable[Batch]:
        return self._reorderer.records(batches)

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        changes: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)

        def record(rule: Rule, index: int, before: str, after: str) -> None:
            # The rounds and passes of one rule in a row make one step.
            if changes[index] and changes[index][-1][0] == rule.name:
                changes[index].pop()
            changes[index].append((rule.name, after))

        trees, sentences = self._reorderer.observe(lines, notes, record)
        return [_serialise(sentences[i], tree, changes[i]) for i, tree in enumerate(trees)]


def _serialise(sentence: Sentence, tree: str, changes: list[tuple[str, str]]) -> str:
    steps = [
        (rule, [(at, word) for at, word, _ in sentence.read_back(after)]) for rule, after in changes
    ]
    return json.dumps([sentence.words, sentence.whole_tree(), sentence.excuse, steps])


def _unmoved(words: Sequence[str]) -> list[Token]:
    return [Token(position, word) for position, word in enumerate(words)]


def _numbered(tokens: Sequence[Token]) -> list[tuple[Token, int]]:
    """Tell apart the inserted copies of a word, which have no positions."""
    seen: defaultdict[Token, int] = defaultdict(int)
    numbered = []
    for token in tokens:
        numbered.append((token, seen[token]))
        seen[token] += 1
    return numbered


def _longest_rising(values: Sequence[int]) -> set[int]:
    """The most values that are still in order. The others are the ones that moved."""
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for value in values:
        length = bisect_left(ends, value)
        previous[value] = ends[length - 1] if length else None
        ends[length : length + 1] = [value]
    rising = set()
    last = ends[-1] if ends else None
    while last is not None:
        rising.add(last)
        last = previous[last]
    return rising
