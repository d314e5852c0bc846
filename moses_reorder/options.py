"""From command-line words to a filter, for the command line and for `chain` alike."""

from __future__ import annotations

import argparse
import re
import textwrap
from collections.abc import Sequence
from typing import NoReturn

from moses_reorder import plugins
from moses_reorder.errors import UsageError, unknown_name
from moses_reorder.files import STANDARD_STREAM
from moses_reorder.stream import LineFilter


class OptionParser(argparse.ArgumentParser):
    """A parser for one command, which raises instead of printing and exiting."""

    def __init__(self, name: str, documented: type) -> None:
        summary, _, rest = (documented.__doc__ or "").partition("\n")
        super().__init__(
            prog=f"moses-reorder {name.replace('.', ' ')}",
            description=f"{summary}\n{textwrap.dedent(rest)}".rstrip(),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            conflict_handler="resolve",
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see '{self.prog} --help'")


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def whole_number(text: str) -> int:
    return 0 if text == "0" else positive_integer(text)


def add_jobs_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        type=positive_integer,
        metavar="N",
        help="worker processes (default: all cores, if the input is large)",
    )


def add_output_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "-o",
        "--output",
        default=STANDARD_STREAM,
        metavar="FILE",
        help="write FILE, which may be .gz (default: stdout)",
    )


def split_name(words: Sequence[str], names: Sequence[str]) -> tuple[str, Sequence[str]]:
    """Take a name off the front of a command line: `rules list` is registered as `rules.list`."""
    for length in (2, 1):
        if (name := ".".join(words[:length])) in names:
            return name, words[length:]
    first = words[0] if words else ""
    group = [name.partition(".")[2] for name in names if name.startswith(f"{first}.")]
    if group:
        raise UsageError(f"'{first}' must be followed by one of: {', '.join(group)}")
    raise UsageError(unknown_name("command", first, {name.partition(".")[0] for name in names}))


def build_filter(name: str, words: Sequence[str]) -> tuple[LineFilter, argparse.Namespace]:
    """Make the named filter from its options, and return the parsed options with it."""
    filter_class: type[LineFilter] = plugins.load("filter", name)
    parser = OptionParser(name, filter_class)
    shared = parser.add_argument_group("options of every filter")
    shared.add_argument(
        "-b", dest="unbuffered", action="store_true", help="answer each line before the next"
    )
    add_jobs_option(shared)
    shared.add_argument(
        "-i",
        "--input",
        default=STANDARD_STREAM,
        metavar="FILE",
        help="read FILE, which may be .gz (default: stdin)",
    )
    add_output_option(shared)
    filter_class.add_arguments(parser)
    if all(action.option_strings for action in parser._actions):
        parser.add_argument(
            "input", nargs="?", default=argparse.SUPPRESS, metavar="FILE", help="the same as -i"
        )
    ignored: list[str] = []
    if filter_class.ignores_unknown_options:
        words, ignored = _without_unknown_flags(parser, words)
    arguments = parser.parse_args(words, argparse.Namespace(ignored_flags=ignored))
    return filter_class.from_arguments(arguments), arguments


def _without_unknown_flags(
    parser: argparse.ArgumentParser, words: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Set aside what Moses's scripts would ignore: argparse would read `-old` as `-o ld`."""
    kept: list[str] = []
    ignored: list[str] = []
    may_be_its_value = False
    for word in words:
        is_flag = word.startswith("-") and word != STANDARD_STREAM
        name = word[:2] if re.fullmatch(r"-j\d+", word) else word.partition("=")[0]
        unknown = is_flag and name not in parser._option_string_actions
        is_value = may_be_its_value and word.isdecimal()
        (ignored if unknown or is_value else kept).append(word)
        may_be_its_value = unknown
    return kept, ignored
