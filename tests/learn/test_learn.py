"""Learning, on a made-up language whose word order is known."""

import random

import pytest
from support import failure, output

from moses_reorder import InputError, Reorderer, learn_rules, parse_pack

ADJECTIVES = ["big", "small", "new", "old", "red", "young", "good", "poor"]
NOUNS = ["dog", "house", "farmer", "teacher", "school", "letter", "river", "car"]
VERBS = ["see", "find", "need", "sell", "visit", "help"]


def sentence_pair(rng):
    """Adjectives follow their nouns, and a verb after a modal goes last."""
    (a, b), (m, n) = rng.sample(ADJECTIVES, 2), rng.sample(NOUNS, 2)
    verb = rng.choice(VERBS)
    if rng.random() < 0.5:
        return f"The {a} {m} will {verb} a {b} {n}", f"The {m} {a} will a {n} {b} {verb}"
    return f"They {verb} the {a} {m}", f"They {verb} the {m} {a}"


def translate(sentence):
    return " ".join(f"{word[::-1]}o" for word in sentence.split())


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    rng = random.Random(1)
    pairs = [sentence_pair(rng) for _ in range(400)]
    (folder / "en").write_text("".join(f"{english}\n" for english, _ in pairs))
    (folder / "xx").write_text("".join(f"{translate(order)}\n" for _, order in pairs))
    return folder


def test_learned_rules_reorder_unseen_sentences_and_pass_their_examples(corpus):
    output("rules", "learn", "en", "xx", "-o", "learned.rules", cwd=corpus)
    text = (corpus / "learned.rules").read_text()
    assert 2 <= text.count("\nrule ") == text.count("; held out: helped") <= 4
    rng = random.Random(2)
    english, expected = zip(*(sentence_pair(rng) for _ in range(30)), strict=True)
    assert tuple(Reorderer(corpus / "learned.rules")(english)) == expected
    assert output("rules", "test", "learned.rules", cwd=corpus).endswith("examples passed\n")

    sides = [(corpus / name).read_text().splitlines() for name in ("en", "xx")]
    assert learn_rules(*sides) == text.splitlines()


def test_learning_from_alignments_after_a_pack_on_tags():
    english = [f"The {a} {noun} sees them" for a in ADJECTIVES for noun in NOUNS]
    lines = learn_rules(english, english, ["1-1 2-0 3-3 4-2"] * 64, start="en-nso-paper")
    assert "include en-nso-paper" in lines
    assert sum(line.startswith("rule ") for line in lines) == 1
    assert Reorderer(parse_pack(lines)).apply("A new school helps us") == "school new us helps"


def test_a_rule_that_fails_on_the_held_out_pairs_is_left_out():
    english = [f"The old dog left in {year}" for year in range(1900, 2000)]
    alignments = ["1-1 2-2" if number % 10 == 9 else "1-2 2-1" for number in range(100)]
    with pytest.raises(InputError, match="no rule helps"):
        learn_rules(english, english, alignments)
    assert [line for line in learn_rules(english, english, ["1-2 2-1"] * 100) if "=>" in line]


def test_too_little_or_unequal_text_is_refused(tmp_path):
    (tmp_path / "en").write_text("A dog left .\n")
    (tmp_path / "xx").write_text("a b\nc d\n")
    assert "the source has 1, the target has 2" in failure(
        "rules", "learn", "en", "xx", cwd=tmp_path
    )
    assert "pairs have word links" in failure("rules", "learn", "en", "en", cwd=tmp_path)
