"""How Moses and the Penn Treebank each spell the characters that they reserve."""

from __future__ import annotations

import re

# The ampersand comes first when escaping, and last when unescaping.
MOSES_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
OLD_MOSES_ESCAPES = {"|": "&bar;", "[": "&bra;", "]": "&ket;"}
HYPHEN_SPLIT = "@-@"
PENN_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
BRACKET_NAMES = {name: bracket for bracket, name in PENN_BRACKETS.items()}

_UNESCAPES = [*OLD_MOSES_ESCAPES.items(), *reversed(MOSES_ESCAPES.items())]
_BRACKET_NAME = re.compile(r"-(?:[LR][RSC]B|[lr][rsc]b)-")


def escape(text: str) -> str:
    for character, escaped in MOSES_ESCAPES.items():
        text = text.replace(character, escaped)
    return text


def unescape(text: str) -> str:
    if "&" in text:
        for character, escaped in _UNESCAPES:
            text = text.replace(escaped, character)
    return text


def hide_brackets(text: str, brackets: str = "()") -> str:
    """Spell brackets as the Penn Treebank does, so that they cannot be read as structure."""
    for bracket in brackets:
        text = text.replace(bracket, PENN_BRACKETS[bracket])
    return text


def restore_brackets(text: str) -> str:
    if "B-" in text or "b-" in text:
        return _BRACKET_NAME.sub(lambda name: BRACKET_NAMES[name[0].upper()], text)
    return text
