"""Capitals, which are chosen after the words, and only as far as the pairs changed them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import log
from typing import NamedTuple

from moses_reorder.sms.loglinear import Choices, Features, Weights, score
from moses_reorder.sms.pairs import Message
from moses_reorder.sms.tokens import fold, is_capitalized, is_verbatim, sentence_starts

PRIOR = {"recased": -3.0}
_MARGIN = 4.0

# Folded word -> its clean spellings inside sentences -> count.
Forms = dict[str, dict[str, int]]


class Piece(NamedTuple):
    """A stretch of output: a raw token that was kept, or text that replaces `raw`."""

    text: str
    raw: str


def count_forms(messages: Iterable[Message]) -> Forms:
    forms: Forms = {}
    for message in messages:
        words = " ".join([clean for _, clean in message]).split()
        for word, first in zip(words, sentence_starts(words), strict=True):
            if not first:
                counts = forms.setdefault(fold(word), {})
                counts[word] = counts.get(word, 0) + 1
    return forms


def carry_case(raw: str, text: str, shouting: bool) -> str:
    """Give folded text the capitals of the raw tokens that it replaces."""
    if shouting:
        return text.upper()
    return _capitalize(text) if is_capitalized(raw) else text


def _capitalize(word: str) -> str:
    return word[:1].title() + word[1:]


def _shape(word: str) -> str:
    if word == word.lower():
        return "lower"
    return "capital" if is_capitalized(word) else "upper" if word.isupper() else "mixed"


class _Word(NamedTuple):
    """A word to recase, with what its options depend on apart from its neighbours."""

    text: str
    replaced: bool
    place: str


class Recaser:
    def __init__(self, forms: Forms, weights: Weights) -> None:
        self._forms, self._weights = forms, weights
        self._likely = lru_cache(maxsize=1 << 16)(self._find_likely)

    def __call__(self, pieces: list[Piece]) -> list[str]:
        """The text of each piece, recased."""
        texts: list[list[str]] = [[] for _ in pieces]
        for owner, word, context in _words(pieces):
            likely = self._likely(word)
            best = likely[0][0]
            if len(likely) > 1:
                best = max(
                    likely,
                    key=lambda option: (
                        option[1]
                        + score(_context_features(word, option[0], context), self._weights)
                    ),
                )[0]
            texts[owner].append(best)
        return [" ".join(words) for words in texts]

    def add_examples(self, pieces: list[Piece], clean: list[str], choices: Choices) -> None:
        """`clean` has the right spelling of each word of the pieces."""
        for (_, word, context), right in zip(_words(pieces), clean, strict=True):
            options = self._options(word)
            if len(options) > 1 and right in options:
                rows = [
                    own | _context_features(word, form, context) for form, own in options.items()
                ]
                choices.add(rows, list(options).index(right))

    def _find_likely(self, word: _Word) -> list[tuple[str, float]]:
        scored = [(form, score(own, self._weights)) for form, own in self._options(word).items()]
        least = max(value for _, value in scored) - _MARGIN
        return [(form, value) for form, value in scored if value > least]

    def _options(self, word: _Word) -> dict[str, Features]:
        text, replaced, place = word
        options: dict[str, Features] = {text: {}}
        lower, shape = text.lower(), _shape(text)
        counts = self._forms.get(fold(text), {})
        is_name = shape == "capital" and lower not in counts
        if not text[0].isalpha() or is_verbatim(text) or is_name:
            return options
        for form in (lower, _capitalize(lower), *counts):
            # A replacement may also take the clean side's own apostrophes and accents.
            if form in options or not (form.lower() == lower or (replaced and form in counts)):
                continue
            change = f"{shape}>{_shape(form)}"
            inside = place == "inside"
            odds = log((counts.get(form, 0) + 0.3) / (counts.get(text, 0) + 0.3))
            options[form] = {
                "recased": 1.0,
                f"{change} {place}": 1.0,
                f"{change} {inside} replaced {replaced}": 1.0,
                f"{change} {inside} odds": odds,
                f"{change} {inside} seen {form in counts} {text in counts}": 1.0,
                f"{change} {inside} length {min(len(text) // 2, 5)}": 1.0,
                f"={change} {inside} {lower}": 1.0,
                f"={change} {inside} -{lower[-3:]}": 1.0,
            }
        return options


class _Context(NamedTuple):
    before: str
    after: str
    style: str


def _words(pieces: list[Piece]) -> Iterator[tuple[int, _Word, _Context]]:
    owners = [(i, word) for i, piece in enumerate(pieces) for word in piece.text.split(" ") if word]
    words = [word for _, word in owners]
    starts = sentence_starts(words)
    capitals = [first for word, first in zip(words, starts, strict=True) if word[0].isupper()]
    style = f"{any(capitals)} {not all(capitals)}"
    padded = [*words, " "]
    opened = False
    for i, (owner, word) in enumerate(owners):
        place = "inside" if not starts[i] else "sentence" if opened else "message"
        opened = opened or word[0].isalnum()
        replaced = pieces[owner].text != pieces[owner].raw
        yield owner, _Word(word, replaced, place), _Context(padded[i - 1], padded[i + 1], style)


def _context_features(word: _Word, form: str, context: _Context) -> Features:
    if form == word.text:
        return {}
    before, after, style = context
    change = f"{_shape(word.text)}>{_shape(form)}"
    return {
        f"{change} {word.place == 'inside'} style {style}": 1.0,
        f"{change} after {_shape(before)} {before[0].isalnum()}": 1.0,
        f"{change} before {_shape(after)} {after[0].isalnum()}": 1.0,
        f"={change} after {before.lower()}": 1.0,
        f"={change} after -{before[-2:]}": 1.0,
        f"={change} before {after.lower()}": 1.0,
    }
