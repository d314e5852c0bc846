"""Explanations as one self-contained web page."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources

from moses_reorder.evaluate.translations import Translation
from moses_reorder.explain.trace import Explanation, Firing
from moses_reorder.formats import trees
from moses_reorder.formats.escapes import restore_brackets, unescape
from moses_reorder.rules.pack import Pack


def page_lines(
    pack: Pack, sentences: Iterable[tuple[int, Explanation, Translation | None]]
) -> Iterator[str]:
    """Yield the lines of a page about numbered sentences. All text goes in as data, not markup."""
    rules = [{"name": rule.name, "comment": rule.comment} for rule in pack.word_rules]
    yield _asset("page.html").replace("/* page.css */", _asset("page.css"))
    yield f'<script type="application/json" id="pack">{_json([pack.name, rules])}</script>'
    yield '<script type="application/json" id="sentences">['
    for index, sentence in enumerate(sentences):
        yield ("," if index else "") + _json(_record(*sentence))
    yield f"]</script>\n<script>\n{_asset('page.js')}</script>\n</body>\n</html>"


def _record(number: int, explanation: Explanation, translation: Translation | None) -> object:
    firings = explanation.firings
    whole = Firing("", firings[0].before, explanation.result).marked() if firings else []
    fates = [fate for _, fate in whole if fate != "deleted"] or ["kept"] * len(explanation.result)
    return {
        "number": number,
        "words": _unescaped(explanation.words),
        "result": [
            [position, unescape(word), fate]
            for (position, word), fate in zip(explanation.result, fates, strict=True)
        ],
        "steps": [
            [firing.rule, [[unescape(word), fate] for word, fate in firing.marked()]]
            for firing in firings
        ],
        "tree": [
            [label, word and unescape(restore_brackets(word))]
            for label, word in trees.walk(explanation.tree)
        ],
        "excuse": explanation.excuse,
        "target": translation and _unescaped(translation.words),
        "links": translation and translation.links,
    }


def _unescaped(words: Sequence[str]) -> list[str]:
    return list(map(unescape, words))


def _json(value: object) -> str:
    # With no "<", nothing in the data can end its script element.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return resources.files("moses_reorder.explain").joinpath(name).read_text("utf-8")
