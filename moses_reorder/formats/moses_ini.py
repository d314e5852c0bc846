"""Moses's configuration file: its sections, feature lines and weights."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from moses_reorder.errors import InputError, UsageError
from moses_reorder.files import Path, describe, read_lines

TEXT_TABLE = "PhraseDictionaryMemory"

_TABLE_KINDS = ("PhraseDictionary", "ProbingPT", "RuleTable", "Mmsapt")
_WEIGHT_SECTIONS = ("weight", "weight-file")


@dataclass
class Feature:
    """A line of `[feature]`. `name` is what its weights are listed under."""

    kind: str
    name: str
    options: dict[str, str]

    def set_path(self, path: Path) -> None:
        absolute = os.path.abspath(path)
        if any(character in absolute for character in " \t\r\n#"):
            raise UsageError(f"Moses cannot read a path with a space or '#' in it: {absolute}")
        self.options["path"] = absolute

    def __str__(self) -> str:
        return " ".join([self.kind, *(f"{key}={value}" for key, value in self.options.items())])


@dataclass
class MosesIni:
    """A `moses.ini`, less its comments. `sections` holds all but `[feature]`."""

    features: list[Feature]
    sections: dict[str, list[str]]
    file: str = "moses.ini"

    @classmethod
    def read(cls, path: Path) -> MosesIni:
        file = describe(path)
        sections: dict[str, list[str]] = {}
        values: list[str] = []
        for text in read_lines(path):
            line = text.partition("#")[0].strip()
            if line.startswith("["):
                values = sections.setdefault(line[1:].partition("]")[0], [])
            elif line:
                values.append(line)
        if "ttable-file" in sections:
            problem = "in the format of Moses 1; Moses's convert-moses-ini-to-v2.perl converts it"
            raise InputError(problem, file=file)
        if "weight" not in sections:
            raise InputError("not a moses.ini: it has no [weight] section", file=file)
        return cls(list(_read_features(sections.pop("feature", []))), sections, file)

    def lines(self) -> Iterator[str]:
        sections = {**self.sections, "feature": list(map(str, self.features))}
        for name in sorted(sections, key=lambda name: name in _WEIGHT_SECTIONS):
            yield from (f"[{name}]", *sections[name], "")

    def phrase_tables(self) -> list[Feature]:
        return [feature for feature in self.features if feature.kind.startswith(_TABLE_KINDS)]

    def whole_number(self, feature: Feature, option: str, default: int) -> int:
        text = feature.options.get(option, str(default))
        if not text.isdecimal() or len(text) > 18:
            raise InputError(f"{option} of {feature.name} is not a whole number", file=self.file)
        return int(text)

    def weights(self, name: str) -> list[float]:
        """The weights of the named feature."""
        if name not in (listed := self._weight_lines()):
            raise InputError(f"[weight] has no line '{name}= ...'", file=self.file)
        try:
            weights = list(map(float, listed[name].split()[1:]))
        except ValueError:
            weights = [math.nan]
        if not all(map(math.isfinite, weights)):
            raise InputError(f"the weights of {name} are not all numbers", file=self.file)
        return weights

    def set_weights(self, name: str, weights: Iterable[float]) -> None:
        line = " ".join([f"{name}=", *(f"{weight:.10g}" for weight in weights)])
        self.sections["weight"] = list({**self._weight_lines(), name: line}.values())

    def remove(self, feature: Feature) -> None:
        self.features.remove(feature)
        kept = (line for name, line in self._weight_lines().items() if name != feature.name)
        self.sections["weight"] = list(kept)

    def take_weights(self, tuned: MosesIni) -> None:
        """Replace all weights with those of another configuration of the same features."""
        for feature in self.features:
            if feature.name in self._weight_lines():
                tuned.weights(feature.name)
        for section in _WEIGHT_SECTIONS:
            self.sections.pop(section, None)
            if section in tuned.sections:
                self.sections[section] = list(tuned.sections[section])

    def _weight_lines(self) -> dict[str, str]:
        return {line.split()[0].removesuffix("="): line for line in self.sections["weight"]}


def _read_features(lines: Iterable[str]) -> Iterator[Feature]:
    unnamed: Counter[str] = Counter()
    for line in lines:
        kind, *settings = line.split()
        options = dict(setting.partition("=")[::2] for setting in settings)
        yield Feature(kind, options.get("name", f"{kind}{unnamed[kind]}"), options)
        unnamed[kind] += "name" not in options
