"""Trees as parsers print them, in Penn brackets or in Moses's XML."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from moses_reorder.errors import InputError
from moses_reorder.formats import brackets
from moses_reorder.formats.escapes import escape, hide_brackets, restore_brackets, unescape
from moses_reorder.formats.penn import LABELS, ROOT, plain_label

_PART = re.compile(
    r"""\s*(?:
        \(\s*(?P<tag>[^\s()]+|[()](?=\s+[()]\)))\s+
            (?P<word>(?:[^\s()]|\([^\s()]+\))+(?=\s*\))|[()](?=\)))\s*\)
      | \(\s*(?P<label>[^\s()]*)
      | (?P<close>\))
      | (?P<stray>[^\s()]+)
    )""",
    re.VERBOSE | re.ASCII,
)
_FAILED_PARSES = {"", "ROOT", "TOP", "S1", "NULL", "SENTENCE_SKIPPED_OR_UNPARSABLE"}
_ROOT_NAMES = {"", ROOT, "TOP", "S1"}
_TRACE = "-NONE-"
_XML_PART = re.compile(r"""<tree\s+label\s*=\s*(["'])(.*?)\1\s*>|(</tree>)""", re.IGNORECASE)


def read_trees(lines: list[str]) -> list[str]:
    """Turn Penn trees into bracketed strings. A blank line or a failed parse gives ``."""
    from moses_reorder.formats.bulk import untidy_trees

    ready = [" " + line for line in lines]
    for index in untidy_trees(lines, _is_inner_label):
        ready[index] = read_tree(lines[index], index + 1)
    return ready


@lru_cache(1024)
def _is_inner_label(label: str) -> bool:
    """Whether a label below the root would be read as it stands."""
    is_plain = label.isascii() and label == plain_label(label) and not {"(", ")"} & set(label)
    return is_plain and label not in _ROOT_NAMES and label != _TRACE


def read_tree(text: str, number: int | None = None) -> str:
    text = text.lstrip("\ufeff")
    if text.strip("() \t\r").upper() in _FAILED_PARSES:
        return ""
    parts: list[str] = []
    # For each open node, whether it is written: the outer ones give way to a single ROOT.
    written: list[bool] = []
    for part in _PART.finditer(text.rstrip()):
        if part["word"]:
            tag = plain_label(part["tag"])
            if tag != _TRACE:
                parts.append(brackets.leaf(tag, hide_brackets(part["word"])))
        elif part["label"] is not None:
            label = part["label"] and plain_label(part["label"])
            written.append(bool(label) and (label not in _ROOT_NAMES or any(written)))
            parts.append(f" ({label}" if written[-1] else "")
        elif part["stray"]:
            problem = f"the word at column {part.start('stray') + 1} is not in a (TAG word) pair"
            raise InputError(f"not a tree: {problem}", number)
        elif not written:
            raise InputError(f"not a tree: the ')' at column {part.end()} closes nothing", number)
        elif written.pop():
            _close(parts)
    if written:
        raise InputError(f"not a tree: it lacks {len(written)} closing ')'", number)
    inside = "".join(parts)
    return f" ({ROOT}{inside})" if inside else ""


def _close(parts: list[str]) -> None:
    """End the innermost node, or take it back if it holds no word."""
    while not parts[-1]:
        parts.pop()
    if parts[-1].endswith(")"):
        parts.append(")")
    else:
        parts.pop()


def is_penn_tree(line: str) -> bool:
    """Whether a line is beyond doubt a tree, or the first line of an indented one."""
    line = line.strip().lstrip("\ufeff")
    if not line.startswith("(") or line.count("(") < 2:
        return line in ("(ROOT", "(TOP")
    try:
        tree = read_tree(line)
    except InputError:
        return False
    labels = re.findall(r"\(([^ ]+)", tree)
    is_nested = any(brackets.split_leaves(tree).frames[1:-1]) or tree.endswith(")))")
    return (is_nested or line.startswith("(ROOT")) and bool(labels) and LABELS.issuperset(labels)


def is_xml_tree(line: str) -> bool:
    return _XML_PART.match(line.lstrip("\ufeff \t")) is not None


def read_xml_tree(line: str, number: int | None = None) -> str:
    """Read the `<tree label="NP"> ... </tree>` that Moses's parser wrappers print."""
    parts = _XML_PART.split(line.lstrip("\ufeff"))
    text = [hide_brackets(parts[0])]
    for label, close, words in zip(parts[2::4], parts[3::4], parts[4::4], strict=True):
        text.append(")" if close else f"({label and plain_label(unescape(label))} ")
        text.append(hide_brackets(words))
    try:
        return read_tree("".join(text))
    except InputError:
        problem = "each word needs a <tree label=...> of its own, and each of those a </tree>"
        raise InputError(f"not a Moses XML tree: {problem}", number) from None


def walk(tree: str) -> Iterator[tuple[str | None, str | None]]:
    """Yield (label, None) as a phrase opens, (tag, word) for a leaf, (None, None) at a close."""
    for tag, word, _, label in brackets.PARTS.findall(tree):
        yield tag or label or None, word or None


def write_xml_tree(tree: str) -> str:
    def parts() -> Iterable[str]:
        for label, word in walk(tree):
            if label:
                yield f'<tree label="{escape(label)}">'
            if word:
                yield escape(unescape(restore_brackets(word)))
            if word or not label:
                yield "</tree>"

    return " ".join(parts())
