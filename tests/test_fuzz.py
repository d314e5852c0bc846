"""scripts/fuzz: its seeds keep every promise, and a broken promise is a fault."""

import sys
from importlib.util import find_spec

import pytest
from support import PROJECT, execute

import moses_reorder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs interval timers")


@pytest.fixture
def targets(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "scripts")
    from fuzzing.targets import TARGETS

    return TARGETS


@pytest.mark.parametrize("name", ["trees", "xml", "tagged", "rules", "table", "perl"])
def test_most_seeds_give_a_result(name, targets):
    accepted = [targets[name].attempt(seed.encode()) for seed in targets[name].seeds()[:12]]
    assert sum(accepted) > len(accepted) / 2


def test_a_line_that_depends_on_its_neighbours_is_a_fault(targets, monkeypatch):
    process = moses_reorder.Reorderer.process
    monkeypatch.setattr(moses_reorder.Reorderer, "process", lambda *given: process(*given)[::-1])
    with pytest.raises(AssertionError, match="neighbours"):
        targets["tagged"].attempt(b"a{DT}\nb{NN}")


def test_a_short_run_or_the_line_that_installs_atheris(tmp_path):
    options = ["table", "--seconds", "0.1", "--folder", tmp_path]
    done = execute([sys.executable, PROJECT / "scripts" / "fuzz", *options])
    if find_spec("atheris"):
        assert (done.returncode, done.stdout.endswith(" 0 faults\n")) == (0, True)
    else:
        assert (done.returncode, "pip install atheris" in done.stderr) == (2, True)
