"""The bracketed string that rules rewrite: ` (ROOT (NP (DT the 0) (NN dog 1)))`.

One space comes before every node, and words hold no brackets or spaces. After a word may come
its identity: its position in the input, then a tab and N if it lies behind N walls or zone
edges. A word that a rule inserted has no position.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from moses_reorder.formats.penn import ROOT

# Matching can take time in proportion to the square of this.
MAX_NODES = 3000

LEAF = re.compile(r" \(([^ ()]+) ([^ ()]+)(?: ([\d\t]+))?\)")
# A leaf, the opening of a phrase, or its close.
PARTS = re.compile(rf"{LEAF.pattern}| \(([^ ()]+)|\)")
_EMPTY_NODE = re.compile(r" \([^ ()]+\)")
_SEGMENT = re.compile(r"\t(\d+)")
_IDENTITY = re.compile(r"( [^ ()]+) [\d\t]+\)")


class Leaves(NamedTuple):
    """A tree taken apart. `frames` has the text before each leaf, and after the last."""

    frames: list[str]
    tags: list[str]
    words: list[str]
    identities: list[str | None]


def split_leaves(tree: str) -> Leaves:
    parts = LEAF.split(tree)
    return Leaves(parts[0::4], parts[1::4], parts[2::4], parts[3::4])


def join_leaves(frames: Sequence[str], leaves: Iterable[str]) -> str:
    """Put a tree together from its frames, and whole leaves such as ` (DT the)`."""
    return "".join(map(str.__add__, frames, [*leaves, ""]))


def flat_frames(length: int) -> list[str]:
    """The frames of a tree whose words all hang from the root."""
    return [f" ({ROOT}", *[""] * (length - 1), ")"] if length else [""]


def leaf(tag: str, word: str, identity: str | None = None) -> str:
    return f" ({tag} {word} {identity})" if identity else f" ({tag} {word})"


def flatten(tree: str) -> str:
    leaves = "".join([found[0] for found in LEAF.finditer(tree)])
    return f" ({ROOT}{leaves})" if leaves else ""


def prune(trees: str) -> str:
    """Remove the nodes that have lost all their words."""
    removed = 1
    while removed:
        trees, removed = _EMPTY_NODE.subn("", trees)
    return trees


def without_identities(trees: str) -> str:
    return _IDENTITY.sub(r"\1)", trees)


def segments_of(text: str) -> list[int]:
    """For each word in turn, how many walls and zone edges lie before it; empty if none do."""
    return list(map(int, _SEGMENT.findall(text)))


def too_large(trees: Sequence[str]) -> list[int]:
    """The indices of the trees that have more nodes than rules may be run on."""
    if max(map(len, trees), default=0) <= 3 * MAX_NODES:
        return []
    return [index for index, tree in enumerate(trees) if tree.count("(") > MAX_NODES]
