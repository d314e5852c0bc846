"""Filters, commands, packs and annotators by name, through entry points.

The built-in ones are registered in setup.cfg, exactly as another package's would be.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

from moses_reorder.errors import MosesReorderError, UsageError, unknown_name

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from importlib.metadata import EntryPoint, EntryPoints

DEFAULT_ANNOTATOR = "embedded"


class Command:
    """A command that is not a line filter. Its docstring is its help, as for a filter."""

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        """Declare the command's options."""

    def run(self, arguments: Namespace) -> int | None:
        """Do the job; return an exit status, or nothing for success."""
        raise NotImplementedError


class Annotator(Protocol):
    """A tagger and parser. Sentences are unescaped words, at least one and at most `max_words`."""

    @property
    def max_words(self) -> int: ...

    @property
    def signature(self) -> str: ...

    def tag(self, sentences: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
        """One Penn tag for each word."""

    def parse(self, sentences: Sequence[Sequence[str]]) -> Sequence[str | None]:
        """Trees with `_` for each word, as in `(ROOT (NP (DT _) (NN _)))`; None for a failure."""


@cache
def _entry_points() -> EntryPoints:
    from importlib.metadata import entry_points

    return entry_points()  # type: ignore[return-value]


def names(kind: str) -> list[str]:
    """The installed names of a kind: "filter", "command", "pack" or "annotator"."""
    return sorted({entry.name for entry in _registered(kind)})


def _registered(kind: str) -> list[EntryPoint]:
    return list(_entry_points().select(group=f"moses_reorder.{kind}s"))


def load(kind: str, name: str) -> Any:
    """Import what is registered under a name."""
    entries = {entry.value: entry for entry in _registered(kind) if entry.name == name}
    if not entries:
        raise UsageError(unknown_name(kind, name, names(kind)))
    if len(entries) > 1:
        raise UsageError(f"the {kind} '{name}' is installed twice: {' and '.join(sorted(entries))}")
    [entry] = entries.values()
    try:
        return entry.load()
    except Exception as error:
        message = f"the {kind} '{name}' ({entry.value}) cannot be loaded: {error}"
        raise MosesReorderError(message) from error


def load_annotator(annotator: str | Annotator) -> Annotator:
    loaded: Annotator = load("annotator", annotator)() if isinstance(annotator, str) else annotator
    return loaded
