"""Patterns that parse, but that Perl rejects or that `regex` would match differently."""

from __future__ import annotations

from perl_compat.errors import PerlSyntaxError
from perl_compat.patterns import tree
from perl_compat.patterns.charsets import set_of
from perl_compat.patterns.folding import LONGEST_OVERLAP, has_long_overlap
from perl_compat.patterns.measure import EVERYTHING, Measures
from perl_compat.patterns.scanner import refusal
from perl_compat.patterns.tree import Node, Place

_STARTS = (Place.START, Place.LINE_START)
_ENDS = (Place.END, Place.END_OR_LAST_NEWLINE)
_CRLF = set_of("\r\n").outline()
_LONGEST_LOOKBEHIND = 255
# `regex` writes out a repeat's required turns and one more, so (?:a{999}){999} fills memory.
_LARGEST_UNROLLED = 200_000


def check(measures: Measures) -> None:
    pattern = measures.pattern
    for text in filter(has_long_overlap, pattern.nodes):  # before anything spells it out
        raise refusal(f"s or f more than {LONGEST_OVERLAP} times in a row under /i", text.column)
    for node in pattern.nodes:
        if construct := _fault(node, measures):
            raise refusal(construct, node.column)
    if pattern.has(tree.Call):
        _check_recursion(measures)
    if pattern.has(tree.Verb):
        _check_verbs(pattern.root, measures, consumed=False)
    if pattern.has(tree.Backreference, tree.GroupIsSet):
        _check_early_references(pattern.root, closed=set(), retried=False)
    if pattern.has(tree.Look):
        _check_opening_lookaheads(measures)
    if pattern.has(tree.LineBreak):
        _check_line_breaks(pattern.root, measures, EVERYTHING if pattern.has(tree.Call) else 0)
    if pattern.uses_pos:
        _check_pos(pattern.root, measures)
    if _unrolled_size(pattern.root) > _LARGEST_UNROLLED + len(pattern.nodes):
        raise refusal(f"repeats that multiply to more than {_LARGEST_UNROLLED:,} items", 1)


def _fault(node: Node, measures: Measures) -> str | None:
    match node:
        case tree.Look(behind=True):
            if node.body.holds(tree.Call):
                return "recursion inside a lookbehind"
            if measures.width(node.body)[1] > _LONGEST_LOOKBEHIND:
                message = f"a lookbehind longer than {_LONGEST_LOOKBEHIND} in a pattern"
                raise PerlSyntaxError(message, column=node.column)
            if any(type(inner) in (tree.Atomic, tree.Conditional) for inner in node.walk()):
                return "an atomic group, possessive repeat or condition inside a lookbehind"
            if node.body.holds(tree.LineBreak):
                return "\\R inside a lookbehind"
        case tree.Conditional() if node.test.holds(tree.Group, tree.Conditional):
            return "a capture group or a condition inside the test of a condition"
        case tree.Atomic() if node.body.holds(tree.Keep):
            return "\\K inside an atomic group"
        case tree.Repeat():
            return _repeat_fault(node, measures)
    return None


def _repeat_fault(node: tree.Repeat, measures: Measures) -> str | None:
    body = node.body
    if node.most != 0 and body.holds(tree.Keep) and not isinstance(body, tree.Keep):
        return "\\K inside a repeat"
    if body.holds(tree.Definitions):
        return "(?(DEFINE)...) inside a repeat"
    tests = (inner.test for inner in body.walk() if isinstance(inner, tree.Conditional))
    if node.loops and any(isinstance(test, tree.Look) for test in tests):
        return "a condition on a lookaround inside a repeat"
    if not node.loops or not measures.nullable(body):
        return None
    if measures.width(body)[1] == 0:
        has_start = any(isinstance(n, tree.Anchor) and n.place in _STARTS for n in body.walk())
        return "a repeated ^" if has_start and node.least else None
    # After an empty turn Perl leaves the loop, where `regex` may take another.
    if node.least != node.most and body.holds(tree.Backreference, tree.GroupIsSet):
        inside = {group.number for group in body.walk() if isinstance(group, tree.Group)}
        if inside & tree.groups_tested(body.walk()):
            return "a repeat that can be empty and refers to its own groups"
    if node.most is not None and 0 < node.least < node.most and any(map(_is_choice, body.walk())):
        return "a count such as {1,3} on a group that can try an empty match first"
    return None


def _is_choice(node: Node) -> bool:
    """Whether it can try a shorter match before a longer one."""
    return isinstance(node, (tree.Alternation, tree.Call)) or (
        isinstance(node, tree.Repeat) and node.lazy
    )


def _unrolled_size(node: Node) -> int:
    size = sum(map(_unrolled_size, node.children)) or 1
    return size * (node.least + 1) if isinstance(node, tree.Repeat) else size


