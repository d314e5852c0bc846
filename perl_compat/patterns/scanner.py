"""The place in a pattern's text, the flags in force there, and errors that point at it."""

from __future__ import annotations

import re
from typing import NamedTuple

from perl_compat.errors import PerlSyntaxError, UnsupportedError
from perl_compat.patterns.tree import Folding

_PATTERN_WHITE_SPACE = "\t\n\v\f\r \x85\u200e\u200f\u2028\u2029"


class Flags(NamedTuple):
    ignore_case: bool = False
    multiline: bool = False
    dot_all: bool = False
    extended: int = 0  # 1 for /x, 2 for /xx
    no_capture: bool = False
    charset: str = "d"


class UnicodeRulesNeeded(Exception):
    """Something in the pattern turns /d into /u throughout, so parsing starts again."""


class Scanner:
    def __init__(self, pattern: str, unicode: bool) -> None:
        self.text, self._columns = _quote_spans(pattern)
        self.position = 0
        self.flags = Flags()
        self._unicode = unicode

    @property
    def unicode_classes(self) -> bool:
        return self.flags.charset == "u" or (self.flags.charset == "d" and self._unicode)

    @property
    def folding(self) -> Folding:
        if not self.flags.ignore_case:
            return Folding.NONE
        if self.flags.charset == "aa":
            return Folding.SEPARATE
        return Folding.ASCII if self.flags.charset == "d" and not self._unicode else Folding.UNICODE

    def need_unicode_rules(self, under_any_charset: bool = False) -> None:
        if not self._unicode and (under_any_charset or self.flags.charset == "d"):
            raise UnicodeRulesNeeded

    def peek(self) -> str:
        return self.text[self.position : self.position + 1]

    def next(self) -> str:
        character = self.peek()
        self.position += len(character)
        return character

    def take(self, text: str) -> bool:
        found = self.text.startswith(text, self.position)
        if found:
            self.position += len(text)
        return found

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.position)

    def match(self, pattern: str) -> re.Match[str] | None:
        found = self.sees(pattern)
        if found:
            self.position = found.end()
        return found

    def until(self, closer: str, construct: str) -> str:
        end = self.text.find(closer, self.position)
        if end < 0:
            raise self.invalid(f"missing {closer} after {construct}")
        text, self.position = self.text[self.position : end], end + 1
        return text

    def skip_ignored(self) -> None:
        while True:
            if self.take("(?#"):
                self.until(")", "(?#")
            elif not self.flags.extended or not self.peek():
                return
            elif self.peek() in _PATTERN_WHITE_SPACE:
                self.position += 1
            elif not self.match(r"#.*"):
                return

    def set_flags(self, on: str, off: str = "") -> None:
        for letter in on + off:
            if letter not in "imsxnpadlu" or (letter in "adlu" and letter in off):
                raise self.invalid(f"unknown pattern flag {'-' * (letter in off)}{letter}")
        charset = "".join(letter for letter in on if letter in "adlu")
        if charset not in ("", "a", "aa", "d", "l", "u"):
            raise self.invalid(f"the flags {charset} exclude one another")
        if charset == "l":
            raise self.unsupported("the locale flag /l")

        def switched(letter: str, before: bool) -> bool:
            return letter not in off and (before or letter in on)

        self.flags = Flags(
            switched("i", self.flags.ignore_case),
            switched("m", self.flags.multiline),
            switched("s", self.flags.dot_all),
            0 if "x" in off else min(on.count("x"), 2) or self.flags.extended,
            switched("n", self.flags.no_capture),
            charset or self.flags.charset,
        )

    def column(self, position: int | None = None) -> int:
        """The column of `position`, by default that of the last character read."""
        if position is None:
            position = max(self.position - 1, 0)
        return self._columns[position] if self._columns else position + 1

    def invalid(self, message: str, position: int | None = None) -> PerlSyntaxError:
        return PerlSyntaxError(f"{message} in a pattern", column=self.column(position))

    def unsupported(self, construct: str, position: int | None = None) -> UnsupportedError:
        return refusal(construct, self.column(position))


def refusal(construct: str, column: int) -> UnsupportedError:
    return UnsupportedError(f"not supported in a pattern: {construct}", column=column)


def _quote_spans(pattern: str) -> tuple[str, list[int]]:
    """Apply `\\Q..\\E`, and give the column from which each resulting character came."""
    if "\\Q" not in pattern and "\\E" not in pattern:
        return pattern, []
    pieces: list[str] = []
    columns: list[int] = []
    quoting = False
    for token in re.finditer(r"(?s)\\?.", pattern):
        piece = token[0]
        if quoting and piece in ("\\Q", "\\L", "\\U", "\\F", "\\l", "\\u"):
            raise refusal(f"{piece} inside \\Q", token.start() + 1)
        if piece in ("\\Q", "\\E"):
            quoting = piece == "\\Q"
            continue
        if quoting:
            piece = re.sub(r"(?a)\W", r"\\\g<0>", piece)
        pieces.append(piece)
        columns += [token.start() + 1] * len(piece)
    return "".join(pieces), [*columns, len(pattern)]
