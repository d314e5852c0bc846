"""One run of a script: its arguments, handles and special variables."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import BinaryIO, NoReturn
from weakref import WeakSet

from perl_compat.errors import PerlError, PerlRuntimeError
from perl_compat.runtime.batch import Batch
from perl_compat.runtime.reading import ArgumentFiles, ByteSource, Input
from perl_compat.runtime.scalars import Scalar, to_int, to_str
from perl_compat.runtime.strings import is_wide, utf8_bytes

MAX_CALL_DEPTH = 5000
_FILE_TESTS: dict[str, Callable[[bytes], Scalar]] = {
    "e": lambda path: True,
    "f": os.path.isfile,
    "d": os.path.isdir,
    "r": lambda path: os.access(path, os.R_OK),
    "s": lambda path: os.path.getsize(path) or "",
}


class Died(PerlRuntimeError):
    """A script's own `die`. `message` has one character for each byte of what Perl would print."""

    status = 255

    def __str__(self) -> str:
        return as_bytes(self.message).decode("utf-8", "replace").rstrip("\n")


class _Exit(BaseException):
    def __init__(self, status: int) -> None:
        self.status = status


def as_bytes(text: str) -> bytes:
    """What Perl writes for a string on a handle without a layer."""
    return (utf8_bytes(text) if is_wide(text) else text).encode("latin-1")


def refused_open(name: str) -> str | None:
    """What a two-argument `open` of this would do other than read a file."""
    name = name.strip()
    if name.startswith("|") or name.endswith("|"):
        return "running a command (a pipe in open)"
    if name.startswith((">", "+")):
        return "writing a file"
    return "duplicating a handle" if re.match(r"<\s*&", name) else None


class Output:
    def __init__(self, stream: BinaryIO, before: Output | None = None) -> None:
        self._text = io.TextIOWrapper(stream, "latin-1", "surrogatepass", newline="\n")
        self.write: Callable[[str], int] = self._text.write
        """Faster than `print`, for text that the handle's encoding is known to cover."""
        self.flush = self._text.flush
        self.autoflush = 0
        self._before = before

    def binmode(self, encoding: str = "") -> bool:
        self._text.reconfigure(encoding=encoding or "latin-1", errors="surrogatepass")
        return True

    def print(self, *items: Scalar) -> None:
        if self._before and self._before.autoflush:
            self._before.flush()
        for item in items:
            try:
                self.write(to_str(item))
            except UnicodeEncodeError:
                self.write(utf8_bytes(item))
        if self._before:
            self.flush()

    def print_batch(self, batch: Batch, end: str = "") -> None:
        try:
            self.write(batch.printed(end))
        except UnicodeEncodeError:
            self.print(*(line + end for line in batch.lines))

    def close(self) -> bool:
        self.flush()
        self.write = len
        return True

    def release(self) -> None:
        self._text.detach()


