"""Perl's scalars as Python values, and its conversions between them.

`undef` is None; a comparison gives a bool; a reference is the list or dict itself.
"""

from __future__ import annotations

import math
import re
from typing import Any, TypeAlias

Scalar: TypeAlias = Any

SMALLEST, LARGEST = -(2**63), 2**64 - 1
_NUMBER = re.compile(
    r"(?ai)\s*([-+]?(?:(\d+)(?![\d.]|e[-+]?\d)|(?:\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan))"
)


class Regex(str):
    """The value of `qr//`: a pattern's text, wrapped in its flags."""


def to_str(value: Scalar) -> str:
    if isinstance(value, str):
        return value
    kind = type(value)
    if kind is int:
        return str(value)
    if value is None:
        return ""
    if kind is bool:
        return "1" if value else ""
    if kind is not float:
        return f"{reference_type(value)}({id(value):#x})"
    if math.isfinite(value):
        return f"{value:.15g}" if value else "0"
    return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def to_num(value: Scalar) -> int | float:
    kind = type(value)
    if kind is int or kind is float:
        return value  # type: ignore[no-any-return]
    if not isinstance(value, str):
        return int(bool(value)) if value is None or kind is bool else id(value)
    if len(value) < 19 and value.isdigit() and value.isascii():
        return int(value)
    found = _NUMBER.match(value)
    if not found:
        return 0
    whole = not value[found.end() :].strip(" \t\n\r\f\v")
    if found[2] and len(found[2]) < 40 and (whole or len(found[2]) < 16):
        return fit(int(found[1]))
    number = float(found[1])
    if found[3] and whole and number.is_integer():
        return fit(int(number))
    return number


def looks_like_number(text: str) -> bool:
    found = _NUMBER.match(text)
    return found is not None and not text[found.end() :].strip()


def fit(number: int) -> int | float:
    """Perl's integers have 64 bits; beyond them it goes on in floating point."""
    if SMALLEST <= number <= LARGEST:
        return number
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def to_int(value: Scalar) -> int:
    """A scalar as an index or a count."""
    number = to_num(value)
    if isinstance(number, int):
        return number
    return 0 if math.isnan(number) else int(max(min(number, LARGEST), SMALLEST))


def is_true(value: Scalar) -> bool:
    return value != "0" if value else isinstance(value, (list, dict))


def reference_type(value: Scalar) -> str:
    if value is None or type(value) in (str, int, float, bool):
        return ""
    names: dict[type, str] = {list: "ARRAY", dict: "HASH", Regex: "Regexp"}
    return names.get(type(value), "GLOB")
