"""Lines of Python, and the names in them."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from contextlib import contextmanager

from perl_compat import runtime
from perl_compat.syntax.words import word_set

_INDENT = "    "
_RESERVED = {*keyword.kwlist, *runtime.__all__} | word_set(
    "abs bool enumerate float len list ord range sorted str zip Exception SystemExit",
    "TIMEOUT main perl",
)


class Names:
    """Gives each thing an identifier, as close to its Perl name as is free."""

    def __init__(self) -> None:
        self.lasting: set[str] = set(_RESERVED)
        self.local: set[str] = set()
        self._ever_local: set[str] = set()

    def new(self, wanted: str, lasting: bool = False) -> str:
        stem = re.sub(r"(?a)\W+", "_", wanted)
        if not stem[:1].isalpha():
            stem = "v" + stem
        name, count = stem + "_" * (stem in _RESERVED), 1
        while name in self.lasting or name in (self._ever_local if lasting else self.local):
            count += 1
            name = f"{stem}_{count}"
        if lasting:
            self.lasting.add(name)
        else:
            self.local.add(name)
            self._ever_local.add(name)
        return name

    @contextmanager
    def scope(self) -> Iterator[None]:
        saved = set(self.local)
        yield
        self.local = saved


class Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.own: set[str] = set()
        """The names that belong to the Python function being written."""
        self.assigned: set[str] = set()

    def emit(self, *lines: str) -> None:
        self.lines += lines

    def assign(self, name: str, value: object, symbol: str = "=") -> None:
        self.assigned.add(name)
        self.emit(f"{name} {symbol} {value}")

    def comment(self, text: str, trailing: bool = False) -> None:
        safe = "".join(c if c.isprintable() else " " for c in text.lstrip("#")).rstrip()
        line = "#" + " " * (safe[:1] not in " ") + safe
        last = self.lines[-1] if self.lines else ""
        if not text:
            self.lines += [""] if last else []
        elif trailing and last and not last.lstrip().startswith("#"):
            self.lines[-1] += f"  {line}"
        else:
            self.emit(line)

    @contextmanager
    def captured(self) -> Iterator[list[str]]:
        """Collect lines, for the caller to place."""
        saved, self.lines = self.lines, []
        yield self.lines
        self.lines = saved

    def suite(self, header: str, body: list[str]) -> None:
        while body and not body[-1]:
            body = body[:-1]
        filler = [] if has_code(body) else ["pass"]
        self.emit(header, *(line and _INDENT + line for line in body + filler))

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        with self.captured() as body:
            yield
        self.suite(header, body)

    @contextmanager
    def function_body(self) -> Iterator[list[str]]:
        saved = self.own, self.assigned
        self.own, self.assigned = set(), set()
        with self.captured() as body:
            yield body
        if outer := sorted(self.assigned - self.own):
            body.insert(0, f"nonlocal {', '.join(outer)}")
        self.own, self.assigned = saved


def has_code(lines: list[str]) -> bool:
    return any(line and not line.startswith("#") for line in lines)
