"""One sentence, into the bracketed string and back out, each word keeping its identity."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from moses_reorder.errors import InputError
from moses_reorder.formats import brackets
from moses_reorder.formats.alignments import INSERTED
from moses_reorder.formats.escapes import HYPHEN_SPLIT, hide_brackets, restore_brackets
from moses_reorder.formats.markup import Markup
from moses_reorder.formats.penn import UNKNOWN

# Only ASCII spaces separate tokens, as in Moses: a no-break space is part of its word.
split_tokens = re.compile(r"[^ \t\r]+").findall

# What rules see of a marked span, so that a rule about some word cannot delete it.
MARKED_SPAN = "<markup>"
_HYPHEN_TAG = "HYPH"


@dataclass
class Sentence:
    """Words, and what is known of them. Tags and frames are empty until it is analysed."""

    words: list[str]
    tags: list[str] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    markup: Markup | None = None
    # The whole `word|TAG|...` tokens, and which factor is the tag.
    factored: list[str] | None = None
    tag_factor: int = 1
    # The words as a tree spelled them, where `-LSB-` stands for `[`.
    spellings: list[str] | None = None
    # Why rules must leave the sentence alone, if they must.
    excuse: str | None = None
    # From the first word of each run that moves as one, the position after its last.
    _unit_ends: dict[int, int] = field(default_factory=dict)
    # What rules were shown for the unit at each position, to tell if Perl has respelled it.
    _leaf_words: list[str] = field(default_factory=list)
    # What rules were given, if it has a leaf for each word.
    _plain_tree: str | None = None

    @classmethod
    def from_tree(cls, tree: str) -> Sentence:
        frames, tags, words, _ = brackets.split_leaves(tree)
        return cls(list(map(restore_brackets, words)), tags, frames, spellings=words)

    def compounds(self) -> list[range]:
        """The positions of each word, taking `well @-@ known` as one."""
        return _runs(len(self.words), self._hyphen_joints())

    def spell(self, compound: range) -> str:
        words = self.words[compound.start : compound.stop]
        return words[0] if len(words) == 1 else "".join(words).replace(HYPHEN_SPLIT, "-")

    def annotate(self, tags: list[str], frames: list[str] | None = None) -> None:
        """Take an analysis with one leaf for each compound. Tags that the user gave are kept."""
        if len(tags) < len(self.words):
            sizes = list(map(len, self.compounds()))
            tags = [tag for tag, size in zip(tags, sizes, strict=True) for _ in range(size)]
            tags = [
                _HYPHEN_TAG if word == HYPHEN_SPLIT else tag
                for word, tag in zip(self.words, tags, strict=True)
            ]
            if frames:
                rows = zip(frames, [*sizes, 1], strict=True)
                frames = [part for frame, size in rows for part in [frame, *[""] * (size - 1)]]
        self.tags, self.frames = self.tags or tags, frames or []

    def _hyphen_joints(self) -> set[int]:
        inner = range(1, len(self.words) - 1)
        joints = {i + step for i in inner if self.words[i] == HYPHEN_SPLIT for step in (0, 1)}
        return joints.difference(self._barrier_positions())

    def _barrier_positions(self) -> list[int]:
        return [position for position, _ in self.markup.barriers] if self.markup else []

    def _analysis(self) -> tuple[list[str], list[str]]:
        length = len(self.words)
        return self.frames or brackets.flat_frames(length), self.tags or [UNKNOWN] * length

    def whole_tree(self) -> str:
        """The analysis with one leaf for every word, and no identities."""
        frames, tags = self._analysis()
        words = self.spellings or map(hide_brackets, self.words)
        return brackets.join_leaves(frames, map(brackets.leaf, tags, words))

    def bracket(self) -> str:
        """The string for rules to rewrite, with one leaf for each unit that can move."""
        frames, tags = self._analysis()
        if self.markup is None and HYPHEN_SPLIT not in self.words:
            words = self.spellings or hide_brackets(" ".join(self.words)).split(" ")
            self._leaf_words = words
            leaves = [f" ({tag} {words[i]} {i})" for i, tag in enumerate(tags)]
            self._plain_tree = brackets.join_leaves(frames, leaves)
            return self._plain_tree

        spans = self.markup.spans if self.markup else []
        marked = {position for span in spans for position in span}
        joints = self._hyphen_joints().union(*(span[1:] for span in spans))
        barriers = self._barrier_positions()
        leaves, self._leaf_words = [""] * len(self.words), [""] * len(self.words)
        for unit in _runs(len(self.words), joints):
            self._unit_ends[unit.start] = unit.stop
            head, word = unit[-1], self.spell(unit)
            if not marked.isdisjoint(unit):
                nouns = (i for i in reversed(unit) if tags[i].startswith("NN"))
                head, word = next(nouns, unit.start), MARKED_SPAN
            segment = f"\t{bisect_right(barriers, unit.start)}" if barriers else ""
            word = self._leaf_words[unit.start] = hide_brackets(word)
            leaves[head] = brackets.leaf(tags[head], word, f"{unit.start}{segment}")
        return brackets.prune(brackets.join_leaves(frames, leaves))

    def read_back(self, tree: str) -> list[tuple[int, str, str]]:
        """The original position, the word and the tag of each token in a rewritten string."""
        if tree == self._plain_tree and self.tags:
            return list(zip(range(len(self.words)), self.words, self.tags, strict=True))
        leaves = brackets.LEAF.findall(tree)
        if self._plain_tree is None:
            return [token for leaf in leaves for token in self._tokens(*leaf)]
        words, given = self.words, self._leaf_words
        return [
            (at, words[at], tag)
            if identity and given[at := int(identity)] == word
            else self._tokens(tag, word, identity)[0]
            for tag, word, identity in leaves
        ]

    def _tokens(self, tag: str, word: str, identity: str | None) -> list[tuple[int, str, str]]:
        position = (identity or "").partition("\t")[0]
        if not position:
            return [(INSERTED, restore_brackets(word), tag)]
        start = int(position)
        unit = range(start, self._unit_ends.get(start, start + 1))
        given, words = self._leaf_words[start], self.words[start : unit.stop]
        if word != given != MARKED_SPAN and restore_brackets(word) != restore_brackets(given):
            words = _respell(words, restore_brackets(word))
        if len(words) == 1:
            return [(start, words[0], tag)]
        return [(i, words[i - start], self.tags[i] if self.tags else tag) for i in unit]

    def write_order(self, tree: str) -> str:
        return " ".join([str(position) for position, _, _ in self.read_back(tree)])

    def write_tokens(self, tree: str) -> str:
        tokens = self.read_back(tree)
        if self.factored:
            return self._with_markup(
                tree, [(i, self._factors(i, word, tag)) for i, word, tag in tokens]
            )
        return self._with_markup(tree, [(i, word) for i, word, _ in tokens])

    def _factors(self, position: int, word: str, tag: str) -> str:
        assert self.factored
        if position != INSERTED:
            return f"{word}|{self.factored[position].partition('|')[2]}"
        count = self.factored[0].count("|") + 1
        return "|".join(tag if factor == self.tag_factor else word for factor in range(count))

    def write_tagged(self, tree: str) -> str:
        return self._with_markup(
            tree, [(i, f"{word}{{{tag}}}") for i, word, tag in self.read_back(tree)]
        )

    def write_tree(self, tree: str) -> str:
        if self.markup:
            raise InputError("a tree cannot hold this line's Moses markup; write tokens or tags")
        frames, *columns = brackets.split_leaves(tree)
        leaves = [
            "".join(
                brackets.leaf(own_tag, self._in_tree(position, word))
                for position, word, own_tag in self._tokens(*leaf)
            )
            for leaf in zip(*columns, strict=True)
        ]
        return brackets.join_leaves(frames, leaves).lstrip(" ")

    def _in_tree(self, position: int, word: str) -> str:
        if self.spellings and position != INSERTED and word == self.words[position]:
            return self.spellings[position]
        return hide_brackets(word)

    def _with_markup(self, tree: str, tokens: list[tuple[int, str]]) -> str:
        if self.markup is None:
            return " ".join([token for _, token in tokens])
        segments = [
            int(leaf[2].partition("\t")[2] or 0)
            for leaf in brackets.LEAF.findall(tree)
            for _ in self._tokens(*leaf)
        ]
        barriers = [tag for _, tag in self.markup.barriers]
        parts: list[str] = []
        passed = 0
        for (position, token), segment in zip(tokens, segments, strict=True):
            parts += barriers[passed:segment]
            passed = max(passed, segment)
            parts += self.markup.before.get(position, [])
            parts += [token, *self.markup.after.get(position, [])]
        return " ".join(parts + barriers[passed:])


def _respell(words: list[str], spelling: str) -> list[str]:
    """Spread a new spelling over the tokens of a split compound, if it still has their parts."""
    parts = spelling.replace("-", f" {HYPHEN_SPLIT} ").split(" ")
    return parts if len(parts) == len(words) > 1 and all(parts) else [spelling]


def _runs(length: int, joints: set[int]) -> list[range]:
    """Cut positions into runs; a joint is a position that continues the run before it."""
    starts = [position for position in range(length) if position not in joints]
    return list(map(range, starts, [*starts[1:], length]))
