"""Assignments, declarations, `++` and `--`."""

from __future__ import annotations

from perl_compat.generate import kinds
from perl_compat.generate.code import (
    NONE,
    SUM,
    Code,
    as_num,
    as_str,
    as_test,
    call,
    infix,
    list_of,
    negation,
    number,
    owned,
)
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_void
from perl_compat.generate.operators import binary, goes_on
from perl_compat.generate.outline import ARRAYS, HASHES, LIST_TARGETS, assigns_list, undeclared
from perl_compat.generate.places import (
    EMPTY,
    Container,
    ElementPlace,
    EntryPlace,
    Place,
    VariablePlace,
    container,
    declare,
    name_of,
    place,
)
from perl_compat.syntax.nodes import Node


@in_void("my", "state")
def _declaration(g: Generator, node: Node) -> None:
    variable = node[0].variable
    if variable and g.is_local(variable):
        declare(g, variable)
        if variable.sigil == "$":
            VariablePlace(g, variable).set(NONE)
        else:
            g.out.assign(name_of(g, variable), EMPTY[variable.sigil])
            container(g, node[0]).changed(wholly=True)


@in_scalar("my", "state")
def _declared_value(g: Generator, node: Node) -> Code:
    g.effect(node)
    return g.scalar(node[0])


@in_scalar("local")
def _misplaced_local(g: Generator, node: Node) -> Code:
    raise g.refuse("local inside an expression", node)


def _target(g: Generator, node: Node) -> Place:
    """A place that is about to be assigned to, so that `my` need not clear it."""
    if node.kind == "my" and node[0].variable:
        declare(g, node[0].variable)
        node = node[0]
    return place(g, node, again=False)


def _update(g: Generator, node: Node) -> Place:
    """An operator such as `+=`."""
    symbol, target = node.text[:-1], place(g, node[0])
    looks_around = any(inner.kind in ("call", *ARRAYS, *HASHES) for inner in node[1].walk("entry"))
    if looks_around or symbol == "&&":
        target.create()
    if symbol in ("||", "&&", "//"):
        test = goes_on(symbol, target.get())
        g.emit_if(test, *g.branches(test, lambda: target.set(g.scalar(node[1]))))
        return target
    value = g.scalar(node[1])
    # Perl reads the target after a sub on the right has had its turn.
    if any(inner.kind == "call" for inner in node[1].walk()):
        value = g.pin(value)
    if symbol == "." and isinstance(target, VariablePlace):
        target.append(as_str(value))
    else:
        target.set(binary(symbol, target.get(), value))
    return target


def _assign_scalar(g: Generator, node: Node, used: bool) -> Code:
    if node.text != "=":
        target = _update(g, node)
        return target.get() if used else NONE
    plain = undeclared(node[0]).kind == "scalar"
    value = g.scalar(node[1])
    with g.out.captured() as lines:
        target = _target(g, node[0])
    if lines or (used and not plain):
        value = g.pin(value)
    g.out.emit(*lines)
    target.set(value)
    return target.get() if used and plain else value


def _fill(g: Generator, node: Node, items: Code) -> None:
    """Assign to a whole array or hash."""
    variable = undeclared(node).variable
    fresh = node.kind == "my" and variable is not None and g.is_local(variable)
    if fresh and variable:
        declare(g, variable)
    target = container(g, undeclared(node), creating=True)
    if undeclared(node).kind in ARRAYS:
        target.changed(items.kind, wholly=True)
        if fresh:
            g.out.assign(target.code.text, owned(items))
        else:
            g.out.emit(f"{target.code}[:] = {items}")
        return
    table, kind, key_kind = hash_from(items)
    target.changed(kind, key_kind, wholly=True)
    if fresh:
        g.out.assign(target.code.text, table)
    else:
        g.out.emit(f"refill({target.code}, {table})")


def hash_from(items: Code) -> tuple[str, int, int]:
    """A dict of a list's pairs, with the kinds of its values and of its keys."""
    members = items.members
    if members is None or len(members) % 2:
        return f"to_hash({items})", items.kind | kinds.UNDEF, kinds.stringified(items.kind)
    keys, values = [as_str(key) for key in members[::2]], members[1::2]
    pairs = ", ".join(f"{key}: {value}" for key, value in zip(keys, values, strict=True))
    return f"{{{pairs}}}", list_of(*values).kind, list_of(*keys).kind


def _assign_slice(g: Generator, node: Node, items: Code) -> None:
    owner: Container = container(g, node[0], creating=True).pinned()
    keys = g.pin(owned(g.items(node[1])), "keys")
    key, value = Code(g.local_name("key"), keys.kind), g.local_name("value")
    with g.out.block(f"for {key}, {value} in zip({keys}, padded({items}, len({keys}))):"):
        target: Place
        if node.kind == "slice":
            target = ElementPlace(owner, call("to_int", kinds.INT, key))
        else:
            target = EntryPlace(owner, as_str(key))
        target.set(Code(value, items.kind | kinds.UNDEF))


