"""What is known about values at each point of a script.

Code is generated several times. Each pass adds to `Knowledge` what later code does (what a loop
assigns, what a sub is given), and the first pass that learns nothing it had used is the result.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from perl_compat.generate.kinds import STALE
from perl_compat.syntax.nodes import Variable

Facts = dict[Hashable, int]

MATCH = "the last match"
"""Its fact has a bit for each operator that may have made it, and each block left since."""


class Knowledge:
    """Sets of bits that only grow, filed by topic and key."""

    def __init__(self) -> None:
        self.settled = False
        self._topics: defaultdict[Hashable, Facts] = defaultdict(dict)
        self._consulted: set[Hashable] = set()
        self._bits: Facts = {}
        self._variables: dict[Hashable, Variable] = {}

    def start_pass(self) -> None:
        self.settled = True
        self._consulted.clear()

    def get(self, topic: Hashable, key: Hashable = None) -> int:
        self._consulted.add((topic, key))
        return self._topics[topic].get(key, 0)

    def all(self, topic: Hashable) -> Facts:
        self._consulted.add(topic)
        return dict(self._topics[topic])

    def add(self, topic: Hashable, key: Hashable = None, bits: int = 1) -> None:
        facts = self._topics[topic]
        known = facts.get(key, 0)
        if bits & ~known:
            facts[key] = known | bits
            if topic in self._consulted or (topic, key) in self._consulted:
                self.settled = False

    def bit(self, key: Hashable) -> int:
        """A bit that stands for `key` in the fact about the last match."""
        return self._bits.setdefault(key, STALE << (len(self._bits) + 1))

    def variable(self, key: Hashable, sigil: str, name: str, lexical: bool = True) -> Variable:
        """A variable of the compiler's own, the same one in each pass."""
        return self._variables.setdefault(key, Variable(sigil, name, lexical))


class Flow:
    """The facts at the point that generation has reached, within one sub or the main program."""

    def __init__(self, knowledge: Knowledge, on_entry: Callable[[Hashable], int]) -> None:
        self.knowledge = knowledge
        self.facts: Facts = {}
        self.reachable = True
        self.regions: list[Hashable] = []
        """What is open around this point and takes note of assignments."""
        self.match_regions_from = 0
        self._on_entry = on_entry

    def peek(self, key: Hashable) -> int:
        return self.facts[key] if key in self.facts else self._on_entry(key)

    def read(self, key: Hashable) -> int:
        bits = self.peek(key)
        if bits & STALE:
            self.knowledge.add("keeps state")
        return bits & ~STALE

    def write(self, key: Hashable, bits: int, surely: bool = True) -> None:
        self.facts[key] = bits if surely else bits | self.peek(key)
        self.knowledge.add("ever", key, bits)
        for region in self.regions[self.match_regions_from if key is MATCH else 0 :]:
            self.knowledge.add(("writes", region), key, bits)

    def writes(self, region: Hashable) -> Facts:
        return self.knowledge.all(("writes", region))

    @contextmanager
    def watching(self, region: Hashable) -> Iterator[None]:
        self.regions.append(region)
        yield
        self.regions.pop()

    @contextmanager
    def repeated(self, region: Hashable, mark: int = 0) -> Iterator[None]:
        """Code that runs any number of times, and may be left at any point."""
        for key, bits in self.writes(region).items():
            self.facts[key] = self.peek(key) | bits | mark
        head = self.snapshot()
        with self.watching(region):
            yield
        self.restore(head)

    def snapshot(self) -> tuple[Facts, bool]:
        return dict(self.facts), self.reachable

    def restore(self, state: tuple[Facts, bool]) -> None:
        self.facts, self.reachable = dict(state[0]), state[1]

    def merge(self, state: tuple[Facts, bool]) -> None:
        """Join another path to this one."""
        facts, reachable = state
        if not self.reachable:
            self.restore(state)
        elif reachable:
            for key in {**facts, **self.facts}:
                other = facts[key] if key in facts else self._on_entry(key)
                self.facts[key] = self.peek(key) | other
