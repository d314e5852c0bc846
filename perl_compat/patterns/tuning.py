"""Rewrites that keep a pattern's meaning and stand in for parts of Perl's optimiser."""

from __future__ import annotations

from copy import copy

from perl_compat.patterns import tree
from perl_compat.patterns.charsets import set_of
from perl_compat.patterns.folding import first_letters, fold_text, splits_after_first
from perl_compat.patterns.measure import Measures
from perl_compat.patterns.tree import Folding, Node, Place

_FEW_WORDS = 8
_TRIE_DEPTH = 5
_PROSE = set_of("e ").outline()


def tuned(measures: Measures) -> tree.Pattern:
    pattern = measures.pattern
    root = _with_tries(pattern.root)
    opening = first_item(root)
    if isinstance(opening, tree.Repeat) and opening.most is None:
        root = _with_quick_start(root, opening, measures)
    return tree.Pattern(root, pattern.names)


def first_item(node: Node) -> Node:
    while isinstance(node, (tree.Sequence, tree.Group)) and node.children:
        node = node.children[0]
    return node


def _with_quick_start(root: Node, opening: tree.Repeat, measures: Measures) -> Node:
    body, (first, *rest) = opening.body, tree.parts(root)
    if isinstance(body, tree.Chars) and body.chars.outline() & _PROSE == _PROSE:
        if measures.can_be_empty() or measures.pattern.has(tree.Reference, tree.Verb) or not rest:
            return root
        # If .*x fails at the start of a run, it fails all along it. Trying takes quadratic time.
        run_start = tree.Alternation([tree.Anchor(Place.POS), tree.Look(body, True, True)])
        return tree.sequence([run_start, root])
    if opening is first and opening.least and isinstance(body, (tree.Text, tree.Chars)):
        # `re` scans ahead for the first character of xx*, and not for that of x+.
        return tree.sequence(
            [body, tree.Repeat(body, opening.least - 1, None, opening.lazy), *rest]
        )
    return root


def _with_tries(node: Node) -> Node:
    """Both engines try the words of a long list one by one."""
    if type(node) is tree.Alternation and len(node.items) > _FEW_WORDS:
        texts = [item for item in node.items if isinstance(item, tree.Text)]
        if len(texts) == len(node.items) and len({text.folding for text in texts}) == 1:
            words = dict.fromkeys(fold_text(text.text, text.folding) for text in texts)
            return _trie(list(words), texts[0].folding, _TRIE_DEPTH)
    if isinstance(node, tree.Series):
        return type(node)(map(_with_tries, node.items))
    if isinstance(node, tree.Wrapper):
        node = copy(node)
        node.body = _with_tries(node.body)
    return node


def _trie(words: list[str], folding: Folding, depth: int) -> Node:
    """Only a word and its prefixes can match at one place, so only they must keep their order."""
    if len(words) <= _FEW_WORDS or not depth:
        return tree.alternation([tree.Text(word, folding) for word in words])
    if "" in words:
        at = words.index("")
        sides = filter(None, (words[:at], [""], words[at + 1 :]))
        return tree.Alternation(_trie(side, folding, depth) for side in sides)
    families: dict[str, list[str]] = {}
    for word in words:
        families.setdefault(word[0], []).append(word)
    branches = []
    for letter, family in families.items():
        if all(splits_after_first(word, folding) for word in family):
            tails = _trie([word[1:] for word in family], folding, depth - 1)
            branches.append(tree.Sequence([tree.Text(letter, folding), tails]))
        else:
            gate = tree.Look(tree.Chars(first_letters(letter, folding)), False, False)
            branches.append(tree.Sequence([gate, _trie(family, folding, 0)]))
    return tree.Alternation(branches)
