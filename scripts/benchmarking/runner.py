"""Runs programs in fresh processes, each only once, and makes their inputs when first needed."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarking import stopwatch
from benchmarking.inputs import RECIPES
from benchmarking.job import BenchmarkError, Job, Rival
from benchmarking.peers import environment
from moses_reorder.files import open_output, write_lines

COMMAND = "command"


class Timing(NamedTuple):
    """CPU time includes child processes, and the memory is the largest process's."""

    cpu_seconds: float
    wall_seconds: float
    megabytes: float


class Run(NamedTuple):
    timing: Timing
    output: Path


@dataclass(frozen=True)
class Repeats:
    """A program runs again until it has run `most` times, or for `seconds` in all."""

    most: int = 3
    seconds: float = 1.5


class Runner:
    def __init__(self, work: Path, outputs: Path, jobs: Iterable[Job], repeats: Repeats) -> None:
        self._work, self._outputs, self._repeats = work.absolute(), outputs, repeats
        self._makers = {job.makes: job for job in jobs if job.makes}
        self._runs: dict[object, Run] = {}
        self.cores = sorted(os.sched_getaffinity(0), reverse=True)

    def fetch(self, size: int, name: str) -> Path:
        """The path of an input. `../SIZE/NAME` is one of another size."""
        path = Path(os.path.normpath(self._work / str(size) / name))
        if not path.exists():
            size, name = int(path.parent.name), path.name
            path.parent.mkdir(parents=True, exist_ok=True)
            if name in self._makers:
                self.run(self._makers[name], size)
            else:
                write_lines(path, RECIPES[name](partial(self.fetch, size), size))
        return path

    def run(
        self, job: Job, size: int, rival: Rival | None = None, *, cores: int = 1, timed: bool = True
    ) -> Run:
        """Time a job's command, or else a rival. A short run is repeated, and its best kept."""
        program = rival or Rival(COMMAND, job.command)
        stdin = program.stdin or job.stdin
        key = program.words, stdin, size, cores
        if key in self._runs:
            return self._runs[key]
        for name in job.reads:
            self.fetch(size, name)
        source = self.fetch(size, stdin) if stdin else Path(os.devnull)
        folder, output = self._work / str(size), self._outputs / str(len(self._runs))
        folder.mkdir(parents=True, exist_ok=True)
        timings: list[Timing] = []
        while not timings or (timed and self._wants_more(timings)):
            for name in job.writes:
                (folder / name).unlink(missing_ok=True)
            timings.append(self._time(program, cores, folder, source, output))
        if job.writes:
            output.write_bytes(b"".join((folder / name).read_bytes() for name in job.writes))
        if job.makes and not rival and not (folder / job.makes).exists():
            with open(output, "rb") as made, open_output(folder / job.makes) as kept:
                shutil.copyfileobj(made, kept)
        best = Timing(*map(min, zip(*timings, strict=True)))
        print(f"{job.name}, {size:,}: {program.name} {best.cpu_seconds:.2f} s", file=sys.stderr)
        self._runs[key] = Run(best, output)
        return self._runs[key]

    def _wants_more(self, timings: list[Timing]) -> bool:
        spent = sum(timing.cpu_seconds for timing in timings)
        return len(timings) < self._repeats.most and spent < self._repeats.seconds

    def _time(self, program: Rival, cores: int, folder: Path, stdin: Path, stdout: Path) -> Timing:
        pinned = ",".join(map(str, self.cores[:cores]))
        done = subprocess.run(
            [sys.executable, "-IS", stopwatch.__file__, pinned, stdin, stdout, *program.words],
            cwd=folder,
            env=environment(program.name),
            capture_output=True,
        )
        figures = done.stdout.split()
        if done.returncode or int(figures[0]):
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise BenchmarkError(f"{shlex.join(program.words)} failed: {complaint}")
        cpu, wall, kibibytes = map(float, figures[1:])
        return Timing(cpu, wall, kibibytes * 1024 / 1e6)
