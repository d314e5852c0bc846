"""The line filter, and the machinery that feeds it batches in order, here or in workers."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from moses_reorder.errors import InputError, MosesReorderError
from moses_reorder.files import BATCH_BYTES

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

# How many lines met each fate, such as "lines kept in their own order (over 250 words)".
Notes = Counter[str]

_Line = TypeVar("_Line")
_Result = TypeVar("_Result")

# Workers take longer than this to pay for themselves.
_SECONDS_BEFORE_WORKERS = 0.15


class Batch(NamedTuple):
    """Some records, and the input line on which each one starts."""

    lines: list[str]
    line_numbers: Sequence[int]


class LineFilter:
    """Gives one line out for each line in. Subclasses write `process`, and must pickle.

    The first line of a subclass's docstring is its summary in `moses-reorder --help`; the whole
    docstring, which should end with an example, is its own help.
    """

    batch_bytes: int = BATCH_BYTES
    # If true, `process_stream` gets all the input, in one process, in place of `process`.
    keeps_state: bool = False
    ignores_unknown_options: ClassVar[bool] = False

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        """Filter a batch of lines, each without its end and regardless of its neighbours.

        An `InputError` counts its line from 1 within the batch.
        """
        raise NotImplementedError

    def process_stream(self, batches: Iterator[list[str]], notes: Notes) -> Iterator[list[str]]:
        """Filter the whole input, batch by batch, for a filter that `keeps_state`."""
        raise NotImplementedError

    def records(self, batches: Iterable[Batch]) -> Iterable[Batch]:
        """Join the lines of any record that is spread over several."""
        return batches

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        """Declare the filter's own options. Every filter also gets -b, -j, -i and -o."""

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> LineFilter:
        return cls()

    def __call__(
        self, lines: Iterable[str], *, jobs: int | None = 1, notes: Notes | None = None
    ) -> Iterator[str]:
        """Filter lines lazily. `jobs=None` uses every core if the input is large."""
        if isinstance(lines, str):
            raise TypeError("expected an iterable of lines; use apply() for a single line")
        notes = Counter() if notes is None else notes
        return chain.from_iterable(run(self, batch_lines(lines, self.batch_bytes), notes, jobs))

    def apply(self, line: str) -> str:
        """Filter one line."""
        [filtered] = self([line])
        return filtered


def batch_lines(lines: Iterable[str], batch_bytes: int = BATCH_BYTES) -> Iterator[list[str]]:
    """Batch a caller's lines, dropping line ends and a leading byte-order mark as files do."""
    batch: list[str] = []
    size = 0
    for number, line in enumerate(lines, 1):
        line = line.removesuffix("\n").removesuffix("\r")
        if "\n" in line:
            raise InputError("holds a line break; pass one line at a time", number)
        batch.append(line.removeprefix("\ufeff") if number == 1 else line)
        size += len(line) + 1
        if size >= batch_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def map_lines(convert: Callable[[_Line], _Result], lines: Iterable[_Line]) -> list[_Result]:
    """Convert each line of a batch, and give an `InputError` the number of its line."""
    results: list[_Result] = []
    try:
        for line in lines:
            results.append(convert(line))
    except InputError as error:
        error.line = len(results) + 1
        raise
    return results


def number_batches(batches: Iterable[list[str]]) -> Iterator[Batch]:
    first = 1
    for lines in batches:
        yield Batch(lines, range(first, first + len(lines)))
        first += len(lines)


def run(
    line_filter: LineFilter, batches: Iterable[list[str]], notes: Notes, jobs: int | None = 1
) -> Iterator[list[str]]:
    """Yield the filtered batches in order, adding to `notes`."""
    records = iter(line_filter.records(number_batches(batches)))
    if line_filter.keeps_state:
        yield from line_filter.process_stream((batch.lines for batch in records), notes)
        return
    for lines_out, batch_notes in _process_all(line_filter, records, jobs):
        notes.update(batch_notes)
        yield lines_out


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _process_all(
    line_filter: LineFilter, batches: Iterator[Batch], jobs: int | None
) -> Iterator[tuple[list[str], Notes]]:
    workers = jobs or available_cores()
    seconds_alone = _SECONDS_BEFORE_WORKERS if jobs is None else 0.0
    spent = 0.0
    for batch in batches:
        if workers > 1 and spent > seconds_alone:
            yield from _process_in_workers(line_filter, chain([batch], batches), workers)
            return
        started = time.perf_counter()
        if workers > 1 and len(batch.lines) > 1000:
            # A small start loads the models for forked workers to share, and shows the cost.
            yield _process(line_filter, Batch(batch.lines[:200], batch.line_numbers[:200]))
            batch = Batch(batch.lines[200:], batch.line_numbers[200:])
            if time.perf_counter() - started > seconds_alone and (second := next(batches, None)):
                rest = chain([batch, second], batches)
                yield from _process_in_workers(line_filter, rest, workers)
                return
        result = _process(line_filter, batch)
        spent += time.perf_counter() - started
        yield result


@contextmanager
def lines_numbered(line_numbers: Sequence[int]) -> Iterator[None]:
    """Turn an error's place in a batch into its line in the input."""
    try:
        yield
    except InputError as error:
        if error.line is not None and error.file is None:
            error.line = line_numbers[error.line - 1]
        raise


def process_batch(line_filter: LineFilter, batch: Batch, notes: Notes) -> list[str]:
    """Filter one batch, holding the filter to its contract and placing its errors."""
    with lines_numbered(batch.line_numbers):
        lines = line_filter.process(batch.lines, notes)
    if len(lines) != len(batch.line_numbers) or "\n" in "".join(lines):
        raise MosesReorderError(f"{type(line_filter).__name__} changed the number of lines")
    return lines


def _process(line_filter: LineFilter, batch: Batch) -> tuple[list[str], Notes]:
    notes: Notes = Counter()
    return process_batch(line_filter, batch, notes), notes


def _process_in_workers(
    line_filter: LineFilter, batches: Iterable[Batch], workers: int
) -> Iterator[tuple[list[str], Notes]]:
    from moses_reorder.workers import map_in_workers

    return map_in_workers(partial(_process, line_filter), batches, workers)
