"""The embedded tagger and parser, through their API."""

import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from nltk import Tree

from moses_reorder.annotate.embedded import ENGLISH_MODEL, EmbeddedAnnotator
from moses_reorder.errors import InputError
from moses_reorder.plugins import load_annotator

ANNOTATOR = EmbeddedAnnotator()
PAPER_EXAMPLES = [
    "six/CD men/NNS were/VBD arrested/VBN this/DT morning/NN outside/IN Klerksdorp/NNP ,/, "
    "following/VBG information/NN by/IN members/NNS of/IN the/DT community/NN ,/, regarding/VBG "
    "a/DT dead/JJ person/NN lying/VBG in/IN a/DT vehicle/NN ./.",
    "the/DT security/NN of/IN the/DT Republic/NNP of/IN South/NNP Africa/NNP must/MD be/VB "
    "maintained/VBN by/IN every/DT possible/JJ means/NNS at/IN our/PRP$ disposal/NN ./.",
]
VOCABULARY = [
    *" ".join(PAPER_EXAMPLES).replace("/", " ").split(),
    *"don 't ’ s t n't ' ( ) -LRB- _ { | & \" well-known 2.1 šoma 日本語 🙂 e\u0301".split(),  # noqa: SIM905
    *["", "a\u00a0b", "a\nb", "\ufeff", "\x00", "x" * 5000],
]


def jumbles(count, longest):
    rng = random.Random(count)
    return [rng.choices(VOCABULARY, k=rng.randint(1, longest)) for _ in range(count)]


def parse(text):
    return ANNOTATOR.parse([text.split()])[0]


def tags_in(tree):
    return [tag for _, tag in Tree.fromstring(tree).pos()]


@pytest.mark.parametrize("example", PAPER_EXAMPLES)
def test_the_papers_examples_get_its_tags(example):
    words, tags = map(list, zip(*(pair.split("/") for pair in example.split()), strict=True))
    assert ANNOTATOR.tag([words]) == [tags]
    assert tags_in(ANNOTATOR.parse([words])[0]) == tags


@pytest.mark.parametrize("recase", [str, str.lower, str.upper])
def test_a_sentence_has_the_same_tree_in_any_case(recase):
    assert parse(recase("We will sign the form .")) == (
        "(ROOT (S (NP (PRP _)) (VP (MD _) (VP (VB _) (NP (DT _) (NN _)))) (. _)))"
    )


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("Complete the form .", "(ROOT (S (VP (VB _) (NP (DT _) (NN _))) (. _)))"),
        ("proof of address", "(ROOT (NP (NP (NN _)) (PP (IN _) (NP (NN _)))))"),
    ],
)
def test_instructions_and_list_items(text, tree):
    assert parse(text) == tree


@pytest.mark.parametrize(
    ("moses", "penn"),
    [
        ("They don 't know .", "They do n't know ."),
        ("We can 't go and he won 't stay .", "We ca n't go and he wo n't stay ."),
        ("A permit may be issued if-", "A permit may be issued if"),
        ("IT ISN 'T HERE", "IT IS N'T HERE"),
        ('He said " no " ( twice ) .', "He said `` no '' -LRB- twice -RRB- ."),
    ],
)
def test_moses_tokens_are_read_as_penn_tokens(moses, penn):
    assert parse(moses) == parse(penn)
    assert ANNOTATOR.tag([moses.split()]) == ANNOTATOR.tag([penn.split()])


def test_a_curly_apostrophe_cut_off_by_moses_stays_with_its_clitic():
    words = ["The", "city", "’", "s", "buses", "don", "’", "t", "run", "."]
    tags = ["DT", "NN", "POS", "POS", "NNS", "VBP", "RB", "RB", "VB", "."]
    assert ANNOTATOR.tag([words]) == [tags]
    [tree] = ANNOTATOR.parse([words])
    assert tags_in(tree) == tags
    assert "(NP (NP (DT _) (NN _) (POS _) (POS _)) (NNS _))" in tree


