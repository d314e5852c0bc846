"""Dropping the sentence pairs that training cannot use, as clean-corpus-n.perl does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from moses_reorder.errors import InputError, UsageError
from moses_reorder.text.words import NOT_SPACE, lowercase, split_words

# The second choice steps over what is no tag, which would otherwise be searched again at each `<`.
_TAG = re.compile(f"<{NOT_SPACE}[^>]*{NOT_SPACE}>|(<{NOT_SPACE}[^>]*(?=[^>]>|$))")


class KeptPair(NamedTuple):
    """A pair of cleaned sentences, and its 1-based line in the input."""

    line: int
    first: str
    second: str


@dataclass(frozen=True)
class CorpusCleaner:
    """Keeps the pairs whose sides both have `min_words` to `max_words` words.

    `ratio` bounds the longer side's length over the shorter's; None sets no bound.
    """

    min_words: int = 1
    max_words: int = 80
    ratio: float | None = 9
    max_word_length: int = 1000
    lowercase: bool = False
    ignore_xml: bool = False

    def __post_init__(self) -> None:
        if self.min_words > self.max_words:
            raise UsageError(f"MIN ({self.min_words}) is above MAX ({self.max_words})")
        if self.ratio is not None and not self.ratio >= 1:
            raise UsageError("a ratio below 1 would drop every pair")

    def __call__(self, pairs: Iterable[tuple[str, ...]]) -> Iterator[KeptPair]:
        """As in Moses, a `|` in the first pair marks a factored corpus; else each `|` goes."""
        factored = False
        for number, pair in enumerate(pairs, 1):
            if number == 1:
                factored = "|" in "".join(pair)
            first, first_length = self._clean(pair[0], factored)
            second, second_length = self._clean(pair[1], factored)
            if first and second and self._fits(first_length, second_length):
                if self._has_long_word(first) or self._has_long_word(second):
                    continue
                if factored and any(" |" in side or "||" in side for side in (first, second)):
                    problem = "a blank factor (line 1 holds a |, so the corpus counts as factored)"
                    raise InputError(f"{problem}; escape each | that is text", number)
                yield KeptPair(number, first, second)

    def _clean(self, side: str, factored: bool) -> tuple[str, int]:
        side = lowercase(side) if self.lowercase else side
        side = (side if factored else side.replace("|", "")).strip(" ")
        if "  " in side or not side.isprintable():
            side = " ".join(split_words(side))
        if self.ignore_xml:
            return side, len(split_words(_TAG.sub(lambda match: match[1] or " ", side)))
        return side, side.count(" ") + 1

    def _fits(self, first: int, second: int) -> bool:
        shorter, longer = (first, second) if first < second else (second, first)
        if shorter < self.min_words or longer > self.max_words:
            return False
        return self.ratio is None or (shorter > 0 and longer / shorter <= self.ratio)

    def _has_long_word(self, side: str) -> bool:
        limit = self.max_word_length
        return len(side) > limit and max(map(len, side.replace("|", " ").split(" "))) > limit
