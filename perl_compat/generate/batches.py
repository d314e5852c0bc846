"""A loop that only changes each line and prints it is run on many lines at once."""

from __future__ import annotations

from collections.abc import Sequence

from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.code import Code, call, negation
from perl_compat.generate.functions import rules_for
from perl_compat.generate.generator import Generator
from perl_compat.generate.handles import writer
from perl_compat.generate.matches import (
    changed_kind,
    literal_kind,
    shortcut_arguments,
    shortcut_for,
    table_of,
)
from perl_compat.generate.outline import statements_of
from perl_compat.generate.patterns import pattern_code
from perl_compat.generate.places import SpecialPlace, VariablePlace
from perl_compat.generate.shortcuts import is_plain
from perl_compat.syntax.nodes import ABSENT, Node

_STEADY = ("scalar", "string", "number", "binary", "logical", "not", "list")
_HARMLESS_OPERATORS = ("eq", "ne", "==", "!=", "<", ">", "<=", ">=")


class _BatchLoop:
    def __init__(self, g: Generator, line: VariablePlace, kind: int) -> None:
        self.g, self.line, self.kind = g, line, kind
        self.name = ""

    def is_line(self, node: Node) -> bool:
        return node.bare().kind == "scalar" and node.bare().variable is self.line.variable

    def is_recased(self, node: Node) -> bool:
        return node.calls("lc", "uc") and len(node.children) == 1 and self.is_line(node[0])

    def is_steady(self, test: Node) -> bool:
        """Whether a condition comes out the same for every line."""
        return all(
            node.kind in _STEADY
            and (node.kind != "scalar" or (node.variable and not self.is_line(node)))
            and (node.kind != "binary" or node.text in _HARMLESS_OPERATORS)
            for node in test.walk()
        )

    def fits(self, node: Node) -> bool:
        if node.kind in ("block", "absent"):
            return all(map(self.fits, statements_of(node)))
        if node.kind == "if":
            return self.is_steady(node[0]) and self.fits(node[1]) and self.fits(node[2])
        if node.kind == "assign":
            return node.text == "=" and self.is_line(node[0]) and self.is_recased(node[1])
        if node.calls("chomp", "chop"):
            return len(node.children) == 1 and self.is_line(node[0])
        if node.kind not in ("substitute", "transliterate") or not self.is_line(node[0]):
            return False
        return "r" not in node.flags and is_plain(node)

    def printed(self, prints: Sequence[Node]) -> tuple[Node, str] | None:
        """The line as it is printed, and the ASCII text that follows it."""
        parts: list[Node] = []
        for node in prints:
            if node.text == "printf" or node[0].text not in ("", "STDOUT"):
                return None
            for item in Node("list", node.at, *node.children[1:]).items():
                parts += item.children if item.kind == "concat" else [item]
            parts += [Node("string", node.at, text="\n")] * (node.text == "say")
        if not parts or not (self.is_line(parts[0]) or self.is_recased(parts[0])):
            return None
        if any(part.kind != "string" or not part.text.isascii() for part in parts[1:]):
            return None
        return parts[0], "".join(part.text for part in parts[1:])

    def emit(self, method: str, *arguments: Code | str) -> None:
        self.g.out.emit(call(f"{self.name}.{method}", 0, *arguments).text)

    def recase(self, node: Node) -> None:
        rules = rules_for(node, self.kind)
        change = call(node.text, 0, "text", *python.unicode_argument(rules))
        self.emit("each" if rules is None else "whole", f"lambda text: {change}")
        self.kind |= kinds.TEXT if rules and self.kind & kinds.BYTES else 0

    def write(self, node: Node) -> None:
        g = self.g
        if node.kind in ("block", "absent"):
            for child in node.children:
                self.write(child)
        elif node.kind == "comment":
            g.out.comment(node.text, trailing=bool(node.flags))
        elif node.kind == "if":
            test = g.test(node[0]) if node.text == "if" else negation(g.test(node[0]))
            g.emit_if(
                test, *g.branches(test, lambda: self.write(node[1]), lambda: self.write(node[2]))
            )
        elif node.kind == "assign":
            self.recase(node[1])
        elif node.calls("chomp", "chop"):
            self.emit(node.text)
        elif node.kind == "transliterate":
            self.emit("translate", table_of(g, node))
        elif node.kind == "substitute":
            pattern = pattern_code(g, node, node[1], self.kind)
            plan = shortcut_for(g, node, pattern)
            assert plan  # Nothing in the loop reads a match, and its end forgets them.
            self.emit(plan.method, *shortcut_arguments(g, node, pattern, plan))
        if node.kind in ("substitute", "transliterate"):
            self.kind = changed_kind(Code("", self.kind), literal_kind(node[2]))


def try_batches(g: Generator, node: Node, handle: Code, line: VariablePlace, kind: int) -> bool:
    loop = _BatchLoop(g, line, kind)
    body = [*node[1].children, *node[2].children]
    start = next((index for index, inner in enumerate(body) if inner.kind == "print"), len(body))
    changes = Node("block", node.at, *body[:start])
    prints = statements_of(Node("block", node.at, *body[start:]))
    specials = g.outline.specials
    if node.flags or specials & {"/", ",", "select"} or not loop.fits(changes):
        return False
    if any(inner.kind != "print" for inner in prints) or not (printed := loop.printed(prints)):
        return False
    if "\\" in specials and (len(prints) > 1 or prints[0].text == "say"):
        return False
    loop.name = g.local_name("lines")
    with g.flow.watching(node), g.out.block(f"for {loop.name} in {handle}.batches():"):
        loop.write(changes)
        if loop.is_recased(printed[0]):
            loop.recase(printed[0])
        end = python.string(printed[1])
        if "\\" in specials:
            end = python.concatenation([end, SpecialPlace(g, "\\").get()])
        ends = [] if end.constant == "" else [end]
        g.out.emit(call(f"{writer(g, ABSENT)}.print_batch", 0, loop.name, *ends).text)
    return True
