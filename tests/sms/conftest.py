"""A made-up corpus in which each kind of change has a known right answer."""

import random

import pytest

from moses_reorder.sms.normalize import SmsNormalizer
from moses_reorder.sms.train import train

VERBS = """walk talk cook read sing play work look wait call help paint jump climb watch clean fish
teach learn count drink think wash push pull kick pack rest test hunt mark park camp farm plant
print point spell sell tell yell roll fill melt lift shift drift sort start shout"""
PLACES = ["home", "outside", "today", "again", "there", "alone", "upstairs"]
OPENINGS = [
    ("u r", "you are"),
    ("we r", "we are"),
    ("they are", "they are"),
    ("idk if they are", "i do not know if they are"),
    ("umm we are", "we are"),
    ("some one is", "someone is"),
    ("ur", "you're"),
    ("ur friend is", "your friend is"),
    ("ur dog is", "your dog is"),
    ("al of us are", "all of us are"),
    ("we want 2 be", "we want to be"),
]


@pytest.fixture(scope="session")
def corpus():
    """Raw and clean lines. Each verb is rare, so the dropped "g" has to be learned as an edit."""
    chance = random.Random(7)
    pairs = []
    for verb in VERBS.split():
        for ending in ("in", "ing"):
            raw, clean = chance.choice(OPENINGS)
            place = chance.choice(PLACES)
            pairs.append((f"{raw} {verb}{ending} {place}", f"{clean} {verb}ing {place}"))
    for raw, clean in OPENINGS:
        pairs += [
            (f"{raw} {place}{end}", f"{clean} {place}{end}") for place in PLACES for end in ".!"
        ]
    pairs.append(("they are skating today", "they are skating today"))
    return [raw for raw, _ in pairs], [clean for _, clean in pairs]


@pytest.fixture(scope="session")
def normalizer(corpus):
    return SmsNormalizer(train(*corpus))


@pytest.fixture(scope="session")
def model_file(normalizer, tmp_path_factory):
    path = tmp_path_factory.mktemp("sms") / "model"
    normalizer.model.save(path)
    return path
