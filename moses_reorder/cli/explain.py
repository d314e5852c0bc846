"""`explain`."""

from __future__ import annotations

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter

from moses_reorder.cli.parallel import (
    add_alignment_options,
    corpus_files,
    read_corpus,
    settle_source_format,
)
from moses_reorder.cli.report import Progress, print_notes
from moses_reorder.errors import UsageError
from moses_reorder.explain.page import page_lines
from moses_reorder.explain.terminal import format_explanation
from moses_reorder.files import STANDARD_STREAM, write_lines
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.plugins import Command
from moses_reorder.reorder import Reorderer, add_reordering_options
from moses_reorder.stream import Notes


class Explain(Command):
    """Show the rules that fire on each sentence, in order, and the words that they move.

    Without colour, a word is marked as [moved], [+inserted+] or [-deleted-].

    Examples:
      echo 'We will sign the form.' | moses-reorder explain --rules en-af
      moses-reorder explain --rules en-af dev.en --target dev.af --html page.html
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source_file",
            nargs="?",
            default=STANDARD_STREAM,
            metavar="FILE",
            help="English (default: stdin)",
        )
        add_reordering_options(parser)
        parser.add_argument("--changed", action="store_true", help="leave out unchanged sentences")
        parser.add_argument("--no-trees", action="store_true", help="print no trees or tags")
        parser.add_argument(
            "--color",
            choices=("auto", "always", "never"),
            default="auto",
            help="(default: auto, which is on a terminal unless NO_COLOR is set)",
        )
        parser.add_argument("--html", metavar="FILE", help="write this self-contained page instead")
        parser.add_argument(
            "--target", dest="target_file", metavar="FILE", help="translations, for the page"
        )
        add_alignment_options(parser)

    def run(self, arguments: Namespace) -> None:
        if arguments.target_file and not arguments.html:
            raise UsageError("--target is shown only on the page; add --html FILE")
        if arguments.html:
            _check_page_name(arguments)
        settle_source_format(arguments)
        reorderer = Reorderer.from_arguments(arguments)
        notes: Notes = Counter()
        on_screen = sys.stdout.isatty()
        with Progress("sentences", bool(arguments.html) or not on_screen) as progress:
            corpus = enumerate(read_corpus(reorderer, arguments, notes, progress), 1)
            sentences = (
                (number, explanation, translation)
                for number, (explanation, translation) in corpus
                if explanation.firings or not arguments.changed
            )
            if arguments.html:
                write_lines(arguments.html, page_lines(reorderer.pack, sentences))
            else:
                automatic = on_screen and not os.environ.get("NO_COLOR")
                colour = {"auto": automatic, "always": True, "never": False}[arguments.color]
                width = None if arguments.no_trees else shutil.get_terminal_size((120, 0)).columns
                for number, explanation, _ in sentences:
                    text = format_explanation(number, explanation, colour=colour, tree_width=width)
                    print(text, end="\n\n")
        print_notes(notes)


def _check_page_name(arguments: Namespace) -> None:
    page = arguments.html
    refuse_to_overwrite([*corpus_files(arguments), arguments.rules], [page])
    # In `explain --html dev.en > page.html`, the text to explain would be replaced by a page.
    holds_text = os.path.isfile(page) and os.path.getsize(page) and ".htm" not in page.lower()
    if holds_text and arguments.source_file == STANDARD_STREAM:
        raise UsageError(f"--html names the page to write, and this would overwrite {page}")
