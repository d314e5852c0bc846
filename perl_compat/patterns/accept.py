"""`(*ACCEPT)`, which `regex` lacks, rewritten as one branch for each way through the pattern."""

from __future__ import annotations

from typing import NamedTuple

from perl_compat.patterns import tree
from perl_compat.patterns.scanner import refusal
from perl_compat.patterns.tree import Node


class _Path(NamedTuple):
    node: Node
    accepted: bool


def without_accept(root: Node) -> Node:
    seen = False
    for node in root.walk():
        if isinstance(node, (tree.BranchReset, tree.Call, tree.Verb)):
            raise refusal("(*ACCEPT) with recursion, (?|...) or another verb", node.column)
        # Perl's own results go wrong here.
        if seen and isinstance(node, (tree.Accept, tree.Repeat)):
            raise refusal("a repeat or another (*ACCEPT) after (*ACCEPT)", node.column)
        seen = seen or isinstance(node, tree.Accept)
    return tree.BranchReset(path.node for path in _paths(root))


def _paths(node: Node) -> list[_Path]:
    """In the order in which Perl tries them. Each holds all of `node`'s groups, used or not."""
    if not node.holds(tree.Accept):
        return [_Path(node, False)]
    match node:
        case tree.Accept():
            return [_Path(tree.Sequence([]), True)]
        case tree.Group():
            return [_Path(tree.Group(body, node.number), done) for body, done in _paths(node.body)]
        case tree.Alternation():
            return [
                _Path(
                    tree.sequence([*_unused(node.items[:at]), way, *_unused(node.items[at + 1 :])]),
                    done,
                )
                for at, branch in enumerate(node.items)
                for way, done in _paths(branch)
            ]
        case tree.Sequence():
            paths = [_Path(tree.Sequence([]), False)]
            for item in node.items:
                paths = [longer for path in paths for longer in _continued(path, item)]
            return paths
    raise refusal("(*ACCEPT) inside a repeat, assertion or condition", node.column)


def _continued(path: _Path, item: Node) -> list[_Path]:
    if path.accepted:
        return [_Path(tree.sequence([path.node, *_unused((item,))]), True)]
    ways = _paths(item)
    if len(ways) > 1 and not tree.has_one_way(path.node):
        raise refusal("(*ACCEPT) in a branch that follows a repeat or another branch", item.column)
    return [_Path(tree.sequence([path.node, way]), done) for way, done in ways]


def _unused(nodes: tuple[Node, ...]) -> list[Node]:
    return [
        tree.Definitions(tree.Group(tree.Sequence([]), group.number))
        for node in nodes
        for group in node.walk()
        if isinstance(group, tree.Group)
    ]
