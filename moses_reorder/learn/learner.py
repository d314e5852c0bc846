"""Greedy learning: take the best swap, check it on held-out pairs, apply it, and count again."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from moses_reorder.analysis import Source
from moses_reorder.errors import InputError, UsageError
from moses_reorder.evaluate.rule_stats import Effect, crossings_change
from moses_reorder.evaluate.translations import Translation, self_aligned, with_translations
from moses_reorder.explain.trace import Explanation, explain
from moses_reorder.files import Path
from moses_reorder.formats import brackets, tagged
from moses_reorder.formats.alignments import Link
from moses_reorder.formats.escapes import unescape
from moses_reorder.formats.penn import LABELS, TAGS
from moses_reorder.formats.sentence import Sentence
from moses_reorder.learn.search import Candidate, Tally
from moses_reorder.learn.swaps import CLASSES, Evidence, find_evidence, write_pattern
from moses_reorder.reorder import Reorderer
from moses_reorder.rules.pack import Pack
from moses_reorder.rules.passes import Conditions, Level
from moses_reorder.rules.reader import FORMAT, load_pack, parse_pack

DEFAULT_MAX_RULES = 30
_HOLD_OUT_EVERY = 10
_LEXICON_SIZE = 150
_PAIRS_FOR_A_POINT = 500
_LEAST_SCORE = 10
_TRIALS_FOR_A_RULE = 4
_EXAMPLES_TRIED = 20


class _Pair(NamedTuple):
    sentence: Sentence
    links: list[Link]
    targets: dict[str, list[int]]


def learn_rules(
    sources: Iterable[str],
    targets: Iterable[str],
    alignments: Iterable[str] | None = None,
    *,
    start: Path | Pack | None = None,
    max_rules: int = DEFAULT_MAX_RULES,
    jobs: int | None = 1,
) -> list[str]:
    """Learn from English lines and their translations; return the lines of a rule file.

    With alignments, both sides must be the tokens that were aligned.
    """
    learner = Learner(start)
    reader = Reorderer(learner.idle_pack, source="text" if alignments is None else "tokens")
    analysed = explain(reader, sources, jobs=jobs)
    if alignments is None:
        return learner.learn(self_aligned(analysed, targets), max_rules)
    return learner.learn(with_translations(analysed, targets, alignments), max_rules)


class Learner:
    """Learns rules to follow those of a starting pack: on trees, or on tags if it does."""

    def __init__(self, start: Path | Pack | None = None, include_as: str | None = None) -> None:
        self._start = load_pack(start) if start else None
        if self._start and (self._start.script or self._start.level == "text"):
            raise UsageError(f"{self._start.name} is not a file of rules for trees or tags")
        self._include = include_as or (self._start and self._start.name)
        self._level: Level = (self._start and self._start.level) or "tree"
        self._conditions = Conditions(self._level, exact_identity=True)
        # Gives the analysis that the rules will see, and changes nothing.
        self.idle_pack = Pack("no rules", level=self._level, labels=LABELS)
        self._pairs: list[_Pair] = []
        self._trees: list[str] = []

    def learn(
        self,
        corpus: Iterable[tuple[Explanation, Translation | None]],
        max_rules: int = DEFAULT_MAX_RULES,
        report: Callable[[str], None] = lambda status: None,
    ) -> list[str]:
        self._read(corpus)
        held_out = range(_HOLD_OUT_EVERY - 1, len(self._pairs), _HOLD_OUT_EVERY)
        if not held_out:
            raise InputError(
                f"only {len(self._pairs)} distinct pairs have word links to learn from"
            )
        training = [index for index in range(len(self._pairs)) if index not in held_out]
        report("counting swaps")
        evidence = _EvidenceStore(self._pairs, flat=self._level == "tags")
        evidence.refresh({index: self._trees[index] for index in training})

        classes = self._class_lines()
        lines: list[str] = []
        taken = {rule.name for rule in self._start.rules} if self._start else set()
        least_score = max(_LEAST_SCORE, len(training) / _PAIRS_FOR_A_POINT)
        learned = 0
        for _ in range(_TRIALS_FOR_A_RULE * max_rules):
            if learned == max_rules or not (candidate := evidence.tally.take_best(least_score)):
                break
            name, pattern = _name(candidate, taken), write_pattern(*candidate[1:])
            rule = replace(parse_pack([*classes, f"rule {name}", pattern]), level=self._level)
            check, checked, _ = self._try(rule, held_out)
            if check.helped <= check.hurt:
                continue
            effect, changed, helped = self._try(rule, training)
            if effect.helped <= effect.hurt:
                continue
            figures = f"helped {effect.helped}, hurt {effect.hurt}"
            figures += f"; held out: helped {check.helped}, hurt {check.hurt}"
            lines += ["", f"rule {name}    # {figures}", f"    {pattern}"]
            lines += [f"    example: {example}" for example in self._example(rule, helped)]
            for index, tree in (changed | checked).items():
                self._trees[index] = tree
            evidence.refresh(changed)
            taken.add(name)
            learned += 1
            report(f"rule {learned} of at most {max_rules}: {name}, {figures}")
        if not learned and not self._start:
            problem = f"no rule helps enough of these {len(self._pairs)} distinct pairs"
            raise InputError(f"{problem}; learning needs some thousands, in differing word order")
        return [
            f"# Learned from {len(training)} sentence pairs, checked on {len(held_out)} others.",
            "# A rule helped a sentence if fewer of its word links crossed afterwards.",
            f"format {FORMAT}",
            f"input {self._level}",
            *([f"include {self._include}"] if self._start else []),
            "",
            *classes,
            *lines,
        ]

    def _read(self, corpus: Iterable[tuple[Explanation, Translation | None]]) -> None:
        self._pairs = []
        # Repeated lines would make rules of boilerplate, and would leak into the held-out pairs.
        seen: set[str] = set()
        for explanation, translation in corpus:
            tree = explanation.tree
            if not translation or len(translation.links) < 2 or tree in seen:
                continue
            seen.add(tree)
            if not explanation.excuse and not brackets.too_large([tree]):
                targets = defaultdict(list)
                for source, target in sorted(translation.links):
                    targets[str(source)].append(target)
                self._pairs.append(
                    _Pair(Sentence.from_tree(tree), translation.links, dict(targets))
                )
        self._trees = [pair.sentence.bracket() for pair in self._pairs]
        if self._start:
            self._trees = self._start.apply(self._trees, self._conditions)

    def _class_lines(self) -> list[str]:
        return [
            f"class {name} = {labels}"
            for name, labels in CLASSES.items()
            if self._level == "tree" or TAGS.issuperset(labels.split())
        ]

    def _try(self, rule: Pack, indices: Sequence[int]) -> tuple[Effect, dict[int, str], list[int]]:
        """A rule's effect on some pairs, their changed trees, and those that it helped."""
        before = [self._trees[index] for index in indices]
        effect, changed, helped = Effect(), {}, []
        rows = zip(indices, before, rule.apply(before, self._conditions), strict=True)
        for index, old, new in rows:
            if new != old:
                change = crossings_change(self._pairs[index].links, _order(old), _order(new))
                effect.count(change)
                changed[index] = new
                helped += [index] * (change < 0)
        return effect, changed, helped

    def _example(self, rule: Pack, helped: list[int]) -> Iterator[str]:
        """A short sentence that the rule helped: as text, if it then fires with no other rule."""
        lengths = {index: len(self._pairs[index].sentence.words) for index in helped}
        chosen = sorted(helped, key=lambda index: abs(lengths[index] - 7))[:_EXAMPLES_TRIED]
        texts = [" ".join(self._pairs[index].sentence.words) for index in chosen]
        trees = [brackets.without_identities(self._trees[index]) for index in chosen]
        is_flat = self._level == "tags"
        attempts: list[tuple[Source, list[str]]] = [
            ("text", list(map(unescape, texts))),
            ("tagged", list(map(tagged.write_tagged, trees))) if is_flat else ("tree", trees),
        ]
        for source, sentences in attempts:
            sentences = [s.strip() for s in sentences if "=>" not in s and s.isprintable()]
            unchanged = Reorderer(self.idle_pack, source=source)(sentences)
            results = Reorderer(rule, source=source)(sentences)
            for sentence, old, new in zip(sentences, unchanged, results, strict=True):
                if new != old:
                    yield f"{sentence}  =>  {unescape(new)}"
                    return


