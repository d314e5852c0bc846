"""`score`, `multi-bleu` and `mteval`."""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from moses_reorder.cli.report import format_table, print_notes
from moses_reorder.errors import UsageError
from moses_reorder.files import STANDARD_STREAM, describe, read_lines, read_parallel
from moses_reorder.options import positive_integer, whole_number
from moses_reorder.plugins import Command
from moses_reorder.stream import Notes

if TYPE_CHECKING:
    from moses_reorder.evaluate.scores import Scores

_SIGNIFICANCE_LEVEL = 0.05


class Score(Command):
    """Print BLEU, NIST and chrF for one or more systems, and test their differences.

    The first system is the baseline. Give detokenized text, or use --tokenize none.

    Example:
      moses-reorder score baseline.nso reordered.nso -r test.nso.ref0 test.nso.ref1
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        from moses_reorder.evaluate.scores import SAMPLES, SEED, TOKENIZERS

        parser.usage = "%(prog)s OUTPUT [OUTPUT ...] -r REF [REF ...] [OPTIONS]"
        parser.add_argument("systems", nargs="*", metavar="OUTPUT", help="a file, or - for stdin")
        parser.add_argument(
            "-r",
            "--references",
            nargs="+",
            action="extend",
            required=True,
            metavar="REF",
            help="a file, or the stem of REF0, REF1... or REF.ref0, REF.ref1...",
        )
        parser.add_argument("-lc", "--lowercase", action="store_true", help="ignore letter case")
        parser.add_argument(
            "--tokenize", choices=TOKENIZERS, default="13a", help="for BLEU and NIST (default: 13a)"
        )
        parser.add_argument(
            "--samples",
            type=positive_integer,
            default=SAMPLES,
            metavar="N",
            help=f"bootstrap samples (default: {SAMPLES})",
        )
        parser.add_argument(
            "--seed",
            type=whole_number,
            default=SEED,
            metavar="N",
            help=f"of the bootstrap (default: {SEED})",
        )
        parser.add_argument("--json", action="store_true", help="print JSON in place of the table")

    def run(self, arguments: Namespace) -> None:
        import json

        from moses_reorder.evaluate.multi_bleu import find_references
        from moses_reorder.evaluate.scores import score_systems

        systems = list(dict.fromkeys(arguments.systems))
        if not systems:
            raise UsageError("name the systems' outputs before -r, as in: score OUTPUT -r REF")
        references = [
            path
            for name in arguments.references
            for path in ([name] if os.path.exists(name) else find_references(name))
        ]
        rows = list(read_parallel([*systems, *references]))
        texts = [[row[column] for row in rows] for column in range(len(systems + references))]
        scores = score_systems(
            {describe(path): texts[column] for column, path in enumerate(systems)},
            texts[len(systems) :],
            tokenize=arguments.tokenize,
            lowercase=arguments.lowercase,
            samples=arguments.samples,
            seed=arguments.seed,
        )
        print(json.dumps(scores.as_json(), indent=2) if arguments.json else format_scores(scores))
        print_notes(_tokenizing_notes(systems + references, texts, arguments.tokenize))


def _tokenizing_notes(paths: Sequence[str], texts: Sequence[list[str]], tokenize: str) -> Notes:
    """Tokenized text scores wrongly beside raw text, and when it is tokenized a second time."""
    tokenized, any_raw = {}, False
    for path, lines in zip(paths, texts, strict=True):
        endings = [line[-2:] for line in map(str.rstrip, lines) if line.endswith(".")]
        spaced = endings.count(" .")
        if 2 * spaced > len(endings):
            tokenized[path] = spaced
        elif endings:
            any_raw = True
    if tokenize == "none" and not any_raw:
        return Counter()
    remedy = "detokenize it, or tokenize every file and give --tokenize none"
    return Counter(
        {
            f"lines of {describe(path)} that look tokenized, which skews the scores ({remedy})": n
            for path, n in tokenized.items()
        }
    )


def format_scores(scores: Scores) -> str:
    """A row for each system, with its gain over the first; then how the figures were made."""
    compared = len(scores.systems) > 1
    baseline = next(iter(scores.systems.values()))
    rows = [["System"]]
    for metric in baseline:
        rows[0] += [metric, "gain", "p "] if compared else [metric]
    notes = [
        f"{scores.lines:,} lines, {scores.references} reference{'s' * (scores.references > 1)}"
    ]
    for name, results in scores.systems.items():
        rows.append([name])
        for metric, (score, _, p_value) in results.items():
            digits = 4 if metric == "NIST" else 2
            rows[-1].append(f"{score:.{digits}f}")
            if p_value is not None:
                star = "*" if p_value < _SIGNIFICANCE_LEVEL else " "
                rows[-1] += [
                    f"{score - baseline[metric].score:+.{digits}f}",
                    f"{p_value:.3f}{star}",
                ]
            elif compared:
                rows[-1] += ["", ""]
        if len(runs := results["BLEU"].runs) > 1:
            notes.append(
                f"{name}: the mean of runs with BLEU {', '.join(f'{r:.2f}' for r in runs)}"
            )
    if compared:
        notes.append(
            f"* p < {_SIGNIFICANCE_LEVEL} by a two-sided paired bootstrap against the first system:"
            f" {scores.samples:,} samples of the {scores.distinct_lines:,} distinct sentences"
        )
    notes += [f"{metric}: {signature}" for metric, signature in scores.signatures.items()]
    return "\n".join([format_table(rows), "", *notes])


class MultiBleu(Command):
    """Print BLEU for tokenized text on stdin, in place of multi-bleu.perl.

    Example:
      moses-reorder multi-bleu -lc test.nso < output.nso
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("-lc", action="store_true", help="lower-case the letters A to Z")
        parser.add_argument(
            "references",
            nargs="+",
            metavar="REF",
            help="the first may be the stem of REF0, REF1... or REF.ref0, REF.ref1...",
        )

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.evaluate.multi_bleu import find_references, multi_bleu

        stem, *others = arguments.references
        references = list(map(read_lines, find_references(stem) + others))
        print(multi_bleu(read_lines(STANDARD_STREAM), references, lowercase=arguments.lc))


