"""The tagger and parser that come with the package. docs/model-card.md describes them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from moses_reorder.errors import InputError

if TYPE_CHECKING:
    from moses_reorder.annotate.engine import Engine

ENGLISH_MODEL = Path(__file__).with_name("weights") / "english.npz"


class EmbeddedAnnotator:
    """Penn tags and trees for English words, tokenized as Moses or the Penn Treebank does it.

    The model is read on first use, once in each process. A sentence's result never depends on the
    other sentences, but a call with a thousand of them is several times faster for each.
    """

    max_words = 250

    def __init__(self, model: str | os.PathLike[str] = ENGLISH_MODEL) -> None:
        self._model = Path(model).absolute()

    @property
    def signature(self) -> str:
        return _file_hash(self._model)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """One Penn tag for each word."""
        self._check(sentences)
        return _engine(self._model).tag(sentences)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[str]:
        """Trees with `_` for each word, as in `(ROOT (NP (DT _) (NN _)))`."""
        self._check(sentences)
        return _engine(self._model).parse(sentences)

    def _check(self, sentences: Sequence[Sequence[str]]) -> None:
        for number, words in enumerate(sentences, 1):
            if isinstance(words, str):
                raise InputError(f"sentence {number} is a string: split it into a list of words")
            if not 1 <= len(words) <= self.max_words:
                raise InputError(
                    f"sentence {number} has {len(words)} words; "
                    f"the tagger and parser take 1 to {self.max_words}"
                )


@cache
def _engine(model: Path) -> Engine:
    from moses_reorder.annotate.engine import Engine
    from moses_reorder.annotate.model_file import read_model

    return Engine(read_model(model))


@cache
def _file_hash(path: Path) -> str:
    import hashlib

    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]
