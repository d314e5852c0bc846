"""What a scalar may hold, as a set of bits. Knowing it spares conversions at run time."""

from __future__ import annotations

UNDEF = 1
BOOL = 2
INT = 4  # A count or an index, too small to overflow.
NUMBER = 8
ASCII = 16
BYTES = 32  # Not decoded, and perhaps not ASCII.
TEXT = 64  # Decoded: Perl's UTF8 flag is on.
REGEX = 128
REFERENCE = 256
BYTE_HANDLE = 512
TEXT_HANDLE = 1024
STALE = 2048  # Not a kind: the value may come from an earlier line of input.

NUMERIC = INT | NUMBER
STRING = ASCII | BYTES | TEXT | REGEX
HANDLE = BYTE_HANDLE | TEXT_HANDLE
PLAIN = UNDEF | BOOL | NUMERIC | ASCII | BYTES


def only(kind: int, allowed: int) -> bool:
    return not kind & ~allowed


def stringified(kind: int) -> int:
    return kind & (BYTES | TEXT) | (0 if only(kind, BYTES | TEXT) else ASCII)


def concatenated(*kinds: int) -> int:
    """One decoded part makes the whole decoded."""
    if not all(kinds):
        return 0
    if TEXT in kinds:
        return TEXT
    union = 0
    for kind in kinds:
        union |= stringified(kind)
    return union or ASCII


def unicode_rules(kind: int) -> bool | None:
    """Whether Unicode's rules hold for such a string; None if that varies."""
    return (None if kind & BYTES else True) if kind & TEXT else False