class Mteval(Command):
    """Print NIST and BLEU for SGML files, in place of mteval-v13a.pl.

    Example:
      moses-reorder mteval -s source.sgm -r reference.sgm -t output.sgm
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        for flag, text in (("-s", "source"), ("-r", "references"), ("-t", "translations")):
            parser.add_argument(flag, required=True, metavar="FILE", help=f"the {text}")
        for flag, text in (
            ("-c", "keep letter case"),
            ("-b", "only BLEU"),
            ("-n", "only NIST"),
            ("-e", "with --international-tokenization, make each non-ASCII character a word"),
            ("--international-tokenization", "split at Unicode's punctuation and symbols"),
            ("--no-smoothing", "let BLEU be 0 when no n-gram of some length matches"),
        ):
            parser.add_argument(flag, action="store_true", help=text)
        parser.add_argument(
            "-d",
            type=int,
            nargs="?",
            choices=[0, 1, 2],
            default=0,
            const=0,
            help="1 also scores each document, 2 each segment",
        )
        parser.add_argument(
            "--brevity-penalty",
            choices=["closest", "shortest"],
            default="closest",
            help="the reference whose length counts for BLEU (default: closest)",
        )

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.evaluate.mteval import MtevalScorer

        began = time.strftime("%Y %b %d at %H:%M:%S")
        scorer = MtevalScorer(
            metrics=("NIST",) if arguments.n else ("BLEU",) if arguments.b else ("NIST", "BLEU"),
            keep_case=arguments.c,
            international=arguments.international_tokenization,
            split_non_ascii=arguments.e,
            shortest_reference=arguments.brevity_penalty == "shortest",
            smooth=not arguments.no_smoothing,
            detail=arguments.d,
        )
        report = list(scorer.report(arguments.s, arguments.r, arguments.t))
        print(f"MT evaluation scorer began on {began}")
        print("command line:  moses-reorder", *sys.argv[1:])
        print(*report, sep="\n")
        print(f"MT evaluation scorer ended on {time.strftime('%Y %b %d at %H:%M:%S')}")
