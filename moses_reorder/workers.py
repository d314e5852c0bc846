"""An ordered map in worker processes, which ends at once if a worker or the caller does.

The standard pools share one pipe for results. They wait for ever on a worker that is killed
halfway through sending one, and on an interrupt they wait for all the work under way.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, Process, get_start_method, parent_process
from multiprocessing.connection import wait
from threading import Thread
from typing import Any, TypeVar

from moses_reorder.errors import MosesReorderError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def map_in_workers(
    function: Callable[[_Item], _Result], items: Iterable[_Item], count: int
) -> Iterator[_Result]:
    """Like `map`, reading at most two items ahead for each of the `count` workers."""
    numbered = enumerate(items)
    busy: dict[Any, tuple[int, _Item]] = {}
    done: dict[int, tuple[_Item, list[_Result]]] = {}
    due = 0
    with _workers(function, count) as idle:
        upcoming = next(numbered, None)
        while upcoming or busy or done:
            ready: list[Any] = wait(list(busy), 0 if due in done else None) if busy else []
            for pipe in ready:
                number, item = busy.pop(pipe)
                with _noticing_death():
                    done[number] = item, pipe.recv()
                idle.append(pipe)
            while upcoming and idle and upcoming[0] < due + 2 * count:
                with _noticing_death():
                    idle[-1].send(upcoming[1])
                busy[idle.pop()], upcoming = upcoming, next(numbered, None)
            if due in done:
                item, results = done.pop(due)
                due += 1
                # What failed there fails again here, so no exception has to be pickled.
                yield results[0] if results else function(item)


@contextmanager
def _workers(function: Callable[[Any], Any], count: int) -> Iterator[list[Any]]:
    """Start the processes, and give a pipe to each."""
    started = []
    try:
        for _ in range(count):
            ours, theirs = Pipe()
            process = Process(target=_serve, args=(function, theirs), daemon=True)
            with theirs, _holding_signals():
                process.start()
                started.append((process, ours))
        yield [pipe for _, pipe in started]
    finally:
        for process, _ in started:
            process.kill()
        for process, pipe in started:
            process.join()
            pipe.close()


@contextmanager
def _holding_signals() -> Iterator[None]:
    """A worker that is interrupted as it starts would print a traceback. It inherits the hold."""
    # A fork server would pass the hold on to processes that are not ours.
    if not hasattr(signal, "pthread_sigmask") or get_start_method() == "forkserver":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _noticing_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise MosesReorderError(
            "a worker process was killed, perhaps for lack of memory; try fewer with -j"
        ) from None


def _serve(function: Callable[[Any], Any], pipe: Any) -> None:
    # However this ends, it is for the parent to report.
    with suppress(BaseException):
        # Ctrl-C reaches the whole process group, and a caller may mean to carry on after it.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDING_SIGNALS)
        Thread(target=_exit_with_parent, daemon=True).start()
        while True:
            item, results = pipe.recv(), []
            with suppress(Exception):
                results.append(function(item))
            pipe.send(results)
    os._exit(1)


def _exit_with_parent() -> None:
    parent = parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
