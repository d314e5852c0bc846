"""`score` says when its files are tokenized in a way that skews the figures."""

import pytest
from support import run

RAW, TOKENS = (
    "Dit is 'n foto.\nHy loop .\nSy sing.\n",
    "Dit is &apos;n foto .\nHy loop .\nSy sing .\n",
)


@pytest.mark.parametrize(
    ("system", "reference", "tokenize", "blamed"),
    [
        (RAW, RAW, "13a", []),
        (TOKENS, TOKENS, "none", []),
        (TOKENS, RAW, "13a", ["system"]),
        (TOKENS, RAW, "none", ["system"]),
        (TOKENS, TOKENS, "13a", ["reference", "system"]),
    ],
)
def test_tokenized_files_are_named(tmp_path, system, reference, tokenize, blamed):
    (tmp_path / "system").write_text(system)
    (tmp_path / "reference").write_text(reference)
    done = run("score", "system", "-r", "reference", "--tokenize", tokenize, cwd=tmp_path)
    assert done.returncode == 0
    assert [note.split()[3] for note in done.stderr.splitlines()] == blamed
