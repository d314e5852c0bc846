"""Named subs and calls of them.

A sub whose result depends on its caller's context is written once for each context it is called in.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.code import NONE, Code, call, list_of
from perl_compat.generate.control import Sink, statements
from perl_compat.generate.flow import MATCH, Flow
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_void
from perl_compat.generate.outline import statements_of
from perl_compat.generate.places import Container, VariablePlace, arguments_of, declare, name_of
from perl_compat.syntax.nodes import Node, Variable


def _is_arguments(node: Node) -> bool:
    return node.kind == "array" and node.text == "_"


def _uses_arguments(node: Node) -> bool:
    return _is_arguments(node) or (node.calls("shift", "pop") and not node.children)


def _parameters(body: Node) -> tuple[list[Variable], list[Node]] | None:
    """The variables that a sub's first statements fill from `@_`, and those statements.

    None if it has any other use for `@_`.
    """
    variables: list[Variable] = []
    opening: list[Node] = []
    nodes = statements_of(body)
    for node in nodes:
        gives_value = node is nodes[-1] and node.flags != "exact"
        if node.kind != "assign" or node.text != "=" or gives_value:
            break
        targets = [
            t[0].variable for t in node[0].items() if t.kind == "my" and t[0].kind == "scalar"
        ]
        shifts = node[1].calls("shift") and all(map(_is_arguments, node[1].children))
        whole = node[0].kind == "list" and _is_arguments(node[1].bare())
        if len(targets) != len(node[0].items()) or not (whole or (shifts and len(targets) == 1)):
            break
        variables += filter(None, targets)
        opening.append(node)
        if whole:
            break
    rest = [node for node in body.children if node not in opening]
    used = any(_uses_arguments(inner) for node in rest for inner in node.walk("sub"))
    return None if used else (variables, opening)


def _contexts(g: Generator, sub: Node) -> list[str]:
    wanted = [
        context for context in ("scalar", "list") if g.knowledge.get("called in", (sub, context))
    ]
    if "scalar" not in wanted and g.knowledge.get("called in", (sub, "void")):
        wanted.append("void")
    return wanted or ["scalar"]


def _function_name(g: Generator, sub: Node, context: str) -> str:
    both = context == "list" and len(_contexts(g, sub)) > 1
    key = sub, context == "list"
    if key not in g.identifiers:
        g.identifiers[key] = g.names.new(sub.text + "_list" * both, lasting=True)
    return g.identifiers[key]


def reserve_names(g: Generator) -> None:
    for sub in g.outline.subs.values():
        for context in _contexts(g, sub):
            _function_name(g, sub, context)


def _pass_arguments(g: Generator, node: Node, sub: Node, items: Code) -> None:
    parameters = _parameters(sub[0])
    if parameters is None:
        g.knowledge.add("members", g.knowledge.variable(("@_", sub), "@", "args"), items.kind)
        _refuse_stale_captures(g, node, sub)
        return
    count, members = len(parameters[0]), items.members
    if members is None or len(members) != count:
        if any(opening.flags == "exact" for opening in parameters[1]):
            raise g.refuse("a call that may not fit its sub's signature", node)
        g.knowledge.add("loose calls", sub)
    for index, variable in enumerate(parameters[0]):
        if members is None:
            kind = items.kind | kinds.UNDEF
        else:
            kind = members[index].kind if index < len(members) else kinds.UNDEF
        g.knowledge.add("parameter", variable, kind)


def _refuse_stale_captures(g: Generator, node: Node, sub: Node) -> None:
    """`@_` holds `$1` itself, not a copy, so a match in the sub would change the argument."""
    passed = [item[0] if item.calls("scalar") else item for item in node.children]
    if not any(item.kind == "scalar" and item.text.isdigit() for item in passed):
        return
    matched = False
    for statement in statements_of(sub[0]):
        inner = list(statement.walk())
        if matched and any(map(_uses_arguments, inner)):
            raise g.refuse(
                f"passing $1 or the like to {sub.text}, which reads @_ after a match", node
            )
        matched |= any(part.kind in ("match", "substitute") for part in inner)


def _call(g: Generator, node: Node, context: str) -> Code:
    sub = g.outline.subs.get(node.text)
    if sub is None:
        raise g.refuse(f"the function {node.text}, which the script does not define", node)
    items = g.items(*node.children)
    _pass_arguments(g, node, sub, items)
    g.knowledge.add("called in", (sub, context))
    if g.knowledge.get("inside main", sub):
        g.needs_main()
    writes = g.flow.writes(sub)
    for key in {**g.knowledge.all(("uses", sub)), **writes}:
        if isinstance(key, Variable) and key in g.aliases and not key.lexical:
            g.knowledge.add("subs see", (g.aliases[key][0], key))
    for key in g.knowledge.all(("uses", sub)):
        g.knowledge.add(("on entry", sub), key, g.flow.peek(key))
    for key, bits in writes.items():
        if key is not MATCH and not g.is_local(key):
            g.flow.write(key, bits, surely=False)
            if isinstance(key, Variable) and key.sigil == "$":
                g.assignments.append((g.identifiers.get(key, ""), bits))
    for stream in {"output", "lines"} & writes.keys():
        g.uses_stream(stream)
    kind = g.knowledge.get("result", (sub, context))
    return call(_function_name(g, sub, context), kind, *python.spread(items))


in_scalar("call")(lambda g, node: _call(g, node, "scalar"))
in_void("call")(lambda g, node: g.out.emit(_call(g, node, "void").text))


@in_list("call")
def _call_for_list(g: Generator, node: Node) -> Code:
    return _call(g, node, "list") if g.outline.is_plural(node) else list_of(g.scalar(node))


@in_scalar("return")
def _return(g: Generator, node: Node) -> Code:
    if g.returns is None:
        raise g.refuse("return outside a sub, or inside a sort block or a replacement", node)
    g.returns.take(node[0])
    if g.returns.context == "void":
        g.out.emit("return")
    g.flow.reachable = False
    return NONE


def _signature(g: Generator, sub: Node) -> tuple[list[str], Sequence[Node]]:
    """Declare the parameters, and give them with the statements that remain."""
    parameters = _parameters(sub[0]) if sub.kind == "sub" else ([], [])
    uncalled = kinds.PLAIN | kinds.REFERENCE if sub.text not in g.outline.called else 0
    if parameters is None:
        variable = arguments_of(g, sub)
        declare(g, variable)
        name = name_of(g, variable)
        Container(g, Code(name), variable).changed(uncalled, wholly=True)
        g.out.assign(name, f"list({name})")
        return [f"*{name}"], sub[0].children
    names = []
    for variable in parameters[0]:
        declare(g, variable)
        g.flow.write(variable, g.knowledge.get("parameter", variable) | uncalled)
        names.append(name_of(g, variable))
        if g.knowledge.get("has pos", variable):
            g.out.emit(f"{VariablePlace(g, variable).position()}.move(None)")
    if g.knowledge.get("loose calls", sub):
        names = [*(f"{name}=None" for name in names), "*_"]
    return names, [node for node in sub[0].children if node not in parameters[1]]


def function(g: Generator, sub: Node, name: str, context: str) -> list[str]:
    """The Python function for a sub or an END block."""

    def on_entry(key: Hashable) -> int:
        if g.is_local(key):
            return 0
        if sub.kind == "phase":
            return g.knowledge.get("ever", key) | kinds.UNDEF * isinstance(key, Variable)
        g.knowledge.add(("uses", sub), key)
        return g.knowledge.get(("on entry", sub), key)

    def deliver(value: Code) -> None:
        if g.flow.reachable:
            g.knowledge.add("result", (sub, context), value.kind)
            g.out.emit(f"return {python.owned(value)}")

    g.sub, g.flow, g.returns = sub, Flow(g.knowledge, on_entry), Sink(g, context, deliver)
    g.names.local = set()
    with g.out.function_body() as body, g.flow.watching(sub):
        parameters, rest = _signature(g, sub)
        kept = g.kept_matches
        with g.match_scope(sub):
            statements(g, rest, g.returns)
        if g.kept_matches != kept:
            g.knowledge.add("matches read", None, g.knowledge.bit(sub))
    with g.out.captured() as lines:
        g.out.suite(f"def {name}({', '.join(parameters)}):", body)
    return lines


def definitions(g: Generator, sub: Node) -> list[list[str]]:
    return [function(g, sub, _function_name(g, sub, c), c) for c in _contexts(g, sub)]
