"""The input, tables and configuration for decoding one text with the semantic feature."""

from __future__ import annotations

import os
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy

import numpy as np
from scipy import sparse

from moses_reorder.errors import InputError, UsageError
from moses_reorder.files import Path, read_lines, write_lines
from moses_reorder.formats.moses_ini import TEXT_TABLE, Feature, MosesIni
from moses_reorder.formats.phrase_table import (
    SCORES,
    SEPARATOR,
    TARGET,
    find_table,
    read_blocks,
    rows_for,
    split_words,
)
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.phrase_features import UNTUNED_SEMANTIC_WEIGHT
from moses_reorder.phrase_features.extraction import Words
from moses_reorder.phrase_features.gram_schmidt import OrthogonalTransform
from moses_reorder.phrase_features.numbering import key_on_numbers, numbered
from moses_reorder.phrase_features.pruning import Translations, prune, target_of
from moses_reorder.phrase_features.semantic_index import SemanticIndex, closest
from moses_reorder.stream import Notes

_MOSES_TABLE_LIMIT = 20
# As in filter-model-given-input.pl.
_LONGEST_FILTERED_PHRASE = 10
_MARKUP = re.compile(r"(<[^<>]*>)")


def write_semantic_system(
    index: SemanticIndex,
    baseline: MosesIni,
    lines: Iterable[str],
    folder: Path,
    *,
    tuned: MosesIni | None = None,
    transform: OrthogonalTransform | None = None,
    weight: float | None = None,
    keep: int | None = None,
    decoder: Path | None = None,
) -> Notes:
    """Write `input`, `moses.ini` and their tables in `folder`, and return what was notable.

    `tuned` supplies all weights; `transform` is the one that its table went through, if any.
    `weight` overrides the semantic feature's. Each source phrase keeps its best `keep`
    translations: by default half as many again as Moses's table limit, and with 0 all of them.
    """
    ini = deepcopy(baseline)
    table = _sole_table(ini)
    weights = _take_weights(ini, table, tuned, transform)
    ini.set_weights(table.name, weights[:-1])
    if keep is None:
        keep = ini.whole_number(table, "table-limit", _MOSES_TABLE_LIMIT) * 3 // 2
    final = _with_semantic_score(ini, [*weights[:-1], weights[-1] if weight is None else weight])
    copies = _move_tables(final, folder)
    text_path, ini_path = os.path.join(folder, "input"), os.path.join(folder, "moses.ini")
    read = [baseline.file, (tuned or baseline).file, index.path, *copies.values()]
    refuse_to_overwrite(read, [text_path, ini_path, *copies])
    if os.path.exists(ini_path) and not os.path.exists(text_path):
        raise UsageError(f"{os.fspath(folder)} holds another Moses system; choose another folder")

    has_markup = ini.sections.get("xml-input", []) not in ([], ["pass-through"])
    text = [_read_sentence(line, number, has_markup) for number, line in enumerate(lines, 1)]
    sentences = [words for words, _ in text]
    longest = max(index.max_phrase_length, _LONGEST_FILTERED_PHRASE)
    phrases = {phrase for words in sentences for phrase in _phrases(words, longest)}

    (table_path, original), *reordering_tables = copies.items()
    translations = _read_translations(phrases, original, len(weights) - 1)
    scorer = _RowScorer(index, kept := prune(translations, ini, keep, decoder))

    os.makedirs(folder, exist_ok=True)
    # It is written last, so that a folder with a configuration is a finished one.
    with suppress(FileNotFoundError):
        os.unlink(ini_path)
    write_lines(table_path, scorer.rows(sentences))
    for path, original in reordering_tables:
        write_lines(path, _reordering_rows(original, phrases, kept))
    write_lines(text_path, (line for _, line in text))
    write_lines(ini_path, final.lines())
    return Counter({"phrase pairs not in the model's corpus, given cosine 0": scorer.unknown})


def _sole_table(ini: MosesIni) -> Feature:
    tables = ini.phrase_tables()
    if len(tables) != 1:
        problem = f"the semantic feature needs exactly one phrase table, not {len(tables)}"
    elif tables[0].kind != TEXT_TABLE or "path" not in tables[0].options:
        problem = f"the semantic feature needs the text table: {TEXT_TABLE} path=..."
    elif ini.sections.get("input-factors", ["0"]) != ["0"]:
        problem = "its input has factors; give the baseline's moses.ini (a tuned one is --weights)"
    elif ini.sections.get("search-algorithm", ["0"]) not in (["0"], ["1"]):
        problem = "the semantic feature needs a phrase-based system (search algorithm 0 or 1)"
    elif ini.sections.get("inputtype", ["0"]) != ["0"]:
        problem = "the semantic feature needs plain sentences (input type 0)"
    elif ini.sections.get("factor-delimiter", ["|"]) != ["|"]:
        problem = "the semantic feature needs the usual factor delimiter, '|'"
    else:
        return tables[0]
    raise InputError(problem, file=ini.file)


def _take_weights(
    ini: MosesIni, table: Feature, tuned: MosesIni | None, transform: OrthogonalTransform | None
) -> list[float]:
    """Put any tuned weights in `ini`, and return the table's, with the semantic one last."""
    width = ini.whole_number(table, "num-features", len(ini.weights(table.name)))
    if tuned:
        ini.take_weights(tuned)
    elif transform:
        raise UsageError("--transform says how to read --weights, so it needs them")
    weights = ini.weights(table.name)
    if len(weights) not in (width, width + 1):
        problem = f"{table.name} has {len(weights)} weights for {width} scores and the semantic one"
        raise InputError(problem, file=(tuned or ini).file)
    if transform:
        covered = len(transform.matrix)
        weights[:covered] = transform.restore_weights(weights[: max(covered, width)])
    return [*weights, UNTUNED_SEMANTIC_WEIGHT][: width + 1]


