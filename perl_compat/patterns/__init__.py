"""Perl 5.36 patterns, translated for the `regex` module. See docs/perl-patterns.md."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cached_property, lru_cache

from perl_compat.patterns import measure, tree
from perl_compat.patterns.captures import doubtful_groups
from perl_compat.patterns.checks import check
from perl_compat.patterns.engine import compile_fastest
from perl_compat.patterns.parser import parse
from perl_compat.patterns.scanner import refusal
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
        self.uses_pos: bool = pattern.uses_pos
        """Whether it has `\\G`, which matches where the search starts."""
        self._doubtful_groups = list(doubtful_groups(measures))
        self.check_groups(tree.groups_tested(pattern.nodes))

    def check_groups(self, numbers: Container[int] | None = None) -> None:
        """Refuse if any of these groups (by default, of all) may differ from Perl's."""
        for group, setting in self._doubtful_groups:
            if numbers is None or group.number in numbers:
                construct = (
                    f"a capture group {setting}; write (?:...) unless ${group.number} is needed"
                )
                raise refusal(construct, group.column)

    @cached_property
    def line_local(self) -> bool:
        """True only if it finds in many joined lines just what it finds in each of them."""
        return self._measures.line_local()

    def compile(self) -> re.Pattern[str]:
        """A tuned pattern of `re` or of `regex`. Use only what the two have in common."""
        return self._compiled

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return compile_fastest(self._measures, needs_text=bool(self.required))


def translate(
    pattern: str, flags: str = "", *, unicode: bool, groups_read: Container[int] | None = None
) -> Translation:
    """Translate `pattern`, whose variables are already interpolated, under `flags` (`imsxnpadu`).

    With `unicode`, subjects are decoded text. Without, they are bytes decoded as Latin-1.
    A few patterns are refused only for the value of a group, as `(a(b)?)+` is for `$2`. A caller
    that knows which groups it will read can avoid that by giving their numbers as `groups_read`.
    Raises `PerlSyntaxError` or `UnsupportedError`, with the column in `pattern`.
    """
    translation = _translate(pattern, flags, unicode)
    translation.check_groups(groups_read)
    return translation


@lru_cache(maxsize=1024)
def _translate(pattern: str, flags: str, unicode: bool) -> Translation:
    try:
        return Translation(parse(pattern, flags, unicode))
    except RecursionError:  # nesting has a limit, but a group may call one that calls another
        raise refusal("a chain of calls or groups too deep for Python's stack", 1) from None
