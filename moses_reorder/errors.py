"""The exceptions that this package raises on purpose."""

from __future__ import annotations

from collections.abc import Iterable


class MosesReorderError(Exception):
    """The root: a failure whose message is meant for the user."""


class UsageError(MosesReorderError):
    """Options that are wrong, or that do not go together."""


class InputError(MosesReorderError):
    """A mistake in the data, with its 1-based line where one is to blame."""

    def __init__(self, message: str, line: int | None = None, file: str | None = None) -> None:
        super().__init__(message)
        self.message, self.line, self.file = message, line, file

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.message}" if place else self.message


class RuleError(MosesReorderError):
    """A mistake in a rule file. Given the line's text, it shows a caret under the column."""

    def __init__(
        self, message: str, file: str = "", line: int = 0, column: int = 1, text: str = ""
    ) -> None:
        super().__init__(message)
        self.message, self.file, self.line, self.column = message, file, line, column
        self.text = text

    def __str__(self) -> str:
        if not self.text:
            return f"{self.file}:{self.line}: {self.message}" if self.line else self.message
        heading = f"{self.file}:{self.line}:{self.column}: {self.message}"
        return f"{heading}\n  {self.text.expandtabs(1)}\n  {'^':>{self.column}}"


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> str:
    """Word the complaint about a name that is not among the choices."""
    import difflib

    known = sorted(choices)
    close = difflib.get_close_matches(name, known, n=1)
    if close:
        return f"unknown {kind} '{name}'; did you mean '{close[0]}'?"
    return f"unknown {kind} '{name}'; the choices are: {', '.join(known) or 'none'}"