def test_any_words_give_one_leaf_and_one_tag_each():
    sentences = [*jumbles(150, 30), *([word] for word in VOCABULARY), ["’", "s"] * 9]
    results = zip(sentences, ANNOTATOR.parse(sentences), ANNOTATOR.tag(sentences), strict=True)
    for words, text, tags in results:
        tree = Tree.fromstring(text)
        assert tree.label() == "ROOT"
        assert tree.pformat(margin=sys.maxsize) == text
        assert tree.leaves() == ["_"] * len(words)
        assert len(tags) == len(words)


def test_results_do_not_depend_on_the_neighbours():
    # Jumbled words make for close decisions, which the least difference in rounding would flip.
    sentences = jumbles(300, 40)
    for annotate in (ANNOTATOR.parse, ANNOTATOR.tag):
        together = annotate(sentences)
        assert annotate(sentences[::-2]) == together[::-2]
        assert [annotate([words])[0] for words in sentences[:100]] == together[:100]


@pytest.mark.parametrize("words", [["of", "it"], ["("], ["said", "he"], ["to", "try"]])
def test_the_longest_sentence_needs_no_recursion(words):
    sentence = (words * ANNOTATOR.max_words)[: ANNOTATOR.max_words]
    [tree] = ANNOTATOR.parse([sentence])
    assert tree.count(" _)") == len(sentence) >= 250
    assert tree.count("(") == tree.count(")")


@pytest.mark.parametrize(
    ("sentence", "message"),
    [([], "has 0 words"), (["a"] * 251, "has 251 words"), ("a text", "is a string")],
)
def test_what_is_not_a_sentence_is_refused(sentence, message):
    for annotate in (ANNOTATOR.parse, ANNOTATOR.tag):
        with pytest.raises(InputError, match=f"sentence 2 {message}"):
            annotate([["fine"], sentence])


def test_no_sentences():
    assert ANNOTATOR.parse([]) == ANNOTATOR.tag([]) == []


def test_the_plugin_travels_to_workers_without_its_weights():
    annotator = load_annotator("embedded")
    tags = annotator.tag([["Hello"]])
    message = pickle.dumps(annotator)
    assert len(message) < 1000
    assert pickle.loads(message).tag([["Hello"]]) == tags


def test_nothing_heavy_is_loaded_before_it_is_needed():
    program = (
        "import sys; from moses_reorder.annotate.embedded import EmbeddedAnnotator as A\n"
        "A().signature; assert 'numpy' not in sys.modules\n"
        "A().parse([['Go']]); assert not {'torch', 'nltk', 'scipy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_model_is_small_enough_to_ship():
    assert ENGLISH_MODEL.stat().st_size <= 15_000_000


def test_the_signature_follows_the_weights(tmp_path):
    (tmp_path / "same.npz").write_bytes(ENGLISH_MODEL.read_bytes())
    (tmp_path / "other.npz").write_bytes(ENGLISH_MODEL.read_bytes() + b"\0")
    assert EmbeddedAnnotator(tmp_path / "same.npz").signature == ANNOTATOR.signature
    assert EmbeddedAnnotator(tmp_path / "other.npz").signature != ANNOTATOR.signature


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: path.write_bytes(ENGLISH_MODEL.read_bytes()[:9999]), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: np.savez(path, version=2), "format 2, not 1"),
        (lambda path: np.savez(path, version=np.array([1], object)), "allow_pickle"),
        (lambda path: np.savez(path, version=1), "not a model"),
    ],
)
def test_a_bad_model_file_is_named(tmp_path, write, message):
    write(tmp_path / "bad.npz")
    with pytest.raises(InputError, match=rf"bad\.npz.*{message}"):
        EmbeddedAnnotator(tmp_path / "bad.npz").tag([["word"]])
