"""Where a rule may match: its `inside` and `outside` lines."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import regex

from moses_reorder.rules import syntax as s
from moses_reorder.rules.compiler import USER_REGEX, Compiler

Span = tuple[int, int]

_LINE = regex.compile(r"[^\n]+")


def find_all(
    pattern: regex.Pattern[str], text: str, spans: Sequence[Span], timeout: float
) -> list[regex.Match[str]]:
    """Every match within one of the spans, also those that overlap."""
    if any(name.startswith(USER_REGEX) for name in pattern.groupindex):
        # Such a regex may match a line end, and so reach into the next sentence.
        spans = [line.span() for span in spans for line in _LINE.finditer(text, *span)]
    matches: list[regex.Match[str]] = []
    for start, end in spans:
        matches += pattern.finditer(text, start, end, overlapped=True, timeout=timeout)
    return matches


class Scope:
    def __init__(self, inside: Sequence[s.Test], outside: Sequence[s.Test]) -> None:
        self._tests = [*inside, *([s.OneOf(tuple(outside))] if outside else [])]
        self._depth = len(inside)

    @cached_property
    def _openings(self) -> list[regex.Pattern[str]]:
        """Regexes that match where a node passes a test, and need not reach its end."""
        return [regex.compile(Compiler().compile([s.Item(test)])) for test in self._tests]

    def describe(self) -> list[str]:
        return [
            f"{'inside: ' if number < self._depth else 'outside:'} {opening.pattern}"
            for number, opening in enumerate(self._openings)
        ]

    def find(self, text: str, timeout: float) -> tuple[list[Span], list[Span]]:
        """The stretches in which to search, and those in which no match may start."""
        everything = [(0, len(text))]
        if not self._tests:
            return everything, []
        from moses_reorder.formats.bulk import Nodes

        nodes = Nodes(text)
        found = [
            [match.start() for match in find_all(opening, text, everything, timeout)]
            for opening in self._openings
        ]
        excluded = nodes.insides(found[self._depth :]) if len(found) > self._depth else []
        return nodes.insides(found[: self._depth]), excluded
