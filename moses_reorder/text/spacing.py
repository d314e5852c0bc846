"""Which tokens of a line touch their neighbours: sacremoses's detokenizer, mended.

A token is spelled with `GLUE` on each side where no space belongs. Most tokens are spaced alike
everywhere, and sacremoses is asked about each of them once. The others are left to `LineSpacer`.
"""

from __future__ import annotations

from collections import Counter
from functools import cache

from moses_reorder.text.engine import ALNUM, ALPHA, MARK, Pattern, sacremoses_module
from moses_reorder.text.languages import LANGUAGES

# No line holds a line break, so it can serve as a marker.
GLUE = "\n"
UNDECIDED = GLUE * 2

_PENN_QUOTES = {"`": f"'{GLUE}", "``": f'"{GLUE}', "'": f"{GLUE}'", "''": f'{GLUE}"'}
_CURLY_QUOTES = frozenset("”‘’‚")
_ENGLISH_CLITICS = frozenset(["s", "t", "d", "m", "re", "ve", "ll"])
_ELIDING = ("fr", "it")
_DIGITS = Pattern("^[0-9]+$")
_CZECH_AFTER_DASH = Pattern("(?i)^(li$|mail)")


def _is_cjk(character: str) -> bool:
    # sacremoses adds Tangut, Nushu and the kana supplements to detokenizer.perl's ranges.
    return (
        character >= "\u1100"
        and not "\U00010000" <= character < "\U00020000"
        and bool(sacremoses_module("util").is_cjk(character))
    )


class WordSpacer(sacremoses_module("tokenize").MosesDetokenizer):  # type: ignore[misc]
    FINNISH_SUFFIX = Pattern(
        sacremoses_module("tokenize").MosesDetokenizer.FINNISH_REGEX.pattern[:-1] + "?$"
    )
    # Done for the whole line beforehand, as in Perl.
    AGGRESSIVE_HYPHEN_SPLIT = Pattern(GLUE), GLUE

    def __init__(self, language: str, penn: bool, moses_exact: bool) -> None:
        super().__init__(language)
        self.penn, self.mended = penn, not moses_exact
        self.own = LANGUAGES.get(language) if self.mended else None
        apostrophe, marks = ("['’]", MARK) if self.mended else ("'", "")
        self.ends_in_letter = Pattern(f"[{ALPHA}{marks}]$").search
        self.ends_in_alnum = Pattern(f"[{ALNUM}{marks}]$").search
        enclitic = proclitic = "(?!)"
        if self.own:
            enclitic, proclitic = f"^(?:{self.own.enclitic})$", f"^(?:{self.own.proclitic})$"
        elif language == "en":
            enclitic = f"^{apostrophe}[{ALPHA}]"
        elif language in _ELIDING:
            proclitic = f"[{ALPHA}{marks}]{apostrophe}$"
        self.is_enclitic, self.is_proclitic = Pattern(enclitic).search, Pattern(proclitic).search

    def space_words(self, words: list[str]) -> list[str]:
        spelled = {word: UNDECIDED for word in words if self._depends_on_neighbours(word)}
        if self.penn:
            spelled |= _PENN_QUOTES
        symbols = [
            word
            for word in words
            if word not in spelled
            and word.isprintable()
            and not any(map(str.isalnum, word))
            and not self.IS_OPEN_QUOTE.search(word)
        ]
        for word in filter(None, symbols):
            between = self.tokenize(["x", word, "x"], unescape=False)[1:-1]
            left = "" if between.startswith(" ") else GLUE
            if self.lang == "fr" and self.IS_PUNCT.search(word) and not left:
                # French keeps this space even after an opening bracket.
                left = " "
            spelled[word] = left + word + ("" if between.endswith(" ") else GLUE)
        return [spelled.get(word, word) for word in words]

    def _depends_on_neighbours(self, word: str) -> bool:
        if self.lang == "fi" and self.FINNISH_SUFFIX.search(word):
            return True
        if self.lang == "cs" and (word in ("-", "–") or _DIGITS.search(word)):
            return True
        if not word or (word.isascii() and word.isalnum()):
            return False
        return bool(
            (self.mended and word in _CURLY_QUOTES)
            or self.is_enclitic(word)
            or self.is_proclitic(word)
            or (not self.penn and (self.IS_OPEN_QUOTE.search(word) or _is_cjk(word[0])))
        )


