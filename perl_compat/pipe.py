"""A script reads and prints when it likes; this makes it an iterator over lines."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Thread
from typing import BinaryIO

Runner = Callable[[Callable[[int], bytes], BinaryIO], None]


class _Abandoned(BaseException):
    """Unwinds a script whose output is no longer wanted."""


class _Printed(io.BytesIO):
    def take_lines(self, to_end: bool = False) -> list[str]:
        data = self.getvalue()
        end = len(data) if to_end else data.rfind(b"\n") + 1
        self.seek(0)
        self.truncate()
        self.write(data[end:])
        return data[:end].decode().removesuffix("\n").split("\n") if end else []


def _encoded(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


def pipe(run: Runner, lines: Iterable[str], read_ahead: int) -> Iterator[str]:
    printed = _Printed()
    if isinstance(lines, (list, tuple)):
        # All the input is at hand, so the script never has to wait for it.
        run(io.BytesIO(_encoded(lines)).read, printed)
    else:
        yield from _in_turns(run, iter(lines), read_ahead, printed)
    yield from printed.take_lines(to_end=True)


def _in_turns(
    run: Runner, lines: Iterator[str], read_ahead: int, printed: _Printed
) -> Iterator[str]:
    """The script has a thread of its own, but it and the caller never run at the same time."""
    blocks: SimpleQueue[bytes | None] = SimpleQueue()
    reports: SimpleQueue[str | BaseException] = SimpleQueue()

    def read(size: int) -> bytes:
        reports.put("waiting")
        block = blocks.get()
        if block is None:
            raise _Abandoned
        return block

    def work() -> None:
        try:
            run(read, printed)
            reports.put("done")
        except BaseException as error:
            reports.put(error)

    def next_report() -> str | BaseException:
        # A signal that lands on the script's thread is handled only when this one wakes.
        while True:
            with suppress(Empty):
                return reports.get(timeout=0.2)

    Thread(target=work, daemon=True).start()
    try:
        while (report := next_report()) != "done":
            yield from printed.take_lines()
            if isinstance(report, BaseException):
                raise report
            blocks.put(_encoded(islice(lines, read_ahead)))
    finally:
        blocks.put(None)
