"""The scripts that train and score the model."""

import sys

import numpy as np
import pytest
from support import PROJECT, SHARED, execute, needs_shared

from moses_reorder.annotate.batch import Layout
from moses_reorder.annotate.features import SLOTS
from moses_reorder.annotate.network import Network, Words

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
    assert f1 >= 87.5
    assert min(tags) >= 95
    assert min(found["lower case"][0], found["Moses tokens"][0]) >= f1 - 1.5


def test_the_score_counts_brackets_and_tags(tmp_path):
    # The parser gives TREE. It has five brackets, of which this has four, and one other tag.
    gold = TREE.replace("(NP (DT the) (NN form))", "(DT the) (NNP form)")
    (tmp_path / "gold.trees").write_text(gold + "\n")
    found = scores(tmp_path / "gold.trees", "--forms", "as given")
    assert found == {"as given": [88.89, 83.33, 83.33]}


def test_an_exported_model_scores_as_it_did_in_training(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.syspath_prepend(PROJECT / "scripts")
    from parser_training.export import exported
    from parser_training.model import Model

    for name in ("masc", "craft", "gum-by", "gum-by-sa", "ewt"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "train.trees").write_text(f"{TREE}\n" * 50)
    (tmp_path / "ewt" / "train.tagged").write_text("We_PRP sign_VB ._.\n")
    script("train_parser.py", "train", tmp_path / "a.pt", "--treebanks", tmp_path, "--words", 5000)
    checkpoint = torch.load(tmp_path / "a.pt", weights_only=True)
    # So little training leaves the scores hardly larger than their rounding.
    checkpoint["weights"]["embeddings"] *= 10
    checkpoint["weights"]["fence.weight"] *= 10
    network = Network(exported(checkpoint).weights)
    trained = Model(len(checkpoint["tags"]), len(checkpoint["labels"])).eval()
    trained.load_state_dict(checkpoint["weights"], strict=False)
    trained.requires_grad_(False)

    features = np.random.default_rng(1).integers(0, len(checkpoint["features"]), (60, len(SLOTS)))
    words, layout = Words(network.embed(features), np.arange(60)), Layout([60])
    stream, first, quick_scores = trained.first_layer(torch.from_numpy(words.vectors)[:, None])
    span_scores = trained.span_scores(trained.upper_layers(stream, first)[1])
    for ours, theirs in [
        (network.quick_tag_scores(words, layout), quick_scores[:, 0]),
        (network.span_scores(network.encode(words, layout), np.arange(61)[None]), span_scores),
    ]:
        assert (ours - theirs.numpy()).std() < 0.05 * ours.std()
