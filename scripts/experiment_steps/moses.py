"""The steps that Moses's own programs and scripts carry out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from experiment_steps.workspace import Step
from moses_reorder.errors import MosesReorderError
from moses_reorder.evaluate.aligner import align
from moses_reorder.files import read_lines, write_lines
from moses_reorder.formats.alignments import Link

MAX_PHRASE_LENGTH = 5
LANGUAGE_MODEL_ORDER = 5
MERT_RESTARTS = 5
ALIGNMENT = "aligned.grow-diag-final-and"


class Search(NamedTuple):
    """How hard the decoder looks, in tuning and testing alike."""

    pop_limit: int

    def flags(self, threads: int) -> list[str]:
        cube_pruning = f"-search-algorithm 1 -cube-pruning-pop-limit {self.pop_limit}"
        return f"{cube_pruning} -s {self.pop_limit} -threads {threads} -v 0".split()


class Tuner(NamedTuple):
    """The optimizer, and how long it may go on."""

    optimizer: str
    iterations: int

    def flags(self, seed: int) -> list[str]:
        limit = ["--maximum-iterations", str(self.iterations)]
        if self.optimizer == "kbmira":
            return [*limit, "--batch-mira", "--batch-mira-args", f"-r {seed}"]
        # MERT's last step can be a wild one, so keep the weights that decoded best.
        restarts = ["--random-restarts", str(MERT_RESTARTS)]
        return [*limit, *restarts, "--mertargs", f"-r {seed}", "--return-best-dev"]


def language_model(step: Step, text: Path) -> None:
    """Write `lm`."""
    options = ["-o", LANGUAGE_MODEL_ORDER, "-S", "500M", "-T", ".", "--discount_fallback"]
    step.run(step.moses / "bin/lmplz", *options, stdin=text, stdout="lm.arpa")
    step.run(step.moses / "bin/build_binary", "lm.arpa", "lm")
    (step.folder / "lm.arpa").unlink()


def alignment(step: Step, source: Path, target: Path) -> None:
    """Write the file that ALIGNMENT names."""
    sides = list(read_lines(source)), list(read_lines(target))
    write_lines(step.folder / "both", _symal_input(*sides, *align(*sides)))
    heuristic = ["-alignment=grow", "-diagonal=yes", "-final=yes", "-both=yes"]
    step.run(step.moses / "bin/symal", *heuristic, stdin=step.folder / "both", stdout="symal")
    # Some versions of symal print the sentences before the links.
    links = [line.rpartition("{##}")[2].strip() for line in read_lines(step.folder / "symal")]
    write_lines(step.folder / ALIGNMENT, links)
    for name in ("both", "symal"):
        (step.folder / name).unlink()


def _symal_input(
    source: list[str], target: list[str], forward: list[list[Link]], reverse: list[list[Link]]
) -> Iterator[str]:
    def side(sentence: str, partner_of: dict[int, int]) -> str:
        length = len([word for word in sentence.split(" ") if word])
        partners = (str(partner_of.get(place, -1) + 1) for place in range(length))
        return f"{length} {'w ' * length}# {' '.join(partners)}"

    for number, (source_line, target_line) in enumerate(zip(source, target, strict=True)):
        yield "1"
        yield side(target_line, {right: left for left, right in forward[number]})
        yield side(source_line, dict(reverse[number]))


def model(step: Step, source: Path, target: Path, aligned: Path, lm: Path) -> None:
    """Write `moses.ini`, `phrase-table.gz` and the reordering table."""
    (step.folder / "corpus.source").symlink_to(source)
    (step.folder / "corpus.target").symlink_to(target)
    step.run(
        step.moses / "scripts/training/train-model.perl",
        *("-first-step", 4, "-root-dir", step.folder, "-model-dir", step.folder),
        *("-corpus", step.folder / "corpus", "-f", "source", "-e", "target"),
        *("-alignment-file", aligned / "aligned", "-alignment", "grow-diag-final-and"),
        *("-max-phrase-length", MAX_PHRASE_LENGTH, "-reordering", "msd-bidirectional-fe"),
        *("-lm", f"0:{LANGUAGE_MODEL_ORDER}:{lm / 'lm'}:8", "-cores", step.threads),
    )
    # The script can end well although a program that it started has not.
    if not any(read_lines(step.folder / "phrase-table.gz")):
        raise MosesReorderError(f"{step.label} found no phrases (see {step.folder / 'log'})")


def filtered(step: Step, trained: Path, text: Path) -> None:
    """Write `input`, and `moses.ini` with just the phrases that it needs."""
    write_lines(step.folder / "input", read_lines(text))
    script = step.moses / "scripts/training/filter-model-given-input.pl"
    step.run(script, step.folder / "tables", trained / "moses.ini", "input", "-nogzip")
    (step.folder / "moses.ini").symlink_to(step.folder / "tables/moses.ini")


def tuning(
    step: Step, ready: Path, references: Sequence[Path], search: Search, tuner: Tuner, seed: int
) -> None:
    """Write `moses.ini` with tuned weights, going on from the last whole iteration, if any."""
    finished = step.folder / "finished_step.txt"

    def iterations_done() -> int:
        return int(finished.read_text().strip() or 0) if finished.exists() else 0

    resuming = (step.folder / f"run{iterations_done()}.weights.txt").exists()
    if not resuming:
        step.clear()
        for number, reference in enumerate(references):
            (step.folder / f"reference{number}").symlink_to(reference)
    with step.resumable():
        step.run(
            step.moses / "scripts/training/mert-moses.pl",
            *(ready / "input", step.folder / "reference"),
            *(step.moses / "bin/moses", ready / "moses.ini"),
            *("--working-dir", step.folder, "--mertdir", step.moses / "bin"),
            *("--no-filter-phrase-table", *tuner.flags(seed)),
            *("--decoder-flags", " ".join(search.flags(step.threads))),
            *(["--continue"] if resuming else []),
            status=lambda: f"({iterations_done()} of {tuner.iterations} iterations done)",
        )
    for pattern in ("run*.dat", "run*.gz"):
        for candidates in step.folder.glob(pattern):
            candidates.unlink()


def translation(step: Step, ready: Path, tuned: Path | None, search: Search) -> None:
    """Write `output`, with the tuned weights or else Moses's default ones."""
    ini = ready / "moses.ini"
    if tuned:
        script = step.moses / "scripts/ems/support/substitute-weights.perl"
        step.run(script, ini, tuned / "moses.ini", "moses.ini")
        ini = step.folder / "moses.ini"

    def status() -> str:
        lines = (step.folder / "output").read_bytes().count(b"\n")
        return f"({lines:,} sentences)"

    decoder = [step.moses / "bin/moses", "-f", ini, *search.flags(step.threads)]
    step.run(*decoder, stdin=ready / "input", stdout="output", status=status)
