"""From the user's files to the tokenized training, tuning and test sets."""

from __future__ import annotations

import random
import re
import subprocess
from collections.abc import Sequence
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from experiment_steps.workspace import MOSES_REORDER, Step, Workspace
from moses_reorder import __version__
from moses_reorder.errors import InputError, MosesReorderError, UsageError
from moses_reorder.files import read_lines, read_parallel, write_lines

Rows = list[tuple[str, ...]]


class Languages(NamedTuple):
    source: str
    target: str


class Corpus(NamedTuple):
    """Line-aligned files. Once prepared, the source keeps its case and the targets do not."""

    source: Path
    targets: list[Path]


def read(name: str, languages: Languages) -> Rows:
    """Read STEM, or STEM:FIRST-LAST for some of its lines: a source and its targets a row."""
    match = re.fullmatch(r"(.+):(\d+)-(\d*)", name)
    source, targets = _find(match[1] if match else name, languages)
    rows = list(read_parallel([source, *targets]))
    if not rows:
        raise InputError("is empty", file=str(source))
    if not match:
        return rows
    first, last = int(match[2]), int(match[3] or len(rows))
    if not 1 <= first <= last <= len(rows):
        raise UsageError(f"{name} is no range within the corpus's lines, 1-{len(rows)}")
    return rows[first - 1 : last]


def _find(stem: str, languages: Languages) -> Corpus:
    """Find STEM.SOURCE, and STEM.TARGET or else STEM.TARGET.ref0, .ref1...; each may be .gz."""

    def existing(suffix: str) -> Path | None:
        paths = (Path(f"{stem}.{suffix}{zipped}") for zipped in ("", ".gz"))
        return next((path for path in paths if path.is_file()), None)

    source, target = existing(languages.source), existing(languages.target)
    numbered = takewhile(bool, (existing(f"{languages.target}.ref{n}") for n in count()))
    targets = [target] if target else [path for path in numbered if path]
    if not source or not targets:
        missing = languages.target if source else languages.source
        raise UsageError(f"there is no {stem}.{missing}; name a corpus without its language suffix")
    return Corpus(source, targets)


def hold_out(domains: Sequence[Rows], percent: int, seed: int) -> tuple[Rows, Rows, Rows]:
    """Split each domain into training, dev and test rows; copies of a source stay together."""
    parts: tuple[Rows, Rows, Rows] = ([], [], [])
    part_of = {"": 0}
    for rows in domains:
        keys = [" ".join(re.findall(r"\w+", row[0].lower())) for row in rows]
        sentences = sorted(set(keys) - part_of.keys())
        random.Random(seed).shuffle(sentences)
        size = len(sentences) * percent // 100
        for place, sentence in enumerate(sentences):
            part_of[sentence] = 1 if place < size else 2 if place < 2 * size else 0
        for key, row in zip(keys, rows, strict=True):
            parts[part_of[key]].append(row)
    if not all(parts):
        raise UsageError(f"the corpus is too small to hold out {percent}% of it")
    return parts


def prepare(
    work: Workspace,
    name: str,
    rows: Rows,
    languages: Languages,
    strip_accents: bool,
    max_words: int | None = None,
) -> Corpus:
    """Tokenize a set and, given `max_words`, drop the pairs that cannot be trained on."""
    label = f"prepare {name}"
    folder = work.step(label, prepared, rows, languages, strip_accents, max_words, __version__)
    return Corpus(folder / "text.0", [folder / f"text.{n}" for n in range(1, len(rows[0]))])


def prepared(
    step: Step,
    rows: Rows,
    languages: Languages,
    strip_accents: bool,
    max_words: int | None,
    _version: str,
) -> None:
    stem = "tokens" if max_words else "text"
    for side, lines in enumerate(zip(*rows, strict=True)):
        write_lines(step.folder / "raw", lines)
        if side:
            filters = [f"tokenize -l {languages.target}", "lowercase"]
        else:
            filters = ["strip-accents"] * strip_accents + [f"tokenize -l {languages.source}"]
        _run_filters(step, filters, step.folder / "raw", f"{stem}.{side}")
    (step.folder / "raw").unlink()
    if max_words:
        step.run(*MOSES_REORDER, "clean-corpus", stem, 0, 1, "text", 1, max_words)


def normalize(work: Workspace, name: str, rows: Rows, sms_model: Path) -> Rows:
    """Turn the raw messages on the source side into clean ones."""
    messages = [row[0] for row in rows]
    folder = work.step(f"normalise {name}", normalized, messages, sms_model, __version__)
    return [(line, *row[1:]) for line, row in zip(read_lines(folder / "text"), rows, strict=True)]


def normalized(step: Step, messages: list[str], sms_model: Path, _version: str) -> None:
    write_lines(step.folder / "raw", messages)
    step.run(*MOSES_REORDER, "sms", "normalize", sms_model, "-i", "raw", "-o", "text")


def lowercased(step: Step, text: Path) -> None:
    """Write `text`: the baseline's source."""
    _run_filters(step, ["lowercase"], text, "text")


class Rules(NamedTuple):
    """A pack's name or a rule file's whole path, and what changes when its effect may."""

    name: str
    signature: str

    @classmethod
    def find(cls, name: str) -> Rules:
        name = str(Path(name).absolute()) if Path(name).is_file() else name
        command = [*MOSES_REORDER, "rules", "show", name, "--signature"]
        shown = subprocess.run(command, capture_output=True, encoding="utf-8")
        if shown.returncode:
            raise MosesReorderError(shown.stderr.strip().removeprefix("ERROR: "))
        return cls(name, shown.stdout.strip())


def reordered(step: Step, text: Path, rules: Rules) -> None:
    """Write `text`. The parser needs the letter case, so lower-casing comes second."""
    options = ["--rules", rules.name, "--from", "tokens", "-j", step.threads]
    step.run(*MOSES_REORDER, "reorder", *options, stdin=text, stdout="cased")
    lowercased(step, step.folder / "cased")


def _run_filters(step: Step, filters: Sequence[str], text: Path, output: str) -> None:
    step.run(*MOSES_REORDER, "chain", *filters, "-j", step.threads, stdin=text, stdout=output)
