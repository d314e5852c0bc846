"""scripts/experiment, with a real Moses and a toy language whose verb comes last."""

import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest
from support import MOSES, PROJECT, execute, needs_moses_binaries, output

EXPERIMENT = [sys.executable, PROJECT / "scripts/experiment", "en", "xx", "--threads", "1"]
VERBS = ["go", "see", "eat"]
NOUNS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "jay", "kid", "owl", "pig", "ram"]
RULES = 'format 1\ninput tags\nrule verb-last\n    verb:"go"|"see"|"eat" rest:_+  =>  rest verb\n'


def write_corpus(stem, size, lengths):
    draw = random.Random(stem.name)
    pairs = [(draw.choice(VERBS), draw.sample(NOUNS, draw.choice(lengths))) for _ in range(size)]
    source = [" ".join([verb.title(), *nouns]) for verb, nouns in pairs]
    target = [" ".join(f"{word}o" for word in [*nouns, verb]) for verb, nouns in pairs]
    stem.with_suffix(".en").write_text("\n".join(source) + "\n")
    stem.with_suffix(".xx").write_text("\n".join(target) + "\n")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("eflomal")
    folder = tmp_path_factory.mktemp("experiment")
    write_corpus(folder / "train", 120, [1, 2, 3])
    # Past Moses's distortion limit, so that only a rule gets the verb to its place.
    write_corpus(folder / "dev", 12, [9])
    return folder


def experiment(folder, options):
    """The standard output, and the names of the steps that ran."""
    done = execute([*EXPERIMENT, "--work", "work", *options.split()], cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout, [line.rpartition(": ")[0] for line in done.stderr.splitlines()]


@needs_moses_binaries
def test_rules_help_and_only_what_is_outdated_runs_again(folder):
    (folder / "my.rules").write_text(RULES)
    options = "--train train --test dev:7- --no-tune --rules my.rules"
    table, steps = experiment(folder, options)
    baseline, reordered = (row.split() for row in table.split("\n")[2:4])
    assert float(baseline[1]) < 95
    assert reordered[:2] == ["my.rules", "100.00"]
    assert "my.rules: align" in steps

    # The rules differ but reorder these texts as before, so nothing needs training again.
    (folder / "my.rules").write_text(RULES.replace('"eat"', '"eat"|"run"'))
    assert experiment(folder, options) == (
        table,
        ["my.rules: reorder train", "my.rules: reorder dev:7-"],
    )

    (folder / "my.rules").write_text(RULES.replace('"go"|"see"|"eat"', '"go"'))
    changed, steps = experiment(folder, options)
    assert changed != table
    assert "my.rules: train" in steps
    assert all(step.startswith("my.rules: ") for step in steps)


@needs_moses_binaries
def test_tuning_resumes_after_an_interruption(folder):
    options = "--train train --dev dev:1-6 --test dev:7- --iterations 3 --pop-limit 20 --json"
    command = [*EXPERIMENT, "--work", "work", *options.split()]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        while not (started := list(folder.glob("work/steps/tuning-*/run2.moses.ini"))):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert "ERROR: interrupted" in process.stderr.read()
    first_iteration = started[0].with_name("run1.weights.txt")
    written = first_iteration.stat().st_mtime_ns

    printed, steps = experiment(folder, f"{options} --runs 2")
    assert steps[:2] == ["baseline: tune, run 1", "baseline: tune, run 2"]
    assert first_iteration.stat().st_mtime_ns == written
    results = json.loads(printed)["dev:7-"]
    assert results["lines"] == 6
    assert len(results["systems"]["baseline"]["BLEU"]["runs"]) == 2
    used = os.path.join(os.path.dirname(results["output_files"]["baseline"][0]), "moses.ini")
    tuned = started[0].with_name("moses.ini").read_text().split("[weight]")[1]
    with open(used) as ini:
        assert ini.read().split("[weight]")[1].split() == tuned.split()


@needs_moses_binaries
def test_the_four_systems_on_normalised_messages(folder):
    clean = (folder / "train.en").read_text()
    (folder / "sms.en").write_text(clean.replace("cat", "kt").replace("dog", "dg"))
    (folder / "sms.xx").write_text((folder / "train.xx").read_text())
    output("sms", "train", "sms.en", "train.en", "-o", "sms.model", cwd=folder)
    options = "--train sms --normalize sms --sms-model sms.model --test train:1-20 --no-tune"
    title, _, *rows = experiment(folder, f"{options} --phrase-features")[0].splitlines()[-6:]
    assert title == "BLEU results for the clean data"
    scores = dict(map(str.split, rows))
    assert " ".join(scores) == (
        "baseline +semanticfeature +orthofeatures +semanticfeature+orthofeatures"
    )
    # Trained on "kt" and "dg", they could not translate "cat" and "dog".
    assert min(map(float, scores.values())) > 90
    assert scores["+orthofeatures"] == scores["baseline"]


@needs_moses_binaries
def test_a_kbmira_that_loses_candidates_is_refused(folder, tmp_path):
    (tmp_path / "scripts").symlink_to(MOSES / "scripts")
    (tmp_path / "bin").mkdir()
    for program in set((MOSES / "bin").iterdir()) - {MOSES / "bin/kbmira"}:
        (tmp_path / "bin" / program.name).symlink_to(program)
    # The real program, but without the candidates that a faulty build takes for duplicates.
    losing = tmp_path / "bin/kbmira"
    losing.write_text(
        "#!/bin/sh\nsed -i 's/^4 4 3 3 2 2 1 1/1 4 1 3 1 2 0 1/' scores\n"
        f'exec {MOSES}/bin/kbmira "$@"\n'
    )
    losing.chmod(0o755)
    command = [*EXPERIMENT, "--work", "unused", "--train", "train", "--hold-out", "10"]
    done = execute(command, cwd=folder, env=os.environ | {"MOSES_ROOT": str(tmp_path)})
    assert done.returncode and "use --optimizer mert" in done.stderr


def test_held_out_sets_come_from_every_domain_and_share_no_sentence(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "scripts")
    from experiment_steps.corpus import hold_out

    medical = [(f"pill {n}", "m") for n in range(50)] + [(f"Pill {n}.", "m") for n in range(50)]
    stories = [(f"tale {n}", "s") for n in range(20)] + [(f"pill {n}", "s") for n in range(50)]
    parts = hold_out([medical, stories], 10, seed=1)
    assert parts == hold_out([medical, stories], 10, seed=1) != hold_out([medical, stories], 10, 2)
    assert sorted(row for part in parts for row in part) == sorted(medical + stories)
    sentences = [{source.lower().rstrip(".") for source, _ in part} for part in parts]
    assert list(map(len, sentences)) == [40 + 16, 5 + 2, 5 + 2]


@needs_moses_binaries
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--train train.en --test dev --no-tune", "without its language suffix"),
        ("--train train --test dev:5-99 --no-tune", "lines, 1-12"),
        ("--train train --test dev", "or --no-tune"),
        ("--train train --test dev --no-tune --rules en-nso-papre", "en-nso-paper"),
    ],
)
def test_mistakes_stop_the_run_before_any_work(folder, options, message):
    done = execute([*EXPERIMENT, "--work", "unused", *options.split()], cwd=folder)
    assert done.returncode and done.stderr.startswith("ERROR: ") and message in done.stderr
    assert not (folder / "unused").exists()
