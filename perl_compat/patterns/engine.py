"""The choice between `regex` and the standard library's `re`, which is quicker at plain work."""

from __future__ import annotations

import re
from typing import cast

from perl_compat.patterns import tree
from perl_compat.patterns.measure import Measures
from perl_compat.patterns.tree import Node, Place
from perl_compat.patterns.tuning import first_item, tuned
from perl_compat.patterns.writer import write


def compile_fastest(measures: Measures, needs_text: bool) -> re.Pattern[str]:
    pattern = tuned(measures)
    # `regex` scans ahead for a needed text wherever it stands, and `re` only at the start.
    opening = first_item(pattern.root)
    opens_well = (isinstance(opening, tree.Text) and opening.folding is tree.Folding.NONE) or (
        isinstance(opening, tree.Anchor) and opening.place is Place.START
    )
    if (opens_well or not needs_text) and all(_is_plain(node, measures) for node in pattern.nodes):
        return re.compile(write(pattern, for_stdlib=True))
    import regex

    return cast("re.Pattern[str]", regex.compile(write(pattern)))


def _is_plain(node: Node, measures: Measures) -> bool:
    """Whether `re` is certain to treat it as `regex` does."""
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
