"""Python expressions, and Perl's conversions between them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from perl_compat.generate import kinds
from perl_compat.generate.kinds import only
from perl_compat.runtime import to_num, to_str

# Python's precedence, from the loosest.
CONDITIONAL, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(9)

_OPPOSITES = {"==": "!=", "!=": "==", "in": "not in", "is not": "is"}
_FITS_F_STRING = re.compile(r"[\w\[\]().,+\- ]+")


class Code:
    """One Python expression. For a list, `kind` is that of its members."""

    def __init__(self, text: str, kind: int = 0, level: int = ATOM) -> None:
        self.text = text
        self.kind = kind
        self.level = level
        self.constant: str | int | float | None = None
        self.members: Sequence[Code] | None = None
        """A list's members, where their number is known."""
        self.borrowed = False
        """A list that must be copied to be kept."""
        self.as_test: Code | None = None
        """A shorter expression with the same truth."""
        self.pieces: Sequence[Code] = ()
        """The strings that this one joins."""
        self.opposite = ""
        """A comparison that is true when this one is false."""
        self.match_if: tuple[int, int] | None = None
        """Which matches may be the last one when this is false, and when it is true."""

    def __str__(self) -> str:
        return self.text

    def above(self, level: int) -> str:
        """The text, as an operand that must bind at least as tightly as `level`."""
        return self.text if self.level >= level else f"({self.text})"

    @property
    def simple(self) -> bool:
        """Whether it may be repeated or moved."""
        return self.constant is not None or self.text.isidentifier()


NONE = Code("None", kinds.UNDEF)


def quote(text: str) -> str:
    """A string literal, in the most readable form that is safe."""
    plain = text.isprintable() and not text.endswith("\\")
    mark = "'" if '"' in text else '"'
    if "\\" in text and plain and mark not in text:
        return f"r{mark}{text}{mark}"
    written = repr(text)
    return written if '"' in text else f'"{written[1:-1]}"'


def string(text: str, decoded: bool = False) -> Code:
    code = Code(quote(text), kinds.TEXT if decoded else kinds.ASCII)
    if not decoded and not text.isascii():
        try:
            code = Code(f"utf8_bytes({quote(text.encode('latin-1').decode())})", kinds.BYTES)
        except UnicodeError:
            code = Code(ascii(text), kinds.BYTES)
    code.constant = text
    return code


def number(value: int | float) -> Code:
    small = isinstance(value, int) and abs(value) < 2**32
    text = repr(value) if value - value == 0 else f'float("{value}")'
    code = Code(text, kinds.INT if small else kinds.NUMBER, SIGN)
    code.constant = value
    return code


def call(function: str, kind: int, *arguments: Code | str) -> Code:
    return Code(f"{function}({', '.join(map(str, arguments))})", kind)


def method(owner: Code, name: str, kind: int, *arguments: Code | str) -> Code:
    return call(f"{owner.above(ATOM)}.{name}", kind, *arguments)


def infix(left: Code, symbol: str, right: Code, kind: int, level: int) -> Code:
    sides = left.above(level + (level == COMPARISON)), right.above(level + (level > AND))
    code = Code(f" {symbol} ".join(sides), kind, level)
    if symbol in _OPPOSITES:
        code.opposite = f" {_OPPOSITES[symbol]} ".join(sides)
    return code


def choice(test: Code, yes: Code, no: Code) -> Code:
    return Code(f"{yes.above(OR)} if {test.above(OR)} else {no}", yes.kind | no.kind, CONDITIONAL)


def unless_undefined(value: Code, changed: Code) -> Code:
    """For operators that leave `undef` as it is."""
    if not value.kind & kinds.UNDEF:
        return changed
    return choice(Code(f"{value} is None", level=COMPARISON), NONE, changed)


def negation(test: Code) -> Code:
    if test.opposite:
        code = Code(test.opposite, kinds.BOOL, COMPARISON)
        code.opposite = test.text
    elif test.level == NOT:
        code = Code(test.text.removeprefix("not "), kinds.NUMBER, NOT + 1)
    else:
        code = Code(f"not {test.above(NOT)}", kinds.BOOL, NOT)
    code.match_if = test.match_if and (test.match_if[1], test.match_if[0])
    return code


