"""Feed mutated input to the readers and compilers: each must give a result or a clear error.

A fault is any other exception, a result that breaks a promise, or an input that takes too long.
Each kind of fault is shown once, and its input is kept. The status is 1 if there was one.

examples:
  scripts/fuzz
  scripts/fuzz rules perl --seconds 300
  scripts/fuzz rules --replay build/fuzz/rules/fault-1
"""

from __future__ import annotations

import argparse
import os
import random
import re
import resource
import subprocess
import sys
import time
import traceback
from importlib.util import find_spec
from pathlib import Path

NAMES = ("trees", "xml", "tagged", "rules", "table", "perl")

_PROJECT = Path(__file__).resolve().parents[2]
_LONGEST_INPUT = 1500
_MEMORY_BYTES = 2 << 30
_PIECE = re.compile(rb"[$@%]?\w+|\s+|=>|=~|\|\|\||.", re.DOTALL)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(NAMES)} (default: all)")
    add("--seconds", type=float, default=60, help="of CPU time for each target (default: 60)")
    add("--seed", type=int, default=1, help="of the mutations (default: 1)")
    add(
        "--folder",
        type=Path,
        default=_PROJECT / "build" / "fuzz",
        help="for faults, and for the inputs that the next run starts from (default: build/fuzz)",
    )
    add("--replay", type=Path, metavar="FILE", help="only try this input; needs no atheris")
    arguments = parser.parse_args()
    names = arguments.targets or NAMES
    if not set(names) <= set(NAMES):
        parser.error(f"the targets are: {', '.join(NAMES)}")
    if arguments.replay:
        from fuzzing.targets import TARGETS

        for name in names:
            TARGETS[name].attempt(arguments.replay.read_bytes())
        return 0
    if not find_spec("atheris"):
        parser.exit(2, "ERROR: scripts/fuzz needs atheris; install it with: pip install atheris\n")
    if len(names) == 1:
        _fuzz(names[0], arguments.seconds, arguments.seed, arguments.folder / names[0])
    # libFuzzer runs once in a process, and never returns.
    options = [f"--{name}={getattr(arguments, name)}" for name in ("seconds", "seed", "folder")]
    runs = [subprocess.run([sys.executable, sys.argv[0], name, *options]) for name in names]
    return int(any(run.returncode for run in runs))


def _fuzz(name: str, seconds: float, seed: int, folder: Path) -> None:
    import atheris

    os.environ["OMP_NUM_THREADS"] = "1"
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    with (folder / "log").open("wb") as log:
        os.dup2(log.fileno(), 2)  # libFuzzer's running commentary
    print(f"{name}: ", end="", flush=True)
    traced = ["perl_compat"] if name == "perl" else ["moses_reorder"]
    with atheris.instrument_imports(include=traced):
        from fuzzing.targets import TARGETS

        target = TARGETS[name]
        seeds = [text.encode() for text in target.seeds()]
        target.load()
    for number, data in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(data)
    pieces = [_PIECE.findall(data) for data in seeds]
    faults: set[object] = set()
    tried = accepted = 0
    deadline = time.process_time() + seconds

    def attempt(data: bytes) -> None:
        nonlocal tried, accepted
        tried += 1
        try:
            accepted += target.attempt(data)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if frame.filename.startswith(str(_PROJECT))]
            if (kind := (type(error), ours[-1].filename, ours[-1].lineno)) not in faults:
                faults.add(kind)
                (path := folder / f"fault-{len(faults)}").write_bytes(data)
                print(f"\n{path}\n{traceback.format_exc(-3)}", end="", flush=True)
        if time.process_time() > deadline:
            print(f"{tried:,} inputs, {accepted:,} accepted, {len(faults)} faults", flush=True)
            os._exit(bool(faults))

    def mutate(data: bytes, most: int, draw: int) -> bytes:
        """Changed bytes seldom parse, so most changes put in whole pieces of the seeds."""
        rng = random.Random(draw)
        if rng.random() < 0.3:
            return bytes(atheris.Mutate(data, most))
        own, other = _PIECE.findall(data), rng.choice(pieces)
        at, start = rng.randint(0, len(own)), rng.randint(0, len(other))
        cut, size = (rng.choice([0, 1, 1, 1, 2, 3, 5, 9]) for _ in range(2))
        own[at : at + cut] = other[start : start + size] * rng.choice([1] * 20 + [2, 30])
        return b"".join(own)[:most]

    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    flags = [f"-max_len={_LONGEST_INPUT}", f"-seed={seed}", f"-artifact_prefix={folder}/"]
    flags.append("-mutate_depth=2")
    atheris.Setup([sys.argv[0], str(corpus), *flags], attempt, custom_mutator=mutate)
    atheris.Fuzz()
