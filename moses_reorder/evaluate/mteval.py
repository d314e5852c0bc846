"""NIST and BLEU, as NIST's mteval-v13a.pl computes and reports them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from moses_reorder.errors import InputError
from moses_reorder.evaluate.ngrams import (
    BLEU_ORDER,
    NIST_ORDER,
    Counts,
    Figures,
    brevity_penalty,
    count_matches,
    geometric_means,
)
from moses_reorder.evaluate.sgml import Documents, SegmentSet, read_set
from moses_reorder.files import Path
from moses_reorder.text.words import lowercase

_REPORTED_ORDER = 9
_RULE = f"# {'-' * 72}"
_ENTITIES = {"&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">", "&apos;": "'"}

# A document's name and a segment's id.
_Place = tuple[str, str]


@dataclass(frozen=True)
class MtevalScorer:
    """The script's options. `detail` 1 also scores each document, and 2 each segment."""

    metrics: tuple[str, ...] = ("NIST", "BLEU")
    keep_case: bool = False
    international: bool = False
    split_non_ascii: bool = False
    shortest_reference: bool = False
    smooth: bool = True
    detail: int = 0

    def report(self, source: Path, reference: Path, translation: Path) -> Iterator[str]:
        """Yield the lines of the script's report on three SGML files, without its dates."""
        sources, references = read_set(source, "srcset"), read_set(reference, "refset")
        systems = read_set(translation, "tstset")
        _check(sources, references, systems)
        documents = sources.texts[""]
        places = [
            (name, segment)
            for name in sorted(documents)
            for segment in sorted(documents[name], key=lambda text: (len(text), text))
        ]
        rows = self._count(places, references, systems)

        languages = f"{sources.source_language}-to-{systems.target_language}"
        yield f"  Evaluation of {languages} translation using:"
        yield f'    src set "{sources.set_id}" ({len(documents)} docs, {len(places)} segs)'
        yield f'    ref set "{references.set_id}" ({len(references.texts)} refs)'
        yield f'    tst set "{systems.set_id}" ({len(systems.texts)} systems)'
        yield ""
        totals = {system: Counts.from_row(rows[system].sum(axis=0)) for system in rows}
        for system, counts in totals.items():
            for metric in self.metrics if self.detail else ():
                yield from self._details(metric, system, places, rows[system])
            if "BLEU" in self.metrics:
                yield self._length_ratio(counts)
        for system, counts in totals.items():
            scores = [f"{name} score = {self._score(name, counts):.4f}" for name in self.metrics]
            if self.metrics == ("BLEU",):
                yield ""
            gap = "  " if self.metrics == ("NIST",) else " "
            yield f'{"  ".join(scores)}{gap}for system "{system}"'
        yield from ["", _RULE, "", "Individual N-gram scoring"]
        yield from self._table(totals, cumulative=False)
        yield from ["", _RULE, "Cumulative N-gram scoring"]
        yield from self._table(totals, cumulative=True)

    def _count(
        self, places: list[_Place], references: SegmentSet, systems: SegmentSet
    ) -> dict[str, Figures]:
        # Documents that only the references have still count towards NIST's information weights.
        in_references = (
            (name, segment)
            for documents in references.texts.values()
            for name, segments in documents.items()
            for segment in segments
        )
        every_place = list(dict.fromkeys(chain(places, in_references)))
        tokenize = self._tokenizer()

        def words(documents: Documents) -> list[list[str]]:
            return [tokenize(documents.get(name, {}).get(id_, "")) for name, id_ in every_place]

        names = sorted(systems.texts)
        outputs = [words(systems.texts[name]) for name in names]
        rows = count_matches(outputs, list(map(words, references.texts.values())), _REPORTED_ORDER)
        return dict(zip(names, rows[:, : len(places)], strict=True))

    def _tokenizer(self) -> Callable[[str], list[str]]:
        return self._international_tokenizer() if self.international else self._13a_tokenizer()

    def _13a_tokenizer(self) -> Callable[[str], list[str]]:
        from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

        tokenizer = Tokenizer13a()

        # No rule looks across a space, so each distinct word is worked out once.
        @cache
        def split(word: str) -> list[str]:
            text = word if word.isalnum() else tokenizer(word)
            # The script lower-cases only A to Z.
            return (text if self.keep_case else text.encode().lower().decode()).split()

        return lambda text: list(chain.from_iterable(map(split, text.replace("-\n", "").split())))

    def _international_tokenizer(self) -> Callable[[str], list[str]]:
        from sacrebleu.tokenizers.tokenizer_intl import TokenizerV14International

        tokenizer = TokenizerV14International()

        def tokenize(text: str) -> list[str]:
            text = text.replace("<skipped>", "")
            for entity, character in _ENTITIES.items():
                text = text.replace(entity, character)
            if not self.keep_case:
                text = lowercase(text)
            if self.split_non_ascii:
                text = re.sub(r"[^\x00-\x7f]", r" \g<0> ", text)
            return str(tokenizer(text)).split()

        return tokenize

    def _reference_length(self, counts: Counts) -> float:
        return counts.shortest_length if self.shortest_reference else counts.closest_length

    def _by_length(self, metric: str, counts: Counts, cumulative: bool) -> Figures:
        if metric == "NIST":
            return np.cumsum(counts.nist_terms()) if cumulative else counts.nist_terms()
        precisions = counts.precisions(self.smooth)
        penalty = brevity_penalty(counts.length, self._reference_length(counts))
        return geometric_means(precisions) * penalty if cumulative else precisions

    def _score(self, metric: str, counts: Counts) -> float:
        return float(self._by_length(metric, counts, cumulative=True)[_order(metric) - 1])

    def _length_ratio(self, counts: Counts) -> str:
        length, wanted = counts.length, self._reference_length(counts)
        ratio = length / wanted if wanted else 0
        penalty = brevity_penalty(length, wanted)
        logarithm = math.log(penalty) if penalty else -math.inf
        lengths = f"({length:.0f}/{wanted:.0f})"
        return f"length ratio: {ratio:.15g} {lengths}, penalty (log): {logarithm:.15g}"

    def _details(
        self, metric: str, system: str, places: list[_Place], rows: Figures
    ) -> Iterator[str]:
        def verdict(counts: Counts) -> str:
            score = self._score(metric, counts)
            return f'{_order(metric)}-grams = {score:.4f} for system "{system}"'

        rows_by_document: dict[str, dict[str, Figures]] = {}
        for (name, segment), row in zip(places, rows, strict=True):
            rows_by_document.setdefault(name, {})[segment] = row
        for name, segments in rows_by_document.items():
            for segment, row in segments.items() if self.detail > 1 else ():
                counts = Counts.from_row(row)
                place = f'segment {segment} of document "{name}" ({counts.length:.0f} words)'
                yield f"  {metric} score using {verdict(counts)} on {place}"
            counts = Counts.from_row(np.sum(list(segments.values()), axis=0))
            size = f"({len(segments)} segments, {counts.length:.0f} words)"
            yield f'{metric} score using   {verdict(counts)} on document "{name}" {size}'

    def _table(self, totals: dict[str, Counts], cumulative: bool) -> Iterator[str]:
        yield " " * 5 + "".join(f"   {n}-gram" for n in range(1, _REPORTED_ORDER + 1))
        yield " " * 5 + "   ------" * _REPORTED_ORDER
        for metric in ("NIST", "BLEU"):
            for system, counts in totals.items() if metric in self.metrics else ():
                figures = self._by_length(metric, counts, cumulative)
                yield f' {metric}:{"".join(f"  {figure:.4f} " for figure in figures)} "{system}"'
            if metric == "NIST" and (cumulative or metric in self.metrics):
                yield ""


def _order(metric: str) -> int:
    return NIST_ORDER if metric == "NIST" else BLEU_ORDER


def _check(sources: SegmentSet, references: SegmentSet, systems: SegmentSet) -> None:
    for other in (references, systems):
        for name, found, expected in (
            ("setid", other.set_id, sources.set_id),
            ("srclang", other.source_language, sources.source_language),
            ("trglang", other.target_language, references.target_language),
        ):
            if found != expected:
                raise InputError(f"its {name} is '{found}', not '{expected}'", file=other.file)
        for owner, documents in other.texts.items():
            for name, wanted in sources.texts[""].items():
                segments = documents.get(name, {})
                if segments.keys() != wanted.keys():
                    problem = f"{len(segments)} segments, and the source has {len(wanted)}"
                    if len(segments) == len(wanted):
                        problem = f"no segment {min(wanted.keys() - segments.keys())}"
                    raise InputError(
                        f"the document '{name}' of '{owner}' has {problem}", file=other.file
                    )
