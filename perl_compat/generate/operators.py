"""Literals, variables and operators."""

from __future__ import annotations

from collections.abc import Callable

from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.code import (
    NONE,
    Code,
    as_bool,
    as_int,
    as_num,
    as_str,
    as_test,
    call,
    infix,
    list_of,
    negation,
    number,
    string,
)
from perl_compat.generate.flow import MATCH
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_test, in_void
from perl_compat.generate.kinds import only
from perl_compat.generate.places import SPECIAL_SCALARS, SpecialPlace, VariablePlace, place
from perl_compat.runtime import from_octal, to_num
from perl_compat.syntax.nodes import Node

_STRING_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "gt": ">", "le": "<=", "ge": ">="}
_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "**": "power"}


@in_scalar("number")
def _number(g: Generator, node: Node) -> Code:
    text = node.text
    if text[0] == "0" and (text[1:2].lower() in ("x", "b", "o") or text.isdigit()):
        return number(from_octal(text))
    return number(to_num(text) if text.isdigit() else float(text))


@in_scalar("string")
def _string(g: Generator, node: Node) -> Code:
    return string(node.text, decoded="w" in node.flags)


@in_scalar("concat")
def _concatenation(g: Generator, node: Node) -> Code:
    parts = g.scalars(*node.children)
    return python.concatenation([piece for part in parts for piece in part.pieces or [part]])


@in_scalar("scalar")
def _variable(g: Generator, node: Node) -> Code:
    if node.variable or node.text in SPECIAL_SCALARS:
        return place(g, node).get()
    if node.text == "!":
        return Code(g.perl("os_error"), kinds.ASCII)
    return g.scalar(Node("captures", node.at, node))


@in_scalar("list")
def _comma(g: Generator, node: Node) -> Code:
    for child in node.children[:-1]:
        g.effect(child)
    return g.scalar(node[-1]) if node.children else NONE


@in_test("list")
def _comma_test(g: Generator, node: Node) -> Code:
    return g.test(node[0]) if len(node.children) == 1 else as_test(g.scalar(node))


@in_void("list")
def _each_effect(g: Generator, node: Node) -> None:
    for child in node.children:
        g.effect(child)


def binary(symbol: str, left: Code, right: Code) -> Code:
    if symbol == ".":
        return python.concatenation([left, right])
    if symbol == "x":
        text = as_str(left)
        return infix(text, "*", as_int(right), kinds.stringified(text.kind), python.PRODUCT)
    if symbol in _STRING_COMPARISONS:
        # Nothing but that very string is equal to a word that no number or reference spells.
        word = right.constant
        exact = symbol in ("eq", "ne") and isinstance(word, str) and word[:1] not in "-IN0123456789"
        left = left if exact and not left.kind & kinds.REFERENCE else as_str(left)
        symbol, right = _STRING_COMPARISONS[symbol], as_str(right)
        return infix(left, symbol, right, kinds.BOOL, python.COMPARISON)
    if symbol in _STRING_COMPARISONS.values():
        return infix(as_num(left), symbol, as_num(right), kinds.BOOL, python.COMPARISON)
    if symbol == "cmp":
        return call("compare", kinds.INT, as_str(left), as_str(right))
    if symbol == "<=>":
        return call("compare", kinds.INT | kinds.UNDEF, as_num(left), as_num(right))
    if symbol == "xor":
        sides = as_bool(as_test(left)), as_bool(as_test(right))
        return infix(sides[0], "!=", sides[1], kinds.BOOL, python.COMPARISON)
    small = only(left.kind | right.kind, kinds.INT | kinds.UNDEF)
    # Adding a constant or a length cannot overflow in any time that a script runs for.
    bounded = any(side.constant is not None or side.text[:4] == "len(" for side in (left, right))
    if symbol in ("+", "-") and small and bounded:
        return infix(as_num(left), symbol, as_num(right), kinds.INT, python.SUM)
    if symbol == "%" and small and right.constant:
        return infix(as_num(left), symbol, right, kinds.INT, python.PRODUCT)
    if symbol in _ARITHMETIC or symbol == "%":
        return call(_ARITHMETIC.get(symbol, "modulo"), kinds.NUMBER, left, right)
    return call("bitwise", kinds.NUMBER, left, string(symbol), right)


