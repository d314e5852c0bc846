"""What can be read off the tree before any code is written: subs, phases, shared variables."""

from __future__ import annotations

from perl_compat.syntax.nodes import ABSENT, Node, Variable
from perl_compat.syntax.source import Source
from perl_compat.syntax.words import word_set

LOOPS = ("while", "for", "foreach")
ARRAYS = ("array", "array_ref")
HASHES = ("hash", "hash_ref")
LIST_TARGETS = ("list", "slice", "hash_slice", *ARRAYS, *HASHES)
_PLURAL = (*LIST_TARGETS, "list_slice", "range", "match", "readline")
_PLURAL_FUNCTIONS = word_set("split map grep sort reverse keys values each splice unpack readline")
_VALUELESS = (*LOOPS, "absent")


def undeclared(node: Node) -> Node:
    return node[0] if node.kind in ("my", "state") else node


def is_named_array(node: Node) -> bool:
    """Not `@_`, nor one that a match sets."""
    return node.kind in ARRAYS and not node.text


def assigns_list(node: Node) -> bool:
    return node.text == "=" and undeclared(node[0]).kind in LIST_TARGETS


def statements_of(block: Node) -> list[Node]:
    """Those that run where they stand."""
    return [node for node in block.children if node.kind not in ("comment", "sub", "phase")]


class Outline:
    def __init__(self, program: Node, source: Source) -> None:
        self.subs: dict[str, Node] = {}
        self.phases: list[Node] = []
        self.called: set[str] = set()
        self.matches_without_p = False
        self.specials: set[str] = set()
        """The special scalars that the script mentions, and `select`, `die` and `warn`."""
        self.lasting: dict[Variable, None] = {}
        """Variables made once, at the start: all but a `my` that one function keeps to itself."""
        self.shared: set[Variable] = set()
        """Those of them that a sub or an END block uses."""
        self.homes: dict[Variable, Node | None] = {}
        """The sub or phase that declares each `my` variable."""
        self._source = source
        self._repeated: set[Variable] = set()
        uses: list[tuple[Node, Node | None]] = []
        self._visit(program, None, False, uses)
        for node, home in uses:
            variable = node.variable
            if variable and (not variable.lexical or self.homes[variable] is not home):
                if variable in self._repeated:
                    name = variable.sigil + variable.name
                    raise source.refuse(
                        f"a sub, BEGIN or END that uses {name}, which is my to a loop or a sub",
                        node.at,
                    )
                self.lasting[variable] = None
                if home and home.text != "BEGIN" and variable.name != "_":
                    self.shared.add(variable)

    def _visit(
        self, node: Node, home: Node | None, repeats: bool, uses: list[tuple[Node, Node | None]]
    ) -> None:
        if node.kind == "sub":
            if self.subs.setdefault(node.text, node) is not node:
                raise self._source.refuse(f"a second sub named {node.text}", node.at)
            home, repeats = node, True
        elif node.kind == "phase":
            self.phases.append(node)
            home, repeats = node, node.text == "END"
        elif node.kind in LOOPS or node.calls("map", "grep", "sort"):
            repeats = True
        elif node.kind == "my" and node[0].variable:
            self.homes[node[0].variable] = home
            if repeats:
                self._repeated.add(node[0].variable)
        elif node.kind in ("match", "substitute"):
            self.matches_without_p |= "p" not in node.flags
        elif node.kind == "call":
            self.called.add(node.text)
        elif node.variable:
            uses.append((node, home))
        elif node.kind == "scalar" or node.calls("select", "die", "warn"):
            self.specials.add(node.text)
        for child in node.children:
            self._visit(child, home, repeats or node.kind == "substitute", uses)

    def is_plural(self, node: Node, within: tuple[str, ...] = ()) -> bool:
        """Whether list context can give anything but the one value of scalar context."""
        node = undeclared(node.bare())
        results: list[Node]
        if node.kind == "call":
            if node.text in within or node.text not in self.subs:
                return False
            body = self.subs[node.text][0]
            results = [body, *(inner[0] for inner in body.walk("sub") if inner.kind == "return")]
            within = (*within, node.text)
        elif node.kind == "block":
            results = statements_of(node)[-1:] or [ABSENT]
        elif node.kind in ("if", "ternary", "logical"):
            results = [child for child in node.children[1:] if child]
        elif node.kind in ("do", "bare") or node.calls("delete"):
            results = list(node.children)
        elif node.kind == "assign":
            return assigns_list(node)
        elif node.kind == "binary":
            return node.text == "x" and node[0].kind == "list"
        else:
            return node.kind in _PLURAL + _VALUELESS or node.calls(*_PLURAL_FUNCTIONS)
        return any(self.is_plural(result, within) for result in results)
