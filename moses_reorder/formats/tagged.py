"""Tagged words: `word{TAG}`, `word_TAG`, `word/TAG`, and Moses's factors, `word|TAG|...`."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from moses_reorder.errors import InputError
from moses_reorder.formats import brackets
from moses_reorder.formats.escapes import hide_brackets, restore_brackets
from moses_reorder.formats.penn import ROOT, TAGS, plain_label

_STYLES = [re.compile(style) for style in (r"(.+)\{([^{}]+)\}", r"(.+)_([^_]+)", r"(.+)/([^/]+)")]
_OTHER_TAG = re.compile(r"[^a-z/_]+")
# Shorter lines can be all symbols or names, which some taggers label in their own way.
_ENOUGH_TO_JUDGE = 4
# Another kind of space, a byte-order mark, or perhaps markup.
_NEEDS_CARE = re.compile(r"[\t\r\ufeff]|<.")
_REMEMBERED_TOKENS = 1 << 16


def split_tags(tokens: Sequence[str], known: Collection[str]) -> tuple[list[str], list[str]]:
    """Separate words from tags, in whichever one style the whole line is written."""
    readings = []
    for style in _STYLES:
        pairs = [found for found in map(style.fullmatch, tokens) if found]
        tags = [plain_label(pair[2]) for pair in pairs]
        unknown = [pair[2] for pair, tag in zip(pairs, tags, strict=True) if tag not in known]
        if len(pairs) == len(tokens) and all(map(_OTHER_TAG.fullmatch, unknown)):
            readings.append((len(unknown), [pair[1] for pair in pairs], tags))
    if readings:
        return min(readings, key=lambda reading: reading[0])[1:]
    raise InputError("not tagged: every word must be written word{TAG}, word_TAG or word/TAG")


def split_factors(tokens: Sequence[str], tag_factor: int) -> tuple[list[str], list[str]]:
    factors = [token.split("|") for token in tokens]
    for position, values in enumerate(factors, 1):
        if len(values) <= tag_factor or not values[0] or not values[tag_factor]:
            raise InputError(f"not factored: word {position} has no tag as factor {tag_factor}")
    tags = [plain_label(values[tag_factor]) for values in factors]
    return [values[0] for values in factors], tags


def check_tag_set(tags: Sequence[str], known: Collection[str], remedy: str = "") -> None:
    if len(tags) >= _ENOUGH_TO_JUDGE and 2 * sum(tag in known for tag in tags) < len(tags):
        remedy += "declare another tag set on a 'labels' line of the rule file"
        raise InputError(f"most of these tags are not Penn Treebank tags; {remedy}")


def is_tagged(tokens: Sequence[str]) -> bool:
    """Whether tokens are beyond doubt tagged words."""
    styles = _STYLES if len(tokens) > 1 else _STYLES[:1]
    return bool(tokens) and any(
        all((pair := style.fullmatch(token)) and pair[2] in TAGS for token in tokens)
        for style in styles
    )


def is_factored(tokens: Sequence[str]) -> bool:
    return len(tokens) > 1 and all(
        not TAGS.isdisjoint(token.split("|")[1:]) and token[0] != "|" for token in tokens
    )


class _Leaves(dict[str, str]):
    """The leaf for each `word{TAG}`; a KeyError for any other token."""

    def __missing__(self, token: str) -> str:
        word, _, rest = token.rpartition("{")
        if not word or rest[-1:] != "}" or rest[:-1] not in TAGS or _NEEDS_CARE.search(word):
            raise KeyError(token)
        if len(self) >= _REMEMBERED_TOKENS:
            self.clear()
        leaf = self[token] = brackets.leaf(rest[:-1], hide_brackets(word))
        return leaf


_leaf_of = _Leaves().__getitem__


def read_braced_line(line: str) -> str:
    """Turn a tidy line of `word{TAG}` into a flat tree, quickly; any other line gives ``."""
    try:
        return f" ({ROOT}{''.join(map(_leaf_of, line.split(' ')))})"
    except KeyError:
        return ""


def write_tagged(tree: str) -> str:
    leaves = brackets.LEAF.findall(tree)
    return " ".join([f"{restore_brackets(word)}{{{tag}}}" for tag, word, _ in leaves])