def as_str(code: Code) -> Code:
    if only(code.kind, kinds.STRING):
        return code
    if code.constant is not None:
        return string(to_str(code.constant))
    kind = kinds.stringified(code.kind)
    if only(code.kind, kinds.STRING | kinds.UNDEF):
        return infix(code, "or", string(""), kind, OR)
    return call("str" if code.kind == kinds.INT else "to_str", kind, code)


def as_num(code: Code) -> Code:
    if only(code.kind, kinds.NUMERIC):
        return code
    if code.constant is not None:
        return number(to_num(code.constant))
    if only(code.kind, kinds.NUMERIC | kinds.UNDEF):
        return infix(code, "or", number(0), code.kind & kinds.NUMERIC | kinds.INT, OR)
    return call("to_num", kinds.NUMBER, code)


def as_int(code: Code) -> Code:
    if only(code.kind, kinds.INT | kinds.UNDEF):
        return as_num(code)
    return call("to_int", kinds.INT, code)


def python_truth_fits(code: Code) -> bool:
    return only(code.kind, kinds.UNDEF | kinds.BOOL | kinds.NUMERIC | kinds.HANDLE)


def as_test(code: Code) -> Code:
    test = code.as_test or (code if python_truth_fits(code) else call("is_true", kinds.BOOL, code))
    if code.match_if:
        test.match_if = code.match_if
    return test


def as_bool(test: Code) -> Code:
    if only(test.kind, kinds.BOOL):
        return test
    code = call("bool", kinds.BOOL, test)
    code.as_test, code.match_if = test, test.match_if
    return code


def concatenation(values: Sequence[Code]) -> Code:
    parts = [as_str(value) for value in values if value.constant != "" or value.kind == kinds.TEXT]
    kind = kinds.concatenated(*(part.kind for part in parts))
    if len(parts) < 2:
        if parts and parts[0].kind & kinds.REGEX:
            return call("str", kind, parts[0])
        return parts[0] if parts else string("")
    texts = [part.constant for part in parts if isinstance(part.constant, str)]
    if len(texts) == len(parts):
        return string("".join(texts), decoded=kind == kinds.TEXT)
    literal = "".join(texts)
    raw = "\\" in literal and literal.isprintable() and '"' not in literal
    raw = raw and not any(text.endswith("\\") for text in texts) and "\\N" not in literal
    fields = [_field(part, raw) for part in parts]
    code = Code(" + ".join(part.above(SUM) for part in parts), kind, SUM)
    if texts and all(fields):
        code = Code(f'{"rf" if raw else "f"}"{"".join(fields)}"', kind)
    code.pieces = parts
    return code


def _field(part: Code, raw: bool) -> str:
    """Its spelling inside an f-string; empty if it has none."""
    if not isinstance(part.constant, str):
        return f"{{{part}}}" if _FITS_F_STRING.fullmatch(part.text) else ""
    if part.kind == kinds.BYTES:
        return ""
    text = part.constant.replace("{", "{{").replace("}", "}}")
    return text if raw else "".join('\\"' if c == '"' else repr(c)[1:-1] for c in text)


def union(codes: Sequence[Code]) -> int:
    kind = 0
    for code in codes:
        kind |= code.kind
    return kind


def list_of(*members: Code) -> Code:
    code = Code(f"[{', '.join(map(str, members))}]", union(members))
    code.members = members
    return code


def spread(items: Code) -> list[str]:
    """A list as arguments, or as part of a longer list."""
    if items.members is None:
        return [f"*{items.above(SUM)}"]
    return [member.text for member in items.members]


def chained(lists: Sequence[Code]) -> Code:
    if len(lists) == 1:
        return lists[0]
    if all(items.members is not None for items in lists):
        return list_of(*(member for items in lists for member in items.members or ()))
    return Code(f"[{', '.join(part for items in lists for part in spread(items))}]", union(lists))


def owned(items: Code) -> Code:
    return call("list", items.kind, items) if items.borrowed else items


def joined(separator: Code, items: Code) -> Code:
    separator = as_str(separator)
    kind = kinds.stringified(items.kind) | separator.kind & (kinds.BYTES | kinds.TEXT) | kinds.ASCII
    if items.kind == kinds.TEXT:
        kind = kinds.TEXT | kinds.ASCII
    if only(items.kind, kinds.STRING):
        return method(separator, "join", kind, items)
    return call("join_list", kind, separator, items)


def unicode_argument(rules: bool | None) -> list[str]:
    return [] if rules is False else [f"unicode={rules}"]
