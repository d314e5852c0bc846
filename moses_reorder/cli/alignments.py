"""`restore-alignment`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from moses_reorder.errors import UsageError
from moses_reorder.files import STANDARD_STREAM, read_lines, write_lines
from moses_reorder.formats.alignments import restore_alignments
from moses_reorder.options import add_output_option
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.plugins import Command


class RestoreAlignment(Command):
    """Map word alignments over reordered text back to the original words.

    Example:
      moses-reorder reorder --rules en-nso --from tokens --to order < test.en > test.order
      moses-reorder restore-alignment test.order < reordered.align > original.align
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("order", metavar="ORDER", help="the output of 'reorder --to order'")
        parser.add_argument(
            "alignments",
            nargs="?",
            default=STANDARD_STREAM,
            metavar="ALIGNMENTS",
            help="over the reordered text (default: stdin)",
        )
        parser.add_argument(
            "--reverse", action="store_true", help="the reordered side is second in each link"
        )
        add_output_option(parser)

    def run(self, arguments: Namespace) -> None:
        if arguments.order == arguments.alignments == STANDARD_STREAM:
            raise UsageError("only one of ORDER and ALIGNMENTS can be standard input")
        refuse_to_overwrite([arguments.order], [arguments.output])
        alignments, orders = read_lines(arguments.alignments), read_lines(arguments.order)
        restored = restore_alignments(alignments, orders, reordered_side=int(arguments.reverse))
        write_lines(arguments.output, restored)
