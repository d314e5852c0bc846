"""The results as Markdown tables, or as JSON."""

from __future__ import annotations

import json
import platform
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarking.contest import Result
from benchmarking.headlines import Figure
from benchmarking.job import Job
from benchmarking.runner import COMMAND


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, Python {platform.python_version()}"


@dataclass
class Report:
    sizes: Sequence[int]
    machine: str = field(default_factory=describe_machine)
    results: list[Result] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    # Each peer or job that was left out, and what it needs.
    absent: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def as_json(self) -> str:
        results = [
            {
                "job": job,
                "lines": lines,
                "program": program,
                **timing._asdict(),
                "agreement": agreement and agreement._asdict(),
            }
            for job, lines, program, timing, agreement in self.results
        ]
        figures = [figure._asdict() for figure in self.figures]
        return json.dumps({**vars(self), "results": results, "figures": figures}, indent=1)

    def markdown(self, groups: Mapping[str, Sequence[Job]]) -> Iterator[str]:
        yield f"Measured on {self.machine}."
        yield from (f"Left out: {name}, which needs {need}." for name, need in self.absent.items())
        if self.figures:
            yield f"\n### Headline figures, on {_lines(self.sizes[-1])}\n"
            rows = [[name, _number(value), unit] for name, value, unit in self.figures]
            yield from _table(["Figure", "Value", "Unit"], "lrl", rows)
        heading = ["Job", "Program", *map(_lines, self.sizes), "MB", "Output"]
        for title, jobs in groups.items():
            if rows := [row for job in jobs for row in self._rows(job)]:
                yield f"\n### {title}\n"
                yield from _table(heading, f"ll{'r' * len(self.sizes)}rl", rows)

    def _rows(self, job: Job) -> Iterator[list[str]]:
        results = {(r.program, r.lines): r for r in self.results if r.job == job.name}
        sizes = [job.nearest_size(size) for size in self.sizes]
        for program in dict.fromkeys(program for program, _ in results):
            cells = []
            for column, size in enumerate(sizes):
                # A size that stands for several is shown once, as near its own column as may be.
                nearest = min(self.sizes, key=lambda other: max(other / size, size / other))
                asked = self.sizes[column]
                repeated = asked != nearest and job.nearest_size(nearest) == size
                if repeated or (program, size) not in results:
                    cells.append("")
                    continue
                seconds = results[program, size].timing.cpu_seconds
                cell = f"{seconds:.2f}" if seconds >= 0.01 else f"{seconds:.3f}"
                if program != COMMAND:
                    cell += f" ({_number(seconds / results[COMMAND, size].timing.cpu_seconds)}×)"
                elif size != asked:
                    cell += f" for {size:,}"
                cells.append(cell)
            last = [result for result in results.values() if result.program == program][-1]
            verdict = last.agreement.description if last.agreement else ""
            name = f"`{job.name}`" if program == COMMAND else ""
            yield [name, program, *cells, f"{last.timing.megabytes:.0f}", verdict]


def _lines(count: int) -> str:
    return f"{count:,} line{'s' * (count > 1)}"


def _number(value: float) -> str:
    return f"{value:,.{2 if abs(value) < 2 else 1 if abs(value) < 20 else 0}f}"


def _table(heading: list[str], alignments: str, rows: list[list[str]]) -> Iterator[str]:
    rule = ["---" if alignment == "l" else "--:" for alignment in alignments]
    return (f"| {' | '.join(row)} |" for row in [heading, rule, *rows])
