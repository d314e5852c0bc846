"""The steps that add the Haitian Creole paper's two features to a trained model."""

from __future__ import annotations

from pathlib import Path

from experiment_steps.moses import ALIGNMENT, MAX_PHRASE_LENGTH
from experiment_steps.workspace import MOSES_REORDER, Step


def orthogonal(step: Step, trained: Path, _version: str) -> None:
    """Write `phrase-table.gz`, and a `moses.ini` that translates as the trained one does."""
    tables = trained / "phrase-table.gz", step.folder / "phrase-table.gz"
    configurations = "--ini", trained / "moses.ini", "--output-ini", "moses.ini"
    step.run(*MOSES_REORDER, "orthogonalize", *tables, *configurations)


def index(step: Step, source: Path, target: Path, aligned: Path, _version: str) -> None:
    """Write `index.npz`."""
    options = "-o", "index.npz", "--max-phrase-length", MAX_PHRASE_LENGTH
    step.run(*MOSES_REORDER, "semantic", "train", source, target, aligned / ALIGNMENT, *options)


def semantic(step: Step, indexed: Path, trained: Path, text: Path, tuned: Path | None) -> None:
    """Write `input`, `moses.ini` and tables, which are pruned by the tuned weights, if any."""
    step.run(
        *(*MOSES_REORDER, "semantic", "apply", indexed / "index.npz", trained / "moses.ini", text),
        *("-o", step.folder, "--decoder", step.moses / "bin/moses"),
        *(("--weights", tuned / "moses.ini") if tuned else ()),
    )
