"""`compare sheet` and `compare tally`."""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace
from collections import Counter

from moses_reorder.cli.report import format_table, print_notes
from moses_reorder.errors import UsageError
from moses_reorder.evaluate.comparison import (
    SAMPLE_SIZE,
    Comparison,
    Tally,
    Votes,
    draw_sample,
    tally,
)
from moses_reorder.evaluate.sheets import read_sheet, write_sheet
from moses_reorder.files import encode_lines, open_output, read_lines
from moses_reorder.options import positive_integer
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.plugins import Command


class CompareSheet(Command):
    """Write a spreadsheet on which raters choose between two systems, blind.

    It also writes the key, which says whose each translation is. Keep that from the raters.

    Example:
      moses-reorder compare sheet test.en baseline.af reordered.af -o rate.xlsx
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="the text that was translated")
        parser.add_argument("systems", nargs=2, metavar="OUTPUT", help="two translations of it")
        parser.add_argument(
            "-o", "--output", required=True, metavar="SHEET.xlsx", help="the sheet to write"
        )
        parser.add_argument(
            "--key", metavar="FILE", help="the key to write (default: SHEET.key.json)"
        )
        parser.add_argument(
            "-n",
            "--size",
            type=positive_integer,
            default=SAMPLE_SIZE,
            metavar="N",
            help=f"how many sentences to draw (default: {SAMPLE_SIZE})",
        )
        parser.add_argument(
            "--seed", type=int, default=1, metavar="N", help="of the draw (default: 1)"
        )

    def run(self, arguments: Namespace) -> None:
        stem, suffix = os.path.splitext(arguments.output)
        key = arguments.key or f"{stem}.key.json"
        if suffix.lower() != ".xlsx":
            raise UsageError("give the sheet a name that ends in .xlsx")
        refuse_to_overwrite([arguments.source, *arguments.systems], [arguments.output, key])
        comparison = draw_sample(
            read_lines(arguments.source),
            {path: read_lines(path) for path in arguments.systems},
            size=arguments.size,
            seed=arguments.seed,
        )
        # A sheet is of no use without its key, and neither replaces an old one alone.
        with open_output(key) as stream:
            stream.write(encode_lines([comparison.serialised()]))
            stream.flush()
            write_sheet(comparison, arguments.output)
        identical = sum(item.identical for item in comparison.items)
        print(
            f"{arguments.output}: {len(comparison.items)} sentences, {identical} translated alike"
        )
        print(f"{key}: the key, for 'compare tally' and not for the raters")


class CompareTally(Command):
    """Count the raters' preferences, with a sign test and their agreement.

    Example:
      moses-reorder compare tally rate.key.json returned/*.xlsx
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("key", metavar="KEY", help="the key that 'compare sheet' wrote")
        parser.add_argument(
            "sheets", nargs="+", metavar="SHEET", help="one a rater: .xlsx, .xls, .ods or .csv"
        )
        parser.add_argument("--json", action="store_true", help="print JSON in place of the table")

    def run(self, arguments: Namespace) -> None:
        if len(set(map(os.path.realpath, arguments.sheets))) < len(arguments.sheets):
            raise UsageError("a sheet is named twice, and would count as two raters")
        comparison = Comparison.load(arguments.key)
        raters = {path: read_sheet(comparison, path) for path in arguments.sheets}
        result = tally(comparison, raters)
        print(json.dumps(result.as_json(), indent=2) if arguments.json else _format(result))
        missing = {
            f"sentences missing from {path}, and not counted": len(comparison.items) - len(choices)
            for path, choices in raters.items()
        }
        print_notes(Counter(missing))


def _format(result: Tally) -> str:
    def row(name: str, votes: Votes) -> list[str]:
        return [name, *(f"{count / sum(votes):.1%}" for count in votes), str(sum(votes))]

    rows = [["Preferred", *result.systems, "Identical output", "No preference", "Count"]]
    rows += [row("All judgements", result.judgements), row("By majority", result.sentences)]
    rows += [row(rater, votes) for rater, votes in result.raters.items()]
    split = f"{result.sentences.first} to {result.sentences.second}"
    lines = [f"Sign test on the sentences by majority, {split}: p = {result.sign_test_p:.3g}"]
    if result.agreement is not None:
        kappa = "undefined" if result.kappa is None else f"{result.kappa:.2f}"
        lines.append(f"Two raters agree {result.agreement:.1%} of the time; Fleiss's kappa {kappa}")
    return "\n".join([format_table(rows), "", *lines])
