"""`rules list`, `rules show` and `rules test`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from moses_reorder import plugins
from moses_reorder.cli.report import format_table
from moses_reorder.errors import MosesReorderError, UsageError
from moses_reorder.examples import run_examples
from moses_reorder.reorder import Reorderer
from moses_reorder.rules.options import add_switch_options
from moses_reorder.rules.pack import Pack, Repeat, Rule
from moses_reorder.rules.reader import load_pack


class ListRules(plugins.Command):
    """List the installed packs, or the rules of one pack or file.

    Examples:
      moses-reorder rules list
      moses-reorder rules list en-af
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        _add_pack_argument(parser)

    def run(self, arguments: Namespace) -> None:
        if name := arguments.pack or arguments.rules:
            rules = load_pack(name).rules
            rows = [[rule.name, "on" if rule.enabled else "off", rule.comment] for rule in rules]
        else:
            packs = map(load_pack, plugins.names("pack"))
            rows = [[pack.name, f"{len(pack.rules)} rules", pack.comment] for pack in packs]
        print(format_table(rows, left_columns=3))


class ShowRules(plugins.Command):
    """Print a pack's rules, or the regex passes that they compile to.

    Example:
      moses-reorder rules show en-nso-paper --regex
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        _add_pack_argument(parser)
        add_switch_options(parser)
        view = parser.add_mutually_exclusive_group()
        view.add_argument("--regex", action="store_true", help="print the passes, in their order")
        view.add_argument(
            "--signature",
            action="store_true",
            help="print one line that changes with the version, the rules and the model",
        )

    def run(self, arguments: Namespace) -> None:
        pack = _chosen_pack(arguments).switch(arguments.enable, arguments.disable)
        if arguments.signature:
            print(Reorderer(replace(pack, level="tags")).signature)
        elif arguments.regex:
            for step in pack.steps:
                if isinstance(step, Repeat):
                    print(f"repeat {step.times or ''}".rstrip())
                    for rule in step.rules:
                        _print_passes(rule, "    ")
                    print("end")
                else:
                    _print_passes(step, "")
        else:
            [own, *included] = pack.sources.items()
            print(own[1])
            for name, text in included:
                print(f"\n# ---- included: {name} ----\n{text}")


class TestRules(plugins.Command):
    """Run the examples in a pack or rule file.

    Example:
      moses-reorder rules test my.rules
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        _add_pack_argument(parser)

    def run(self, arguments: Namespace) -> None:
        pack = _chosen_pack(arguments)
        outcomes = list(run_examples(pack))
        failures = [outcome for outcome in outcomes if not outcome.passed]
        for rule, example, _, result, analysis in failures:
            print(f"{example.line.file}:{example.line.number}: {rule or 'the whole pack'}")
            print(f"  given:    {analysis}\n  expected: {example.after}\n  got:      {result}")
        if untested := [rule.name for rule in pack.rules if not (rule.examples or rule.regroups)]:
            print(f"rules with no example: {', '.join(untested)}")
        if not outcomes:
            raise MosesReorderError(f"{pack.name} has no 'example:' line to test")
        if failures:
            raise MosesReorderError(f"{len(failures)} of {len(outcomes)} examples failed")
        print(f"{len(outcomes)} of {len(outcomes)} examples passed")


def _add_pack_argument(parser: ArgumentParser) -> None:
    parser.add_argument("pack", nargs="?", metavar="PACK_OR_FILE", help="a pack's name, or a path")
    parser.add_argument("--rules", metavar="PACK_OR_FILE", help="the same, as for 'reorder'")


def _chosen_pack(arguments: Namespace) -> Pack:
    if not (name := arguments.pack or arguments.rules):
        raise UsageError(f"name a rule file or a pack: {', '.join(plugins.names('pack'))}")
    return load_pack(name)


def _print_passes(rule: Rule, indent: str) -> None:
    print(f"{indent}rule {rule.name}{'' if rule.enabled else '  (off)'}")
    for each_pass in rule.passes:
        for line in each_pass.describe():
            print(f"{indent}    {line}")
