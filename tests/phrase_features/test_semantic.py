import math
import random
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from support import MOSES, execute, failure, needs_moses_binaries, output

from moses_reorder.errors import MosesReorderError
from moses_reorder.files import read_lines, write_lines
from moses_reorder.formats.moses_ini import MosesIni
from moses_reorder.phrase_features import semantic_index
from moses_reorder.phrase_features.semantic_index import SemanticIndex, train_semantic_index
from moses_reorder.phrase_features.semantic_system import write_semantic_system

BANCO = [
    ("el banco guarda dinero", "the bank keeps money"),
    ("el banco cobra intereses", "the bank charges interest"),
    ("la cuenta guarda intereses", "the account keeps interest"),
    ("el banco adorna plaza", "the bench adorns square"),
    ("el banco mira parque", "the bench faces park"),
    ("la mesa adorna parque", "the table adorns park"),
]
# Neither "cuenta" nor "mesa" ever shares a sentence with "banco": only the latent space links them.
CONTEXTS = ["cuenta banco", "mesa banco"]
INI = """[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
0
[feature]
UnknownWordPenalty
Distortion
PhraseDictionaryMemory name=TM num-features=1 path=table input-factor=0 output-factor=0
[weight]
UnknownWordPenalty0= 1
Distortion0= 0.3
TM= 0.2
"""


@pytest.fixture
def banco(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pairs = {pair for es, en in BANCO for pair in zip(es.split(), en.split(), strict=True)}
    write_lines("table", (f"{es} ||| {en} ||| 0.5 ||| 0-0 ||| 2 2 1" for es, en in sorted(pairs)))
    write_lines("moses.ini", [INI])
    write_lines("text", CONTEXTS)
    train_semantic_index([(*pair, "0-0 1-1 2-2 3-3") for pair in BANCO], "model", dimensions=3)
    return tmp_path


def apply(lines=CONTEXTS, ini=INI, folder="out", **options):
    write_lines("moses.ini", [ini])
    baseline = MosesIni.read("moses.ini")
    return write_semantic_system(SemanticIndex("model"), baseline, lines, folder, **options)


def written_cosines(folder):
    rows = (line.split(" ||| ") for line in read_lines(f"{folder}/phrase-table.gz"))
    return {(row[0], row[1]): math.log(float(row[2].split()[-1])) for row in rows}


def test_context_favours_one_sense_of_banco(banco):
    output("semantic", "apply", "model", "moses.ini", "text", "-o", "out")
    assert list(read_lines("out/input")) == ["cuenta|1 banco|1", "mesa|2 banco|2"]
    cosine = written_cosines("out")
    assert cosine["banco|1", "bank"] > cosine["banco|1", "bench"] + 0.2
    assert cosine["banco|2", "bench"] > cosine["banco|2", "bank"] + 0.2
    assert all(row.endswith(" ||| 0-0 ||| 2 2 1") for row in read_lines("out/phrase-table.gz"))


@needs_moses_binaries
def test_moses_translates_banco_by_its_context(banco):
    def decode(ini, text):
        return execute([MOSES / "bin/moses", "-f", ini, "-i", text]).stdout.split()

    apply()
    assert decode("out/moses.ini", "out/input") == ["account", "bank", "table", "bench"]
    _, first, _, second = decode("moses.ini", "text")
    assert first == second


def random_corpus(rng, size):
    def words(letter):
        return [f"{letter}{int(rng.expovariate(0.08))}" for _ in range(rng.randint(0, 7))]

    for _ in range(size):
        source, target = words("s"), words("t")
        cells = product(range(len(source)), range(len(target)))
        yield source, target, [(s, t) for s, t in cells if rng.random() < (0.7 if s == t else 0.05)]


def pairs_by_definition(source, target, links, longest):
    def spans(words):
        ends = combinations_with_replacement(range(len(words)), 2)
        return [range(first, last + 1) for first, last in ends if last - first < longest]

    for left, right in product(spans(source), spans(target)):
        touching = [(s in left, t in right) for s, t in links if s in left or t in right]
        if touching and all(map(all, touching)):
            yield " ".join(source[i] for i in left), " ".join(target[i] for i in right)


@pytest.mark.parametrize("dimensions", [5, 500], ids=["truncated", "past the rank"])
def test_similarities_equal_a_dense_computation(tmp_path, monkeypatch, dimensions):
    monkeypatch.setattr(semantic_index, "_SHARD_SENTENCES", 17)
    rng = random.Random(3)
    corpus = list(random_corpus(rng, 80))
    queries = [source for source, _, _ in random_corpus(rng, 40)] + [["unseen"]]
    vocabulary = sorted({word for source, _, _ in corpus for word in source})

    def counts(sentences):
        return np.array([[words.count(word) for word in vocabulary] for words in sentences])

    def unit(rows):
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)

    training = counts(source for source, _, _ in corpus)
    idf = np.log(len(corpus) / (training > 0).sum(axis=0))
    axes = np.linalg.svd(unit(training * idf))[2]
    axes = axes[: min(dimensions, np.linalg.matrix_rank(training))].T
    cosines = unit(counts(queries) * idf @ axes) @ unit(training * idf @ axes).T
    origins = {}
    for number, sentence in enumerate(corpus):
        for pair in pairs_by_definition(*sentence, 3):
            origins.setdefault(pair, []).append(number)
    expected = np.array([cosines[:, numbers].max(axis=1) for numbers in origins.values()]).T

    lines = [
        (" ".join(source), " ".join(target), " ".join(f"{s}-{t}" for s, t in links))
        for source, target, links in corpus
    ]
    train_semantic_index(lines, tmp_path / "model", dimensions, max_phrase_length=3)
    found = SemanticIndex(tmp_path / "model").similarities(map(" ".join, queries), list(origins))
    np.testing.assert_allclose(list(found), expected, atol=1e-5)
    assert expected.min() < 0 < expected.max()


