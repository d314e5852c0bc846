"""Patterns as regexes over the bracketed string."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

import regex

from moses_reorder.formats.escapes import MOSES_ESCAPES, OLD_MOSES_ESCAPES, PENN_BRACKETS, unescape
from moses_reorder.formats.penn import TAGS
from moses_reorder.rules import syntax as s

# How the name of a group starts if it follows a rule's own /regex/.
USER_REGEX = "_after_regex"

_LABEL = r"[^ ]++"
_LEAF_REST = r" [^()]*+\)"
_IDENTITY = r"(?: [^ ()]++)?+\)"
_NEXT_WORD = r"(?:\)*+(?: \([^ ]++)++ [^()]++\))"
_LEVELS_IN_A_CALL = 3
_SHORT_REGEX = 120
_CURLY_QUOTES = {"'": "’‘", '"': "“”"}
_STRAIGHTEN = {ord(curly): plain for plain, pair in _CURLY_QUOTES.items() for curly in pair}
_MOST_LITERALS = 3


def _inside_brackets(levels: int) -> str:
    inner = _inside_brackets(levels - 1) if levels else "(?&_rest)"
    # `(?: |)` and not ` ?`, because each repeat in a regex makes every recursion slower.
    return rf"[^()]*(?:\({inner}(?: |))*\)"


class Compiler:
    """Makes one regex. Every test becomes a piece that consumes one node and the space before.

    Recursion is slow, so the first `levels` below a node are spelled out. More of them make the
    same regex quicker to run, and slower to compile.
    """

    def __init__(self, levels: int = 1) -> None:
        self._levels = levels
        self._numbers = count(1)
        self._definitions: dict[str, str] = {}

    def compile(self, pattern: Sequence[s.Item]) -> str:
        source = self._sequence(pattern, closed=False, last=True)
        definitions = "".join(f"(?<{name}>{body})" for name, body in self._definitions.items())
        return f"{source}(?(DEFINE){definitions})" if definitions else source

    def _rest(self) -> str:
        """What follows a node's label, up to its closing bracket."""
        self._definitions["_rest"] = f"(?>{_inside_brackets(_LEVELS_IN_A_CALL)})"
        return f"(?>{_inside_brackets(self._levels)})"

    def _sequence(self, items: Sequence[s.Item], *, closed: bool, last: bool) -> str:
        """`closed` items fill a phrase. After `last` ones nothing more needs to match."""
        if closed and items[-1] == s.Item(s.AnyNode(), s.ANYTHING):
            ending = "" if last else self._rest()
            return self._sequence(items[:-1], closed=False, last=last) + ending
        pieces = [self._item(item, is_final=False, last=False) for item in items[:-1]]
        pieces += [self._item(item, is_final=True, last=last and not closed) for item in items[-1:]]
        return "".join(pieces) + (r"\)" if closed else "")

    def _item(self, item: s.Item, *, is_final: bool, last: bool) -> str:
        source = self._test(item.test, last and not item.name and not item.repetition)
        if item.repetition == s.ANYTHING:
            source = f"(?:{source})*" + ("" if is_final else "?")
        elif item.repetition:
            source = f"(?:{source}){item.repetition}"
        return f"(?<{group_name(item.name)}>{source})" if item.name else source

    def _test(self, test: s.Test, last: bool = False) -> str:
        match test:
            case s.AnyNode():
                return rf" \({self._rest()}"
            case s.Label(name):
                return self._labelled([name], last)
            case s.Word() | s.WordPattern():
                return self._leaf(_LABEL, [test])
            case s.Length(fewest, most):
                return self._length(fewest, most)
            case s.Holds(inner):
                return self._all_of([test], last) if not last else self._holds(inner)
            case s.Not():
                return self._all_of([test], last)
            case s.AllOf(tests):
                return self._all_of(tests, last)
            case s.OneOf(tests):
                return self._one_of(tests, last)
            case s.Phrase(labels, children):
                label = _alternatives(labels) if labels else _LABEL
                inside = self._sequence(children, closed=True, last=last)
                # A literal start is quicker to search for, and already shows that this is no leaf.
                is_sure = children[0].repetition in ("", "+") and opening(children[0].test)
                return rf" \({label}{inside}" if is_sure else rf" \({label}(?= \(){inside}"
            case s.Sisters(items):
                return self._sequence(items, closed=False, last=last)

    def _labelled(self, labels: Sequence[str], last: bool) -> str:
        rest = _LEAF_REST if TAGS.issuperset(labels) else " " if last else f" {self._rest()}"
        return rf" \({_alternatives(labels)}{rest}"

    def _leaf(self, tag: str, words: Sequence[s.Test]) -> str:
        exact = [_spellings(word.text) for word in words if isinstance(word, s.Word)]
        choices = [f"(?i:{'|'.join(exact)})"] if exact else []
        for word in words:
            if isinstance(word, s.WordPattern):
                choices.append(self._same_extent(r"[^ ()]++", word.source, USER_REGEX))
        return rf" \({tag} (?:{'|'.join(choices)}){_IDENTITY}"

    def _same_extent(self, measure: str, source: str, kind: str = "_after") -> str:
        """Match `source` over just what `measure` matches: the rest of the line is the same."""
        name = f"{kind}{next(self._numbers)}"
        return rf"(?={measure}(?<{name}>[^\n]*+)){source}(?=(?P={name})(?![^\n]))"

    def _length(self, fewest: int, most: int | None) -> str:
        words = rf"{_NEXT_WORD}{{{fewest},{most or ''}}}?\)*?"
        return f"(?>{self._same_extent(self._test(s.AnyNode()), words)})"

    def _holds(self, test: s.Test) -> str:
        """Look for a node that is not made wholly of nodes that fail the test."""
        name = f"_lacks{next(self._numbers)}"
        passes = self._test(test, last=True)
        # Spelling out a long test at each level would multiply the size of the regex.
        levels = min(self._levels, _LEVELS_IN_A_CALL) if len(passes) <= _SHORT_REGEX else 0

        def lacking(below: str) -> str:
            return rf"(?!{passes}) \({_LABEL}(?: [^()]++|(?:{below})+)\)"

        lacks = f"(?&{name})"
        self._definitions[name] = f"(?>{lacking(lacks)})"
        for _ in range(levels):
            lacks = lacking(lacks)
        return rf"(?= \()(?!{lacks})"

    def _one_of(self, tests: Sequence[s.Test], last: bool) -> str:
        labels = [test.name for test in tests if isinstance(test, s.Label)]
        words = [test for test in tests if isinstance(test, s.Word | s.WordPattern)]
        others = [test for test in tests if not isinstance(test, s.Label | s.Word | s.WordPattern)]
        choices = [self._labelled(labels, last)] if labels else []
        choices += [self._leaf(_LABEL, words)] if words else []
        choices += [self._test(test, last) for test in others]
        if len(choices) == 1:
            return choices[0]
        # One node is one node whichever test it passed, so trying the others is wasted work.
        is_settled = not any(map(_has_choices_within, tests))
        return f"(?{'>' if is_settled else ':'}{'|'.join(choices)})"

    def _all_of(self, tests: Sequence[s.Test], last: bool) -> str:
        if len(tests) == 2:
            tags, words = map(s.choices, tests)
            labels = [tag.name for tag in tags if isinstance(tag, s.Label)]
            are_words = all(isinstance(word, s.Word | s.WordPattern) for word in words)
            if len(labels) == len(tags) and are_words:
                return self._leaf(_alternatives(labels), words)
        first, others = tests[0], tests[1:]
        if isinstance(first, s.Not | s.Holds):
            first, others = s.AnyNode(), tests
        checks = [
            f"(?!{self._test(test.test, last=True)})"
            if isinstance(test, s.Not)
            else f"(?={self._test(test, last=True)})"
            for test in others
        ]
        # The cheap test of how the node starts goes first.
        start = f"(?={regex.escape(opening(first), literal_spaces=True)})" if opening(first) else ""
        return start + "".join(checks) + self._test(first, last)


