"""A corpus gives the same lines on Dask and under GNU parallel as in one process."""

import runpy
import shlex
import shutil
import sys
from collections import Counter

import pytest
from support import COMMAND, PROJECT, execute

from moses_reorder.chain import Chain
from moses_reorder.errors import InputError, UsageError
from moses_reorder.stream import batch_lines
from moses_reorder.text.detruecase import Detruecaser
from moses_reorder.text.tokenize import Tokenizer

SCRIPT = PROJECT / "scripts/recipes/dask_corpus.py"
LINES = [f"The big dog’s {n} well-known Cape farms." if n % 7 else "" for n in range(240)]


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    model = tmp_path_factory.mktemp("models") / "truecase"
    model.write_text("the (1/1)\nCape (1/1)\n")
    return [
        "normalize-punctuation",
        "tokenize -a",
        f"truecase -model {model}",
        "reorder --rules en-nso-paper --from tokens",
    ]


@pytest.fixture(scope="module")
def expected(steps):
    lines = list(Chain(*steps)(LINES))
    assert lines != list(Chain(*steps[:-1])(LINES))
    return lines


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def on_cluster(client, line_filter, lines):
    filter_on_cluster = runpy.run_path(str(SCRIPT))["filter_on_cluster"]
    return list(filter_on_cluster(client, line_filter, batch_lines(lines, 400), Counter()))


def test_two_dask_workers_share_a_corpus(client, steps, expected):
    assert on_cluster(client, Chain(*steps), LINES) == expected
    tasks_done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks_done) == 2
    assert min(tasks_done.values()) > 1


def test_failures_on_a_worker_keep_their_line(client):
    crowded = " ".join(map(str, range(1001)))
    with pytest.raises(InputError, match="line 241"):
        on_cluster(client, Tokenizer(protected=[r"\d+"]), [*LINES, crowded])
    with pytest.raises(UsageError, match="keeps state"):
        on_cluster(client, Detruecaser(headlines=[1]), LINES)


def test_the_dask_script(client, tmp_path, steps, expected):
    (tmp_path / "in").write_text("\n".join(LINES) + "\n")
    scheduler = ["--scheduler", client.scheduler.address]
    done = execute([sys.executable, SCRIPT, "in", "out", *steps, *scheduler], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out").read_text().splitlines() == expected


@pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")
def test_gnu_parallel(steps, expected):
    flags = ["--pipe", "-k", "--halt", "now,fail=1", "-j", "2", "--block", "6k"]
    command = shlex.join([*COMMAND, "chain", "-j", "1", *steps])
    done = execute(["parallel", *flags, command], "\n".join(LINES) + "\n")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == expected
