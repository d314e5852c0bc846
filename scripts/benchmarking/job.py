"""What a benchmark job is: a command, its API call and its peers, all on the same input."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

Words = tuple[str, ...]
# Turns an output into the items that are compared.
View = Callable[[bytes], list[bytes]]


class BenchmarkError(Exception):
    """A program failed, or an input cannot be made."""


def lines(output: bytes) -> list[bytes]:
    return output.split(b"\n")


class Check(NamedTuple):
    """What share of two outputs' items must be the same."""

    unit: str = "lines"
    least_share: float = 1.0
    view: View = lines
    # Added to our command for the comparison, but not for the timing.
    flags: Words = ()


class Rival(NamedTuple):
    """Something that does a job's work in another way: a peer, or our own API."""

    name: str
    words: Words
    check: Check = Check()
    # If it cannot read the job's own standard input.
    stdin: str | None = None


@dataclass(frozen=True)
class Job:
    """Programs run in the folder of one size's inputs, so files go by their bare names."""

    name: str
    command: Words
    rivals: tuple[Rival, ...] = ()
    stdin: str | None = None
    reads: Words = ()
    # The files that hold the result, if standard output does not.
    writes: Words = ()
    # The name under which the result is other jobs' input.
    makes: str | None = None
    fewest_lines: int = 1
    most_lines: int = sys.maxsize

    def nearest_size(self, size: int) -> int:
        return max(self.fewest_lines, min(size, self.most_lines))


API = "API"


def ours(arguments: str) -> Words:
    return (sys.executable, "-m", "moses_reorder", *shlex.split(arguments))


def filter_api(module: str, construction: str) -> Rival:
    """A user's program that runs one filter, such as `Tokenizer('en')`, over standard input."""
    program = (
        "from moses_reorder.files import read_lines, write_lines\n"
        f"from moses_reorder.{module} import {construction.partition('(')[0]}\n"
        f"write_lines('-', {construction}(read_lines('-')))"
    )
    return Rival(API, (sys.executable, "-c", program))


def call(module: str, function: str, *arguments: str) -> Words:
    """A fresh process that calls a function of this package."""
    program = f"from benchmarking.{module} import {function}; {function}(*{arguments!r})"
    return sys.executable, "-c", program


def api(function: str, *arguments: str, view: View = lines) -> Rival:
    return Rival(API, call("api_programs", function, *arguments), Check(view=view))
