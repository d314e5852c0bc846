"""Monotone word alignment of raw lines with clean lines.

Equal words anchor a pair. The gaps between them are cut into phrases by spelling, and then again
with the help of the phrases that the first pass found in other messages.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from math import log1p

from moses_reorder.errors import InputError
from moses_reorder.sms.pairs import Message, Phrase
from moses_reorder.sms.tokens import find_tokens, fold
from moses_reorder.stream import Notes

MAX_TOKENS = 200
# Raw tokens and clean tokens in a phrase, and the cost of that shape.
_SHAPES = {(1, 1): 0.0, (1, 0): 0.45, (0, 1): 0.55}
_SHAPES |= {(1, n): 0.2 * (n - 1) for n in (2, 3, 4, 5)} | {(n, 1): 0.3 * (n - 1) for n in (2, 3)}
# Short pairs such as "idk" and "I do not know" may rightly have little in common.
_JUDGED_FROM_TOKENS = 5
_LEAST_LIKENESS = 0.35

# When the clean side adds one of these, it belongs to the word before.
_CLOSING_SIGNS = set(",.!?:;)")

_Counts = Counter[tuple[str, str]]


def align_lines(pairs: Iterable[tuple[str, ...]], notes: Notes | None = None) -> list[Message]:
    """Align (raw line, clean line) pairs. `notes` counts the pairs that are left out."""
    usable = _usable(pairs, Counter() if notes is None else notes)
    first = [_align(raw, clean, Counter()) for raw, clean in usable]
    counts = Counter(
        (fold(" ".join(raw)), fold(clean)) for message in first for raw, clean in message
    )
    return [_align(raw, clean, counts) for raw, clean in usable]


def _usable(pairs: Iterable[tuple[str, ...]], notes: Notes) -> list[tuple[str, str]]:
    usable = []
    judged = unrelated = 0
    for raw, clean in pairs:
        lengths = [len(find_tokens(raw)), len(find_tokens(clean))]
        is_judged = min(lengths) >= _JUDGED_FROM_TOKENS
        judged += is_judged
        if not min(lengths):
            notes["pairs left out (an empty side)"] += any(lengths)
        elif max(lengths) > MAX_TOKENS:
            notes[f"pairs left out (over {MAX_TOKENS} tokens)"] += 1
        elif is_judged and _overlap(_letter_pairs(raw), _letter_pairs(clean)) < _LEAST_LIKENESS:
            notes["pairs left out (the sides have too little in common)"] += 1
            unrelated += 1
        else:
            usable.append((raw, clean))
    if unrelated > max(judged / 2, 2):
        raise InputError(
            f"the two sides of {unrelated:,} pairs have little in common; "
            "each clean line must be the corrected form of the raw line with the same number"
        )
    return usable


def _align(raw_line: str, clean_line: str, counts: _Counts) -> Message:
    raw = [raw_line[start:end] for start, end in find_tokens(raw_line)]
    spans = find_tokens(clean_line)
    cuts = list(_cuts(list(map(fold, raw)), [fold(clean_line[a:b]) for a, b in spans], counts))
    # An inserted word goes with the raw token before it, or else with the first one.
    ends = dict(cuts) | {0: 0}
    message = []
    for (raw_from, start), (raw_to, end) in pairwise(sorted(ends.items())):
        clean = clean_line[spans[start][0] : spans[end - 1][1]] if end > start else ""
        message.append(Phrase(tuple(raw[raw_from:raw_to]), " ".join(clean.split())))
    return message


def _cuts(raw: list[str], clean: list[str], counts: _Counts) -> Iterator[tuple[int, int]]:
    """The positions in both sides at which a phrase ends."""
    for kind, i, i_end, j, j_end in SequenceMatcher(None, raw, clean, False).get_opcodes():
        if kind == "equal":
            yield from zip(range(i + 1, i_end + 1), range(j + 1, j_end + 1), strict=True)
        else:
            yield from ((i + a, j + b) for a, b in _cut_gap(raw[i:i_end], clean[j:j_end], counts))


def _cut_gap(raw: list[str], clean: list[str], counts: _Counts) -> list[tuple[int, int]]:
    if raw and raw[0][0].isalnum() and len(clean) > 1 and clean[0] in _CLOSING_SIGNS:
        return [(0, 1), *((i, j + 1) for i, j in _cut_gap(raw, clean[1:], counts))]
    if len(raw) == 1:
        return [(1, len(clean))]
    best = {(0, 0): (0.0, (0, 0))}
    for i in range(len(raw) + 1):
        for j in range(len(clean) + 1):
            for (taken, given), cost in _SHAPES.items():
                end = (i + taken, j + given)
                if end[0] > len(raw) or end[1] > len(clean):
                    continue
                phrase = (" ".join(raw[i : end[0]]), " ".join(clean[j : end[1]]))
                # One sighting may be this very gap, in the first pass.
                support = 0.3 * log1p(max(counts[phrase] - 1, 0))
                score = best[i, j][0] + _likeness(*phrase) + support - cost
                if end not in best or score > best[end][0]:
                    best[end] = (score, (i, j))
    cuts = [(len(raw), len(clean))]
    while (previous := best[cuts[-1]][1]) != (0, 0):
        cuts.append(previous)
    return cuts[::-1]


@lru_cache(maxsize=1 << 16)
def _likeness(raw: str, clean: str) -> float:
    if not raw or not clean:
        return 0.0
    if " " in clean and raw == "".join(word[0] for word in clean.split()):
        return 1.0 + 0.2 * len(raw)
    if raw[0].isalnum() != clean[0].isalnum():
        return -1.0
    raw, clean = raw.replace(" ", ""), clean.replace(" ", "")
    if raw == clean:
        return 1.5
    letters = _overlap(set(raw), set(clean))
    return (letters + _overlap(_letter_pairs(raw), _letter_pairs(clean))) / 2


def _letter_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(f" {fold(text)} "))


def _overlap(first: Set[object], second: Set[object]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))
