"""The options for a corpus with its translation, shared by explain, stats and learn."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from typing import get_args

from moses_reorder.cli.report import Progress
from moses_reorder.errors import UsageError
from moses_reorder.evaluate.translations import (
    Aligner,
    Translation,
    self_aligned,
    with_translations,
)
from moses_reorder.explain.trace import Explanation, explain
from moses_reorder.files import read_lines
from moses_reorder.options import add_jobs_option
from moses_reorder.reorder import Reorderer
from moses_reorder.stream import Notes

_ENOUGH_PAIRS_TO_ALIGN = 1000


def add_alignment_options(parser: ArgumentParser) -> None:
    links = parser.add_mutually_exclusive_group()
    links.add_argument(
        "--alignments",
        metavar="FILE",
        help="Moses's word alignments, as '0-0 1-2'; text is then taken as tokenized already",
    )
    links.add_argument(
        "--aligner",
        choices=get_args(Aligner),
        default="builtin",
        help="what links the words otherwise: IBM model 1, built in (the default) or eflomal's,"
        " or eflomal's HMM, which misses long moves",
    )
    add_jobs_option(parser)


def settle_source_format(arguments: Namespace) -> None:
    """Alignments count the words between spaces, so tokenizing again would shift them."""
    if arguments.alignments and arguments.source == "text":
        arguments.source = "tokens"


def corpus_files(arguments: Namespace) -> list[str | None]:
    return [arguments.source_file, arguments.target_file, arguments.alignments]


def read_corpus(
    reorderer: Reorderer, arguments: Namespace, notes: Notes, progress: Progress
) -> Iterable[tuple[Explanation, Translation | None]]:
    def explanations() -> Iterator[Explanation]:
        lines = read_lines(arguments.source_file)
        for explanation in explain(reorderer, lines, jobs=arguments.jobs, notes=notes):
            progress.advance()
            yield explanation
        if arguments.target_file and not arguments.alignments:
            progress.show("aligning words")

    if not arguments.target_file:
        if arguments.alignments:
            raise UsageError("--alignments needs the target text too")
        return ((explanation, None) for explanation in explanations())
    targets = read_lines(arguments.target_file)
    if arguments.alignments:
        return with_translations(explanations(), targets, read_lines(arguments.alignments))
    pairs = self_aligned(explanations(), targets, arguments.aligner)
    if len(pairs) < _ENOUGH_PAIRS_TO_ALIGN:
        remedy = "give some thousands, or --alignments"
        notes[f"sentence pairs, too few for their word links to be trusted ({remedy})"] = len(pairs)
    return pairs
