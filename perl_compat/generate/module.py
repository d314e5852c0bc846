"""A whole script as a Python module."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from perl_compat import runtime
from perl_compat.generate import handles, subs
from perl_compat.generate.code import as_str, quote, string
from perl_compat.generate.control import block, statements
from perl_compat.generate.flow import Knowledge
from perl_compat.generate.generator import Generator, in_void
from perl_compat.generate.loops import line_read
from perl_compat.generate.outline import Outline, statements_of
from perl_compat.generate.writer import Writer
from perl_compat.syntax.nodes import Node
from perl_compat.syntax.statements import Parser

_DOCSTRING = '''"""Ported from Perl by perl-compat.

Text that the script does not decode is a str with one character for each byte.
"""'''


class Module(NamedTuple):
    source: str
    keeps_state: bool


class Options(NamedTuple):
    utf8_streams: str = ""
    """Which of `IOE` (input, output, errors) are UTF-8, and `i` for files that are opened."""
    reads_files: bool = False
    """Whether `<>` is expected to read files rather than standard input."""
    timed: bool = False
    """Whether patterns obey the limit `TIMEOUT`, which the module's loader supplies."""


def generate(parser: Parser, program: Node, options: Options) -> Module:
    outline, knowledge = Outline(program, parser.source), Knowledge()
    while not knowledge.settled:
        knowledge.start_pass()
        generator = Generator(parser, outline, knowledge)
        module = _Pass(generator, program, options)
        source = module.source()
    return Module(source, module.keeps_state())


@in_void("yield")
def _yield(g: Generator, node: Node) -> None:
    """Not Perl: how a single rule hands back each line."""
    g.out.emit(f"yield {as_str(g.scalar(node[0]))}")


def _comments_above(nodes: list[Node], index: int) -> list[Node]:
    start = index
    while start and nodes[start - 1].kind == "comment" and not nodes[start - 1].flags:
        start -= 1
    return nodes[start:index]


def _comment_lines(comments: list[Node]) -> list[str]:
    out = Writer()
    for comment in comments:
        out.comment(comment.text)
    return out.lines


class _Pass:
    def __init__(self, g: Generator, program: Node, options: Options) -> None:
        self.g = g
        self.streams = "IOE" if g.parser.utf8_streams else options.utf8_streams.replace("i", "")
        g.utf8_files, g.reads_files = "i" in options.utf8_streams, options.reads_files
        g.timed = options.timed
        nodes = list(program.children)
        self.comments = {
            node: _comments_above(nodes, index)
            for index, node in enumerate(nodes)
            if node.kind == "sub"
        }
        first = next((i for i, node in enumerate(nodes) if node.kind != "comment"), len(nodes))
        self.header = [] if nodes[first:] and nodes[first].kind == "sub" else nodes[:first]
        moved = {*self.header, *(node for run in self.comments.values() for node in run)}
        self.body = [node for node in nodes if node not in moved]
        self.ends = [phase for phase in g.outline.phases if phase.text == "END"]
        top = statements_of(program)
        g.last_statement = top[-1] if top and not self.ends else None
        reads = ((node, line_read(node)) for node in top)
        g.line_loop = next((n for n, r in reads if r and r[1].text in ("STDIN", "ARGV")), None)

    def _main(self) -> list[str]:
        g = self.g
        for letter, name in zip("IOE", handles.STANDARD, strict=True):
            g.flow.write(name, handles.handle_kind(letter in self.streams))
        with g.out.function_body() as body:
            g.out.own = g.out.assigned
            for phase in g.outline.phases:
                if phase.text == "BEGIN":
                    block(g, phase[0])
            statements(g, self.body)
        return body

    def source(self) -> str:
        g = self.g
        subs.reserve_names(g)
        taken = {variable.name for variable in [*g.outline.homes, *g.outline.lasting]}
        topic = "topic" if "line" in taken else "line"
        for variable in g.outline.lasting:
            wanted = topic if variable.name == "_" else variable.name
            g.identifiers[variable] = g.names.new(wanted, lasting=True)
        main = self._main()
        outer: list[list[str]] = []
        inner: list[list[str]] = []
        for sub in g.outline.subs.values():
            functions = subs.definitions(g, sub)
            functions[0][:0] = _comment_lines(self.comments.get(sub, []))
            (inner if g.knowledge.get("inside main", sub) else outer).extend(functions)
        for phase in self.ends:
            name = g.names.new("end_block", lasting=True)
            inner.append(["@perl.at_end", *subs.function(g, phase, name, "void")])
        return self._assembled(outer, inner, main)

    def _assembled(self, outer: list[list[str]], inner: list[list[str]], main: list[str]) -> str:
        g, out = self.g, Writer()
        setup = [f"{name} = {start}" for name, start in g.setup.items()]
        if g.outline.specials & {"0", "die", "warn"}:
            name = os.fsencode(g.source.name or "-").decode("latin-1")
            setup.insert(0, f"perl.name = {string(name)}")
        if self.streams:
            setup.insert(0, f"perl.use_utf8({quote(self.streams)})")
        parts = [part for part in [setup, *inner, main] if part]
        out.suite("def main(perl):", [line for part in parts for line in [*part, ""]])
        constants = [f"{name} = {definition}" for definition, name in g.constants.items()]
        classes = [[f"class {name}(Exception):", "    pass"] for name in g.exceptions.values()]
        ending = ['if __name__ == "__main__":', "    raise SystemExit(run_as_command(main))"]
        definitions = "\n\n\n".join(map("\n".join, [*classes, *outer, out.lines, ending]))
        code = "\n".join([*constants, "", "", definitions] if constants else ["", definitions])
        used = sorted(set(re.findall(r"(?<![.\w])\w+(?=[()])", code)) & set(runtime.__all__))
        imports = f"from perl_compat.runtime import {', '.join(used)}"
        if len(imports) > 100:
            imports = (
                "from perl_compat.runtime import (\n" + "".join(f"    {n},\n" for n in used) + ")"
            )
        header = "\n".join(_comment_lines(self.header)).strip()
        return "\n\n".join(filter(None, [_DOCSTRING, header, imports, code])) + "\n"

    def keeps_state(self) -> bool:
        g = self.g
        return (
            not g.loops_over_lines
            or bool(g.knowledge.get("keeps state"))
            or "/" in g.outline.specials
            or "exit" in g.flow.writes(g.line_loop)
        )