@in_scalar("binary")
def _binary(g: Generator, node: Node) -> Code:
    left, right = g.scalars(node[0], node[1])
    numeric = node.text not in ("x", "xor", "cmp", *_STRING_COMPARISONS)
    if numeric and any(
        side.bare().kind == "scalar" and side.bare().text == "!" for side in node.children
    ):
        raise g.refuse("$! as a number", node)
    if node.text in ("&", "|", "^") and {side.kind for side in node.children} <= {
        "string",
        "concat",
    }:
        raise g.refuse(f"the operator {node.text} on two strings", node)
    return binary(node.text, left, right)


@in_list("binary")
def _repetition(g: Generator, node: Node) -> Code:
    if not g.outline.is_plural(node):
        return list_of(g.scalar(node))
    items, count = g.in_order([lambda: g.items(node[0]), lambda: g.scalar(node[1])])
    return infix(python.owned(items), "*", as_int(count), items.kind, python.PRODUCT)


@in_scalar("negate")
def _negate(g: Generator, node: Node) -> Code:
    value = g.scalar(node[0])
    if isinstance(value.constant, (int, float)) and abs(value.constant) <= 2**63:
        return number(-value.constant)
    if value.kind == kinds.INT:
        return Code(f"-{value.above(python.ATOM)}", kinds.INT, python.SIGN)
    return call("negate", kinds.NUMBER | value.kind & kinds.STRING, value)


@in_scalar("complement")
def _complement(g: Generator, node: Node) -> Code:
    return call("complement", kinds.NUMBER, g.scalar(node[0]))


@in_scalar("not")
def _not(g: Generator, node: Node) -> Code:
    return as_bool(negation(g.test(node[0])))


def is_defined(value: Code) -> Code:
    if value.constant is not None:
        return Code("True", kinds.BOOL)
    return infix(value, "is not", NONE, kinds.BOOL, python.COMPARISON)


def goes_on(symbol: str, left: Code) -> Code:
    """The test under which a logical operator evaluates its right side."""
    test = is_defined(left) if symbol == "//" else as_test(left)
    return test if symbol == "&&" else negation(test)


@in_void("logical")
def _logical_effect(g: Generator, node: Node) -> None:
    if node.text == "//":
        test = goes_on("//", g.scalar(node[0]))
    else:
        test = g.test(node[0]) if node.text == "&&" else negation(g.test(node[0]))
    g.emit_if(test, *g.branches(test, lambda: g.effect(node[1])))


@in_test("logical")
def _logical_test(g: Generator, node: Node) -> Code:
    if node.text == "//":
        return as_test(g.scalar(node))
    both = node.text == "&&"
    left = g.test(node[0])
    stopped = left.match_if[not both] if left.match_if else g.flow.peek(MATCH)
    rights: list[Code] = []
    ends: list[int] = []

    def right_side() -> None:
        rights.append(g.test(node[1]))
        ends.extend(rights[0].match_if or [g.flow.peek(MATCH)] * 2)

    lines, _ = g.branches(left if both else negation(left), right_side)
    kind = left.kind | rights[0].kind
    if lines:
        test = g.store(Code(left.text, kind), "holds")
        g.emit_if(test if both else negation(test), [*lines, f"{test} = {rights[0]}"])
    else:
        test = infix(
            left, "and" if both else "or", rights[0], kind, python.AND if both else python.OR
        )
    ends[not both] |= stopped
    test.match_if = ends[0], ends[1]
    return test


