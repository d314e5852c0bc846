"""`normalize-punctuation`: normalize-punctuation.perl."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from moses_reorder.errors import UsageError
from moses_reorder.stream import LineFilter, Notes
from moses_reorder.text.flags import add_language, add_moses_exact
from moses_reorder.text.languages import base_language

# A literal or a pattern, and what replaces it. `re` is quick to find a leading literal.
Substitution = tuple[str | re.Pattern[str], str]

_SQUEEZE: Substitution = re.compile("  +"), " "
_BRACKETS_AND_STOPS: list[Substitution] = [
    ("\r", ""),
    ("(", " ("),
    (")", ") "),
    _SQUEEZE,
    (re.compile(r"\) (?=[.!:?;,])"), ")"),
    ("( ", "("),
    (" )", ")"),
    (re.compile(" %(?<=[0-9] %)"), "%"),
    (" :", ":"),
    (" ;", ";"),
]
_DASHES_AND_DOUBLE_QUOTES: list[Substitution] = [
    *((quote, '"') for quote in "„“”"),
    ("–", "-"),
    ("—", " - "),
    ("´", "'"),
]
_GUILLEMETS_AND_NO_BREAK_SPACES: list[Substitution] = [
    ("…", "..."),
    ("\xa0«\xa0", ' "'),
    ("«\xa0", '"'),
    ("«", '"'),
    ("\xa0»\xa0", '" '),
    ("\xa0»", '"'),
    ("»", '"'),
    ("nº\xa0", "nº "),
    ("\xa0ºC", " ºC"),
    ("\xa0cm", " cm"),
    ("\xa0%", "%"),
    *((f"\xa0{stop}", stop) for stop in ":?!;"),
    (",\xa0", ", "),
    _SQUEEZE,
]


class PunctuationNormalizer(LineFilter):
    """Give quotes, dashes and spaces one spelling each, as normalize-punctuation.perl does.

    Example:
      echo "Sy koop ’n brood ( vars ) …" | moses-reorder normalize-punctuation -l af
    """

    ignores_unknown_options = True

    def __init__(
        self, language: str = "en", *, penn: bool = False, moses_exact: bool = False
    ) -> None:
        self.language = base_language(language, moses_exact)
        self.penn, self.moses_exact = penn, moses_exact
        self._substitutions = list(self._in_order())

    def _in_order(self) -> Iterator[Substitution]:
        # In `''n`, a quotation opens with the Afrikaans article.
        afrikaans = self.language == "af" and not self.moses_exact
        two_apostrophes: str | re.Pattern[str] = re.compile(r"''(?![nN]\b)") if afrikaans else "''"
        yield from _BRACKETS_AND_STOPS
        if not self.penn:
            yield "`", "'"
            yield two_apostrophes, ' " '
        yield from _DASHES_AND_DOUBLE_QUOTES
        if self.moses_exact:
            yield re.compile("([a-zA-Z])’([a-zA-Z])"), r"\1'\2"
            yield "’", '"'
        yield from ((quote, "'") for quote in "‘‚’")
        yield two_apostrophes, '"'
        yield from _GUILLEMETS_AND_NO_BREAK_SPACES
        if self.language == "en":
            yield re.compile(r'"([,.]+)'), r'\1"'
        elif self.language not in ("cs", "cz"):
            yield ',"', '",'
            # The last part is one character that is not `<`: a line's end will do.
            yield re.compile(r'(\.\.{0,999})"([ \t\f\v]*[^<])'), r'"\1\2'
        separator = "," if self.language in ("de", "es", "cz", "cs", "fr") else "."
        yield re.compile("\xa0(?<=[0-9]\xa0)([0-9](?:\xa0(?=[0-9]))?)"), rf"{separator}\1"

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        text = "\n".join([*lines, ""])
        for old, new in self._substitutions:
            if not isinstance(old, str):
                text = old.sub(new, text)
            elif all(character in text for character in old):
                text = text.replace(old, new)
        return text.split("\n")[:-1]

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add_language(parser)
        parser.add_argument("bare_language", nargs="?", metavar="LANG", help="the same as -l")
        parser.add_argument("-penn", "--penn", action="store_true", help="leave ` and `` alone")
        add_moses_exact(parser)

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> PunctuationNormalizer:
        if arguments.bare_language and not re.fullmatch(r"[\w-]+", arguments.bare_language):
            raise UsageError(f"'{arguments.bare_language}' is no language; to read a file, use -i")
        language = arguments.bare_language or arguments.language
        return cls(language, penn=arguments.penn, moses_exact=arguments.moses_exact)
