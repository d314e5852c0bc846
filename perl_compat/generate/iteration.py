"""Binding a variable to each member of a list, as `foreach`, `map`, `grep` and `sort` do.

In Perl the variable is an alias of the member, and subs see it too unless it is a `my` variable.
Neither costs anything in a script that makes no use of it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from perl_compat.generate import kinds
from perl_compat.generate.code import OR, Code, list_of
from perl_compat.generate.control import Loop, restored
from perl_compat.generate.generator import Generator
from perl_compat.generate.outline import ARRAYS, HASHES, is_named_array
from perl_compat.generate.places import (
    Container,
    ElementPlace,
    EntryPlace,
    Place,
    VariablePlace,
    container,
    declare,
    place,
)
from perl_compat.syntax.nodes import Node, Variable

_GIVE_ALIASES = (*ARRAYS, *HASHES, "scalar", "element", "entry", "slice", "hash_slice", "assign")


class Binding:
    """`name` is the Python variable that is handed each value."""

    def __init__(self, g: Generator, node: Node, variable: Variable) -> None:
        self.g, self.node, self.variable = g, node, variable
        self.private = not g.knowledge.get("subs see", (node, variable))
        wanted = "item" if variable.name == "_" else variable.name
        self.own = g.knowledge.variable((node, variable), "$", wanted)
        declare(g, self.own)
        self.name = g.identifiers[self.own]

    def receive(self, kind: int) -> None:
        if self.private:
            self.g.flow.write(self.own, kind)
        else:
            VariablePlace(self.g, self.variable).set(Code(self.name, kind))

    @property
    def is_assigned(self) -> bool:
        if self.private:
            return bool(self.g.knowledge.get("assigned", self.own))
        return self.variable in self.g.flow.writes((self.node, "body"))


@contextmanager
def bound(g: Generator, node: Node, variable: Variable) -> Iterator[Binding]:
    binding, aliases = Binding(g, node, variable), dict(g.aliases)
    if binding.private:
        g.aliases[variable] = node, VariablePlace(g, binding.own)
        yield binding
    else:
        if outer := g.aliases.pop(variable, None):
            g.knowledge.add("subs see", (outer[0], variable))
        with restored(g, VariablePlace(g, variable)):
            yield binding
    g.aliases = aliases


class Members:
    """A list's members as places, for a body that assigns to the loop's variable."""

    def __init__(
        self, clause: str, member: Place, write_back: Callable[[], None] = lambda: None
    ) -> None:
        self.clause, self.member, self.write_back = clause, member, write_back


def _gives_aliases(node: Node) -> bool:
    if node.kind in ("list", "list_slice", "ternary", "logical") or node.calls(
        "grep", "sort", "reverse"
    ):
        first = int(node.kind == "ternary" or node.calls("grep", "sort"))
        return any(map(_gives_aliases, node.children[first:]))
    return node.kind in (*_GIVE_ALIASES, "my") or node.calls("values")


def _members(g: Generator, node: Node, items: Node) -> Members:
    index = Code(g.local_name("index"), kinds.INT)
    if items.kind == "assign" and items[0].kind == "my" and items[0][0].kind == "array":
        g.effect(items)
        items = items[0][0]
    if is_named_array(items):
        array = container(g, items, creating=True).pinned()
        return Members(
            f"for {index}, _ in enumerate({array.code})", ElementPlace(array, index, True)
        )
    if items.calls("values") and items[0].bare().kind in HASHES:
        table = container(g, items[0].bare(), creating=True).pinned()
        key = Code(index.text, table.key_kind)
        return Members(f"for {key} in list({table.code})", EntryPlace(table, key))
    scalars = items.items()
    if any(item.kind not in ("scalar", "element", "entry", "my", "assign") for item in scalars):
        raise g.refuse(
            "changing the members of this kind of list through the loop's variable", items
        )
    places = [place(g, item) for item in scalars]
    if len(places) == 1:
        return Members("for _ in range(1)", places[0])
    named = {inner.variable for inner in items.walk() if inner.variable}
    body = node[0] if node.kind == "builtin" else node[2]
    if any(inner.variable in named or inner.kind == "call" for inner in body.walk()):
        raise g.refuse(
            "a loop that changes several variables and also names them or calls a sub", items
        )
    values = g.store(list_of(*(target.get() for target in places)), "values")
    copies = Container(g, values, g.knowledge.variable((node, "copies"), "@", ""))
    copies.filled(values.kind)

    def write_back() -> None:
        for number, target in enumerate(places):
            target.set(Code(f"{values}[{number}]", copies.kind))

    return Members(
        f"for {index} in range({len(places)})", ElementPlace(copies, index, True), write_back
    )


class Iteration(Loop):
    clause = ""
    plain = False
    """Whether a comprehension could do the same."""
    inline = False
    """Set by a caller that will write the comprehension, in place of a loop."""


@contextmanager
def iteration(g: Generator, node: Node, target: Node, items: Node) -> Iterator[Iteration]:
    variable = (target[0] if target.kind == "my" else target).variable
    if variable is None or variable.sigil != "$":
        raise g.refuse("this kind of loop variable", target)
    loop = Iteration(g, node)
    aliased = g.knowledge.get("changes members", node)
    members = _members(g, node, items.bare()) if aliased else None
    values = list_of() if members else g.items(items)
    if g.knowledge.get("subs see", (node, variable)) and not members:
        values = g.pin(values, "values")
    with g.out.captured() as lines, bound(g, node, variable) as binding:
        vivified = g.knowledge.get("vivified", binding.own) and is_named_array(items.bare())
        if vivified or (binding.is_assigned and _gives_aliases(items)):
            g.knowledge.add("changes members", node)
        loop.plain = binding.private and not members
        loop.clause = members.clause if members else f"for {binding.name} in {values.above(OR)}"
        with loop.running(), g.out.block(f"{loop.clause}:"):
            if members and binding.private:
                g.aliases[variable] = node, members.member
                yield loop
            elif members:
                shared = VariablePlace(g, variable)
                shared.set(members.member.get())
                with g.out.block("try:"), g.flow.repeated((node, "body")):
                    yield loop
                with g.out.block("finally:"):
                    members.member.set(shared.get())
            else:
                binding.receive(values.kind)
                with g.flow.watching((node, "body")):
                    yield loop
    if loop.inline:
        return
    with g.out.captured() as last_lines:
        if members:
            members.write_back()
    if last_lines:
        g.out.suite("try:", lines)
        g.out.suite("finally:", last_lines)
    else:
        g.out.emit(*lines)
