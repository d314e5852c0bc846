"""`rules learn`."""

from __future__ import annotations

import os.path
from argparse import ArgumentParser, Namespace
from collections import Counter

from moses_reorder import plugins
from moses_reorder.analysis import SOURCES
from moses_reorder.cli.parallel import (
    add_alignment_options,
    corpus_files,
    read_corpus,
    settle_source_format,
)
from moses_reorder.cli.report import Progress, print_notes
from moses_reorder.files import write_lines
from moses_reorder.learn.learner import DEFAULT_MAX_RULES, Learner
from moses_reorder.options import add_output_option, positive_integer
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.reorder import Reorderer, add_input_options
from moses_reorder.stream import Notes


class LearnRules(plugins.Command):
    """Learn a short, readable rule file from English text and its translation.

    Example:
      moses-reorder rules learn train.en train.xh -o en-xh.rules
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("source_file", metavar="SOURCE", help="English, one sentence a line")
        parser.add_argument("target_file", metavar="TARGET", help="its translation, line by line")
        add_output_option(parser)
        parser.add_argument("--start", metavar="PACK_OR_FILE", help="learn rules to follow these")
        parser.add_argument(
            "--max-rules",
            type=positive_integer,
            default=DEFAULT_MAX_RULES,
            metavar="N",
            help="stop at this many (default: %(default)s)",
        )
        add_input_options(parser, SOURCES)
        add_alignment_options(parser)

    def run(self, arguments: Namespace) -> None:
        refuse_to_overwrite([*corpus_files(arguments), arguments.start], [arguments.output])
        settle_source_format(arguments)
        learner = Learner(arguments.start, _as_seen_from(arguments.output, arguments.start))
        reader = Reorderer(
            learner.idle_pack, source=arguments.source, annotator=arguments.annotator
        )
        notes: Notes = Counter()
        with Progress("sentences read") as progress:
            corpus = read_corpus(reader, arguments, notes, progress)
            lines = learner.learn(corpus, arguments.max_rules, progress.show)
        write_lines(arguments.output, lines)
        print_notes(notes)


def _as_seen_from(output: str, start: str | None) -> str | None:
    """How the learned file must name the file that it includes."""
    if start is None or start.lower() in plugins.names("pack"):
        return start
    return os.path.relpath(start, os.path.dirname(os.path.abspath(output)))
