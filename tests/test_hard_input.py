"""Killed workers, signals, full disks, cut files and huge lines, across the commands."""

import gzip
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import COMMAND, execute, failure, output, run

from moses_reorder import InputError
from moses_reorder.formats.alignments import restore_alignments

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's /proc and limits")

PERL_COMPAT = [sys.executable, "-m", "perl_compat"]
LINE = "Six Men Left The Room\n"
FILES = {
    "corpus.en": "aaaaaaaaaaaaaaaaaaaa b c\n" * 6,
    "corpus.af": "a b c\n" * 6,
    "other.af": "c b a\n" * 6,
    "links": "0-0 1-1\n" * 6,
    "table": "".join(f"a{n} ||| x ||| 0.{n} 0.{9 - n}5 ||| 0-0\n" for n in range(1, 8)),
    "trees": "(ROOT (VP (MD will) (VP (VB sign) (NP (PRP it)))))\n",
    "endless.pl": "while (<STDIN>) { while (/never/) {} print }\n",
}


@pytest.fixture(autouse=True)
def out(tmp_path, monkeypatch):
    """Work among the small files, and give the folder for results."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("out").mkdir()
    return Path("out")


def capped(**limits):
    """Options for a process with limits on its memory and time, and any others by name."""

    def prepare():
        # A test run in the background, or under nohup, would pass on its deafness.
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        for name, soft in {"AS": 2 << 30, "CPU": 20, **limits}.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (soft, soft + 3))

    unbuffered = {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    return {"preexec_fn": prepare, "env": {**os.environ, **unbuffered}}


@contextmanager
def started(*arguments, command=COMMAND, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | options
    with subprocess.Popen([*command, *arguments], bufsize=0, **capped(), **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def ending(process):
    return process.wait(60), process.stderr.read().decode()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


def workers_of(process):
    def children():
        return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()

    wait_until(lambda: len(children()) == 2)
    return list(map(int, children()))


needs_fork = pytest.mark.skipif(sys.version_info >= (3, 14), reason="finds workers as children")


@needs_fork
def test_workers_that_are_killed_while_they_send_a_result(out):
    with started("lowercase", "-j2", "-o", "out/text") as process:
        process.stdin.write(LINE.encode() * 42_000)
        workers = workers_of(process)
        # It waits for the rest of a batch, and so leaves their results half sent.
        wait_until(lambda: {*map(state, [process.pid, *workers])} == {"S"})
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
        process.stdin.close()
        status, message = ending(process)
    assert status == 1
    assert message.startswith("ERROR: a worker process was killed")
    assert list(out.iterdir()) == []


@needs_fork
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_ends_busy_workers_too_and_leaves_no_file(number, out):
    Path("big").write_text(LINE * 1000 + "never never\n" * 60_000)
    with started("rewrite", "--rules", "endless.pl", "-j2", "big", "-o", "out/text") as process:
        workers = workers_of(process)
        wait_until(lambda: state(process.pid) == "S")
        process.send_signal(number)
        expected = (-number, "") if number == signal.SIGKILL else (130, "ERROR: interrupted\n")
        assert ending(process) == expected
        wait_until(lambda: {*map(state, workers)} == {"Z"})
    if number != signal.SIGKILL or has_nameless_files(out):
        assert list(out.iterdir()) == []


@needs_fork
def test_ctrl_c_as_the_workers_start():
    Path("big").write_text(LINE * 1000 + "never never\n" * 60_000)
    # Each new process is interrupted before it has run a line of its own.
    interrupted = (
        "import os, sys; from moses_reorder.cli.main import main;"
        "os.register_at_fork(after_in_child=lambda: os.killpg(0, 2)); sys.exit(main())"
    )
    arguments = ["rewrite", "--rules", "endless.pl", "-j2", "big", "-o", "out/text"]
    command = [sys.executable, "-c", interrupted]
    with started(*arguments, command=command, start_new_session=True) as process:
        assert ending(process) == (130, "ERROR: interrupted\n")


def has_nameless_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return True


@pytest.mark.parametrize(
    "command", ["lowercase -j1 -o out/text", "train-truecaser -model out/model -corpus -"]
)
def test_a_signal_is_heeded_while_the_input_stays_open(command, out):
    with started(*command.split()) as process:
        process.stdin.write(LINE.encode() * 9000)  # returns only once the command is reading
        process.send_signal(signal.SIGTERM)
        assert ending(process) == (130, "ERROR: interrupted\n")
    assert list(out.iterdir()) == []


def test_an_interrupt_does_not_wait_for_a_reader_that_has_stopped():
    Path("big").write_text(LINE * 9000)
    with started("lowercase", "-b", "big") as process:
        process.stdout.read(1)
        wait_until(lambda: state(process.pid) == "S")
        process.send_signal(signal.SIGINT)
        assert ending(process) == (130, "ERROR: interrupted\n")


def test_a_limit_on_time_or_memory_is_named(out):
    command = ["rewrite", "--rules", "endless.pl", "-o", "out/text"]
    assert failure(*command, stdin="never\n", **capped(CPU=1)) == "ERROR: out of CPU time\n"
    assert failure("parse", "corpus.en", **capped(AS=48 << 20)).endswith("out of memory\n")
    assert list(out.iterdir()) == []


@pytest.mark.parametrize(
    "command",
    [
        "lowercase corpus.en -o out/text",
        "clean-corpus corpus en af out/clean 1 80",
        "prepare en af out/clean corpus",
        "orthogonalize table out/table",
        "semantic train corpus.en corpus.af links -o out/model",
        "compare sheet corpus.en corpus.af other.af -o out/rate.xlsx",
        "explain --rules en-af-paper --from tree trees --html out/page",
    ],
)
def test_a_full_disk_leaves_no_file_and_no_half_of_a_pair(command, out):
    message = failure(*command.split(), **capped(FSIZE=100))
    assert message.endswith("File too large\n")
    assert message.count("\n") == 1
    assert list(out.iterdir()) == []


def test_a_full_disk_names_the_file_and_keeps_the_old_one(out):
    (out / "text").write_text("old\n")
    message = failure("lowercase", "corpus.en", "-o", "out/text", **capped(FSIZE=100))
    assert message == "ERROR: out/text: File too large\n"
    assert [path.read_text() for path in out.iterdir()] == ["old\n"]


@pytest.mark.parametrize(
    "command",
    [
        [*COMMAND, "lowercase", "corpus.en"],
        [*COMMAND, "tokenize", "--help"],
        [*PERL_COMPAT, "-pe", "1", "corpus.en"],
        [*PERL_COMPAT, "--port", "endless.pl"],
        [*PERL_COMPAT, "--help"],
    ],
    ids=lambda command: " ".join(command[2:]),
)
def test_standard_output_that_fills_the_disk_is_not_cut_short_in_silence(command):
    with open("out/text", "wb") as file:
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, **capped(FSIZE=100))
    assert done.returncode in (1, 2, 255)
    assert done.stderr.startswith(b"ERROR: ")
    assert done.stderr.endswith(b"File too large\n")


@pytest.mark.parametrize(
    "command", ["lowercase -j2 big", "orthogonalize table -", "rules show en-af"]
)
def test_a_closed_pipe_is_quiet(command):
    Path("big").write_text(LINE * 60_000)
    with started(*command.split()) as process:
        process.stdout.close()
        assert ending(process) == (0, "")


def test_notes_that_cannot_be_shown_do_not_stop_the_work(out):
    with started("clean-corpus", "corpus", "en", "af", "out/clean", "1", "80") as process:
        process.stderr.close()
        assert process.wait(60) == 0
    assert (out / "clean.af").read_text() == FILES["corpus.af"]


@pytest.mark.parametrize(
    ("closed", "status", "printed"), [("<&-", 1, ""), (">&-", 1, ""), ("2>&-", 0, "a\n")]
)
def test_a_standard_stream_that_is_closed(closed, status, printed):
    done = execute(["sh", "-c", f'"$@" {closed}', "sh", *COMMAND, "lowercase"], "A\n")
    assert (done.returncode, done.stdout) == (status, printed)
    assert done.stderr.endswith("Bad file descriptor\n" * status)


def test_a_pause_in_an_input_that_does_not_block_is_not_its_end():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with open(writing, "wb", 0) as feed, started("lowercase", "-b", stdin=reading) as process:
        os.close(reading)
        for _ in range(2):
            feed.write(b"A\n")
            assert process.stdout.readline() == b"a\n"
            wait_until(lambda: state(process.pid) in "SZ")


@pytest.mark.parametrize(
    ("command", "whole", "kept"),
    [
        ("lowercase cut.gz -o out/text", "corpus.en", 0),
        ("orthogonalize cut.gz out/table", "table", -9),
        ("train-truecaser -corpus cut.gz -model out/model", "corpus.en", 12),
        ("semantic train corpus.en corpus.af cut.gz -o out/model", "links", -1),
        ("multi-bleu cut.gz", "corpus.af", -4),
    ],
)
def test_a_gzip_that_is_cut_short(command, whole, kept, out):
    Path("cut.gz").write_bytes(gzip.compress(FILES[whole].encode())[:kept])
    assert "cut.gz: not a whole gzip file" in failure(*command.split(), stdin=FILES["corpus.af"])
    assert list(out.iterdir()) == []


@pytest.mark.parametrize(
    "command", ["reorder --rules en-af", "reorder --rules en-nso-paper", "tag", "detruecase"]
)
def test_a_line_of_ten_thousand_words_keeps_them_all(command):
    words = [f"W{number}" for number in range(10_000)]
    lines = output(*command.split(), stdin=f"Yes\n{' '.join(words)}\nNo\n", **capped()).splitlines()
    assert len(lines) == 3
    assert [word.partition("{")[0] for word in lines[1].split()] == words


@pytest.mark.parametrize(
    ("source", "opening", "word", "closing"),
    [
        ("tree", "(VP (MD will) ", "(NN x)", ")"),
        ("tree", "(VP (MD will)\n ", "(NN x)", ")"),
        (
            "xml",
            '<tree label="VP"> <tree label="MD"> will </tree> ',
            '<tree label="NN"> x </tree>',
            " </tree>",
        ),
    ],
)
def test_a_tree_five_thousand_deep_keeps_its_order(source, opening, word, closing):
    tree = f"{opening * 5000}{word}{closing * 5000}\n"
    done = run("reorder", "--rules", "en-af", "--from", source, stdin=tree, **capped())
    assert (done.returncode, done.stdout) == (0, "will " * 5000 + "x\n")
    assert done.stderr.startswith("NOTE: lines kept in their own order")


def test_standard_input_cannot_stand_for_two_files():
    command = ["semantic", "train", "-", "-", "links", "-o", "out/model"]
    assert "only one of the files" in failure(*command, stdin=FILES["corpus.en"])


@pytest.mark.parametrize(
    ("order", "links"), [("0", "0-" + "1" * 5000), ("1" * 5000, "0-0")], ids="ab"
)
def test_a_position_of_thousands_of_digits(order, links):
    with pytest.raises(InputError, match="line 1: expected"):
        list(restore_alignments([links], [order]))
