#!/usr/bin/env python3
"""Train and score `sms normalize` on the lexical normalisation benchmarks.

scripts/evaluate_sms.py ../shared/data            # on a held-out fifth of each train.norm
scripts/evaluate_sms.py ../shared/data --report   # on the reporting files: never tune on it
"""

from __future__ import annotations

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from moses_reorder.cli.report import format_table
from moses_reorder.files import read_lines, write_lines
from moses_reorder.formats.escapes import restore_brackets
from moses_reorder.sms.pairs import norm_blocks

REPORTING_FILES = {"en": "test.norm", "nl": "dev.norm", "de": "dev.norm", "sl": "dev.norm"}
TREEBANKS = ("masc/train.trees", "gum-by/train.trees", "gum-by-sa/train.trees", "ewt/train.tagged")

Rows = list[tuple[str, str]]


def read_messages(path: Path) -> list[Rows]:
    return list(filter(None, norm_blocks(read_lines(path), labelled=True)))


def write_messages(path: Path, messages: Sequence[Rows]) -> None:
    write_lines(path, (line for rows in messages for line in [*map("\t".join, rows), ""]))


def treebank_text(data: Path) -> Iterator[str]:
    """The treebanks' training sentences, with "do n't" and "gon na" joined again."""
    for name in TREEBANKS:
        word = r" ([^\s()]+)\)" if name.endswith(".trees") else r"(\S+)_\S+"
        for line in read_lines(data / "treebanks" / name):
            text = restore_brackets(" ".join(re.findall(word, line))).replace("’", "'")
            yield re.sub(r"(?i) (?=(?:n't|'(?:s|m|d|ll|re|ve)|na|ta)\b)", "", text)


def most_frequent_replacement(training: Sequence[Rows], raw: Sequence[str]) -> list[str]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for rows in training:
        for token, clean in rows:
            counts[token][clean] += 1
    return [counts[token].most_common(1)[0][0] if token in counts else token for token in raw]


def scores(gold: Rows, predicted: Sequence[str]) -> dict[str, float]:
    """Percentages over tokens. A wrong change lowers both precision and recall."""
    needed = made = right = spoiled = 0
    for (raw, clean), guess in zip(gold, predicted, strict=True):
        needed += clean != raw
        made += guess != raw
        right += guess == clean != raw
        spoiled += guess != clean == raw
    return {
        "precision": 100 * right / max(made, 1),
        "recall": 100 * right / needed,
        "F1": 200 * right / (made + needed),
        "ERR": 100 * (right - spoiled) / needed,
    }


def cpu_seconds(*arguments: str | Path) -> float:
    """Run moses-reorder, and return its user and system time, start-up included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "moses_reorder", *arguments], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def train_and_run(
    training: Sequence[Rows], testing: Sequence[Rows], work: Path, as_lines: bool, extra: bool
) -> tuple[list[str], float, float]:
    """The clean form of each test token, and the seconds taken to train and to normalise."""
    if as_lines:
        files = [work / "raw", work / "clean"]
        for side, path in enumerate(files):
            write_lines(path, (" ".join(row[side] for row in rows) for rows in training))
    else:
        files = [work / "train.norm"]
        write_messages(files[0], training)
    write_messages(work / "in.norm", [[(raw, "") for raw, _ in rows] for rows in testing])
    model, out = work / "model", work / "out.norm"
    options = ["--extra", str(work / "extra")] if extra else []
    to_train = cpu_seconds("sms", "train", *files, *options, "-o", model)
    to_run = cpu_seconds("sms", "normalize", model, "-j", "1", "-i", work / "in.norm", "-o", out)
    return [clean for rows in read_messages(out) for _, clean in rows], to_train, to_run


def evaluate(language: str, arguments: argparse.Namespace, work: Path) -> Iterator[list[str]]:
    folder = arguments.data / "sms" / language
    training = read_messages(folder / "train.norm")
    if arguments.report:
        testing = read_messages(folder / REPORTING_FILES[language])
    else:
        testing = training[::5]
        del training[::5]
    gold = [row for rows in testing for row in rows]

    def row(system: str, predicted: Sequence[str], *costs: str) -> list[str]:
        return [language, system, *(f"{x:.2f}" for x in scores(gold, predicted).values()), *costs]

    yield row("most frequent", most_frequent_replacement(training, [r for r, _ in gold]), "", "")
    systems = {"sms": False}
    if language == "en":
        write_lines(work / "extra", treebank_text(arguments.data))
        systems["sms --extra"] = True
    for system, extra in systems.items():
        predicted, to_train, to_run = train_and_run(training, testing, work, arguments.lines, extra)
        yield row(system, predicted, f"{to_train:.1f}", f"{len(testing) / to_run:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds sms/ and treebanks/")
    parser.add_argument("--report", action="store_true", help="score the reporting files")
    parser.add_argument("--lines", action="store_true", help="train without the word alignment")
    parser.add_argument("--languages", nargs="+", choices=REPORTING_FILES, default=REPORTING_FILES)
    arguments = parser.parse_args()
    table = [["", "system", "precision", "recall", "F1", "ERR", "train CPU s", "messages/CPU s"]]
    with tempfile.TemporaryDirectory() as work:
        for language in arguments.languages:
            table += evaluate(language, arguments, Path(work))
    print(format_table(table, left_columns=2))


if __name__ == "__main__":
    main()
