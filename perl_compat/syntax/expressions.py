"""Operators, by precedence climbing."""

from __future__ import annotations

import re

from perl_compat.syntax.nodes import Node
from perl_compat.syntax.terms import Terms

# From the loosest to the tightest.
_LEVELS = [
    "= += -= *= /= .= %= x= &= |= ^= **= ||= &&= //= <<= >>=",
    "?",
    ".. ...",
    "|| //",
    "&&",
    "| ^",
    "&",
    "== != <=> eq ne cmp ~~",
    "< > <= >= lt gt le ge",
    "named-unary",
    "<< >>",
    "+ - .",
    "* / % x",
    "=~ !~",
    "prefix",
    "**",
]
_LEVEL = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_SYMBOLS = sorted((s for s in _LEVEL if not s[0].isalpha()), key=len, reverse=True)
_OPERATOR = (
    r"(?!=>)(?:x=(?![=~>])|x(?![A-Za-z_])|(?:lt|gt|le|ge|eq|ne|cmp)\b|"
    + "|".join(map(re.escape, _SYMBOLS))
    + ")"
)
_PREFIXES = {"!": "not", "-": "negate", "~": "complement", "\\": "reference"}
_BINDABLE = ("match", "substitute", "transliterate")
_COMPARING = (_LEVEL["=="], _LEVEL["<"])


class Expressions(Terms):
    def expression(self) -> Node:
        node = self._conjunction()
        while word := self.take_word("or", "xor"):
            kind, symbol = ("logical", "||") if word == "or" else ("binary", word)
            node = Node(kind, node.at, node, self._conjunction(), text=symbol)
        return node

    def _conjunction(self) -> Node:
        node = self._commas()
        while self.take_word("and"):
            node = Node("logical", node.at, node, self._commas(), text="&&")
        return node

    def _commas(self) -> Node:
        first = self._operators(0)
        if not (self.next_is(",") or self.next_is("=>")):
            return first
        return Node("list", first.at, first, *self._after_comma(), flags="commas")

    def comma_list(self) -> list[Node]:
        return [self._operators(0), *self._after_comma()] if self.starts_term() else []

    def _after_comma(self) -> list[Node]:
        items = []
        while self.take(",") or self.take("=>"):
            if self.starts_term():
                items.append(self._operators(0))
        return items

    def unary_operand(self) -> Node:
        return self._operators(_LEVEL["named-unary"])

    def _operators(self, lowest: int) -> Node:
        with self.nested():
            node = self._prefixed()
            previous = -1
            while True:
                at = self.skip()
                found = self.sees(_OPERATOR)
                if not found or (level := _LEVEL[found[0]]) < lowest:
                    return node
                if found[0] == "~~":
                    raise self.refuse("the smartmatch operator ~~")
                if level == previous and level in _COMPARING:
                    raise self.refuse("a chained comparison")
                self.position = found.end()
                node, previous = self._infix(node, found[0], at), level

    def _infix(self, left: Node, symbol: str, at: int) -> Node:
        level = _LEVEL[symbol]
        if symbol == "?":
            yes = self._operators(0)
            self.expect(":")
            return Node("ternary", at, left, yes, self._operators(level))
        if level == 0:
            return Node("assign", at, left, self._operators(0), text=symbol)
        right = self._operators(_LEVEL["prefix"] if symbol == "**" else level + 1)
        if symbol in ("=~", "!~"):
            node = self._bound(left, right)
            return node if symbol == "=~" else Node("not", at, node)
        if symbol == ".":
            chain = left.children if left.kind == "concat" and left.text else [left]
            return Node("concat", at, *chain, right, text=symbol)
        if symbol in ("&&", "||", "//"):
            return Node("logical", at, left, right, text=symbol)
        return Node("range" if symbol in ("..", "...") else "binary", at, left, right, text=symbol)

    def _bound(self, target: Node, right: Node) -> Node:
        right = right.bare()
        if right.kind in _BINDABLE and right.text != "bound":
            rest = right.children[1:]
            return Node(right.kind, right.at, target, *rest, text="bound", flags=right.flags)
        return Node("match", right.at, target, right, text="bound", flags=self.unicode_flag)

    def _prefixed(self) -> Node:
        at = self.skip()
        if found := self.match(r"\+\+|--"):
            return Node("increment", at, self.term(), text=f"{found[0]}x")
        if found := self.match(r"-([A-Za-z_]\w*)(?=\s*=>)"):
            return Node("string", at, text=found[0])
        if found := self.match(r"-([rwxoRWXOezsfdlpSbctugkTBAMC])\b"):
            if found[1] not in "efdrs":
                raise self.refuse(f"the file test {found[0]}", at)
            operand = self.unary_operand() if self.starts_term() else self.topic(at)
            return Node("builtin", at, Node("string", at, text=found[1]), operand, text="-X")
        if found := self.match(r"[-+!~\\]"):
            operand = self._operators(_LEVEL["prefix"])
            return operand if found[0] == "+" else Node(_PREFIXES[found[0]], at, operand)
        if self.match(r"not\b(?!\s*=>)"):
            return Node("not", at, self.term() if self.next_is("(") else self._commas())
        node = self.term()
        self.skip()
        if found := self.match(r"\+\+|--"):
            return Node("increment", at, node, text=f"x{found[0]}")
        return node
