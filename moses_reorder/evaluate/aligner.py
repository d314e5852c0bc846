"""Word alignments from eflomal, which the `align` extra installs."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Sequence

from moses_reorder.errors import MosesReorderError
from moses_reorder.files import read_lines, zip_lines
from moses_reorder.formats.alignments import Link, read_links


def align(
    source: Sequence[str], target: Sequence[str], *, model: int = 3, samplers: int = 3
) -> tuple[list[list[Link]], list[list[Link]]]:
    """Align tokenized sentences, regardless of letter case, in both directions.

    Forward links give each target word at most one source word, and reverse links each source
    word at most one target word; both are (source, target) positions, among words separated by
    spaces and tabs. `model` is 1 for IBM model 1, 2 to add an HMM, and 3 to add fertility too.
    eflomal samples at random and takes no seed, so two runs differ a little; it averages over
    `samplers` runs, and its time grows with their number. It leaves sentences of 1,024 words or
    more without links.
    """
    try:
        import eflomal
    except ImportError:
        raise MosesReorderError(
            "aligning words needs eflomal; install it with: pip install eflomal"
        ) from None
    sides = [list(map(_protect_words, side)) for side in (source, target)]
    pairs = list(zip_lines(sides, ["the source", "the target"]))
    if not any(left.strip() and right.strip() for left, right in pairs):
        return [[] for _ in source], [[] for _ in source]
    with tempfile.TemporaryDirectory() as folder:
        paths = [os.path.join(folder, name) for name in ("forward", "reverse")]
        try:
            eflomal.Aligner(model=model, n_samplers=samplers).align(*sides, *paths)
        except subprocess.CalledProcessError as error:
            raise MosesReorderError(f"eflomal failed with status {error.returncode}") from None
        forward, reverse = ([read_links(line) for line in read_lines(path)] for path in paths)
    return forward, reverse


def _protect_words(sentence: str) -> str:
    """Keep eflomal from splitting at a no-break space or the like, which shifts positions."""
    if sentence.isprintable():
        return sentence
    words = sentence.replace("\t", " ").split(" ")
    return " ".join("".join("_" if c.isspace() else c for c in word) for word in words)
