"""`tr///`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby


class Transliteration(dict[int, int | None]):
    """A table for `str.translate` that fills itself as characters are met.

    Each member of `search` and `replace` is a character, or a range such as `a-z`.
    """

    def __init__(self, search: Sequence[str], replace: Sequence[str], flags: str = "") -> None:
        self._search = [range(ord(item[0]), ord(item[-1]) + 1) for item in search]
        self._replace = [range(ord(item[0]), ord(item[-1]) + 1) for item in replace]
        self._flags = flags
        self._listed: dict[int, bool] = {}
        if "c" in flags:
            self._search = _complement(self._search)

    def __missing__(self, code: int) -> int | None:
        rank = self._rank(code)
        self._listed[code] = rank is not None
        self[code] = code if rank is None else self._counterpart(rank, code)
        return self[code]

    def _rank(self, code: int) -> int | None:
        passed = 0
        for span in self._search:
            if code in span:
                return passed + code - span.start
            passed += len(span)
        return None

    def _counterpart(self, rank: int, code: int) -> int | None:
        for span in self._replace:
            if rank < len(span):
                return span[rank]
            rank -= len(span)
        if "d" in self._flags:
            return None
        return self._replace[-1][-1] if self._replace else code

    @property
    def line_local(self) -> bool:
        """Whether joined lines come out as each would alone."""
        newline = ord("\n")
        return self._rank(newline) is None and not any(newline in span for span in self._replace)

    def apply(self, text: str) -> str:
        if "s" not in self._flags:
            return text.translate(self)
        kept = [
            (new, self._listed[old]) for old in map(ord, text) if (new := self[old]) is not None
        ]
        return "".join(
            chr(code) * (1 if listed else len(list(run))) for (code, listed), run in groupby(kept)
        )

    def count(self, text: str) -> int:
        text.translate(self)
        return sum(self._listed[ord(character)] for character in text)


def _complement(spans: list[range]) -> list[range]:
    gaps, start = [], 0
    for span in sorted(spans, key=lambda span: span.start):
        gaps.append(range(start, span.start))
        start = max(start, span.stop)
    return [*gaps, range(start, 0x110000)]
