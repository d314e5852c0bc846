"""The options of scripts/experiment, and the run that they describe."""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys
from pathlib import Path

from experiment_steps import corpus, kbmira, tables
from experiment_steps.corpus import Corpus, Languages, Rows, Rules
from experiment_steps.moses import Search, Tuner
from experiment_steps.recipe import Recipe, System
from experiment_steps.workspace import Workspace
from moses_reorder.errors import MosesReorderError, UsageError
from moses_reorder.options import positive_integer
from moses_reorder.stream import available_cores

_DESCRIPTION = """\
Prepare, align, train, tune, decode and score a baseline and its rivals, with the Moses that
MOSES_ROOT names. Run it again to resume, or to redo just what a changed file has outdated.

A CORPUS is a name without its language suffix: data/dev stands for data/dev.en with data/dev.nso,
or with data/dev.nso.ref0, .ref1... Add :1-1000 or :1001- to take only those lines.

examples:
  scripts/experiment en nso --train data/train --dev data/dev:1-1000 \\
      --test data/eval data/dev:1001- --rules en-nso-paper my.rules --work work
  scripts/experiment ht en --train data/medical data/stories --hold-out 10 \\
      --strip-accents --phrase-features --work work
"""

_FEATURE_SYSTEMS = [
    System("+semanticfeature", semantic=True),
    System("+orthofeatures", orthogonal=True),
    System("+semanticfeature+orthofeatures", semantic=True, orthogonal=True),
]
_SPLIT_SEED = 1


def main() -> int:
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    try:
        _run(_parser().parse_args())
    except KeyboardInterrupt:
        print("ERROR: interrupted; the same command goes on from here", file=sys.stderr)
        return 130
    except (MosesReorderError, OSError) as error:
        print(f"ERROR: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/experiment",
        usage="%(prog)s SOURCE TARGET --train CORPUS... --work FOLDER [OPTIONS]",
        description=_DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )

    def listing(flag: str, item: str, text: str, required: bool = False) -> None:
        group.add_argument(
            flag, nargs="+", action="extend", default=[], metavar=item, help=text, required=required
        )

    def number(flag: str, default: int, text: str) -> None:
        text = f"{text} (default: {default})"
        group.add_argument(flag, type=positive_integer, default=default, metavar="N", help=text)

    group = parser.add_argument_group("data")
    group.add_argument("source", metavar="SOURCE", help="the source language, such as en")
    group.add_argument("target", metavar="TARGET", help="the target language")
    listing("--train", "CORPUS", "training corpora, which are joined", required=True)
    group.add_argument("--dev", metavar="CORPUS", help="the tuning set")
    listing("--test", "CORPUS", "test sets, each scored by itself")
    group.add_argument(
        "--hold-out",
        type=int,
        choices=range(1, 41),
        metavar="PERCENT",
        help="take a tuning set and a test set, each of this share, out of every training corpus",
    )
    group.add_argument("--strip-accents", action="store_true", help="of the source side")
    listing("--normalize", "CORPUS", "those of the corpora whose source is raw messages")
    group.add_argument("--sms-model", type=Path, metavar="MODEL", help="from 'sms train'")
    number("--max-words", 80, "leave longer pairs out of training")

    group = parser.add_argument_group("systems, beside the baseline")
    listing("--rules", "PACK_OR_FILE", "a reordered system for each")
    group.add_argument(
        "--phrase-features", action="store_true", help="semantic, orthogonal, and both"
    )

    group = parser.add_argument_group("tuning and decoding")
    group.add_argument("--no-tune", action="store_true", help="use Moses's default weights")
    group.add_argument(
        "--optimizer", choices=["kbmira", "mert"], default="kbmira", help="(default: kbmira)"
    )
    number("--iterations", 10, "the most tuning iterations")
    number("--runs", 1, "tuning runs for each system, whose scores are averaged")
    number("--pop-limit", 400, "of cube pruning; lower is faster")
    number("--threads", available_cores(), "cores to use")

    group = parser.add_argument_group("results")
    group.add_argument(
        "--work", type=Path, required=True, metavar="FOLDER", help="keeps models and translations"
    )
    group.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    return parser


