"""`m//`, `s///` and `split` on a translated pattern, and the variables that a match sets."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any, cast

from perl_compat.patterns import Translation, translate
from perl_compat.runtime.engines import Timed, Undecided
from perl_compat.runtime.scalars import Regex, Scalar
from perl_compat.runtime.strings import split_words

Match = re.Match[str]
Replacement = str | Callable[[Match], str]
"""A function of the match, or a template with `\\1`, `\\g<1>` and `\\\\`."""

_TEMPLATE_PART = re.compile(r"\\(?:g<(\d+)>|(\d)|\\)|[{}]")


class Pattern:
    """A Perl pattern, after interpolation. `unicode` is as in `strings`."""

    def __init__(
        self,
        source: str,
        flags: str = "",
        unicode: bool | None = False,
        timeout: float | None = None,
        groups_read: tuple[int, ...] | None = None,
    ) -> None:
        self.source = source
        self.flags = flags
        self.unicode = unicode
        self.timeout = timeout
        self.groups_read = groups_read
        self.translation = self._translate(unicode is not False)
        self.required = () if unicode is None else self.translation.required
        self._guard = max(self.required, key=_rarity, default="")
        self._expanders: dict[str, Replacement] = {}

    def _translate(self, unicode: bool) -> Translation:
        return translate(self.source, self.flags, unicode=unicode, groups_read=self.groups_read)

    def _compile(self, translation: Translation) -> re.Pattern[str]:
        if self.timeout is None:
            return translation.compile()
        return cast("re.Pattern[str]", Timed(translation, self.timeout))

    @cached_property
    def engine(self) -> re.Pattern[str]:
        if self.unicode is None:
            as_bytes = self._translate(unicode=False)
            if as_bytes.source != self.translation.source:
                engines = self._compile(as_bytes), self._compile(self.translation)
                return cast("re.Pattern[str]", Undecided(*engines))
        return self._compile(self.translation)

    @cached_property
    def search(self) -> Callable[..., Match | None]:
        return self.engine.search

    @property
    def literal(self) -> str | None:
        """The one text that this pattern matches, if it is that simple."""
        if self.unicode is None and "i" in self.flags + self.source:
            return None
        return self.translation.literal

    def might_match(self, text: str) -> bool:
        return all(part in text for part in self.required)

    def find(self, text: str, last: LastMatch) -> Match | None:
        found = self.search(text)
        if found:
            last.keep(self, found)
        return found

    def captures(self, text: str, last: LastMatch | None = None) -> list[Scalar]:
        """A match in list context."""
        found = self.find(text, last) if last else self.search(text)
        return (list(found.groups()) or [1]) if found else []

    def find_all(
        self, text: str, last: LastMatch | None = None, position: Position | None = None
    ) -> list[Scalar]:
        """`m//g` in list context."""
        matches = list(position.resume(self, text) if position else self.engine.finditer(text))
        if last and matches:
            last.keep(self, matches[-1])
        if position:
            position.move(None)
        return [item for found in matches for item in found.groups() or [found[0]]]

    def find_next(
        self, text: str, position: Position, last: LastMatch | None = None, stay: bool = False
    ) -> Match | None:
        """`m//g` in scalar context; `stay` is the flag `c`."""
        found = next(position.resume(self, text), None)
        if found:
            position.offset, position.was_empty = found.end(), not found[0]
            if last:
                last.keep(self, found)
        elif not stay:
            position.move(None)
        return found

    def sub(self, replacement: Replacement, text: str, count: int = 0) -> str:
        if self._guard not in text:
            return text
        return self.engine.sub(self._prepared(replacement), text, count)

    def sub_each(self, replacement: Replacement, lines: list[str], count: int = 0) -> list[str]:
        sub, guard, replacement = self.engine.sub, self._guard, self._prepared(replacement)
        return [sub(replacement, line, count) if guard in line else line for line in lines]

    def subn(
        self, replacement: Replacement, text: str, count: int = 0, last: LastMatch | None = None
    ) -> tuple[str, int]:
        if self._guard not in text:
            return text, 0
        replacement = self._prepared(replacement)
        if last is None:
            return self.engine.subn(replacement, text, count)
        expand = replacement

        def keep_and_expand(found: Match) -> str:
            last.keep(self, found)
            return expand(found) if callable(expand) else expand

        return self.engine.subn(keep_and_expand, text, count)

    def _prepared(self, replacement: Replacement) -> Replacement:
        if not isinstance(replacement, str) or "\\" not in replacement:
            return replacement
        if replacement not in self._expanders:
            self._expanders[replacement] = self._expander(replacement)
        return self._expanders[replacement]

    def _expander(self, template: str) -> Replacement:
        """The engines' own templates are slow, and fail on a group that does not exist."""

        def field(part: Match) -> str:
            if not (part[1] or part[2]):
                return "\\" if part[0][0] == "\\" else part[0] * 2
            number = int(part[1] or part[2])
            return f"{{{number}}}" if number <= self.translation.group_count else ""

        fill = _TEMPLATE_PART.sub(field, template).format
        return lambda found: fill(found[0], *found.groups(""))

    def split(self, text: str, limit: int = 0) -> list[Scalar]:
        if limit and text and self.literal:
            return text.split(self.literal, max(limit - 1, -1))
        fields: list[Scalar] = []
        start, cuts = 0, 0
        while start < len(text) and (limit <= 0 or cuts < limit - 1):
            # A separator must end past the start of its field.
            found = self.search(text, start)
            if found and found.end() == start:
                found = next(
                    (m for m in self.engine.finditer(text, start) if m.end() > start), None
                )
            if not found:
                break
            fields += [text[start : found.start()], *found.groups()]
            start, cuts = found.end(), cuts + 1
        if start < len(text) or (cuts and limit):
            fields.append(text[start:])
        while not limit and fields and not fields[-1]:
            fields.pop()
        return fields


