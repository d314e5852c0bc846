"""A whole Perl script: compile it, run it on streams, or use it as a filter of lines."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, BinaryIO

from perl_compat.compiler import compiled, depth_limits, load
from perl_compat.errors import PerlRuntimeError
from perl_compat.generate import Options, generate
from perl_compat.runtime.process import Process
from perl_compat.switches import Switches
from perl_compat.syntax.source import Source
from perl_compat.syntax.statements import Parser


class Script:
    """A compiled script. Each run starts afresh."""

    def __init__(
        self, python_source: str, name: str, args: Sequence[str], keeps_state: bool
    ) -> None:
        self.python_source = python_source
        """The module that runs, and that `perl-compat --port` prints."""
        self.name = name
        self.args = tuple(args)
        self.keeps_state = keeps_state
        """False only if what is printed for each line depends on that line alone."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Script, (self.python_source, self.name, self.args, self.keeps_state)

    @cached_property
    def main(self) -> Callable[[Process], None]:
        return load(self.python_source)

    def run(
        self,
        stdin: BinaryIO | None = None,
        stdout: BinaryIO | None = None,
        stderr: BinaryIO | None = None,
    ) -> int:
        """Run on binary streams, by default the standard ones, and give the exit status.

        A `die` raises `PerlRuntimeError`.
        """
        stdin = stdin or sys.stdin.buffer
        return self._run(getattr(stdin, "read1", stdin.read), stdout or sys.stdout.buffer, stderr)

    def _run(self, read: Callable[[int], bytes], stdout: BinaryIO, stderr: BinaryIO | None) -> int:
        process = Process(self.args, read, stdout, stderr or sys.stderr.buffer)
        try:
            return process.run(self.main)
        except PerlRuntimeError as error:
            error.file = error.file or self.name
            raise

    def apply_lines(self, lines: Iterable[str], read_ahead: int = 256) -> Iterator[str]:
        """The lines that the script prints for these, all without their ends.

        At most `read_ahead` lines are taken before the output for them is given.
        An exit status other than 0 raises `PerlRuntimeError`.
        """
        from perl_compat.pipe import pipe

        def run(read: Callable[[int], bytes], stdout: BinaryIO) -> None:
            if status := self._run(read, stdout, None):
                raise PerlRuntimeError(f"ended with status {status}", file=self.name)

        try:
            yield from pipe(run, lines, read_ahead)
        except UnicodeDecodeError:
            raise PerlRuntimeError("printed bytes that are not UTF-8", file=self.name) from None


def compile_script(
    source: str | bytes, *, name: str = "-", args: Sequence[str] = (), switches: Sequence[str] = ()
) -> Script:
    """Compile a script, or raise `PerlSyntaxError` or `UnsupportedError`.

    `args` become `@ARGV`; `switches` are Perl's own, such as `["-CS", "-p"]`.
    """
    text, chosen = Source(source, name), Switches(switches)
    chosen.read_shebang(text.text)
    names_arguments = any(word in text.text for word in ("@ARGV", "$ARGV[", "shift"))
    text.wrap(*chosen.wrapping())
    options = Options(chosen.utf8_streams, reads_files=bool(args) and not names_arguments)
    with depth_limits(text):
        parser = Parser(text)
        module = generate(parser, parser.program(), options)
        compiled(module.source)
    return Script(module.source, name, args, module.keeps_state)
