"""Patterns that parse, but that Perl rejects or that `regex` would match differently."""

from __future__ import annotations

from perl_compat.errors import PerlSyntaxError
from perl_compat.patterns import tree
from perl_compat.patterns.measure import Measures
from perl_compat.patterns.scanner import refusal

_LONGEST_LOOKBEHIND = 255


def check(measures: Measures) -> None:
    for node in measures.pattern.nodes:
        if isinstance(node, tree.Look) and node.behind:
            if measures.width(node.body)[1] > _LONGEST_LOOKBEHIND:
                message = f"a lookbehind longer than {_LONGEST_LOOKBEHIND} in a pattern"
                raise PerlSyntaxError(message, column=node.column)
        if isinstance(node, tree.Conditional) and node.test.holds(tree.Group):
            raise refusal("a capture group in a condition", node.column)
