"""Options that several of Moses's scripts share."""

from __future__ import annotations

from argparse import ArgumentParser


def add_language(parser: ArgumentParser, default: str | None = "en") -> None:
    parser.add_argument(
        "-l",
        "--language",
        default=default,
        metavar="LANG",
        help="a code such as en, fr, af, nso, zu or ht" + (" (default: en)" if default else ""),
    )


def add_moses_exact(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--moses-exact",
        "-moses-exact",
        action="store_true",
        help="keep the Perl script's faults, for a model trained on its output",
    )


def add_unbuffered(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-unbuffered", "--unbuffered", "--b", action="store_true", help="the same as -b"
    )


def add_quiet(parser: ArgumentParser) -> None:
    parser.add_argument("-q", action="store_true", help="accepted; there is no banner to hide")
