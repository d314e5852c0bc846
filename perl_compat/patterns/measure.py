"""What can be known about a pattern without running it."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from perl_compat.patterns import tree
from perl_compat.patterns.charsets import ANY, set_of
from perl_compat.patterns.folding import spell_out
from perl_compat.patterns.tree import Node, Pattern, Place

NEWLINE = 1 << ord("\n")
EVERYTHING = ANY.outline()


class Measures:
    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self._widths: dict[Node, tuple[int, float]] = {}

    def width(self, node: Node) -> tuple[int, float]:
        """Bounds on the number of characters that `node` consumes."""
        if node not in self._widths:
            self._widths[node] = (0, inf)  # what a call to itself will see
            self._widths[node] = self._width(node)
        return self._widths[node]

    def _width(self, node: Node) -> tuple[int, float]:
        match node:
            case tree.Text() if node.folding is not tree.Folding.NONE:
                return self.width(spell_out(node))
            case tree.Text():
                return len(node.text), len(node.text)
            case tree.Chars():
                return 1, 1
            case tree.Grapheme():
                return 1, inf
            case tree.Backreference():
                return 0, inf
            case tree.Call():
                return self.width(self.pattern.callee(node))
            case tree.Look() | tree.Definitions():
                return 0, 0
            case tree.Repeat():
                least, most = self.width(node.body)
                times = inf if node.most is None else node.most
                return least * node.least, most * times if most and times else 0
            case tree.Alternation() | tree.Conditional():
                widths = [self.width(branch) for branch in tree.branches(node)]
                return min(least for least, _ in widths), max(most for _, most in widths)
        widths = [self.width(child) for child in node.children]
        return sum(least for least, _ in widths), sum(most for _, most in widths)

    def nullable(self, node: Node) -> bool:
        return self.width(node)[0] == 0

    def fixed_width(self, node: Node) -> bool:
        least, most = self.width(node)
        return least == most

    def openers(self, node: Node) -> Iterator[Node]:
        """`node`, and all inside it that can be reached before anything is consumed."""
        yield node
        for child in () if isinstance(node, tree.Definitions) else node.children:
            yield from self.openers(child)
            if isinstance(node, tree.Sequence) and not self.nullable(child):
                break

    def first_characters(self, node: Node) -> int:
        """An outline of the characters at which `node` can match."""
        return EVERYTHING if self.nullable(node) else self._first_consumed(node)

    def _first_consumed(self, node: Node) -> int:
        match node:
            case tree.Text() if node.folding is not tree.Folding.NONE:
                return self._first_consumed(spell_out(node))
            case tree.Text():
                return set_of(node.text[0]).outline()
            case tree.Chars():
                return node.chars.outline()
            case tree.Reference() | tree.Grapheme():
                return EVERYTHING
        bits = 0
        for child in node.children:
            bits |= self._first_consumed(child)
            if isinstance(node, tree.Sequence) and not self.nullable(child):
                break
        return bits

    def can_be_empty(self) -> bool:
        """Whether `$&` may be empty: only what follows the last `\\K` counts."""
        for item in reversed(tree.parts(self.pattern.root)):
            if item.holds(tree.Keep):
                break
            if not self.nullable(item):
                return False
        return True

    def line_local(self) -> bool:
        # An empty match at the end of one line and at the start of the next would be one place.
        return not self.can_be_empty() and not any(map(_sees_past_line, self.pattern.nodes))


def _sees_past_line(node: Node) -> bool:
    match node:
        case tree.Text():
            return "\n" in node.text
        case tree.Chars():
            return bool(node.chars.outline() & NEWLINE)
        case tree.Anchor():
            return node.place not in (Place.LINE_START, Place.LINE_END)
    return isinstance(node, tree.Grapheme)


def literal(node: Node) -> str | None:
    spelt = spell_out(node) if isinstance(node, tree.Text) else None
    return spelt.text if isinstance(spelt, tree.Text) else None


def required(node: Node) -> set[str]:
    """Texts that a subject must hold for `node` to match in it."""
    match node:
        case tree.Text() if node.folding is not tree.Folding.NONE:
            return required(spell_out(node))
        case tree.Text():
            return {node.text}
        case tree.Alternation() | tree.Conditional():
            return set.intersection(*map(required, tree.branches(node)))
        case tree.Repeat(least=0) | tree.Look(negated=True) | tree.Definitions():
            return set()
    return set().union(*map(required, node.children))