def test_untidy_input_gives_the_same_files(banco):
    apply()
    write_lines("text", ["\ufeff cuenta\tbanco \r", "mesa  banco\r"])
    output("semantic", "apply", "model", "moses.ini", "text", "-o", "untidy")
    for name in ("input", "phrase-table.gz"):
        assert (banco / "untidy" / name).read_bytes() == (banco / "out" / name).read_bytes()


def test_empty_lines_unknown_words_and_markup(banco):
    lines = ["", "a\u00a0b", 'mesa <n translation="a b">banco</n> <wall/>']
    apply(lines, INI + "[xml-input]\nexclusive")
    marked = 'mesa|3 <n translation="a b"> banco|3 </n> <wall/>'
    assert list(read_lines("out/input")) == ["", "a\u00a0b|2", marked]
    assert {source for source, _ in written_cosines("out")} == {"mesa|3", "banco|3"}
    apply([])
    assert written_cosines("out") == {}


def test_pairs_from_elsewhere_are_counted(banco):
    write_lines("table", [*read_lines("table"), "banco ||| shoal ||| 0.1"])
    assert sum(apply().values()) == 1
    assert written_cosines("out")["banco|1", "shoal"] == 0


@pytest.mark.parametrize(
    ("tuned", "weight", "expected"),
    [("0.7 -0.4", None, [0.7, -0.4]), ("0.7", None, [0.7, 0.1]), ("0.7 -0.4", 0, [0.7, 0])],
)
def test_tuned_weights_are_carried_over(banco, tuned, weight, expected):
    write_lines("tuned.ini", [INI.replace("0.2", tuned).replace("0.3", "0.9")])
    apply(tuned=MosesIni.read("tuned.ini"), weight=weight)
    written = MosesIni.read("out/moses.ini")
    assert (written.weights("TM"), written.weights("Distortion0")) == (expected, [0.9])


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"lines": ["banco", "a|b"]}, "line 2: Moses reads '|'"),
        ({"folder": "."}, "would overwrite ./moses.ini"),
        ({"folder": "a b"}, "path with a space"),
        ({"keep": 1}, "pruning the table needs Moses"),
        ({"keep": 1, "decoder": "absent"}, "not a program"),
        ({"ini": INI.replace("0\n", "0\n1\n", 1)}, "its input has factors"),
        ({"ini": INI.replace("Memory", "Compact")}, "needs the text table"),
        ({"ini": INI.replace("0.2", "1 2 3")}, "3 weights for 1 scores"),
        ({"ini": INI.replace("0.2", "x")}, "not all numbers"),
        ({"ini": INI.replace("0.2", "1 2").replace("s=1", "s=2")}, "configuration says 2"),
        ({"ini": INI.replace("path=table", "path=text")}, "text, line 1: expected a table row"),
        ({"ini": "[ttable-file]\n0 0 0 5 table"}, "format of Moses 1"),
    ],
)
def test_refusals_write_nothing(banco, monkeypatch, options, problem):
    monkeypatch.delenv("MOSES_ROOT", raising=False)
    monkeypatch.setenv("PATH", str(banco))
    before = sorted(banco.iterdir())
    with pytest.raises(MosesReorderError) as raised:
        apply(**options)
    assert problem in str(raised.value)
    assert sorted(banco.iterdir()) == before


def test_only_an_earlier_result_is_replaced(banco):
    apply()
    apply(["banco"])
    assert list(read_lines("out/input")) == ["banco|1"]
    (banco / "out/input").unlink()
    with pytest.raises(MosesReorderError, match="holds another Moses system"):
        apply()


def test_model_that_does_not_fit_the_table(banco):
    train_semantic_index([(en, es, "0-0 1-1 2-2 3-3") for es, en in BANCO], "model", 3, 1)
    with pytest.raises(MosesReorderError, match="4 of 4 phrase pairs are not in the model"):
        apply()
    write_lines("table", ["mesa banco ||| table bench ||| 1"])
    with pytest.raises(MosesReorderError, match="higher --max-phrase-length"):
        apply()


def test_damaged_model(banco):
    (banco / "model").write_bytes((banco / "model").read_bytes()[:-40])
    for path in ("model", "table"):
        with pytest.raises(MosesReorderError, match="write one with 'semantic train'"):
            SemanticIndex(path)


@pytest.mark.parametrize(
    ("sides", "problem"),
    [
        ((["a", "b"], ["c", "d"], ["0-0"]), "the line counts differ"),
        ((["a", "b"], ["c", "d e"], ["0-0", "1-0"]), "line 2: the link 1-0 is past"),
        (([], [], []), "at least two sentences"),
    ],
)
def test_bad_corpus(tmp_path, sides, problem):
    for name, lines in zip("fea", sides, strict=True):
        write_lines(tmp_path / name, lines)
    assert problem in failure("semantic", "train", *"fea", "-o", "model", cwd=tmp_path)
    assert len(list(tmp_path.iterdir())) == 3
