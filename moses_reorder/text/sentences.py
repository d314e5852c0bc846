"""Where sentences start within a tokenized line, and the markup between its words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from moses_reorder.text.engine import sacremoses_module
from moses_reorder.text.languages import ARTICLE_TOKENS, base_language
from moses_reorder.text.words import NOT_SPACE, split_words

_CASING = sacremoses_module("truecase").MosesDetruecaser()
SENTENCE_ENDS: frozenset[str] = frozenset(_CASING.SENT_END)
OPENERS: frozenset[str] = frozenset(_CASING.DELAYED_SENT_START)
LOWER_IN_HEADLINES: frozenset[str] = frozenset(_CASING.ALWAYS_LOWER)

_WORD = f"(?P<word>(?:(?![<>]){NOT_SPACE})+|{NOT_SPACE}+)"
_WORD_ONLY = re.compile(_WORD)
_TAG_OR_WORD = re.compile(f"(?P<tag><{NOT_SPACE}[^>]*>)|{_WORD}")


def articles_for(language: str | None, moses_exact: bool) -> frozenset[str]:
    """The tokens that stay small and pass the capital on to the next word, as in `'n Man`.

    Moses's casing scripts are never told the language, and only Afrikaans has these tokens.
    """
    afrikaans = language is None or base_language(language, moses_exact) == "af"
    return ARTICLE_TOKENS if afrikaans and not moses_exact else frozenset()


def sentence_starts(words: Sequence[str], openers: frozenset[str]) -> list[int]:
    """The places of the words that start a sentence, or follow only openers in it."""
    if words and words[0] not in openers and SENTENCE_ENDS.isdisjoint(words[:-1]):
        return [0]
    places = []
    at_start = True
    for place, word in enumerate(words):
        if at_start:
            places.append(place)
        at_start = word in SENTENCE_ENDS or (at_start and word in openers)
    return places


def split_markup(line: str, *, tags_in_factors: bool) -> tuple[list[str], list[str] | None]:
    """Return the words and, if there are tags, the markup before each word and after the last."""
    if "<" not in line and ">" not in line:
        return split_words(line), None
    words: list[str] = []
    markup = [""]
    position = 0
    # Past the last `>` no tag can start, and looking for one at each `<` would be quadratic.
    last_tag_end = line.rfind(">")
    while match := (_TAG_OR_WORD if position < last_tag_end else _WORD_ONLY).search(line, position):
        touches_word = match.start() == position and words
        position = match.end()
        if match["word"]:
            words.append(match[0])
            markup.append("")
        elif tags_in_factors and touches_word and words[-1].endswith("|"):
            while line.startswith("|", position):
                position += 1
            words[-1] += line[match.start() : position]
        else:
            markup[-1] += f"{match[0]} "
    markup[-1] = markup[-1][:-1]
    return words, markup


def join_markup(words: list[str], markup: list[str] | None) -> str:
    """Space the words and tags as truecase.perl does, with no space before a tag."""
    if markup is None:
        return " ".join(words)
    before = [markup[0], *(tags or " " for tags in markup[1:-1])]
    return "".join(map(str.__add__, before, words)) + markup[-1]
