"""The choice between `regex` and the standard library's `re`, which is quicker at plain work."""

from __future__ import annotations

from perl_compat.patterns import tree
from perl_compat.patterns.measure import Measures
from perl_compat.patterns.tree import Node, Place
from perl_compat.patterns.writer import write


def stdlib_source(measures: Measures) -> str | None:
    """Source for `re`, if it is certain to mean the same there."""
    if not all(_is_plain(node, measures) for node in measures.pattern.nodes):
        return None
    return write(measures.pattern, for_stdlib=True)


def _is_plain(node: Node, measures: Measures) -> bool:
    match node:
        case tree.Chars():
            return not node.chars.members
        case tree.Anchor():
            return node.place is not Place.POS
        case tree.Boundary():  # its \w has no marks, and its \B fails on an empty text
            return not node.unicode and not node.negated
        case tree.Repeat():  # it has no guard against exponential time, and its own empty loops
            inner = (tree.Repeat, tree.Alternation, tree.Group) if node.loops else ()
            return not measures.nullable(node.body) and not node.body.holds(*inner)
        case tree.Look():
            return not node.body.holds(tree.Group) and (
                not node.behind or measures.fixed_width(node.body)
            )
    return type(node) in (tree.Text, tree.Sequence, tree.Alternation, tree.Group)
