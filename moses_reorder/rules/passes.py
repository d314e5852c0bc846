"""A native rule as one regex pass over many bracketed strings at once."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from operator import itemgetter
from typing import Literal, Protocol

import regex

from moses_reorder.errors import InputError
from moses_reorder.formats import brackets
from moses_reorder.formats.escapes import escape, hide_brackets, unescape
from moses_reorder.formats.penn import ROOT
from moses_reorder.formats.sentence import Sentence, split_tokens
from moses_reorder.rules import syntax as s
from moses_reorder.rules.compiler import Compiler, group_name, opening, required_text, required_word
from moses_reorder.rules.scopes import Scope, Span, find_all

# What rules are written against: trees, tagged words, or plain text with no brackets.
Level = Literal["tree", "tags", "text"]
# A stretch of text to replace: its start, minus its end (so that the widest sorts first), and why.
_Edit = tuple[int, int, "regex.Match[str]"]

# A pass that has searched this many characters gains from a regex that is slower to compile.
_WORTH_QUICKENING = 300_000
_QUICK_LEVELS = 12
_LONGEST_TO_QUICKEN = 4000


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
        self._rewrite, self._scope = rewrite, Scope(inside, outside)
        self.required = required_text([s.Sisters(rewrite.pattern), *inside])
        first = rewrite.pattern[0]
        may_be_root = first.repetition not in ("", "+") or f" ({ROOT} (".startswith(
            opening(first.test)[: len(ROOT) + 4]
        )
        self._must_skip_root = may_be_root and not any(map(_is_phrase, s.choices(first.test)))
        self._groups = list(map(group_name, rewrite.names))
        self._searched = 0
        self._row = _row_of_names(rewrite)
        outputs = list(_every_output(rewrite.replacement))
        kept = {output.name for output in outputs if isinstance(output, s.Part)}
        self._deletes = not kept.issuperset(set(rewrite.names) - {s.PLACE})
        never_empty = {s.Part(item.name or "") for item in self._row if _has_a_node(item)}
        self._fills_its_phrases = all(
            never_empty.intersection(output.children)
            for output in outputs
            if isinstance(output, s.NewPhrase)
        )

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return regex.compile(Compiler().compile(self._rewrite.pattern))

    @cached_property
    def _quick_pattern(self) -> regex.Pattern[str]:
        if len(self._pattern.pattern) > _LONGEST_TO_QUICKEN:
            return self._pattern
        return regex.compile(Compiler(_QUICK_LEVELS).compile(self._rewrite.pattern))

    @cached_property
    def _required_word(self) -> re.Pattern[str] | None:
        """Worth looking for first only where the pattern would walk through whole phrases."""
        pattern = self._rewrite.pattern
        source = required_word(pattern) if _is_phrase(pattern[0].test) else None
        return re.compile(source) if source else None  # quicker than `regex` at this

    def describe(self) -> list[str]:
        template = "".join(
            piece if isinstance(piece, str) else rf"\g<{self._rewrite.names[piece]}>"
            for piece in self._template(self._rewrite.replacement, escaped=True)
        )
        return [
            *self._scope.describe(),
            f"match:   {self._pattern.pattern}",
            f"cut the named groups, and at '{self._rewrite.place}' write: {template}",
        ]

    def apply(self, lines: list[str], conditions: Conditions) -> list[str]:
        if conditions.level == "text":
            return self._apply_to_text(lines, conditions.timeout)
        if not self._required_word:
            return self._apply_to_trees(lines, conditions.timeout, escaped=True)
        has_word = list(map(self._required_word.search, map(str.casefold, lines)))
        chosen = list(compress(lines, has_word))
        results = iter(self._apply_to_trees(chosen, conditions.timeout, escaped=True))
        return [next(results) if has else line for line, has in zip(lines, has_word, strict=True)]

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
        edits = self._edits(text, self._matches(text, timeout))
        if not edits:
            return trees
        has_barriers = "\t" in text
        template = None if has_barriers else self._template(self._rewrite.replacement, escaped)
        pieces = partial(self._pieces, template, escaped)
        rewritten = _carry_out(text, edits, pieces, self._writer(template, pieces))
        results = rewritten.split("\n")
        if self._may_empty_a_node(text, edits):
            changed = zip(trees, results, strict=True)
            return [new if new == old else brackets.prune(new) for old, new in changed]
        return results

    def _matches(self, text: str, timeout: float) -> list[regex.Match[str]]:
        allowed, excluded = self._scope.find(text, timeout)
        self._searched += len(text)
        pattern = self._quick_pattern if self._searched > _WORTH_QUICKENING else self._pattern
        matches = find_all(pattern, text, allowed, timeout)
        if self._must_skip_root:
            matches = [m for m in matches if (start := m.start()) and text[start - 1] != "\n"]
        if excluded:
            edges = [edge for span in excluded for edge in span]
            matches = [m for m in matches if bisect_right(edges, m.start()) % 2 == 0]
        return matches

    def _edits(self, text: str, matches: list[regex.Match[str]]) -> list[_Edit]:
        first, last = self._groups[0], self._groups[-1]
        has_barriers = "\t" in text
        edits: list[_Edit] = []
        taken: list[Span] = []
        reached = 0
        for match in matches:
            start, end = match.start(first), match.end(last)
            if start < 0 or end < 0:
                present = [span for span in map(match.span, self._groups) if span[0] >= 0]
                if not present:
                    continue
                start, end = present[0][0], present[-1][1]
            if has_barriers and len(_segments_touched(match, start, end)) > 1:
                continue
            origin = match.start()
            if origin >= reached:
                taken, reached = [(origin, end)], end
            elif _starts_among_sisters(text, origin, taken):
                continue
            else:
                taken.append((origin, end))
                reached = max(reached, end)
            edits.append((start, -end, match))
        return edits

    def _pieces(
        self, template: list[str | int] | None, escaped: bool, edit: _Edit
    ) -> list[str | Span]:
        """What replaces a stretch: new text, and spans of the old."""
        done, minus_end, match = edit
        if template is None:
            identity = "".join(f"\t{n}" for n in _segments_touched(match, done, -minus_end))
            template = self._template(self._rewrite.replacement, escaped, identity)
        spans = list(map(match.span, self._groups))
        place = self._rewrite.names.index(self._rewrite.place)
        if spans[place][0] < 0:
            # A place in a branch that did not match falls back on the first part that did.
            place = next(index for index, span in enumerate(spans) if span[0] >= 0)
        pieces: list[str | Span] = []
        for index, span in enumerate(spans):
            if span[0] > done:
                pieces.append((done, span[0]))
            if index == place:
                pieces += [p if isinstance(p, str) else spans[p] for p in template]
            done = max(done, span[1])
        return pieces

    def _writer(
        self, template: list[str | int] | None, pieces: Callable[[_Edit], list[str | Span]]
    ) -> Callable[[_Edit], str]:
        """A function that joins the pieces of an edit with no other inside it."""
        if template is None or not self._row or not all(item.name for item in self._row):
            return lambda edit: "".join(
                [p if isinstance(p, str) else edit[2].string[p[0] : p[1]] for p in pieces(edit)]
            )
        # With nothing unnamed between the parts, the template is all that there is to write.
        fill = "".join(
            p.replace("{", "{{").replace("}", "}}")
            if isinstance(p, str)
            else f"{{0[{self._groups[p]}]}}"
            for p in template
        ).format
        return lambda edit: fill(edit[2])

    def _may_empty_a_node(self, text: str, edits: list[_Edit]) -> bool:
        if not (self._row and self._fills_its_phrases):
            return True
        # Among sisters, a node is left empty only if its last child goes.
        return self._deletes and any(text.startswith(")", -end) for _, end, _ in edits)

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


def _row_of_names(rewrite: s.Rewrite) -> tuple[s.Item, ...]:
    """The items from the first named one to the last, if all the named ones are sisters."""
    rows = [rewrite.pattern]
    for items in rows:
        named = [index for index, item in enumerate(items) if item.name]
        if len(named) == len(rewrite.names):
            return items[named[0] : named[-1] + 1]
        rows += [item.test.children for item in items if isinstance(item.test, s.Phrase)]
    return ()


def _every_output(outputs: Sequence[s.Output]) -> Iterator[s.Output]:
    for output in outputs:
        yield output
        if isinstance(output, s.NewPhrase):
            yield from _every_output(output.children)


def _has_a_node(item: s.Item) -> bool:
    return item.repetition in ("", "+") and bool(opening(item.test))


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


def _carry_out(
    text: str,
    edits: list[_Edit],
    pieces: Callable[[_Edit], list[str | Span]],
    write: Callable[[_Edit], str],
) -> str:
    """Make the edits. Of two that collide the leftmost wins, but one may lie within another."""
    edits.sort(key=itemgetter(0, 1))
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
        while (start := starts[index]) < limit:
            edit = edits[index]
            end = -edit[1]
            index += 1
            if start < done or end > limit:
                continue
            out.append(text[done:start])
            done = end
            if starts[index] < end:
                work += [(inner, index) for inner in [(end, limit), *reversed(pieces(edit))]]
                break
            out.append(write(edit))
        else:
            out.append(text[done:limit])
    return "".join(out)
