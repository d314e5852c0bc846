"""The swaps of sisters that a tree allows, and what its word links say of each."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from moses_reorder.formats import brackets
from moses_reorder.formats.escapes import restore_brackets, unescape
from moses_reorder.formats.penn import LABELS, ROOT

CLASSES = {
    "any-noun": "NN NNS NNP NNPS",
    "any-adjective": "JJ JJR JJS",
    "any-verb": "VB VBD VBG VBN VBP VBZ",
    "any-complement": "NP PP ADJP ADVP PRT",
}
_CLASS_OF = {label: f"@{name}" for name, labels in CLASSES.items() for label in labels.split()}
_COMPLEMENT = "@any-complement"
_SHORT = 6
_REST = "_+"
_MOST_SISTERS = 12
# One long or misaligned sentence must not outweigh many others.
_MOST_GAIN = 3

# A condition is one part of a pattern: the slot that it fills, and its text.
Condition = tuple[str, str]


class Swap(NamedTuple):
    """Two neighbouring stretches of sisters, in rule syntax. Among tags there is no parent."""

    parent: str
    first: str
    second: str


class Evidence(NamedTuple):
    """One place where a swap could be made, and how many crossings of links it would undo."""

    swap: Swap
    conditions: tuple[Condition, ...]
    gain: int


class _Node(NamedTuple):
    label: str
    # The label, or its class if it is a tag.
    kind: str
    # Closer descriptions in rule syntax, such as its exact tag or its first word.
    details: tuple[str, ...]
    targets: list[int]
    length: int = 1
    word: str | None = None


def find_evidence(
    tree: str, targets: Mapping[str, list[int]], lexicon: Set[str], *, flat: bool
) -> list[Evidence]:
    """`targets` gives the linked target positions of each identity; rules may name the lexicon."""
    evidence: list[Evidence] = []
    open_nodes: list[tuple[str, list[_Node]]] = [("", [])]
    for tag, word, identity, label in brackets.PARTS.findall(tree):
        if label:
            open_nodes.append((label, []))
        elif tag:
            open_nodes[-1][1].append(_leaf(tag, word, targets.get(identity, []), lexicon))
        else:
            label, children = open_nodes.pop()
            grandparent, aunts = open_nodes[-1]
            node = _phrase(label, children)
            if flat and label == ROOT:
                evidence += _evidence("", children, ())
            elif len(node.targets) > 1 and 1 < len(children) <= _MOST_SISTERS and node.kind != "_":
                evidence += _evidence(label, children, _surroundings(grandparent, aunts))
            aunts.append(node)
    return evidence


def _name(label: str) -> str:
    return "\\#" if label == "#" else label if label in LABELS else "_"


def _leaf(tag: str, word: str, targets: list[int], lexicon: Set[str]) -> _Node:
    kind = _CLASS_OF.get(tag) or _name(tag)
    details = (tag,) if tag in _CLASS_OF else ()
    plain = unescape(restore_brackets(word)).lower()
    if plain not in lexicon:
        return _Node(tag, kind, details, targets)
    return _Node(tag, kind, (*details, f'({_name(tag)} "{plain}")'), targets, word=plain)


def _phrase(label: str, children: list[_Node]) -> _Node:
    kind, first, last = _name(label), children[0], children[-1]
    details = [f"({kind} {first.kind} ...)"]
    if first.word:
        details.append(f'({kind} "{first.word}" ...)')
    if last.label == "POS":
        details.append(f"({kind} ... POS)")
    targets = sorted([target for child in children for target in child.targets])
    length = sum(child.length for child in children)
    if length <= _SHORT:
        details.append(f"{kind}&{{..{_SHORT}}}")
    return _Node(label, kind, tuple(details), targets, length)


def _surroundings(grandparent: str, aunts: list[_Node]) -> tuple[Condition, ...]:
    if grandparent not in LABELS:
        return ()
    if not aunts:
        return ("outer", f"{grandparent} ..."), ("outer", grandparent)
    aunt = aunts[-1]
    openings = ["...", f"... {aunt.kind}", *([f'... "{aunt.word}"'] if aunt.word else [])]
    return tuple(("outer", f"{grandparent} {opening}") for opening in openings)


def _evidence(parent: str, sisters: list[_Node], outer: tuple[Condition, ...]) -> list[Evidence]:
    evidence = []
    for middle in range(1, len(sisters)):
        for start, first, end, second in _stretches(sisters, middle, whole_phrase=bool(parent)):
            gain = _gain(sisters[start:middle], sisters[middle:end])
            if not gain:
                continue
            gain = max(-_MOST_GAIN, min(gain, _MOST_GAIN))
            conditions = list(outer)
            if first != _REST and (start or parent):
                conditions.append(("left", sisters[start - 1].kind if start else ""))
            if _REST not in (first, second) and (end < len(sisters) or parent):
                conditions.append(("right", sisters[end].kind if end < len(sisters) else ""))
            if not first.endswith("+"):
                conditions += [("first", detail) for detail in sisters[start].details]
            if not second.endswith("+"):
                conditions += [("second", detail) for detail in sisters[middle].details]
            evidence.append(Evidence(Swap(parent, first, second), tuple(conditions), gain))
    return evidence


def _stretches(
    sisters: list[_Node], middle: int, *, whole_phrase: bool
) -> Iterator[tuple[int, str, int, str]]:
    """The ways to describe a stretch that ends at the middle, and one that starts there."""
    left, right = sisters[middle - 1].kind, sisters[middle].kind
    yield middle - 1, left, middle + 1, right
    start, end = middle - 1, middle + 1
    if left != right and right.startswith("@"):
        while start and sisters[start - 1].kind == left:
            start -= 1
        while end < len(sisters) and sisters[end].kind == right:
            end += 1
        yield start, f"{left}+", end, f"{right}+"
    if not whole_phrase:
        return
    end = middle
    while end < len(sisters) and _CLASS_OF.get(sisters[end].label) == _COMPLEMENT:
        end += 1
    if end > middle:
        yield middle - 1, left, end, f"{_COMPLEMENT}+"
    end = next((place for place in range(middle, end) if sisters[place].length > _SHORT), end)
    if end > middle:
        yield middle - 1, left, end, f"{_COMPLEMENT}&{{..{_SHORT}}}+"
    yield middle - 1, left, len(sisters), _REST
    if middle == len(sisters) - 1:
        yield 0, _REST, len(sisters), right


def _gain(first: list[_Node], second: list[_Node]) -> int:
    """How many fewer links would cross if the two stretches changed places."""
    gain = 0
    for later in second:
        if others := later.targets:
            for earlier in first:
                for target in earlier.targets:
                    gain += bisect_left(others, target) + bisect_right(others, target) - len(others)
    return gain


def write_pattern(swap: Swap, conditions: tuple[Condition, ...]) -> str:
    """The rule line that makes a swap under these conditions."""
    slots = {"first": swap.first, "second": swap.second, **dict(conditions)}
    left, right = slots.get("left"), slots.get("right")
    parts = [left, f"a:{slots['first']}", f"b:{slots['second']}", right]
    if swap.parent:
        before = "" if left == "" or swap.first == _REST else "..."
        after = "" if right == "" or _REST in (swap.first, swap.second) else "..."
        parts = [f"({swap.parent}", before, *parts, after]
    pattern = " ".join(filter(None, parts)) + (")" if swap.parent else "")
    if "outer" in slots:
        pattern = f"({slots['outer']} {pattern} ...)"
    return f"{pattern}  =>  b a"
