"""Each kind of construct, compared with the machine's Perl and with recorded cases."""

import io
import json
from pathlib import Path

import pytest
from support import SHARED, needs_perl, needs_shared

from perl_compat import UnsupportedError, compile_script

PROGRAMS = Path(__file__).parent / "programs"
INPUT = "ab a1  c \nb\n\n\ncafé à 2,x:y\nlast a".encode()


def programs():
    """One a line, after any switches; in scripts.txt, between lines of dashes."""
    for path in sorted(PROGRAMS.iterdir()):
        separator = "\n----\n" if path.stem == "scripts" else "\n"
        for number, program in enumerate(path.read_text("utf-8").strip().split(separator), 1):
            yield pytest.param(program, id=f"{path.stem}-{number}")


@needs_perl
@pytest.mark.parametrize("program", list(programs()))
def test_program_matches_perl(both, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.tsv").write_text("ab\tAB\ncafé\tthé\n", "utf-8")
    switches = []
    while program.startswith("-"):
        switch, program = program.split(" ", 1)
        switches.append(switch)
    ours, perls = both(program, switches, INPUT)
    assert ours == perls
    assert perls[0] or perls[1]


@needs_shared
def test_one_liners_match_or_are_refused():
    refused = []
    cases = (SHARED / "cases" / "perl-one-liners.jsonl").read_bytes().splitlines()
    for case in map(json.loads, cases):
        try:
            script = compile_script(
                case["program"], switches=["-p", *["-CS", "-Mutf8"] * case["utf8"]]
            )
        except UnsupportedError as error:
            refused.append(error.message)
            continue
        printed = io.BytesIO()
        script.run(io.BytesIO(case["input"].encode()), printed, io.BytesIO())
        expected = bytes.fromhex(case.get("expected_hex", "")) or case["expected"].encode()
        assert printed.getvalue() == expected, case["id"]
    assert refused == ["not supported: string eval (the flag /ee)"]