class Process:
    def __init__(
        self,
        arguments: Sequence[str],
        read: Callable[[int], bytes],
        stdout: BinaryIO,
        stderr: BinaryIO,
    ) -> None:
        self.name = "-"
        self.argv: list[Scalar] = [os.fsencode(item).decode("latin-1") for item in arguments]
        self.stdout = self.selected = Output(stdout)
        self.stderr = Output(stderr, before=self.stdout)
        self._read = read
        self._standard_input = ByteSource(self._flush_and_read)
        self.stdin = Input(self, "STDIN", self._standard_input)
        self.files = ArgumentFiles(self)
        self.last_read: Input | None = None
        self.separator: Scalar = "\n"
        self.field_separator: Scalar = None
        self.print_end: Scalar = None
        self.list_separator: Scalar = " "
        self.key_separator: Scalar = "\x1c"
        self.errno = 0
        self._end_blocks: list[Callable[[], None]] = []
        self._open_files: WeakSet[io.BufferedReader] = WeakSet()

    def _flush_and_read(self, size: int) -> bytes:
        # Flushing before any wait for input does all that $| is for, at far less cost.
        self.stdout.flush()
        return self._read(size)

    @property
    def line_number(self) -> int | None:
        return self.last_read.line_number if self.last_read else None

    @line_number.setter
    def line_number(self, number: Scalar) -> None:
        if self.last_read:
            self.last_read.line_number = to_int(number)

    @property
    def autoflush(self) -> int:
        return self.selected.autoflush

    @autoflush.setter
    def autoflush(self, wanted: Scalar) -> None:
        self.selected.autoflush = int(bool(to_int(wanted)))

    @property
    def os_error(self) -> str:
        return os.strerror(self.errno) if self.errno else ""

    def environment(self) -> dict[str, Scalar]:
        return {k.decode("latin-1"): v.decode("latin-1") for k, v in os.environb.items()}

    def use_utf8(self, streams: str = "IOE") -> None:
        handles: dict[str, Input | Output] = {"I": self.stdin, "O": self.stdout, "E": self.stderr}
        for letter in streams:
            handles[letter].binmode("utf-8")

    def print(self, handle: Output, *items: Scalar, end: Scalar = None) -> None:
        """`print` in a script that sets `$,` or `$\\`."""
        spaced = [part for item in items for part in (self.field_separator, item)]
        handle.print(*spaced[1:], self.print_end if end is None else end)

    def eof(self) -> bool:
        return not self.last_read or self.last_read.eof()

    def handle(self, name: str, value: Scalar = None) -> Input:
        """The handle in a variable; a closed one if there is none."""
        if isinstance(value, str):
            raise PerlRuntimeError("not supported: a handle that is named by a string")
        return value if isinstance(value, Input) else Input(self, name)

    def data(self, text: str, encoding: str = "") -> Input:
        return Input(self, "DATA", ByteSource(io.BytesIO(text.encode("latin-1")).read, encoding))

    def open(self, handle: Input, path: str, encoding: str = "", plain: bool = True) -> bool:
        """`plain` is false for the two-argument form, where the path may hold a mode."""
        count = handle.line_number
        handle.close()
        handle.line_number = count
        handle.source = (
            self._open_file(path, encoding) if plain else self.open_named(path, encoding)
        )
        return handle.source is not None

    def open_named(self, name: str, encoding: str) -> ByteSource | None:
        if construct := refused_open(name):
            raise PerlRuntimeError(f"not supported: {construct}")
        path = name.strip(" \t\r\n").removeprefix("<").lstrip(" \t")
        return self._standard_input if path == "-" else self._open_file(path, encoding)

    def _open_file(self, path: str, encoding: str) -> ByteSource | None:
        try:
            file = open(as_bytes(path), "rb")  # noqa: SIM115
        except (OSError, ValueError) as error:
            self.errno = getattr(error, "errno", 2)
            return None
        self._open_files.add(file)
        source = ByteSource(file.read1, encoding)
        source.close = file.close
        return source

    def test_file(self, letter: str, path: str) -> Scalar:
        if "\0" in path or not os.path.exists(as_bytes(path)):
            self.errno = 2
            return None
        return _FILE_TESTS[letter](as_bytes(path))

    def _placed(self, message: str, line: int) -> str:
        if message.endswith("\n"):
            return message
        message += f" at {self.name} line {line}"
        if self.last_read and self.line_number:
            unit = "line" if self.separator == "\n" else "chunk"
            message += f", <{self.last_read.name}> {unit} {self.line_number}"
        return message + ".\n"

    def warn(self, message: str, line: int) -> None:
        self.stderr.print(self._placed(message or "Warning: something's wrong", line))

    def die(self, message: str, line: int) -> NoReturn:
        error = Died(self._placed(message or "Died", line))
        error.status = self.errno or 255
        raise error

    def exit(self, status: int = 0) -> NoReturn:
        raise _Exit(status & 255)

    def at_end(self, block: Callable[[], None]) -> None:
        self._end_blocks.append(block)

    def run(self, main: Callable[[Process], None]) -> int:
        """Run the script and then its END blocks, and give its exit status."""
        status = 0
        failure: PerlError | None = None
        steps: list[Callable[[], None]] = [lambda: main(self)]
        try:
            while steps or self._end_blocks:
                try:
                    (steps or self._end_blocks).pop()()
                except _Exit as stop:
                    status = stop.status
                except RecursionError:
                    failure = PerlRuntimeError("subs are nested too deeply")
                except (MemoryError, OverflowError):
                    failure = PerlRuntimeError("out of memory")
                except PerlError as error:
                    failure = error
        finally:
            for file in self._open_files:
                file.close()
            self.stderr.release()
            self.stdout.release()
        if failure:
            raise failure
        return status


def run_as_command(
    main: Callable[[Process], None], arguments: Sequence[str] | None = None, name: str = ""
) -> int:
    """Run on the real standard streams, and end as Perl would."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_CALL_DEPTH))
    arguments = sys.argv[1:] if arguments is None else arguments
    name = name or sys.argv[0]
    stderr = sys.stderr.buffer if sys.stderr else io.BytesIO()
    try:
        with open(1, "wb", closefd=False) as stdout:
            return Process(arguments, partial(os.read, 0), stdout, stderr).run(main)
    except Died as error:
        stderr.write(as_bytes(error.message))
        return error.status
    except KeyboardInterrupt:
        return 130
    except (PerlError, OSError) as error:
        if isinstance(error, OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return 0
        problem = getattr(error, "strerror", None) or error
        stderr.write(f"ERROR: {name}: {problem}\n".encode(errors="backslashreplace"))
        return 255
