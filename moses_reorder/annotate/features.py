"""What the network sees of a word. Training and annotation both use this."""

from __future__ import annotations

import re
import unicodedata

from moses_reorder.formats.escapes import BRACKET_NAMES

# Word, stem, last part of a compound, four suffixes, two prefixes, shape.
SLOTS = "wrh1234pqc"
WORD_SLOT, STEM_SLOT = 0, 1

_SPELLINGS = {
    **BRACKET_NAMES,
    **{name.lower(): bracket for name, bracket in BRACKET_NAMES.items()},
    "``": '"',
    "''": '"',
    "@-@": "-",
    "–": "--",
    "—": "--",
}
_PLAIN_MARKS = str.maketrans("‘’`´ʼ“”„«»‐‑−•", "'''''\"\"\"\"\"---·", "\ufeff\u200b\u00ad")
_DIGIT = re.compile(r"\d")
_ENDING = re.compile(r"(?<=...)(?:ations?|ments?|ings?|ie[sd]|e[sdr]?|ers|i?ly|y|(?<!s)s)$")
_DOUBLED_END = re.compile(r"(.)\1$")
_LONG_RUN = re.compile(r"(.)\1\1+")
_LONGEST_WORD = 40


def plain_spelling(word: str) -> str:
    """Give one spelling to the many of quotes, dashes and brackets, and bound the length."""
    if len(word) > _LONGEST_WORD:
        word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
    word = _SPELLINGS.get(word, word)
    return unicodedata.normalize("NFKC", word.translate(_PLAIN_MARKS))


def word_features(word: str) -> list[str]:
    """Name one feature for each of SLOTS; the name starts with its slot's letter."""
    word = plain_spelling(word)
    key = _DIGIT.sub("0", word.lower())
    last_part = key.rpartition("-")[2]
    stem = _DOUBLED_END.sub(r"\1", _ENDING.sub("", last_part))
    return [
        "w" + key,
        "r" + stem,
        "h" + (last_part if last_part != key else ""),
        "1" + key[-1:],
        "2" + key[-2:],
        "3" + key[-3:],
        "4" + key[-4:],
        "p" + key[:2],
        "q" + key[:4],
        "c" + _shape(word),
    ]


def _shape(word: str) -> str:
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    return _LONG_RUN.sub(r"\1\1", "".join(kinds))
