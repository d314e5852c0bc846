"""A small made-up language pair, trained and decoded by the real Moses."""

import random

import pytest
from support import MOSES, execute, output

TOPICS, TOPIC_WORDS, COMMON_WORDS = 4, 15, 6


def sentence_pair(rng):
    """Topic words translate one way; common ones by the topic, or now and then as anything."""
    topic = rng.randrange(TOPICS)
    source, target = [], []
    for _ in range(rng.randint(3, 9)):
        if rng.random() < 0.6:
            word = rng.randrange(TOPIC_WORDS)
            source.append(f"s{topic}é{word}")
            target.append(f"t{topic}é{word}")
        else:
            word = rng.randrange(COMMON_WORDS)
            source.append(f"c{word}")
            anything = f"t{rng.randrange(TOPICS)}é{rng.randrange(TOPIC_WORDS)}"
            target.append(f"d{word}é{topic}" if rng.random() < 0.5 else anything)
    order = list(range(len(source)))
    if rng.random() < 0.4:
        place = rng.randrange(len(order) - 1)
        order[place : place + 2] = order[place + 1], order[place]
    links = [(old, new) for new, old in enumerate(order) if rng.random() < 0.85]
    if rng.random() < 0.3 or not links:
        links.append((rng.randrange(len(order)), rng.randrange(len(order))))
    alignment = " ".join(f"{left}-{right}" for left, right in sorted(set(links)))
    return " ".join(source), " ".join(target[old] for old in order), alignment


class System:
    def __init__(self, folder):
        self.folder = folder
        self.corpus = [folder / name for name in ("corpus.f", "corpus.e", "aligned.links")]
        self.ini, self.table = folder / "moses.ini", folder / "phrase-table.gz"
        self.index = folder / "semantic.npz"
        self.text, self.reference = folder / "test.f", folder / "test.e"

    def write_texts(self):
        rng = random.Random(1)
        training = [sentence_pair(rng) for _ in range(500)]
        test = [sentence_pair(rng)[:2] for _ in range(30)] + [("", ""), ("c1 new c2", "new")]
        for paths, rows in ((self.corpus, training), ((self.text, self.reference), test)):
            for path, lines in zip(paths, zip(*rows, strict=True), strict=True):
                path.write_text("".join(f"{line}\n" for line in lines), "utf-8")

    def run(self, program, *arguments, stdin=""):
        done = execute([MOSES / program, *arguments], stdin, cwd=self.folder)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def decode(self, ini, text):
        return self.run("bin/moses", "-f", ini, "-i", text, "-v", 0).splitlines()


@pytest.fixture(scope="session")
def system(tmp_path_factory):
    made = System(folder := tmp_path_factory.mktemp("system"))
    made.write_texts()
    options = ["-o", 3, "-S", "50M", "--discount_fallback", "--text", "corpus.e", "--arpa", "lm"]
    made.run("bin/lmplz", *options)
    made.run(
        "scripts/training/train-model.perl",
        *("-first-step", 4, "-root-dir", folder, "-model-dir", folder, "-cores", 1),
        *("-corpus", folder / "corpus", "-f", "f", "-e", "e", "-lm", f"0:3:{folder}/lm:8"),
        *("-alignment-file", folder / "aligned", "-alignment", "links"),
        *("-max-phrase-length", 4, "-reordering", "msd-bidirectional-fe"),
    )
    made.ini.write_text(made.ini.read_text() + "[stack]\n10\n")
    output("semantic", "train", *made.corpus, "-o", made.index, "--dimensions", 8)
    made.baseline = made.decode(made.ini, made.text)
    return made