def group_name(name: str) -> str:
    return name.replace("-", "__")


def _has_choices_within(test: s.Test) -> bool:
    return isinstance(test, s.Sisters | s.Phrase | s.AllOf)


def _shared_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return next(first[:size] for size in range(len(first), -1, -1) if last.startswith(first[:size]))


def _alternatives(labels: Sequence[str]) -> str:
    shared = _shared_start(labels)
    endings = sorted({label[len(shared) :] for label in labels}, key=lambda e: (-len(e), e))
    choice = f"(?:{'|'.join(map(regex.escape, endings))})" if len(endings) > 1 else ""
    return f"{regex.escape(shared)}{choice}"


def _spellings(word: str) -> str:
    """Match a word however Moses or a treebank would write it."""
    pieces = []
    for character in unescape(word).translate(_STRAIGHTEN):
        forms = [character] if character not in "()" else []
        forms += _CURLY_QUOTES.get(character, "")
        tables = (MOSES_ESCAPES, OLD_MOSES_ESCAPES, PENN_BRACKETS)
        forms += [table[character] for table in tables if character in table]
        piece = "|".join(map(regex.escape, forms))
        pieces.append(piece if len(forms) == 1 else f"(?:{piece})")
    return "".join(pieces)


def opening(test: s.Test) -> str:
    """The text with which every node that passes the test starts."""
    match test:
        case s.Label(name):
            return f" ({name} "
        case s.Phrase((label,), children) if children[0].repetition in ("", "+"):
            return f" ({label}{opening(children[0].test) or ' ('}"
        case s.Phrase(labels, _) if labels:
            return _shared_start([f" ({label} (" for label in labels])
        case s.OneOf(tests):
            return _shared_start(list(map(opening, tests)))
        case s.AllOf(tests):
            return max(map(opening, tests), key=len)
    return ""


def _needed_parts(test: s.Test) -> list[s.Test]:
    """The inner tests that must all be passed somewhere if this one is."""
    match test:
        case s.Phrase(_, items) | s.Sisters(items):
            return [item.test for item in items if item.repetition in ("", "+")]
        case s.AllOf(tests):
            return list(tests)
        case s.Holds(held):
            return [held]
    return []


def _literals(test: s.Test) -> set[str]:
    return {opening(test)}.union(*map(_literals, _needed_parts(test)))


def required_text(tests: Sequence[s.Test]) -> list[str]:
    """Strings that a line must hold if all these tests are to pass in it, rarest first."""
    literals = set().union(*map(_literals, tests)) - {"", " ("}
    longest = [text for text in literals if not any(text in other for other in literals - {text})]
    return sorted(longest, key=lambda text: (text.startswith(" (N"), -len(text), text))[
        :_MOST_LITERALS
    ]


def _words_needed(test: s.Test) -> set[str]:
    """Words of which a node that passes the test must hold one; empty if none is needed."""
    if isinstance(test, s.Word):
        return {test.text}
    if isinstance(test, s.OneOf):
        needs = list(map(_words_needed, test.tests))
        return set().union(*needs) if all(needs) else set()
    return min(filter(None, map(_words_needed, _needed_parts(test))), key=len, default=set())


def required_word(pattern: Sequence[s.Item]) -> str | None:
    """A regex for a word that a case-folded line must hold to match, if there is such a word."""
    words = sorted(_words_needed(s.Sisters(tuple(pattern))))
    return f" (?:{'|'.join(map(_spellings, words))})[ )]".casefold() if words else None
