"""A native rule as one regex pass over many bracketed strings at once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

import regex

from moses_reorder.errors import InputError
from moses_reorder.formats import brackets
from moses_reorder.formats.escapes import escape, hide_brackets, unescape
from moses_reorder.formats.sentence import Sentence, split_tokens
from moses_reorder.rules import syntax as s
from moses_reorder.rules.compiler import Compiler, group_name, required_text

# What rules are written against: trees, tagged words, or plain text with no brackets.
Level = Literal["tree", "tags", "text"]
Span = tuple[int, int]
# The start and end of a stretch of text, and what replaces it: new text, and spans of the old.
_Edit = tuple[int, int, list[str | Span]]


class RuleFailure(InputError):
    """What a pass did wrong on some line, worded to follow the name of its rule."""


@dataclass(frozen=True)
class Conditions:
    """What a pass needs to know about the run."""

    level: Level
    # Whether two copies of one word must be told apart.
    exact_identity: bool = False
    # Seconds that one search may take before it raises TimeoutError.
    timeout: float = 5.0


class Pass(Protocol):
    @property
    def is_perl(self) -> bool: ...

    @property
    def required(self) -> Sequence[str]:
        """Text without which a bracketed string cannot change."""

    def apply(self, lines: list[str], conditions: Conditions) -> list[str]: ...

    def describe(self) -> list[str]:
        """The pass as regexes, for people to read."""


class RegexPass:
    """Rewrites every match once, those nested inside moved parts too."""

    is_perl = False

    def __init__(
        self,
        rewrite: s.Rewrite,
        inside: Sequence[s.Test] = (),
        outside: Sequence[s.Test] = (),
    ) -> None:
        self._rewrite, self._inside, self._outside = rewrite, inside, outside
        self.required = required_text([s.Sisters(rewrite.pattern), *inside])
        inner = [*inside[1:], s.Sisters(rewrite.pattern)] if inside else []
        self._needed_within = ["".join(required_text([test])[:1]) for test in inner]
        self._may_start_at_root = any(map(_is_phrase, s.choices(rewrite.pattern[0].test)))
        self._rebuilds = not _only_permutes_sisters(rewrite)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return regex.compile(Compiler().compile(self._rewrite.pattern))

    @cached_property
    def _scopes(self) -> list[regex.Pattern[str]]:
        return [_node_pattern(test) for test in self._inside]

    @cached_property
    def _exclusion(self) -> regex.Pattern[str] | None:
        return _node_pattern(s.OneOf(tuple(self._outside))) if self._outside else None

    def describe(self) -> list[str]:
        template = "".join(
            piece if isinstance(piece, str) else rf"\g<{self._rewrite.names[piece]}>"
            for piece in self._template(self._rewrite.replacement, escaped=True)
        )
        return [
            *(f"inside:  {scope.pattern}" for scope in self._scopes),
            *([f"outside: {self._exclusion.pattern}"] if self._exclusion else []),
            f"match:   {self._pattern.pattern}",
            f"cut the named groups, and at '{self._rewrite.place}' write: {template}",
        ]

    def apply(self, lines: list[str], conditions: Conditions) -> list[str]:
        if conditions.level == "text":
            return self._apply_to_text(lines, conditions.timeout)
        return self._apply_to_trees(lines, conditions.timeout, escaped=True)

    def _apply_to_text(self, lines: list[str], timeout: float) -> list[str]:
        sentences = [Sentence(split_tokens(line)) for line in lines]
        before = [sentence.bracket() for sentence in sentences]
        after = self._apply_to_trees(before, timeout, escaped=False)
        return [
            line if old == new else sentence.write_tokens(new)
            for line, sentence, old, new in zip(lines, sentences, before, after, strict=True)
        ]

    def _apply_to_trees(self, trees: list[str], timeout: float, escaped: bool) -> list[str]:
        text = "\n".join(trees)
        edits = self._edits(text, timeout, escaped)
        if not edits:
            return trees
        text = _carry_out(text, edits)
        return (brackets.prune(text) if self._rebuilds else text).split("\n")

    def _matches(self, text: str, timeout: float) -> Iterator[regex.Match[str]]:
        spans = [(0, len(text))]
        for scope, needed in zip(self._scopes, self._needed_within, strict=True):
            spans = [
                (match.start() + 1, match.end())
                for span in spans
                for match in scope.finditer(text, *span, timeout=timeout)
                if text.find(needed, *match.span()) >= 0
            ]
        excluded = []
        if self._exclusion:
            excluded = [m.span() for m in self._exclusion.finditer(text, timeout=timeout)]
        for span in spans:
            for match in self._pattern.finditer(text, *span, overlapped=True, timeout=timeout):
                start = match.start()
                if not self._may_start_at_root and (start == 0 or text[start - 1] == "\n"):
                    continue
                before = bisect_right(excluded, (start, 0))
                if not before or excluded[before - 1][1] <= start:
                    yield match

    def _edits(self, text: str, timeout: float, escaped: bool) -> list[_Edit]:
        names = self._rewrite.names
        groups = [self._pattern.groupindex[group_name(name)] for name in names]
        place = names.index(self._rewrite.place)
        template = self._template(self._rewrite.replacement, escaped)
        has_barriers = bool(brackets.segments_of(text))
        edits = []
        taken: list[Span] = []
        for match in self._matches(text, timeout):
            spans = [match.span(group) for group in groups]
            present = [span for span in spans if span[0] >= 0]
            if not present:
                continue
            start, end = present[0][0], present[-1][1]
            if has_barriers:
                segments = _segments_touched(match, start, end)
                if len(segments) > 1:
                    continue
                identity = "".join(f"\t{segment}" for segment in segments)
                template = self._template(self._rewrite.replacement, escaped, identity)
            if _starts_among_sisters(text, match.start(), taken):
                continue
            taken.append((match.start(), end))
            # A place in a branch that did not match falls back on the first part that did.
            target = place if spans[place][0] >= 0 else spans.index(present[0])
            pieces: list[str | Span] = []
            done = start
            for index, span in enumerate(spans):
                if span[0] > done:
                    pieces.append((done, span[0]))
                if index == target:
                    pieces += [p if isinstance(p, str) else spans[p] for p in template]
                done = max(done, span[1])
            edits.append((start, end, pieces))
        return edits

    def _template(
        self, outputs: Sequence[s.Output], escaped: bool, identity: str = ""
    ) -> list[str | int]:
        """The replacement as text, and the numbers of named parts."""
        pieces: list[str | int] = []
        for output in outputs:
            match output:
                case s.Part(name):
                    pieces.append(self._rewrite.names.index(name))
                case s.NewWord(text, tag):
                    word = escape(unescape(text)) if escaped else text
                    pieces.append(brackets.leaf(tag, hide_brackets(word), identity))
                case s.NewPhrase(label, children):
                    pieces += [f" ({label}", *self._template(children, escaped, identity), ")"]
        return pieces


def _node_pattern(test: s.Test) -> regex.Pattern[str]:
    return regex.compile(Compiler().compile([s.Item(test, name="node")]))


def _only_permutes_sisters(rewrite: s.Rewrite) -> bool:
    """Whether no node can be left empty."""
    kept = {output.name for output in rewrite.replacement if isinstance(output, s.Part)}
    if kept != set(rewrite.names) or any(isinstance(o, s.NewPhrase) for o in rewrite.replacement):
        return False
    sequences = [rewrite.pattern]
    for items in sequences:
        if kept <= {item.name for item in items}:
            return True
        sequences += [item.test.children for item in items if isinstance(item.test, s.Phrase)]
    return False


def _is_phrase(test: s.Test) -> bool:
    return isinstance(test.tests[0] if isinstance(test, s.AllOf) else test, s.Phrase)


def _segments_touched(match: regex.Match[str], start: int, end: int) -> set[int]:
    """The segments of the words in an edit or, if it has none, of the nearest matched word."""
    before, within, after = (
        brackets.segments_of(match.string[left:right])
        for left, right in ((match.start(), start), (start, end), (end, match.end()))
    )
    return set(within or before[-1:] or after[:1])


def _starts_among_sisters(text: str, start: int, taken: list[Span]) -> bool:
    """Nodes that one match has taken start no other match, though the nodes inside them may."""
    while taken and taken[-1][1] <= start:
        taken.pop()
    outer = taken[-1][0] if taken else None
    return outer is not None and text.count("(", outer, start) == text.count(")", outer, start)


def _carry_out(text: str, edits: list[_Edit]) -> str:
    """Make the edits. Of two that collide the leftmost wins, but one may lie within another."""
    edits.sort(key=lambda edit: (edit[0], -edit[1]))
    starts = [edit[0] for edit in edits] + [len(text) + 1]
    out: list[str] = []
    # What is left to write, last first, each with the first edit that may apply to it.
    work: list[tuple[str | Span, int]] = [((0, len(text) + 1), 0)]
    while work:
        piece, index = work.pop()
        if isinstance(piece, str):
            out.append(piece)
            continue
        done, limit = piece
        index = bisect_left(starts, done, index)
        while starts[index] < limit:
            start, end, pieces = edits[index]
            index += 1
            if start < done or end > limit:
                continue
            out.append(text[done:start])
            done = end
            if starts[index] < end:
                work += [(inner, index) for inner in [(end, limit), *reversed(pieces)]]
                break
            out += [p if isinstance(p, str) else text[p[0] : p[1]] for p in pieces]
        else:
            out.append(text[done:limit])
    return "".join(out)
