"""The options at each token of a message, and the features that depend on the message."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from moses_reorder.sms.loglinear import Features, Weights, score
from moses_reorder.sms.ngrams import EDGE
from moses_reorder.sms.options import Option, Proposer
from moses_reorder.sms.pairs import MAX_PHRASE_TOKENS
from moses_reorder.sms.tables import Tables
from moses_reorder.sms.tokens import (
    fold,
    is_capitalized,
    is_shouted,
    is_verbatim,
    language_model_word,
    language_model_words,
    sentence_starts,
)

# Context hardly ever saves an option that is this far behind without it.
_MARGIN = 3.5
_CACHED_WORDS = 1 << 16


class Arc(NamedTuple):
    """A way to cover `length` tokens. Without an option, it keeps one token as it is."""

    length: int
    words: tuple[str, ...]
    option: Option | None = None
    score: float = 0.0


class Lattice(NamedTuple):
    tokens: list[str]
    # Folded, with an edge after the last, which is also found before the first.
    words: list[str]
    arcs: list[Sequence[Arc]]
    noisy_share: float
    unknown_share: float

    def features(self, start: int, arc: Arc) -> Features:
        if arc.option is None:
            return {}
        text, kind, _ = arc.option
        group = "listed" if kind == "listed" else "guess"
        features = {
            f"{group} noisy message": self.noisy_share * 4,
            f"{group} unknown message": self.unknown_share * 4,
        }
        if self.tokens[start][0].isupper():
            features[f"{group} capital"] = 1.0
        if kind == "listed":
            change = f"({self.words[start]}>{text})"
            before, after = self.words[start - 1], self.words[start + arc.length]
            features[f"={before} ()"] = features[f"=() {after}"] = 1.0
            features[f"={before} {change}"] = features[f"={change} {after}"] = 1.0
            features[f"={change} -{after[-2:]}"] = 1.0
        return features


class LatticeBuilder:
    """With weights, it scores the arcs and drops the hopeless ones; without, it keeps them all."""

    def __init__(self, tables: Tables, weights: Weights | None = None) -> None:
        self._proposer = Proposer(tables)
        self._weights = weights
        self._rewritten_capitals = set(tables.rewritten_capitals)
        self._phrase_starts = {raw.partition(" ")[0] for raw in tables.translations if " " in raw}
        self._word_arcs = lru_cache(maxsize=_CACHED_WORDS)(self._find_word_arcs)

    def __call__(self, tokens: list[str]) -> Lattice:
        words = [fold(token) for token in tokens]
        fixed = {i for i, token in enumerate(tokens) if is_verbatim(token)}
        unguessed: set[int] = set()
        if words != tokens:
            self._find_names(tokens, fixed, unguessed)
        arcs: list[Sequence[Arc]] = []
        known, usual_changes = self._proposer.vocabulary, self._proposer.usual_changes
        noisy = unknown = 0
        for i, word in enumerate(words):
            if i in fixed:
                arcs.append(_kept(word))
                continue
            arcs.append(self._word_arcs(word, i not in unguessed))
            if word in usual_changes:
                noisy += 1
            elif word not in known:
                unknown += word.isalpha()
            if word in self._phrase_starts or (i + 1 < len(words) and word + words[i + 1] in known):
                arcs[i] = [*arcs[i], *self._phrase_arcs(words, i, fixed)]
        size = len(words) + 2
        return Lattice(tokens, [*words, EDGE], arcs, noisy / size, unknown / size)

    def _find_names(self, tokens: list[str], fixed: set[int], unguessed: set[int]) -> None:
        """Capitals mark names and acronyms, except in a message that is written in them."""
        if is_shouted(tokens):
            return
        for i, (token, first) in enumerate(zip(tokens, sentence_starts(tokens), strict=True)):
            if token == token.lower() or token in self._rewritten_capitals:
                continue
            if not is_capitalized(token):
                unguessed.add(i)
            elif not first:
                fixed.add(i)
            elif not self._rewritten_capitals:
                unguessed.add(i)

    def _find_word_arcs(self, word: str, guess: bool) -> Sequence[Arc]:
        options = self._proposer.listed(word)
        if guess:
            options += self._proposer.guessed(word)
        return [*_kept(word), *self._arcs(1, options)]

    def _phrase_arcs(self, words: list[str], start: int, fixed: set[int]) -> list[Arc]:
        arcs = []
        for end in range(start + 2, min(start + MAX_PHRASE_TOKENS, len(words)) + 1):
            if end - 1 in fixed:
                break
            options = self._proposer.listed(" ".join(words[start:end]))
            if not options and end == start + 2:
                options = self._proposer.joined(*words[start:end])
            if options:
                arcs += self._arcs(end - start, options)
        return arcs

    def _arcs(self, length: int, options: list[Option]) -> list[Arc]:
        if self._weights is None or not options:
            return [Arc(length, language_model_words(option.text), option) for option in options]
        scores = [score(option.features, self._weights) for option in options]
        least = max(0.0, *scores) - _MARGIN
        return [
            Arc(length, language_model_words(option.text), option._replace(features={}), value)
            for option, value in zip(options, scores, strict=True)
            if value > least
        ]


def _kept(word: str) -> list[Arc]:
    return [Arc(1, (language_model_word(word),))]
