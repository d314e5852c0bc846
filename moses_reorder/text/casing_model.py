"""Truecasing models in Moses's format: `best (count/total) other (count) ...`, a word a line."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from moses_reorder.errors import InputError
from moses_reorder.stream import batch_lines
from moses_reorder.text.engine import Pattern
from moses_reorder.text.sentences import OPENERS, SENTENCE_ENDS, articles_for, split_markup
from moses_reorder.text.words import lowercase, split_words

_HAS_CASE = Pattern(r"[\p{Ll}\p{Lu}\p{Lt}]")
_COUNT = re.compile(r"\([\d.e+-]+(/[\d.e+-]+)?\)")


class CasingModel(NamedTuple):
    """The best spelling of each lower-cased word, and every spelling that was seen."""

    best: dict[str, str]
    known: frozenset[str]

    @classmethod
    def parse(cls, lines: Iterable[str], file: str | None = None) -> CasingModel:
        best = {}
        known = []
        for number, line in enumerate(lines, 1):
            if not (fields := split_words(line)):
                continue
            if len(fields) % 2 or not all(map(_COUNT.fullmatch, fields[1::2])):
                problem = "not a truecasing model: expected a line such as 'the (9/10) The (1)'"
                raise InputError(problem, number, file)
            best[lowercase(fields[0])] = fields[0]
            known += fields[::2]
        return cls(best, frozenset(known))


def train_truecaser(
    lines: Iterable[str],
    *,
    use_first_token: bool = False,
    language: str | None = None,
    moses_exact: bool = False,
) -> Iterator[str]:
    """Yield the lines of a model of tokenized text, as train-truecaser.perl counts it.

    The lines are sorted, and a tie goes to the spelling with the fewest capitals.
    """
    articles = articles_for(language, moses_exact)
    seen: Counter[str] = Counter()
    seen_alone: Counter[str] = Counter()
    for batch in batch_lines(lines):
        evidence = []
        for line in batch:
            words = split_markup(line, tags_in_factors=False)[0]
            first, others = _first_words_and_others(words, articles)
            evidence += others
            for word in first if use_first_token else ():
                if lowercase(word[0]) == word[0]:
                    evidence.append(word)
                elif len(words) == 1:
                    seen_alone[word] += 1
        seen.update(evidence)
    tenths: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for word in filter(_HAS_CASE.search, seen.keys() | seen_alone.keys()):
        tenths[lowercase(word)][word] = 10 * seen[word] + seen_alone[word]
    return (_model_line(tenths[key]) for key in sorted(tenths))


def _first_words_and_others(
    words: list[str], articles: frozenset[str]
) -> tuple[list[str], list[str]]:
    """Unlike truecase.perl, the trainer looks past quotes and brackets only at a line's start."""
    start = 0
    while start < len(words) and words[start] in OPENERS:
        start += 1
    first: list[str] = []
    others: list[str] = []
    at_start = True
    for word in words[start:]:
        (first if at_start else others).append(word)
        at_start = word in SENTENCE_ENDS or (at_start and word in articles)
    return first, others


def _model_line(tenths: dict[str, int]) -> str:
    best, *rest = sorted(
        tenths, key=lambda word: (-tenths[word], sum(map(str.isupper, word)), word)
    )
    head = f"{best} ({tenths[best] / 10:.15g}/{sum(tenths.values()) / 10:.15g})"
    return " ".join([head, *(f"{word} ({tenths[word] / 10:.15g})" for word in rest)])
