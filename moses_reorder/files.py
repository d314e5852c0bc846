"""Lines of UTF-8 in, whole files out: the input and output half of the stream contract."""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BufferedWriter, FileIO
from itertools import chain, islice, zip_longest
from typing import Any, BinaryIO, cast

from moses_reorder.errors import InputError, UsageError

Path = str | os.PathLike[str]

STANDARD_STREAM = "-"
MAX_LINE_BYTES = 1 << 20
BATCH_BYTES = 1 << 18

_OPEN_FILES = "/proc/self/fd"
_BARE_CR = "its lines end in a bare CR, so Moses would see one line; convert with: tr '\\r' '\\n'"

# Two readers would each get some of its lines.
_being_read: set[object] = set()


def describe(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    """Open a file for bytes. `-` is standard input, and a name ending in .gz is unzipped."""
    if path == STANDARD_STREAM:
        if sys.stdin in _being_read:
            raise UsageError("only one of the files can be standard input")
        _being_read.add(stdin := sys.stdin)
        try:
            yield stdin.buffer
        finally:
            _being_read.remove(stdin)
    elif _is_gzip(path):
        import gzip

        try:
            with open(path, "rb") as raw, gzip.open(raw) as unzipped:
                if not raw.peek(1):  # The module would take this for a file of no lines.
                    raise EOFError("it is empty")
                yield cast(BinaryIO, unzipped)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"not a whole gzip file ({error})", file=describe(path)) from None
    else:
        with open(path, "rb") as stream:
            yield stream


def read_batches(
    path: Path, batch_bytes: int = BATCH_BYTES, max_line_bytes: int = MAX_LINE_BYTES
) -> Iterator[list[str]]:
    """Yield a file's lines, without line ends, in batches; one at a time if `batch_bytes` is 0."""
    name = describe(path)
    lines_read = 0
    with open_input(path) as stream:
        while True:
            head = _read_up_to(min(batch_bytes, max_line_bytes), stream)
            block = head + stream.readline(max_line_bytes + 2)
            if not block:
                return
            last_start = head.rfind(b"\n") + 1
            if lines_read == 0 and b"\n" not in block and b"\r" in block.rstrip(b"\r"):
                raise InputError(_BARE_CR, 1, name)
            if len(block[last_start:].removesuffix(b"\n").removesuffix(b"\r")) > max_line_bytes:
                problem = f"over {max_line_bytes >> 20} MiB long; put one sentence on each line"
                raise InputError(problem, lines_read + head.count(b"\n") + 1, name)
            lines = _decode(block, lines_read, name)
            lines_read += len(lines)
            if lines:
                yield lines


def _read_up_to(size: int, stream: Any) -> bytes:
    """`read` would loop in C, and leave a Ctrl-C between two pieces unseen until more came."""
    pieces = []
    while size and (piece := stream.read1(size)):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def _decode(block: bytes, lines_before: int, name: str) -> list[str]:
    try:
        text = block.decode("utf-8" if lines_before else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = lines_before + error.object.count(b"\n", 0, error.start) + 1
        remedy = "unzip it if it is compressed, or convert it with: iconv -f ENCODING -t UTF-8"
        raise InputError(f"not UTF-8; {remedy}", line, name) from None
    if text and not text.endswith("\n"):
        text += "\n"
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    return text.split("\n")[:-1]


def read_lines(path: Path) -> Iterator[str]:
    """Yield a file's lines without their ends. Only LF ends a line."""
    return chain.from_iterable(read_batches(path))


def read_parallel(paths: Sequence[Path]) -> Iterator[tuple[str, ...]]:
    """Yield line-aligned files row by row; unequal lengths are an error that gives each count."""
    return zip_lines([read_lines(path) for path in paths], [describe(path) for path in paths])


def zip_lines(sides: Sequence[Iterable[Any]], names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Like `zip`, but sides of unequal length are an error that names each with its count."""
    rows = zip_longest(*sides)
    for complete, row in enumerate(rows):
        if None in row:
            counts = [complete] * len(sides)
            for rest in chain([row], rows):
                counts = [n + (line is not None) for n, line in zip(counts, rest, strict=True)]
            listing = ", ".join(f"{name} has {n}" for name, n in zip(names, counts, strict=True))
            raise InputError(f"the line counts differ: {listing}")
        yield row


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears whole or not at all. `-` is standard output; .gz is zipped."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif _is_gzip(path):
        import gzip

        # No name or time in the header, so the same content gives the same bytes.
        with _replacing(path) as raw, gzip.GzipFile("", "wb", 4, raw, mtime=0) as zipped:
            yield cast(BinaryIO, zipped)
    else:
        with _replacing(path) as raw:
            yield raw


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a pipe must be written to, not replaced.
        with BufferedWriter(NamedOutput(path, path, "w")) as stream:
            yield stream
        return
    target = os.path.realpath(path)
    partial = f"{target}.{os.urandom(4).hex()}.part"
    try:
        nameless = _open_nameless(os.path.dirname(target))
        with BufferedWriter(NamedOutput(path, nameless or partial, "x")) as stream:
            with suppress(FileNotFoundError):
                os.chmod(nameless or partial, os.stat(target).st_mode)
            yield stream
            stream.flush()
            if nameless:
                # Without a descriptor Python would call link(2), which does not follow the link.
                os.link(f"{_OPEN_FILES}/{nameless}", partial, src_dir_fd=nameless)
        os.replace(partial, target)
    except OSError as error:
        if partial in (error.filename, error.filename2):
            error.filename, error.filename2 = os.fspath(path), None
        raise
    finally:
        with suppress(OSError):
            os.unlink(partial)


def _open_nameless(folder: str) -> int | None:
    """Where Linux allows it, a file that leaves nothing behind even if the process is killed."""
    if sys.platform == "linux" and os.path.isdir(_OPEN_FILES):
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


class NamedOutput(FileIO):
    """A file whose write errors, such as a full disk, name it as the user does."""

    def __init__(self, path: Path, file: Path | int, mode: str, closefd: bool = True) -> None:
        super().__init__(file, mode, closefd)
        self._path = path

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            error.filename = os.fspath(self._path)
            raise


def encode_lines(lines: Sequence[str]) -> bytes:
    return ("\n".join(lines) + "\n").encode() if lines else b""


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write lines, each ended by LF, to a file that appears whole or not at all."""
    remaining = iter(lines)
    with open_output(path) as stream:
        while batch := list(islice(remaining, 4096)):
            stream.write(encode_lines(batch))


def _is_gzip(path: Path) -> bool:
    return os.fspath(path).lower().endswith(".gz")
