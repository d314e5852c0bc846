"""The features against Moses's own extractor, decoder and tuning script."""

from collections import Counter

import pytest
from support import MOSES, failure, needs_moses_binaries, output

from moses_reorder.files import read_lines
from moses_reorder.formats.moses_ini import MosesIni
from moses_reorder.phrase_features.semantic_index import SemanticIndex

pytestmark = needs_moses_binaries


def apply(system, folder, *options, ini=None):
    output(
        "semantic", "apply", system.index, ini or system.ini, system.text, "-o", folder, *options
    )
    return system.decode(folder / "moses.ini", folder / "input")


def test_origins_are_those_of_moses_extract(system, tmp_path):
    source, target, links = system.corpus
    system.run("bin/extract", target, source, links, tmp_path / "pairs", 7, "--IncludeSentenceId")
    rows = [line.split(" ||| ") for line in read_lines(tmp_path / "pairs")]
    expected = {(row[0], row[1], int(row[-1]) - 1) for row in rows}
    pairs = sorted({(left, right) for left, right, _ in expected})
    sides = ([pair[side].split() for pair in pairs] for side in (0, 1))
    found = zip(*SemanticIndex(system.index).origins(*sides).nonzero(), strict=True)
    assert {(*pairs[row], column) for row, column in found} == expected


def test_zero_weight_gives_the_baseline_although_the_table_is_pruned(system, tmp_path):
    def most_translations(table):
        return max(Counter(line.partition("|||")[0] for line in read_lines(table)).values())

    assert apply(system, tmp_path, "--weight", 0) == system.baseline
    assert most_translations(tmp_path / "phrase-table.gz") == 30 < most_translations(system.table)


def test_pruning_follows_the_language_model(system, tmp_path):
    """With one translation a phrase and no weight on the table, only Moses knows which it is."""
    ini = MosesIni.read(system.ini)
    ini.phrase_tables()[0].options["table-limit"] = "1"
    ini.set_weights("TranslationModel0", [0.001, 0.002, -0.003, 0.004])
    (path := tmp_path / "one.ini").write_text("\n".join(ini.lines()))
    pruned = apply(system, tmp_path / "out", "--weight", 0, ini=path)
    assert pruned == system.decode(path, system.text) != system.baseline


def test_decoder_failure_is_reported(system, tmp_path):
    (ini := tmp_path / "bad.ini").write_text(system.ini.read_text().replace("/lm ", "/absent "))
    message = failure("semantic", "apply", system.index, ini, system.text, "-o", tmp_path / "out")
    assert "the decoder failed" in message and "absent" in message


def test_orthogonal_table_gives_the_baseline_alone_and_with_the_semantic_feature(system, tmp_path):
    output("orthogonalize", system.table, tmp_path / "new.gz", "--ini", system.ini)
    ini = tmp_path / "new.ini"
    assert system.decode(ini, system.text) == system.baseline
    assert apply(system, tmp_path / "both", "--weight", 0, ini=ini) == system.baseline


def test_semantic_score_can_be_orthogonalised_too(system, tmp_path):
    dev, transform = tmp_path / "dev", tmp_path / "transform"
    semantic = apply(system, dev, "--weight", 0.7)
    options = "--ini", dev / "moses.ini", "--save-transform", transform
    output("orthogonalize", dev / "phrase-table.gz", dev / "new.gz", *options)
    assert system.decode(dev / "new.ini", dev / "input") == semantic != system.baseline
    apply(system, tmp_path / "test", "--weights", dev / "new.ini", "--transform", transform)
    weights = MosesIni.read(tmp_path / "test/moses.ini").weights("TranslationModel0")
    assert weights == pytest.approx([0.2, 0.2, 0.2, 0.2, 0.7])


def test_mert_moses_tunes_the_files_as_they_are(system, tmp_path):
    dev, work = tmp_path / "dev", tmp_path / "work"
    apply(system, dev)
    system.run(
        "scripts/training/mert-moses.pl",
        *(dev / "input", system.reference, MOSES / "bin/moses", dev / "moses.ini"),
        *("--mertdir", MOSES / "bin", "--working-dir", work, "--maximum-iterations", 2),
        *("--nbest", 10, "--random-restarts", 1, "--predictable-seeds"),
    )
    translations = apply(system, tmp_path / "test", "--weights", work / "moses.ini", "--keep", 0)
    tuned = MosesIni.read(work / "moses.ini")
    assert tuned.weights("TranslationModel0") != [0.2, 0.2, 0.2, 0.2, 0.1]
    carried = MosesIni.read(tmp_path / "test/moses.ini")
    assert [carried.weights(f.name) for f in carried.features] == [
        tuned.weights(f.name) for f in tuned.features
    ]
    assert len(translations) == len(system.baseline)
