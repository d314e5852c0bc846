"""What commands tell the user beside their output: progress, notes and tables."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence

from moses_reorder.stream import Notes

_SECONDS_BETWEEN_UPDATES = 0.5


class Progress:
    """One self-replacing status line on stderr, shown only on a terminal."""

    def __init__(self, unit: str = "", wanted: bool = True) -> None:
        self._unit = unit
        self._visible = wanted and sys.stderr.isatty()
        self._count = 0
        self._shown_at = time.monotonic()

    def advance(self, count: int = 1) -> None:
        self._count += count
        if self._visible and time.monotonic() - self._shown_at > _SECONDS_BETWEEN_UPDATES:
            self.show(f"{self._count:,} {self._unit}")

    def show(self, status: str) -> None:
        if self._visible:
            self._shown_at = time.monotonic()
            print(f"\r\x1b[K{status}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        self.show("")


def print_notes(notes: Notes) -> None:
    for note, count in sorted(notes.items()):
        if count:
            print(f"NOTE: {note}: {count}", file=sys.stderr)


def format_table(rows: Sequence[Sequence[str]], left_columns: int = 1) -> str:
    """Align rows in columns: the first `left_columns` to the left, the figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if index < left_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
