"""Treebank sentences rewritten as users' text looks: Moses's tokens, any casing, list items."""

from __future__ import annotations

import random
import re
from functools import cache

from sacremoses import MosesTokenizer

from .treebank import Sentence, replace_words

ADDED_TAGS = frozenset({"-LRB-", "-RRB-", ",", ".", ":", "CC", "JJ", "LS", "POS", "RB", "SYM"})

_TOKENIZER = MosesTokenizer("en")
_CLITIC = re.compile(r"n['’]t|['’](?:s|re|ve|ll|d|m)|\W+", re.IGNORECASE)
_FUSED = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")}
_LIST_MARKS = ["a", "b", "c", "d", "e", "f", "i", "ii", "iii", "iv", "1", "2", "3", "12"]
_ENDING_TAGS = {".": ".", ";": ":", ":": ":", "and": "CC", "or": "CC"}
_LEAD_IN_TAGS = {"MD", "IN", "TO", "VB", "VBP", "VBZ"}
_UNCAPITALISED_TAGS = {"DT", "IN", "CC", "TO", "POS"}


def moses_tokenized(sentence: Sentence) -> Sentence:
    """Split and join words as Moses does. Clitics stay: the annotator maps Moses's to Penn's."""
    sentence = _join_hyphens(sentence)
    pieces = [_split(word, tag) for word, tag in zip(sentence.words, sentence.tags, strict=True)]
    for i, pair in enumerate(zip(sentence.words, sentence.words[1:], strict=False)):
        if (pair[0].lower(), pair[1].lower()) in _FUSED:
            pieces[i : i + 2] = [("".join(pair), sentence.tags[i])], []
    return replace_words(sentence, pieces)


@cache
def _split(word: str, tag: str) -> list[tuple[str, str]]:
    if word.isalnum() or _CLITIC.fullmatch(word):
        return [(word, tag)]
    parts = _TOKENIZER.tokenize(word + " A", escape=False)[:-1] or [word]
    mark_tags = {"(": "-LRB-", ")": "-RRB-", ".": ".", ",": ",", "'s": "POS"}
    return [
        (part, mark_tags.get(part, tag if any(map(str.isalnum, part)) else "SYM")) for part in parts
    ]


def _join_hyphens(sentence: Sentence) -> Sentence:
    words, tags, spans = sentence
    pieces = [[pair] for pair in zip(words, tags, strict=True)]
    end = 0
    while end < len(words):
        start, end = end, end + 1
        while end + 1 < len(words) and (words[end], tags[end]) == ("-", "HYPH"):
            end += 2
        if end - start == 1:
            continue
        labels = [label for i, j, label in spans if (i, j) == (start, end)]
        before_noun = end < len(words) and tags[end].startswith(("NN", "JJ"))
        head = start if tags[end - 1] in ("RP", "IN") else end - 1
        tag = tags[head]
        if "ADJP" in labels or (before_noun and not tag.startswith(("NNP", "CD"))):
            tag = "JJ"
        elif "ADVP" in labels:
            tag = "RB"
        pieces[start:end] = [[] for _ in range(start, end)]
        pieces[head] = [("".join(words[start:end]), tag)]
        # A one-word modifier of a noun has no phrase of its own.
        keeps_phrase = not before_noun or labels == ["NP"]
        spans = [
            (i, j, label)
            for i, j, label in spans
            if i < start or j > end or (keeps_phrase and j - i == end - start)
        ]
    return replace_words(Sentence(words, tags, spans), pieces)


def _fragment(sentence: Sentence, rng: random.Random) -> Sentence:
    """Cut out a phrase that could be a heading, an instruction or an item of a list."""
    words, tags, spans = sentence
    phrases = [
        (start, end, label)
        for start, end, label in spans
        if end - start > 2
        and (label == "NP" or (label == "VP" and tags[start] in ("VB", "VBG", "TO")))
    ]
    if not phrases:
        return sentence
    start, end, label = rng.choice(phrases)
    inner = [(i - start, j - start, name) for i, j, name in spans if start <= i and j <= end]
    inner = inner[: inner.index((0, end - start, label)) + 1]
    words, tags = words[start:end], tags[start:end]
    if rng.random() < 0.6:
        words[0] = words[0][0].upper() + words[0][1:]
    ending = rng.choice([[], [], [], ["."], ["."], [";"], [";", "and"], [";", "or"], [":"]])
    words += ending
    tags += [_ENDING_TAGS[word] for word in ending]
    if label == "VP":
        inner.append((0, len(words), "S"))
    else:
        inner[-1] = (0, len(words), "NP")
    return Sentence(words, tags, inner)


def _lead_in(sentence: Sentence, rng: random.Random) -> Sentence:
    """Break off where a list could follow, as laws do: "The Minister may :"."""
    words, tags, spans = sentence
    cuts = [cut for cut in range(3, len(words) - 2) if tags[cut - 1] in _LEAD_IN_TAGS]
    if not cuts or not spans or spans[-1][:2] != (0, len(words)):
        return sentence
    cut = rng.choice(cuts)
    ending = rng.choice([[], [":"], ["-"], ["--"]])
    kept = [(start, min(end, cut), label) for start, end, label in spans[:-1] if start < cut]
    kept.append((0, cut + len(ending), spans[-1][2]))
    return Sentence(words[:cut] + ending, tags[:cut] + [":"] * len(ending), kept)


def restyled(sentence: Sentence, rng: random.Random) -> Sentence:
    """Now and then, change the casing and the ending, or make a list item of the sentence."""
    draw = rng.random()
    if draw < 0.07:
        sentence = (_fragment if draw < 0.05 else _lead_in)(sentence, rng)
    if len(sentence.words) > 2 and sentence.words[-1] == "." and rng.random() < 0.09:
        ending = rng.choice([[], [], [], [], [(";", ":")], [(":", ":")]])
        pieces = [[pair] for pair in zip(sentence.words[:-1], sentence.tags, strict=False)]
        sentence = replace_words(sentence, [*pieces, ending])
    sentence = sentence._replace(words=_recased(sentence, rng))
    return _as_list_item(sentence, rng) if rng.random() < 0.02 else sentence


def _recased(sentence: Sentence, rng: random.Random) -> list[str]:
    words, tags, _ = sentence
    draw = rng.random()
    if draw < 0.17:
        return [word.lower() for word in words]
    if draw < 0.20:
        return [word.upper() for word in words]
    if draw < 0.32 and not tags[0].startswith("NNP") and words[0] != "I":
        return [words[0].lower(), *words[1:]]
    if draw > 0.96 and len(words) <= 12:
        return [
            word if tag in _UNCAPITALISED_TAGS else word[0].upper() + word[1:]
            for word, tag in zip(words, tags, strict=True)
        ]
    return words


def _as_list_item(sentence: Sentence, rng: random.Random) -> Sentence:
    mark = rng.choice(_LIST_MARKS)
    words, tags = rng.choice(
        [
            (["(", mark, ")"], ["-LRB-", "LS", "-RRB-"]),
            (["(", mark, ")"], ["-LRB-", "LS", "-RRB-"]),
            ([mark, ")"], ["LS", "-RRB-"]),
            ([mark, "."], ["LS", "."]),
            ([rng.choice(["•", "*", "-", "2.1", "3.2.1"])], ["LS"]),
        ]
    )
    shift = len(words)
    spans = [(i + shift, j + shift, label) for i, j, label in sentence.spans]
    if spans:
        start, end, label = spans.pop()
        spans = [(0, shift, "LST"), *spans, (0 if start == shift else start, end, label)]
    return Sentence(words + sentence.words, tags + sentence.tags, spans)
