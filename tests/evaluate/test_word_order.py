import json
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import failure, output, run

from moses_reorder.evaluate.model1 import link_words
from moses_reorder.evaluate.word_order import crossing_links, fuzzy_reordering_score, kendall_tau
from moses_reorder.formats.alignments import read_links


@pytest.mark.parametrize(
    ("alignment", "crossings", "tau", "fuzzy"),
    [
        ("0-0 1-1 2-2 3-3", 0, 1, 1),
        ("0-3 1-2 2-1 3-0", 6, -1, 0),
        ("0-2 1-3 2-0 3-1", 4, -1 / 3, 2 / 3),
        ("0-0 1-3 2-1 3-2", 2, 1 / 3, 1 / 3),
        ("0-1 1-1 5-0", 2, -1, 1 / 2),
        ("0-0 0-4 1-1", 1, -1, 0),
        ("0-0", 0, None, None),
    ],
)
def test_cases_worked_out_in_advance(alignment, crossings, tau, fuzzy):
    links = read_links(alignment)
    measures = crossing_links(links), kendall_tau(links), fuzzy_reordering_score(links)
    assert measures == pytest.approx((crossings, tau, fuzzy))


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7))))
def test_crossings_and_tau_equal_a_brute_force_count(links):
    pairs = combinations(links, 2)
    assert crossing_links(links) == sum((i - k) * (j - m) < 0 for (i, j), (k, m) in pairs)
    targets = [[j for i, j in links if i == source] for source in range(8)]
    means = [sum(places) / len(places) for places in targets if places]
    signs = [1 if a < b else -1 for a, b in combinations(means, 2) if a != b]
    assert kendall_tau(links) == (pytest.approx(sum(signs) / len(signs)) if signs else None)


@given(st.permutations(range(7)))
def test_the_fuzzy_score_equals_a_count_of_chunks(order):
    text, chunks = "".join(map(str, order)), 0
    while text:
        size = max(n for n in range(1, len(text) + 1) if text[:n] in "0123456")
        text, chunks = text[size:], chunks + 1
    assert fuzzy_reordering_score(list(enumerate(order))) == pytest.approx(1 - (chunks - 1) / 6)


def test_the_built_in_aligner_finds_links_however_far_words_move():
    rng = random.Random(1)
    sources = [[f"w{n}" for n in rng.sample(range(40), 8)] for _ in range(300)]
    targets = [[word.replace("w", "t") for word in reversed(words)] for words in sources]
    links = link_words([*sources, ["w1", "w1", "w2"], []], [*targets, ["t2", "t1", "t1"], ["t3"]])
    assert links[:300] == [[(i, 7 - i) for i in range(8)]] * 300
    assert links[300:] == [[(2, 0)], []]


@pytest.fixture
def stats(tmp_path):
    (tmp_path / "en").write_text("the{DT} old{JJ} men{NNS}\nnew{JJ} year{NN}\nsix{CD} men{NNS}\n")
    (tmp_path / "nso").write_text("banna ba kgale\nnew year\ntshela\n")
    (tmp_path / "links").write_text("0-1 1-2 2-0\n0-0 1-1\n0-0\n")
    return ["rules", "stats", "--rules", "en-nso-paper", "--from", "tagged", tmp_path / "en"]


def test_stats_count_help_and_harm(stats, tmp_path):
    command = [*stats, tmp_path / "nso", "--alignments", tmp_path / "links"]
    report = json.loads(output(*command, "--json"))
    counts = {name: (r["fired"], r["helped"], r["hurt"]) for name, r in report["rules"].items()}
    assert counts["adjective-noun"] == (2, 1, 1)
    assert counts["delete-the"] == counts["number-noun"] == (1, 0, 0)
    assert counts["pronoun-noun"] == (0, 0, 0)
    assert report["before"] == {
        "crossing_links": 1,
        "kendall_tau": 0,
        "fuzzy_reordering_score": 0.5,
    }
    assert "adjective-noun adds 1 crossings in sentence 2:\n  before: new year" in output(*command)


def test_stats_without_a_target_count_firings(stats):
    assert ["adjective-noun", "2", "66.7%"] in map(str.split, output(*stats).splitlines())


@pytest.mark.parametrize("aligner", ["builtin", "eflomal", "eflomal-hmm"])
def test_stats_make_their_own_alignments(stats, tmp_path, aligner):
    pytest.importorskip("eflomal")
    rng = random.Random(2)
    pairs = [(rng.randrange(12), rng.randrange(12)) for _ in range(1500)]
    (tmp_path / "en").write_text("".join(f"a{a}{{JJ}} n{n}{{NN}}\n" for a, n in pairs))
    (tmp_path / "nso").write_text("".join(f"m{n} b{a}\n" for a, n in pairs))
    report = json.loads(output(*stats, tmp_path / "nso", "--aligner", aligner, "--json"))
    assert report["overall"]["helped"] > 1400


def test_links_learned_from_a_few_pairs_are_not_passed_off_as_sound(stats, tmp_path):
    assert "too few for their word links" in run(*stats, tmp_path / "nso").stderr
    assert not run(*stats, tmp_path / "nso", "--alignments", tmp_path / "links").stderr


def test_files_that_do_not_belong_together_are_refused(stats, tmp_path):
    command = [*stats, tmp_path / "nso", "--alignments", tmp_path / "links"]
    (tmp_path / "links").write_text("0-0\n0-5\n0-0\n")
    assert "line 2: the link 0-5 is past" in failure(*command)
    (tmp_path / "links").write_text("0-0\n")
    assert "the target has 3, the alignment file has 1" in failure(*command)
