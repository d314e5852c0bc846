"""Filters that change single characters: `lowercase`, `escape`, `deescape`, `strip-accents`."""

from __future__ import annotations

import re
import unicodedata
from argparse import ArgumentParser, Namespace
from functools import partial

from moses_reorder.formats.escapes import unescape
from moses_reorder.stream import LineFilter, Notes
from moses_reorder.text.words import escape_batch, join_tidily, lowercase

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f]")
# The bounds keep a line of unclosed tags from taking quadratic time.
_ESCAPED_TRANSLATION = re.compile(
    r"&lt;([^ \n]{1,100}) translation=&quot;(.{1,2000}?)&quot;&gt; (.{1,2000}?) &lt;/([^ \n]+)&gt;"
)
_ACCENTED_VOWEL = re.compile("(?<=[aeiouyAEIOUY])[\u0300-\u036f]+")
_ACCENTED_LETTER = re.compile("(?<=[a-zA-Z])[\u0300-\u036f]+")
_MAYBE_ACCENTED = re.compile("[a-zA-Z][\u0300-\u036f]+|[\xc0-\u024f\u1e00-\u1eff][\u0300-\u036f]*")


class Lowercaser(LineFilter):
    """Lower-case text, as lowercase.perl does.

    Example:
      moses-reorder lowercase < corpus.tok.en > corpus.lc.en
    """

    ignores_unknown_options = True

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        return list(map(lowercase, lines))


class Escaper(LineFilter):
    """Escape the characters that Moses reserves, as escape-special-chars.perl does.

    Example:
      echo "R&D [2011]" | moses-reorder escape
    """

    ignores_unknown_options = True

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        cleaned = [line if line.isprintable() else _CONTROLS.sub("", line) for line in lines]
        text = escape_batch(join_tidily(cleaned))
        if " translation=" in text:
            text = _ESCAPED_TRANSLATION.sub(r'<\1 translation="\2"> \3 </\4>', text)
        return text.split("\n") if lines else []


class Deescaper(LineFilter):
    """Undo Moses's escapes, as deescape-special-chars.perl does.

    Example:
      echo "R &amp; D" | moses-reorder deescape
    """

    ignores_unknown_options = True

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        return list(map(unescape, lines))


class AccentStripper(LineFilter):
    """Replace accented vowels by their plain forms, composed or not.

    Example:
      echo "Kote lòt timoun yo? Mèsi." | moses-reorder strip-accents
    """

    def __init__(self, *, consonants: bool = False) -> None:
        self.consonants = consonants

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        strip = partial(_MAYBE_ACCENTED.sub, self._strip)
        return [line if line.isascii() else strip(line) for line in lines]

    def _strip(self, letter: re.Match[str]) -> str:
        accents = _ACCENTED_LETTER if self.consonants else _ACCENTED_VOWEL
        plain, removed = accents.subn("", unicodedata.normalize("NFD", letter[0]))
        return plain if removed else letter[0]

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("--consonants", action="store_true", help="also ç, ñ, š and the like")

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> AccentStripper:
        return cls(consonants=arguments.consonants)
