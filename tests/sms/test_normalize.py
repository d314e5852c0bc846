import pickle
import random

import pytest

from moses_reorder.sms.normalize import SmsNormalizer
from moses_reorder.sms.train import train

AWKWARD = [
    *["u", "r", "ur", "umm", "some", "one", "U", "Ur", "walkin", "İ", "ß", "e\u0301", "ǆ", "’"],
    *[" ", " ", " ", "\t", "\xa0", "\x1c", "\x85", "\u2028", "\ufeff", "\0", "❤️", "^", "$", "="],
    *[",", ".", "<", ">", '<a  b="u\tr">', "&amp;", "|", "2", "@", "http://", "www."],
]


def awkward_lines(seed, count):
    chance = random.Random(seed)
    return ["".join(["x ", *chance.choices(AWKWARD, k=chance.randrange(9))]) for _ in range(count)]


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("u r home", "you are home"),
        ("idk if u r there", "i do not know if you are there"),
        ("some one is outside", "someone is outside"),
        ("umm they are home", "they are home"),
        ("they umm are home umm", "they are home"),
        ("they are home umm!", "they are home!"),
        ("umm", ""),
        ("ur dog is home", "your dog is home"),
        ("ur home", "you're home"),
        ("we are skatin today", "we are skating today"),
        ("we are bowlin today", "we are bowling today"),
        ("  (u),r\t u...r?! ", "  (you),are\t you...are?! "),
        ("U r home. Ur dog is home", "You are home. Your dog is home"),
        ("U R HOME", "YOU ARE HOME"),
        ("al of us are with Al", "all of us are with Al"),
    ],
)
def test_changes(normalizer, raw, clean):
    assert normalizer.apply(raw) == clean


@pytest.mark.parametrize(
    "line",
    [
        "",
        " \t",
        "they are walking home",
        "they saw Martin and Ur and Mr U",
        "we want 2 be 2.5 km from 10:30",
        "http://u.r/u?ur=r www.u.org/r ur.com/u u@ur.org @u #ur",
        '<u> <n  translation="u r ur"/> &apos;r u|PRP :r',
        "they 'r home",
        r"r&b and r^2 and u=r+1 and C:\u\r",
        "мы дома 你好",
    ],
)
def test_left_alone(normalizer, line):
    assert normalizer.apply(line) == line


def test_clean_side_is_left_alone(normalizer, corpus):
    assert list(normalizer(corpus[1])) == corpus[1]


def test_tokens_keep_their_places(normalizer):
    tokens = ["umm", "idk", "if", "some", "one", "is", "home"]
    clean = ["", "i do not know", "if", "someone", "", "is", "home"]
    assert normalizer.normalize_tokens(tokens) == clean


def test_neighbouring_lines_and_copies_change_nothing(normalizer, corpus):
    lines = corpus[0] + awkward_lines(1, 500)
    copy = pickle.loads(pickle.dumps(normalizer))
    assert list(copy(lines[::-1]))[::-1] == list(normalizer(lines))


def test_pairs_without_changes_give_a_model_that_changes_nothing():
    lines = awkward_lines(2, 200)
    unseen = awkward_lines(3, 500)
    assert list(SmsNormalizer(train(lines, lines))(unseen)) == unseen


def test_any_pairs_can_be_trained_on():
    raw, tails = awkward_lines(4, 300), awkward_lines(5, 300)
    clean = [line.title() + tail[2:5] for line, tail in zip(raw, tails, strict=True)]
    cleaned = list(SmsNormalizer(train(raw, clean))(awkward_lines(6, 300)))
    assert [line[0] for line in cleaned] == ["X"] * 300


def test_one_pair_is_enough():
    normalizer = SmsNormalizer(train(["mwen pa gen dlo svp"], ["mwen pa gen dlo souple"]))
    assert normalizer.apply("ede nou svp") == "ede nou souple"


def test_capitals_and_apostrophes_follow_the_clean_side(corpus):
    raw, clean = corpus
    clean = [f"So {line}".replace(" i ", " I ").replace("'", "’") for line in clean]
    normalizer = SmsNormalizer(train([f"so {line}" for line in raw], clean))
    assert normalizer.apply("so idk if Ann is home") == "So I do not know if Ann is home"
    assert normalizer.apply("so ur home") == "So you’re home"


def test_extra_text_shields_its_words(normalizer, corpus):
    line = "we are muffin today"
    assert normalizer.apply(line) != line
    assert SmsNormalizer(train(*corpus, extra=["a muffin"] * 10)).apply(line) == line


def test_very_long_lines_and_words(normalizer):
    assert normalizer.apply("ur dog is home " * 3000) == "your dog is home " * 3000
    for line in ("ab" * 100_000 + "in", "a." * 50_000, "<a " * 10_000, "1-" * 50_000 + "x"):
        assert normalizer.apply(line) == line
