"""sacremoses's own classes, loaded quickly and with Perl's character classes.

`import sacremoses` takes 0.45 s: it imports joblib and numpy, and compiles patterns that spell out
every letter of an old Unicode version. Here its modules run as private copies in which a pattern
is compiled by `regex` when first used, and `IsAlpha` and its kin are Unicode properties, as in
Perl. Nothing enters `sys.modules`, so a program's own `import sacremoses` is unaffected.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from moses_reorder.errors import MosesReorderError

if TYPE_CHECKING:
    import regex

# Each is the inside of a bracketed class.
ALPHA = r"\p{Alphabetic}"
ALNUM = ALPHA + r"\p{Nd}"
MARK = r"\p{M}\p{Join_Control}"
_PROPERTIES = {"IsAlpha": ALPHA, "IsAlnum": ALNUM, "IsLower": r"\p{Lowercase}"}


@cache
def _compile(pattern: str) -> regex.Pattern[str]:
    import regex

    return regex.compile(pattern)


class Pattern:
    """A pattern that is compiled when first used."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def sub(self) -> Callable[..., str]:
        return _compile(self.pattern).sub

    @cached_property
    def search(self) -> Callable[[str], regex.Match[str] | None]:
        return _compile(self.pattern).search


# How sacremoses writes a step: a pattern and its replacement.
Step = tuple[Pattern, str]


def apply_steps(steps: Iterable[Step], text: str) -> str:
    for pattern, replacement in steps:
        text = pattern.sub(replacement, text)
    return text


class _Perluniprops:
    def chars(self, name: str) -> str:
        return _PROPERTIES.get(name, rf"\p{{{name.removeprefix('Is')}}}")


_STAND_INS = {
    "re": SimpleNamespace(
        compile=Pattern, search=lambda pattern, text: _compile(pattern).search(text)
    ),
    "sacremoses._data_perluniprops": SimpleNamespace(PERLUNIPROPS={}),
    "sacremoses.indic": SimpleNamespace(VIRAMAS="", NUKTAS=""),
    # Only sacremoses's own worker pool and XML helpers use these.
    "joblib": SimpleNamespace(Parallel=None, delayed=None),
    "tqdm": SimpleNamespace(tqdm=None),
    "xml.sax.saxutils": SimpleNamespace(escape=None, unescape=None),
}


def _import(name: str, *details: Any) -> Any:
    if name in _STAND_INS:
        return _STAND_INS[name]
    if name.startswith("sacremoses."):
        return sacremoses_module(name.removeprefix("sacremoses."))
    return builtins.__import__(name, *details)


@cache
def sacremoses_module(name: str) -> Any:
    """A private copy of the installed `sacremoses.NAME`."""
    package = find_spec("sacremoses")
    spec = package and PathFinder.find_spec(
        f"sacremoses.{name}", package.submodule_search_locations
    )
    if spec is None or spec.loader is None:
        raise MosesReorderError(
            "needs sacremoses; install it with: pip install 'sacremoses==0.2.*'"
        )
    module = module_from_spec(spec)
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import}
    spec.loader.exec_module(module)
    if name == "corpus":
        vars(module)["Perluniprops"] = _Perluniprops
    return module
