"""Syntactic reordering, and other pre- and post-processing filters for Moses.

Each name is imported when it is first used, so that a command loads only what it needs.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from moses_reorder.chain import Chain as Chain
    from moses_reorder.errors import InputError as InputError
    from moses_reorder.errors import MosesReorderError as MosesReorderError
    from moses_reorder.errors import RuleError as RuleError
    from moses_reorder.errors import UsageError as UsageError
    from moses_reorder.learn.learner import learn_rules as learn_rules
    from moses_reorder.reorder import Reorderer as Reorderer
    from moses_reorder.rewrite import Rewriter as Rewriter
    from moses_reorder.rules.reader import load_pack as load_pack
    from moses_reorder.rules.reader import parse_pack as parse_pack
    from moses_reorder.stream import LineFilter as LineFilter
    from moses_reorder.tagging import Parser as Parser
    from moses_reorder.tagging import Tagger as Tagger

__version__ = "0.2.0"

_HOMES = {
    "Chain": "chain",
    "InputError": "errors",
    "LineFilter": "stream",
    "MosesReorderError": "errors",
    "Parser": "tagging",
    "Reorderer": "reorder",
    "Rewriter": "rewrite",
    "RuleError": "errors",
    "Tagger": "tagging",
    "UsageError": "errors",
    "learn_rules": "learn.learner",
    "load_pack": "rules.reader",
    "parse_pack": "rules.reader",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
