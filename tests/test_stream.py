"""The stream contract, through `reorder`."""

import gzip
import os
import pickle
import signal
import subprocess

import pytest
from support import (
    COMMAND,
    MOSES,
    SHARED,
    failure,
    needs_moses_scripts,
    needs_shared,
    output,
    perl,
)

from moses_reorder import InputError, Reorderer, parse_pack

TAGGED = ["reorder", "--rules", "en-nso-paper", "--from", "tagged"]
CLEAN = "six{CD} men{NNS}\n\nnew{JJ} café{NN}\n"
EXPECTED = "men six\n\ncafé new\n"


def corpus_lines(name, count):
    text = (SHARED / "data" / "autshumato" / name).read_bytes().decode()
    return "".join(f"{line}\n" for line in text.split("\n")[:count])


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.rstrip("\n"),
        CLEAN.replace(" ", " \t").replace("\n", " \n"),
        CLEAN.lower(),
    ],
)
def test_files_as_people_save_them(saved):
    assert output(*TAGGED, stdin=saved, env={**os.environ, "LC_ALL": "C"}) == EXPECTED


def test_only_a_line_feed_ends_a_line():
    text = "one\rtwo\nthree\x85four\u2028five\n"
    assert output("reorder", "--rules", "en-af", "--from", "tokens", stdin=text).count("\n") == 2


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"a{DT}\ncaf\xe9{NN}\n", "line 2: not UTF-8"),
        (b"a{DT}\rb{DT}\r", "bare CR"),
        (b"a{DT}\n" + b"x" * (2 << 20), "line 2: over 1 MiB"),
    ],
    ids=["latin-1", "bare-cr", "long"],
)
def test_unreadable_input_stops_with_its_line(data, complaint):
    assert complaint in failure(*TAGGED, stdin=data)


def test_gzipped_files_and_a_failure_that_leaves_the_old_output(tmp_path):
    source, result = tmp_path / "in.gz", tmp_path / "out.gz"
    source.write_bytes(gzip.compress(CLEAN.encode()))
    output(*TAGGED, "-i", source, "-o", result)
    source.write_bytes(gzip.compress(CLEAN.encode() * 99)[:-12])
    assert "not a whole gzip file" in failure(*TAGGED, "-i", source, "-o", result)
    assert gzip.decompress(result.read_bytes()).decode() == EXPECTED
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.gz", "out.gz"]


def test_a_mistake_in_a_later_batch_and_a_worker_keeps_its_line_number():
    assert "line 60001: not tagged" in failure(*TAGGED, "-j2", stdin=CLEAN * 20000 + "oops\n")


def test_unbuffered_mode_answers_each_line_before_the_next():
    command = [*COMMAND, "reorder", "--rules", "en-af-paper", "-b"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for question, answer in [(b"We will sign it .\n", b"We will it sign .\n"), (b"\n", b"\n")]:
            process.stdin.write(question)
            process.stdin.flush()
            assert process.stdout.readline() == answer


def test_a_closed_pipe_ends_the_filter_quietly(tmp_path):
    (tmp_path / "in").write_text(CLEAN * 50000, "utf-8")
    command = [*COMMAND, *TAGGED, tmp_path / "in"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"men six\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_an_interrupt_leaves_no_file(tmp_path):
    def heed_interrupts():  # a test run in the background would pass on its deafness
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COMMAND, *TAGGED, "-j1", "-o", tmp_path / "out"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=heed_interrupts, **pipes) as process:
        process.stdin.write(CLEAN.encode() * 20000)  # returns only once the filter is reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        process.stdin.close()  # as Ctrl-C also stops the command before it in a pipe
        assert (process.stderr.read(), process.wait()) == (b"ERROR: interrupted\n", 130)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_clear_line():
    assert failure(*TAGGED, "-o", "/dev/full", stdin=CLEAN).endswith("No space left on device\n")


def test_the_api_takes_lines_as_files_give_them_and_pickles():
    reorderer = Reorderer("en-nso-paper", source="tagged")
    assert list(reorderer(["\ufeffsix{CD} men{NNS}\r\n", "\n"])) == ["men six", ""]
    assert pickle.loads(pickle.dumps(reorderer)).apply("six{CD} men{NNS}") == "men six"
    with pytest.raises(InputError, match="line break"):
        reorderer.apply("a{DT}\nb{DT}")


@needs_shared
@pytest.mark.parametrize("pack", ["en-af", "en-nso"])
def test_output_does_not_depend_on_batches_or_workers(pack):
    text = corpus_lines(f"{pack}/dev.en", 60)
    command = ["reorder", "--rules", pack]
    together = output(*command, "-j1", stdin=text)
    assert together.count("\n") == 60
    assert output(*command, "-b", stdin=text) == together
    reorderer = Reorderer(pack)
    reorderer.batch_bytes = 500
    assert list(reorderer(text.split("\n")[:-1], jobs=2)) == together.split("\n")[:-1]


@needs_shared
@needs_moses_scripts
@pytest.mark.parametrize("flags", [[], ["-a"]])
def test_tokenizer_perls_output_comes_out_unchanged_when_no_rule_fires(flags):
    script = MOSES / "scripts" / "tokenizer" / "tokenizer.perl"
    tokens = perl(script, "-q", *flags, stdin=corpus_lines("en-af/dev.en", 1000)).split("\n")[:-1]
    assert list(Reorderer(parse_pack([]))(tokens)) == tokens
