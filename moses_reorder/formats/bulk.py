"""Work on a whole batch of bracketed strings at once, with numpy."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from moses_reorder.formats.penn import ROOT
from moses_reorder.memory import keep_freed_memory

_Bytes = NDArray[np.uint8]
_Mask = NDArray[np.bool_]

_NEWLINE, _SPACE, _OPEN, _CLOSE = b"\n ()"
_EVERY_BYTE = np.uint64(0x0101010101010101)
_HASH_FACTOR, _HASH_BITS = np.uint64(0x9E3779B97F4A7C15), 12
_ROOT_OPENING = np.frombuffer(f"({ROOT} (".encode().ljust(8, b"\0"), "<u8")[0]


def words_of(trees: Sequence[str]) -> str:
    """The words of trees that have no identities, a line for each tree."""
    text = _as_bytes("\n".join(trees))
    wanted = _words(text)
    wanted[:-1] |= wanted[1:]  # the space before each
    wanted |= text == _NEWLINE
    words = text[wanted].tobytes().decode(errors="surrogatepass")
    return words.replace("\n ", "\n").removeprefix(" ")


class Nodes:
    """The extent of every node in a text. A node starts at the space before its bracket."""

    def __init__(self, text: str) -> None:
        characters = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
        self._length = len(text)
        self._places = np.flatnonzero((characters | 1) == _CLOSE)
        is_close = characters[self._places] == _CLOSE
        levels = (1 - 2 * is_close.view(np.int8)).cumsum(dtype=np.int16) + is_close
        # Within one level, opening and closing brackets alternate.
        pairs = levels.argsort(kind="stable")
        self._partners = np.empty_like(pairs)
        self._partners[pairs[0::2]] = pairs[1::2]

    def insides(self, generations: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        """Of each list of starts in turn, take the outermost nodes that lie in the last taken."""
        lows, highs = np.array([0]), np.array([self._length])
        for generation in generations:
            starts = np.array(generation, np.intp)
            is_within = lows.searchsorted(starts, "right") > highs.searchsorted(starts, "right")
            starts = starts[is_within]
            ends = self._places[self._partners[self._places.searchsorted(starts)]] + 1
            is_outermost = starts >= np.append(0, np.maximum.accumulate(ends))[:-1]
            lows, highs = starts[is_outermost] + 1, ends[is_outermost]
        return list(zip(lows.tolist(), highs.tolist(), strict=True))


def untidy_trees(lines: Sequence[str], is_inner_label: Callable[[str], bool]) -> list[int]:
    """The indices of the lines that may not be bracketed strings, less their first space."""
    padded = _as_bytes("\n".join(["", *lines, "\0" * 8]))
    text = padded[:-8]
    opens, closes, spaces, newlines = (text == mark for mark in (_OPEN, _CLOSE, _SPACE, _NEWLINE))
    words = _words(text)

    wrong = (text < _SPACE) & ~newlines
    wrong[1:] |= newlines[:-1] & ~opens[1:]
    wrong[1:] |= words[:-1] & ~(words[1:] | closes[1:])
    wrong[1:] |= spaces[:-1] & ~(words[1:] | opens[1:])
    wrong[1:] |= closes[:-1] & ~(closes[1:] | spaces[1:] | newlines[1:])
    wrong[2:] |= closes[:-2] & words[2:]

    places = np.flatnonzero(opens | closes)
    depths = (81 - 2 * text[places].view(np.int8)).cumsum(dtype=np.int32)  # "(" is 40, ")" 41
    wrong[places[depths <= 0]] |= ~newlines[places[depths <= 0] + 1]
    line_ends = np.flatnonzero(newlines)
    # A line that leaves brackets open also puts the next one's depths in doubt.
    unbalanced = line_ends[np.append(0, depths)[places.searchsorted(line_ends)] != 0]
    wrong[unbalanced] = True
    wrong[unbalanced[unbalanced < line_ends[-1]] + 1] = True

    eight_bytes = np.ndarray(len(text) + 1, "<u8", padded, strides=(1,))
    line_starts = line_ends[:-1] + 1
    wrong[line_starts] |= eight_bytes[line_starts] & np.uint64(2**56 - 1) != _ROOT_OPENING
    opens[line_starts] = False
    label_starts = np.flatnonzero(opens) + 1
    wrong[label_starts[_odd_labels(eight_bytes[label_starts], is_inner_label)]] = True

    found = line_ends.searchsorted(np.flatnonzero(wrong)) - 1
    return sorted(set(found.tolist()) - {-1})


def _odd_labels(windows: NDArray[np.uint64], is_inner_label: Callable[[str], bool]) -> _Mask:
    """Judge the label at the start of each run of eight bytes, asking once about each kind."""
    zero_at_spaces = windows ^ (_EVERY_BYTE * np.uint64(_SPACE))
    marks = (zero_at_spaces - _EVERY_BYTE) & ~zero_at_spaces & (_EVERY_BYTE << np.uint64(7))
    labels = windows & (marks ^ (marks - np.uint64(1)))  # up to the first space, and with it
    # Sorting is slow, so it gets one label from each slot of a hash table, and the few left over.
    slots = (labels * _HASH_FACTOR >> np.uint64(64 - _HASH_BITS)).view(np.int64)
    table = np.zeros(1 << _HASH_BITS, np.uint64)
    table[slots] = labels
    kinds = np.unique(np.append(table[table != 0], labels[table[slots] != labels]))
    is_odd = [
        not (space and is_inner_label(label.decode("ascii", "replace")))
        for label, space, _ in (kind.partition(b" ") for kind in kinds.view("S8").tolist())
    ]
    return np.isin(labels, kinds[is_odd]) if any(is_odd) else np.zeros(len(labels), bool)


def _as_bytes(text: str) -> _Bytes:
    keep_freed_memory()
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def _words(text: _Bytes) -> _Mask:
    """Mark each run of letters that follows a space, where a label would follow a bracket."""
    spaces = text == _SPACE
    letters = _as_number(~(spaces | (text == _NEWLINE) | ((text | 1) == _CLOSE)))
    # Adding one at the start of a run carries through it, and so clears just that run.
    words = letters & ~(letters + (_as_number(spaces) << 1))
    packed = np.frombuffer(words.to_bytes(len(text) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=len(text), bitorder="little").view(bool)


def _as_number(bits: _Mask) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
