"""What a word is to Perl, and a memory that saves analysing the same one twice."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Generic, TypeVar

from moses_reorder.formats.escapes import escape

Analysis = TypeVar("Analysis")

# Python counts these four as spaces; Perl does not.
NOT_SPACE = r"[\S\x1c-\x1f]"
_WORD = re.compile(f"{NOT_SPACE}+")
_SPACES = re.compile("  +")

_CACHE_CHARACTERS = 500_000


def split_words(line: str) -> list[str]:
    """Split at what Perl's `\\s` matches in decoded text."""
    return line.split() if line.isprintable() else _WORD.findall(line)


def squeeze_spaces(text: str) -> str:
    return _SPACES.sub(" ", text)


def escape_batch(text: str) -> str:
    """`escape`, on UTF-8's bytes: `str.replace` is far quicker where each character is a byte."""
    narrow = text.encode(errors="surrogatepass").decode("latin-1")
    return escape(narrow).encode("latin-1").decode(errors="surrogatepass")


def join_tidily(lines: Iterable[str]) -> str:
    """One string of the lines, with single spaces and none at their ends."""
    return squeeze_spaces("\n".join([line.strip(" ") for line in lines]))


def is_blank(line: str) -> bool:
    return not (line.strip() or split_words(line))


def is_markup_line(line: str) -> bool:
    return line.startswith("<") and line.endswith(">") and len(line) > 2


def lowercase(text: str) -> str:
    """Perl's `lc`, which has no rule for a final sigma."""
    return text.replace("Σ", "σ").lower()


class WordCache(Generic[Analysis]):
    """Analyses of the words seen lately. Its size is bounded, and it pickles empty."""

    def __init__(self) -> None:
        self._known: dict[str, Analysis] = {}
        self._characters = 0

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()

    def covering(
        self, rows: Iterable[Iterable[str]], analyse: Callable[[list[str]], Iterable[Analysis]]
    ) -> Callable[[str], Analysis]:
        """Analyse the new words of these rows in one call, and return a look-up for them all."""
        if self._characters > _CACHE_CHARACTERS:
            # Replaced and not cleared, because another thread may be reading it.
            self._known, self._characters = {}, 0
        known = self._known
        if new := list(set(chain.from_iterable(rows)).difference(known)):
            known.update(zip(new, analyse(new), strict=True))
            self._characters += sum(map(len, new))
        return known.__getitem__
