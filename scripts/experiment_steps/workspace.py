"""Steps that run once: each has a folder, named for everything that its result depends on."""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Concatenate, ParamSpec

from moses_reorder.cli.report import Progress
from moses_reorder.errors import MosesReorderError, UsageError

Arguments = ParamSpec("Arguments")

MOSES_REORDER = (sys.executable, "-m", "moses_reorder")

# Raise it when a step comes to mean something else, so that old folders are not reused.
_LAYOUT_VERSION = 1
_TRAINING_PROGRAMS = (
    "moses lmplz build_binary symal extract score consolidate lexical-reordering-score"
)
# mert-moses.pl insists on all of these, whichever optimizer it runs.
_TUNING_PROGRAMS = "extractor kbmira mert pro evaluator"


@dataclass(frozen=True)
class Workspace:
    """The work folder, and the Moses that fills it."""

    folder: Path
    moses: Path
    threads: int

    def check(self, tuning: bool) -> None:
        for path in (self.folder, self.moses):
            if not re.fullmatch(r"[\w/.+@-]+", str(path)):
                raise UsageError(
                    f"Moses's scripts cannot work with spaces or punctuation in a path: '{path}'"
                )
        names = f"{_TRAINING_PROGRAMS} {_TUNING_PROGRAMS if tuning else ''}".split()
        needed = ["scripts/training/train-model.perl", *(f"bin/{name}" for name in names)]
        if missing := [name for name in needed if not os.access(self.moses / name, os.X_OK)]:
            raise UsageError(f"MOSES_ROOT ({self.moses}) lacks {', '.join(missing)}")

    def step(
        self,
        label: str,
        build: Callable[Concatenate[Step, Arguments], None],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Path:
        """Return the folder that `build` fills, calling it unless it has had these arguments.

        A file counts by its content, so an edit that leaves it the same outdates nothing.
        """
        # Moses writes whole paths into its files, so a work folder that has moved is stale.
        identity = (_LAYOUT_VERSION, str(self.folder), arguments, sorted(options.items()))
        key = hashlib.sha256(_fingerprint(identity).encode()).hexdigest()[:12]
        folder = self.folder / "steps" / f"{build.__name__}-{key}"
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open(folder.with_suffix(".lock"), "w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print(f"{label}: waiting for another run to finish it", file=sys.stderr)
                fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "done").exists():
                step = Step(self, label, folder, lock.fileno())
                if not (folder / "resumable").exists():
                    step.clear()
                cpu_before = sum(os.times()[:4])
                with Progress() as progress:
                    progress.show(f"{label} ...")
                    build(step, *arguments, **options)
                cpu = sum(os.times()[:4]) - cpu_before
                report = f"{label}: {time.monotonic() - step.started:.0f} s ({cpu:.0f} s of CPU)"
                (folder / "done").write_text(f"{report}\n{time.time_ns()}\n", encoding="utf-8")
                print(report, file=sys.stderr)
        return folder


class Step:
    """One step at work in its folder."""

    def __init__(self, workspace: Workspace, label: str, folder: Path, lock: int) -> None:
        self.moses, self.threads = workspace.moses, workspace.threads
        self.label, self.folder, self._lock = label, folder, lock
        self.started = time.monotonic()

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    @contextmanager
    def resumable(self) -> Iterator[None]:
        """Keep the folder for the next run if the block is interrupted, but not if it fails."""
        marker = self.folder / "resumable"
        marker.touch()
        try:
            yield
        except Exception:
            marker.unlink()
            raise
        marker.unlink()

    def run(
        self,
        *words: object,
        stdin: Path | None = None,
        stdout: str | None = None,
        status: Callable[[], str] = str,
    ) -> None:
        """Run a command in the folder. What it prints, but for `stdout`, goes to the log."""
        command = list(map(str, words))
        log_path = self.folder / "log"
        with ExitStack() as files:
            log = files.enter_context(open(log_path, "ab", buffering=0))
            log.write(f"$ {shlex.join(command)}\n".encode())
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                stdin=files.enter_context(open(stdin or os.devnull, "rb")),
                stdout=files.enter_context(open(self.folder / stdout, "wb")) if stdout else log,
                stderr=log,
                # Some of Moses's scripts ask the variable for the working folder.
                env=os.environ | {"PWD": str(self.folder)},
                # Its own group can be stopped whole; if it outlives us, it keeps the step locked.
                start_new_session=True,
                pass_fds=[self._lock],
            )
            self._watch(process, status)
        if process.returncode:
            last_lines = log_path.read_text("utf-8", "replace").strip().split("\n")[-3:]
            ours = [line[7:] for line in last_lines if line.startswith("ERROR: ")]
            cause = (ours or last_lines)[-1][:300]
            raise MosesReorderError(f"{self.label} failed: {cause} (see {log_path})")

    def _watch(self, process: subprocess.Popen[bytes], status: Callable[[], str]) -> None:
        progress, shown = Progress(), None
        try:
            while process.poll() is None:
                if (seconds := int(time.monotonic() - self.started)) != shown:
                    progress.show(f"{self.label} ... {seconds} s {status()}")
                    shown = seconds
                # Not `wait`, which lets the command run on for a while after a Ctrl-C.
                time.sleep(0.02)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
                process.wait()


def _fingerprint(value: object) -> str:
    if isinstance(value, Path):
        content = (value / "done" if value.is_dir() else value).read_bytes()
        return hashlib.sha256(content).hexdigest()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_fingerprint, value))}]"
    return repr(value)
