"""`while`, `for` and `foreach`, and the loop that reads lines."""

from __future__ import annotations

from contextlib import ExitStack

from perl_compat.generate import kinds
from perl_compat.generate.batches import try_batches
from perl_compat.generate.code import NONE, Code, negation
from perl_compat.generate.control import Loop, block, statements
from perl_compat.generate.generator import Generator, in_void
from perl_compat.generate.handles import line_kind, reader
from perl_compat.generate.iteration import iteration
from perl_compat.generate.outline import HASHES, undeclared
from perl_compat.generate.places import VariablePlace, container, declare, place
from perl_compat.generate.writer import has_code
from perl_compat.syntax.nodes import Node


def _body(g: Generator, loop: Loop, body: Node, test: Node) -> None:
    """Matches outlive a turn of a loop, unless it has a step or its test declares a variable."""
    scoped = loop.step or any(inner.kind == "my" for inner in test.walk())
    with loop.catching("next"), g.names.scope():
        if scoped:
            block(g, body)
        else:
            statements(g, body.children)
    if loop.step:
        block(g, loop.step)


def _rewind_name(g: Generator, node: Node) -> str:
    return g.local_name("rewind") if g.is_read((node, "next")) else ""


@in_void("foreach")
def _foreach(g: Generator, node: Node) -> None:
    rewind = _rewind_name(g, node)
    with g.match_scope(node, rewind), iteration(g, node, node[0], node[1]) as loop:
        loop.rewind = rewind
        _body(g, loop, node[2], Node("list", 0))


@in_void("for")
def _three_part(g: Generator, node: Node) -> None:
    if node[0]:
        g.effect(node[0])
    g.effect(node[1])


def line_read(node: Node) -> tuple[Node, Node] | None:
    """The variable and the handle in `while (defined($line = <F>))`."""
    test = node[0].bare() if node.kind == "while" and node.flags != "do" else node
    if not test.calls("defined") or (read := test[0].bare()).kind != "assign":
        return None
    if read.text == "=" and read[1].kind == "readline" and undeclared(read[0]).variable:
        return (read[0], read[1][0]) if undeclared(read[0]).kind == "scalar" else None
    return None


@in_void("while")
def _while(g: Generator, node: Node) -> None:
    loop = Loop(g, node)
    with ExitStack() as stack:
        if not node.flags:
            loop.rewind = _rewind_name(g, node)
            stack.enter_context(g.match_scope(node, loop.rewind))
        if _each_loop(g, loop) or _line_loop(g, loop):
            return
        with loop.running():
            with g.out.captured() as lines:
                if node.flags == "do":
                    block(g, node[1])
                test = g.test(node[0]) if node[0] else Code("True", kinds.BOOL)
            with g.out.block("while True:" if has_code(lines) else f"while {test}:"):
                if has_code(lines):
                    g.out.emit(*lines)
                    g.emit_if(negation(test), ["break"])
                g.assume(test, True)
                if node.flags != "do":
                    _body(g, loop, node[1], node[0])


def _each_loop(g: Generator, loop: Loop) -> bool:
    test = loop.node[0].bare()
    test = test[0].bare() if test.calls("defined") else test
    if test.kind != "assign" or not test[1].calls("each") or not test[1].children:
        return False
    if test[1][0].bare().kind not in HASHES or any(
        undeclared(target).kind != "scalar" for target in test[0].items()
    ):
        return False
    # Perl's next loop over the hash would go on from where this one stopped.
    for inner in loop.node[1].walk():
        if inner.kind == "return" or (
            inner.kind == "jump" and (inner.flags or inner.text == "last")
        ):
            raise g.refuse("leaving an each loop early; loop over keys", inner)
    table = container(g, test[1][0].bare(), creating=True)
    pair = (
        Code(g.local_name("pair_key"), table.key_kind),
        Code(g.local_name("pair_value"), table.kind),
    )
    with loop.running(), g.out.block(f"for {pair[0]}, {pair[1]} in list({table.code}.items()):"):
        for target, value in zip(test[0].items(), [*pair, NONE], strict=False):
            place(g, target).set(value)
        _body(g, loop, loop.node[1], test)
    for target in test[0].items():
        if target.kind != "my":
            place(g, target).set(NONE)
    return True


def _line_loop(g: Generator, loop: Loop) -> bool:
    node = loop.node
    read = line_read(node)
    if not read or "input" in g.flow.writes(node):
        return False
    target, variable = read[0], undeclared(read[0]).variable
    if variable is None or variable in g.aliases or target.kind == "state":
        return False
    handle = reader(g, read[1])
    if target.kind == "my":
        declare(g, variable)
    line = VariablePlace(g, variable)
    kind = line_kind(handle)
    outlives = target.kind != "my" and node is not g.last_statement
    g.loops_over_lines |= node is g.line_loop
    if try_batches(g, node, handle, line, kind):
        if outlives:
            line.set(NONE)
        return True
    with loop.running(kinds.STALE if node is g.line_loop else 0):
        with g.out.block(f"for {line.name} in {handle}:"):
            line.holds(kind)
            _body(g, loop, node[1], node[0])
        if outlives:
            with g.out.block("else:"):
                line.set(NONE)
    return True
