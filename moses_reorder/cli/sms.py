"""`sms train`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import chain

from moses_reorder.cli.report import print_notes
from moses_reorder.errors import InputError, UsageError
from moses_reorder.files import describe, read_lines, read_parallel
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.plugins import Command
from moses_reorder.stream import Notes


class SmsTrain(Command):
    """Learn to turn raw short messages into clean text, from a few thousand pairs.

    Give two line-aligned files, or one word-aligned .norm file: `raw<TAB>clean` on each line
    and an empty line after each message.

    Example:
      moses-reorder sms train sms.raw sms.clean --extra news.txt -o sms.model
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("raw", metavar="RAW", help="raw messages, or a .norm file")
        parser.add_argument("clean", metavar="CLEAN", nargs="?", help="the same messages, clean")
        parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="file to write")
        parser.add_argument(
            "--extra",
            metavar="FILE",
            action="append",
            default=[],
            help="more clean text, for vocabulary and a second language model; may be repeated",
        )

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.sms.align import align_lines
        from moses_reorder.sms.pairs import is_norm_name, read_norm
        from moses_reorder.sms.train import train_aligned

        refuse_to_overwrite([arguments.raw, arguments.clean, *arguments.extra], [arguments.output])
        notes: Notes = Counter()
        if arguments.clean:
            if is_norm_name(arguments.raw):
                raise UsageError("a .norm file holds both sides: give it alone, without CLEAN")
            messages = align_lines(read_parallel([arguments.raw, arguments.clean]), notes)
        else:
            try:
                messages = list(read_norm(read_lines(arguments.raw)))
            except InputError as error:
                if error.file:
                    raise
                problem = f"{error.message} (one file is read as .norm; for lines, give RAW CLEAN)"
                raise InputError(problem, error.line, describe(arguments.raw)) from None
        print_notes(notes)
        extra = chain.from_iterable(map(read_lines, arguments.extra))
        train_aligned(messages, extra).save(arguments.output)
