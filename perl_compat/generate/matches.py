"""`m//`, `s///`, `tr///`, `split`, and the variables that a match sets."""

from __future__ import annotations

from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.code import Code, as_bool, as_int, as_str, call, infix, method, quote
from perl_compat.generate.flow import MATCH
from perl_compat.generate.functions import arguments, rules_for
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_void
from perl_compat.generate.lists import callback
from perl_compat.generate.patterns import (
    PatternCode,
    checked,
    named,
    pattern_code,
    pattern_flags,
    read_last_match,
)
from perl_compat.generate.places import Place, place, position_of
from perl_compat.generate.shortcuts import Shortcut, is_plain, prefix_of, shortcut, template_of
from perl_compat.syntax.nodes import Node

_ATTRIBUTES = {"`": "before", "^PREMATCH": "before", "'": "after", "^POSTMATCH": "after"}
_MATCH_OBJECT = kinds.NUMBER  # Not a bool, but as true or false in Python as in Perl.


@in_scalar("captures")
def _captures(g: Generator, node: Node) -> Code:
    variable = node[0]
    if variable.text.startswith("^") and g.outline.matches_without_p:
        raise g.refuse(f"${{{variable.text}}} unless every match has the flag /p", node)
    name = "0" if variable.text in ("&", "^MATCH") else variable.text
    if name.isdigit() and g.replacing and g.flow.peek(MATCH) == g.replacing[0]:
        _, found, group_count = g.replacing
        kind = found.kind | (kinds.UNDEF if int(name) else 0)
        if int(name) <= (group_count or 0):
            return Code(f"{found}[{int(name)}]", kind)
        return call("group_of", kind, found, str(int(name)))
    kind = read_last_match(g)
    if name.isdigit():
        return Code(f"{g.last_match}[{int(name)}]", kind)
    if variable.kind == "array":
        return Code(
            f"{g.last_match}.{'starts' if name == '-' else 'ends'}", kinds.INT | kinds.UNDEF
        )
    attribute = "named" if variable.kind == "hash" else _ATTRIBUTES.get(name, "highest")
    return Code(f"{g.last_match}.{attribute}", kind)


def _kept(g: Generator, node: Node, subject: Code) -> list[str]:
    """The argument that makes an operator keep its match, if anything reads it."""
    g.knowledge.add("subjects", g.knowledge.bit(node), kinds.stringified(subject.kind))
    if not g.is_read(node):
        return []
    g.kept_matches += 1
    return [g.last_match]


def _may_have_matched(g: Generator, node: Node, code: Code) -> Code:
    before, bit = g.flow.peek(MATCH), g.knowledge.bit(node)
    g.flow.write(MATCH, bit, surely=False)
    code.match_if = before, bit
    return code


def _operands(
    g: Generator, node: Node, subject: Code, all_groups: bool = False
) -> tuple[Code, PatternCode]:
    subject = as_str(subject)
    with g.out.captured() as lines:
        pattern = pattern_code(g, node, node[1], subject.kind, all_groups=all_groups)
    if lines:
        subject = g.pin(subject)
        g.out.emit(*lines)
    return subject, pattern


def _uses_pos(node: Node) -> bool:
    return any(part.kind == "string" and "\\G" in part.text for part in node[1].walk())


@in_scalar("match")
def _match(g: Generator, node: Node) -> Code:
    subject, pattern = _operands(g, node, g.scalar(node[0]))
    kept = _kept(g, node, subject)
    known = None if kept else pattern.known
    if "g" in node.flags:
        position = position_of(g, node[0])
        position.moved()
        options = [*kept, *["stay=True"] * ("c" in node.flags)]
        where = position.owner.position()
        test = method(named(g, pattern, node), "find_next", _MATCH_OBJECT, subject, where, *options)
    elif _uses_pos(node):
        raise g.refuse("\\G without /g", node)
    elif known and known.literal:
        test = infix(
            python.string(known.literal, bool(known.unicode)),
            "in",
            subject,
            kinds.BOOL,
            python.COMPARISON,
        )
    elif known and (prefix := prefix_of(known)):
        test = method(subject, "startswith", kinds.BOOL, python.string(prefix, bool(known.unicode)))
    else:
        name = "find" if kept else "search"
        test = method(named(g, pattern, node), name, _MATCH_OBJECT, subject, *kept)
    return as_bool(_may_have_matched(g, node, test))


def _has_pos(g: Generator, node: Node) -> bool:
    variable = node[0].bare().variable
    alias = g.aliases.get(variable) if variable else None
    variable = getattr(alias[1], "variable", None) if alias else variable
    return variable is not None and bool(g.knowledge.get("has pos", variable))


