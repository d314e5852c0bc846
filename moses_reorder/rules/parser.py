"""The text of a pattern and its replacement, parsed and checked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from typing import NamedTuple

from moses_reorder.errors import RuleError, unknown_name
from moses_reorder.formats.penn import PHRASES, ROOT, TAGS
from moses_reorder.rules import syntax as s
from moses_reorder.rules.word_patterns import confined

MAX_NESTING = 20
MAX_TESTS = 10_000
_MOST_WORDS = 1000
_INSERTED_TAG = "FW"

_TOKEN = re.compile(
    r"""(?P<comment>\#(?=\s|$)|(?<=\s)\#).*
      | (?P<symbol>=>|\.\.\.|…|[()\[\]<>|&!?*+^])
      | (?P<name>[a-z]\w*(?:-\w+)*):
      | @(?P<reference>[\w-]+)
      | ["“](?P<word>(?:[^"”\\\s]|\\.)+)["”]
      | /(?P<regex>(?:[^/\\]|\\.)+/i?)
      | \{(?P<length>\d{0,9}(?:\.\.\d{0,9})?)\}
      | (?P<bare>[a-z]\w*(?:-\w+)*)
      | (?P<label>-[LR]RB-|\w[\w$-]*|[.,:$]|``|''|\\\#)
      | (?P<other>\S)""",
    re.VERBOSE,
)


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


class NodeClass(NamedTuple):
    """A named test, with its size and nesting once the classes in it are spelled out."""

    test: s.Test
    size: int
    nesting: int


class Parser:
    """Reads one line, from an offset. `labels_used` then says where each label was first tested."""

    def __init__(
        self, line: s.Line, offset: int, labels: Set[str], classes: Mapping[str, NodeClass]
    ) -> None:
        self._line, self._labels, self._classes = line, labels, classes
        self._tokens = [
            _Token(str(found.lastgroup), found[str(found.lastgroup)], found.start())
            for found in _TOKEN.finditer(line.text, offset)
            if found.lastgroup != "comment"
        ]
        self._tokens.append(_Token("end", "", len(line.text.rstrip())))
        self._tokens.reverse()
        self._nesting = self._deepest = self._depth = self._size = 0
        self._names: dict[str, tuple[_Token, int]] = {}
        self._unplaced: set[str] = set()
        self._gap: _Token | None = None
        self.labels_used: dict[str, int] = {}
        self.labels_made: set[str] = set()
        self.looks_into_phrases = False

    def rewrite(self) -> s.Rewrite:
        pattern = self._sequence()
        arrow = self._expect("=>")
        if all(map(_can_be_empty, pattern)):
            raise self._line.error("the pattern must match at least one word")
        if not self._names:
            raise self._fail("name the parts to move, as in 'a:JJ b:NN => b a'", arrow)
        if self._gap and s.PLACE not in self._names:
            problem = "this stands between named parts: name it too, or mark their place with ^"
            raise self._fail(problem, self._gap)
        self._unplaced = set(self._names)
        replacement = () if self._accept("nothing", "bare") else self._outputs()
        self._end()
        place = min(self._names, key=lambda name: (name != s.PLACE, self._names[name][1]))
        return s.Rewrite(pattern, replacement, tuple(self._names), place)

    def tests(self) -> list[s.Test]:
        """One or more tests on single nodes, up to the end of the line."""
        tests = [self._single_node()]
        while self._tokens[-1].kind != "end":
            tests.append(self._single_node())
        self._forbid_names(0, "only a rule's pattern can name parts")
        return tests

    def node_class(self) -> NodeClass:
        return NodeClass(s.one_of(self.tests()), self._size, self._deepest)

    def _sequence(self) -> tuple[s.Item, ...]:
        items: list[s.Item] = []
        unnamed = None
        follows_name = False
        while not items or not self._at_end_of_sequence():
            start, names_before = self._tokens[-1], len(self._names)
            touches = items and self._line.text[start.offset - 1].strip()
            if touches and self._line.text[start.offset] in "{<":
                raise self._fail("join two tests on one node with &, as in NP&{..3}", start)
            items.append(self._item())
            if items[-1].name and follows_name:
                self._gap = self._gap or unnamed
            if len(self._names) == names_before and follows_name:
                unnamed = unnamed or start
            follows_name |= items[-1].name is not None
        return tuple(items)

    def _at_end_of_sequence(self) -> bool:
        kind, text, _ = self._tokens[-1]
        return kind == "end" or (kind == "symbol" and text in (")", "]", "=>"))

    def _item(self) -> s.Item:
        token = self._tokens[-1]
        if self._accept("^"):
            self._declare(s.PLACE, token)
            return s.Item(s.Sisters(()), name=s.PLACE)
        name = self._tokens.pop().text if token.kind == "name" else None
        if name:
            self._declare(name, token)
        if self._accept("...") or self._accept("…"):
            return s.Item(s.AnyNode(), s.ANYTHING, name)
        names_before = len(self._names)
        test = self._one_of()
        repetition = next((mark for mark in "?*+" if self._accept(mark)), "")
        if name:
            self._forbid_names(names_before, f"this is inside '{name}', which moves as a whole")
        if repetition in ("*", "+"):
            self._forbid_names(names_before, "name the whole run, not a part that repeats")
        return s.Item(test, repetition, name)

    def _declare(self, name: str, token: _Token) -> None:
        if name in self._names or name == "nothing":
            raise self._fail(f"'{token.text}' is taken already", token)
        self._names[name] = token, self._depth

    def _forbid_names(self, names_before: int, message: str) -> None:
        for token, _ in list(self._names.values())[names_before:]:
            raise self._fail(message, token)

    def _one_of(self) -> s.Test:
        tests = [self._all_of()]
        while self._accept("|"):
            tests.append(self._all_of())
        return s.one_of(tests)

    def _all_of(self) -> s.Test:
        start = self._tokens[-1]
        tests = [self._atom()]
        while self._accept("&"):
            names_before = len(self._names)
            tests.append(self._atom())
            self._forbid_names(names_before, "only the first test of an & can name parts")
        if len(tests) > 1 and not all(map(_is_single_node, tests)):
            raise self._fail("& joins tests on one node, not on [ ... ]", start)
        return tests[0] if len(tests) == 1 else s.AllOf(tuple(tests))

    def _single_node(self) -> s.Test:
        start = self._tokens[-1]
        if not _is_single_node(test := self._one_of()):
            raise self._fail("expected a test on one node, not [ ... ]", start)
        return test

    def _atom(self) -> s.Test:
        token = self._tokens.pop()
        self._grow(token, size=1)
        match token.kind, token.text:
            case "label", "_":
                return s.AnyNode()
            case "label", _:
                return s.Label(self._tested_label(token))
            case "word", text:
                return s.Word(_unquote(text))
            case "regex", _:
                return self._word_pattern(token)
            case "length", _:
                return self._length(token)
            case "reference", name if name.lower() in self._classes:
                test, size, nesting = self._classes[name.lower()]
                self._grow(token, size, nesting)
                return test
            case "reference", name:
                raise self._fail(unknown_name("class", name, self._classes), token)
            case "bare", text:
                label = f"{text.upper()} for the label, " if text.upper() in self._labels else ""
                raise self._fail(f'write {label}"{text}" for the word, or {text}: to name', token)
            case "symbol", "(" | "[" | "<" | "!":
                with self._nested(token):
                    return self._compound(token)
        raise self._unexpected(token, 'a label, a "word", a @class, _ or (')

    def _compound(self, opening: _Token) -> s.Test:
        names_before = len(self._names)
        test: s.Test
        if opening.text == "(":
            labels = self._phrase_labels()
            self._depth += 1
            test = s.Phrase(labels, self._sequence())
            self._depth -= 1
            self._expect(")")
            test = _word_under_tag(test)
            self.looks_into_phrases |= isinstance(test, s.Phrase) and labels != (ROOT,)
            return test
        if opening.text == "[":
            test = s.Sisters(self._sequence())
            self._expect("]")
            return test
        if opening.text == "<":
            test = s.Holds(self._single_node())
            self._expect(">")
        else:
            test = s.Not(self._atom())
        self._forbid_names(names_before, f"a part inside {opening.text} cannot be named")
        return test

    def _phrase_labels(self) -> tuple[str, ...]:
        start = self._tokens[-1]
        test = self._one_of()
        choices = s.choices(test)
        labels = tuple(choice.name for choice in choices if isinstance(choice, s.Label))
        if len(labels) < len(choices) and test != s.AnyNode():
            raise self._fail("a label, or _ for any, must follow the (", start)
        return labels

    def _label(self, token: _Token) -> str:
        label = token.text.removeprefix("\\")
        if label not in self._labels:
            problem = unknown_name("label", label, self._labels)
            raise self._fail(f"{problem} (a 'labels' line declares new ones)", token)
        return label

    def _tested_label(self, token: _Token) -> str:
        label = self._label(token)
        self.labels_used.setdefault(label, token.offset)
        return label

    def _word_pattern(self, token: _Token) -> s.WordPattern:
        source, _, flags = token.text.rpartition("/")
        try:
            return s.WordPattern(confined(source, flags))
        except ValueError as error:
            raise self._fail(str(error), token) from None

    def _length(self, token: _Token) -> s.Length:
        low, dots, high = token.text.partition("..")
        fewest = int(low or 1)
        most = int(high) if high else None if dots else fewest
        if not 1 <= fewest <= (fewest if most is None else most) <= _MOST_WORDS:
            raise self._fail(f"a length runs from 1 to {_MOST_WORDS}, as in {{2..6}}", token)
        return s.Length(fewest, most)

    def _outputs(self) -> tuple[s.Output, ...]:
        outputs = [self._output()]
        while not self._at_end_of_sequence():
            outputs.append(self._output())
        return tuple(outputs)

    def _output(self) -> s.Output:
        token = self._tokens.pop()
        match token.kind, token.text:
            case "word", text:
                return s.NewWord(_unquote(text), _INSERTED_TAG)
            case "bare", name if name in self._unplaced:
                self._unplaced.remove(name)
                return s.Part(name)
            case "bare", name if name in self._names:
                raise self._fail(f"'{name}' can go in only one place", token)
            case "bare", name:
                raise self._fail(unknown_name("part", name, set(self._names) - {s.PLACE}), token)
            case "symbol", "(":
                with self._nested(token):
                    return self._new_node()
        raise self._unexpected(token, 'the name of a part, a "word", ( or nothing')

    def _new_node(self) -> s.Output:
        token = self._tokens.pop()
        if token.kind != "label":
            raise self._unexpected(token, "a label")
        label, children = self._label(token), self._outputs()
        self._expect(")")
        self.labels_made.add(label)
        if label not in PHRASES and len(children) == 1 and isinstance(children[0], s.NewWord):
            return s.NewWord(children[0].text, label)
        if label in TAGS:
            raise self._fail(f"{label} tags one new word; group parts under a phrase label", token)
        return s.NewPhrase(label, children)

    @contextmanager
    def _nested(self, token: _Token) -> Iterator[None]:
        self._grow(token, nesting=1)
        self._nesting += 1
        yield
        self._nesting -= 1

    def _grow(self, token: _Token, size: int = 0, nesting: int = 0) -> None:
        self._size += size
        self._deepest = max(self._deepest, self._nesting + nesting)
        if self._deepest > MAX_NESTING:
            raise self._fail(f"nested more than {MAX_NESTING} deep", token)
        if self._size > MAX_TESTS:
            raise self._fail(f"more than {MAX_TESTS} tests in one line, with its classes", token)

    def _accept(self, text: str, kind: str = "symbol") -> bool:
        found = self._tokens[-1][:2] == (kind, text)
        if found:
            self._tokens.pop()
        return found

    def _expect(self, symbol: str) -> _Token:
        token = self._tokens[-1]
        if not self._accept(symbol):
            raise self._unexpected(token, f"'{symbol}'")
        return token

    def _end(self) -> None:
        if self._tokens[-1].kind != "end":
            raise self._unexpected(self._tokens[-1], "the end of the line")

    def _unexpected(self, token: _Token, expected: str) -> RuleError:
        if token.text in ('"', "“"):
            return self._fail('quotes hold one word, with no spaces, as in "nie"', token)
        found = f"'{token.text}'" if token.text else "the end of the line"
        return self._fail(f"expected {expected}, but found {found}", token)

    def _fail(self, message: str, token: _Token) -> RuleError:
        return self._line.error(message, token.offset)


def _unquote(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _word_under_tag(phrase: s.Phrase) -> s.Test:
    """Read `(DT "the")` as one word with its tag; `(NP "it")` stays a phrase with one child."""
    [first, *others] = phrase.children
    if others or first != s.Item(first.test) or not phrase.labels or PHRASES & set(phrase.labels):
        return phrase
    are_words = all(isinstance(test, s.Word | s.WordPattern) for test in s.choices(first.test))
    if not are_words and not TAGS.issuperset(phrase.labels):
        return phrase
    return s.AllOf((s.one_of(map(s.Label, phrase.labels)), first.test))


def _is_single_node(test: s.Test) -> bool:
    return not any(isinstance(choice, s.Sisters) for choice in s.choices(test))


def _can_be_empty(item: s.Item) -> bool:
    return item.repetition not in ("", "+") or any(
        isinstance(choice, s.Sisters) and all(map(_can_be_empty, choice.items))
        for choice in s.choices(item.test)
    )
