"""The pattern of an operator: checked now, and made a constant if it has no variables."""

from __future__ import annotations

import re
from contextlib import suppress

from perl_compat.errors import PerlError, PerlSyntaxError, UnsupportedError
from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.code import Code, as_str, call, quote
from perl_compat.generate.flow import MATCH
from perl_compat.generate.generator import Generator, in_scalar
from perl_compat.generate.shortcuts import template_of
from perl_compat.runtime.matching import Pattern, perl_pattern
from perl_compat.syntax.nodes import Node
from perl_compat.syntax.source import Source


class PatternCode(Code):
    known: Pattern | None = None


def pattern_flags(node: Node) -> str:
    return "".join(flag for flag in node.flags if flag in "imsxnadlu")


def groups_used(operator: Node) -> tuple[int, ...] | None:
    """The groups that an operator itself reads; None if it may be any."""
    if operator.kind == "match":
        return ()
    if operator.kind != "substitute" or template_of(operator[2]) is None:
        return None
    parts = [part for part in operator[2].walk() if part.kind == "scalar"]
    return tuple(int(part.text) for part in parts if part.text.isdigit())


def checked(
    source: Source,
    node: Node,
    flags: str,
    unicode: bool | None,
    groups: tuple[int, ...] | None = None,
) -> Pattern:
    """A pattern without variables. A fault in it is reported at its place in the script."""
    try:
        with suppress(UnsupportedError):
            return perl_pattern(node.text, flags, unicode)
        # It may have been refused only for the value of a group that nothing reads.
        return perl_pattern(node.text, flags, unicode, groups_read=groups)
    except PerlError as error:
        newline = node.text.rfind("\n", 0, (error.column or 1) - 1)
        error.line = source.line(node.at) + node.text.count("\n", 0, newline + 1)
        start = source.column(node.at) - 1 if newline < 0 else -newline - 1
        error.column, error.file = (error.column or 1) + start, source.name
        raise


def _check_known_parts(g: Generator, node: Node, flags: str) -> None:
    """Refuse now what would be refused whatever the variables hold."""
    text = "".join(part.text if part.kind == "string" else "\ufffc" for part in node.children)
    if re.search(r"(?:\\[pPN]\{|\(\?|\(\*|\[:)[\w^=-]*\ufffc", text):
        return  # A variable names the construct.
    with suppress(PerlSyntaxError):
        checked(g.source, Node("string", node.at, text=text.replace("\ufffc", "1")), flags, False)


def read_last_match(g: Generator) -> int:
    """Note that the last match is read here, and give the kind of its captures."""
    candidates = g.flow.read(MATCH)
    g.knowledge.add("matches read", None, candidates)
    kind = kinds.UNDEF
    for bit, subject in g.knowledge.all("subjects").items():
        kind |= subject if isinstance(bit, int) and bit & candidates else 0
    return kind


def _pattern_text(g: Generator, operator: Node, node: Node) -> Code:
    if node.kind == "concat" and len(node.children) == 1:
        return as_str(g.scalar(node[0]))
    if node.kind == "concat":
        _check_known_parts(g, node, pattern_flags(operator))
    return as_str(g.scalar(node))


def _once(g: Generator, operator: Node, node: Node) -> Node:
    """The flag /o: variables are read the first time only."""
    kept = Node("scalar", node.at, variable=g.knowledge.variable(operator, "$", "kept", False))
    return Node("assign", node.at, kept, node, text="//=")


def pattern_code(
    g: Generator,
    operator: Node,
    node: Node,
    subject: int,
    flags: str | None = None,
    all_groups: bool = False,
) -> PatternCode:
    """`flags` is given by `split`, for which an empty pattern is nothing special."""
    means_last = flags is None
    flags = pattern_flags(operator) if flags is None else flags
    if "o" in operator.flags and node.kind != "string":
        node = _once(g, operator, node)
    text = _pattern_text(g, operator, node)
    quoted = text.kind == kinds.REGEX | kinds.TEXT
    decoded = kinds.TEXT if quoted or text.kind == kinds.TEXT else 0
    rules = kinds.unicode_rules(decoded or subject | text.kind & kinds.TEXT)
    if "u" in flags:
        rules = True
    options = [quote(flags)] * bool(flags) + python.unicode_argument(rules)
    options += ["timeout=TIMEOUT"] * g.timed
    known = None
    if node.kind == "string":
        groups = None if all_groups or g.is_read(operator) else groups_used(operator)
        known = checked(g.source, node, flags, rules, groups)
        options += [f"groups_read={groups}"] * (known.groups_read is not None)
    code = PatternCode(call("perl_pattern", 0, text, *options).text)
    code.known = known if node.text or not means_last else None
    parts = node.children if node.kind == "concat" else [node]
    has_text = any(
        part.kind in ("string", "regex") and (part.text or part.children) for part in parts
    )
    if means_last and not has_text and text.kind & ~kinds.REGEX:
        read_last_match(g)
        return PatternCode(f"{g.last_match}.unless_empty({code})")
    return code


def named(g: Generator, code: PatternCode, node: Node) -> PatternCode:
    """The pattern as it is used: by its constant's name, if it has no variables."""
    if not code.known:
        return code
    constant = PatternCode(g.constant(f"PATTERN_{g.source.line(node.at)}", code.text))
    constant.known = code.known
    return constant


@in_scalar("regex")
def _regex(g: Generator, node: Node) -> Code:
    flags = pattern_flags(node)
    if node[1].kind == "string":
        checked(g.source, node[1], flags, "w" in node[1].flags)
    text = _pattern_text(g, node, node[1])
    decoded = text.kind & kinds.TEXT
    if decoded and not set(flags) & set("adu"):
        flags += "u"
    return call("quoted_pattern", kinds.REGEX | decoded, text, *[quote(flags)] * bool(flags))
