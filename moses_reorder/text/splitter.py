"""sacremoses's tokenizer, mended where it differs from tokenizer.perl and taught our languages."""

from __future__ import annotations

from functools import cache

import regex

from moses_reorder.formats.escapes import HYPHEN_SPLIT, MOSES_ESCAPES, OLD_MOSES_ESCAPES
from moses_reorder.text.engine import (
    ALNUM,
    ALPHA,
    MARK,
    Pattern,
    Step,
    apply_steps,
    sacremoses_module,
)
from moses_reorder.text.languages import LANGUAGES

ESCAPES = [*MOSES_ESCAPES.values(), *OLD_MOSES_ESCAPES.values()]

_NOTHING: Step = Pattern("\n"), "\n"
_PADDED = r" \g<0> "
# Characters that can be inside a word, and where tokenizer.perl splits them off all the same.
_WORD_CHARACTERS = {"fi": ":", "sv": ":", "ca": "·"}
_SPLIT_OFF = {"fi": r":(?!\p{Ll})", "sv": r":(?!\p{Ll})", "tdt": r"'(?!\p{Ll})"}

_MISSING_ABBREVIATIONS = {"tdt": ["Nu #NUMERIC_ONLY#"]}

_SPLIT_CLITIC = rf"(?<!\S)(?i:n['’]t|['’](?:[stdm]|re|ve|ll))(?![{ALNUM}'’-])"
_PERIOD_AND_NEIGHBOURS = Pattern(r"\.(?= (\S?))(?<=(\S+)\.)")
_HAS_LETTER = Pattern(f"[{ALPHA}]")
_IS_LOWER = Pattern(r"\p{Lowercase}")


