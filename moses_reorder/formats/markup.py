"""Moses's inline XML: spans that move as a unit, and walls and zones that nothing crosses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

_TAG = re.compile(
    r"""<(?P<closes>/)?(?P<name>[A-Za-z][\w.-]*)
        (?P<attributes>(?:\s+[\w.:-]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(?P<empty>/)?>""",
    re.VERBOSE,
)
_BARRIERS = ("wall", "zone")
_FOR_THE_DECODER = re.compile(r"\s(?:translation|english|entity|prob|span)\s*=")


@dataclass
class Markup:
    """The tags of a sentence, placed by the positions of its words."""

    barriers: list[tuple[int, str]] = field(default_factory=list)
    spans: list[range] = field(default_factory=list)
    before: dict[int, list[str]] = field(default_factory=dict)
    after: dict[int, list[str]] = field(default_factory=dict)


def split_markup(
    line: str, tokenize: Callable[[str], list[str]], *, raw: bool = False
) -> tuple[list[str], Markup | None]:
    """Separate a line's tokens from its markup. In `raw` text, HTML and the like is just text."""
    tags, partners = _find_tags(line, raw) if "<" in line else ([], {})
    if not tags:
        return tokenize(line), None
    tokens: list[str] = []
    positions: dict[int, int] = {}
    barriers_before: dict[int, int] = {}
    done = barriers = 0
    for tag in tags:
        tokens += tokenize(line[done : tag.start()])
        barriers += tag["name"] in _BARRIERS or tag.start() not in partners
        positions[tag.start()], barriers_before[tag.start()] = len(tokens), barriers
        done = tag.end()
    tokens += tokenize(line[done:])

    markup = Markup()
    for tag in tags:
        here = positions[tag.start()]
        partner = partners.get(tag.start(), tag.start())
        # A pair around nothing, or around a wall, cannot move, so it is a barrier itself.
        if here == positions[partner] or barriers_before[partner] != barriers_before[tag.start()]:
            markup.barriers.append((here, tag[0]))
        elif tag["closes"]:
            markup.after.setdefault(here - 1, []).append(tag[0])
            markup.spans.append(range(positions[partner], here))
        else:
            markup.before.setdefault(here, []).append(tag[0])
    return tokens, markup


def _find_tags(line: str, raw: bool) -> tuple[list[re.Match[str]], dict[int, int]]:
    """The tags that are markup, and where the partner of each paired one starts."""
    found = list(_TAG.finditer(line))
    unclosed: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    partners: dict[int, int] = {}
    for tag in found:
        waiting = unclosed[tag["name"]]
        if not tag["closes"] and not tag["empty"]:
            waiting.append(tag)
        elif tag["closes"] and waiting:
            opening = waiting.pop()
            are_tokens = not raw and _stands_alone(opening) and _stands_alone(tag)
            if are_tokens or _is_markup(opening, raw):
                partners[opening.start()], partners[tag.start()] = tag.start(), opening.start()
    return [tag for tag in found if tag.start() in partners or _is_markup(tag, raw)], partners


def _is_markup(tag: re.Match[str], raw: bool) -> bool:
    attributes = tag["attributes"]
    return tag["name"] in _BARRIERS or bool(
        _FOR_THE_DECODER.search(attributes) if raw else attributes
    )


def _stands_alone(tag: re.Match[str]) -> bool:
    line = tag.string
    return not (line[tag.start() - 1 : tag.start()] + line[tag.end() : tag.end() + 1]).strip()