def _run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    work = Workspace(
        arguments.work.resolve(), Path(os.environ["MOSES_ROOT"]).resolve(), arguments.threads
    )
    work.check(tuning=not arguments.no_tune)
    if arguments.optimizer == "kbmira" and not arguments.no_tune:
        kbmira.check(work.moses / "bin/kbmira")
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    systems = [System("baseline")]
    systems += [System(name, Rules.find(name)) for name in dict.fromkeys(arguments.rules)]
    systems += _FEATURE_SYSTEMS if arguments.phrase_features else []

    train, dev, tests = _prepare(work, arguments)
    tuner = Tuner(arguments.optimizer, arguments.iterations)
    tuning_set = None if arguments.no_tune else dev
    recipe = Recipe(work, train, tuning_set, Search(arguments.pop_limit), tuner, arguments.runs)
    if arguments.phrase_features and dev:
        tests = {tables.TUNING_SET: dev, **tests}
    outputs = {
        system.name: {name: recipe.translate(system, name, test) for name, test in tests.items()}
        for system in systems
    }
    results = tables.score(tests, outputs)
    if arguments.json:
        print(json.dumps(tables.as_json(results, tests, outputs), indent=2))
        return
    print(tables.for_each_test_set(results))
    if arguments.phrase_features:
        print(f"\n{tables.bleu_by_system(results, 'clean' if arguments.normalize else 'raw')}")


def _check(arguments: argparse.Namespace) -> None:
    named = [*arguments.train, arguments.dev, *arguments.test]
    problems = {
        "set MOSES_ROOT to the folder of a compiled Moses": not os.environ.get("MOSES_ROOT"),
        "give --test, or --hold-out": not (arguments.test or arguments.hold_out),
        "give --dev or --hold-out to tune on, or --no-tune": not (
            arguments.dev or arguments.hold_out or arguments.no_tune
        ),
        "--hold-out makes the tuning set, so leave --dev out": arguments.dev and arguments.hold_out,
        "--runs counts tuning runs, so leave --no-tune out": arguments.no_tune
        and arguments.runs > 1,
        "--normalize and --sms-model go together": bool(arguments.normalize)
        != bool(arguments.sms_model),
        "name each corpus of --normalize as it is named in --train, --dev or --test": any(
            name not in named for name in arguments.normalize
        ),
    }
    for problem, found in problems.items():
        if found:
            raise UsageError(problem)


def _prepare(
    work: Workspace, arguments: argparse.Namespace
) -> tuple[Corpus, Corpus | None, dict[str, Corpus]]:
    """The training set, the tuning set if there is one, and the test sets by name."""
    languages = Languages(arguments.source, arguments.target)
    names = filter(None, [*arguments.train, arguments.dev, *arguments.test])
    rows = {name: corpus.read(name, languages) for name in names}
    for name in dict.fromkeys(arguments.normalize):
        rows[name] = corpus.normalize(work, name, rows[name], arguments.sms_model.resolve())

    dev = rows.get(arguments.dev, [])
    for name in arguments.train:
        if len(rows[name][0]) > 2:
            raise UsageError(f"{name} has several references; a training corpus has one")
    tests = {name: rows[name] for name in arguments.test}
    if arguments.hold_out:
        domains = [rows[name] for name in arguments.train]
        train, dev, tests["held-out test"] = corpus.hold_out(
            domains, arguments.hold_out, _SPLIT_SEED
        )
    else:
        train = [row for name in arguments.train for row in rows[name]]

    def prepare(name: str, rows: Rows, max_words: int | None = None) -> Corpus:
        return corpus.prepare(work, name, rows, languages, arguments.strip_accents, max_words)

    return (
        prepare("train", train, arguments.max_words),
        prepare("dev", dev) if dev else None,
        {name: prepare(name, test) for name, test in tests.items()},
    )
