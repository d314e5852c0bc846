"""What Moses does not know about Afrikaans, Sepedi, Zulu and Haitian Creole."""

from __future__ import annotations

from typing import NamedTuple

from moses_reorder.text.engine import ALNUM, ALPHA, MARK, Pattern, Step

ARTICLE = "'n"
ARTICLE_MARKS = "&apos;", "'", "’", "‘"
ARTICLE_TOKENS = frozenset(["ŉ", *(mark + n for mark in ARTICLE_MARKS for n in "nN")])

_THREE_LETTER_CODES = {"afr": "af", "eng": "en", "hat": "ht", "zul": "zu"}

_LETTER = f"[{ALPHA}{MARK}]"
_START = f"(?<![{ALNUM}{MARK}])"
_END = f"(?![{ALNUM}{MARK}])"
_INSIDE_A_WORD = f"(?<=[{ALNUM}{MARK}])['’](?={_LETTER})"

# Haitian pronouns and particles lose their vowel before a word (m'ap) or after one (pou'l).
_PROCLITIC_LETTER = "[mnlwyktpsMNLWYKTPS]"
_PROCLITIC = f"{_PROCLITIC_LETTER}['’]"
_ENCLITIC = "['’][mnlwyMNLWY]"
_AFRIKAANS_ENDING = "['’](?:s|e|tjies?)"


class Language(NamedTuple):
    """The patterns see unescaped text."""

    # Words whose period ends no sentence; they also count with a capital first letter.
    abbreviations: str
    # The same, but only before a number.
    before_numbers: str
    # Run on raw words, before anything is split.
    respellings: tuple[Step, ...] = ()
    # Matches the apostrophes that are part of a word, and so no quotation marks.
    apostrophe: str = _INSIDE_A_WORD
    # Run last, to make tokens of clitics.
    clitic_splits: tuple[Step, ...] = ()
    # Match the tokens that the detokenizer joins to the word before, and to the word after.
    enclitic: str = "(?!)"
    proclitic: str = "(?!)"
    # Run before detokenizing, to mend the words that tokenizer.perl cuts at an apostrophe.
    rejoinings: tuple[Step, ...] = ()


LANGUAGES = {
    "af": Language(
        abbreviations="adv afd afk asb bg bl bv ca dept dr drr ds dws eerw genl gen ing insp kapt "
        "Kol komdt lt maj mej mev mnr mnre mevv nl ong prof pres resp sen sers sg st supt vgl vlg",
        before_numbers="art bd fig hfst jg no nr nrs p par pp reg tel vol "
        "jan feb mrt apr jun jul aug sep sept okt nov des",
        respellings=(
            (Pattern(f"{_START}(?:[’‘ʼ`´]n|ŉ){_END}(?!['’])"), ARTICLE),
            (Pattern(f"{_START}[’‘ʼ`´]N{_END}(?!['’])"), ARTICLE.upper()),
        ),
        apostrophe=f"{_INSIDE_A_WORD}|(?='[nNkt]{_END}(?!['’]))'"
        f"|(?={_AFRIKAANS_ENDING}{_END}(?!['’]))['’]",
        enclitic=_AFRIKAANS_ENDING,
        rejoinings=(
            (Pattern(" ([sS]) (['’]) ([nN]) "), r" \1\2\3 "),
            (Pattern(" (['’‘]) ([nN])(?= (?!['’] ))"), r" \1\2"),
            (Pattern(" (['’]) (s|e|tjies?)(?= (?!['’] ))"), r" \1\2"),
        ),
    ),
    "nso": Language(
        abbreviations="bj bjbj dr insp mdi mna moh mohl mor mrn ngk prof",
        before_numbers="letl no tel",
    ),
    "zu": Language(
        abbreviations="adv dkt dr isib mfu mnu mnuz nk nkk nks nksz prof slz "
        "uDkt uDk uDr uMfu uMnu uMnuz uNk uNkk uNks uNksz uProf uSlz uAdv "
        "noDkt noMnu noMnuz noNkk noNksz kaDkt kaMnu kaMnuz kaNkk kaNksz kuDkt kuMnu kuNkk kuNksz",
        before_numbers="no tel",
    ),
    "ht": Language(
        abbreviations="dr dok egz mgr mme mlle prof pwof st ste",
        before_numbers="no nim p tel",
        apostrophe=f"{_INSIDE_A_WORD}|(?={_ENCLITIC}{_END}(?!['’]))['’]"
        f"|(?<={_START}(?<!['’‘]){_PROCLITIC_LETTER})['’]",
        clitic_splits=(
            (Pattern(f"(?<={_LETTER})(?={_ENCLITIC}{_END})"), " "),
            (Pattern(f"(?<=(?<!\\S){_PROCLITIC})(?={_LETTER})"), " "),
        ),
        enclitic=_ENCLITIC,
        proclitic=_PROCLITIC,
        rejoinings=(
            (Pattern(f"(?<= {_PROCLITIC_LETTER}) (['’])(?= {_LETTER})"), r"\1"),
            (Pattern(f"(?<={_LETTER} ['’]) (?=[mnlwy] (?!['’] ))"), ""),
        ),
    ),
}


def base_language(code: str, moses_exact: bool) -> str:
    """`af` for `AF`, `af-ZA`, `af_ZA` and `afr`. Moses takes each for an unknown language."""
    base = code.lower().replace("_", "-").partition("-")[0]
    return code if moses_exact else _THREE_LETTER_CODES.get(base, base)
