"""`sprintf`, and the templates of `pack` and `unpack` that deal with characters."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from perl_compat.errors import PerlRuntimeError
from perl_compat.runtime.scalars import LARGEST, Scalar, to_int, to_num, to_str
from perl_compat.runtime.strings import to_char

_DIRECTIVE = re.compile(
    r"(?as)%(?:(?P<index>[1-9]\d*)\$)?(?P<flags>[-+ 0#]*)(?P<width>\*|\d*)"
    r"(?:\.(?P<precision>\*|\d*))?(?:ll|[lqLV])?(?P<letter>.?)"
)
_LETTERS = frozenset("csdiuoxXbBeEfFgG%")
# Perl reads these as conversions or parts of them; it prints any other directive as it stands.
_REFUSED = frozenset("aApnvhjztDUO0123456789*")

PACK_TEMPLATES = frozenset(["U", "U*", "U0U", "U0U*", "C", "C*", "H2", "H*"])
UNPACK_TEMPLATES = frozenset(["U0U", "U0U*", "W", "W*", "C", "C*", "H*"])


def refused_directive(template: str) -> str | None:
    return next((m[0] for m in _DIRECTIVE.finditer(template) if m["letter"] in _REFUSED), None)


def sprintf(template: Scalar = "", *values: Scalar) -> str:
    remaining = iter(values)

    def convert(found: re.Match[str]) -> str:
        if found["letter"] in _REFUSED:
            raise PerlRuntimeError(f"not supported: the format {found[0]}")
        if found["letter"] == "%":
            return _converted("%", "s", found["flags"], to_int(found["width"]), None)
        if found["letter"] not in _LETTERS:
            return found[0]
        width, precision = (
            to_int(next(remaining, None) if size == "*" else size)
            for size in (found["width"], found["precision"])
        )
        if found["index"]:
            value = next(iter(values[int(found["index"]) - 1 :]), None)
        else:
            value = next(remaining, None)
        flags = found["flags"] + "-" * (width < 0)
        digits = None if found["precision"] is None or precision < 0 else precision
        return _converted(value, found["letter"], flags, abs(width), digits)

    return _DIRECTIVE.sub(convert, to_str(template))


def _converted(value: Scalar, letter: str, flags: str, width: int, precision: int | None) -> str:
    plus = "+" if "+" in flags else " " if " " in flags else ""
    prefix, zeros = "", "0" in flags
    if letter in "sc":
        body = (to_str(value) if letter == "s" else to_char(value))[:precision]
    elif not math.isfinite(number := to_num(value)):
        body = ("+" if plus and number > 0 else "") + to_str(number)
    elif letter in "eEfFgG":
        places = 6 if precision is None else precision
        body = f"%{'#' * ('#' in flags)}.{places}{letter}" % abs(number)
        prefix = "-" if math.copysign(1, number) < 0 else plus
    else:
        whole = to_int(number) & LARGEST
        if letter in "di":
            whole -= (whole >> 63) << 64
            prefix = "-" if whole < 0 else plus
        elif "#" in flags and whole and letter in "xXbB":
            prefix = "0" + letter
        body = format(abs(whole), "d" if letter in "diu" else letter.replace("B", "b"))
        if precision is not None:
            body, zeros = (body if whole else "").rjust(precision, "0"), False
        if "#" in flags and letter == "o" and body[:1] != "0":
            body = "0" + body
    if "-" in flags:
        return (prefix + body).ljust(width)
    return prefix + body.rjust(width - len(prefix), "0") if zeros else (prefix + body).rjust(width)


def pack(template: str, *values: Scalar) -> str:
    if template[0] == "H":
        digits = to_str(values[0]) if values else ""
        digits = digits if template == "H*" else digits[:2].ljust(2, "0")
        nibbles = [(ord(c) + 9 * (c.isascii() and c.isalpha())) & 15 for c in digits + "0"]
        return "".join(chr(nibbles[i] * 16 + nibbles[i + 1]) for i in range(0, len(digits), 2))
    convert: Callable[[Scalar], str] = (
        to_char if "U" in template else lambda v: chr(to_int(v) & 255)
    )
    return "".join(map(convert, values if "*" in template else values[:1] or [0]))


def unpack(template: str, text: str) -> list[Scalar]:
    codes = list(map(ord, text if "*" in template else text[:1]))
    return [bytes(code & 255 for code in codes).hex()] if template[0] == "H" else codes
