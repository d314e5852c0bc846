"""Blocks, conditions, `local`, and jumps out of loops."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from perl_compat.generate import kinds
from perl_compat.generate.code import NONE, Code, as_test, list_of, negation
from perl_compat.generate.flow import MATCH
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_test, in_void
from perl_compat.generate.outline import LOOPS, statements_of
from perl_compat.generate.places import Place, place
from perl_compat.syntax.nodes import ABSENT, Node


class Sink:
    """Where the value of a block's last statement goes."""

    def __init__(self, g: Generator, context: str, deliver: Callable[[Code], None]) -> None:
        self.g, self.context, self.deliver = g, context, deliver

    def take(self, node: Node) -> None:
        if self.context == "void":
            self.g.effect(node)
        else:
            self.deliver(self.g.items(node) if self.context == "list" else self.g.scalar(node))

    def take_scalar(self, value: Code | None) -> None:
        if self.context == "list":
            self.deliver(list_of(value) if value else list_of())
        elif self.context == "scalar":
            self.deliver(value or NONE)


class Loop:
    """A Python loop. `next` and `last` become exceptions where `continue` and `break` won't do."""

    def __init__(self, g: Generator, node: Node) -> None:
        self.g, self.node = g, node
        self.is_target = node.kind in ("while", "foreach", "bare") and not node.flags
        self.step = node[-1] if node.kind in ("while", "foreach") else ABSENT
        self.localized = False
        self.rewind = ""

    def exception(self, word: str) -> str:
        name = f"{word.title()}{self.node.text.title() or 'Loop'}"
        return self.g.exception((self.node, word), name)

    @contextmanager
    def catching(self, word: str) -> Iterator[None]:
        if not self.g.knowledge.get("raises", (self.node, word)):
            yield
            return
        with self.g.out.block("try:"), self.g.flow.repeated((self.node, word)):
            yield
        self.g.out.suite(f"except {self.exception(word)}:", [])

    @contextmanager
    def running(self, mark: int = 0) -> Iterator[None]:
        self.g.loops.append(self)
        with self.catching("last"), self.g.flow.repeated(self.node, mark):
            yield
        self.g.loops.pop()


@in_scalar("jump")
def _jump(g: Generator, node: Node) -> Code:
    targets = [loop for loop in g.loops if loop.is_target and node.flags in ("", loop.node.text)]
    if not targets:
        raise g.refuse(f"{node.text} {node.flags}".strip() + " with no such loop around it", node)
    loop = targets[-1]
    if node.text == "last" and loop.node is g.line_loop:
        g.knowledge.add("keeps state")
    step = loop.step if node.text == "next" else ABSENT
    if node.text == "next" and g.kept_matches and not step:
        # Perl's next also goes back to the match from before the loop.
        g.knowledge.add(("writes", loop.node), MATCH, g.knowledge.bit((loop.node, "next")))
        if loop.rewind:
            g.out.emit(f"{loop.rewind}()")
    # A copy of the step can stand here only if it sees nothing that the body has changed.
    sees_body = loop.localized or any(
        inner.kind in ("call", "jump", "my") or _reads_match(inner) for inner in step.walk()
    )
    if loop is not g.loops[-1] or (step and sees_body):
        g.knowledge.add("raises", (loop.node, node.text))
        g.out.emit(f"raise {loop.exception(node.text)}")
    else:
        if step:
            block(g, step)
        g.out.emit("continue" if node.text == "next" else "break")
    g.flow.reachable = False
    return Code("None")


def _reads_match(node: Node) -> bool:
    return node.kind in ("match", "substitute") or (
        node.kind in ("scalar", "array", "hash") and not node.variable
    )


def _localized(node: Node) -> list[Node]:
    targets = (node[0] if node.kind == "assign" and node.text == "=" else node).items()
    return targets if all(target.kind == "local" for target in targets) else []


@contextmanager
def restored(g: Generator, target: Place) -> Iterator[None]:
    """Give a place its old value back however the code inside ends."""
    saved = g.store(target.get(), "saved")
    with g.out.block("try:"):
        yield
    with g.out.block("finally:"):
        target.set(saved)


def _localize(g: Generator, node: Node, rest: ExitStack) -> None:
    targets = [local[0] for local in _localized(node)]
    for target in targets:
        if (
            target.kind != "scalar"
            or target.text == "."
            or (target.variable and target.variable.lexical)
        ):
            raise g.refuse("local on anything but a package scalar", target)
        rest.enter_context(restored(g, place(g, target)))
    for loop in g.loops:
        loop.localized = True
    if node.kind == "assign":
        left = Node("list", node.at, *targets) if node[0].kind == "list" else targets[0]
        g.effect(Node("assign", node.at, left, node[1], text="="))
    else:
        for target in targets:
            place(g, target).set(NONE)


