"""The aligner, the n-gram model and the search, each against an independent answer."""

import random
from collections import Counter
from itertools import product
from math import exp

import pytest

from moses_reorder.errors import InputError
from moses_reorder.sms.align import align_lines
from moses_reorder.sms.lattice import LatticeBuilder
from moses_reorder.sms.loglinear import Choices, score
from moses_reorder.sms.ngrams import EDGE, NgramModel
from moses_reorder.sms.pairs import read_norm
from moses_reorder.sms.search import START, BeamSearch, language_features


@pytest.mark.parametrize(
    ("raw", "clean", "phrases"),
    [
        ("c u l8r", "see you later", "c>see|u>you|l8r>later"),
        ("lol u win", "laughing out loud you win", "lol>laughing out loud|u>you|win>win"),
        ("la kay mw", "lakay mwen", "la kay>lakay|mw>mwen"),
        ("umm ok", "ok", "umm>|ok>ok"),
        ("ok thx", "Ok, thanks.", "ok>Ok,|thx>thanks."),
        ("am here", "I am here", "am>I am|here>here"),
    ],
)
def test_alignment(raw, clean, phrases):
    [message] = align_lines([(raw, clean)])
    assert "|".join(f"{' '.join(tokens)}>{text}" for tokens, text in message) == phrases


def test_alignment_loses_no_token():
    chance = random.Random(1)
    words = ["a", "ab", "b", "abc", "c", "!"]
    for _ in range(300):
        raw, clean = (chance.choices(words, k=chance.randint(1, 4)) for _ in range(2))
        [message] = align_lines([(" ".join(raw), " ".join(clean))])
        assert [token for phrase in message for token in phrase.raw] == raw
        assert " ".join(phrase.clean for phrase in message).split() == clean


def test_unusable_pairs_are_counted_and_shifted_files_refused():
    lines = ["we need water and food here", "my brother is sick, call", "que dios los bendiga hoy"]
    notes = Counter()
    pairs = [("", ""), ("a", ""), ("a " * 201, "a"), (lines[0], lines[2]), ("u", "you")]
    assert len(align_lines(pairs, notes)) == 1
    assert list(notes.values()) == [1, 1, 1]
    with pytest.raises(InputError, match="little in common"):
        align_lines(zip(lines, lines[1:] + lines[:1], strict=True))


def test_norm_tells_joins_from_drops():
    [message] = read_norm(["screen\tscreenshot", "shot\t", "u\tyou", "hm\t"])
    assert message == [(("screen", "shot"), "screenshot"), (("u",), "you"), (("hm",), "")]


@pytest.mark.parametrize("order", [2, 3, 4])
def test_ngram_probabilities_sum_to_one(order):
    chance = random.Random(order)
    model = NgramModel.train(
        [chance.choices("abc", k=chance.randint(1, 5)) for _ in range(20)], order
    )
    for history in product("abcz" + EDGE, repeat=order - 1):
        total = sum(exp(model.log_probability((*history, last))) for last in model.symbols)
        assert total == pytest.approx(1, abs=1e-5)


def test_kneser_ney_by_hand():
    model = NgramModel.train(["ab", "ab", "ac"], 2)
    # "b" follows one kind of symbol, of five kinds of bigram; four symbols get half a count each.
    alone = 1.5 / 7
    assert exp(model.log_probability("ab")) == pytest.approx(1.2 / 3 + 0.8 * 2 / 3 * alone)


def test_weights_recover_the_odds():
    choices = Choices()
    for right in [0, 1, 1, 1] * 500:
        choices.add([{}, {"change": 1.0}], right)
    weights = choices.fit({"unseen": 2.0})
    assert exp(weights["change"]) == pytest.approx(3, rel=0.02)
    assert weights["unseen"] == 2


def test_search_finds_the_best_of_all_paths(normalizer):
    tables = normalizer.model.tables
    # With only the language model to go by, no choice can be made alone.
    weights = {"language model": 1.0, "listed": 0.1}
    build, search = LatticeBuilder(tables, weights), BeamSearch(tables, weights)

    def paths(lattice, start=0):
        if start == len(lattice.arcs):
            return [[]]
        arcs = lattice.arcs[start]
        return [[arc, *rest] for arc in arcs for rest in paths(lattice, start + arc.length)]

    def total(path):
        words = [*START, *(word for arc in path for word in arc.words), EDGE]
        return sum(arc.score for arc in path) + score(language_features(tables, words), weights)

    for line in ["ur dog is home", "ur home", "umm some one is ur friend", "idk u r al of us"]:
        lattice = build(line.split())
        assert total(search(lattice)) == pytest.approx(max(map(total, paths(lattice))))
