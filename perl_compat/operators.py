"""One pattern, or one `s///` or `tr///` statement, applied to ordinary Python strings."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import methodcaller
from typing import Any

from perl_compat.compiler import compiled, depth_limits, load
from perl_compat.errors import PerlRuntimeError
from perl_compat.generate import Options, generate
from perl_compat.generate.matches import ranges_of
from perl_compat.generate.patterns import checked, groups_used, pattern_flags
from perl_compat.generate.shortcuts import is_plain, shortcut, template_of
from perl_compat.runtime import Transliteration, utf8_bytes
from perl_compat.runtime.batch import Batch
from perl_compat.runtime.matching import Match, Pattern
from perl_compat.runtime.process import Process, as_bytes
from perl_compat.runtime.reading import Input
from perl_compat.syntax.nodes import ABSENT, Node
from perl_compat.syntax.scanner import Scanner
from perl_compat.syntax.source import Source, readable
from perl_compat.syntax.statements import Parser

_LINES_AT_ONCE = 1000


class CompiledPattern:
    """A Perl pattern without variables, for decoded text."""

    def __init__(self, source: str, flags: str = "") -> None:
        self.source = source
        self.flags = flags
        self._pattern = Pattern(source, flags, unicode=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledPattern, (self.source, self.flags)

    @property
    def names(self) -> dict[str, tuple[int, ...]]:
        """The numbers of the groups that bear each name."""
        return self._pattern.translation.names

    def search(self, text: str) -> Match | None:
        """`m//`."""
        return self._pattern.search(text)

    def find_all(self, text: str) -> list[str | None]:
        """`m//g` in list context."""
        return self._pattern.find_all(text)

    def split(self, text: str, limit: int = 0) -> list[str | None]:
        return self._pattern.split(text, limit)


def compile_pattern(source: str, flags: str = "") -> CompiledPattern:
    """Compile what stands between the slashes of `m//`. `$` and `@` name no variables."""
    return CompiledPattern(source, flags)


class _Direct:
    """A statement with no variables, which needs no generated code."""

    def __init__(self, source: Source, node: Node, utf8: bool, timeout: float | None) -> None:
        self.apply: Callable[[str], str]
        if node.kind == "transliterate":
            table = Transliteration(ranges_of(node[1]), ranges_of(node[2]), node.flags)
            self.apply, self._change = table.apply, methodcaller("translate", table)
            return
        template, everywhere = template_of(node[2]) or "", "g" in node.flags
        known = checked(source, node[1], pattern_flags(node), utf8, groups_used(node))
        pattern = Pattern(known.source, known.flags, utf8, timeout, known.groups_read)
        plan = shortcut(pattern, template, everywhere)
        self.apply = partial(pattern.sub, template, count=int(not everywhere))
        self._change = methodcaller(plan.method, *plan.arguments)

    def apply_lines(self, lines: list[str]) -> list[str]:
        results: list[str] = []
        for start in range(0, len(lines), _LINES_AT_ONCE):
            batch = Batch(lines[start : start + _LINES_AT_ONCE], ended=False)
            self._change(batch)
            results += batch.lines
        return results


class _Generated(Input):
    """Runs `while (<STDIN>) { STATEMENT; yield }`, and is the STDIN of that loop."""

    def __init__(self, python_source: str, timeout: float | None) -> None:
        self._process = Process([], io.BytesIO().read, io.BytesIO(), io.BytesIO())
        super().__init__(self._process, "STDIN")
        self._process.stdin = self._process.last_read = self
        self._main = load(python_source, timeout)
        self._results: Iterator[str] | None = None
        self._line = ""

    def __iter__(self) -> Iterator[str]:
        return iter(lambda: self._line, None)

    def apply(self, text: str) -> str:
        self._line = text
        self._taken += 1
        # An exception ends the generator, so the next line needs a new one.
        results, self._results = self._results or self._main(self._process), None
        changed = next(results)
        self._results = results
        return changed

    def apply_lines(self, lines: list[str]) -> list[str]:
        return list(map(self.apply, lines))


class Substitution:
    """One `s///`, `tr///` or `y///` statement."""

    def __init__(self, code: str, utf8: bool = True) -> None:
        self.code = code
        self.utf8 = utf8
        self.keeps_state = False
        """Whether the result for a line may depend on the lines before it."""
        self._source = Source(code)
        self._python_source = ""
        self._runners: dict[float | None, _Direct | _Generated] = {}
        parser = Parser(self._source)
        parser.pragmas = frozenset(["utf8"] * utf8)
        with depth_limits(self._source):
            self._node = _only_operator(parser)
            if is_plain(self._node):
                self._runner(None)
            else:
                options = Options("I" * utf8, timed=True)
                module = generate(parser, _as_generator(parser, self._node), options)
                self._python_source, self.keeps_state = module
                compiled(module.source)

    def __reduce__(self) -> tuple[Any, ...]:
        return Substitution, (self.code, self.utf8)

    @property
    def pattern_source(self) -> str:
        """The pattern, or the search list of `tr`, as it is written."""
        scanner = Scanner(self._source)
        scanner.position = self._node.at
        scanner.match("s|tr|y")
        return readable(scanner.quoted().text)

    def _runner(self, timeout: float | None) -> _Direct | _Generated:
        if timeout not in self._runners:
            self._runners[timeout] = (
                _Generated(self._python_source, timeout)
                if self._python_source
                else _Direct(self._source, self._node, self.utf8, timeout)
            )
        return self._runners[timeout]

    def apply(self, text: str, timeout: float | None = None) -> str:
        """Raises TimeoutError if a search takes more than `timeout` seconds."""
        runner = self._runner(timeout)
        return runner.apply(text) if self.utf8 else _decoded(runner.apply(utf8_bytes(text)))

    def apply_lines(self, lines: Iterable[str], timeout: float | None = None) -> list[str]:
        """`apply` for each line, but faster."""
        runner = self._runner(timeout)
        if self.utf8:
            return runner.apply_lines(list(lines))
        return list(map(_decoded, runner.apply_lines(list(map(utf8_bytes, lines)))))


def _decoded(raw: str) -> str:
    try:
        return as_bytes(raw).decode()
    except UnicodeDecodeError:
        raise PerlRuntimeError("a substitution on bytes left text that is not UTF-8") from None


def _only_operator(parser: Parser) -> Node:
    if parser.next_word() not in ("s", "tr", "y"):
        raise parser.unexpected("s///, tr/// or y///")
    node = parser.term()
    parser.take(";")
    parser.skip()
    if parser.ahead():
        raise parser.unexpected("the end of the line")
    if "r" in node.flags:
        raise parser.refuse("the flag /r in a rule, where it would change nothing", node.at)
    for inner in node.walk():
        if inner.kind in ("print", "readline", "handle", "phase") or inner.calls(
            "exit", "open", "warn", "eof", "eof()"
        ):
            raise parser.refuse("input, output or exit inside a rule", inner.at)
    return node


def _as_generator(parser: Parser, node: Node) -> Node:
    line = parser.topic(0)
    read = Node("assign", 0, line, Node("readline", 0, Node("handle", 0, text="STDIN")), text="=")
    body = Node("block", 0, node, Node("yield", 0, line))
    loop = Node(
        "while",
        0,
        Node("builtin", 0, read, text="defined"),
        Node("block", 0, Node("bare", 0, body)),
        ABSENT,
    )
    return Node("block", 0, loop)


def compile_substitution(code: str, *, utf8: bool = True) -> Substitution:
    """Compile one statement, which may end in `;` and a comment.

    With `utf8` it works on characters, as under `perl -CS -Mutf8`; without, on UTF-8 bytes.
    """
    return Substitution(code, utf8)
