"""NLTK's trees and (word, tag) lists. Their words, which may hold anything, come back exactly."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from moses_reorder.errors import InputError
from moses_reorder.formats import trees
from moses_reorder.formats.alignments import INSERTED
from moses_reorder.formats.escapes import unescape
from moses_reorder.formats.penn import plain_label
from moses_reorder.formats.sentence import Sentence

if TYPE_CHECKING:
    from nltk import Tree

_CLOSE = object()


def read_tagged(pairs: Sequence[tuple[str, str]]) -> tuple[Sentence, list[str]]:
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError("expected each sentence as a list of (word, tag) pairs")
    words = [word for word, _ in pairs]
    return Sentence(list(map(_token, words)), [_label(tag) for _, tag in pairs]), words


def write_tagged(sentence: Sentence, words: list[str], tree: str) -> list[tuple[str, str]]:
    return [
        (
            words[position]
            if position != INSERTED and word == sentence.words[position]
            else unescape(word),
            tag,
        )
        for position, word, tag in sentence.read_back(tree)
    ]


def read_tree(tree: Tree) -> tuple[Sentence, list[str]]:
    """Read a parse tree, or a chunk tree whose leaves are (word, tag) pairs."""
    if not hasattr(tree, "label"):
        raise InputError("expected each sentence as an nltk.Tree")
    parts: list[str] = []
    leaves: list[str] = []
    stack = [tree]
    while stack:
        node = stack.pop()
        if node is _CLOSE:
            parts.append(")")
        elif isinstance(node, str | tuple):
            word, tag = (node, None) if isinstance(node, str) else node
            parts.append(f" ({_label(tag)} {len(leaves)})" if tag else f" {len(leaves)}")
            leaves.append(word)
        else:
            parts.append(f" ({node.label() and _label(node.label())} ")
            stack += [_CLOSE, *reversed(node)]
    sentence = Sentence.from_tree(trees.read_tree("".join(parts)))
    words = [leaves[int(number)] for number in sentence.words]
    return Sentence(list(map(_token, words)), sentence.tags, sentence.frames), words


def write_tree(sentence: Sentence, words: list[str], tree: str) -> Tree:
    from nltk import Tree

    leaves = iter(write_tagged(sentence, words, tree))
    stack = [Tree("", [])]
    for label, word in trees.walk(f" {sentence.write_tree(tree) or '(ROOT)'}"):
        if label is None:
            stack.pop()
            continue
        node = Tree(label, [next(leaves)[0]] if word else [])
        stack[-1].append(node)
        if not word:
            stack.append(node)
    return stack[0][0]


def _token(word: str) -> str:
    return re.sub(r"[ \t\r\n]|^$", "\N{NO-BREAK SPACE}", word)


def _label(label: object) -> str:
    return plain_label(_token(str(label)))
