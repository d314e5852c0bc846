"""`moses-reorder`: finds the command, runs it, and turns each failure into one ERROR line."""

from __future__ import annotations

import io
import os
import signal
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from moses_reorder import __version__, plugins
from moses_reorder.cli.report import Progress, print_notes
from moses_reorder.errors import MosesReorderError, UsageError
from moses_reorder.files import (
    STANDARD_STREAM,
    NamedOutput,
    encode_lines,
    open_output,
    read_batches,
)
from moses_reorder.options import OptionParser, build_filter, split_name
from moses_reorder.stream import Notes, run

_STDOUT = "standard output"
_EXAMPLE = "echo 'You must sign the form.' | moses-reorder reorder --rules en-af"


def main(argv: Sequence[str] | None = None) -> int:
    # Parallel work is done by processes; threads inside each would only compete.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        _open_standard_streams()
        _unwind_on_signals()
        try:
            status = _dispatch(sys.argv[1:] if argv is None else argv)
        except SystemExit as end:  # as after --help
            if end.code:
                raise
            status = 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        _drop_output()  # Its reader may be waiting for a key, as a pager does.
        return _fail("interrupted", 130)
    except MosesReorderError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        if isinstance(error, BrokenPipeError) and error.filename in (_STDOUT, "/dev/stdout"):
            _drop_output()
            return 0
        return _fail(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
    except Exception as error:
        # Under `ulimit -v`, what fails may be the loading of a library.
        if isinstance(error, MemoryError) or "failed to map segment" in str(error):
            return _fail("out of memory")
        if os.environ.get("MOSES_REORDER_DEBUG"):
            raise
        return _fail(f"unexpected {error!r}; set MOSES_REORDER_DEBUG=1 to see where")
    return status


class _Messages(io.FileIO):
    """Standard error. A note that cannot be shown is no reason to stop the work."""

    def write(self, data: Any, /) -> int:
        with suppress(OSError):
            super().write(data)
        return len(data)


def _open_standard_streams() -> None:
    """UTF-8 whatever the locale, and no line lost to the state that the caller left them in."""
    for number, useless in enumerate([os.O_WRONLY, os.O_RDONLY, os.O_RDONLY]):
        try:
            if os.name == "posix":
                os.set_blocking(number, True)  # A pause would pass for the end of the input.
        except OSError:  # It is closed, and the next file that is opened would take its place.
            os.open(os.devnull, useless)
    text = partial(io.TextIOWrapper, encoding="utf-8", errors="backslashreplace")
    sys.stdin = sys.stdin or text(io.BufferedReader(io.FileIO(0, closefd=False)))
    # Always with a buffer: under PYTHONUNBUFFERED, a write that fills the disk is cut short unseen.
    output = io.BufferedWriter(NamedOutput(_STDOUT, 1, "w", closefd=False))
    by_line = output.isatty() or getattr(sys.stdout, "write_through", False)
    sys.stdout = text(output, line_buffering=by_line)
    sys.stderr = text(_Messages(2, "w", closefd=False), line_buffering=True)


def _unwind_on_signals() -> None:
    """Unwinding, unlike the default, removes half-written and temporary files."""

    def out_of_time(*_: object) -> None:
        raise MosesReorderError("out of CPU time")

    interrupt = signal.default_int_handler
    for name, handler in (("SIGTERM", interrupt), ("SIGHUP", interrupt), ("SIGXCPU", out_of_time)):
        # One that is ignored, as under nohup, stays so.
        if hasattr(signal, name) and signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:
            signal.signal(signal.Signals[name], handler)


def _dispatch(words: Sequence[str]) -> int:
    if not words:
        raise UsageError("no command given; see 'moses-reorder --help'")
    if words[0] == "--version":
        print(f"moses-reorder {__version__}")
        return 0
    if words[-1] in ("-h", "--help") and (overview := _overview(words[:-1])):
        print(overview)
        return 0
    filters = plugins.names("filter")
    name, options = split_name(words, filters + plugins.names("command"))
    if name in filters:
        _run_filter(name, options)
        return 0
    command: type[plugins.Command] = plugins.load("command", name)
    parser = OptionParser(name, command)
    command.add_arguments(parser)
    return command().run(parser.parse_intermixed_args(options)) or 0


def _run_filter(name: str, options: Sequence[str]) -> None:
    line_filter, arguments = build_filter(name, options)
    unbuffered = arguments.unbuffered or (arguments.input == STANDARD_STREAM and sys.stdin.isatty())
    batches = read_batches(arguments.input, 0 if unbuffered else line_filter.batch_bytes)
    notes: Notes = Counter(f"times '{word}' was ignored" for word in arguments.ignored_flags)
    on_screen = arguments.output == STANDARD_STREAM and sys.stdout.isatty()
    with open_output(arguments.output) as output, Progress("lines", not on_screen) as progress:
        for lines in run(line_filter, batches, notes, 1 if unbuffered else arguments.jobs):
            output.write(encode_lines(lines))
            if unbuffered:
                output.flush()
            progress.advance(len(lines))
    print_notes(notes)


def _overview(group: Sequence[str]) -> str:
    """List all commands, or those of a group such as `rules`; empty if it is no group."""
    prefix = "".join(f"{word}." for word in group)
    sections, listed = [], []
    for kind, heading in (("filter", "Line filters, stdin to stdout"), ("command", "Commands")):
        names = [name for name in plugins.names(kind) if name.startswith(prefix)]
        rows = [f"  {name.replace('.', ' '):<23}{_summary(kind, name)}" for name in names]
        listed += names
        if rows:
            sections.append("\n".join([f"{heading}:", *rows]))
    usage = "usage: moses-reorder COMMAND [OPTIONS]    (COMMAND --help gives its options)"
    example = (
        f"moses-reorder {listed[0].replace('.', ' ')} --help" if group and listed else _EXAMPLE
    )
    return "\n\n".join([usage, *sections, f"Example:\n  {example}"]) if sections else ""


def _summary(kind: str, name: str) -> str:
    try:
        return (plugins.load(kind, name).__doc__ or "").partition("\n")[0]
    except MosesReorderError as error:
        return f"BROKEN: {error}"


def _fail(message: str, status: int = 1) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()
    print(f"ERROR: {message}", file=sys.stderr)
    return status


def _drop_output() -> None:
    """Keep Python's own last flush from waiting on the output, or complaining that it is gone."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
