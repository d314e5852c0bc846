"""Many lines changed at once, with the result that changing each in turn would give."""

from __future__ import annotations

import io
import re
from collections.abc import Callable
from functools import lru_cache

from perl_compat.runtime.matching import Pattern, Replacement, perl_pattern
from perl_compat.runtime.transliteration import Transliteration

_ASCII = bytes(range(128))
_ONE_CLASS = re.compile(r"\\[pP]\{[^}]*\}|\[\^?(?:\[:\w+:\]|\\[^NcQE]|[^\[\]\\^])+\]")
_COMMON = frozenset(" .,etaoinsrhldcumfpgwyb")


def split_lines(text: str) -> list[str]:
    """Lines with their ends, where only LF is one."""
    return io.StringIO(text, newline="\n").readlines()


def squeeze(text: str, character: str) -> str:
    """`s/x+/x/g`."""
    pair = character * 2
    while pair in text:
        text = text.replace(pair, character)
    return text


def _is_one_class(pattern: Pattern) -> bool:
    return "i" not in pattern.flags and bool(_ONE_CLASS.fullmatch(pattern.source))


@lru_cache(maxsize=256)
def _ascii_members(pattern: Pattern) -> str:
    return "".join(filter(pattern.search, _ASCII.decode().replace("\n", "")))


def _members_in(pattern: Pattern, text: str) -> str:
    """The characters of a class that occur in a text, but for the newline, in Perl's notation."""
    beyond_ascii = text.encode("utf-8", "surrogatepass").translate(None, _ASCII)
    others = filter(pattern.search, set(beyond_ascii.decode("utf-8", "surrogatepass")))
    members = sorted(c for c in [*_ascii_members(pattern), *others] if c in text)
    return "".join(f"\\x{{{ord(member):x}}}" for member in members)


class Batch:
    """Holds lines as one string while a change cannot see past a line's end, else as a list.

    In the string a newline follows each line. `_ended` says whether it belongs to the line.
    """

    def __init__(self, lines: str | list[str], ended: bool = True) -> None:
        self._text: str | None = lines if isinstance(lines, str) else None
        self._lines: list[str] | None = None if isinstance(lines, str) else lines
        self._ended = ended

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            text = self._text or ""
            self._lines = split_lines(text) if self._ended else text.split("\n")[:-1]
        return self._lines

    def _joined(self) -> str | None:
        """None if some line has a newline in the wrong place."""
        if self._text is None:
            lines = self.lines
            text = "".join(lines) if self._ended else "\n".join([*lines, ""])
            if text.count("\n") == len(lines) and (
                not self._ended or all(line[-1:] == "\n" for line in lines)
            ):
                self._text = text
        return self._text

    def _set_text(self, text: str) -> None:
        if text is not self._text:
            self._text, self._lines = text, None

    def each(self, change: Callable[[str], str]) -> None:
        self._set_lines(list(map(change, self.lines)))

    def _set_lines(self, lines: list[str]) -> None:
        if lines != self._lines:
            self._text, self._lines = None, lines

    def whole(self, change: Callable[[str], str]) -> None:
        """Make a change that neither sees nor makes a line's end."""
        text = self._joined()
        if text is None:
            self.each(change)
        else:
            self._set_text(change(text))

    def _lacks(self, part: str) -> bool:
        text = self._text
        if text is None:
            return False
        # Looking for one character is many times faster than looking for several.
        return any(c not in text for c in part if c not in _COMMON)

    def replace(self, old: str, new: str, count: int = -1) -> None:
        if self._lacks(old):
            return
        if count < 0 and "\n" not in old + new:
            self.whole(lambda text: text.replace(old, new))
        else:
            self._set_lines([line.replace(old, new, count) for line in self.lines])

    def squeeze(self, character: str) -> None:
        self.whole(lambda text: squeeze(text, character))

    def removeprefix(self, prefix: str) -> None:
        text = self._joined()
        if text is None or "\n" in prefix:
            self._set_lines([line.removeprefix(prefix) for line in self.lines])
        else:
            self._set_text(text.replace("\n" + prefix, "\n").removeprefix(prefix))

    def trim_end(self, suffix: str) -> None:
        if "\n" in suffix or self._joined() is None:
            self.each(lambda line: trim_end(line, suffix))
        else:
            self.whole(lambda text: text.replace(suffix + "\n", "\n"))

    def sub(self, pattern: Pattern, replacement: Replacement, count: int = 0) -> None:
        text = self._joined()
        if any(map(self._lacks, pattern.required)) or (text and not pattern.might_match(text)):
            return
        plain = isinstance(replacement, str) and "\n" not in replacement
        joinable = plain and not count and pattern.unicode is not None
        if joinable and pattern.translation.line_local:
            self.whole(lambda text: pattern.sub(replacement, text))
        elif joinable and text and not self._ended and _is_one_class(pattern):
            # A class such as \p{C} holds the newline, and is slow to test.
            if members := _members_in(pattern, text):
                self._set_text(perl_pattern(f"[{members}]", "", True).sub(replacement, text))
        else:
            self._set_lines(pattern.sub_each(replacement, self.lines, count))

    def translate(self, table: Transliteration) -> None:
        (self.whole if table.line_local else self.each)(table.apply)

    def chomp(self) -> None:
        if not self._ended or self._joined() is None:
            self.each(lambda line: line.removesuffix("\n"))
        else:
            self._lines = None
        self._ended = False

    def chop(self) -> None:
        if self._ended and self._joined() is not None:
            self.chomp()
        else:
            self.each(lambda line: line[:-1])

    def printed(self, end: str = "") -> str:
        """All the lines, each followed by `end`."""
        if self._text is not None and end == ("" if self._ended else "\n"):
            return self._text
        return end.join([*self.lines, ""])


def trim_end(text: str, suffix: str) -> str:
    """`s/suffix$//`, where `$` also matches before a last newline."""
    if text[-1:] == "\n":
        return text[:-1].removesuffix(suffix) + "\n"
    return text.removesuffix(suffix)
