"""`rules stats`."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections import Counter

from moses_reorder.cli.parallel import add_alignment_options, read_corpus, settle_source_format
from moses_reorder.cli.report import Progress, format_table, print_notes
from moses_reorder.evaluate.rule_stats import Effect, RuleStatistics, rule_statistics
from moses_reorder.explain.terminal import readable
from moses_reorder.files import STANDARD_STREAM
from moses_reorder.options import whole_number
from moses_reorder.plugins import Command
from moses_reorder.reorder import Reorderer, add_reordering_options
from moses_reorder.stream import Notes

_MEASURES = {
    "crossing_links": ("crossing links", ","),
    "kendall_tau": ("Kendall's tau", ".4f"),
    "fuzzy_reordering_score": ("fuzzy reordering score", ".4f"),
}


class RuleStats(Command):
    """Count how often each rule fires on a corpus and, given its translation, helps or hurts.

    A rule helps a sentence if fewer of its word links cross afterwards.

    Example:
      moses-reorder rules stats --rules en-af train.en train.af
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source_file",
            nargs="?",
            default=STANDARD_STREAM,
            metavar="SOURCE",
            help="English (default: stdin)",
        )
        parser.add_argument(
            "target_file", nargs="?", metavar="TARGET", help="its translation, line by line"
        )
        add_reordering_options(parser)
        add_alignment_options(parser)
        parser.add_argument(
            "--worst",
            type=whole_number,
            default=2,
            metavar="N",
            help="show each rule's N worst sentences (default: 2)",
        )
        parser.add_argument("--json", action="store_true", help="print JSON")

    def run(self, arguments: Namespace) -> None:
        settle_source_format(arguments)
        reorderer = Reorderer.from_arguments(arguments)
        names = [rule.name for rule in reorderer.pack.word_rules]
        notes: Notes = Counter()
        with Progress("sentences") as progress:
            corpus = read_corpus(reorderer, arguments, notes, progress)
            statistics = rule_statistics(corpus, names, arguments.worst)
        report = _as_json if arguments.json else format_statistics
        print(report(statistics, bool(arguments.target_file)))
        print_notes(notes)


def format_statistics(statistics: RuleStatistics, has_target: bool) -> str:
    total = statistics.sentences
    rows = [["rule", "sentences", "share", "helped", "hurt", "crossings"]]
    for name, effect in [*statistics.rules.items(), ("all rules", statistics.overall)]:
        share = f"{effect.fired / (total or 1):.1%}"
        verdicts = [f"{effect.helped:,}", f"{effect.hurt:,}", f"{effect.crossings_change:+,}"]
        rows.append([name, f"{effect.fired:,}", share, *verdicts])
    if not has_target:
        return f"{total:,} sentences\n\n{format_table([row[:3] for row in rows])}"

    measures = [["", "before", "after"]]
    for attribute, (name, style) in _MEASURES.items():
        values = (getattr(side, attribute) for side in (statistics.before, statistics.after))
        measures.append([name, *("-" if v is None else format(v, style) for v in values)])
    setbacks = [
        readable(
            f"{name} adds {added} crossings in sentence {number}:\n"
            f"  before: {before}\n  after:  {after}\n  target: {target}"
        )
        for name, effect in statistics.rules.items()
        for added, number, before, after, target in effect.worst
    ]
    heading = f"{total:,} sentences, {statistics.links:,} word links"
    return "\n\n".join([heading, format_table(rows), format_table(measures), *setbacks])


def _as_json(statistics: RuleStatistics, has_target: bool) -> str:
    def describe(effect: Effect) -> object:
        whole = {**vars(effect), "worst": [setback._asdict() for setback in effect.worst]}
        return whole if has_target else {"fired": effect.fired}

    report = {
        "sentences": statistics.sentences,
        "rules": {name: describe(effect) for name, effect in statistics.rules.items()},
        "overall": describe(statistics.overall),
    }
    if has_target:
        report["links"] = statistics.links
        for name, side in (("before", statistics.before), ("after", statistics.after)):
            report[name] = {attribute: getattr(side, attribute) for attribute in _MEASURES}
    return json.dumps(report, ensure_ascii=False, indent=2)
