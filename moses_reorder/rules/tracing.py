"""Word identity across Perl code, which sees and returns only plain words."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import count, product

from moses_reorder.formats import brackets
from moses_reorder.formats.brackets import Leaves
from moses_reorder.formats.escapes import hide_brackets, restore_brackets
from moses_reorder.formats.penn import UNKNOWN
from moses_reorder.formats.sentence import MARKED_SPAN
from moses_reorder.rules.passes import RuleFailure
from moses_reorder.stream import map_lines

# From bracketed strings without identities to others, line for line.
Transform = Callable[[list[str]], list[str]]
_Key = Callable[[str], str]
_KEYS: list[_Key] = [restore_brackets, lambda word: restore_brackets(word).lower()]


def apply_traced(trees: list[str], transform: Transform, exact: bool) -> list[str]:
    """Transform bracketed strings, and give each word of the results its identity back."""
    plain = list(map(brackets.without_identities, trees))

    def restore(row: tuple[str, str, str]) -> str:
        tree, given, result = row
        return tree if result == given else trace(tree, result, exact, transform)

    return map_lines(restore, zip(trees, plain, transform(plain), strict=True))


def trace(tree: str, result: str, exact: bool, transform: Transform | None = None) -> str:
    """Put the identities of a tree's words into the result of transforming it.

    Copies of a word are told apart, if they must be, by transforming the tree again with each
    copy disguised. That counts only if the disguise changes nothing else.
    """
    before, after = brackets.split_leaves(tree), brackets.split_leaves(result)
    # Code that changes letter case has not made new words.
    fold = min(_KEYS, key=lambda key: len({*map(key, after.words)} - {*map(key, before.words)}))
    old_words, new_words = (list(map(fold, side.words)) for side in (before, after))
    repeated = {word for word, n in Counter(old_words).items() if n > 1}.intersection(new_words)
    origins = _origins(old_words, new_words)
    if repeated and (exact or MARKED_SPAN in repeated or brackets.segments_of(tree)):
        found = transform and _origins_by_disguise(before, after, repeated, fold, transform)
        if not found:
            raise RuleFailure("moves words that occur twice in this line, which cannot be traced")
        origins = found
    if len(old_words) == len(new_words):
        # A new word in the very place of one that has gone is that word, respelled.
        used = set(origins)
        origins = [i if at is None and i not in used else at for i, at in enumerate(origins)]
    leaves = [
        brackets.leaf(tag, word)
        if origin is None
        else brackets.leaf(
            before.tags[origin] if tag == UNKNOWN else tag, word, before.identities[origin]
        )
        for tag, word, origin in zip(after.tags, after.words, origins, strict=True)
    ]
    traced = brackets.join_leaves(after.frames, leaves)
    segments = brackets.segments_of(traced)
    crosses_a_wall = segments != sorted(segments)
    return tree if crosses_a_wall else traced


def _origins(old_words: list[str], new_words: list[str]) -> list[int | None]:
    """Where each new word was, taking the copies of a word from left to right."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place in reversed(range(len(old_words))):
        places[old_words[place]].append(place)
    return [
        (free.pop() if len(free) > 1 else free[0]) if (free := places.get(word)) else None
        for word in new_words
    ]


def _origins_by_disguise(
    before: Leaves, after: Leaves, repeated: set[str], fold: _Key, transform: Transform
) -> list[int | None] | None:
    old_words, new_words = (list(map(fold, side.words)) for side in (before, after))
    # A suffix suits code that looks at tags; other capitals suit code that ignores case.
    kinds = [_with_suffix, _with_other_capitals] if fold is restore_brackets else [_with_suffix]
    for disguises in kinds:
        supply = {word: (d for d in disguises(word) if d not in old_words) for word in repeated}
        words = [
            next(supply[word]) if word in repeated else spelled
            for word, spelled in zip(old_words, before.words, strict=True)
        ]
        tree = brackets.join_leaves(before.frames, map(brackets.leaf, before.tags, words))
        try:
            trial = brackets.split_leaves(transform([tree])[0])
        except RuleFailure:
            continue
        trial_words = list(map(fold, trial.words))
        origins = _origins(list(map(fold, words)), trial_words)
        undisguised = [
            word if origin is None else old_words[origin]
            for word, origin in zip(trial_words, origins, strict=True)
        ]
        if (trial.frames, trial.tags, undisguised) == (after.frames, after.tags, new_words):
            return origins
    return None


def _with_suffix(word: str) -> Iterator[str]:
    return (f"{hide_brackets(word)}zq{number}" for number in count())


def _with_other_capitals(word: str) -> Iterator[str]:
    if word.isalpha():
        yield from map("".join, product(*(sorted({c.lower(), c.upper()}) for c in word)))
    yield from _with_suffix(word)
