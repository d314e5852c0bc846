"""Moses's tokens, respelled as the treebanks have them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

_APOSTROPHES = frozenset("'’‘`´ʼ")
_CLITICS = frozenset({"s", "t", "d", "m", "re", "ve", "ll"})
_SIGNS = _APOSTROPHES | {mark + t for mark in _APOSTROPHES for t in "tT"}


class Respelled(NamedTuple):
    words: Sequence[str]
    doubled: Sequence[int]  # the positions of the words that stand for two tokens


def respell(tokens: Sequence[str]) -> Respelled:
    """Read `don 't` as `do n't`. Moses cuts a curly apostrophe off alone: read `’ s` as `'s`."""
    if tokens[-1].endswith("-") and tokens[-1][:-1].isalpha():  # "The court may-", before a list
        tokens = [*tokens[:-1], tokens[-1][:-1]]
    if _SIGNS.isdisjoint(tokens):
        return Respelled(tokens, ())
    words: list[str] = []
    doubled = []
    for token in tokens:
        if len(words) > 1 and words[-1] in _APOSTROPHES and token.lower() in _CLITICS:
            words[-1] = "'" + token
            doubled.append(len(words) - 1)
        else:
            words.append(token)
        if len(words) > 1 and words[-1] in _SIGNS and len(words[-1]) == 2:
            verb, ending = words[-2:]
            if len(verb) > 2 and verb[-1] in "nN":
                words[-2:] = verb[:-1], verb[-1] + ending
    return Respelled(words, doubled)
