"""One job at one size: the times of its command and rivals, and whether their outputs agree."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from benchmarking.job import Check, Job, Rival
from benchmarking.peers import lack
from benchmarking.runner import COMMAND, Runner, Timing

# Below this many items, a share says nothing.
_FEWEST_FOR_A_SHARE = 100


class Agreement(NamedTuple):
    holds: bool
    description: str


class Result(NamedTuple):
    job: str
    lines: int
    program: str
    timing: Timing
    agreement: Agreement | None


def compare(ours: bytes, theirs: bytes, check: Check) -> Agreement:
    flags = "".join(f" with `{flag}`" for flag in check.flags)
    expected, found = check.view(ours), check.view(theirs)
    if expected == found and (found or ours == theirs):
        return Agreement(True, f"same {'bytes' if ours == theirs else check.unit}{flags}")
    if check.unit == "counts":
        shared = (Counter(expected) & Counter(found)).total()
    elif len(expected) == len(found):
        shared = sum(map(bytes.__eq__, expected, found))
    else:
        return Agreement(False, f"another number of {check.unit}{flags}")
    total = max(len(expected), len(found), 1)
    if check.least_share == 1:
        return Agreement(False, f"{check.unit} that differ{flags}: {total - shared:,}")
    holds = shared / total >= check.least_share or total < _FEWEST_FOR_A_SHARE
    # Rounded down, so that only equal outputs show 100%.
    return Agreement(holds, f"{1000 * shared // total / 10}% of {check.unit}{flags}")


def contest(runner: Runner, job: Job, size: int) -> list[Result]:
    command = runner.run(job, size)
    results = [Result(job.name, size, COMMAND, command.timing, None)]
    for rival in job.rivals:
        if lack(rival.name):
            continue
        run, reference = runner.run(job, size, rival), command
        if rival.check.flags:
            flagged = Rival(" ".join(rival.check.flags), job.command + rival.check.flags)
            reference = runner.run(job, size, flagged, timed=False)
        agreement = compare(reference.output.read_bytes(), run.output.read_bytes(), rival.check)
        results.append(Result(job.name, size, rival.name, run.timing, agreement))
    return results
