"""BLEU on tokenized text, as Moses's multi-bleu.perl computes and prints it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import count, takewhile
from typing import NamedTuple

from moses_reorder.evaluate.ngrams import (
    BLEU_ORDER,
    Counts,
    brevity_penalty,
    count_matches,
    geometric_means,
)
from moses_reorder.evaluate.scores import line_up


class BLEUScore(NamedTuple):
    """The score and the precisions are percentages. `str` gives the script's line."""

    score: float
    precisions: list[float]
    brevity_penalty: float
    length: int
    reference_length: int

    def __str__(self) -> str:
        precisions = "/".join(f"{precision:.1f}" for precision in self.precisions)
        ratio = self.length / self.reference_length if self.reference_length else 0
        return (
            f"BLEU = {self.score:.2f}, {precisions} (BP={self.brevity_penalty:.3f}, "
            f"ratio={ratio:.3f}, hyp_len={self.length}, ref_len={self.reference_length})"
        )


def multi_bleu(
    output: Iterable[str], references: Sequence[Iterable[str]], *, lowercase: bool = False
) -> BLEUScore:
    """Like the script, it knows only ASCII's spaces, and lower-cases only A to Z."""

    def words(texts: list[Sequence[str]]) -> list[list[list[bytes]]]:
        fold = bytes.lower if lowercase else bytes
        return [[fold(line.encode()).split() for line in text] for text in texts]

    outputs, reference_texts = line_up([output], ["the translation"], references)
    [rows] = count_matches(words(outputs), words(reference_texts), BLEU_ORDER)
    counts = Counts.from_row(rows.sum(axis=0))
    penalty = brevity_penalty(counts.length, counts.closest_length)
    score = 100 * penalty * float(geometric_means(counts.precisions())[-1])
    lengths = int(counts.length), int(counts.closest_length)
    return BLEUScore(score, (100 * counts.precisions()).tolist(), penalty, *lengths)


def find_references(stem: str) -> list[str]:
    """The files that Moses takes a name for: STEM0, STEM1... and STEM, or else STEM.ref0..."""

    def numbered(prefix: str) -> list[str]:
        return list(takewhile(os.path.exists, (f"{prefix}{number}" for number in count())))

    return numbered(stem) + [stem] * os.path.exists(stem) or numbered(f"{stem}.ref") or [stem]
