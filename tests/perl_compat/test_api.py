import itertools
import pickle
import threading

import pytest

from perl_compat import (
    PerlError,
    PerlRuntimeError,
    compile_pattern,
    compile_script,
    compile_substitution,
)

LINES = ["é a  b ", "", " ab\nb a", "a"]


def test_pattern():
    pattern = pickle.loads(pickle.dumps(compile_pattern(r"(?<word>\w+)\Q.\E", "i")))
    assert pattern.search("- thé.")[pattern.names["word"][0]] == "thé"
    assert pattern.find_all("a. b c.") == ["a", "c"]
    assert compile_pattern(r"\s*,").split("a ,b,,") == ["a", "b"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (r"s/(\w) (\w)/$2 $1/;  # swap", ["a é  b ", "", " ab\na b", "a"]),
        (r"s/ +/ /g", ["é a b ", "", " ab\nb a", "a"]),
        (r"s/(a(b)?)+/<$1>/", ["é <a>  b ", "", " <ab>\nb a", "<a>"]),
        (r"s/^ //", ["é a  b ", "", "ab\nb a", "a"]),
        (r"s/a$/\n/", ["é a  b ", "", " ab\nb \n", "\n"]),
        (r"s{\w+} {\u$&}g", ["É A  B ", "", " Ab\nB A", "A"]),
        (r"s/\S+/length $&/ge", ["1 1  1 ", "", " 2\n1 1", "1"]),
        (r"y/a-bé /A-BE/d", ["EAB", "", "AB\nBA", "A"]),
    ],
)
@pytest.mark.parametrize("timeout", [None, 30])
def test_substitution(code, expected, timeout):
    rule = pickle.loads(pickle.dumps(compile_substitution(code)))
    assert [rule.apply(line, timeout) for line in LINES] == expected
    assert rule.apply_lines(LINES, timeout) == expected
    assert rule.apply_lines(LINES[:2] * 600, timeout) == expected[:2] * 600
    assert not rule.keeps_state


def test_substitution_on_bytes():
    rule = compile_substitution(r"s/\w+/<$&>/g", utf8=False)
    assert (rule.apply("café"), rule.pattern_source) == ("<caf>é", r"\w+")
    with pytest.raises(PerlRuntimeError, match="UTF-8"):
        compile_substitution("s/.//", utf8=False).apply("é")


def test_substitution_with_state():
    rule = compile_substitution('s/a/"$.:" . ++$count/ge')
    assert rule.keeps_state
    assert rule.apply_lines(["aa", "b", "a"]) == ["1:11:2", "b", "3:3"]


@pytest.mark.parametrize("replacement", ["x", r"\U$1"])
def test_runaway_match_times_out(replacement):
    rule = compile_substitution(rf"s/(a|aa)+\1$/{replacement}/")
    with pytest.raises(TimeoutError):
        rule.apply("a" * 80 + "b", timeout=0.02)
    assert rule.apply("b", timeout=0.02) == "b"


@pytest.mark.parametrize("code", ["m/a/", "s/a/b/; s/c/d/", "s/a/b/r", "s/a/print/e", "s/[/b/", ""])
def test_only_one_operator_is_a_substitution(code):
    with pytest.raises(PerlError):
        compile_substitution(code)


def test_script_runs_afresh_on_bytes():
    code = 'my $n = shift; while (<STDIN>) { chomp; print $n++, " ", length, " $_\\n" } print "end"'
    script = pickle.loads(pickle.dumps(compile_script(code, args=["5"])))
    for lines in (["é", ""], iter(["é", ""])):
        assert list(script.apply_lines(lines)) == ["5 2 é", "6 0 ", "end"]


def test_script_is_lazy_and_can_be_abandoned():
    before, numbers = set(threading.enumerate()), itertools.count()
    output = compile_script("$_ = $.+$_ . qq(\\n)", switches=["-p"]).apply_lines(
        map(str, numbers), 1
    )
    assert [next(output), next(output), next(numbers)] == ["1", "3", 2]
    started = set(threading.enumerate()) - before
    output.close()
    for thread in started:
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.parametrize("given", [list, iter])
@pytest.mark.parametrize(
    ("code", "message"),
    [("die 'bad'", "bad at x.pl line 1, <> line 1"), ("exit 3", "status 3"), ("s/.//", "UTF-8")],
)
def test_failure_of_a_script(code, message, given):
    with pytest.raises(PerlRuntimeError, match=message):
        list(compile_script(code, name="x.pl", switches=["-p"]).apply_lines(given(["é"])))


@pytest.mark.parametrize(
    ("code", "keeps_state"),
    [
        ("s/a/b/; next if /c/; print STDERR 1", False),
        ("BEGIN { %h = (a => 1) } s/(\\w)/$h{$1}/g", False),
        ("@w = split; $n = 0; $n++ for @w; $_ = $n", False),
        ("$_ = $1 if /(a)/", False),
        ("sub f { my $t = shift; $t x 2 } $_ = f($_)", False),
        ("$_ = $n++", True),
        ("$_ = $. ", True),
        ("$last = $_ if /a/; $_ = $last", True),
        ("$_ = '' if $seen{$_}++", True),
        ("sub f { $n .= 1 } $_ = f()", True),
        ("BEGIN { $r = [] } push @$r, 1; $_ = @$r", True),
        ("s/a/b/ if /x/ .. /y/", True),
        ("last if /x/", True),
        ("exit if /x/", True),
        ("$_ .= <>", True),
        ("$_ = 1 if eof", True),
        ("BEGIN { print 1 }", True),
        ("BEGIN { <STDIN> }", True),
        ("sub f { print 1 } END { f() }", True),
        ("BEGIN { $/ = '' }", True),
        ("/$_/o", True),
    ],
)
def test_keeps_state(code, keeps_state):
    assert compile_script(code, switches=["-p"]).keeps_state is keeps_state


def test_a_match_from_the_line_before_is_state():
    assert compile_script("while (<>) { /(a)/; print $1 }").keeps_state
