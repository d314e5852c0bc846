"""Perl's operators on numbers: exact on integers while they fit, else in floating point."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Sequence

from perl_compat.errors import PerlRuntimeError
from perl_compat.runtime.scalars import (
    LARGEST,
    Scalar,
    fit,
    looks_like_number,
    to_int,
    to_num,
    to_str,
)

Number = int | float
_COUNTER = re.compile(r"[A-Za-z]*[0-9]*")
_WRAPS = {"z": "a", "Z": "A", "9": "0"}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def _exact(value: Scalar) -> Number:
    number = to_num(value)
    if isinstance(number, float) and number.is_integer() and abs(number) < 2**53:
        return int(number)
    return number


def _arithmetic(
    operation: Callable[[Number, Number], Number],
) -> Callable[[Scalar, Scalar], Number]:
    def apply(left: Scalar, right: Scalar) -> Number:
        result = operation(
            left if type(left) is int else _exact(left),
            right if type(right) is int else _exact(right),
        )
        return fit(result) if type(result) is int else result

    return apply


add = _arithmetic(operator.add)
subtract = _arithmetic(operator.sub)
multiply = _arithmetic(operator.mul)


def divide(left: Scalar, right: Scalar) -> Number:
    dividend, divisor = _exact(left), _exact(right)
    if not divisor:
        raise PerlRuntimeError("Illegal division by zero")
    if type(dividend) is type(divisor) is int and abs(dividend) > 2**53 and not dividend % divisor:
        return dividend // divisor
    return dividend / divisor


def modulo(left: Scalar, right: Scalar) -> Number:
    dividend, divisor = truncate(left), truncate(right)
    if not divisor:
        raise PerlRuntimeError("Illegal modulus zero")
    return dividend % divisor


def power(left: Scalar, right: Scalar) -> Number:
    base, exponent = _exact(left), _exact(right)
    whole = isinstance(base, int) and isinstance(exponent, int) and exponent >= 0
    if whole and int(base).bit_count() > 1 and int(base).bit_length() * exponent <= 64:
        return fit(int(base**exponent))
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return -math.inf if base < 0 and exponent % 2 else math.inf
    except ValueError:
        return math.nan if base else math.inf


def truncate(value: Scalar) -> Number:
    number = to_num(value)
    return fit(int(number)) if math.isfinite(number) else number


def negate(value: Scalar) -> Scalar:
    if isinstance(value, str) and value:
        if value[0].isascii() and (value[0].isalpha() or value[0] == "_"):
            return "-" + value
        if value[0] == "+" or (value[0] == "-" and not looks_like_number(value)):
            return ("-" if value[0] == "+" else "+") + value[1:]
    number = -to_num(value)
    return fit(number) if isinstance(number, int) else number


def compare(left: Scalar, right: Scalar) -> int | None:
    """`<=>` and `cmp`, on values that are already numbers or strings."""
    return 0 if left == right else -1 if left < right else 1 if left > right else None


def increment(value: Scalar) -> Scalar:
    if isinstance(value, str) and value and _COUNTER.fullmatch(value):
        plain_number = value[0] in "123456789" and len(value) < 19
        return int(value) + 1 if plain_number else _successor(value)
    return add(value, 1)


def _successor(text: str) -> str:
    kept = text.rstrip("zZ9")
    wrapped = "".join(_WRAPS[character] for character in text[len(kept) :])
    if kept:
        return kept[:-1] + chr(ord(kept[-1]) + 1) + wrapped
    return ("1" if text[0] == "9" else wrapped[0]) + wrapped


def inclusive_range(first: Scalar, last: Scalar) -> Sequence[Scalar]:
    end = to_str(last)
    numeric = isinstance(first, (int, float)) or isinstance(last, (int, float))
    if not numeric:
        start = to_str(first)
        counts = looks_like_number(start) and not (start[0] == "0" and len(start) > 1)
        numeric = (counts or first is None) and (last is None or looks_like_number(end))
    if numeric:
        return range(to_int(first), to_int(last) + 1)
    items, item = [], to_str(first)
    while len(item) <= len(end):
        items.append(item)
        if item == end or not item or not _COUNTER.fullmatch(item):
            break
        item = _successor(item)
    return items


def bitwise(left: Scalar, symbol: str, right: Scalar) -> Scalar:
    if symbol in _BITWISE:
        if all(isinstance(side, str) or side is None for side in (left, right)):
            raise PerlRuntimeError(f"not supported: the operator {symbol} on two strings")
        return _BITWISE[symbol](to_int(left) & LARGEST, to_int(right) & LARGEST)
    bits, count = to_int(left) & LARGEST, to_int(right) * (1 if symbol == "<<" else -1)
    return (bits << min(count, 64) if count >= 0 else bits >> -count) & LARGEST


def complement(value: Scalar) -> int:
    if isinstance(value, str):
        raise PerlRuntimeError("not supported: the operator ~ on a string")
    return ~to_int(value) & LARGEST


def real_function(name: str, *values: Scalar) -> float:
    """`sqrt`, `log`, `exp`, `sin`, `cos` or `atan2`."""
    numbers = [to_num(value) for value in values]
    try:
        return float(getattr(math, name)(*numbers))
    except OverflowError:
        return math.inf
    except ValueError:
        if name in ("sin", "cos"):
            return math.nan
        raise PerlRuntimeError(f"Can't take {name} of {to_str(numbers[0])}") from None
