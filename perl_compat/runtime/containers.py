"""Arrays as lists and hashes as dicts, with Perl's tolerance of what is missing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cmp_to_key
from itertools import zip_longest
from typing import TypeVar

from perl_compat.errors import PerlRuntimeError
from perl_compat.runtime.scalars import Scalar, to_int, to_str

Container = TypeVar("Container", list[Scalar], dict[str, Scalar])


def item_at(items: Sequence[Scalar], index: int) -> Scalar:
    try:
        return items[index]
    except IndexError:
        return None


def set_item(items: list[Scalar], index: int, value: Scalar) -> None:
    if index < -len(items):
        raise PerlRuntimeError(f"Modification of non-creatable array value, subscript {index}")
    if index >= len(items):
        resize(items, index + 1)
    items[index] = value


def resize(items: list[Scalar], size: int) -> None:
    items[max(size, 0) :] = [None] * (size - len(items))


def padded(items: Sequence[Scalar], count: int) -> list[Scalar]:
    """Exactly `count` values for a list assignment."""
    return [*items[:count], *[None] * (count - len(items))]


def shift_from(items: list[Scalar]) -> Scalar:
    return items.pop(0) if items else None


def pop_from(items: list[Scalar]) -> Scalar:
    return items.pop() if items else None


def splice(
    items: list[Scalar], offset: int = 0, length: int | None = None, *inserted: Scalar
) -> list[Scalar]:
    if offset < -len(items):
        raise PerlRuntimeError(f"Modification of non-creatable array value, subscript {offset}")
    start = offset + len(items) if offset < 0 else offset
    end = None if length is None else length if length < 0 else start + length
    removed = items[start:end]
    items[start:end] = inserted
    return removed


def slice_of(items: Sequence[Scalar], indices: Iterable[Scalar]) -> list[Scalar]:
    return [item_at(items, to_int(index)) for index in indices]


def list_slice(items: Sequence[Scalar], indices: Iterable[Scalar]) -> list[Scalar]:
    return slice_of(items, indices) if items else []


def to_hash(items: Sequence[Scalar]) -> dict[str, Scalar]:
    return dict(zip_longest(map(to_str, items[::2]), items[1::2]))


def flatten(table: dict[str, Scalar]) -> list[Scalar]:
    return [item for pair in table.items() for item in pair]


def refill(table: dict[str, Scalar], contents: dict[str, Scalar]) -> None:
    table.clear()
    table.update(contents)


def sort_with(comparison: Callable[[Scalar, Scalar], int], items: Iterable[Scalar]) -> list[Scalar]:
    return sorted(items, key=cmp_to_key(comparison))


def _followed(reference: Scalar, kind: type[Container], name: str) -> Container:
    if reference is None:
        return kind()
    if not isinstance(reference, kind):
        raise PerlRuntimeError(f"Can't use {to_str(reference)[:32]!r} as {name} reference")
    return reference


def as_array(reference: Scalar) -> list[Scalar]:
    """The array behind a reference; a new one for `undef`."""
    return _followed(reference, list, "an ARRAY")


def size_of(reference: Scalar) -> int | None:
    return None if reference is None else len(as_array(reference))


def as_hash(reference: Scalar) -> dict[str, Scalar]:
    return _followed(reference, dict, "a HASH")