def _rarity(text: str) -> float:
    return sum(0.1 if character == " " else 1 if character.islower() else 2 for character in text)


@lru_cache(maxsize=4096)
def perl_pattern(
    source: str, flags: str = "", unicode: bool | None = False, **options: Any
) -> Pattern:
    # A \Q that is still here came from a variable, where Perl takes it for a Q.
    plain = re.sub(r"(?s)\\(.)", lambda m: m[m[1] in "QE"], source)
    return Pattern(plain, flags, unicode, **options)


def split_by(
    separator: str, text: str, limit: int = 0, unicode: bool | None = False
) -> list[Scalar]:
    """`split` on a string, of which two have meanings of their own."""
    if separator != " ":
        flags = "m" * (separator in ("^", "(?^:^)", "(?^u:^)"))
        return perl_pattern("^" if flags else separator, flags, unicode).split(text, limit)
    words = split_words(text, unicode)
    rest = text[text.index(words[0]) :] if words else ""
    return perl_pattern(r"\s+", "", unicode).split(rest, limit)


def quoted_pattern(source: str, flags: str = "") -> Regex:
    """`qr//`."""
    letters = "".join(letter * flags.count(letter) for letter in "uamsixn")
    ends_in_comment = "x" in flags and re.search(r"(?<!\\)#[^\n]*\Z", source)
    return Regex(f"(?^{letters}:{source}" + ("\n)" if ends_in_comment else ")"))


def group_of(found: Match | None, number: int) -> str | None:
    return found[number] if found and number <= found.re.groups else None


class Position:
    """`pos` of one variable."""

    def __init__(self) -> None:
        self.offset: int | None = None
        self.was_empty = False

    def move(self, offset: int | None, text: str = "") -> None:
        if offset is not None:
            offset = min(max(offset + len(text) if offset < 0 else offset, 0), len(text))
        self.offset, self.was_empty = offset, False

    def resume(self, pattern: Pattern, text: str) -> Iterator[Match]:
        """The matches from here on. Two empty ones never stand in the same place."""
        start, was_empty = self.offset or 0, self.was_empty
        for found in pattern.engine.finditer(text, start):
            if not was_empty or found.end() > start:
                yield found


class LastMatch:
    """The last successful match, which `$1`, `$&` and their relatives read."""

    def __init__(self) -> None:
        self._pattern: Pattern | None = None
        self._found: Match | None = None

    def keep(self, pattern: Pattern, found: Match) -> None:
        self._pattern, self._found = pattern, found

    @contextmanager
    def scope(self) -> Iterator[Callable[[], None]]:
        """A block, at whose end the match from before it is the last one again."""
        saved = self._pattern, self._found

        def rewind() -> None:
            self._pattern, self._found = saved

        try:
            yield rewind
        finally:
            rewind()

    def unless_empty(self, pattern: Pattern) -> Pattern:
        """An empty pattern stands for the last one that matched."""
        return pattern if pattern.source else self._pattern or pattern

    def __getitem__(self, number: int) -> str | None:
        return group_of(self._found, number)

    def _set_groups(self) -> list[int]:
        found = self._found
        return [n for n in range(found.re.groups + 1) if found[n] is not None] if found else []

    @property
    def before(self) -> str | None:
        return self._found and self._found.string[: self._found.start()]

    @property
    def after(self) -> str | None:
        return self._found and self._found.string[self._found.end() :]

    @property
    def highest(self) -> str | None:
        numbers = self._set_groups()[1:]
        return self[numbers[-1]] if numbers else None

    @property
    def starts(self) -> list[int | None]:
        return self._bounds(0)[: max(self._set_groups(), default=0) + 1]

    @property
    def ends(self) -> list[int | None]:
        return self._bounds(1)

    def _bounds(self, side: int) -> list[int | None]:
        spans = self._found.regs if self._found else ()
        return [span[side] if span[side] >= 0 else None for span in spans]

    @property
    def named(self) -> dict[str, str | None]:
        names = self._pattern.translation.names if self._pattern else {}
        return {
            name: self[number]
            for name, numbers in names.items()
            for number in reversed(numbers)
            if self[number] is not None
        }
