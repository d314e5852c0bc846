"""The tree of a parsed script.

A node's `kind` says what its `text` and children are. An optional child that is missing is a node
of the kind `absent`.

    number, string               text: as written; the characters (flag `w`: decoded text)
    concat, list                 parts
    scalar, array, hash          `variable`, or text: the name of a special variable
    array_ref, hash_ref          the reference that `@$r` or `%$r` follows (flags: `creating`)
    element, entry               array and index; hash and key
    slice, hash_slice, list_slice, last_index, reference, new_array, new_hash
    my, state, local             one variable
    assign, binary, logical      text: the operator; left and right
    not, negate, complement, ternary, range, increment (text: `++x`, `x--`, ...)
    builtin, call                text: the name; arguments
    print                        text: print, printf or say; handle and arguments
    match, substitute, transliterate    target, pattern, replacement; flags
    regex, readline, handle, do, return, jump (text: next or last; flags: the label)
    block, bare, if, while, for, foreach    loops have their label in text
    sub, phase, comment
"""

from __future__ import annotations

from collections.abc import Iterator


class Variable:
    """One `my` variable, which is `lexical`; or one that lasts for the whole run."""

    def __init__(self, sigil: str, name: str, lexical: bool = False) -> None:
        self.sigil = sigil
        self.name = name
        self.lexical = lexical


class Node:
    __slots__ = ("at", "children", "flags", "kind", "text", "variable")

    def __init__(
        self,
        kind: str,
        at: int,
        *children: Node,
        text: str = "",
        flags: str = "",
        variable: Variable | None = None,
    ) -> None:
        self.kind = kind
        self.at = at
        self.children = children
        self.text = text
        self.flags = flags
        self.variable = variable

    def __getitem__(self, index: int) -> Node:
        return self.children[index]

    def __bool__(self) -> bool:
        return self.kind != "absent"

    def walk(self, stop: str = "") -> Iterator[Node]:
        """This node and all below it, except what lies inside a node of the kind `stop`."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.kind != stop:
                pending += reversed(node.children)

    def calls(self, *builtins: str) -> bool:
        return self.kind == "builtin" and self.text in builtins

    def bare(self) -> Node:
        """The node inside any parentheses."""
        return self[0].bare() if self.kind == "list" and len(self.children) == 1 else self

    def items(self) -> list[Node]:
        """The members of a list, with inner parentheses removed."""
        if self.kind != "list":
            return [self]
        return [item for child in self.children for item in child.items()]

    def creating(self) -> Node:
        """Mark a list that Perl lets be changed: there `@$r` gives an undefined `$r` an array."""
        for item in self.items():
            if item.kind in ("array_ref", "hash_ref"):
                item.flags = "creating"
            elif item.kind == "ternary":
                item[1].creating()
                item[2].creating()
        return self


ABSENT = Node("absent", 0)
