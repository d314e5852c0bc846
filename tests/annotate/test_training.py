"""The scripts that train and score the model."""

import sys

import pytest
from support import PROJECT, SHARED, execute, needs_shared

TREEBANKS = SHARED / "data" / "treebanks"
TREE = "(ROOT (S (NP (PRP We)) (VP (MD will) (VP (VB sign) (NP (DT the) (NN form)))) (. .)))"


def script(name, *arguments):
    done = execute([sys.executable, PROJECT / "scripts" / name, *arguments])
    assert done.returncode == 0, done.stderr
    return done.stdout


def scores(*arguments):
    """The figures of each row of evaluate_parser.py, by the form of the input."""
    rows = [line.split("|")[2:-1] for line in script("evaluate_parser.py", *arguments).splitlines()]
    return {form.strip(): [float(c) for c in cells if c.strip()] for form, *cells in rows[2:]}


@needs_shared
def test_accuracy_on_held_out_trees():
    found = scores(TREEBANKS / "sample" / "gold.trees")
    f1, *tags = found["as given"]
    assert f1 >= 84
    assert min(tags) >= 95
    assert min(found["lower case"][0], found["Moses tokens"][0]) >= f1 - 1.5


def test_the_score_counts_brackets_and_tags(tmp_path):
    # The parser gives TREE. It has five brackets, of which this has four, and one other tag.
    gold = TREE.replace("(NP (DT the) (NN form))", "(DT the) (NNP form)")
    (tmp_path / "gold.trees").write_text(gold + "\n")
    found = scores(tmp_path / "gold.trees", "--forms", "as given")
    assert found == {"as given": [88.89, 83.33, 83.33]}


def test_a_model_trained_on_two_trees_gives_them_back(tmp_path):
    pytest.importorskip("torch")
    trees = TREE + "\n(ROOT (NP (NP (NN proof)) (PP (IN of) (NP (PRP$ your) (NN address)))))\n"
    for name in ("masc", "craft", "gum-by", "gum-by-sa", "ewt"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "train.trees").write_text(trees * 20)
    (tmp_path / "ewt" / "train.tagged").write_text("We_PRP sign_VB ._.\n")
    checkpoint, model = tmp_path / "tiny.pt", tmp_path / "tiny.npz"
    script("train_parser.py", "train", checkpoint, "--treebanks", tmp_path, "--words", 20_000)
    script("train_parser.py", "export", checkpoint, model)
    found = scores(tmp_path / "masc" / "train.trees", "--model", model, "--forms", "as given")
    assert found == {"as given": [100, 100, 100]}