@in_list("match")
def _match_list(g: Generator, node: Node) -> Code:
    subject, pattern = _operands(g, node, g.scalar(node[0]), all_groups=True)
    options, kind = _kept(g, node, subject), kinds.stringified(subject.kind)
    groups = pattern.known.translation.group_count if pattern.known else None
    kind |= 0 if groups == 0 else kinds.UNDEF
    if "c" in node.flags or (_uses_pos(node) and "g" not in node.flags):
        raise g.refuse("/c, or \\G without /g, in list context", node)
    if "g" not in node.flags:
        name, kind = "captures", kind | (0 if groups else kinds.INT)
    else:
        name = "find_all"
        if _has_pos(g, node):
            options.append(f"position={position_of(g, node[0]).owner.position()}")
    g.flow.write(MATCH, g.knowledge.bit(node), surely=False)
    return method(named(g, pattern, node), name, kind, subject, *options)


def literal_kind(node: Node) -> int:
    """The kind of the text that a template adds."""
    parts = [part for part in node.walk() if part.kind == "string"]
    return python.union([python.string(part.text, "w" in part.flags) for part in parts])


def changed_kind(subject: Code, added: int) -> int:
    kind = kinds.stringified(subject.kind)
    return kind if kind == kinds.TEXT else kind | added & (kinds.BYTES | kinds.TEXT)


def _replacement(g: Generator, node: Node, subject: Code, pattern: PatternCode) -> Code:
    template = template_of(node[2])
    if template is not None:
        code = python.string(template, bool(literal_kind(node[2]) & kinds.TEXT))
        return Code(code.text, literal_kind(node[2]))
    found = Code(g.names.new("m"), kinds.stringified(subject.kind))
    group_count = pattern.known.translation.group_count if pattern.known else None

    def value() -> Code:
        outer, g.replacing = g.replacing, (g.knowledge.bit(node), found, group_count)
        with g.flow.repeated(node), g.match_scope(node[2]):
            g.flow.facts[MATCH] = g.knowledge.bit(node)
            text = as_str(g.scalar(node[2]))
            text = g.pin(text) if g.is_read(node[2]) else text
        g.replacing = outer
        return text

    return callback(g, "replacement", [found.text], value)


def shortcut_arguments(g: Generator, node: Node, pattern: PatternCode, plan: Shortcut) -> list[str]:
    decoded = bool(literal_kind(node) & kinds.TEXT)
    return [
        python.string(argument, decoded).text
        if isinstance(argument, str)
        else str(argument if isinstance(argument, int) else named(g, pattern, node))
        for argument in plan.arguments
    ]


def shortcut_for(g: Generator, node: Node, pattern: PatternCode) -> Shortcut | None:
    template = template_of(node[2])
    if pattern.known is None or template is None or g.is_read(node):
        return None
    return shortcut(pattern.known, template, "g" in node.flags)


def _substituted(g: Generator, node: Node, subject: Code, counted: bool) -> tuple[Code, Code]:
    """The new string, and the number of matches if that is `counted`."""
    if _uses_pos(node) and _has_pos(g, node):
        raise g.refuse("\\G in s/// on a variable that has a pos", node)
    subject, pattern = _operands(g, node, subject)
    kept = _kept(g, node, subject)
    plan = None if counted else shortcut_for(g, node, pattern)
    if plan and plan.method != "sub":
        kind = changed_kind(subject, literal_kind(node[2]))
        rest = shortcut_arguments(g, node, pattern, plan)
        if hasattr(str, plan.method):
            return method(subject, plan.method, kind, *rest), python.NONE
        return call(plan.method, kind, subject, *rest), python.NONE
    replacement = _replacement(g, node, subject, pattern)
    kind = changed_kind(subject, replacement.kind)
    rest = [replacement.text, subject.text, *["1"] * ("g" not in node.flags)]
    if not counted and not kept:
        return method(named(g, pattern, node), "sub", kind, *rest), python.NONE
    text, count = g.local_name("changed"), g.local_name("count")
    rest += [f"last={name}" for name in kept]
    g.out.emit(f"{text}, {count} = {method(named(g, pattern, node), 'subn', 0, *rest)}")
    return Code(text, kind), Code(count, kinds.INT)


def _needs_text(g: Generator, node: Node) -> bool:
    """Whether a substitution surely leaves an empty or undefined variable as it is."""
    if not is_plain(node) or g.is_read(node):
        return False
    return not checked(g.source, node[1], pattern_flags(node), True, ()).translation.can_be_empty


