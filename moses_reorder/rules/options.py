"""The command-line options that choose rules."""

from __future__ import annotations

from argparse import ArgumentParser


def add_rule_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        required=True,
        metavar="PACK_OR_FILE",
        help="a pack, a rule file or a Perl script",
    )
    add_switch_options(parser)


def add_switch_options(parser: ArgumentParser) -> None:
    for flag, state in (("--enable", "on"), ("--disable", "off")):
        parser.add_argument(
            flag,
            action="extend",
            type=lambda names: names.split(","),
            default=[],
            metavar="RULE",
            help=f"turn a rule {state}; may be repeated",
        )
