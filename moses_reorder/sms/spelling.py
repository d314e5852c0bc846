"""The character model: edits learned from the pairs, which respell words that were never seen."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from math import log
from operator import itemgetter

from moses_reorder.sms.tokens import is_spelled

MAX_WORD_LETTERS = 40
_CONTEXTS = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (3, 1), (1, 3)]
_MAX_PATTERN = 6
_MAX_EDIT_LETTERS = 4
_LEAST_PROBABILITY = 0.003
_UNSEEN_EDIT = log(0.001)
# How many of a word's likeliest edits are also tried together.
_COMBINED = 7
_LEAST_COMBINED = log(0.001)
_STRETCH = re.compile(r"(.)\1\1+")

# Log probability, start, end, replacement. Positions count in the word between its two marks.
Edit = tuple[float, int, int, str]
# Letters in context -> the edits within them. Every prefix of a key is a key.
Rules = dict[str, list[Edit]]
_Rule = tuple[str, int, int, str]


def marked(word: str) -> str:
    return f"^{word}$"


def unstretch(word: str) -> str:
    """Cut runs of one letter down to two."""
    return _STRETCH.sub(r"\1\1", word) if _STRETCH.search(word) else word


def learn_rules(translations: Mapping[str, Mapping[str, int]]) -> Rules:
    """Each raw word has one vote, however frequent: unseen words behave like rare ones."""
    seen: Counter[str] = Counter()
    votes: defaultdict[_Rule, float] = defaultdict(float)
    for raw, counts in translations.items():
        if len(raw) > MAX_WORD_LETTERS or not is_spelled(raw):
            continue
        seen.update(_patterns(raw))
        for clean, count in counts.items():
            if clean != raw:
                for rule in _rules_shown(unstretch(raw), clean):
                    votes[rule] += count / sum(counts.values())
    chances = {rule: (count - 0.7) / (seen[rule[0]] + 3) for rule, count in votes.items()}
    rules: Rules = {}
    for rule, chance in chances.items():
        # A word gets an edit's best chance, so a rule that a wider one beats is never used.
        if chance >= _LEAST_PROBABILITY and all(chances.get(w, 0) < chance for w in _wider(*rule)):
            pattern, start, end, text = rule
            for length in range(1, len(pattern) + 1):
                rules.setdefault(pattern[:length], [])
            rules[pattern].append((round(log(chance), 3), start, end, text))
    return rules


def _wider(pattern: str, start: int, end: int, text: str) -> Iterator[_Rule]:
    """The same edit with less context."""
    for left in range(start + 1):
        for right in range(end, len(pattern) + 1):
            if right - left < len(pattern):
                yield pattern[left:right], start - left, end - left, text


@lru_cache(maxsize=1 << 15)
def _patterns(raw: str) -> list[str]:
    word = marked(unstretch(raw))
    return [word[i : i + n] for n in range(1, _MAX_PATTERN + 1) for i in range(len(word) - n + 1)]


@lru_cache(maxsize=1 << 15)
def _rules_shown(raw: str, clean: str) -> list[_Rule]:
    matcher = SequenceMatcher(None, raw, clean, False)
    if matcher.ratio() < 0.55:
        return []
    word = marked(raw)
    return [
        (word[i + 1 - left : i_end + 1 + right], left, left + i_end - i, clean[j:j_end])
        for kind, i, i_end, j, j_end in matcher.get_opcodes()
        if kind != "equal" and max(i_end - i, j_end - j) <= _MAX_EDIT_LETTERS
        for left, right in _CONTEXTS
        if left <= i + 1 and i_end + 1 + right <= len(word)
        if 0 < left + i_end - i + right <= _MAX_PATTERN
    ]


def respell(raw: str, rules: Rules) -> Iterator[tuple[str, float, tuple[Edit, ...]]]:
    """Spellings within three edits of the unstretched word, with log probabilities and edits."""
    plain = unstretch(raw)
    word = marked(plain)
    edits = _applicable(word, rules)
    if plain != raw:
        doubles = (i for i in range(len(word) - 1) if word[i] == word[i + 1] and word[i] * 3 in raw)
        edits[:0] = [(0.0, i, i + 1, "") for i in doubles]
        yield plain, 0.0, ()
    for edit in edits:
        yield word[1 : edit[1]] + edit[3] + word[edit[2] : -1], edit[0], (edit,)
    for weight, group in _combinations(edits[:_COMBINED]):
        spelling, done = "", 1
        for _, start, end, text in group:
            spelling += word[done:start] + text
            done = end
        yield spelling + word[done:-1], weight, group


def _combinations(edits: list[Edit]) -> Iterator[tuple[float, tuple[Edit, ...]]]:
    """Likely twos and threes of edits that do not overlap, each from left to right."""
    edits.sort(key=itemgetter(1))
    for i, first in enumerate(edits, 1):
        for j, second in enumerate(edits[i:], i + 1):
            weight = first[0] + second[0]
            if weight > _LEAST_COMBINED and first[1] < second[1] >= first[2]:
                yield weight, (first, second)
                for third in edits[j:]:
                    if weight + third[0] > _LEAST_COMBINED and second[1] < third[1] >= second[2]:
                        yield weight + third[0], (first, second, third)


def _applicable(word: str, rules: Rules) -> list[Edit]:
    """The edits that the rules allow, likeliest first."""
    best: dict[tuple[int, int, str], float] = {}
    for i in range(len(word)):
        for j in range(i + 1, len(word) + 1):
            edits = rules.get(word[i:j])
            if edits is None:
                break
            for weight, start, end, text in edits:
                key = (i + start, i + end, text)
                if key not in best or weight > best[key]:
                    best[key] = weight
    return sorted([(weight, *key) for key, weight in best.items()], reverse=True)


class Neighbours:
    """Finds the words one slip away, whether or not the pairs showed that slip."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_deletion: dict[str, list[str]] = {}
        for word in words:
            for key in _deletions(word):
                self._by_deletion.setdefault(key, []).append(word)

    def __call__(self, raw: str) -> Iterator[tuple[str, Edit]]:
        for key in _deletions(raw):
            for word in self._by_deletion.get(key, ()):
                start = _shared_start(raw, word)
                tail = _shared_start(raw[start:][::-1], word[start:][::-1])
                old, new = raw[start : len(raw) - tail], word[start : len(word) - tail]
                if max(len(old), len(new)) == 1 or (len(old) == 2 and old == new[::-1]):
                    yield word, (_UNSEEN_EDIT, start + 1, start + 1 + len(old), new)


def splits(raw: str, words: Container[str]) -> Iterator[tuple[str, Edit]]:
    for cut in range(1, len(raw) - 1):
        if raw[:cut] in words and raw[cut:] in words:
            yield f"{raw[:cut]} {raw[cut:]}", (_UNSEEN_EDIT, cut + 1, cut + 1, " ")


def _deletions(word: str) -> list[str]:
    return [word[:i] + word[i + 1 :] for i in range(len(word) + 1)]


def _shared_start(first: str, second: str) -> int:
    length = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        length += 1
    return length
