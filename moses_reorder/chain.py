"""Several filters as one."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from moses_reorder import plugins
from moses_reorder.errors import UsageError
from moses_reorder.files import STANDARD_STREAM
from moses_reorder.options import build_filter, split_name
from moses_reorder.stream import Batch, LineFilter, Notes, process_batch, run


class Chain(LineFilter):
    """Run several filters, one after another, in one process.

    Example:
      moses-reorder chain 'tokenize -l en' 'reorder --rules en-nso --from tokens' lowercase
    """

    def __init__(self, *filters: LineFilter | str) -> None:
        if not filters:
            raise UsageError("a chain needs at least one filter")
        self.filters = [_build(step)[0] if isinstance(step, str) else step for step in filters]
        self.batch_bytes = max(step.batch_bytes for step in self.filters)
        self.keeps_state = any(step.keeps_state for step in self.filters)

    def records(self, batches: Iterable[Batch]) -> Iterable[Batch]:
        return self.filters[0].records(batches)

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        for step in self.filters:
            lines = process_batch(step, Batch(lines, range(1, len(lines) + 1)), notes)
        return lines

    def process_stream(self, batches: Iterator[list[str]], notes: Notes) -> Iterator[list[str]]:
        for step in self.filters:
            batches = run(step, batches, notes)
        return batches

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument(
            "steps", nargs="+", metavar="'FILTER ARGS'", help="a filter and its options, in quotes"
        )

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Chain:
        built = [_build(step) for step in arguments.steps]
        arguments.unbuffered |= any(options.unbuffered for _, options in built)
        asked = [options.jobs for _, options in built if options.jobs]
        arguments.jobs = arguments.jobs or min(asked, default=None)
        arguments.ignored_flags += [word for _, options in built for word in options.ignored_flags]
        return cls(*(step for step, _ in built))


def _build(command: str) -> tuple[LineFilter, Namespace]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"in the step {command!r}: {error}") from None
    step, options = build_filter(*split_name(words, plugins.names("filter")))
    if {options.input, options.output} != {STANDARD_STREAM}:
        raise UsageError(f"the step {command!r} names a file to read or write; give that to chain")
    return step, options
