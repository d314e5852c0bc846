"""`score`, `multi-bleu` and `mteval`, against Moses's scripts and sacrebleu."""

import gzip
import json
import random

import pytest
import sacrebleu
from support import MOSES, SHARED, failure, needs_moses_scripts, needs_shared, output, perl

from moses_reorder.errors import InputError
from moses_reorder.evaluate.mteval import MtevalScorer
from moses_reorder.evaluate.multi_bleu import multi_bleu
from moses_reorder.evaluate.scores import score_runs, score_systems

GENERIC = MOSES / "scripts/generic"
WORDS = [
    *["the", "The", "bus", "leaves", "at", "0", "0", "noon.", "3.5", "1,000", "9-5", "a-b", "..."],
    *[
        "(it)",
        "Ëie",
        "ëie",
        "’n",
        "&amp;",
        "&quot;so&quot;",
        "&apos;s",
        "no\u00a0break",
        "ΟΣ",
        "€5",
    ],
    *["<skipped>", "x<y"],
]


def texts(seed, count, lines=24):
    """Versions of one text, with the words on which tokenizers and lower-casers disagree."""
    draw = random.Random(seed)
    original = [draw.choices(WORDS, k=draw.randint(3, 14)) for _ in range(lines)]

    def vary(words):
        kept = words[:1] + [word for word in words[1:] if draw.random() > 0.15]
        return " ".join(word if draw.random() > 0.15 else draw.choice(WORDS[:9]) for word in kept)

    return [[vary(words) + " end" for words in original] for _ in range(count)]


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def sgml(folder, references, systems, documents=2):
    """Write the three files, and return mteval's arguments for them."""

    def one_set(kind, owners):
        yield f'<{kind} setid="t" srclang="en" trglang="af">'
        for owner, lines in owners.items():
            for document in range(documents):
                yield f'<DOC docid="d{document}" sysid="{owner}"><p>'
                for number, line in enumerate(lines[document::documents], 1):
                    yield f'<seg id="{number}">{line}</seg>'
                yield "</p></DOC>"
        yield f"</{kind}>"

    numbered = {f"r{number}": lines for number, lines in enumerate(references)}
    return [
        *("-s", write(folder / "src.sgm", one_set("srcset", {"s": references[0]}))),
        *("-r", write(folder / "ref.sgm", one_set("refset", numbered))),
        *("-t", write(folder / "tst.sgm", one_set("tstset", systems))),
    ]


def undated(report):
    return report.split("\n")[2:-2]


@needs_moses_scripts
@pytest.mark.parametrize("seed", range(12))
def test_multi_bleu_prints_the_script_s_line(tmp_path, seed):
    translation, *references = texts(seed, 2 + seed % 4, lines=1 + seed * 2)
    translation[1:2] = [""] * len(translation[1:2])
    paths = [write(tmp_path / f"ref.{n}.txt", lines) for n, lines in enumerate(references)]
    flags = ["-lc"] * (seed % 3 == 0)
    stdin = "\n".join(translation) + "\n"
    expected = perl(GENERIC / "multi-bleu.perl", *flags, *paths, stdin=stdin)
    assert f"{multi_bleu(translation, references, lowercase=bool(flags))}\n" == expected


@pytest.mark.parametrize("names", [["ref0", "ref1"], ["ref.ref0", "ref.ref1"], ["ref0", "ref"]])
def test_multi_bleu_finds_numbered_references(tmp_path, names):
    write(tmp_path / names[0], ["a b c d", "x"])
    write(tmp_path / names[1], ["x", "e f g h"])
    line = output("multi-bleu", "-lc", tmp_path / "ref", stdin="\ufeffA b c d\r\ne f g h")
    assert line.startswith("BLEU = 100.00, ")


def test_multi_bleu_refuses_what_the_script_passes_over(tmp_path):
    reference = write(tmp_path / "ref", ["a b", "c d"])
    message = failure("multi-bleu", reference, stdin="a b\n")
    assert "the translation has 1, reference 1 has 2" in message
    assert "missing" in failure("multi-bleu", reference, tmp_path / "missing", stdin="a\nb\n")


