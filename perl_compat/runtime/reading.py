"""Handles for reading. Input is read and cut into lines a block at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import chain
from operator import length_hint
from typing import TYPE_CHECKING

from perl_compat.errors import PerlRuntimeError
from perl_compat.runtime.batch import Batch, split_lines
from perl_compat.runtime.scalars import to_str

if TYPE_CHECKING:
    from perl_compat.runtime.process import Process

BLOCK_BYTES = 1 << 14


def layer_encoding(layers: str) -> str | None:
    """The codec for I/O layers such as `:utf8`: empty for bytes, None if they are not supported."""
    layers = re.sub(r"^(?::?(?:raw|bytes))?", "", layers.lower().replace(" ", ""))
    if re.fullmatch(r":?(?:utf8|encoding\(utf-?8\))", layers):
        return "utf-8"
    if re.fullmatch(r":?encoding\((?:latin-?1|iso-8859-1)\)", layers):
        return "latin-1"
    return None if layers else ""


class ByteSource:
    """An open file, and what has been read from it but not yet used."""

    def __init__(self, read: Callable[[int], bytes], encoding: str = "") -> None:
        self._read = read
        self._pending = bytearray()
        self.encoding = encoding
        self.reader: Input | None = None
        self.close: Callable[[], None] = lambda: None

    def _more(self) -> bool:
        data = self._read(BLOCK_BYTES)
        self._pending += data
        return bool(data)

    def has_more(self) -> bool:
        return bool(self._pending) or self._more()

    def put_back(self, text: str) -> None:
        self._pending[:0] = self._encoded(text)

    def _encoded(self, text: str) -> bytes:
        return text.encode(self.encoding or "latin-1", "surrogatepass")

    def take(self, separator: str | None) -> str:
        """All the whole lines at hand; or one record, if they end in something else."""
        if separator == "":
            self._skip_newlines()
        ending = b"" if separator is None else self._encoded(separator or "\n\n")
        find = self._pending.rfind if separator == "\n" else self._pending.find
        start = 0
        while not ending or (end := find(ending, start)) < 0:
            start = max(len(self._pending) - len(ending), 0)
            if not self._more():
                end = len(self._pending)
                break
        data = self._pending[: end + len(ending)]
        try:
            text = data.decode(self.encoding or "latin-1", "surrogatepass")
        except UnicodeDecodeError as error:
            data = data[: data.rfind(b"\n", 0, error.start) + 1]
            if not data or separator != "\n":
                raise
            text = data.decode(self.encoding, "surrogatepass")
        del self._pending[: len(data)]
        if separator == "":
            self._skip_newlines()
        return text

    def _skip_newlines(self) -> None:
        while self.has_more() and self._pending[0] == ord("\n"):
            del self._pending[0]


class Input:
    def __init__(self, perl: Process, name: str, source: ByteSource | None = None) -> None:
        self.name = name
        self.source = source
        self._perl = perl
        self._records: Iterator[str] = iter(())
        self._separator: str | None = "\n"
        self._taken = 0

    @property
    def line_number(self) -> int:
        return self._taken - length_hint(self._records)

    @line_number.setter
    def line_number(self, number: int) -> None:
        self._taken += number - self.line_number

    def _unread(self) -> None:
        unused = list(self._records)
        self._taken -= len(unused)
        if self.source:
            self.source.put_back("".join(unused))

    def _next_file(self) -> bool:
        return False

    def _claim(self, source: ByteSource) -> ByteSource:
        """`<STDIN>` and `<>` may read the same source."""
        if source.reader and source.reader is not self:
            source.reader._unread()
        source.reader = self
        return source

    def _block(self) -> str:
        while True:
            try:
                text = self._claim(self.source).take(self._separator) if self.source else ""
            except UnicodeDecodeError:
                place = f"<{self.name}> line {self._taken + 1}"
                raise PerlRuntimeError(f"{place} is not UTF-8; convert the input") from None
            if text or not self._next_file():
                return text

    def _refill(self) -> bool:
        text = self._block()
        records = split_lines(text) if self._separator == "\n" else [text] if text else []
        # Slurping an empty file gives one empty record.
        if self._separator is None and not text and self.source and not self._taken:
            records = [""]
        self._taken += len(records)
        self._records = iter(records)
        return bool(records)

    def _start(self) -> None:
        self._perl.last_read = self
        if self._separator != self._perl.separator:
            self._unread()
            self._separator = self._perl.separator

    def readline(self) -> str | None:
        self._start()
        record = next(self._records, None)
        return next(self._records) if record is None and self._refill() else record

    def __iter__(self) -> Iterator[str]:
        """For a loop that touches no handle and leaves `$/` alone."""
        self._start()
        return chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[Iterator[str]]:
        while length_hint(self._records) or self._refill():
            yield self._records

    def batches(self) -> Iterator[Batch]:
        """All remaining lines, for a script that leaves `$/` alone."""
        self._start()
        self._unread()
        while text := self._block():
            ended = text.endswith("\n")
            self._taken += text.count("\n") + (not ended)
            yield Batch(text if ended else split_lines(text))

    def eof(self) -> bool:
        self._perl.last_read = self
        if length_hint(self._records):
            return False
        return not (self.source and self._claim(self.source).has_more())

    def binmode(self, encoding: str = "") -> bool:
        self._unread()
        if self.source:
            self._claim(self.source).encoding = encoding
        return self.source is not None

    def close(self) -> bool:
        self._unread()
        source, self.source, self._taken = self.source, None, 0
        if source:
            source.close()
        return source is not None


class ArgumentFiles(Input):
    """`<>`: each file named in `@ARGV`, or standard input if there is none."""

    def __init__(self, perl: Process) -> None:
        super().__init__(perl, "")
        self.file_name: str | None = None
        self.file_encoding = ""
        self.compiled_for_text: bool | None = None
        self._started = False

    def _next_file(self) -> bool:
        perl = self._perl
        if self.source:
            self.source.close()
        self.source = None
        if not self._started and not perl.argv:
            perl.argv.append("-")
        while perl.argv and not self.source:
            self._started = True
            name = self.file_name = to_str(perl.argv.pop(0))
            self.source = perl.open_named(name, self.file_encoding)
            if not self.source:
                perl.stderr.print(f"Can't open {name}: {perl.os_error}.\n")
            elif self.compiled_for_text not in (None, bool(self.source.encoding)):
                raise PerlRuntimeError(
                    f"not supported: <> on {name}, when files and standard input are decoded"
                    " differently; redirect the input, or add use open qw(:std :utf8)"
                )
        return self.source is not None

    def all_eof(self) -> bool:
        while self.eof():
            if not self._next_file():
                return True
        return False
