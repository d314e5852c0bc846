"""Arrays, hashes, references, and the functions on lists."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack

from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.assignments import hash_from
from perl_compat.generate.code import NONE, Code, as_int, as_str, call, infix, list_of, method
from perl_compat.generate.functions import arguments
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_void
from perl_compat.generate.iteration import bound, iteration
from perl_compat.generate.operators import is_defined
from perl_compat.generate.outline import ARRAYS, HASHES, undeclared
from perl_compat.generate.places import (
    HEAP,
    Container,
    ElementPlace,
    EntryPlace,
    container,
    place,
    subscripted,
)
from perl_compat.generate.writer import has_code
from perl_compat.syntax.nodes import Node


@in_list("list")
def _list(g: Generator, node: Node) -> Code:
    return g.items(*node.children)


@in_list("my", "state")
def _declared(g: Generator, node: Node) -> Code:
    g.effect(node)
    return g.items(node[0])


@in_scalar(*ARRAYS, *HASHES)
def _size(g: Generator, node: Node) -> Code:
    if node.kind != "array_ref":
        return container(g, node).size()
    reference = g.scalar(node[0])
    g.flow.read(HEAP)
    return call("size_of", kinds.INT | reference.kind & kinds.UNDEF, reference)


@in_list(*ARRAYS)
def _array(g: Generator, node: Node) -> Code:
    return container(g, node).whole()


@in_list(*HASHES)
def _pairs(g: Generator, node: Node) -> Code:
    table = container(g, node)
    return call("flatten", table.kind | table.key_kind, table.code)


@in_scalar("element", "entry", "last_index")
def _member(g: Generator, node: Node) -> Code:
    return place(g, node, again=False, changing=False).get()


@in_list("slice", "list_slice")
def _slice(g: Generator, node: Node) -> Code:
    items, indices = g.in_order([lambda: g.items(node[0]), lambda: g.items(node[1])])
    function = "slice_of" if node.kind == "slice" else "list_slice"
    return call(function, items.kind | kinds.UNDEF, items, indices)


def _for_each_key(g: Generator, node: Node, form: str, removing: bool = False) -> Code:
    table = container(g, node[0]).pinned()
    keys = g.items(node[1])
    key = Code(g.names.new("key"), keys.kind)
    if removing:
        table.changed()
    value = f"{table.code}.{form.format(as_str(key))}"
    return Code(f"[{value} for {key} in {keys.above(python.OR)}]", table.kind | kinds.UNDEF)


@in_list("hash_slice")
def _hash_slice(g: Generator, node: Node) -> Code:
    return _for_each_key(g, node, "get({})")


@in_scalar("slice", "hash_slice", "list_slice", "splice()")
def _last_of(g: Generator, node: Node) -> Code:
    items = g.items(node)
    return call("item_at", items.kind | kinds.UNDEF, items, "-1")


@in_list("range")
def _range(g: Generator, node: Node) -> Code:
    first, last = g.scalars(*node.children)
    if first.kind == kinds.INT:
        if isinstance(last.constant, int):
            end = python.number(last.constant + 1)
        else:
            end = infix(as_int(last), "+", python.number(1), kinds.INT, python.SUM)
        code = call("range", kinds.INT, first, end.text.removesuffix(" - 1 + 1"))
    else:
        kind = kinds.NUMBER | (first.kind | last.kind) & kinds.STRING
        code = call("inclusive_range", kind, first, last)
    code.borrowed = True
    return code


@in_scalar("new_array")
def _new_array(g: Generator, node: Node) -> Code:
    items = python.owned(g.items(*node.children))
    Container(g, items, None).filled(items.kind)
    return Code(items.text, kinds.REFERENCE, items.level)


@in_scalar("new_hash")
def _new_hash(g: Generator, node: Node) -> Code:
    text, kind, key_kind = hash_from(g.items(*node.children))
    table = Code(text, kinds.REFERENCE)
    Container(g, table, None).filled(kind, key_kind)
    return table


@in_scalar("reference")
def _reference(g: Generator, node: Node) -> Code:
    target = undeclared(node[0])
    if target.kind not in ARRAYS + HASHES or target.text:
        raise g.refuse("a reference to anything but an array or a hash", node)
    g.knowledge.add("referenced", target.variable)
    code = container(g, node[0], creating=True).code
    return Code(code.text, kinds.REFERENCE, code.level)


def _operand(g: Generator, node: Node, wanted: tuple[str, ...], creating: bool = True) -> Container:
    if not node.children or undeclared(node[0].bare()).kind not in wanted:
        what = "an array" if wanted == ARRAYS else "a hash or an array"
        raise g.source.invalid(f"{node.text} needs {what}", node.at)
    return container(g, node[0].bare(), creating)


def _extend(g: Generator, node: Node) -> Container:
    array = _operand(g, node, ARRAYS).pinned()
    items = g.items(*node.children[1:])
    array.changed(items.kind)
    if node.text == "unshift":
        g.out.emit(f"{array.code}[:0] = {items}")
    elif items.members is not None and len(items.members) == 1:
        g.out.emit(f"{array.code}.append({items.members[0]})")
    else:
        g.out.emit(f"{array.code}.extend({items})")
    return array


in_void("push()", "unshift()")(_extend)
in_scalar("push()", "unshift()")(lambda g, node: _extend(g, node).size())


@in_scalar("shift()", "pop()")
def _remove_one(g: Generator, node: Node) -> Code:
    if node.children:
        array = _operand(g, node, ARRAYS)
    elif g.sub and g.sub.kind == "sub":
        array = container(g, Node("array", node.at, text="_"))
    else:
        array = container(
            g, Node("array", node.at, variable=g.parser.package_variable("@", "ARGV"))
        )
    code = call(f"{node.text}_from", array.kind | kinds.UNDEF, array.code)
    array.changed()
    return code


@in_list("splice()")
def _splice(g: Generator, node: Node) -> Code:
    array = _operand(g, node, ARRAYS).pinned()
    bounds = [g.pin(as_int(bound)) for bound in g.scalars(*node.children[1:3])]
    inserted = g.items(*node.children[3:])
    code = call("splice", array.kind, array.code, *bounds, *python.spread(inserted))
    array.changed(inserted.kind)
    return code


@in_list("keys()", "values()")
def _keys(g: Generator, node: Node) -> Code:
    owner = _operand(g, node, HASHES + ARRAYS)
    if node[0].bare().kind in ARRAYS:
        indices = call("list", kinds.INT, f"range({owner.size()})")
        return indices if node.text == "keys" else owner.whole()
    if node.text == "keys":
        return call("list", owner.key_kind, owner.code)
    return call("list", owner.kind, method(owner.code, "values", 0))


@in_scalar("keys()", "values()")
def _count_of_keys(g: Generator, node: Node) -> Code:
    return _operand(g, node, HASHES + ARRAYS).size()


@in_scalar("each()")
def _each(g: Generator, node: Node) -> Code:
    raise g.refuse("each, except as in while (my ($key, $value) = each %hash)", node)


def _subscripted_operand(g: Generator, node: Node) -> ElementPlace | EntryPlace:
    [operand] = arguments(g, node, 1, 1)
    if operand.bare().kind not in ("entry", "element"):
        raise g.refuse(f"{node.text} on anything but an element", node)
    return subscripted(g, operand.bare())


@in_scalar("exists()")
def _exists(g: Generator, node: Node) -> Code:
    member = _subscripted_operand(g, node)
    if isinstance(member, ElementPlace):
        raise g.refuse("exists on an array element; use defined", node)
    return infix(member.key, "in", member.table.whole(), kinds.BOOL, python.COMPARISON)


@in_scalar("delete()")
def _delete(g: Generator, node: Node) -> Code:
    if node.children and node[0].bare().kind == "hash_slice":
        return _last_of(g, node)
    member = _subscripted_operand(g, node)
    if isinstance(member, ElementPlace):
        raise g.refuse("delete on an array element", node)
    code = method(member.table.code, "pop", member.table.kind | kinds.UNDEF, member.key, NONE)
    member.table.changed()
    return code


@in_list("delete()")
def _delete_list(g: Generator, node: Node) -> Code:
    if node.children and node[0].bare().kind == "hash_slice":
        return _for_each_key(g, node[0].bare(), "pop({}, None)", removing=True)
    return list_of(g.scalar(node))


@in_scalar("defined()")
def _defined(g: Generator, node: Node) -> Code:
    [operand] = arguments(g, node, 1, 1)
    if operand.bare().kind in ARRAYS + HASHES:
        raise g.source.invalid("defined cannot be used on an array or a hash", node.at)
    return is_defined(g.scalar(operand))


@in_scalar("join()")
def _join(g: Generator, node: Node) -> Code:
    separator, *rest = arguments(g, node, 1)
    return python.joined(*g.in_order([lambda: g.scalar(separator), lambda: g.items(*rest)]))


@in_list("reverse()")
def _reversed(g: Generator, node: Node) -> Code:
    items = g.items(*node.children)
    return Code(f"{python.owned(items).above(python.ATOM)}[::-1]", items.kind)


@in_scalar("reverse()")
def _reversed_text(g: Generator, node: Node) -> Code:
    items = g.items(*node.children or [g.parser.topic(node.at)])
    if not items.members:
        # With nothing to reverse, Perl takes $_.
        topic = g.items(g.parser.topic(node.at))
        items = infix(items, "or", topic, items.kind | topic.kind, python.OR)
        text = python.joined(python.string(""), items)
    else:
        text = python.concatenation(items.members)
    return Code(f"{text.above(python.ATOM)}[::-1]", text.kind)


@in_scalar("map()", "grep()", "split()")
def _count(g: Generator, node: Node) -> Code:
    return call("len", kinds.INT, g.items(node))


@in_list("map()", "grep()")
def _map(g: Generator, node: Node) -> Code:
    topic, result = g.parser.topic(node.at), g.local_name("results")
    members = Node("list", node.at, *node.children[1:])
    with g.out.captured() as lines, iteration(g, node, topic, members) as loop, g.match_scope(node):
        test = g.test(node[0]) if node.text == "grep" else None
        items = g.items(topic if test else node[0])
        single = items.members[0] if items.members and len(items.members) == 1 else None
        loop.inline = loop.plain and not g.is_read(node) and not has_code(g.out.lines)
        step = f"{result}.append({single})" if single else f"{result}.extend({items})"
        if test:
            g.emit_if(test, [step])
        else:
            g.out.emit(step)
    if not loop.inline:
        g.out.emit(f"{result} = []", *lines)
        return Code(result, items.kind)
    g.out.emit(*lines)
    clauses = loop.clause + (f" if {test.above(python.OR)}" if test else "")
    if single:
        return Code(f"[{single} {clauses}]", items.kind)
    part = g.names.new("part")
    return Code(f"[{part} {clauses} for {part} in {items.above(python.OR)}]", items.kind)


def callback(g: Generator, wanted: str, parameters: list[str], result: Callable[[], Code]) -> Code:
    """A lambda, or a nested function if it needs statements."""
    loops, returns = g.loops, g.returns
    g.loops, g.returns = [], None
    with g.out.function_body() as body, g.names.scope():
        g.out.own.update(parameters)
        value = result()
    g.loops, g.returns = loops, returns
    if not has_code(body):
        return Code(f"lambda {', '.join(parameters)}: {value}", value.kind, python.CONDITIONAL)
    name = g.local_name(wanted)
    g.out.suite(f"def {name}({', '.join(parameters)}):", [*body, f"return {value}"])
    return Code(name, value.kind)


@in_list("sort()")
def _sort(g: Generator, node: Node) -> Code:
    items = g.items(*node.children[1:])
    if not node[0]:
        key = [] if kinds.only(items.kind, kinds.STRING) else ["key=to_str"]
        return call("sorted", items.kind, items, *key)
    for inner in node[0].walk():
        variable = inner.variable if inner.kind == "scalar" else None
        if variable and variable.lexical and variable.name in ("a", "b"):
            raise g.refuse("my $a or my $b in a sort block", inner)
    with ExitStack() as stack:
        bindings = [
            stack.enter_context(bound(g, node, g.parser.package_variable("$", name)))
            for name in "ab"
        ]

        def order() -> Code:
            with g.flow.repeated(node), g.match_scope(node):
                for binding in bindings:
                    binding.receive(items.kind)
                value = g.scalar(node[0])
                if value.kind == kinds.BOOL and value.level == python.COMPARISON:
                    # Its result would be an accident of Perl's algorithm.
                    raise g.refuse("sorting by a test such as <; use <=> or cmp", node)
                value = as_int(value)
                return g.pin(value) if g.is_read(node) else value

        comparison = callback(g, "order", [binding.name for binding in bindings], order)
        result = call("sort_with", items.kind, comparison, items)
        return (
            result if all(binding.private for binding in bindings) else g.store(result, "ordered")
        )
