"""Substitutions that need no function for their replacement, and often no pattern either."""

from __future__ import annotations

import re
from typing import NamedTuple

from perl_compat.runtime.matching import Pattern, perl_pattern
from perl_compat.syntax.nodes import Node


class Shortcut(NamedTuple):
    """A method of `Batch`, and its arguments."""

    method: str
    arguments: tuple[str | int | Pattern, ...]


def template_of(replacement: Node) -> str | None:
    """A replacement of just text and numbered groups, as a template."""
    pieces: list[str] = []
    for part in replacement.children if replacement.kind == "concat" else [replacement]:
        if part.kind == "string":
            if part.text[:1].isdigit() and pieces and re.fullmatch(r"\\\d", pieces[-1]):
                pieces[-1] = rf"\g<{pieces[-1][1]}>"
            pieces.append(part.text.replace("\\", "\\\\"))
        elif (
            part.kind == "scalar" and (part.text == "&" or part.text.isdigit()) and part.text != "0"
        ):
            number = part.text.replace("&", "0")
            pieces.append(
                rf"\{number}" if number in "123456789" and len(number) == 1 else rf"\g<{number}>"
            )
        else:
            return None
    return "".join(pieces)


def is_plain(operator: Node) -> bool:
    """Whether an `s///` or `tr///` needs no variables, code or earlier match."""
    if operator.kind == "transliterate":
        return True
    pattern = operator[1]
    return pattern.kind == "string" and pattern.text != "" and template_of(operator[2]) is not None


def _literal_part(pattern: Pattern, form: str) -> str | None:
    """The text that the pattern matches, if it is just that and what `form` puts around it."""
    found = re.fullmatch(form, pattern.source, re.DOTALL)
    if not found or set(pattern.flags) & set("mx"):
        return None
    return perl_pattern(found[1], pattern.flags, pattern.unicode).literal


_PLAIN_CHARACTER = r"(?:\\[^A-Za-z0-9]|[^\\()\[\]{}|?*+.^$])"


def prefix_of(pattern: Pattern) -> str | None:
    return _literal_part(pattern, rf"\^({_PLAIN_CHARACTER}+)")


def shortcut(pattern: Pattern, template: str, everywhere: bool) -> Shortcut:
    if "\\" not in template.replace("\\\\", ""):
        text = template.replace("\\\\", "\\")
        if pattern.literal:
            return Shortcut("replace", (pattern.literal, text, *(() if everywhere else (1,))))
        repeated = _literal_part(pattern, rf"({_PLAIN_CHARACTER})\+")
        if everywhere and text == repeated != "\n":
            return Shortcut("squeeze", (text,))
        if not text and (prefix := prefix_of(pattern)):
            return Shortcut("removeprefix", (prefix,))
        suffix = _literal_part(pattern, rf"({_PLAIN_CHARACTER}+)\$")
        if not text and suffix and "\n" not in suffix:
            return Shortcut("trim_end", (suffix,))
    return Shortcut("sub", (pattern, template, *(() if everywhere else (1,))))