def _either(g: Generator, test: Code, yes: Callable[[], Code], no: Callable[[], Code]) -> Code:
    values: list[Code] = []
    lines = g.branches(test, lambda: values.append(yes()), lambda: values.append(no()))
    if any(lines):
        result = Code(g.local_name("value"), python.union(values))
        g.emit_if(
            test, [*lines[0], f"{result} = {values[0]}"], [*lines[1], f"{result} = {values[1]}"]
        )
    else:
        result = python.choice(test, values[0], values[1])
    result.borrowed = any(value.borrowed for value in values)
    return result


def _kept(symbol: str, left: Code) -> Code:
    """The left side, where it is the result."""
    return Code(left.text, left.kind & ~(0 if symbol == "&&" else kinds.UNDEF), left.level)


@in_scalar("logical")
def _logical(g: Generator, node: Node) -> Code:
    left = g.scalar(node[0])
    if node.text != "//" and python.python_truth_fits(left):
        rights: list[Code] = []
        test = goes_on(node.text, left)
        lines, _ = g.branches(test, lambda: rights.append(g.scalar(node[1])))
        kind = _kept(node.text, left).kind | rights[0].kind
        if not lines:
            word, level = ("and", python.AND) if node.text == "&&" else ("or", python.OR)
            return infix(left, word, rights[0], kind, level)
        result = g.store(left)
        g.emit_if(goes_on(node.text, result), [*lines, f"{result} = {rights[0]}"])
        return Code(result.text, kind)
    left = g.pin(left)
    test = negation(goes_on(node.text, left))
    return _either(g, test, lambda: _kept(node.text, left), lambda: g.scalar(node[1]))


@in_list("logical")
def _logical_list(g: Generator, node: Node) -> Code:
    if not g.outline.is_plural(node):
        return list_of(g.scalar(node))
    left = g.pin(g.scalar(node[0]))
    return _either(g, goes_on(node.text, left), lambda: g.items(node[1]), lambda: list_of(left))


@in_scalar("ternary")
def _ternary(g: Generator, node: Node) -> Code:
    return _either(g, g.test(node[0]), lambda: g.scalar(node[1]), lambda: g.scalar(node[2]))


@in_list("ternary")
def _ternary_list(g: Generator, node: Node) -> Code:
    if not g.outline.is_plural(node):
        return list_of(g.scalar(node))
    return _either(g, g.test(node[0]), lambda: g.items(node[1]), lambda: g.items(node[2]))


@in_void("ternary")
def _ternary_effect(g: Generator, node: Node) -> None:
    test = g.test(node[0])
    g.emit_if(test, *g.branches(test, lambda: g.effect(node[1]), lambda: g.effect(node[2])))


@in_scalar("range")
def _flip_flop(g: Generator, node: Node) -> Code:
    """Counts the lines since the left side held; the last count ends in `E0`."""

    def holds(side: Node) -> Code:
        if side.bare().kind in ("number", "string"):
            return binary("==", SpecialPlace(g, ".").get(), as_int(g.scalar(side)))
        return g.test(side)

    count = VariablePlace(g, g.knowledge.variable(node, "$", "in_range", lexical=False))
    result = Code(g.store(string(""), "step").text, kinds.INT | kinds.ASCII)

    def when(test: Code, then: Callable[[], None]) -> None:
        g.emit_if(test, *g.branches(test, then))

    def finish() -> None:
        g.out.emit(f'{result} = f"{{{result}}}E0"')
        count.set(NONE)

    def advance() -> None:
        count.set(binary("+", count.get(), number(1)))
        g.out.emit(f"{result} = {count.get()}")
        if node.text == "..":
            when(holds(node[1]), finish)
        else:
            when(binary(">", count.get(), number(1)), lambda: when(holds(node[1]), finish))

    def start() -> None:
        when(holds(node[0]), lambda: count.set(number(0)))

    when(negation(is_defined(count.get())), start)
    when(is_defined(count.get()), advance)
    return result
