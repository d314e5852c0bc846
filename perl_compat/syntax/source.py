"""A script's text, and errors that point into it."""

from __future__ import annotations

import re

from perl_compat.errors import PerlSyntaxError, UnsupportedError


class Source:
    """`text` has one character for each byte, as Perl reads it."""

    def __init__(self, code: str | bytes, name: str | None = None) -> None:
        data = code if isinstance(code, bytes) else code.encode("utf-8", "surrogateescape")
        text = data.removeprefix(b"\xef\xbb\xbf").decode("latin-1")
        if text.startswith(("\xff\xfe", "\xfe\xff")):
            raise UnsupportedError("not supported: a script in UTF-16; save it as UTF-8", file=name)
        if text.startswith("#") and "\n" not in text and "\r" in text.rstrip():
            problem = "its lines end in a bare CR, so it is all one comment; save it with LF"
            raise PerlSyntaxError(problem, file=name)
        end = _end_of_code(text)
        self.text = text[:end].replace("\r\n", "\n") + text[end:]
        self.name = name
        self._start = 0

    def wrap(self, before: str, after: str) -> None:
        """Add the code that switches such as -p stand for. Places in errors do not move."""
        end = _end_of_code(self.text)
        self.text = before + self.text[:end] + after + self.text[end:]
        self._start += len(before)

    def starts_at(self, at: int) -> bool:
        return at == self._start

    def line(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1

    def column(self, at: int) -> int:
        start = max(self.text.rfind("\n", 0, at) + 1, self._start)
        return len(readable(self.text[start:at])) + 1

    def invalid(self, message: str, at: int) -> PerlSyntaxError:
        return PerlSyntaxError(message, self.line(at), self.column(at), self.name)

    def refuse(self, construct: str, at: int) -> UnsupportedError:
        message = f"not supported: {construct}"
        return UnsupportedError(message, self.line(at), self.column(at), self.name)


def _end_of_code(text: str) -> int:
    marker = re.search(r"(?m)^__(?:END|DATA)__\b", text)
    return marker.start() if marker else len(text)


def readable(raw: str) -> str:
    """Bytes of the source as their author saw them."""
    return raw.encode("latin-1").decode("utf-8", "replace")
