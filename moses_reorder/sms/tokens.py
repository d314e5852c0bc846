"""Tokens of a message, found in place so that the text between them can stay as it is."""

from __future__ import annotations

from functools import lru_cache
from unicodedata import normalize

import regex

# Addresses, handles, hashtags, markup and Moses's escapes. Repeats are bounded to keep time linear.
_VERBATIM = r"""
    (?:[a-zA-Z]{2,10}://|[wW]{3}\.)[^\s\x1c-\x1f]+
  | [\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)*
  | (?:[\w-]{2,63}+\.){1,4}[a-z]{2,6}(?:/[^\s\x1c-\x1f]*|(?!\w))
  | [@\#]\w+
  | </?[a-zA-Z][\w-]{0,40}/?>
  | \w*+(?:&\#?\w{2,6};\w*+)+
"""
_EMOTICON = r"(?:[:;=][-']?[a-zA-Z]|</?3+)(?!\w)"
# A leading apostrophe stays on, or the split clitic in "we 're" would be taken for a word.
# Signs within a word hold it together, or the letters of "r&b" and "r^2" would be taken for words.
_WORD = r"['’]?\w+(?:(?:['’./|*&=+^\\-]|(?<=\d)[,:](?=\d))\w+)*"
_TAG_WITH_ATTRIBUTES = r"""(?P<tag><)[\w-]++(?:\s++[\w-]++=(?:"[^"<>]*+"|'[^'<>]*+'))++\s*/?>"""
# Python counts U+001C to U+001F as spaces.
_SIGNS = r"(?P<sign>[^\w\s\x1c-\x1f])(?P=sign)*"
_TOKEN = regex.compile(
    "|".join([r"\p{L}++(?!\S)", _VERBATIM, _TAG_WITH_ATTRIBUTES, _EMOTICON, _WORD, _SIGNS]),
    regex.VERBOSE,
)
_IS_VERBATIM = regex.compile(_VERBATIM, regex.VERBOSE).fullmatch
_IS_SPELLED = regex.compile(
    r"[\p{L}\p{M}]+(?:['-][\p{L}\p{M}]+)* | (?=.{4})[\p{L}\p{M}]*\d[\p{L}\p{M}]*", regex.VERBOSE
).fullmatch
_IS_NUMBER = regex.compile(r"\P{L}*\d\P{L}*").fullmatch

Span = tuple[int, int]


def find_tokens(line: str) -> list[Span]:
    """No token holds a space: of a tag with attributes, only the "<" is a token."""
    return [m.span("tag" if m.lastgroup == "tag" else 0) for m in _TOKEN.finditer(line)]


def tokenize(line: str) -> list[str]:
    return [token for chunk in line.split() for token in _tokenize_chunk(chunk)]


@lru_cache(maxsize=1 << 16)
def _tokenize_chunk(chunk: str) -> list[str]:
    return [chunk] if chunk.isalpha() else [match[0] for match in _TOKEN.finditer(chunk)]


def fold(text: str) -> str:
    """The form under which the model knows a word."""
    return text.lower() if text.isascii() else normalize("NFC", text.lower()).replace("’", "'")


def is_verbatim(token: str) -> bool:
    """Whether a token is never changed: a number, an address, a handle, markup."""
    return not token.isalpha() and bool(token == "<" or _IS_NUMBER(token) or _IS_VERBATIM(token))


def is_spelled(word: str) -> bool:
    """Whether a word can be misspelled: it is made of letters, but for one digit as in "str8"."""
    return word.isalpha() or _IS_SPELLED(word) is not None


def is_capitalized(token: str) -> bool:
    return token[:1].isupper() and (len(token) == 1 or not token.isupper())


def sentence_starts(tokens: list[str]) -> list[bool]:
    """For each token, whether no word stands between it and the last sentence end."""
    starts = []
    at_start = True
    for token in tokens:
        starts.append(at_start)
        if token[0].isalnum():
            at_start = False
        elif token[-1] in ".!?…。؟।":
            at_start = True
    return starts


def language_model_word(word: str) -> str:
    """Numbers share their contexts."""
    return "0" if word[0].isdigit() and word[-1].isdigit() else word


def language_model_words(folded_text: str) -> tuple[str, ...]:
    return tuple(map(language_model_word, tokenize(folded_text)))


def is_shouted(tokens: list[str]) -> bool:
    """Whether a message is written in capitals, which then say nothing about its words."""
    words = [token for token in tokens if token.isalpha()]
    return len(words) > 2 and "".join(words).isupper()
