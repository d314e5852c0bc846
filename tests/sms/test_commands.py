import gzip
import json
import runpy
import sys

import numpy as np
import pytest
from support import PROJECT, SHARED, execute, failure, needs_shared, output, run

EVALUATE = PROJECT / "scripts" / "evaluate_sms.py"


def test_files_as_windows_saves_them_give_the_same_model(corpus, model_file, tmp_path):
    raw, clean, model = tmp_path / "raw", tmp_path / "clean.gz", tmp_path / "model"
    raw.write_bytes("\r\n".join([*corpus[0], "left out"]).encode("utf-8-sig"))
    clean.write_bytes(gzip.compress("\n".join([*corpus[1], "", ""]).encode()))
    done = run("sms", "train", raw, clean, "-o", model)
    assert done.stderr == "NOTE: pairs left out (an empty side): 1\n"
    assert model.read_bytes() == model_file.read_bytes()


@pytest.mark.parametrize("options", [[], ["-b"], ["-j", "2"]])
def test_stream_contract(model_file, options):
    lines = "\ufeffu r home\r\n\nu\u2028r\n" + ("." * 40_000 + "\n") * 2 + "umm\nwe r"
    clean = "you are home\n\nyou\u2028are\n" + ("." * 40_000 + "\n") * 2 + "\nwe are\n"
    assert output("sms", "normalize", model_file, *options, stdin=lines) == clean


def test_norm_files(tmp_path):
    norm, model = tmp_path / "a.norm", tmp_path / "model.gz"
    text = "idk\tI do not know\nhm\t\n\n\nsome\tsomeone\none\t\ncame\tcame\n"
    norm.write_text(text)
    output("sms", "train", norm, "-o", model)
    assert output("sms", "normalize", model, "-i", norm) == text
    tokens = "some\none\tignored\n"
    assert (
        output("sms", "normalize", model, "--from", "norm", stdin=tokens)
        == "some\tsomeone\none\t\n"
    )


def test_bad_training_files(tmp_path):
    two, one, empty, model = (tmp_path / name for name in ("two", "one", "empty", "model"))
    two.write_text("u r here\nok\n")
    one.write_text("ok\n")
    empty.write_text("")
    assert "two has 2" in failure("sms", "train", two, one, "-o", model)
    assert "give RAW CLEAN" in failure("sms", "train", two, "-o", model)
    assert "one, line 1: no tab" in failure("sms", "train", one, "-o", model)
    assert "no pairs" in failure("sms", "train", empty, empty, "-o", model)
    assert not model.exists()


def test_norm_files_are_not_taken_for_lines(tmp_path):
    for name in ("a.norm", "b.norm"):
        (tmp_path / name).write_text("u\tyou\n")
    message = failure("sms", "train", "a.norm", "b.norm", "-o", "model", cwd=tmp_path)
    assert "holds both sides" in message


def test_sentences_are_not_taken_for_norm(model_file):
    assert "line 2" in failure("sms", "normalize", model_file, "--from", "norm", stdin="u\nu r\n")


def test_norm_on_standard_input_is_not_taken_for_messages(model_file):
    norm = "u\tyou\nare\tare\nhome\thome\n\nok\tok\n"
    assert "use --from norm" in failure("sms", "normalize", model_file, stdin=norm)
    numbered = "1\tu\n2\tr\n3\tok\n"
    assert output("sms", "normalize", model_file, stdin=numbered) == "1\tyou\n2\tare\n3\tok\n"


def test_bad_models(model_file, tmp_path):
    bad = tmp_path / "bad.npz"
    for content in (b"", b"u r here\n", model_file.read_bytes()[:-100]):
        bad.write_bytes(content)
        assert "not a whole model" in failure("sms", "normalize", bad)
    np.savez(bad, header=np.array([{"needs": "pickle"}]))
    assert "not a whole model" in failure("sms", "normalize", bad)
    header = json.dumps({"format": "moses-reorder sms model", "version": 99})
    np.savez(bad, header=np.frombuffer(header.encode(), np.uint8))
    assert "version 99" in failure("sms", "normalize", bad)


def test_benchmark_scores():
    gold = [("u", "you"), ("r", "are"), ("b", "be"), ("c", "see"), ("ok", "ok"), ("a", "a")]
    found = runpy.run_path(EVALUATE)["scores"](gold, ["you", "are", "by", "c", "okay", "an"])
    assert found == pytest.approx({"precision": 40, "recall": 50, "F1": 400 / 9, "ERR": 0})


@needs_shared
def test_real_messages_beat_most_frequent_replacement():
    done = execute([sys.executable, EVALUATE, SHARED / "data", "--languages", "de", "--lines"])
    assert done.returncode == 0, done.stderr
    baseline, ours = done.stdout.splitlines()[1:]
    assert float(ours.split()[5]) > float(baseline.split()[-1]) + 5
