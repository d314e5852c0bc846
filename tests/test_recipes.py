"""The recipes, run by a real Moses on a corpus whose training, tuning and test parts overlap."""

import itertools
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import MOSES, PROJECT, execute, needs_moses_binaries, needs_moses_scripts

from moses_reorder.chain import Chain
from moses_reorder.text.casing_model import train_truecaser

RECIPES = PROJECT / "scripts/recipes"
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
ENVIRONMENT = {**os.environ, "PATH": PATH, "CORES": "1", "TUNING_ROUNDS": "1", "LM_MEMORY": "50M"}

# The target side is invented: it puts the adjective after the noun, and starts with the article.
ADJECTIVES = {"big": "groot", "small": "klein", "old": "ou", "young": "jong"}
NOUNS = {"man": "man", "dog": "hond", "woman": "vrou", "child": "kind"}
PAIRS = [
    (
        f"{first.title()} {subject} saw a {second} {thing} in Pretoria.",
        f"’n {NOUNS[subject].title()} {ADJECTIVES[first]} sien ’n {NOUNS[thing]} "
        f"{ADJECTIVES[second]} in Pretoria.",
    )
    for first, subject, second, thing in itertools.product(ADJECTIVES, NOUNS, repeat=2)
]
# With two spellings of "big" in the model, truecasing after reordering would leave "man Big".
PAIRS.insert(1, ("A man saw Big Ben.", "’n Man sien Big Ben."))
PARTS = {"train": PAIRS, "dev": PAIRS[::16], "test": PAIRS[::16]}


@pytest.fixture
def data(tmp_path):
    for part, pairs in PARTS.items():
        for language, lines in zip(("en", "af"), zip(*pairs, strict=True), strict=True):
            (tmp_path / f"{part}.{language}").write_text("".join(f"{line}\n" for line in lines))
    (tmp_path / "swap.rules").write_text("rule swap\n    a:JJ b:NN => b a\n")
    return tmp_path


def lines_of(path):
    return path.read_text().splitlines()


def assert_treated_alike(data, model, train, tune, test):
    tokens = list(Chain("normalize-punctuation", "tokenize")(lines_of(data / "train.en")))
    assert lines_of(model) == list(train_truecaser(tokens))
    steps = [f"truecase -model {model}", f"reorder --from tokens --rules {data}/swap.rules"]
    assert lines_of(train) == list(Chain(*steps)(tokens))
    # Otherwise this corpus could not show the order of the two steps.
    assert lines_of(train) != list(Chain(*reversed(steps))(tokens))
    assert lines_of(tune) == lines_of(test) == lines_of(train)[::16]


@needs_moses_binaries
@pytest.mark.skipif(not shutil.which("eflomal-align", path=PATH), reason="needs eflomal")
def test_the_plain_recipe_trains_tunes_and_translates(data):
    command = [RECIPES / "train-moses", "en", "af", "swap.rules", "train", "dev", "test", "system"]
    done = execute(command, cwd=data, env=ENVIRONMENT)
    assert done.returncode == 0, done.stderr
    system = data / "system"
    sources = [system / f"corpus/{part}.en" for part in ("clean", "tune", "test")]
    assert_treated_alike(data, system / "model/truecase.en", *sources)
    assert float(re.search(r"BLEU = ([\d.]+)", done.stdout)[1]) > 50
    assert any(line.startswith("'n Man ") for line in lines_of(system / "output.af"))
    assert "is not empty" in execute(command, cwd=data, env=ENVIRONMENT).stderr


@needs_moses_binaries
def test_the_plain_recipe_refuses_sides_that_are_out_of_step(data):
    with open(data / "dev.af", "a") as stream:
        stream.write("one more")
    command = [RECIPES / "train-moses", "en", "af", "swap.rules", "train", "dev", "test", "system"]
    done = execute(command, cwd=data, env={**ENVIRONMENT, "GIZA_BIN": "unused"})
    assert done.stderr == "ERROR: the line counts of dev.en and dev.af differ\n"


@needs_moses_scripts
def test_ems_runs_our_filters(data):
    work = data / "work"
    work.mkdir()
    settings = {
        "working-dir": work,
        "moses-src-dir": MOSES.resolve(),
        "recipe-dir": RECIPES,
        "data-dir": data,
        "output-extension": "af",
        "rules": data / "swap.rules",
    }
    config = (RECIPES / "ems.config").read_text()
    for key, value in settings.items():
        config = re.sub(f"(?m)^{key} = .*", f"{key} = {value}", config)
    (work / "config").write_text(config)

    # EMS waits five seconds before each step.
    (data / "Brisk.pm").write_text(
        "*CORE::GLOBAL::sleep = sub { select undef, undef, undef, 0.2 };"
    )
    command = ["perl", f"-I{data}", "-MBrisk", MOSES / "scripts/ems/experiment.perl"]

    def experiment(*flags):
        done = execute(
            [*command, "-config", "config", "-no-graph", *flags],
            cwd=work,
            env=ENVIRONMENT,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        assert "crashed" not in done.stdout + done.stderr
        return done.stdout

    assert "REPORTING:report" in experiment()
    for step in "TRAINING:consolidate", "TUNING:split-input", "EVALUATION:test:split-input":
        experiment("-exec", "-max-active", "4", "-final-step", step)
    files = ["truecaser/truecase-model.1.en", "training/corpus.1.en"]
    files += ["tuning/input.split.2", "evaluation/test.input.split.3"]
    assert_treated_alike(data, *(work / file for file in files))
