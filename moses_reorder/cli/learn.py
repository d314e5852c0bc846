"""`rules learn`."""

from __future__ import annotations

import os.path
from argparse import ArgumentParser, Namespace
from collections import Counter

from moses_reorder import plugins
from moses_reorder.analysis import SOURCES
from moses_reorder.cli.parallel import add_alignment_options, read_corpus, settle_source_format
from moses_reorder.cli.report import Progress, print_notes
from moses_reorder.errors import UsageError
from moses_reorder.files import STANDARD_STREAM, write_lines
from moses_reorder.learn.learner import DEFAULT_MAX_RULES, Learner
from moses_reorder.options import positive_integer
from moses_reorder.reorder import Reorderer, add_input_options
from moses_reorder.stream import Notes


class LearnRules(plugins.Command):
    """Learn a short, readable rule file from English text and its translation.

    Example:
      moses-reorder rules learn train.en train.xh -o en-xh.rules
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("source_file", metavar="SOURCE")
        parser.add_argument("target_file", metavar="TARGET")
        parser.add_argument("-o", "--output", default=STANDARD_STREAM, metavar="FILE")
        parser.add_argument("--start", metavar="PACK_OR_FILE", help="learn rules to follow these")
        parser.add_argument(
            "--max-rules",
            type=positive_integer,
            default=DEFAULT_MAX_RULES,
            metavar="N",
            help="(default: %(default)s)",
        )
        add_input_options(parser, SOURCES)
        add_alignment_options(parser)

    def run(self, arguments: Namespace) -> None:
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
    if os.path.realpath(start) == os.path.realpath(output):
        raise UsageError("the learned file includes the starting one, so it needs another name")
    return os.path.relpath(start, os.path.dirname(os.path.abspath(output)))