def test_empty_translations_score_nothing(tmp_path):
    assert multi_bleu(["", ""], [["a b", "c"]]).score == 0
    results = score_systems({"s": ["", ""]}, [["a b", "c"]]).systems["s"]
    assert [result.score for result in results.values()] == [0, 0, 0]
    files = sgml(tmp_path, [["a b", "c"]], {"s": ["", ""]})[1::2]
    assert 'NIST score = 0.0000  BLEU score = 0.0000 for system "s"' in MtevalScorer().report(
        *files
    )
    with pytest.raises(InputError, match="no words"):
        multi_bleu([], [[]])


@needs_moses_scripts
@pytest.mark.parametrize(
    ("references", "flags"),
    [
        (1, ""),
        (4, "-d 2"),
        (4, "-c -b --brevity-penalty shortest"),
        (2, "-n -d 1"),
        (3, "--international-tokenization"),
        (2, "--international-tokenization -e -c"),
    ],
)
def test_mteval_prints_the_script_s_report(tmp_path, references, flags):
    first, second, *others = texts(references, references + 2)
    arguments = [*sgml(tmp_path, others, {"one": first, "another": second}), *flags.split()]
    expected = perl(GENERIC / "mteval-v13a.pl", *arguments)
    assert undated(output("mteval", *arguments)) == undated(expected)


@needs_moses_scripts
def test_mteval_without_smoothing_still_gives_ems_the_length_ratio(tmp_path):
    arguments = [*sgml(tmp_path, [["a b c d e", "f"]], {"s": ["a b x d e", "f"]}), "--no-smoothing"]
    report = undated(output("mteval", *arguments))
    report.remove("length ratio: 1 (6/6), penalty (log): 0")
    assert report == undated(perl(GENERIC / "mteval-v13a.pl", *arguments))


@needs_moses_scripts
def test_mteval_reads_xml_and_weighs_by_documents_outside_the_source(tmp_path):
    def xml(kind, owner, **documents):
        body = "".join(
            f'<doc docid="{name}"><seg id="1">{text}</seg></doc>'
            for name, text in documents.items()
        )
        head = f'<{kind} setid="t" srclang="en" trglang="af" {owner}>'
        return write(tmp_path / f"{kind}.xml", [f"<mteval>{head}{body}</{kind}></mteval>"])

    arguments = [
        *("-s", xml("srcset", "", d="source")),
        *("-r", xml("refset", 'refid="r"', d="it&apos;s a well-\nknown bus", e="a bus a car")),
        *("-t", xml("tstset", 'sysid="s"', d="it's a <![CDATA[wellknown]]> car")),
    ]
    expected = perl(GENERIC / "mteval-v13a.pl", *arguments)
    assert undated(output("mteval", *arguments)) == undated(expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('<seg id="2">c</seg>', "", "has 1 segments, and the source has 2"),
        ('id="2"', 'id="3"', "has no segment 2"),
        ('id="2"', 'id="1"', "a segment id twice"),
        ('setid="t"', 'setid="u"', "its setid is 'u', not 't'"),
        (' sysid="s"', "", "a <doc> has no sysid"),
        ("</tstset>", "", "never closed"),
        ("tstset", "refset", "has no <tstset>"),
    ],
)
def test_mteval_names_what_is_wrong_with_a_file(tmp_path, old, new, message):
    files = sgml(tmp_path, [["a b", "c"]], {"s": ["a b", "c"]}, documents=1)[1::2]
    files[2].write_text(files[2].read_text().replace(old, new))
    with pytest.raises(InputError, match=f"tst.sgm: .*{message}"):
        list(MtevalScorer().report(*files))


