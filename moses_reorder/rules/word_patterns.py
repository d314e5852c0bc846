"""A rule's /regex/, checked before it becomes part of a pass."""

from __future__ import annotations

import re
from math import prod

import regex

_MOST_REPEATS = 100_000
_PIECE = re.compile(
    r"""(?P<looks_around>[$^]|\\[AZzG]|\(\?<?[=!])
      | (?P<refers>\\[1-9g]|\(\?(?:P|[<&R(]|[-+]?\d))
      | (?P<unbounded>\\[KL]|\(\*|\(\?[\w-]*r)
      | (?P<group>\))?\{(?P<count>\d+)
      | (?P<character>\\[pPN]\{.*?\}|\\[pP].|\\x..|\\u.{4}|\\U.{8}|\\0[0-7]{0,2}|\\.|\.
          | \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^]])*\])""",
    re.VERBOSE,
)
_PROBLEMS = {
    "looks_around": "matches one whole word, with no inner anchor or lookaround; "
    "combine tests with & and !",
    "refers": "cannot name or refer to its groups",
    "unbounded": "cannot use \\K, \\L, a verb or a search in reverse",
}


def confined(source: str, flags: str) -> str:
    """A group that can stand within a larger regex. ValueError says what is wrong."""
    # A word's ends are not the text's.
    source = re.sub(r"^(\(\?\w+\))?\^|(?<!\\)\$$", r"\1", source)
    pieces = list(_PIECE.finditer(source))
    for piece in pieces:
        if piece.lastgroup in _PROBLEMS:
            raise ValueError(f"a /word pattern/ {_PROBLEMS[piece.lastgroup]}")
    # `regex` writes out every required turn of a repeat.
    counts = [(int(piece["count"][:9]), piece["group"]) for piece in pieces if piece["count"]]
    inner = max((count for count, group in counts if not group), default=1)
    if inner * prod(count or 1 for count, group in counts if group) > _MOST_REPEATS:
        raise ValueError(f"a /word pattern/ cannot repeat more than {_MOST_REPEATS:,} times")
    try:
        regex.compile(source)
        group = f"(?{flags}:{source})"
        regex.compile(group)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return group
