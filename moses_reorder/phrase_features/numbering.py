"""A number as a second factor, `word|7`, which makes table rows apply to one input line alone."""

from __future__ import annotations

from collections.abc import Iterable

from moses_reorder.formats.moses_ini import MosesIni


def numbered(words: Iterable[str], number: int) -> str:
    return " ".join(f"{word}|{number}" for word in words)


def key_on_numbers(ini: MosesIni) -> None:
    """Make the phrase table, and no other feature, look at the number."""
    ini.sections["input-factors"] = ["0", "1"]
    for table in ini.phrase_tables():
        table.options["input-factor"] = "0,1"
