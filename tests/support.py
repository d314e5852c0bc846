"""What tests share: running the commands, and finding the outside references."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parent.parent
SHARED = PROJECT.parent / "shared"
MOSES = Path(os.environ.get("MOSES_ROOT") or "/nonexistent")
COMMAND = [sys.executable, "-m", "moses_reorder"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the data in ../shared")
needs_perl = pytest.mark.skipif(not shutil.which("perl"), reason="needs perl")
needs_moses_scripts = pytest.mark.skipif(
    not (MOSES / "scripts").is_dir(), reason="needs a Moses checkout in MOSES_ROOT"
)
needs_moses_binaries = pytest.mark.skipif(
    not (MOSES / "bin" / "moses").is_file(), reason="needs a compiled Moses in MOSES_ROOT"
)


def execute(command, stdin="", **options):
    """Run any command. Output is decoded without touching its line ends."""
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run(list(map(str, command)), input=data, capture_output=True, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def run(*arguments, stdin="", **options):
    """Run moses-reorder, whatever its status."""
    return execute([*COMMAND, *arguments], stdin, **options)


def output(*arguments, stdin="", **options):
    """The standard output of a moses-reorder run that must succeed."""
    done = run(*arguments, stdin=stdin, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def failure(*arguments, stdin="", **options):
    """The message of a moses-reorder run that must fail cleanly."""
    done = run(*arguments, stdin=stdin, **options)
    assert done.returncode != 0, done.stdout
    assert done.stderr.startswith("ERROR: "), done.stderr
    assert "Traceback" not in done.stderr
    assert "ERROR: unexpected" not in done.stderr
    return done.stderr


def perl(script, *arguments, stdin=""):
    """The standard output of a Perl script."""
    done = execute(["perl", script, *arguments], stdin)
    assert done.returncode == 0, done.stderr
    return done.stdout
