"""What can go wrong with Perl source: it is invalid, it is refused, or it fails as it runs."""

from __future__ import annotations


class PerlError(Exception):
    """A fault in Perl source, with its place where that is known. Lines and columns start at 1."""

    def __init__(
        self,
        message: str,
        line: int | None = None,
        column: int | None = None,
        file: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column
        self.file = file

    def __str__(self) -> str:
        if self.line is None and self.column is not None:
            place = [self.file, f"column {self.column}"]
            return ": ".join([*filter(None, place), self.message])
        known = [str(part) for part in (self.file, self.line, self.column) if part is not None]
        return f"{':'.join(known)}: {self.message}" if known else self.message


class PerlSyntaxError(PerlError):
    """Source that Perl would reject too."""


class UnsupportedError(PerlError):
    """Valid Perl that is refused. The message names the construct."""


class PerlRuntimeError(PerlError):
    """A `die`, or a fault while a script runs."""
