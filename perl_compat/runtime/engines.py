"""Stand-ins for a compiled pattern: one with a time limit, one for strings of unknown kind."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from perl_compat.patterns import Translation
from perl_compat.runtime.strings import agreed

_SUBJECT_AT = {"search": 0, "finditer": 0, "sub": 1, "subn": 1}


class Timed:
    """Each search raises TimeoutError after so many seconds."""

    def __init__(self, translation: Translation, seconds: float) -> None:
        import regex

        compiled = regex.compile(translation.source)
        for method in _SUBJECT_AT:
            setattr(self, method, partial(getattr(compiled, method), timeout=seconds))


class Undecided:
    """Matches as text, after checking that the subject would match alike as bytes."""

    def __init__(self, as_bytes: re.Pattern[str], as_text: re.Pattern[str]) -> None:
        self._engines = (as_bytes, as_text)
        for method in _SUBJECT_AT:
            setattr(self, method, partial(self._call, method))

    def _call(self, method: str, *arguments: Any) -> Any:
        text, *rest = arguments[_SUBJECT_AT[method] :]
        start = [] if _SUBJECT_AT[method] else rest
        agreed(
            text, lambda unicode: [m.regs for m in self._engines[unicode].finditer(text, *start)]
        )
        return getattr(self._engines[True], method)(*arguments)