class _EvidenceStore:
    """Each sentence's evidence, so that it can be taken back when the sentence changes."""

    def __init__(self, pairs: Sequence[_Pair], *, flat: bool) -> None:
        self.tally = Tally()
        self._pairs, self._flat = pairs, flat
        words = Counter(unescape(word).lower() for pair in pairs for word in pair.sentence.words)
        common = (word for word, _ in words.most_common(_LEXICON_SIZE))
        self._lexicon = {word for word in common if re.fullmatch(r"[a-z']+", word)}
        self._of_sentence: dict[int, list[Evidence]] = {}
        self._one_copy: dict[Evidence, Evidence] = {}

    def refresh(self, trees: dict[int, str]) -> None:
        removed: list[Evidence] = []
        added: list[Evidence] = []
        for index, tree in trees.items():
            found = find_evidence(tree, self._pairs[index].targets, self._lexicon, flat=self._flat)
            removed += self._of_sentence.get(index, [])
            self._of_sentence[index] = list(map(self._one_copy.setdefault, found, found))
            added += self._of_sentence[index]
        self.tally.update(removed, added)


def _order(tree: str) -> list[int]:
    return [int(identity) for _, _, identity in brackets.LEAF.findall(tree) if identity.isdecimal()]


def _name(candidate: Candidate, taken: set[str]) -> str:
    swap, slots = candidate.swap, dict(candidate.conditions)
    parts = [swap.parent, slots.get("first", swap.first), slots.get("second", swap.second)]
    text = " ".join(parts).replace("@any-", "").replace("_+", "rest").lower()
    stem = "-".join(re.findall(r"[a-z]+", text)) or "swap"
    numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 3))
    return next(name for name in [stem, *numbered] if name not in taken)
