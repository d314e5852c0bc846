"""The figures that join several jobs, or that need a trial of their own."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from statistics import mean
from typing import NamedTuple

from benchmarking.contest import Result
from benchmarking.inputs import COPIES
from benchmarking.job import BenchmarkError, Job
from benchmarking.peers import NLTK, PERL, SPACY, environment
from benchmarking.rule_jobs import FROM_TAGS, FROM_TEXT, FROM_TREES, FULL, PARSE, TAG
from benchmarking.runner import COMMAND, Runner

_SENTENCES_ASKED = 200


class Figure(NamedTuple):
    name: str
    value: float
    unit: str


def from_results(runner: Runner, results: Iterable[Result], size: int) -> Iterator[Figure]:
    """Whichever figures the jobs that ran allow."""
    cpu = {(r.job, r.program): r.timing.cpu_seconds for r in results if r.lines == size}
    taggers = {f"{peer}'s tagger": (TAG.name, peer) for peer in (NLTK, SPACY)}
    own = {f"`{job.name}`": (job.name, COMMAND) for job in (TAG, PARSE, FROM_TEXT)}
    if (TAG.name, COMMAND) in cpu:
        tokens = len(runner.fetch(size, "words").read_bytes().split())
        for name, key in {**own, **taggers}.items():
            if key in cpu:
                yield Figure(name, tokens / cpu[key], "tokens a second")
    races = [(job, name, key) for job in (FROM_TEXT, TAG) for name, key in taggers.items()]
    races += [(job, PERL, (job.name, PERL)) for job in (FROM_TREES, FROM_TAGS)]
    for job, name, key in races:
        if key in cpu and (job.name, COMMAND) in cpu:
            ratio = cpu[key] / cpu[job.name, COMMAND]
            yield Figure(f"`{job.name}` against {name}", ratio, "times as fast")
    for job in FULL:
        if (job.name, COMMAND) in cpu and (PARSE.name, COMMAND) in cpu:
            added = cpu[job.name, COMMAND] / cpu[PARSE.name, COMMAND] - 1
            yield Figure(f"`{job.name}` against `parse`", 100 * added, "% more time")


def two_cores(runner: Runner, size: int) -> Iterator[Figure]:
    one, two = (runner.run(FROM_TEXT, size, cores=cores) for cores in (1, 2))
    if one.output.read_bytes() != two.output.read_bytes():
        raise BenchmarkError("two cores give another output than one")
    gain = one.timing.wall_seconds / two.timing.wall_seconds
    yield Figure(f"`{FROM_TEXT.name}`, two cores against one, by the clock", gain, "times as fast")
    yield Figure(
        f"`{FROM_TEXT.name}`, the largest process on two cores", two.timing.megabytes, "MB"
    )


def latency(runner: Runner, size: int) -> Iterator[Figure]:
    """Ask as a server would: each sentence only when the one before has been answered."""
    job = FULL[0]
    alone = runner.run(job, 1).timing.wall_seconds
    yield Figure(f"`{job.name}`, one sentence, by the clock", alone, "s")
    waits = []
    with subprocess.Popen(
        [*job.command, "-b"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment(),
    ) as server:
        assert server.stdin and server.stdout
        os.sched_setaffinity(server.pid, runner.cores[:1])
        for line in runner.fetch(1 + _SENTENCES_ASKED, "raw.en").read_bytes().split(b"\n")[:-1]:
            asked = time.perf_counter()
            os.write(server.stdin.fileno(), line + b"\n")
            if not server.stdout.readline():
                raise BenchmarkError(f"{job.name} -b stopped answering")
            waits.append(1000 * (time.perf_counter() - asked))
    further = sorted(waits[1:])
    for name, wait in ("mean", mean(further)), ("95th percentile", further[-len(further) // 20]):
        yield Figure(f"`{job.name} -b`, each further sentence, {name}", wait, "ms")


def memory(job: Job, runner: Runner, size: int) -> Iterator[Figure]:
    tenfold = replace(job, name=f"{job.name}, tenfold", stdin=f"{job.stdin}.tenfold")
    for each, lines in (job, size), (tenfold, COPIES * size):
        peak = runner.run(each, size, timed=False).timing.megabytes
        yield Figure(f"`{job.name}`, peak memory for {lines:,} lines", peak, "MB")


TWO_CORES, MEMORY_FROM_TEXT = "two cores", "memory from text"
TRIALS: dict[str, Callable[[Runner, int], Iterator[Figure]]] = {
    TWO_CORES: two_cores,
    "latency": latency,
    "memory from tree": partial(memory, FROM_TREES),
    MEMORY_FROM_TEXT: partial(memory, FROM_TEXT),
}
