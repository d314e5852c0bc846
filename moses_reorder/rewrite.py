"""Rules over plain text, for post-editing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from moses_reorder.errors import UsageError
from moses_reorder.files import Path
from moses_reorder.rules.options import add_rule_options
from moses_reorder.rules.pack import Pack
from moses_reorder.rules.passes import Conditions
from moses_reorder.rules.reader import load_pack
from moses_reorder.stream import LineFilter, Notes

_PLAIN_TEXT = Conditions("text")


class Rewriter(LineFilter):
    """Apply a rule file or a Perl script to plain text, as for post-editing.

    Example:
      moses-reorder rewrite --rules tidy.rules < output.af > edited.af
    """

    def __init__(
        self, rules: Path | Pack, *, enable: Iterable[str] = (), disable: Iterable[str] = ()
    ) -> None:
        self.pack = load_pack(rules).switch(enable, disable)
        if self.pack.level not in (None, "text"):
            raise UsageError(f"{self.pack.name} needs tags or trees: run it with 'reorder'")
        self.keeps_state = self.pack.keeps_state

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        return self.pack.apply(lines, _PLAIN_TEXT)

    def process_stream(self, batches: Iterator[list[str]], notes: Notes) -> Iterator[list[str]]:
        assert self.pack.script
        lines = ((None, line) for batch in batches for line in batch)
        return ([answer] for _, answer in self.pack.script.stream(lines, _PLAIN_TEXT))

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add_rule_options(parser)

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Rewriter:
        return cls(arguments.rules, enable=arguments.enable, disable=arguments.disable)
