"""`tokenize -protected`: text that is hidden from the tokenizer and put back afterwards."""

from __future__ import annotations

import re
from collections.abc import Iterable

from moses_reorder.errors import InputError
from moses_reorder.files import Path, describe, read_lines

MAX_SPANS_A_LINE = 1000

# A span is hidden behind its number, spelled in control characters, which no cleaned line holds.
_DIGITS, _HIDDEN_DIGITS = "0123456789", "".join(map(chr, range(0x10, 0x1A)))
_HIDE, _SHOW = str.maketrans(_DIGITS, _HIDDEN_DIGITS), str.maketrans(_HIDDEN_DIGITS, _DIGITS)
_PLACEHOLDER = re.compile(f"[{_HIDDEN_DIGITS}]+")


def _compile(pattern: str, line: int, file: str | None) -> re.Pattern[str]:
    from perl_compat.errors import PerlError
    from perl_compat.patterns import translate

    try:
        return translate(pattern, unicode=True, groups_read=()).compile()
    except PerlError as error:
        raise InputError(f"in this Perl pattern, {error}", line, file) from None


class ProtectedPatterns:
    """Perl patterns. Where two matches overlap, the earlier pattern wins."""

    def __init__(self, patterns: Iterable[str], file: str | None = None) -> None:
        if isinstance(patterns, str):
            raise TypeError("expected an iterable of patterns")
        self._patterns = [
            _compile(pattern, number, file)
            for number, pattern in enumerate(patterns, 1)
            if pattern.strip()
        ]

    @classmethod
    def read(cls, path: Path) -> ProtectedPatterns:
        return cls(read_lines(path), describe(path))

    def hide(self, lines: list[str]) -> tuple[list[str], list[str]]:
        """Return the lines with a placeholder for each protected span, and the spans."""
        if not self._patterns:
            return lines, []
        hidden: list[str] = []
        covered = []
        for number, line in enumerate(lines, 1):
            line = f" {' '.join(line.split())} "
            spans = {match[0]: None for found in self._patterns for match in found.finditer(line)}
            if len(spans) > MAX_SPANS_A_LINE:
                raise InputError(f"over {MAX_SPANS_A_LINE} different protected spans", number)
            for span in filter(str.strip, spans):
                line = line.replace(span, f" {str(len(hidden)).translate(_HIDE)} ")
                hidden.append(span)
            covered.append(line)
        return covered, hidden

    @staticmethod
    def restore(text: str, hidden: list[str]) -> str:
        if not hidden:
            return text
        return _PLACEHOLDER.sub(lambda match: hidden[int(match[0].translate(_SHOW))], text)
