"""Perl's string functions.

A string of bytes is a str with one character for each byte. Where bytes and decoded text behave
differently, `unicode` says which this is; None means that the compiler could not tell.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal, TypeVar

from perl_compat.errors import PerlRuntimeError
from perl_compat.runtime.scalars import Scalar, fit, to_int, to_str

Result = TypeVar("Result")

_BYTE_WORD = re.compile(r"(?a)\S+")
_TEXT_WORD = re.compile(r"[\S\x1c-\x1f]+")
_NOT_ASCII_WORD = re.compile(r"(?a)\W")
_QUOTED_IN_TEXT = (
    r"[^\w\x80-\U0010ffff]|[\x80-\xa7\xa9\xab-\xae\xb0\xb1\xb6\xbb\xbf\xd7\xf7]"
    r"|(?=[^\0-\xff])[\p{Pattern_Syntax}\p{Pattern_White_Space}\p{White_Space}\p{DI}]"
)


def is_wide(text: str) -> bool:
    return not text.isascii() and max(text) > "\xff"


def agreed(text: str, operation: Callable[[bool], Result]) -> Result:
    """The result for a string that may be bytes or text, if that makes no difference."""
    result = operation(True)
    if not is_wide(text) and result != operation(False):
        raise PerlRuntimeError(
            "not supported: a string that may be bytes or decoded text, where the two differ;"
            " decode all input, or add use feature 'unicode_strings'"
        )
    return result


@lru_cache(maxsize=4096)
def utf8_bytes(text: str) -> str:
    return text.encode("utf-8", "surrogatepass").decode("latin-1")


def utf8_text(raw: str) -> str:
    """`utf8::decode`, which leaves anything but UTF-8 as it is."""
    try:
        return raw.encode("latin-1").decode("utf-8", "surrogatepass")
    except UnicodeError:
        return raw


def _case_function(
    on_text: Callable[[str], str], on_bytes: Callable[[bytes], bytes]
) -> Callable[..., str]:
    def change(text: str, unicode: bool | None = False) -> str:
        if unicode or text.isascii():
            return on_text(text)
        if unicode is None:
            return agreed(text, lambda unicode: change(text, unicode))
        return on_bytes(text.encode("latin-1")).decode("latin-1")

    return change


# Perl has no rule for a final sigma.
lc = _case_function(lambda text: text.replace("Σ", "σ").lower(), bytes.lower)
uc = _case_function(str.upper, bytes.upper)
fc = _case_function(str.casefold, bytes.lower)
ucfirst = _case_function(lambda s: s[:1].title() + s[1:], lambda s: s[:1].upper() + s[1:])
lcfirst = _case_function(lambda s: s[:1].lower() + s[1:], lambda s: s[:1].lower() + s[1:])


def quotemeta(text: str, unicode: bool | None = False) -> str:
    if unicode is False or text.isascii():
        return _NOT_ASCII_WORD.sub(lambda found: "\\" + found[0], text)
    if unicode is None:
        return agreed(text, lambda unicode: quotemeta(text, unicode))
    import regex

    return regex.sub(_QUOTED_IN_TEXT, r"\\\g<0>", text)


def split_words(text: str, unicode: bool | None = False) -> list[str]:
    """`split " "`. Python takes more characters for white space than Perl does."""
    if text.rstrip("\n").isprintable():
        return text.split()
    if unicode is None:
        return agreed(text, lambda unicode: split_words(text, unicode))
    return (_TEXT_WORD if unicode else _BYTE_WORD).findall(text)


def split_at(separator: str, text: str) -> list[str]:
    fields = text.split(separator)
    while fields and not fields[-1]:
        fields.pop()
    return fields


def join_list(separator: str, items: Iterable[Scalar]) -> str:
    return separator.join(map(to_str, items))


def chomped(text: str, separator: str | None) -> str:
    return text.rstrip("\n") if separator == "" else text.removesuffix(separator or "")


def _span(size: int, offset: int, length: int | None) -> tuple[int, int] | None:
    start = offset + size if offset < 0 else offset
    end = size if length is None else size + length if length < 0 else start + length
    if start > size or (end < 0 and start < 0):
        return None
    start = max(start, 0)
    return start, max(start, end)


def substr(text: str, offset: int, length: int | None = None) -> str | None:
    if length and length > 0 and 0 <= offset <= len(text):
        return text[offset : offset + length]
    span = _span(len(text), offset, length)
    return span and text[span[0] : span[1]]


def with_substr(text: str, offset: int, length: int | None, replacement: str) -> str:
    span = _span(len(text), offset, length)
    if span is None:
        raise PerlRuntimeError("substr outside of string")
    return text[: span[0]] + replacement + text[span[1] :]


def index_of(text: str, part: str, start: int = 0) -> int:
    return text.find(part, min(max(start, 0), len(text)))


def rindex_of(text: str, part: str, start: int | None = None) -> int:
    return text.rfind(part, 0, None if start is None else max(start + len(part), 0))


def length_of(value: Scalar) -> int | None:
    return None if value is None else len(to_str(value))


def to_char(value: Scalar) -> str:
    code = to_int(value)
    if code > 0x10FFFF:
        raise PerlRuntimeError("not supported: a character above U+10FFFF")
    return "\ufffd" if code < 0 else chr(code)


def _leading_digits(text: str, digits: str, base: int) -> int | float:
    found = re.match(f"(?:_?[{digits}])*", text)
    return fit(int("0" + (found[0] if found else ""), base))


@lru_cache(maxsize=1024)
def from_hex(text: str) -> int | float:
    return _leading_digits(re.sub("^0?[xX]", "", text), "0-9a-fA-F", 16)


def from_octal(text: str) -> int | float:
    text = text.lstrip(" \t\n\r\f\v").lower()
    marker = text.removeprefix("0")[:1]
    if marker == "x":
        return from_hex(text)
    digits = text.partition(marker)[2] if marker in ("b", "o") else text
    return _leading_digits(digits, "01", 2) if marker == "b" else _leading_digits(digits, "0-7", 8)


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    return unicodedata.normalize(form, text)
