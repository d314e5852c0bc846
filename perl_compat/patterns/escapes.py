"""Escapes that stand for characters, and bracketed classes."""

from __future__ import annotations

import unicodedata

from perl_compat.patterns import properties
from perl_compat.patterns.charsets import LAST_CODE_POINT, CharSet, merge, union
from perl_compat.patterns.folding import fold, with_other_cases
from perl_compat.patterns.scanner import Scanner
from perl_compat.patterns.tree import Chars, Node, Text, alternation

_CONTROLS = {"a": "\a", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_CLASS_ESCAPES = {"d": "digit", "s": "space", "w": "word"}
_HEX = r"[0-9A-Fa-f]+(?:_[0-9A-Fa-f]+)*"


def read_class_escape(scanner: Scanner) -> CharSet | None:
    """After a backslash: `\\d`, `\\p{L}` and their kind, or None with nothing read."""
    found = scanner.match(r"[dDsSwWhHvVpP]")
    if not found:
        return None
    letter = found[0].lower()
    if letter == "p":
        chars = _read_property(scanner)
    elif letter in _CLASS_ESCAPES:
        chars = properties.posix_class(_CLASS_ESCAPES[letter], scanner.unicode_classes, False)
    else:
        chars = properties.HORIZONTAL_SPACE if letter == "h" else properties.VERTICAL_SPACE
    return chars.inverse() if found[0].isupper() else chars


def _read_property(scanner: Scanner) -> CharSet:
    start = scanner.position - 2
    braced = scanner.take("{")
    written = scanner.until("}", "\\p{").strip() if braced else scanner.next()
    name = written.removeprefix("^")
    if not name or (not braced and name.upper() not in "CLMNPSZ"):
        raise scanner.invalid("\\p needs the name of a property", start)
    scanner.need_unicode_rules()
    chars = properties.unicode_property(name, scanner.flags.ignore_case)
    if chars is None:
        raise scanner.unsupported(f"the property \\p{{{name}}}", start)
    return chars if name == written else chars.inverse()


def read_character_escape(scanner: Scanner) -> str:
    """After a backslash: the text that it stands for. Only `\\N{...}` can give several letters."""
    start = scanner.position - 1
    if octal := scanner.match(r"[0-7]{1,3}"):
        return _character(scanner, int(octal[0], 8))
    letter = scanner.next()
    if not letter:
        raise scanner.invalid("trailing \\")
    if letter in "LUFlu":
        raise scanner.unsupported(f"the case change \\{letter}", start)
    if letter == "c":
        control = scanner.match(r"[ -z|}~]")
        if not control:
            raise scanner.invalid("\\c needs a printable ASCII character", start)
        return chr(ord(control[0].upper()) ^ 64)
    if letter == "x" and scanner.peek() != "{":
        digits = scanner.match(r"[0-9A-Fa-f]{1,2}")
        return chr(int(digits[0], 16) if digits else 0)
    if letter in "xo":
        return _read_braced_number(scanner, letter, start)
    return _read_named(scanner, start) if letter == "N" else _CONTROLS.get(letter, letter)


def _read_braced_number(scanner: Scanner, letter: str, start: int) -> str:
    if not scanner.take("{") or (letter == "o" and scanner.sees(r"[ \t]*}")):
        raise scanner.invalid("\\o needs digits in braces", start)
    # Perl stops at the first character that is no digit, and only warns.
    digit, base = ("[0-9A-Fa-f]", 16) if letter == "x" else ("[0-7]", 8)
    digits = scanner.match(rf"[ \t]*((?:_?{digit})+)")
    scanner.until("}", f"\\{letter}{{")
    return _character(scanner, int(digits[1].replace("_", ""), base) if digits else 0)


def _read_named(scanner: Scanner, start: int) -> str:
    if not scanner.take("{"):
        raise scanner.invalid("\\N in a class must name a character", start)
    scanner.need_unicode_rules()
    if numbers := scanner.match(rf"[ \t]*U\+({_HEX}(?:\.{_HEX})*)[ \t]*}}"):
        return "".join(_character(scanner, int(code, 16)) for code in numbers[1].split("."))
    name = scanner.until("}", "\\N{").strip(" \t")
    if ":" not in name and (not name.isupper() or name.startswith("U+")):
        raise scanner.invalid(f"unknown character \\N{{{name}}}", start)
    try:
        return "".join(_character(scanner, ord(found)) for found in unicodedata.lookup(name))
    except (KeyError, UnicodeError):
        raise scanner.unsupported(f"the character name \\N{{{name}}}", start) from None


def _character(scanner: Scanner, code: int) -> str:
    if code > LAST_CODE_POINT:
        raise scanner.unsupported("a code point above U+10FFFF")
    if code > 0xFF:
        scanner.need_unicode_rules()
    return chr(code)


def read_bracketed_class(scanner: Scanner) -> Node:
    """After `[`."""
    start = scanner.position - 1
    _skip_blanks(scanner)
    negated = scanner.take("^")
    ranges: list[tuple[int, int]] = []
    sets: list[CharSet] = []
    _skip_blanks(scanner)
    while not (ranges or sets) or not scanner.take("]"):
        item_start = scanner.position
        first = last = _read_class_item(scanner, start)
        dash = r"-[ \t]*(?![] \t])" if scanner.flags.extended == 2 else r"-(?!])"
        if scanner.sees(dash) and isinstance(first, CharSet):
            scanner.take("-")
            _skip_blanks(scanner)
            ranges.append((ord("-"), ord("-")))
        elif scanner.match(dash):
            last = _read_class_item(scanner, start)
        if isinstance(first, int) and isinstance(last, int):
            if first > last:
                raise scanner.invalid("a range that runs backwards", item_start)
            ranges.append((first, last))
        elif isinstance(last, CharSet):
            sets.append(last)
            if isinstance(first, int):  # as in [a-\d], where the dash is itself
                ranges += [(first, first), (ord("-"), ord("-"))]
    chars = union([with_other_cases(merge(ranges), scanner.folding), *sets])
    if negated:
        return Chars(chars.inverse())
    # A letter listed on its own, such as ß, also matches the several letters that it folds to.
    folds = {fold(chr(first), scanner.folding) for first, last in ranges if first == last}
    long_folds = sorted((text for text in folds if len(text) > 1), key=lambda t: (-len(t), t))
    return alternation([*(Text(text, scanner.folding) for text in long_folds), Chars(chars)])


def _read_class_item(scanner: Scanner, class_start: int) -> int | CharSet:
    if not scanner.peek():
        raise scanner.invalid("unmatched [", class_start)
    item = _read_posix_class(scanner) or _read_class_character(scanner)
    _skip_blanks(scanner)
    return item


def _read_class_character(scanner: Scanner) -> int | CharSet:
    if not scanner.take("\\"):
        return ord(scanner.next())
    if chars := read_class_escape(scanner):
        return chars
    text = "\b" if scanner.take("b") else read_character_escape(scanner)
    if len(text) > 1:
        raise scanner.unsupported("a sequence \\N{...} in a class")
    return ord(text)


def _read_posix_class(scanner: Scanner) -> CharSet | None:
    start = scanner.position
    if scanner.sees(r"\[([=.])(?:[\w-]*|.)\1]"):
        raise scanner.invalid("[= =] and [. .] are reserved", start)
    found = scanner.match(r"\[:(\^?)([a-z0-9_]{3,}):]")
    if not found:
        # Perl guesses whether such a thing is a mistyped class or plain characters.
        if scanner.sees(r"\[:[^]\s]{3,}[:;]]"):
            raise scanner.unsupported("a malformed POSIX class", start)
        return None
    if found[2] not in properties.ASCII_CLASSES:
        raise scanner.invalid(f"unknown POSIX class {found[0]}", start)
    chars = properties.posix_class(found[2], scanner.unicode_classes, scanner.flags.ignore_case)
    return chars.inverse() if found[1] else chars


def _skip_blanks(scanner: Scanner) -> None:
    if scanner.flags.extended == 2:
        scanner.match(r"[ \t]+")
