import subprocess
import sys

import pytest
from support import execute

from perl_compat import PerlError, compile_script

COMMAND = [sys.executable, "-m", "perl_compat"]
SCRIPT = """#!/usr/bin/perl
# Marks the nouns.
my $marker = shift;

# One word.
sub marked { my ($noun) = @_; return "<$noun>" }

while (<>) {
    s/(\\w+)_NN/$marker . marked($1)/ge;  # every noun
    print;
}
"""


def perl_compat(*arguments, stdin=""):
    return execute([*COMMAND, *arguments], stdin)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-pe", "$_ = uc"], "é B\n"),
        (["-CS", "-Mutf8", "-lp", "-e", "s/é/è/;", "-e", "$_ = uc"], "È B\n"),
        (["-lanE", "say $F[1]"], "b\n"),
        (["-eprint @ARGV", "--", "-x", "--port"], "-x--port"),
    ],
)
def test_switches(arguments, expected):
    assert perl_compat(*arguments, stdin="é b\n").stdout == expected


@pytest.mark.parametrize("saved", [SCRIPT, "\ufeff" + SCRIPT.replace("\n", "\r\n")])
def test_script_and_its_port(saved, tmp_path):
    script, text, ported = tmp_path / "mark.pl", tmp_path / "text", tmp_path / "mark.py"
    script.write_bytes(saved.encode())
    text.write_text("a dog_NN\n")
    assert perl_compat(script, "*", text).stdout == "a *<dog>\n"
    source = perl_compat("--port", script).stdout
    for kept in (
        "# Marks the nouns.",
        "# One word.\ndef marked(noun):",
        "# every noun",
        "marker = ",
    ):
        assert kept in source
    ported.write_text(source, "utf-8")
    assert execute([sys.executable, ported, "+"], "cat_NN\n").stdout == "+<cat>\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-pe", "print 1; system 'ls'"], 2, "ERROR: -e:1:10: not supported: running a command"),
        (["-i", "-pe", "1"], 2, "ERROR: not supported: writing files"),
        (["missing.pl"], 2, "ERROR: missing.pl: No such file"),
        ([], 2, "ERROR: no script given"),
        (["-ne", "die 'no'"], 255, "no at -e line 1, <> line 1.\n"),
        (["-ne", "print 1 / 0"], 255, "ERROR: -e: Illegal division by zero"),
        (["-e", "exit 7"], 7, ""),
        (["-c", "-pe", "1"], 0, ""),
    ],
)
def test_endings(arguments, status, message):
    done = perl_compat(*arguments, stdin="a\n")
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith(message)
    assert done.stderr.count("\n") == bool(message)


def test_input_that_is_not_utf8_names_its_line():
    done = perl_compat("-CS", "-pe", "$_ = uc", stdin=b"a\nb\n\xff\n")
    assert (done.returncode, done.stdout) == (255, "A\nB\n")
    assert "line 3 is not UTF-8" in done.stderr


def test_each_line_is_answered_and_a_closed_pipe_is_quiet():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "-pe", "s/a/b/g"], bufsize=0, **pipes) as process:
        process.stdin.write(b"aa\n")
        assert process.stdout.readline() == b"bb\n"
        process.stdout.close()
        process.stdin.write(b"aa\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_help_has_an_example():
    assert "perl-compat --port rules.pl" in perl_compat("--help").stdout


@pytest.mark.parametrize(
    ("saved", "cause"),
    [(SCRIPT.encode("utf-16"), "UTF-16"), (SCRIPT.replace("\n", "\r").encode(), "bare CR")],
    ids=["utf-16", "cr"],
)
def test_a_script_that_is_saved_unreadably_names_the_cause(saved, cause):
    with pytest.raises(PerlError, match=cause):
        compile_script(saved)