def _with_semantic_score(baseline: MosesIni, weights: Sequence[float]) -> MosesIni:
    ini = deepcopy(baseline)
    [table] = ini.phrase_tables()
    table.options["num-features"] = str(len(weights))
    ini.set_weights(table.name, weights)
    key_on_numbers(ini)
    return ini


def _move_tables(ini: MosesIni, folder: Path) -> dict[str, str]:
    """Point the tables at `folder`. Returns new path to old, with the phrase table first."""
    reordering = filter(_is_text_reordering, ini.features)
    names = {"phrase-table.gz": ini.phrase_tables()[0]}
    names |= {f"reordering-table.{number}.gz": table for number, table in enumerate(reordering)}
    copies = {}
    for name, table in names.items():
        copies[os.path.join(folder, name)] = find_table(table.options["path"])
        table.set_path(os.path.join(folder, name))
    return copies


def _is_text_reordering(feature: Feature) -> bool:
    path = feature.options.get("path")
    return (
        feature.kind == "LexicalReordering"
        and path is not None
        and not any(os.path.exists(path + ending) for ending in (".minlexr", ".binlexr.idx"))
    )


def _read_sentence(line: str, number: int, has_markup: bool) -> tuple[Words, str]:
    """A line's words, and the line with its number on each of them."""
    words, pieces = [], []
    for place, piece in enumerate(_MARKUP.split(line) if has_markup else [line]):
        if place % 2:
            pieces.append(piece)
        elif "|" in piece:
            raise InputError("Moses reads '|' as a factor; run 'moses-reorder escape'", number)
        elif run := split_words(piece):
            words += run
            pieces.append(numbered(run, number))
    return words, " ".join(pieces)


def _phrases(words: Words, longest: int) -> Iterator[str]:
    for start, phrase in enumerate(words):
        yield phrase
        for word in words[start + 1 : start + longest]:
            yield (phrase := f"{phrase} {word}")


def _read_translations(phrases: set[str], path: str, width: int) -> Translations:
    translations: Translations = {}
    for source, line in rows_for(phrases, path):
        translations.setdefault(source, []).append(line)
    try:
        for block in read_blocks(line for lines in translations.values() for line in lines):
            if (found := block.scores.shape[1]) != width:
                raise InputError(f"it has {found} scores, but the configuration says {width}")
    except InputError as error:
        # Only the rows in use were parsed; reading them all finds the first bad line's number.
        deque(read_blocks(read_lines(path), path), maxlen=0)
        raise InputError(error.message, file=path) from None
    return translations


def _reordering_rows(path: str, phrases: set[str], kept: Translations) -> Iterator[str]:
    targets = {source: set(map(target_of, lines)) for source, lines in kept.items()}
    for source, line in rows_for(phrases, path):
        # A table may be conditioned on the source alone, and an unknown word may have a row too.
        if source not in targets or target_of(line) in targets[source] or _lacks_target(line):
            yield line


def _lacks_target(line: str) -> bool:
    return line.count(SEPARATOR) == 1


class _RowScorer:
    """Writes a sentence's own copy of the rows that it can use."""

    def __init__(self, index: SemanticIndex, translations: Translations) -> None:
        self._index = index
        self._places: dict[str, range] = {}
        # What stands between a row's source and its new score, and what follows that score.
        self._frames: list[tuple[str, str]] = []
        sources: list[Words] = []
        targets: list[Words] = []
        for source, lines in translations.items():
            self._places[source] = range(len(sources), len(sources) + len(lines))
            sources += [split_words(source)] * len(lines)
            for line in lines:
                row = line.split(SEPARATOR, SCORES + 1)
                targets.append(split_words(row[TARGET]))
                tail = "".join(f" |||{rest}" for rest in row[SCORES + 1 :])
                self._frames.append((f" |||{row[TARGET]}||| {row[SCORES].strip()} ", tail))
        self._longest = max(map(len, sources + targets), default=0)
        if self._longest > index.max_phrase_length:
            raise InputError(
                f"the table has phrases of {self._longest} words, but the model records only "
                f"{index.max_phrase_length}; run 'semantic train' with a higher --max-phrase-length"
            )
        self._origins: sparse.csr_matrix = index.origins(sources, targets)
        self.unknown = int((np.diff(self._origins.indptr) == 0).sum())
        if 2 * self.unknown > len(sources):
            raise InputError(
                f"{self.unknown} of {len(sources)} phrase pairs are not in the model's corpus; "
                "give 'semantic train' the source, target and alignment that made the table"
            )

    def rows(self, sentences: Sequence[Words]) -> Iterator[str]:
        scored = zip(sentences, self._index.cosines(sentences), strict=True)
        for number, (words, cosines) in enumerate(scored, 1):
            present = [
                p for p in dict.fromkeys(_phrases(words, self._longest)) if p in self._places
            ]
            places = [place for phrase in present for place in self._places[phrase]]
            scores = iter(np.exp(closest(cosines, self._origins[places])).tolist())
            for phrase in present:
                source = numbered(phrase.split(" "), number)
                for place in self._places[phrase]:
                    head, tail = self._frames[place]
                    yield f"{source}{head}{next(scores):.6g}{tail}"
