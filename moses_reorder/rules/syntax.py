"""What the parser makes of a rule: a pattern of tests on nodes, and a replacement."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from moses_reorder.errors import RuleError


@dataclass(frozen=True)
class Line:
    """A line of a rule file."""

    file: str
    number: int
    text: str

    def error(self, message: str, offset: int | None = None) -> RuleError:
        """A mistake at a 0-based offset, or at the start of the line's content."""
        if offset is None:
            offset = len(self.text) - len(self.text.lstrip())
        return RuleError(message, self.file, self.number, offset + 1, self.text)


@dataclass(frozen=True)
class AnyNode:
    pass


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Word:
    text: str


@dataclass(frozen=True)
class WordPattern:
    source: str


@dataclass(frozen=True)
class Length:
    fewest: int
    most: int | None


@dataclass(frozen=True)
class Holds:
    """A node that passes the test, or has such a node anywhere below it."""

    test: Test


@dataclass(frozen=True)
class Not:
    test: Test


@dataclass(frozen=True)
class AllOf:
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class OneOf:
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class Phrase:
    """A node with one of these labels, or any if there are none, and exactly these children."""

    labels: tuple[str, ...]
    children: tuple[Item, ...]


@dataclass(frozen=True)
class Sisters:
    """Several items in square brackets, named or repeated as one."""

    items: tuple[Item, ...]


Test = (
    AnyNode | Label | Word | WordPattern | Length | Holds | Not | AllOf | OneOf | Phrase | Sisters
)


def choices(test: Test) -> tuple[Test, ...]:
    return test.tests if isinstance(test, OneOf) else (test,)


def one_of(tests: Iterable[Test]) -> Test:
    flat = tuple(choice for test in tests for choice in choices(test))
    return flat[0] if len(flat) == 1 else OneOf(flat)


# The repetition that `...` stands for, and the name under which `^` is matched.
ANYTHING = "..."
PLACE = "_place"


@dataclass(frozen=True)
class Item:
    test: Test
    repetition: str = ""
    name: str | None = None


@dataclass(frozen=True)
class Part:
    """In a replacement, the nodes that the pattern named."""

    name: str


@dataclass(frozen=True)
class NewWord:
    text: str
    tag: str


@dataclass(frozen=True)
class NewPhrase:
    label: str
    children: tuple[Output, ...]


Output = Part | NewWord | NewPhrase


@dataclass(frozen=True)
class Rewrite:
    pattern: tuple[Item, ...]
    replacement: tuple[Output, ...]
    # The pattern's names from left to right, and the one at which the replacement goes.
    names: tuple[str, ...]
    place: str
