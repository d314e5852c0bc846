"""Perl's command-line switches, which may also stand on a script's `#!` line."""

from __future__ import annotations

import re
from collections.abc import Sequence

from perl_compat.errors import UnsupportedError

_STREAMS = {"I": "I", "O": "O", "E": "E", "S": "IOE", "i": "i", "o": "", "D": "i"}
_SWITCH = re.compile(r"0[0-7]{0,3}|l[0-7]{0,3}|C[A-Za-z\d]*|[FMm].*|.", re.DOTALL)
_REFUSED = {"i": "writing files (the switch -i)"}


class Switches:
    def __init__(self, words: Sequence[str] = ()) -> None:
        self.utf8_streams = ""
        self._loop = ""
        self._chomps = False
        self._splitter = ""
        self._separator = '"\\n"'
        self._opening = ""
        for word in words:
            self.read(word)

    def read(self, word: str) -> None:
        """Take one word, such as `-lp` or `-Mutf8`."""
        for switch in _SWITCH.findall(word.removeprefix("-")):
            letter, value = switch[0], switch[1:]
            if letter in "np":
                self._loop = "p" if "p" in (letter, self._loop) else "n"
            elif letter == "l":
                self._chomps = True
                ending = self._separator.replace('""', '"\\n\\n"')
                self._set("\\", _character(value) if value else ending)
            elif letter in "0g":
                slurps = letter == "g" or int(switch, 8) > 255
                self._separator = (
                    "undef" if slurps else '""' if value == "0" else _character(switch)
                )
                self._set("/", self._separator)
            elif letter in "aF":
                self._loop = self._loop or "n"
                self._splitter = _split_pattern(value) if value else self._splitter or '" "'
            elif letter == "C":
                self.utf8_streams += _streams(value)
            elif letter == "M" and (found := re.fullmatch(r"([\w:.]+)(?:=([-\w:,()]*))?", value)):
                items = " ".join(found[2].split(",")) if found[2] else ""
                self._opening += f"use {found[1]}{items and f' qw[{items}]'}; "
            elif letter == "E":
                self._opening += "use feature qw(say state fc unicode_strings); "
            elif letter not in "wWX":
                construct = _REFUSED.get(letter, f"the switch -{switch}")
                raise UnsupportedError(f"not supported: {construct}")

    def _set(self, variable: str, value: str) -> None:
        self._opening += f"BEGIN {{ ${variable} = {value} }} "

    def read_shebang(self, text: str) -> None:
        found = re.match(r"#![^\n]*?perl\S*((?:[ \t]+-[^-\s]\S*)*)", text)
        for word in found[1].split() if found else ():
            self.read(word)

    def wrapping(self) -> tuple[str, str]:
        """The code that Perl puts before and after the script."""
        if not self._loop:
            return self._opening, ""
        before = "LINE: while (<>) { " + "chomp; " * self._chomps
        before += self._splitter and f"our @F = split({self._splitter}); "
        return self._opening + before, "\n;}" + " continue { print }" * (self._loop == "p")


def _character(octal: str) -> str:
    return f'"\\o{{{octal}}}"'


def _split_pattern(value: str) -> str:
    value = value.encode("utf-8", "surrogateescape").decode("latin-1")
    return (
        value
        if value[0] in "/'\"" and value[0] in value[1:]
        else f"q\0{value.replace(chr(92), chr(92) * 2)}\0"
    )


def _streams(value: str) -> str:
    if value.isdigit() and int(value) < 32:
        value = "".join(letter for bit, letter in enumerate("IOEio") if int(value) >> bit & 1)
    elif not value or not set(value) <= set(_STREAMS):
        raise UnsupportedError(f"not supported: the switch -C{value}; -CS and -CSD are")
    return "".join(_STREAMS[letter] for letter in value)
