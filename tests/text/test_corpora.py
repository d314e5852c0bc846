"""`clean-corpus` and `prepare`."""

import gzip

import pytest
from support import SHARED, failure, needs_shared, output, run

from moses_reorder.errors import InputError, UsageError
from moses_reorder.text.cleaning import CorpusCleaner
from moses_reorder.text.prepare import CorpusPreparer


def write(folder, files):
    for name, text in files.items():
        data = text.encode()
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)


def test_clean_corpus_reads_files_as_people_save_them(tmp_path):
    write(tmp_path, {"in.en.gz": "\ufeffa  b\r\n\xa0\r\nc|d", "in.af": "x\ny\nz\n"})
    done = run("clean-corpus", "in", "en", "af", "out", 1, 80, "kept", cwd=tmp_path)
    assert done.stderr == "Input sentences: 3  Output sentences:  2\n"
    written = [(tmp_path / name).read_text() for name in ("out.en", "out.af", "kept")]
    assert written == ["a b\ncd\n", "x\nz\n", "1\n3\n"]


@pytest.mark.parametrize("command", ["clean-corpus in en af out 1 80", "prepare en af out mine=in"])
def test_unequal_sides_give_both_counts_and_no_output(tmp_path, command):
    write(tmp_path, {"in.en": "a\nb\nc\n", "in.af": "x\n"})
    message = failure(*command.split(), cwd=tmp_path)
    assert "has 3, " in message
    assert message.endswith("has 1\n")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.af", "in.en"]


def test_the_cleaner_refuses_what_would_break_training():
    with pytest.raises(InputError, match="line 2: a blank factor"):
        list(CorpusCleaner()([("a|N", "x"), ("a | b", "x")]))
    with pytest.raises(UsageError, match="above MAX"):
        CorpusCleaner(80, 1)


def test_prepare(tmp_path):
    longest, too_long = "w " * 120, "w " * 120 + "."
    files = {
        "a.ht": f"Mèsi, Dr. Jan.\n\n{longest}\n{too_long}\n",
        "a.en": "Thanks, Dr. José.\nEmpty\nLong\nLonger\n",
        "b.ht.gz": "M'ap vini\n",
        "b.en": "I'm coming\n",
    }
    write(tmp_path, files)
    table = output(
        "prepare", "ht", "en", "all", "sms=a", "b", "--strip-accents", "ht", cwd=tmp_path
    )
    assert [row.split() for row in table.splitlines()[:-1]] == [
        ["corpus", "before", "after"],
        *(["sms", "sentences", "4", "2"], ["words", "8", "6"]),
        *(["b", "sentences", "1", "1"], ["words", "3", "3"]),
        *(["total", "sentences", "5", "3"], ["words", "11", "9"]),
    ]
    creole = f"mesi , dr. jan .\n{longest.strip()}\nm&apos; ap vini\n"
    assert (tmp_path / "all.ht").read_text() == creole
    assert (tmp_path / "all.en").read_text() == "thanks , dr. josé .\nlong\ni &apos;m coming\n"
    assert "overwrite" in failure("prepare", "ht", "en", "a", "a", cwd=tmp_path)
    assert "two corpora" in failure("prepare", "ht", "en", "all", "a", "a=b", cwd=tmp_path)


def test_accents_can_be_stripped_only_from_one_of_the_sides():
    with pytest.raises(UsageError, match="the sides are ht and en"):
        CorpusPreparer(("ht", "en"), strip_accents="fr")


@needs_shared
def test_the_medical_row_of_the_papers_table(tmp_path):
    table = output("prepare", "ht", "en", tmp_path / "out", SHARED / "data/haitian/medical")
    sentences, words = (row.split()[-2:] for row in table.splitlines()[1:3])
    assert sentences == ["1,619", "1,619"]
    assert [round(int(count.replace(",", "")), -2) for count in words] == [10_400, 10_400]
