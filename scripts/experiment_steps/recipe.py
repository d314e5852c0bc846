"""The order of the steps, from prepared text to one system's translations."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from experiment_steps import corpus, moses, phrase_features
from experiment_steps.corpus import Corpus, Rules
from experiment_steps.workspace import Workspace
from moses_reorder import __version__


class System(NamedTuple):
    """How one system differs from the baseline."""

    name: str
    rules: Rules | None = None
    semantic: bool = False
    orthogonal: bool = False


@dataclass(frozen=True)
class Recipe:
    """What all the systems of an experiment share. Without `dev`, they are not tuned."""

    work: Workspace
    train: Corpus
    dev: Corpus | None
    search: moses.Search
    tuner: moses.Tuner
    runs: int

    def translate(self, system: System, name: str, test: Corpus) -> list[Path]:
        """Translate a test set once for each tuning run, first building whatever is missing."""
        weights = self._tune(system, self.dev) if self.dev else [None]
        outputs = []
        for tuned in weights:
            ready, label = (
                self._ready(system, name, test, tuned),
                f"{system.name}: translate {name}",
            )
            folder = self.work.step(label, moses.translation, ready, tuned, self.search)
            outputs.append(folder / "output")
        return outputs

    def _tune(self, system: System, dev: Corpus) -> list[Path | None]:
        ready = self._ready(system, "dev", dev, None)
        settings = (ready, dev.targets, self.search, self.tuner)
        return [
            self.work.step(f"{system.name}: tune, run {run}", moses.tuning, *settings, run)
            for run in range(1, self.runs + 1)
        ]

    def _source(self, system: System, name: str, text: Corpus) -> Path:
        if system.rules:
            label = f"{system.name}: reorder {name}"
            return self.work.step(label, corpus.reordered, text.source, system.rules) / "text"
        return self.work.step(f"lowercase {name}", corpus.lowercased, text.source) / "text"

    def _ready(self, system: System, name: str, text: Corpus, tuned: Path | None) -> Path:
        """A folder with `input` for the decoder, and the `moses.ini` to decode it with."""
        step, prefix = self.work.step, f"{system.name}:"
        sides = self._source(system, "train", self.train), self.train.targets[0]
        lm = step("language model", moses.language_model, sides[1])
        aligned = step(f"{prefix} align", moses.alignment, *sides)
        model = step(f"{prefix} train", moses.model, *sides, aligned, lm)
        if system.orthogonal:
            model = step(f"{prefix} orthogonalize", phrase_features.orthogonal, model, __version__)
        source = self._source(system, name, text)
        if not system.semantic:
            return step(f"{prefix} filter for {name}", moses.filtered, model, source)
        index = step(f"{prefix} index", phrase_features.index, *sides, aligned, __version__)
        label = f"{prefix} score phrases for {name}"
        return step(label, phrase_features.semantic, index, model, source, tuned)