@needs_shared
@pytest.mark.parametrize("tool", ["multi-bleu.perl", "mteval-v13a.pl"])
def test_reported_faults_of_other_scorers(tmp_path, tool):
    lines = (SHARED / "cases/user-reports.jsonl").read_text("utf-8").strip().split("\n")
    cases = [case for case in map(json.loads, lines) if case["tool"] == tool]
    assert cases
    for case in cases:
        for name, content in case["files"].items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        command = "mteval" if "mteval" in tool else "multi-bleu"
        printed = output(command, *case["args"], stdin=case["input"], cwd=tmp_path)
        assert case["expected"] in printed.splitlines(keepends=True)


@pytest.mark.parametrize("lowercase", [False, True])
def test_bleu_and_chrf_are_sacrebleu_s(lowercase):
    translation, *references = texts(5, 4)
    results = score_systems({"s": iter(translation)}, references, lowercase=lowercase).systems["s"]
    for name, metric in (("BLEU", sacrebleu.BLEU), ("chrF", sacrebleu.CHRF)):
        expected = metric(lowercase=lowercase).corpus_score(translation, references).score
        assert results[name].score == pytest.approx(expected)


@needs_moses_scripts
def test_nist_is_the_script_s_with_several_references(tmp_path):
    translation, *references = texts(6, 5)
    results = score_systems({"s": translation}, references).systems["s"]
    report = perl(GENERIC / "mteval-v13a.pl", "-c", *sgml(tmp_path, references, {"s": translation}))
    nist, bleu = results["NIST"].score, results["BLEU"].score / 100
    assert f"NIST score = {nist:.4f}  BLEU score = {bleu:.4f}" in report


def p_values(systems, references):
    results = score_systems(systems, references, samples=200, tokenize="none").systems
    return {name: result["BLEU"].p_value for name, result in results.items()}


def test_only_a_real_difference_is_significant():
    baseline, alike, reference = texts(7, 3, lines=60)
    worse = [" ".join(sorted(line.split())) for line in baseline]
    systems = {"base": baseline, "same": baseline, "alike": alike, "worse": worse}
    found = p_values(systems, [reference])
    assert found.pop("alike") > 0.05
    assert found == {"base": None, "same": 1, "worse": pytest.approx(1 / 201)}


def test_repeating_a_test_set_adds_no_evidence():
    baseline, rival, reference = texts(8, 3)
    once = p_values({"base": baseline, "rival": rival}, [reference])
    assert p_values({"base": baseline * 4, "rival": rival * 4}, [reference * 4]) == once


def test_runs_are_averaged():
    first, second, reference = texts(9, 3)
    alone = score_systems({"a": first, "b": second}, [reference], samples=1).systems
    together = score_runs({"both": [first, second]}, [reference]).systems["both"]["NIST"]
    assert together.runs == [alone[name]["NIST"].score for name in "ab"]
    assert together.score == pytest.approx(sum(together.runs) / 2)


def test_the_table_and_the_json_agree(tmp_path):
    baseline, *references = texts(10, 3)
    write(tmp_path / "ref0", references[0])
    write(tmp_path / "ref1", references[1])
    write(tmp_path / "base", baseline)
    (tmp_path / "best.gz").write_bytes(gzip.compress("\r\n".join(references[1]).encode()))
    arguments = ["score", "base", "best.gz", "-r", "ref", "--samples", 99]
    found = json.loads(output(*arguments, "--json", cwd=tmp_path))
    assert (found["lines"], found["references"]) == (24, 2)
    bleu = found["systems"]["base"]["BLEU"]["score"]
    table = [row.split() for row in output(*arguments, cwd=tmp_path).split("\n")]
    assert table[1][:2] == ["base", f"{bleu:.2f}"]
    assert table[2][:4] == ["best.gz", "100.00", f"+{100 - bleu:.2f}", "0.010*"]


def test_score_refuses_unequal_files(tmp_path):
    write(tmp_path / "out", ["a"])
    write(tmp_path / "ref", ["a", "b"])
    assert "out has 1, ref has 2" in failure("score", "out", "-r", "ref", cwd=tmp_path)
    assert "before -r" in failure("score", "-r", "ref", "out", cwd=tmp_path)
