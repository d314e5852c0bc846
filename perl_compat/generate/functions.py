"""Built-in functions on strings and numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence

from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.code import NONE, Code, as_int, as_num, as_str, call, method, quote
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_void
from perl_compat.generate.outline import assigns_list, is_named_array, undeclared
from perl_compat.generate.places import (
    ElementPlace,
    Place,
    SpecialPlace,
    container,
    place,
    position_of,
)
from perl_compat.runtime import formats, from_hex, from_octal
from perl_compat.syntax.nodes import Node
from perl_compat.syntax.words import NORMALIZATION_FORMS

CASE_FUNCTIONS = ("lc", "uc", "fc", "lcfirst", "ucfirst", "quotemeta")


def arguments(g: Generator, node: Node, least: int, most: int | None = None) -> Sequence[Node]:
    if len(node.children) < least or (most is not None and len(node.children) > most):
        problem = "not enough" if len(node.children) < least else "too many"
        raise g.source.invalid(f"{problem} arguments for {node.text}", node.at)
    return node.children


def _only_argument(g: Generator, node: Node) -> Code:
    return g.scalar(arguments(g, node, 1, 1)[0])


def rules_for(node: Node, kind: int) -> bool | None:
    return True if "u" in node.flags else kinds.unicode_rules(kind)


in_scalar("scalar()")(_only_argument)


@in_scalar(*(f"{name}()" for name in CASE_FUNCTIONS))
def _change_case(g: Generator, node: Node) -> Code:
    text = as_str(_only_argument(g, node))
    kind = kinds.stringified(text.kind)
    if "u" in node.flags and kind & kinds.BYTES:
        kind |= kinds.TEXT  # Such as the capital of \xff.
    return call(node.text, kind, text, *python.unicode_argument(rules_for(node, text.kind)))


@in_scalar(*(f"{name}()" for name in NORMALIZATION_FORMS))
def _normalize(g: Generator, node: Node) -> Code:
    return call("normalize", kinds.TEXT, quote(node.text), as_str(_only_argument(g, node)))


@in_scalar("length()")
def _length(g: Generator, node: Node) -> Code:
    value = _only_argument(g, node)
    if value.kind & kinds.UNDEF:
        return call("length_of", kinds.INT | kinds.UNDEF, value)
    return call("len", kinds.INT, as_str(value))


@in_scalar("substr()")
def _substr(g: Generator, node: Node) -> Code:
    if len(arguments(g, node, 2, 4)) == 4:
        target = place(g, Node("builtin", node.at, *node.children[:3], text="substr"))
        replacement = g.pin(g.scalar(node[3]))
        removed = g.store(target.get(), "removed")
        target.set(replacement)
        return removed
    text, *bounds = g.scalars(*node.children)
    text = as_str(text)
    kind = kinds.stringified(text.kind)
    if bounds[0].constant == 0 and bounds[1:] and bounds[1].kind == kinds.INT:
        return Code(f"{text.above(python.ATOM)}[:{bounds[1]}]", kind)
    return call("substr", kind | kinds.UNDEF, text, *map(as_int, bounds))


@in_scalar("index()", "rindex()")
def _index(g: Generator, node: Node) -> Code:
    text, part, *start = g.scalars(*arguments(g, node, 2, 3))
    return call(f"{node.text}_of", kinds.INT, as_str(text), as_str(part), *map(as_int, start))


@in_scalar("ord()")
def _ord(g: Generator, node: Node) -> Code:
    text = as_str(_only_argument(g, node))
    return call("ord", kinds.INT, f'{text.above(python.ATOM)}[:1] or "\\0"')


@in_scalar("chr()")
def _chr(g: Generator, node: Node) -> Code:
    value = _only_argument(g, node)
    if isinstance(value.constant, int) and 0 <= value.constant <= 0x10FFFF:
        return python.string(chr(value.constant), decoded=value.constant > 255)
    return call("to_char", kinds.BYTES | kinds.TEXT, value)


@in_scalar("hex()", "oct()")
def _from_digits(g: Generator, node: Node) -> Code:
    function = from_hex if node.text == "hex" else from_octal
    return call(function.__name__, kinds.NUMBER, as_str(_only_argument(g, node)))


@in_scalar("int()")
def _int(g: Generator, node: Node) -> Code:
    return call("truncate", kinds.NUMBER, _only_argument(g, node))


@in_scalar("abs()")
def _abs(g: Generator, node: Node) -> Code:
    value = as_num(_only_argument(g, node))
    return call("abs", value.kind, value)


@in_scalar("sqrt()", "log()", "exp()", "sin()", "cos()", "atan2()")
def _real_function(g: Generator, node: Node) -> Code:
    count = 2 if node.text == "atan2" else 1
    values = g.scalars(*arguments(g, node, count, count))
    return call("real_function", kinds.NUMBER, quote(node.text), *values)


@in_scalar("ref()")
def _ref(g: Generator, node: Node) -> Code:
    return call("reference_type", kinds.ASCII, _only_argument(g, node))


@in_scalar("pos()")
def _pos(g: Generator, node: Node) -> Code:
    return position_of(g, node[0]).get()


def formatted(g: Generator, node: Node, parts: Sequence[Node]) -> Code:
    template = parts[0].text if parts[0].kind == "string" else None
    if template and (directive := formats.refused_directive(template)):
        raise g.refuse(f"the format {directive}", parts[0])
    items = g.items(*parts)
    kind = kinds.stringified(items.kind) | kinds.ASCII
    if template is None or re.search(r"%[-+ #*$.\d]*c", template):
        kind |= kinds.BYTES | kinds.TEXT
    return call("sprintf", kind, *python.spread(items))


@in_scalar("sprintf()")
def _sprintf(g: Generator, node: Node) -> Code:
    template, *rest = arguments(g, node, 1)
    if g.outline.is_plural(template):
        template = Node("builtin", node.at, template, text="scalar")
    return formatted(g, node, [template, *rest])


def _template(g: Generator, node: Node, supported: frozenset[str]) -> str:
    template = arguments(g, node, 1)[0]
    if template.kind != "string" or template.text not in supported:
        raise g.refuse(
            f"{node.text} with a template other than {', '.join(sorted(supported))}", node
        )
    return template.text


@in_scalar("pack()")
def _pack(g: Generator, node: Node) -> Code:
    template = _template(g, node, formats.PACK_TEMPLATES)
    kind = kinds.TEXT if "U" in template else kinds.BYTES
    return call("pack", kind, quote(template), *python.spread(g.items(*node.children[1:])))


@in_list("unpack()")
def _unpack(g: Generator, node: Node) -> Code:
    template = _template(g, node, formats.UNPACK_TEMPLATES)
    kind = kinds.ASCII if template[0] == "H" else kinds.INT
    return call("unpack", kind, quote(template), as_str(g.scalar(node[1])))


@in_scalar("unpack()")
def _unpack_first(g: Generator, node: Node) -> Code:
    items = g.items(node)
    return call("item_at", items.kind | kinds.UNDEF, items, "0")


@in_void("utf8::decode()", "utf8::encode()")
def _recode(g: Generator, node: Node) -> None:
    target = place(g, arguments(g, node, 1, 1)[0])
    if node.text == "utf8::encode":
        target.set(call("utf8_bytes", kinds.BYTES, as_str(target.get())))
    else:
        target.set(call("utf8_text", kinds.TEXT | kinds.ASCII, as_str(target.get())))


def _shorten(g: Generator, name: str, target: Place, used: bool) -> Code:
    old = g.pin(target.get(), "old")
    if used:
        old = g.store(old, "old")
    text = as_str(old)
    separator = SpecialPlace(g, "/").get()
    kind = kinds.stringified(text.kind)
    if name == "chop":
        new = Code(f"{text.above(python.ATOM)}[:-1]", kind)
    elif separator.constant is None:
        new = call("chomped", kind, text, separator)
    else:
        new = method(text, "removesuffix", kind, separator)
    target.set(python.unless_undefined(old, new) if name == "chomp" else new)
    if not used:
        return NONE
    if name == "chop":
        return Code(f"{text.above(python.ATOM)}[-1:]", kind)
    return Code(f"len({text}) - len({as_str(target.get())})", kinds.INT, python.SUM)


@in_void("chomp()", "chop()")
def _chomp(g: Generator, node: Node) -> None:
    targets: list[Node] = []
    for operand in Node("list", node.at, *node.children).items():
        if operand.kind == "assign" and assigns_list(operand):
            g.effect(operand)
            targets += map(undeclared, operand[0].items())
        else:
            targets.append(operand)
    for target in targets:
        if is_named_array(target):
            array, index = container(g, target).pinned(), Code(g.local_name("index"))
            with g.out.block(f"for {index} in range({array.size()}):"):
                _shorten(g, node.text, ElementPlace(array, index, exists=True), used=False)
        else:
            _shorten(g, node.text, place(g, target), used=False)


@in_scalar("chomp()", "chop()")
def _chomp_value(g: Generator, node: Node) -> Code:
    if len(node.children) > 1 or g.outline.is_plural(node[0]):
        raise g.refuse(f"the value of {node.text} on a list", node)
    return _shorten(g, node.text, place(g, node[0]), used=True)
