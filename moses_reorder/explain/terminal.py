"""Explanations as text, in colour or with marks."""

from __future__ import annotations

import re

from moses_reorder.explain.trace import Explanation, Fate
from moses_reorder.formats import brackets, nltk_objects, tagged
from moses_reorder.formats.escapes import unescape
from moses_reorder.formats.sentence import Sentence

_MARKS: dict[Fate, str] = {"kept": "{}", "moved": "[{}]", "inserted": "[+{}+]", "deleted": "[-{}-]"}
_COLOURS: dict[Fate, str] = {
    "kept": "{}",
    "moved": "\x1b[1;4;33m{}\x1b[0m",
    "inserted": "\x1b[1;32m{}\x1b[0m",
    "deleted": "\x1b[9;31m{}\x1b[0m",
}
# Text must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# NLTK's drawing is slow and recursive, so larger trees are printed more plainly.
_MOST_NODES_DRAWN = 120
_MOST_NODES_INDENTED = 300


def format_explanation(
    number: int, explanation: Explanation, *, colour: bool = False, tree_width: int | None = None
) -> str:
    """One sentence's story. Its analysis is drawn only if a width is given for it."""
    styles = _COLOURS if colour else _MARKS
    width = max((len(firing.rule) for firing in explanation.firings), default=0)
    lines = [f"{number}. {readable(' '.join(explanation.words))}"]
    if tree_width and explanation.words and not explanation.excuse:
        drawing = _harmless(_draw(explanation.tree, tree_width - 4))
        lines += [f"    {line}".rstrip() for line in drawing.rstrip().split("\n")]
    for firing in explanation.firings:
        words = (styles[fate].format(readable(word)) for word, fate in firing.marked())
        lines.append(f"  {firing.rule:<{width}}  {' '.join(words)}")
    if explanation.excuse:
        lines.append(f"  kept in its own order: {explanation.excuse}")
    elif not explanation.firings:
        lines.append("  no rule fired")
    return "\n".join(lines)


def _draw(tree: str, width: int) -> str:
    nodes = tree.count("(")
    if brackets.flatten(tree) == tree:
        return unescape(tagged.write_tagged(tree))
    if nodes > _MOST_NODES_INDENTED:
        return unescape(tree.lstrip(" "))

    from nltk.tree import TreePrettyPrinter

    sentence = Sentence.from_tree(tree)
    words = list(map(unescape, sentence.words))
    drawable = nltk_objects.write_tree(sentence, words, sentence.bracket())
    if nodes <= _MOST_NODES_DRAWN:
        drawing: str = TreePrettyPrinter(drawable).text(unicodelines=True, maxwidth=None)
        if max(map(len, drawing.split("\n"))) <= width:
            return drawing
    return str(drawable.pformat(margin=width))


def readable(text: str) -> str:
    return _harmless(unescape(text))


def _harmless(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)