def _check_recursion(measures: Measures) -> None:
    pattern = measures.pattern
    for call in (node for node in pattern.nodes if isinstance(node, tree.Call)):
        callee = pattern.callee(call)
        measures.width(call)  # overflows the stack now, if it ever will
        if len(pattern.groups.get(call.numbers[0], ())) > 1:
            raise refusal("recursion into a group number that (?|...) shares", call.column)
        if callee.holds(tree.Keep, tree.Verb):
            raise refusal("recursion into a group that holds \\K or a verb", call.column)
        reached = pending = _opening_calls(callee, measures)
        while pending:
            onward = (_opening_calls(pattern.callee(other), measures) for other in pending)
            pending = set().union(*onward) - reached
            reached = reached | pending
        if call in reached:
            raise refusal("recursion that can repeat without moving on", call.column)


def _opening_calls(node: Node, measures: Measures) -> set[tree.Call]:
    return {opener for opener in measures.openers(node) if isinstance(opener, tree.Call)}


def _check_early_references(node: Node, closed: set[int], retried: bool) -> None:
    """After backtracking, Perl may still show such a reference what the failed try captured."""
    is_test = isinstance(node, (tree.Backreference, tree.GroupIsSet))
    if is_test and retried and not closed >= tree.groups_tested([node]):
        raise refusal("a reference ahead of its group's end, after a choice", node.column)
    retried = retried or (isinstance(node, tree.Repeat) and node.lazy)
    for child in node.children:
        _check_early_references(child, closed, retried)
        retried = retried or (isinstance(node, tree.Sequence) and not tree.has_one_way(child))
    if isinstance(node, tree.Group):
        closed.add(node.number)


def _check_opening_lookaheads(measures: Measures) -> None:
    """Perl's optimiser takes (?=a*) at the start of a pattern to need an `a`."""
    root = measures.pattern.root
    for node in () if measures.nullable(root) else measures.openers(root):
        if isinstance(node, tree.Look) and not (node.behind or node.negated):
            body = node.body
            if (
                measures.nullable(body)
                and body.holds(tree.Repeat)
                and type(body) is not tree.Alternation
            ):
                raise refusal("a lookahead that can be empty, at the start", node.column)


def _check_line_breaks(node: Node, measures: Measures, following: int) -> None:
    """Perl gives back half of a CRLF from a repeated \\R. That shows if a line break can follow.

    `following` outlines the characters at which what comes after `node` can match.
    """
    if isinstance(node, tree.Repeat):
        if node.least != node.most and following & _CRLF and isinstance(node.body, tree.LineBreak):
            raise refusal(
                "a repeated \\R before something that can match a line break", node.column
            )
        following |= measures.first_characters(node.body) if node.loops else 0
    elif isinstance(node, (tree.Atomic, tree.Look)):
        following = 0
    for child in reversed(node.children):
        _check_line_breaks(child, measures, following)
        is_end = isinstance(child, tree.Anchor) and child.place in _ENDS
        if isinstance(node, tree.Sequence) and not is_end:
            following = measures.first_characters(child)


def _check_verbs(node: Node, measures: Measures, consumed: bool) -> None:
    """A verb's effect depends on the starts that an engine tries, so few places are safe."""
    for child, following in zip(node.children, [*node.children[1:], None], strict=False):
        in_sequence = isinstance(node, tree.Sequence)
        if isinstance(child, tree.Verb):
            if not consumed:
                raise refusal(f"(*{child.name}) before anything is matched", child.column)
            if child.name == "SKIP" and not (in_sequence and isinstance(following, tree.Fail)):
                raise refusal("(*SKIP) other than in (*SKIP)(*FAIL)", child.column)
        elif child.holds(tree.Verb):
            _check_verbs(child, measures, consumed)
        consumed = consumed or (in_sequence and not measures.nullable(child))
    if not isinstance(node, (tree.Series, tree.Group)):
        raise refusal("a verb on its own, or inside a repeat, assertion or condition", node.column)


def _check_pos(node: Node, measures: Measures) -> None:
    """Where text can come before `\\G`, Perl starts its search before `pos`."""
    at_start = not (isinstance(node, tree.Repeat) and node.loops) and not (
        isinstance(node, tree.Look) and node.behind
    )
    for child in node.children:
        anchor = next(filter(tree.is_pos, child.walk()), None)
        if anchor and (not at_start or measures.pattern.has(tree.Call)):
            raise refusal("\\G other than at the start of a match", anchor.column)
        if anchor:
            _check_pos(child, measures)
        if isinstance(node, tree.Sequence) and measures.width(child)[1]:
            at_start = False
