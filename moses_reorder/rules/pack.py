"""A pack: named rules in order, and the loop that runs them within bounds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from moses_reorder.errors import InputError, UsageError, unknown_name
from moses_reorder.rules.passes import Conditions, Level, Pass, RuleFailure
from moses_reorder.rules.syntax import Line

if TYPE_CHECKING:
    from moses_reorder.rules.perl import ScriptPass

# Told of each change: the rule, the index of the line, and the line before and after.
Observer = Callable[["Rule", int, str, str], None]

MAX_ROUNDS = 1000
_ROUNDS_TOGETHER = 8
_MAX_GROWTH = 20


@dataclass(frozen=True)
class Example:
    line: Line
    before: str
    after: str


@dataclass(frozen=True)
class Rule:
    name: str
    line: Line
    passes: tuple[Pass, ...]
    comment: str = ""
    examples: tuple[Example, ...] = ()
    enabled: bool = True
    # Whether it only changes brackets, as groundwork for later rules.
    regroups: bool = False

    def __str__(self) -> str:
        return f"rule '{self.name}' ({self.line.file}:{self.line.number})"


@dataclass(frozen=True)
class Repeat:
    """Rules that run in turn until nothing changes, or at most `times` if that is given."""

    rules: tuple[Rule, ...]
    times: int | None = None


Step = Rule | Repeat


@dataclass(frozen=True)
class Pack:
    name: str
    steps: tuple[Step, ...] = ()
    # None if the rules neither say nor show what they are for.
    level: Level | None = None
    labels: frozenset[str] = frozenset()
    examples: tuple[Example, ...] = ()
    comment: str = ""
    # The text of the pack's own file, then of each that it includes.
    sources: dict[str, str] = field(default_factory=dict)
    # The one pass of a pack that is a Perl script.
    script: ScriptPass | None = None

    @property
    def rules(self) -> list[Rule]:
        return [rule for step in self.steps for rule in _rules_of(step)]

    @property
    def passes(self) -> list[Pass]:
        return [each for rule in self.rules if rule.enabled for each in rule.passes]

    @property
    def has_perl(self) -> bool:
        return any(each.is_perl for each in self.passes)

    @property
    def keeps_state(self) -> bool:
        return self.script is not None and self.script.keeps_state

    @property
    def word_rules(self) -> list[Rule]:
        """The enabled rules whose work shows in the words."""
        return [rule for rule in self.rules if rule.enabled and not rule.regroups]

    @property
    def digest(self) -> str:
        import hashlib

        switches = " ".join(rule.name for rule in self.rules if rule.enabled)
        text = "\0".join([*self.sources.values(), switches])
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def switch(self, enable: Iterable[str] = (), disable: Iterable[str] = ()) -> Pack:
        """A copy with some rules turned on and others off."""
        on, off = ({name.lower() for name in names} for names in (enable, disable))
        known = [rule.name for rule in self.rules]
        for name in sorted((on | off).difference(known)):
            raise UsageError(f"in {self.name}: {unknown_name('rule', name, known)}")
        for name in sorted(on & off):
            raise UsageError(f"the rule '{name}' cannot be both enabled and disabled")

        def switched(rule: Rule) -> Rule:
            return replace(rule, enabled=(rule.enabled or rule.name in on) and rule.name not in off)

        steps = [
            switched(step)
            if isinstance(step, Rule)
            else replace(step, rules=tuple(map(switched, step.rules)))
            for step in self.steps
        ]
        return replace(self, steps=tuple(steps))

    def only(self, name: str) -> Pack:
        """A copy in which one rule runs, with the groundwork that it may need."""
        others = [rule.name for rule in self.rules if rule.name != name and not rule.regroups]
        return self.switch([name], others)

    def apply(
        self, lines: Sequence[str], conditions: Conditions, observer: Observer | None = None
    ) -> list[str]:
        """Run every enabled rule over the lines. Empty bracketed strings are left alone."""
        run = _Run(list(lines), conditions, observer)
        is_text = conditions.level == "text"
        everything = [index for index, line in enumerate(lines) if line or is_text]
        for step in self.steps:
            rules = [rule for rule in _rules_of(step) if rule.enabled]
            if isinstance(step, Repeat):
                run.repeat(rules, everything, step.times)
            else:
                run.once(rules, everything)
        return run.lines


def _rules_of(step: Step) -> tuple[Rule, ...]:
    return step.rules if isinstance(step, Repeat) else (step,)


def _shared_text(rules: Sequence[Rule]) -> list[str]:
    """Text without which none of the rules can change a line."""
    needs = [each.required for rule in rules for each in rule.passes]
    return [text for first in needs[:1] for text in first if all(text in need for need in needs)]


class _Run:
    def __init__(self, lines: list[str], conditions: Conditions, observer: Observer | None) -> None:
        self.lines, self._conditions, self._observer = lines, conditions, observer
        self._original = list(lines)
        # Required text for which the present group has already chosen its lines.
        self._checked: list[str] = []

    def repeat(self, rules: Sequence[Rule], indices: list[int], times: int | None) -> None:
        rounds = times or MAX_ROUNDS
        together = min(rounds, _ROUNDS_TOGETHER)
        self._checked = _shared_text(rules)
        # Python finds text fastest if it ends in a rare character.
        indices = self._holding([text.rstrip(" (") for text in self._checked[:2]], indices)
        changers = self._rounds(rules, indices, together)
        # One at a time from here, so that a loop is found without running a whole batch round it.
        for index in sorted(changers):
            still = self._rounds(rules, [index], rounds - together)
            if still and times is None:
                problem = f"loops: the line still changes after {MAX_ROUNDS} rounds"
                raise InputError(f"{still[index]} {problem}", index + 1)
        self._checked = []

    def _rounds(self, rules: Sequence[Rule], indices: list[int], count: int) -> dict[int, Rule]:
        changers: dict[int, Rule] = {}
        for _ in range(count):
            before = {index: self.lines[index] for index in indices}
            changers = self.once(rules, indices)
            changers = {i: rule for i, rule in changers.items() if self.lines[i] != before[i]}
            indices = sorted(changers)
            if not indices:
                break
            for index in indices:
                if len(self.lines[index]) > _MAX_GROWTH * len(self._original[index]) + 1000:
                    problem = "loops: the line grows with every round"
                    raise InputError(f"{changers[index]} {problem}", index + 1)
        return changers

    def once(self, rules: Sequence[Rule], indices: list[int]) -> dict[int, Rule]:
        """Run each rule once, and return the last rule that changed each line."""
        changers = {}
        for rule in rules:
            for each_pass in rule.passes:
                for index, after in self._changes(rule, each_pass, indices):
                    if self._observer:
                        self._observer(rule, index, self.lines[index], after)
                    self.lines[index], changers[index] = after, rule
        return changers

    def _changes(self, rule: Rule, each_pass: Pass, indices: list[int]) -> list[tuple[int, str]]:
        lines = self.lines
        indices = self._holding([t for t in each_pass.required if t not in self._checked], indices)
        results = self._apply(rule, each_pass, indices) if indices else []
        return [(i, new) for i, new in zip(indices, results, strict=True) if new != lines[i]]

    def _holding(self, texts: Sequence[str], indices: list[int]) -> list[int]:
        lines = self.lines
        for text in () if self._conditions.level == "text" else texts:
            indices = [index for index in indices if text in lines[index]]
        return indices

    def _apply(self, rule: Rule, each_pass: Pass, indices: list[int]) -> list[str]:
        try:
            return each_pass.apply([self.lines[index] for index in indices], self._conditions)
        except (TimeoutError, MemoryError):
            if len(indices) > 1:
                return [self._apply(rule, each_pass, [index])[0] for index in indices]
            problem = "backtracks without end; make its runs and optional parts more specific"
            raise InputError(f"{rule} {problem}", indices[0] + 1) from None
        except RuleFailure as error:
            line = error.line and indices[error.line - 1] + 1
            raise InputError(f"{rule} {error.message}", line) from None
