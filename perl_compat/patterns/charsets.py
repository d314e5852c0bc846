"""Sets of characters: ranges of code points, joined with Unicode properties."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

LAST_CODE_POINT = 0x10FFFF
# In a `CharSet.outline`, this bit stands for every character above Latin-1.
ABOVE_LATIN1 = 1 << 256

Ranges = tuple[tuple[int, int], ...]


def merge(ranges: Iterable[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return tuple(merged)


def complement(ranges: Ranges) -> Ranges:
    firsts = [0, *(last + 1 for _, last in ranges)]
    lasts = [*(first - 1 for first, _ in ranges), LAST_CODE_POINT]
    return tuple(gap for gap in zip(firsts, lasts, strict=True) if gap[0] <= gap[1])


def subtract(ranges: Ranges, removed: Ranges) -> Ranges:
    return complement(merge(complement(ranges) + removed))


def from_hex(text: str) -> Ranges:
    """Read ranges written as in `"30-39 5F"`."""
    ends = (item.split("-") for item in text.split())
    return merge((int(pair[0], 16), int(pair[-1], 16)) for pair in ends)


class Property(NamedTuple):
    """What one class escape of `regex`, such as `\\w` or `\\p{Lu}`, matches, less `removed`."""

    escape: str
    removed: Ranges = ()

    def opposite_escape(self) -> str:
        return self.escape[:2].swapcase() + self.escape[2:]


class CharSet(NamedTuple):
    """The union of `ranges` and `members`, or with `negated` everything outside it."""

    ranges: Ranges = ()
    members: tuple[Property | CharSet, ...] = ()
    negated: bool = False

    def inverse(self) -> CharSet:
        if not self.members:
            return CharSet(complement(self.ranges))
        [only, *others] = self.members
        if isinstance(only, Property) and not (
            others or self.ranges or self.negated or only.removed
        ):
            return CharSet(members=(Property(only.opposite_escape()),))
        return self._replace(negated=not self.negated)

    def outline(self) -> int:
        """A bit for each Latin-1 member, and `ABOVE_LATIN1` if there may be others."""
        bits = _range_bits(self.ranges)
        for member in self.members:
            bits |= member.outline() if isinstance(member, CharSet) else _property_bits(member)
        return bits ^ (ABOVE_LATIN1 - 1) | ABOVE_LATIN1 if self.negated else bits


def union(sets: Iterable[CharSet]) -> CharSet:
    ranges: list[tuple[int, int]] = []
    members: list[Property | CharSet] = []
    for chars in sets:
        if chars.negated:
            members.append(chars)
        else:
            ranges += chars.ranges
            members += chars.members
    if not ranges and len(members) == 1 and isinstance(members[0], CharSet):
        return members[0]
    return CharSet(merge(ranges), tuple(dict.fromkeys(members)))


def set_of(characters: Iterable[str]) -> CharSet:
    return CharSet(merge((code, code) for code in map(ord, characters)))


def _range_bits(ranges: Ranges) -> int:
    bits = 0
    for first, last in ranges:
        bits |= (2 << min(last, 256)) - (1 << min(first, 256))
    return bits


@lru_cache(maxsize=256)
def _property_bits(member: Property) -> int:
    import regex

    latin1 = bytes(range(256)).decode("latin-1")
    bits = sum(1 << ord(found) for found in regex.findall(member.escape, latin1))
    return bits & ~_range_bits(member.removed) | ABOVE_LATIN1


ANY = CharSet(((0, LAST_CODE_POINT),))
NOT_NEWLINE = set_of("\n").inverse()
