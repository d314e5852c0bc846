"""Groups whose value in Perl is an accident of its engine, which `regex` does not share.

Perl 5.36 undoes a capture on some ways of backtracking and not on others. The match itself is the
same in both engines, so such a group is only a fault if something reads it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from perl_compat.patterns import tree
from perl_compat.patterns.measure import Measures
from perl_compat.patterns.tree import Node


class _Setting(NamedTuple):
    """Where a node stands."""

    in_loop: bool = False
    # Whether backtracking can come to this node again: at all, and within one turn of its repeat.
    retried: bool = False
    retried_in_turn: bool = False
    # Whether it is in an atomic group or an assertion that backtracking can come to again.
    sealed: bool = False
    renumbered: bool = False  # in (?|...)
    in_fixed_turn: bool = False  # in a repeat whose turns are all of one length
    doubt: str | None = None

    def doubting(self, reason: str) -> _Setting:
        return self._replace(doubt=self.doubt or reason)


def doubtful_groups(measures: Measures) -> Iterator[tuple[tree.Group, str]]:
    """Each such group, with the words that say where it stands."""
    pending = [(measures.pattern.root, _Setting())] if measures.pattern.groups else []
    while pending:
        node, setting = pending.pop()
        if isinstance(node, tree.Group) and setting.doubt:
            yield node, setting.doubt
        if isinstance(node, tree.Repeat) and node.loops and isinstance(node.body, tree.Call):
            called = measures.pattern.callee(node.body).walk()
            yield from ((g, "under a repeated call") for g in called if isinstance(g, tree.Group))
        pending += _children(node, setting, measures)


def _children(node: Node, setting: _Setting, measures: Measures) -> list[tuple[Node, _Setting]]:
    match node:
        case tree.Definitions():
            return []
        case tree.Sequence():
            settings = []
            for item in node.items:
                settings.append((item, setting))
                if not tree.has_one_way(item):
                    setting = setting._replace(retried=True, retried_in_turn=True)
            return settings
        case tree.Alternation() | tree.Conditional():
            return _in_branches(node, setting, measures)
        case tree.Repeat():
            setting = _in_repeat(node, setting, measures)
        case tree.Look(negated=True):
            setting = setting.doubting("inside a negative lookaround")
        case tree.Look(behind=True) if not tree.has_one_way(node.body) and (
            not measures.fixed_width(node.body) or node.body.holds(tree.Repeat)
        ):
            setting = setting.doubting("inside a lookbehind that repeats or varies in length")
        case tree.Look() | tree.Atomic():
            setting = setting._replace(sealed=setting.retried)
    return [(child, setting) for child in node.children]


def _optional(setting: _Setting) -> _Setting:
    reason = "that is optional inside an atomic group or lookaround"
    return setting.doubting(reason) if setting.sealed else setting


def _in_repeat(node: tree.Repeat, setting: _Setting, measures: Measures) -> _Setting:
    body = node.body
    if setting.renumbered and (setting.in_loop or node.loops):
        setting = setting.doubting("that is repeated inside (?|...)")
    if setting.in_fixed_turn:
        setting = setting.doubting("with a count, inside a repeated group of fixed length")
    if node.least == 0:
        setting = _optional(setting)
        # Perl has a short cut for such a repeat, which unsets the group when it has no turns.
        is_simple = isinstance(body, tree.Group) and not body.body.holds(tree.Group)
        if setting.in_loop and is_simple and measures.fixed_width(body):
            setting = setting.doubting("that is optional inside a repeated group")
    return setting._replace(
        in_loop=setting.in_loop or node.loops,
        retried=setting.retried or node.loops,
        retried_in_turn=False,
        in_fixed_turn=measures.fixed_width(body),
    )


def _in_branches(
    node: tree.Alternation | tree.Conditional, setting: _Setting, measures: Measures
) -> list[tuple[Node, _Setting]]:
    setting = _optional(setting)
    if isinstance(node, tree.BranchReset):
        setting = setting._replace(renumbered=True)
    rivalled = setting.doubting("in one of several branches that can match in a repeated group")
    settings = []
    later = 0  # the characters with which the later branches can start
    for branch in reversed(tree.branches(node)):
        first = measures.first_characters(branch)
        stale = setting.in_loop and (setting.retried_in_turn or first & later)
        settings.append((branch, rivalled if stale else setting))
        later |= first
    return settings
