"""`detokenize`: detokenizer.perl."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from moses_reorder.errors import UsageError
from moses_reorder.formats.escapes import HYPHEN_SPLIT, PENN_BRACKETS, unescape
from moses_reorder.stream import LineFilter, Notes
from moses_reorder.text.engine import ALPHA, Pattern, apply_steps
from moses_reorder.text.flags import add_language, add_moses_exact, add_quiet
from moses_reorder.text.languages import base_language
from moses_reorder.text.spacing import GLUE, UNDECIDED, LineSpacer, WordSpacer, spacer_for
from moses_reorder.text.words import WordCache, is_blank, is_markup_line, squeeze_spaces

_PENN_CONTRACTIONS = [
    (f" {spelling} ", f" {spelling.replace(' ', '')} ")
    for split in [
        "can not",
        "d' ye",
        "gim me",
        "gon na",
        "got ta",
        "lem me",
        "'t is",
        "'t was",
        "wan na",
    ]
    for spelling in (split[:2].title() + split[2:], split)
]
_PENN_JOINS = [
    (" n't ", "n't "),
    (" N'T ", "N'T "),
    *_PENN_CONTRACTIONS,
    *((name, bracket) for bracket, name in PENN_BRACKETS.items()),
]
_LEADING = r"[\p{P}\s$+<=>^`|~]*"
_FIRST_LETTER = Pattern(rf"^{_LEADING}\K[{ALPHA}]")
_FIRST_LETTER_AFTER_ARTICLE = Pattern(
    rf"^(?>{_LEADING}(?:(?:(?<=['’‘])n|ŉ)\b{_LEADING})?)\K[{ALPHA}]"
)


class Detokenizer(LineFilter):
    """Join punctuation to its words and unescape, as detokenizer.perl does.

    Example:
      echo "Dit is &apos;n foto ( van ons ) ." | moses-reorder detokenize -l af
    """

    ignores_unknown_options = True

    def __init__(
        self,
        language: str = "en",
        *,
        capitalize: bool = False,
        penn: bool = False,
        moses_exact: bool = False,
    ) -> None:
        self.language = base_language(language, moses_exact)
        if penn and self.language != "en":
            raise UsageError("-penn is only for English")
        self.capitalize, self.penn, self.moses_exact = capitalize, penn, moses_exact
        self._words: WordCache[str] = WordCache()

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        spacer = spacer_for(self.language, self.penn, self.moses_exact)
        # Perl splits at single spaces, and the empty words between two of them count.
        rows = [line.split(" ") for line in self._prepare(lines, spacer)]
        spell = self._words.covering(rows, spacer.space_words)
        joined = []
        for line, row in zip(lines, rows, strict=True):
            text = " ".join(map(spell, row))
            if UNDECIDED in text:
                decide = LineSpacer(spacer, row).spell
                text = " ".join(
                    decide(place) if spelled == UNDECIDED else spelled
                    for place, spelled in enumerate(map(spell, row))
                )
            text = text.replace(f" {GLUE}", "").replace(f"{GLUE} ", "").replace(GLUE, "")
            text = squeeze_spaces(text).strip(" ")
            if is_markup_line(line) or is_blank(line):
                text = line
            elif self.capitalize:
                text = self._capitalize(text)
            joined.append(text)
        return joined

    def _prepare(self, lines: list[str], spacer: WordSpacer) -> list[str]:
        text = "".join([f" {line} \n" for line in lines]).replace(f" {HYPHEN_SPLIT} ", "-")
        text = unescape(text.replace(" @/@ ", "/") if self.penn else text)
        for split, joined in _PENN_JOINS if self.penn else ():
            text = text.replace(split, joined)
        if spacer.own:
            text = apply_steps(spacer.own.rejoinings, text)
        return text.split("\n")[:-1]

    def _capitalize(self, text: str) -> str:
        afrikaans = self.language == "af" and not self.moses_exact
        first_letter = _FIRST_LETTER_AFTER_ARTICLE if afrikaans else _FIRST_LETTER
        return first_letter.sub(lambda letter: letter[0].upper(), text, count=1)

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add_language(parser)
        parser.add_argument("-u", action="store_true", help="start each line with a capital")
        parser.add_argument("-penn", "--penn", action="store_true", help="undo 'tokenize -penn'")
        add_moses_exact(parser)
        add_quiet(parser)

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Detokenizer:
        return cls(
            arguments.language,
            capitalize=arguments.u,
            penn=arguments.penn,
            moses_exact=arguments.moses_exact,
        )
