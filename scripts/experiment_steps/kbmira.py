"""A check for builds of kbmira that take most candidates for duplicates, and tune on the rest."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from moses_reorder.errors import MosesReorderError
from moses_reorder.files import write_lines

_SENTENCES, _CANDIDATES = 20, 100


def check(program: Path) -> None:
    """In each list only the last candidate is right, and the weights prefer it: BLEU must be 1."""
    features = [
        f"{sentence} {rank}" for sentence in range(_SENTENCES) for rank in range(_CANDIDATES)
    ]
    scores = (["1 4 1 3 1 2 0 1 4"] * (_CANDIDATES - 1) + ["4 4 3 3 2 2 1 1 4"]) * _SENTENCES
    with tempfile.TemporaryDirectory() as folder:
        write_lines(Path(folder, "features"), _lists("FEATURES", "2 a_0 b_0", features))
        write_lines(Path(folder, "scores"), _lists("SCORES", "9 BLEU", scores))
        write_lines(Path(folder, "weights"), ["a= 0", "b= 1"])
        options = "--ffile features --scfile scores --dense-init weights --iters 1 --random-seed 1"
        done = subprocess.run([program, *options.split()], cwd=folder, capture_output=True)
    if done.returncode:
        raise MosesReorderError(f"{program} does not run: {done.stderr.decode().strip()}")
    if b"Initial BLEU = 1\n" not in done.stderr:
        raise MosesReorderError(
            f"{program} loses candidates, so it would tune badly; use --optimizer mert, or "
            "make operator== in Moses's mert/FeatureDataIterator.cpp compare item1 with item2, "
            "and rebuild"
        )


def _lists(kind: str, columns: str, rows: list[str]) -> Iterator[str]:
    for sentence in range(_SENTENCES):
        yield f"{kind}_TXT_BEGIN_0 {sentence} {_CANDIDATES} {columns}"
        yield from rows[sentence * _CANDIDATES : (sentence + 1) * _CANDIDATES]
        yield f"{kind}_TXT_END_0"
