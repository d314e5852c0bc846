"""The options of scripts/benchmark, and the run that they describe."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import filter as matching
from pathlib import Path

from benchmarking import headlines
from benchmarking.contest import contest
from benchmarking.headlines import MEMORY_FROM_TEXT, TRIALS, TWO_CORES
from benchmarking.inputs import DATA
from benchmarking.job import BenchmarkError, Job
from benchmarking.peers import lack
from benchmarking.report import Report
from benchmarking.rule_jobs import RULE_JOBS
from benchmarking.runner import Repeats, Runner
from benchmarking.text_jobs import TEXT_JOBS
from benchmarking.tool_jobs import TOOL_JOBS
from moses_reorder.errors import MosesReorderError, unknown_name
from moses_reorder.files import write_lines
from moses_reorder.options import positive_integer

GROUPS = {"Reordering and Perl": RULE_JOBS, "Text filters": TEXT_JOBS, "Other commands": TOOL_JOBS}
JOBS = {job.name: job for jobs in GROUPS.values() for job in jobs}

_DESCRIPTION = """\
Time every command and its API beside each peer that is installed, check that their outputs agree,
and print Markdown tables. The status is 1 if a program fails or an output is wrong.
docs/speed.md gives the method, and how to install the peers.

examples:
  scripts/benchmark --work work --json speed.json > speed.md
  scripts/benchmark tokenize 'reorder * from *' latency --sizes 1000
"""


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    every_name = [*JOBS, *TRIALS]
    if arguments.list:
        print(*every_name, sep="\n")
        return 0
    for pattern in arguments.jobs:
        if not matching(every_name, pattern):
            parser.error(unknown_name("job", pattern, every_name))
    chosen = {name for pattern in arguments.jobs or ["*"] for name in matching(every_name, pattern)}
    if MEMORY_FROM_TEXT not in arguments.jobs:
        chosen.discard(MEMORY_FROM_TEXT)
    if not DATA.is_dir() or sys.platform != "linux":
        parser.error(f"needs Linux, and the corpora in {DATA}")
    if arguments.json and not os.access(arguments.json.parent, os.W_OK):
        parser.error(f"cannot write in {arguments.json.parent}")

    report = Report(sorted(set(arguments.sizes)))
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        repeats = Repeats(arguments.repeat, arguments.repeat_for)
        work = (arguments.work or Path(scratch, "work")).resolve()
        runner = Runner(work, Path(scratch), JOBS.values(), repeats)
        try:
            _run([name for name in every_name if name in chosen], runner, report)
        except KeyboardInterrupt:
            report.failures.append("interrupted")
    print(*report.markdown(GROUPS), sep="\n")
    if arguments.json:
        write_lines(arguments.json, [report.as_json()])
    for failure in report.failures:
        print(f"ERROR: {failure}", file=sys.stderr)
    return 1 if report.failures else 0


def _run(names: Sequence[str], runner: Runner, report: Report) -> None:
    @contextmanager
    def going_on_after_failure(name: str) -> Iterator[None]:
        try:
            yield
        except (BenchmarkError, MosesReorderError, OSError) as error:
            report.failures.append(f"{name}: {error}")

    for name in filter(JOBS.__contains__, names):
        with going_on_after_failure(name):
            _run_job(JOBS[name], runner, report)
    with going_on_after_failure("headline figures"):
        report.figures += headlines.from_results(runner, report.results, report.sizes[-1])
    for name in filter(TRIALS.__contains__, names):
        if name == TWO_CORES and len(runner.cores) < 2:
            report.absent[name] = "a second core"
            continue
        with going_on_after_failure(name):
            report.figures += TRIALS[name](runner, report.sizes[-1])


def _run_job(job: Job, runner: Runner, report: Report) -> None:
    report.absent |= {rival.name: need for rival in job.rivals if (need := lack(rival.name))}
    for script in filter(os.path.isabs, job.reads):
        if not os.path.exists(script):
            report.absent[job.name] = "that script"
            return
    for size in dict.fromkeys(map(job.nearest_size, report.sizes)):
        for result in contest(runner, job, size):
            report.results.append(result)
            if result.agreement and not result.agreement.holds:
                problem = f"{result.program} disagrees ({result.agreement.description})"
                report.failures.append(f"{job.name} on {size:,} lines: {problem}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=_DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "jobs",
        nargs="*",
        metavar="JOB",
        help=f"names or patterns (default: '*'); the slow '{MEMORY_FROM_TEXT}' runs only if named",
    )
    add("--list", action="store_true", help="print the jobs' names")
    add(
        "--sizes",
        nargs="+",
        type=positive_integer,
        default=[1, 1000, 100_000],
        metavar="LINES",
        help="(default: 1 1000 100000)",
    )
    add(
        "--repeat",
        type=positive_integer,
        default=Repeats.most,
        metavar="N",
        help="take the least of up to N runs (default: %(default)s)",
    )
    add(
        "--repeat-for",
        type=float,
        default=Repeats.seconds,
        metavar="SECONDS",
        help="but stop repeating a program after this much CPU time (default: %(default)s)",
    )
    add("--work", type=Path, metavar="FOLDER", help="keep the prepared inputs here, for next time")
    add("--json", type=Path, metavar="FILE", help="also write every figure here")
    return parser
