"""What a word or a run of words may become, and the features of each option out of context.

Keeping a word has no features, so an option's score is its log odds against keeping.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import log, log1p
from typing import NamedTuple

from moses_reorder.sms.loglinear import Features
from moses_reorder.sms.ngrams import EDGE
from moses_reorder.sms.spelling import (
    MAX_WORD_LETTERS,
    Edit,
    Neighbours,
    marked,
    respell,
    splits,
    unstretch,
)
from moses_reorder.sms.tables import LETTER_ORDER, Tables
from moses_reorder.sms.tokens import is_spelled

# The weights before tuning: trust the phrase table and distrust guesses.
PRIOR = {"listed odds": 1.0, "listed share": 1.0, "guess": -2.0, "guess edits": 0.5, "join": -3.0}

_MAX_LISTED = 6
# Guesses are ranked roughly, by edits and frequency, and only the best get their features.
_RANK_MARGIN = 3.0
_MAX_KNOWN_GUESSES = 3
_MAX_NOVEL_GUESSES = 2
_LEAST_NOVEL = log(0.04)
# A word seen this often in clean text is never respelled.
_CLEAN_IN_PAIRS = 2
_CLEAN_IN_EXTRA = 10
# Nor is one whose own translations were seen this often.
_WELL_LISTED = 4
# Only words this frequent are looked for behind a slip that the pairs never showed.
_COMMON_IN_EXTRA = 20


class Option(NamedTuple):
    text: str
    kind: str
    features: Features


class _Guess(NamedTuple):
    """A respelling. Its kind says what the edits led to.

    known: a word of clean text. chained: a raw word, which is then translated. split: several
    words. slip: a common word, by an edit that was never seen. novel: no known word.
    """

    rank: float
    text: str
    kind: str
    weight: float
    edits: tuple[Edit, ...]


class Proposer:
    """Proposes options from the phrase table and the character model. Words are folded."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._in_pairs, self._in_extra = tables.words.counts, tables.extra_words.counts
        self._letter_score = lru_cache(maxsize=1 << 17)(tables.letters.log_probability)
        self.usual_changes = {
            raw: usual
            for raw, counts in tables.translations.items()
            if (usual := max(counts, key=counts.__getitem__)) != raw and usual
        }
        self._as_target = Counter(
            clean for raw, counts in tables.translations.items() for clean in counts if clean != raw
        )
        self._alphabet = set("".join(tables.translations))
        self.vocabulary = self._in_pairs.keys() | self._in_extra.keys()

    @cached_property
    def _neighbours(self) -> Neighbours:
        common = [word for word, count in self._in_pairs.items() if count >= _CLEAN_IN_PAIRS]
        common += [word for word, count in self._in_extra.items() if count >= _COMMON_IN_EXTRA]
        return Neighbours(w for w in dict.fromkeys(common) if 3 < len(w) < 20 and w.isalpha())

    def listed(self, raw: str) -> list[Option]:
        """What the pairs changed this phrase to."""
        counts = self._tables.translations.get(raw)
        if not counts or (len(counts) == 1 and raw in counts):
            return []
        kept, total = counts.get(raw, 0), sum(counts.values())
        changes = sorted(counts.keys() - {raw}, key=lambda text: (-counts[text], text))
        options = []
        for text in changes[:_MAX_LISTED]:
            count = counts[text]
            features = {
                "listed": 1.0,
                "listed odds": log((total - kept + 0.3) / (kept + 0.3)),
                "listed share": log(count / (total - kept)),
                f"listed {min(count, 3)} kept {min(kept, 3)}": 1.0,
                f"listed length {min(len(raw), 5)}": 1.0,
                f"listed words {min(len(text.split()), 3)} from {min(len(raw.split()), 2)}": 1.0,
                f"={raw}>{text}": 1.0,
                f"=>{text}": 1.0,
            }
            features |= self._frequencies("listed", raw, text)
            options.append(Option(text, "listed", features))
        return options

    def joined(self, first: str, second: str) -> list[Option]:
        """Two tokens as one known word, if either is no word by itself."""
        text = first + second
        known = self.vocabulary
        if text not in known or (first in known and second in known) or not text.isalpha():
            return []
        return [Option(text, "join", {"join": 1.0, **self._frequencies("join", first, text)})]

    def guessed(self, raw: str) -> list[Option]:
        """Respellings of a word that is rare or unknown in clean text."""
        if (
            self._in_pairs.get(raw, 0) >= _CLEAN_IN_PAIRS
            or self._in_extra.get(raw, 0) >= _CLEAN_IN_EXTRA
            or sum(self._tables.translations.get(raw, {}).values()) >= _WELL_LISTED
            or not 1 < len(unstretch(raw)) <= MAX_WORD_LETTERS
            or not is_spelled(raw)
            or not self._alphabet.issuperset(raw)
        ):
            return []
        taken = {raw, *self._tables.translations.get(raw, ())}
        room = {True: _MAX_NOVEL_GUESSES, False: _MAX_KNOWN_GUESSES}
        chosen: list[_Guess] = []
        for guess in sorted(self._guesses(raw), reverse=True):
            if chosen and guess.rank < chosen[0].rank - _RANK_MARGIN:
                break
            if guess.text not in taken and room[guess.kind == "novel"]:
                room[guess.kind == "novel"] -= 1
                taken.add(guess.text)
                chosen.append(guess)
        if not chosen:
            return []
        raw_letters = self._spelling_score(raw)
        return [self._describe(raw, guess, chosen[0].rank, raw_letters) for guess in chosen]

    def _guesses(self, raw: str) -> Iterator[_Guess]:
        known, usual_changes = self.vocabulary, self.usual_changes
        only_letters = not any(map(str.isdigit, raw))
        for text, weight, edits in respell(raw, self._tables.rules):
            if text in usual_changes:
                yield self._guess(usual_changes[text], "chained", weight - 1, edits)
            if text in known:
                yield self._guess(text, "known", weight, edits)
            elif " " in text:
                if known.issuperset(text.split(" ")):
                    yield self._guess(text, "split", weight, edits)
            elif weight >= _LEAST_NOVEL and text and only_letters:
                yield _Guess(weight - 1.5, text, "novel", weight, edits)
        if len(raw) > 3 and only_letters and unstretch(raw) == raw:
            for text, edit in self._neighbours(raw):
                yield self._guess(text, "slip", edit[0], (edit,))
            for text, edit in splits(raw, self._in_pairs):
                yield self._guess(text, "split", edit[0], (edit,))

    def _guess(self, text: str, kind: str, weight: float, edits: tuple[Edit, ...]) -> _Guess:
        in_pairs, in_extra = self._log_counts(text)
        return _Guess(weight + 0.5 * max(in_pairs, in_extra - 2), text, kind, weight, edits)

    def _log_counts(self, text: str) -> tuple[float, float]:
        """How frequent the rarest of the words is, in the pairs and in the extra text."""
        if " " in text:
            in_pairs, in_extra = zip(*map(self._log_counts, text.split()), strict=True)
            return min(in_pairs), min(in_extra)
        return log1p(self._in_pairs.get(text, 0)), log1p(self._in_extra.get(text, 0))

    def _frequencies(self, kind: str, raw: str, text: str) -> Features:
        in_pairs, in_extra = self._log_counts(text)
        return {
            f"{kind} in pairs": in_pairs,
            f"{kind} in extra": in_extra,
            f"{kind} as target": log1p(self._as_target.get(text, 0)),
            f"{kind} raw in extra": log1p(self._in_extra.get(raw, 0)),
        }

    def _spelling_score(self, text: str) -> float:
        padded = EDGE * (LETTER_ORDER - 1) + text + EDGE
        grams = [padded[i : i + LETTER_ORDER] for i in range(len(text) + 1)]
        return sum(map(self._letter_score, grams))

    def _describe(self, raw: str, guess: _Guess, best_rank: float, raw_letters: float) -> Option:
        rank, text, kind, weight, edits = guess
        plain = unstretch(raw)
        counts = self._tables.translations.get(raw, ())
        history = "kept" if raw in counts else "changed" if counts else "new"
        features = {
            "guess": 1.0,
            "guess edits": weight,
            "guess behind": rank - best_rank,
            f"guess {history} {raw in self._in_pairs} {raw in self._in_extra}": 1.0,
            f"guess length {min(len(plain), 8)}": 1.0,
            f"guess by {len(edits)}": 1.0,
            kind: 1.0,
            f"{kind} edits": weight,
            f"{kind} length": log(len(plain) / 6),
            f"{kind} raw letters": raw_letters / (len(raw) + 1) + 2.5,
            **self._frequencies(kind, raw, text),
        }
        if plain != raw:
            features[f"{kind} stretched"] = 1.0
        elif kind in ("novel", "known", "slip"):
            features[f"{kind} letters"] = (self._spelling_score(text) - raw_letters) / 3
        if kind == "split":
            parts = text.split(" ")
            features[f"split shortest {min(*map(len, parts), 4)}"] = 1.0
            features[f"=split first {parts[0]}"] = features[f"=split last {parts[-1]}"] = 1.0
        word = marked(plain)
        for _, start, end, new in edits:
            change = f"{word[start:end]}>{new}"
            before, after = word[start - 1], word[end]
            features[f"edit {end - start} {len(new)} {before == '^'} {after == '$'}"] = 1.0
            features[f"=edit {change}"] = 1.0
            features[f"={kind} {change}|{after == '$'}"] = 1.0
            features[f"=edit {before}|{change}"] = 1.0
            features[f"=edit {change}|{after}"] = 1.0
            features[f"=edit {word[max(start - 2, 0) : start]}|{change}|{after}"] = 1.0
        return Option(text, kind, features)