def statements(g: Generator, nodes: Sequence[Node], sink: Sink | None = None) -> None:
    last = (statements_of(Node("block", 0, *nodes)) or [ABSENT])[-1]
    with ExitStack() as rest:
        for node in nodes:
            if node.kind == "comment":
                if node.text or g.out.lines:
                    g.out.comment(node.text, trailing=bool(node.flags))
            elif _localized(node):
                _localize(g, node, rest)
                if node is last and sink:
                    sink.take(Node("list", node.at, *(local[0] for local in _localized(node))))
            elif node.kind not in ("sub", "phase"):
                declares = any(inner.kind == "my" for inner in node.walk("block"))
                with ExitStack() if declares and node.kind not in LOOPS else g.names.scope():
                    _statement(g, node, sink if node is last else None)
        if sink and not last:
            sink.take_scalar(None)


def _statement(g: Generator, node: Node, sink: Sink | None) -> None:
    _prepare_conditional_my(g, node)
    if sink is None or sink.context == "void":
        g.effect(node)
    elif node.kind == "if":
        _conditional(g, node, sink)
    elif node.kind == "bare" and not any(inner.kind == "jump" for inner in node.walk()):
        block(g, node[0], sink)
    elif node.kind in (*LOOPS, "bare", "return"):
        g.effect(node)
        if g.flow.reachable:
            sink.take_scalar(None)
    else:
        sink.take(node)


def _prepare_conditional_my(g: Generator, statement: Node) -> None:
    """Where a `my` may be skipped, its variable keeps a value from some earlier time."""
    for node in statement.walk("block"):
        if node.kind in ("logical", "ternary"):
            for branch in node.children[1:]:
                for inner in branch.walk("block"):
                    if inner.kind == "my" and statement.kind not in ("if", "while"):
                        raise g.refuse("my in a part of an expression that may be skipped", inner)
                    if inner.kind == "my" and inner[0].variable:
                        g.effect(inner)
                        g.predeclared.add(inner[0].variable)


def block(g: Generator, node: Node, sink: Sink | None = None) -> None:
    if node.flags == "unscoped":
        statements(g, node.children, sink)
        return
    with g.names.scope(), g.match_scope(node):
        statements(g, node.children, sink)


@in_void("if")
def _conditional(g: Generator, node: Node, sink: Sink | None = None) -> None:
    # With no branch to take, the statement's value is that of its condition.
    value = g.pin(g.scalar(node[0])) if sink and not node[2] else None
    test = as_test(value) if value else g.test(node[0])
    if node.text == "unless":
        test = negation(test)

    def otherwise() -> None:
        if node[2].kind == "if":
            _conditional(g, node[2], sink)
        elif node[2]:
            block(g, node[2], sink)
        elif sink:
            sink.take_scalar(value)

    g.emit_if(test, *g.branches(test, lambda: block(g, node[1], sink), otherwise))


@in_void("bare")
def _bare_block(g: Generator, node: Node) -> None:
    if not any(inner.kind == "jump" for inner in node.walk()):
        block(g, node[0])
        return
    loop = Loop(g, node)
    with loop.running(), g.out.block("for _ in range(1):"), loop.catching("next"):
        block(g, node[0])


def _only_expression(g: Generator, node: Node) -> Node:
    """The one expression in a `do` block, if nothing else is needed to run it."""
    body = statements_of(node[0])
    if len(body) != 1 or body[0].kind in (*LOOPS, "if", "bare") or _localized(body[0]):
        return ABSENT
    return ABSENT if g.is_read(node[0]) else body[0]


def _block_value(g: Generator, node: Node, context: str) -> Code:
    if expression := _only_expression(g, node):
        with g.match_scope(node[0]):
            return g.items(expression) if context == "list" else g.scalar(expression)
    result = Code(g.local_name("result"))

    def deliver(value: Code) -> None:
        g.out.assign(result.text, value)
        result.kind |= value.kind
        result.borrowed |= value.borrowed

    block(g, node[0], Sink(g, context, deliver))
    return result


in_scalar("do")(lambda g, node: _block_value(g, node, "scalar"))
in_void("do")(lambda g, node: block(g, node[0]))


@in_list("do")
def _block_values(g: Generator, node: Node) -> Code:
    return _block_value(g, node, "list") if g.outline.is_plural(node) else list_of(g.scalar(node))


@in_test("do")
def _block_test(g: Generator, node: Node) -> Code:
    test = as_test(g.scalar(node))
    return Code(test.text, test.kind or kinds.BOOL, test.level)
