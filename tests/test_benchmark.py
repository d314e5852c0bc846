"""scripts/benchmark runs, covers every command, and notices a wrong output. Nothing is timed."""

import json
import os
import shutil
import sys

import pytest
from support import PROJECT, execute, needs_perl, needs_shared

from moses_reorder import plugins

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")


def benchmark(*arguments, moses="/nonexistent"):
    command = [sys.executable, PROJECT / "scripts/benchmark", "--repeat", 1, *arguments]
    return execute(command, env={**os.environ, "MOSES_ROOT": str(moses)})


def test_every_command_has_a_job():
    jobs = benchmark("--list").stdout.splitlines()
    built_in = (PROJECT / "setup.cfg").read_text()
    for name in ["perl-compat", *plugins.names("filter"), *plugins.names("command")]:
        if f"    {name} = " in built_in:
            assert any(f"{job} ".startswith(f"{name.replace('.', ' ')} ") for job in jobs), name
    assert "did you mean 'tokenize'" in benchmark("tokenise").stderr


@needs_shared
def test_tables_json_and_kept_inputs(tmp_path):
    options = ["--sizes", 1, 30, "--work", tmp_path, "--json", tmp_path / "figures.json"]
    done = benchmark("lowercase", *options)
    assert done.returncode == 0, done.stderr
    assert "Left out: Moses, which needs" in done.stdout
    assert "| Job | Program | 1 line | 30 lines | MB | Output |" in done.stdout
    assert len(set((tmp_path / "30/raw.en").read_bytes().splitlines())) == 30
    results = json.loads((tmp_path / "figures.json").read_text())["results"]
    assert [(result["lines"], result["program"]) for result in results] == [
        (size, program) for size in (1, 30) for program in ("command", "API")
    ]
    assert results[-1]["agreement"] == {"holds": True, "description": "same bytes"}
    assert all(result["cpu_seconds"] > 0 and result["megabytes"] > 0 for result in results)
    assert "tokenize, 30" in done.stderr
    assert "tokenize" not in benchmark("lowercase", "--sizes", 30, "--work", tmp_path).stderr


@needs_shared
@needs_perl
def test_a_peer_that_disagrees_or_fails_gives_a_bad_status(tmp_path):
    scripts = tmp_path / "scripts/tokenizer"
    scripts.mkdir(parents=True)
    (scripts / "lowercase.perl").write_text("print $. == 2 ? uc : lc while <STDIN>")
    (scripts / "escape-special-chars.perl").write_text("die qq(broken\\n)")
    inputs = tmp_path / "work/3"
    inputs.mkdir(parents=True)
    (inputs / "tokens").write_text("One\nTwo\nThree\n")
    shutil.copy(inputs / "tokens", inputs / "raw.en")
    done = benchmark("lowercase", "escape", "--sizes", 3, "--work", inputs.parent, moses=tmp_path)
    assert done.returncode == 1
    assert "ERROR: lowercase on 3 lines: Moses disagrees (lines that differ: 1)" in done.stderr
    assert "escape-special-chars.perl failed: broken" in done.stderr
