"""Perl 5.36 patterns, translated for the `regex` module. See docs/perl-patterns.md."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import cast

from perl_compat.patterns import measure, tree
from perl_compat.patterns.checks import check
from perl_compat.patterns.engine import stdlib_source
from perl_compat.patterns.parser import parse
from perl_compat.patterns.writer import write

__all__ = ["Translation", "translate"]


class Translation:
    """A translated pattern, and what a caller needs to know to apply it quickly."""

    def __init__(self, pattern: tree.Pattern) -> None:
        self._measures = measures = measure.Measures(pattern)
        check(measures)
        self.source: str = write(pattern)
        """For `regex.compile`, with no flags. Groups have Perl's numbers, and no names."""
        self.group_count: int = len(pattern.groups)
        self.names: dict[str, tuple[int, ...]] = pattern.names
        """The groups that bear each name. `$+{name}` is the first of them that is set."""
        self.literal: str | None = measure.literal(pattern.root)
        """The text that the pattern matches, if it is just that text and not empty."""
        self.required: tuple[str, ...] = tuple(
            sorted(measure.required(pattern.root), key=lambda text: (-len(text), text))
        )
        """Texts that are all in any subject that matches, longest first."""
        self.can_be_empty: bool = measures.can_be_empty()
        """False only if `$&` is never empty."""
        self.uses_pos: bool = any(
            isinstance(node, tree.Anchor) and node.place is tree.Place.POS for node in pattern.nodes
        )
        """Whether it has `\\G`, which matches where the search starts."""

    @cached_property
    def line_local(self) -> bool:
        """True only if it finds in many joined lines just what it finds in each of them."""
        return self._measures.line_local()

    @cached_property
    def stdlib_source(self) -> str | None:
        """For `re.compile`, where that is certain to mean the same."""
        return stdlib_source(self._measures)

    def compile(self) -> re.Pattern[str]:
        """A compiled pattern of `re` or of `regex`. Use only what the two have in common."""
        if self.stdlib_source is not None:
            return re.compile(self.stdlib_source)
        import regex

        return cast("re.Pattern[str]", regex.compile(self.source))


@lru_cache(maxsize=1024)
def translate(pattern: str, flags: str = "", *, unicode: bool) -> Translation:
    """Translate `pattern`, whose variables are already interpolated, under `flags` (`imsxnpadu`).

    With `unicode`, subjects are decoded text. Without, they are bytes decoded as Latin-1.
    Raises `PerlSyntaxError` or `UnsupportedError`, with the column in `pattern`.
    """
    return Translation(parse(pattern, flags, unicode))
