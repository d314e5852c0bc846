"""Perl's /i, spelt out as classes and alternatives.

`regex` folds differently: it pairs `i` with `İ` and `I` with `ı`, and it widens properties.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby

from perl_compat.patterns.charsets import CharSet, Ranges, from_hex, set_of, union
from perl_compat.patterns.tree import Chars, Folding, Node, Text, alternation, sequence

# Every character that has a case fold is in one of these; a test checks that against Perl.
_CASED_BLOCKS = from_hex(
    "41-587 10A0-10CD 13F8-13FD 1C80-1CBF 1E00-1FFC 2126-2183 24B6-24CF 2C00-2CF2 A640-A7F5 "
    "AB70-ABBF FB00-FB17 FF21-FF3A 10400-10595 10C80-10CB2 118A0-118BF 16E40-16E5F 1E900-1E921"
)
_SEPARATE_FOLDS = {"ß": "ſſ", "ẞ": "ſſ", "ﬅ": "ﬆ"}
_LONGEST_FOLD = 3
LONGEST_OVERLAP = 24


def fold(character: str, folding: Folding) -> str:
    if folding is Folding.NONE:
        return character
    if character.isascii():
        return character.lower()
    if folding is Folding.ASCII:
        return character
    folded = character.casefold()
    if folding is Folding.SEPARATE and any(map(str.isascii, folded)):
        return _SEPARATE_FOLDS.get(character, character)
    return folded


@cache
def _spellings(folding: Folding) -> dict[str, str]:
    """For each fold that several texts share, the single characters that have it."""
    table: dict[str, str] = {}
    for first, last in from_hex("41-5A") if folding is Folding.ASCII else _CASED_BLOCKS:
        for character in map(chr, range(first, last + 1)):
            folded = fold(character, folding)
            if folded != character:
                table[folded] = table.get(folded, folded if len(folded) == 1 else "") + character
    return table


def with_other_cases(ranges: Ranges, folding: Folding) -> CharSet:
    if folding is Folding.NONE:
        return CharSet(ranges)
    touched = (
        spellings
        for spellings in _spellings(folding).values()
        if any(first <= code <= last for code in map(ord, spellings) for first, last in ranges)
    )
    return union([CharSet(ranges), set_of("".join(touched))])


def join_texts(items: Iterable[Node]) -> list[Node]:
    """Join neighbouring texts, since a fold such as `ß` for `ss` can span them."""
    joined: list[Node] = []
    for folding, run in groupby(items, _folding_of):
        if folding is None:
            joined += run
        else:
            texts = [node for node in run if isinstance(node, Text)]
            joined.append(Text("".join(node.text for node in texts), folding))
            joined[-1].column = texts[0].column
    return joined


def _folding_of(node: Node) -> Folding | None:
    return node.folding if isinstance(node, Text) else None


def fold_text(text: str, folding: Folding) -> str:
    return "".join(fold(character, folding) for character in text)


def splits_after_first(folded: str, folding: Folding) -> bool:
    """Whether no one character's fold spans its first two letters."""
    return folding is Folding.NONE or not _spans(folded, 1, _spellings(folding))


def first_letters(letter: str, folding: Folding) -> CharSet:
    """The characters whose fold starts with `letter`."""
    table = _spellings(folding)
    return set_of(letter + "".join(table[folded] for folded in table if folded[0] == letter))


def has_long_overlap(node: Node) -> bool:
    """Whether it has a run such as `ssss`, with too many spellings (`ßß`, `sßs`) to write out."""
    if not isinstance(node, Text) or node.folding in (Folding.NONE, Folding.ASCII):
        return False
    folded = node.text.casefold()
    return any(letter * (LONGEST_OVERLAP + 1) in folded for letter in "sf")


def spell_out(text: Text) -> Node:
    """The same text with no folding left."""
    return text if text.folding is Folding.NONE else _spell_text(text.text, text.folding)


@lru_cache(maxsize=1 << 16)
def _spell_text(text: str, folding: Folding) -> Node:
    return _spell(fold_text(text, folding), _spellings(folding))


def _spell(folded: str, table: dict[str, str]) -> Node:
    """Cut the text wherever no one character's fold spans the cut, and spell each piece."""
    pieces: list[Node] = []
    start = 0
    for cut in range(1, len(folded) + 1):
        if not _spans(folded, cut, table):
            pieces.append(_spell_piece(folded[start:cut], table))
            start = cut
    return sequence(join_texts(pieces))


def _spell_piece(folded: str, table: dict[str, str]) -> Node:
    if len(folded) == 1:
        return Chars(set_of(table[folded])) if folded in table else Text(folded)
    # Halving keeps a run of overlapping folds, such as "ssss", quadratic in size.
    middle = len(folded) // 2
    ways = [sequence([_spell(folded[:middle], table), _spell(folded[middle:], table)])]
    for start, end in _spans(folded, middle, table):
        one = Chars(set_of(table[folded[start:end]]))
        ways.append(sequence([_spell(folded[:start], table), one, _spell(folded[end:], table)]))
    return alternation(ways)


def _spans(folded: str, cut: int, table: dict[str, str]) -> list[tuple[int, int]]:
    return [
        (start, end)
        for start in range(max(cut - _LONGEST_FOLD + 1, 0), cut)
        for end in range(cut + 1, min(start + _LONGEST_FOLD, len(folded)) + 1)
        if folded[start:end] in table
    ]