def _substitute(g: Generator, node: Node, counted: bool) -> Code:
    target = place(g, node[0])
    old = target.get()
    # Without a match, what is not a string stays as it is, and so does a pos.
    conditional = not kinds.only(old.kind, kinds.STRING) or _has_pos(g, node)
    optional = kinds.only(old.kind, kinds.STRING | kinds.UNDEF) and not _has_pos(g, node)
    if conditional and optional and not counted and _needs_text(g, node):
        text, count = _substituted(g, node, Code(old.text, old.kind & kinds.STRING), False)
        target.set(infix(old, "and", text, old.kind | text.kind, python.AND))
    elif conditional:
        target.create()
        text, count = _substituted(g, node, old, counted=True)
        g.emit_if(count, *g.branches(count, lambda: target.set(text)))
    else:
        text, count = _substituted(g, node, old, counted)
        target.set(text)
    value = Code(f'{count} or ""', kinds.INT | kinds.ASCII, python.OR)
    value.as_test = count
    return _may_have_matched(g, node, value)


@in_void("substitute")
def _substitution(g: Generator, node: Node) -> None:
    if "r" in node.flags:
        g.discard(g.scalar(node))
    else:
        _substitute(g, node, counted=False)


@in_scalar("substitute")
def _substitution_value(g: Generator, node: Node) -> Code:
    if "r" not in node.flags:
        return _substitute(g, node, counted=True)
    text, _ = _substituted(g, node, g.scalar(node[0]), counted=False)
    g.flow.write(MATCH, g.knowledge.bit(node), surely=False)
    return text


def ranges_of(bounds: Node) -> list[str]:
    pairs = zip(bounds.text[::2], bounds.text[1::2], strict=True)
    return [first if first == last else f"{first}-{last}" for first, last in pairs]


def table_of(g: Generator, node: Node) -> Code:
    lists = (f"[{', '.join(map(quote, ranges_of(side)))}]" for side in node.children[1:])
    flags = node.flags.replace("r", "")
    definition = call("Transliteration", 0, *lists, *[quote(flags)] * bool(flags))
    return Code(g.constant(f"TABLE_{g.source.line(node.at)}", definition.text))


def _transliterated(g: Generator, node: Node, text: Code) -> Code:
    return method(table_of(g, node), "apply", changed_kind(text, literal_kind(node[2])), text)


def _only_counts(node: Node) -> bool:
    return not set(node.flags) & set("ds") and node[2].text in (
        "",
        node[1].text * ("c" not in node.flags),
    )


@in_void("transliterate")
def _transliteration(g: Generator, node: Node, target: Place | None = None) -> None:
    if "r" in node.flags or _only_counts(node):
        g.effect(node[0])
        return
    target = target or place(g, node[0])
    old = target.get()
    target.set(python.unless_undefined(old, _transliterated(g, node, as_str(old))))


@in_scalar("transliterate")
def _transliteration_value(g: Generator, node: Node) -> Code:
    if "r" in node.flags:
        return _transliterated(g, node, as_str(g.scalar(node[0])))
    if _only_counts(node):
        return method(table_of(g, node), "count", kinds.INT, as_str(g.scalar(node[0])))
    target = place(g, node[0])
    count = g.store(method(table_of(g, node), "count", kinds.INT, as_str(target.get())), "count")
    _transliteration(g, node, target)
    return count


@in_list("split()")
def _split(g: Generator, node: Node) -> Code:
    operator = arguments(g, node, 2, 3)[0].bare()
    written = operator.kind == "match" and operator.text != "bound"
    subject, *rest = g.scalars(*node.children[1:])
    subject, limit = as_str(subject), [as_int(value) for value in rest]
    kind = kinds.stringified(subject.kind)
    rules = python.unicode_argument(rules_for(node, subject.kind))
    separator = operator[1] if written else operator
    if not written and separator.kind == "string" and separator.text == " " and not limit:
        return call("split_words", kind, subject, *rules)
    if not written and (separator.kind != "string" or separator.text == " "):
        text = as_str(g.scalar(separator))
        return call("split_by", kind | kinds.UNDEF, text, subject, *limit, *rules)
    flags = pattern_flags(operator if written else node) + "m" * (separator.text == "^")
    pattern = pattern_code(g, operator, separator, subject.kind, flags, all_groups=True)
    known = pattern.known
    if known and known.literal and not limit:
        return call("split_at", kind, python.string(known.literal, bool(known.unicode)), subject)
    if known and not known.source and not limit:
        return call("list", kind, subject)
    kind |= 0 if known and not known.translation.group_count else kinds.UNDEF
    return method(named(g, pattern, node), "split", kind, subject, *limit)
