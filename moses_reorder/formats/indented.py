"""Trees that are indented over several lines, joined into one record each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from moses_reorder.errors import InputError
from moses_reorder.files import MAX_LINE_BYTES
from moses_reorder.stream import Batch

_CONTINUES = (" ", "\t", ")")


def join_indented_trees(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Among one-line trees a blank line is an empty sentence; among indented ones it is a gap."""
    joiner = _Joiner()
    for batch in batches:
        if (joined := joiner.join(batch)).lines:
            yield joined
    if joiner.pending:
        yield Batch([" ".join(joiner.pending)], [joiner.first_line])


class _Joiner:
    def __init__(self) -> None:
        self.pending: list[str] = []
        self.first_line = self._depth = self._size = 0
        self._first_indented: int | None = None
        self._first_blank: int | None = None

    def join(self, batch: Batch) -> Batch:
        lines, numbers = batch
        if self.pending or _depth(lines[-1]) > 0 or any(x.startswith(_CONTINUES) for x in lines):
            lines, numbers = self._records(batch)
        blanks = {n for line, n in zip(lines, numbers, strict=True) if not line or line.isspace()}
        self._first_blank = self._first_blank or min(blanks, default=None)
        if self._first_indented is None:
            return Batch(lines, numbers)
        if self._first_blank and self._first_blank < self._first_indented:
            problem = "cannot tell if this blank line is a sentence or a gap between indented trees"
            raise InputError(
                f"{problem}; remove it, or write each tree on one line", self._first_blank
            )
        kept = [index for index, number in enumerate(numbers) if number not in blanks]
        return Batch([lines[index] for index in kept], [numbers[index] for index in kept])

    def _records(self, batch: Batch) -> Batch:
        records: list[str] = []
        numbers: list[int] = []

        def finish() -> None:
            records.append(" ".join(self.pending))
            numbers.append(self.first_line)
            self.pending, self._depth, self._size = [], 0, 0

        for line, number in zip(*batch, strict=True):
            if self.pending and not line.startswith(_CONTINUES):
                finish()  # cut short, as the tree reader will say
            if self.pending:
                self._first_indented = self._first_indented or self.first_line
            else:
                self.first_line = number
            self.pending.append(line.strip(" \t"))
            self._depth += _depth(line)
            self._size += len(line)
            if self._size > MAX_LINE_BYTES:
                raise InputError("this tree goes on for over 1 MiB", self.first_line)
            if self._depth <= 0:
                finish()
        return Batch(records, numbers)


def _depth(line: str) -> int:
    as_words = line.count("RB- ()") - line.count("RB- ))")
    return line.count("(") - line.count(")") - as_words
