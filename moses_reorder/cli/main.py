"""`moses-reorder`: finds the command, runs it, and turns each failure into one ERROR line."""

from __future__ import annotations

import os
import signal
import sys
from collections import Counter
from collections.abc import Sequence

from moses_reorder import __version__, plugins
from moses_reorder.cli.report import Progress, print_notes
from moses_reorder.errors import MosesReorderError, UsageError
from moses_reorder.files import STANDARD_STREAM, encode_lines, open_output, read_batches
from moses_reorder.options import OptionParser, build_filter, split_name
from moses_reorder.stream import Notes, run


def main(argv: Sequence[str] | None = None) -> int:
    # Parallel work is done by processes; threads inside each would only compete.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Unwinding, unlike the default, removes half-written files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        return 0
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except MosesReorderError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        return _fail(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
    except MemoryError:
        return _fail("out of memory")
    except Exception as error:
        if os.environ.get("MOSES_REORDER_DEBUG"):
            raise
        return _fail(f"unexpected {error!r}; set MOSES_REORDER_DEBUG=1 to see where")
    return status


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
    sections = []
    for kind, heading in (("filter", "Line filters, stdin to stdout"), ("command", "Commands")):
        names = [name for name in plugins.names(kind) if name.startswith(prefix)]
        rows = [f"  {name.replace('.', ' '):<23}{_summary(kind, name)}" for name in names]
        if rows:
            sections.append("\n".join([f"{heading}:", *rows]))
    usage = "usage: moses-reorder COMMAND [OPTIONS]    (COMMAND --help gives its options)"
    return "\n\n".join([usage, *sections]) if sections else ""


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
    """Keep Python's own last flush from complaining about an output that is gone."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
