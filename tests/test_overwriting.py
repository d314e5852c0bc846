"""A slip of the keyboard must not replace a corpus with a model, a page or a key."""

import pytest
from support import failure, output

FILES = ["c.en", "c.af", "other.af", "links", "my.rules"]


@pytest.fixture
def folder(tmp_path):
    for name in FILES:
        (tmp_path / name).write_text(f"{name}\n")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "sms train c.en c.af -o ./c.af",
        "sms train c.en c.af --extra other.af -o other.af",
        "rules learn c.en c.af -o c.af",
        "rules learn c.en c.af --alignments links -o links",
        "rules learn c.en c.af --start my.rules -o my.rules",
        "explain --rules en-af c.en --target c.af --html c.af",
        "explain --rules en-af --html c.en",
        "compare sheet c.en c.af other.af -o s.xlsx --key other.af",
        "restore-alignment links c.en -o links",
        "clean-corpus c en af out 1 80 c.en",
    ],
)
def test_an_input_is_not_an_output(folder, command):
    assert "would overwrite" in failure(*command.split(), cwd=folder)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        name: f"{name}\n" for name in FILES
    }


def test_a_device_may_be_both(folder):
    assert output("train-truecaser", "-corpus", "/dev/null", "-model", "/dev/null") == ""