class Splitter(sacremoses_module("tokenize").MosesTokenizer):  # type: ignore[misc]
    """Takes text without control characters, which leaves them free to serve as markers.

    Periods depend on the next word, so `split` leaves them to `split_periods`.
    """

    ASCII_JUNK = TRAILING_DOT_APOSTROPHE = _NOTHING
    DEDUPLICATE_SPACE = Pattern("  +"), " "

    def __init__(self, language: str, moses_exact: bool, keep_tokens: bool) -> None:
        super().__init__(language)
        self._own = None if moses_exact else LANGUAGES.get(language)
        self._keep_tokens = keep_tokens
        self._read_abbreviations()
        marks = "" if moses_exact else MARK
        self.PAD_NOT_ISALNUM = Pattern(self._symbols(marks)), _PADDED
        self.AGGRESSIVE_HYPHEN_SPLIT: Step = _with_marks(self.AGGRESSIVE_HYPHEN_SPLIT, marks)
        apostrophes = [_with_marks(step, marks) for step in self._apostrophe_steps()]
        # sacremoses picks a list of steps by language, and knows too few: give it the right one.
        self.lang, self.ENGLISH_SPECIFIC_APOSTROPHE = "en", apostrophes

    def _read_abbreviations(self) -> None:
        only_before_numbers = {}
        # Read unstripped: in Perl, an entry with a stray space after it never matches.
        lists = sacremoses_module("corpus").NONBREAKING_PREFIXES
        entries = lists.get(f"nonbreaking_prefix.{self.lang}", lists["nonbreaking_prefix.en"])
        for entry in [*entries.split("\n"), *_MISSING_ABBREVIATIONS.get(self.lang, ())]:
            if entry.startswith("#"):
                continue
            numeric = self.has_numeric_only(entry)
            only_before_numbers[entry.split()[0] if numeric else entry] = numeric
        if self._own:
            for words, numeric in (
                (self._own.before_numbers, True),
                (self._own.abbreviations, False),
            ):
                for word in words.split():
                    for spelling in word, word[0].upper() + word[1:], word.upper():
                        if len(spelling) > 1 or spelling == word:
                            only_before_numbers[spelling] = numeric
        self._only_before_numbers = only_before_numbers

    def _symbols(self, marks: str) -> str:
        """A pattern for whatever is a token by itself, wherever it stands."""
        inside = "’" if self._own else _WORD_CHARACTERS.get(self.lang, "")
        symbol = rf"[^{ALNUM}{marks}\x00-\x20.'`,\-{inside}]" + (marks and f"[{marks}]*")
        choices = [symbol, _SPLIT_OFF.get(self.lang)]
        if self._keep_tokens:
            kept = f"(?:&apos;|{_SPLIT_CLITIC})(*SKIP)(*FAIL)"
            choices = [kept, *ESCAPES, HYPHEN_SPLIT, "@/@", *choices]
        return "|".join(filter(None, choices))

    def _apostrophe_steps(self) -> list[Step]:
        if self._own:
            quotation_mark = Pattern(f"(?=['’])(?!{self._own.apostrophe}).")
            return [(quotation_mark, _PADDED), *self._own.clitic_splits]
        if self.lang == "en":
            return list(self.ENGLISH_SPECIFIC_APOSTROPHE)
        if self.lang in ("fr", "it", "ga", "ca"):
            return list(self.FR_IT_SPECIFIC_APOSTROPHE)
        if self.lang in ("so", "tdt"):
            return list(self.FR_IT_SPECIFIC_APOSTROPHE[:3])
        return [self.NON_SPECIFIC_APOSTROPHE]

    def replace_multidots(self, text: str) -> str:
        return str(self.MULTIDOT_RUN.sub(_PADDED, text))

    def restore_multidots(self, text: str) -> str:
        return text

    def handles_nonbreaking_prefixes(self, text: str) -> str:
        return text

    def split(self, text: str, aggressive: bool) -> str:
        if self._own:
            text = apply_steps(self._own.respellings, text)
        if self._keep_tokens and "'" in text:
            text = regex.sub(_SPLIT_CLITIC, lambda clitic: clitic[0].replace("'", "&apos;"), text)
        return str(self.tokenize(text, aggressive, return_str=True, escape=False))

    def split_words(self, words: list[str], aggressive: bool) -> list[str]:
        """Split each word as it would be in the middle of a line, in one run of the patterns."""
        pieces = self.split(" \0 ".join(["", *words, ""]), aggressive).split("\0")
        return [piece.strip(" ") for piece in pieces[1:-1]]

    def split_periods(self, text: str) -> str:
        """Split off each period that comes before a space and ends no abbreviation."""
        return _PERIOD_AND_NEIGHBOURS.sub(self._period, text)

    def _period(self, match: regex.Match[str]) -> str:
        following, word = match.groups()
        only_before_numbers = self._only_before_numbers.get(word)
        stays = (
            only_before_numbers is False
            or (only_before_numbers and "0" <= following <= "9")
            or _IS_LOWER.search(following)
            or ("." in word and _HAS_LETTER.search(word))
            or self._is_row_of_dots(word)
        )
        return "." if stays else " ."

    def _is_row_of_dots(self, word: str) -> bool:
        return word.endswith(".")


class PennSplitter(Splitter):
    """`tokenizer.perl -penn`, for `penn_tokenize`."""

    def __init__(self, language: str, moses_exact: bool, keep_tokens: bool) -> None:
        super().__init__(language, moses_exact, keep_tokens)
        mended = {
            self.INTRATOKEN_SLASHES: (Pattern(f"([{ALNUM}])/([{ALNUM}])"), r"\1 @/@ \2"),
            self.FINAL_PERIOD: (self.FINAL_PERIOD[0], r"\1 \2\3 "),
            self.APOSTROPHE: _NOTHING,
            self.RESTORE_ELLIPSIS: (self.RESTORE_ELLIPSIS[0], "..."),
        }
        self.MOSES_PENN_REGEXES_1: list[Step] = [
            mended.get(step, step) for step in self.MOSES_PENN_REGEXES_1[2:]
        ]
        self.MOSES_PENN_REGEXES_2: list[Step] = [
            mended.get(step, step) for step in self.MOSES_PENN_REGEXES_2
        ]

    def handles_nonbreaking_prefixes(self, text: str) -> str:
        return self.split_periods(text)

    def _is_row_of_dots(self, word: str) -> bool:
        return False


def _with_marks(step: Step, marks: str) -> Step:
    """Make a step count combining marks as letters."""
    pattern, replacement = step
    return Pattern(pattern.pattern.replace(ALPHA, ALPHA + marks)), replacement


@cache
def splitter_for(language: str, moses_exact: bool, keep_tokens: bool, penn: bool) -> Splitter:
    return (PennSplitter if penn else Splitter)(language, moses_exact, keep_tokens)
