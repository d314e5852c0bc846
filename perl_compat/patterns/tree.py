"""The tree of a parsed pattern. Perl's flags are already applied to its leaves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from perl_compat.patterns.charsets import CharSet


class Node:
    """Plain classes, because dataclasses would double the time that this package takes to load."""

    column = 1

    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    def walk(self) -> Iterator[Node]:
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    def holds(self, *kinds: type[Node]) -> bool:
        return any(isinstance(node, kinds) for node in self.walk())


class Folding(Enum):
    """Which characters /i takes to be the same."""

    NONE = auto()
    ASCII = auto()
    UNICODE = auto()
    SEPARATE = auto()  # /aa: Unicode's folds, but none between ASCII and the rest


class Place(Enum):
    START = auto()
    LINE_START = auto()
    END = auto()
    END_OR_LAST_NEWLINE = auto()
    LINE_END = auto()
    POS = auto()


class Text(Node):
    def __init__(self, text: str, folding: Folding = Folding.NONE) -> None:
        self.text = text
        self.folding = folding


class Chars(Node):
    def __init__(self, chars: CharSet) -> None:
        self.chars = chars


class Anchor(Node):
    def __init__(self, place: Place) -> None:
        self.place = place


class Boundary(Node):
    def __init__(self, negated: bool, unicode: bool) -> None:
        self.negated = negated
        self.unicode = unicode


class Grapheme(Node):
    """`\\X`."""


class Keep(Node):
    """`\\K`."""


class Fail(Node):
    """`(*FAIL)`."""


class Accept(Node):
    """`(*ACCEPT)`."""


class Verb(Node):
    def __init__(self, name: str) -> None:
        self.name = name


class Reference(Node):
    """Names groups by number or by name. The parser fills in `numbers` once it has seen all."""

    def __init__(self, target: int | str) -> None:
        self.target = target
        self.numbers: tuple[int, ...] = ()


class Backreference(Reference):
    def __init__(self, target: int | str, folding: Folding) -> None:
        super().__init__(target)
        self.folding = folding


class Call(Reference):
    """`(?1)`, `(?&name)`; the target 0 is the whole pattern."""


class GroupIsSet(Reference):
    """The test in `(?(1)...)`."""


class Series(Node):
    def __init__(self, items: Iterable[Node]) -> None:
        self.items = tuple(items)

    @property
    def children(self) -> tuple[Node, ...]:
        return self.items


class Sequence(Series):
    pass


class Alternation(Series):
    pass


class BranchReset(Alternation):
    """`(?|...)`: each branch numbers its groups from the same start."""


class Wrapper(Node):
    def __init__(self, body: Node) -> None:
        self.body = body

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body,)


class Group(Wrapper):
    def __init__(self, body: Node, number: int) -> None:
        super().__init__(body)
        self.number = number


class Atomic(Wrapper):
    pass


class LineBreak(Atomic):
    """`\\R`."""


class Definitions(Wrapper):
    """`(?(DEFINE)...)`."""


class Look(Wrapper):
    def __init__(self, body: Node, behind: bool, negated: bool) -> None:
        super().__init__(body)
        self.behind = behind
        self.negated = negated


class Repeat(Wrapper):
    """A possessive repeat is an `Atomic` around a greedy one. `most` is None for no limit."""

    def __init__(self, body: Node, least: int, most: int | None, lazy: bool = False) -> None:
        super().__init__(body)
        self.least = least
        self.most = most
        self.lazy = lazy

    @property
    def loops(self) -> bool:
        return self.most is None or self.most > 1


class Conditional(Node):
    def __init__(self, test: Look | GroupIsSet, yes: Node, no: Node) -> None:
        self.test = test
        self.yes = yes
        self.no = no

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.test, self.yes, self.no)


class Pattern:
    def __init__(self, root: Node, names: dict[str, tuple[int, ...]]) -> None:
        self.root = root
        self.names = names
        self.nodes = list(root.walk())
        self.uses_pos = any(map(is_pos, self.nodes))
        self.groups: dict[int, list[Group]] = {}
        for node in self.nodes:
            if isinstance(node, Group):
                self.groups.setdefault(node.number, []).append(node)

    def callee(self, call: Call) -> Node:
        return self.groups[call.numbers[0]][0] if call.numbers[0] else self.root

    def has(self, *kinds: type[Node]) -> bool:
        return any(isinstance(node, kinds) for node in self.nodes)


def sequence(items: Iterable[Node]) -> Node:
    flat = [part for item in items for part in parts(item)]
    return flat[0] if len(flat) == 1 else Sequence(flat)


def alternation(branches: list[Node]) -> Node:
    return branches[0] if len(branches) == 1 else Alternation(branches)


def parts(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Sequence) else (node,)


def branches(node: Alternation | Conditional) -> tuple[Node, ...]:
    return (node.yes, node.no) if isinstance(node, Conditional) else node.items


def has_one_way(node: Node) -> bool:
    """Whether it is certain that backtracking into `node` finds no other match."""
    match node:
        case Look() | Atomic() | Definitions():
            return True
        case Alternation() | Call():
            return False
        case Repeat() if node.least != node.most:
            return False
    return all(map(has_one_way, node.children))


def is_pos(node: Node) -> bool:
    return isinstance(node, Anchor) and node.place is Place.POS


def groups_tested(nodes: Iterable[Node]) -> set[int]:
    """The groups whose value a backreference or a condition among `nodes` reads."""
    tests = (node for node in nodes if isinstance(node, (Backreference, GroupIsSet)))
    return {number for test in tests for number in test.numbers}