def _assign_list(g: Generator, node: Node, counted: bool) -> Code:
    source, targets = node[1].bare(), node[0].items()
    forms = [undeclared(target).kind for target in targets]
    if source.calls("split") and len(source.children) == 2 and not set(forms) & set(LIST_TARGETS):
        # Perl stops one field after the last that is assigned, and so keeps empty ones.
        limit = Node("number", node.at, text=str(len(targets) + 1))
        source = Node(
            "builtin", source.at, *source.children, limit, text="split", flags=source.flags
        )
    items = g.items(source)
    if counted:
        items = g.store(owned(items), "values")
    count = call("len", kinds.INT, items)
    if len(targets) == 1 and forms[0] in ARRAYS + HASHES:
        _fill(g, targets[0], items)
        return count
    with g.out.captured() as lines:
        places = [
            _target(g, t) for t in targets if undeclared(t).variable and set(forms) == {"scalar"}
        ]
    variables = [found for found in places if isinstance(found, VariablePlace)]
    if targets and len(variables) == len(targets) and not lines:
        _unpack(g, variables, items)
        return count
    if not counted:
        items = g.store(owned(items), "values")
    for index, (target, form) in enumerate(zip(targets, forms, strict=True)):
        rest = Code(f"{items}[{index}:]", items.kind) if index else items
        if form in LIST_TARGETS and index < len(targets) - 1:
            raise g.refuse("an array, hash or slice before the end of a list assignment", target)
        if form in ARRAYS + HASHES:
            _fill(g, target, rest)
        elif form in LIST_TARGETS:
            _assign_slice(g, target, rest)
        elif not target.calls("undef"):
            value = call("item_at", items.kind | kinds.UNDEF, items, number(index))
            _target(g, target).set(value)
    return count


def _unpack(g: Generator, variables: list[VariablePlace], items: Code) -> None:
    names = ", ".join(variable.name for variable in variables)
    if items.members is not None and len(items.members) == len(variables):
        g.out.emit(f"{names} = {items.text[1:-1]}")
        held = [member.kind for member in items.members]
    else:
        names = names if len(variables) > 1 else f"[{names}]"
        g.out.emit(f"{names} = padded({items}, {len(variables)})")
        held = [items.kind | kinds.UNDEF] * len(variables)
    for variable, kind in zip(variables, held, strict=True):
        g.knowledge.add("assigned", variable.variable)
        variable.holds(kind)


def _assign_once(g: Generator, node: Node) -> None:
    done = VariablePlace(g, g.knowledge.variable(node, "$", "initialized", lexical=False))
    test = negation(as_test(done.get()))

    def initialize() -> None:
        g.effect(Node("assign", node.at, node[0][0], node[1], text=node.text))
        done.set(number(1))

    g.emit_if(test, *g.branches(test, initialize))


@in_void("assign")
def _assignment(g: Generator, node: Node) -> None:
    if node[0].kind == "state":
        _assign_once(g, node)
    elif assigns_list(node):
        _assign_list(g, node, counted=False)
    else:
        _assign_scalar(g, node, used=False)


@in_scalar("assign")
def _assignment_value(g: Generator, node: Node) -> Code:
    if node[0].kind == "state":
        _assign_once(g, node)
        return g.scalar(node[0][0])
    if assigns_list(node):
        return _assign_list(g, node, counted=True)
    return _assign_scalar(g, node, used=True)


@in_list("assign")
def _assignment_values(g: Generator, node: Node) -> Code:
    if not assigns_list(node):
        return list_of(g.scalar(node))
    g.effect(node)
    return g.items(*map(undeclared, node[0].items()))


def _stepped(value: Code, symbol: str) -> Code:
    if kinds.only(value.kind, kinds.INT | kinds.UNDEF):
        return infix(as_num(value), symbol, number(1), kinds.INT, SUM)
    if symbol == "-":
        return call("subtract", kinds.NUMBER, value, "1")
    return call("increment", kinds.NUMBER | value.kind & kinds.STRING, value)


@in_void("increment")
def _increment(g: Generator, node: Node) -> None:
    target = place(g, node[0])
    target.set(_stepped(target.get(), node.text[1]))


@in_scalar("increment")
def _increment_value(g: Generator, node: Node) -> Code:
    target = place(g, node[0])
    if node.text[0] != "x":
        target.set(_stepped(target.get(), node.text[1]))
        return target.get()
    before = target.get()
    if node.text == "x++" and before.kind & kinds.UNDEF:
        numeric = kinds.only(before.kind, kinds.NUMERIC | kinds.UNDEF)
        kind = before.kind & ~kinds.UNDEF | kinds.INT
        before = (
            as_num(before) if numeric else Code(f"0 if {before} is None else {before}", kind, 0)
        )
    before = g.store(before, "before")
    target.set(_stepped(before, node.text[1]))
    return before


@in_scalar("undef()")
def _undef(g: Generator, node: Node) -> Code:
    for target in node.children:
        if target.kind in ARRAYS + HASHES:
            _fill(g, target, list_of())
        else:
            place(g, target, again=False).set(NONE)
    return NONE
