"""Perl patterns, operators and line-filter scripts, compiled to Python."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from perl_compat.errors import PerlError, PerlRuntimeError, PerlSyntaxError, UnsupportedError

if TYPE_CHECKING:
    from perl_compat.operators import (
        CompiledPattern,
        Substitution,
        compile_pattern,
        compile_substitution,
    )
    from perl_compat.script import Script, compile_script

__all__ = [
    "CompiledPattern",
    "PerlError",
    "PerlRuntimeError",
    "PerlSyntaxError",
    "Script",
    "Substitution",
    "UnsupportedError",
    "compile_pattern",
    "compile_script",
    "compile_substitution",
]


def __getattr__(name: str) -> Any:
    """A ported script imports only the runtime, so the compiler loads when it is first wanted."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "script" if name.lower().endswith("script") else "operators"
    return getattr(import_module(f"{__name__}.{module}"), name)
