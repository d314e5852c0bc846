"""The phases in order: source, tree, Python source, Python code."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any

from perl_compat.errors import UnsupportedError
from perl_compat.syntax.source import Source

_FRAMES_NEEDED = 3000


@contextmanager
def depth_limits(source: Source) -> Iterator[None]:
    """Turn Python's limits on the depth of code into a refusal."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _FRAMES_NEEDED))
    try:
        yield
    except (RecursionError, MemoryError):
        raise UnsupportedError(
            "not supported: code this long and nested", file=source.name
        ) from None
    except SyntaxError as error:
        if "too many" not in error.msg:
            raise
        raise UnsupportedError(f"not supported: {error.msg}", file=source.name) from None
    finally:
        sys.setrecursionlimit(limit)


@lru_cache(maxsize=64)
def compiled(python_source: str) -> CodeType:
    return compile(python_source, "<ported from Perl>", "exec")


def load(python_source: str, timeout: float | None = None) -> Callable[..., Any]:
    """The module's `main`."""
    namespace: dict[str, Any] = {"__name__": "ported", "TIMEOUT": timeout}
    exec(compiled(python_source), namespace)
    main: Callable[..., Any] = namespace["main"]
    return main
