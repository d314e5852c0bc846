"""The examples in a rule file, run as tests."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from moses_reorder.analysis import Source, plain_format
from moses_reorder.errors import InputError
from moses_reorder.files import Path
from moses_reorder.formats.escapes import unescape
from moses_reorder.formats.sentence import split_tokens
from moses_reorder.reorder import Reorderer
from moses_reorder.rewrite import Rewriter
from moses_reorder.rules.pack import Example, Pack
from moses_reorder.rules.reader import load_pack


class Outcome(NamedTuple):
    """`rule` is None for an example of the whole pack. `analysis` is what the rules were given."""

    rule: str | None
    example: Example
    passed: bool
    result: str
    analysis: str


def run_examples(rules: Path | Pack) -> Iterator[Outcome]:
    """Run each rule's examples through that rule alone, and the file's own through all."""
    pack = load_pack(rules)
    for rule in pack.rules:
        for example in rule.examples:
            yield _run(pack.only(rule.name), rule.name, example)
    for example in pack.examples:
        yield _run(pack, None, example)


def _run(pack: Pack, rule: str | None, example: Example) -> Outcome:
    source: Source = plain_format(example.before) or "text"
    try:
        if pack.level == "text" or (pack.level is None and source == "text"):
            result = Rewriter(pack).apply(example.before)
            # Rules that name only words suit 'reorder' too.
            if result == example.after or pack.level or pack.has_perl:
                return Outcome(rule, example, result == example.after, result, example.before)
        result = Reorderer(pack, source=source).apply(example.before)
    except InputError as error:
        raise example.line.error(error.message) from None
    if _words(result) in (_words(example.after), _words(_tokenize(example.after))):
        return Outcome(rule, example, True, result, "")
    idle = pack.switch(disable=[each.name for each in pack.rules])
    analyser = Reorderer(idle, source=source, target="tree" if pack.level == "tree" else "tagged")
    return Outcome(rule, example, False, unescape(result), unescape(analyser.apply(example.before)))


def _words(line: str) -> list[str]:
    return split_tokens(unescape(line))


def _tokenize(line: str) -> str:
    from moses_reorder.text.tokenize import Tokenizer

    return Tokenizer(language="en", keep_tokens=True).apply(line)