class LineSpacer:
    """Decides, from left to right, the tokens of one line that depend on their neighbours."""

    def __init__(self, rules: WordSpacer, words: list[str]) -> None:
        self._rules, self._language, self._words = rules, rules.lang, words
        self._last_place = {word: place for place, word in enumerate(words)}
        self._length = max((place + 1 for place, word in enumerate(words) if word), default=0)
        self._open: Counter[str] = Counter()
        self._low_quote_open = False

    def spell(self, place: int) -> str:
        rules, word = self._rules, self._words[place]
        before = self._words[place - 1] if place else ""
        after = self._words[place + 1] if place + 1 < len(self._words) else ""
        if _is_cjk(word[0]) and not rules.penn:
            follows_cjk = before and _is_cjk(before[-1]) and self._language != "ko"
            return GLUE + word if follows_cjk else word
        if rules.is_enclitic(word):
            hosted = rules.ends_in_alnum(before) or (rules.own and before in (")", "."))
            return GLUE + word if hosted else word
        if rules.is_proclitic(word):
            return word + GLUE if rules.STARTS_WITH_ALPHA.search(after) else word
        if word in _CURLY_QUOTES or (word == "“" and self._pairs_with_a_closer(place)):
            return self._curly_quote(word, before, after)
        if rules.IS_OPEN_QUOTE.search(word):
            return self._straight_quote(word, before, place)
        if self._language == "fi":
            return GLUE + word.lower() if before.endswith(":") else word
        return self._czech(word, before, after, place)

    def _pairs_with_a_closer(self, place: int) -> bool:
        closed_later = self._last_place.get("”", -1) > place
        return self._rules.mended and closed_later and not self._low_quote_open

    def _straight_quote(self, word: str, before: str, place: int) -> str:
        """Quotation marks that look alike open and close in turn."""
        kind = word if word.strip("„“") else '"'
        if self._language == "cs" and word in ("„", "“"):
            self._open[kind] = int(word == "“")
        if kind == '"':
            self._low_quote_open = word == "„"
        if self._open[kind]:
            self._open[kind] = 0
            return GLUE + word
        if word == "'" and before.endswith("s"):
            unpaired = self._rules.own and self._last_place[word] == place
            if self._language == "en" or unpaired:
                return GLUE + word
        self._open[kind] = 1
        return word + GLUE

    def _curly_quote(self, word: str, before: str, after: str) -> str:
        if word == "’" and self._is_inside_a_word(before, after):
            return GLUE + word + GLUE
        for opener in {"”": '“"”', "’": "‘‚", "‘": "‚"}.get(word, ""):
            if self._open[opener]:
                self._open[opener] -= 1
                self._low_quote_open &= word != "”"
                return GLUE + word
        if word in "“‘‚" or (word == "”" and self._language in ("fi", "sv")):
            self._open[word] += 1
            return word + GLUE
        return GLUE + word if before else word + GLUE

    def _is_inside_a_word(self, before: str, after: str) -> bool:
        rules = self._rules
        if not (rules.ends_in_alnum(before) and rules.STARTS_WITH_ALPHA.search(after)):
            return False
        if self._language in _ELIDING:
            return not self._open["‘"] or len(before) <= 2
        is_name = before in ("O", "o", "d", "D") and not self._open["‘"]
        return is_name or after.lower().partition("-")[0] in _ENGLISH_CLITICS

    def _czech(self, word: str, before: str, after: str, place: int) -> str:
        """Join decimal numbers, and the dash of `-li` and `e-mail`."""
        if _DIGITS.search(word):
            decimal = place > 1 and before in (".", ",") and _DIGITS.search(self._words[place - 2])
            return GLUE + word if decimal else word
        follows_word = self._rules.ends_in_letter(before) and not _is_cjk(before[0])
        dashed = follows_word and _CZECH_AFTER_DASH.search(after)
        return GLUE + word + GLUE if dashed and place + 2 < self._length else word


@cache
def spacer_for(language: str, penn: bool, moses_exact: bool) -> WordSpacer:
    return WordSpacer(language, penn, moses_exact)
