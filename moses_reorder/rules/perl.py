"""Perl as rules: an `s///` or `tr///` line as one pass, and a whole script as a pack."""

from __future__ import annotations

import os.path
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import perl_compat
from moses_reorder.errors import InputError, RuleError
from moses_reorder.formats import brackets, tagged, trees
from moses_reorder.formats.escapes import hide_brackets, restore_brackets
from moses_reorder.formats.penn import LABELS, UNKNOWN
from moses_reorder.formats.sentence import split_tokens
from moses_reorder.rules.pack import Pack, Rule
from moses_reorder.rules.passes import Conditions, Level, RuleFailure
from moses_reorder.rules.syntax import Line
from moses_reorder.rules.tracing import apply_traced, trace
from moses_reorder.stream import map_lines
from perl_compat.errors import PerlError

_Item = TypeVar("_Item")

_FUNCTION_TAG = re.compile(
    r"(?!\s*(?:#|example)).*?(-NONE-|(?<=[A-Z)])\\?-(?:SBJ|PRD|TMP|LOC|DIR|MNR|CLR|NOM|LGS|TPC)\b)"
)
_LEFTOVER_MARKUP = re.compile(r"\([A-Z]+\$?$|.\)$|\{[^a-z{}]+\}$")


class SubstitutionPass:
    """Perl's `s///` or `tr///`, on the plain form of a tree, of tagged words, or of text."""

    is_perl = True
    required = ()

    def __init__(self, line: Line) -> None:
        self.line = line
        try:
            self._substitution = perl_compat.compile_substitution(line.text, utf8=True)
        except PerlError as error:
            raise line.error(error.message, (error.column or 1) - 1) from None
        if self._substitution.keeps_state:
            raise line.error("this keeps state from line to line, so it needs a script of its own")

    def describe(self) -> list[str]:
        return [
            f"perl:    {self.line.text.strip()}",
            f"match:   {self._substitution.pattern_source}",
        ]

    def apply(self, lines: list[str], conditions: Conditions) -> list[str]:
        def substitute(plain: list[str]) -> list[str]:
            with _failing_as_input():
                results = self._substitution.apply_lines(plain, timeout=conditions.timeout)
            for number, result in enumerate(results, 1):
                if "\n" in result:
                    raise RuleFailure("puts a line break into the line", number)
            return results

        def transform(bracketed: list[str]) -> list[str]:
            plain = [_plain_form(tree, conditions.level) for tree in bracketed]

            def read(row: tuple[str, str, str]) -> str:
                tree, old, new = row
                return tree if old == new else _bracketed(new, conditions.level)

            return map_lines(read, zip(bracketed, plain, substitute(plain), strict=True))

        if conditions.level == "text":
            return substitute(lines)
        return apply_traced(lines, transform, conditions.exact_identity)


class ScriptPass:
    """A legacy script: a tree or tagged words in, the reordered words out."""

    is_perl = True
    required = ()

    def __init__(self, path: str, source: str) -> None:
        self.line = Line(path, 1, "")
        try:
            self._script = perl_compat.compile_script(source, name=path)
        except PerlError as error:
            text = "".join(source.split("\n")[(error.line or 0) - 1 : error.line or 0])
            raise RuleError(error.message, path, error.line or 0, error.column or 1, text) from None
        self.keeps_state: bool = self._script.keeps_state

    def describe(self) -> list[str]:
        return self._script.python_source.splitlines()

    def apply(self, lines: list[str], conditions: Conditions) -> list[str]:
        def transform(items: list[str]) -> list[str]:
            answers = self._answers(
                items, lambda item: _plain_form(item, conditions.level), len(items)
            )
            return [
                answer if conditions.level == "text" else _flat_words(answer, item, number)
                for number, (item, answer) in enumerate(answers, 1)
            ]

        if conditions.level == "text":
            return transform(lines)
        return apply_traced(lines, transform, conditions.exact_identity)

    def stream(
        self, items: Iterable[tuple[_Item, str]], conditions: Conditions
    ) -> Iterator[tuple[_Item, str]]:
        """Run the script once over a whole input of lines, each of which has a companion."""
        level, exact = conditions.level, conditions.exact_identity
        # One line at a time, so that -b can answer each before the next is read.
        answers = self._answers(items, lambda item: _plain_form(item[1], level), 1)
        number = 0
        try:
            for number, ((companion, line), answer) in enumerate(answers, 1):
                if level != "text":
                    answer = line and trace(line, _flat_words(answer, line, number), exact)
                yield companion, answer
        except RuleFailure as error:
            raise InputError(f"{self.line.file} {error.message}", number or None) from None

    def _answers(
        self, items: Iterable[_Item], question: Callable[[_Item], str], read_ahead: int
    ) -> Iterator[tuple[_Item, str]]:
        asked: deque[_Item] = deque()

        def questions() -> Iterator[str]:
            for item in items:
                asked.append(item)
                yield question(item)

        remaining = questions()
        with _failing_as_input():
            for answer in self._script.apply_lines(remaining, read_ahead=read_ahead):
                if not asked:
                    raise RuleFailure("prints more lines than it reads")
                yield asked.popleft(), answer
        if asked or next(remaining, None) is not None:
            raise RuleFailure("prints fewer lines than it is given")


def script_pack(path: str, source: str) -> Pack:
    script = ScriptPass(path, source)
    rule = Rule(os.path.basename(path).lower(), script.line, (script,))
    return Pack(path, (rule,), labels=LABELS, sources={path: source}, script=script)


def refuse_function_tags(pack: Pack) -> None:
    """Trees lose their function tags and traces on the way in, so Perl would never find them."""
    for name, source in pack.sources.items():
        for number, text in enumerate(source.split("\n"), 1):
            if found := _FUNCTION_TAG.match(text):
                problem = "rules see trees without function tags or traces"
                remedy = "to keep them, run the script with perl-compat"
                raise Line(name, number, text).error(f"{problem}; {remedy}", found.start(1))


@contextmanager
def _failing_as_input() -> Iterator[None]:
    try:
        yield
    except PerlError as error:
        raise RuleFailure(f"stopped: {error}".strip()) from None


def _plain_form(line: str, level: Level) -> str:
    if level == "tree":
        return brackets.without_identities(line).lstrip(" ")
    return tagged.write_tagged(line) if level == "tags" else line


def _bracketed(plain: str, level: Level) -> str:
    try:
        if level == "tree":
            return trees.read_tree(plain)
        words, tags = tagged.split_tags(split_tokens(plain), LABELS)
    except InputError as error:
        harm = "unbalances or breaks the brackets" if level == "tree" else "breaks the tags"
        raise RuleFailure(f"{harm}; its result is {error.message}") from None
    return _flat_tree(words, tags)


def _flat_words(answer: str, tree: str, number: int) -> str:
    words = split_tokens(answer)
    given = set(map(restore_brackets, brackets.split_leaves(tree).words))
    if any(_LEFTOVER_MARKUP.search(w) and restore_brackets(w) not in given for w in words):
        remedy = "it must print only words, and --script-input must name what it reads"
        raise RuleFailure(f"leaves brackets or tags in its output; {remedy}", number)
    return _flat_tree(words, [UNKNOWN] * len(words))


def _flat_tree(words: list[str], tags: list[str]) -> str:
    leaves = map(brackets.leaf, tags, map(hide_brackets, words))
    return brackets.join_leaves(brackets.flat_frames(len(words)), leaves)
