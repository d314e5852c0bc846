"""Mistakes in rule files, rules that run away, and the `rules` commands."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import failure, output, run

from moses_reorder import InputError, Reorderer, RuleError, parse_pack
from moses_reorder.rules.passes import Conditions


@pytest.mark.parametrize(
    ("line", "culprit", "complaint"),
    [
        ("a:JJ b:NNX => b a", "NNX", "unknown label 'NNX'"),
        ("a:JJ b:np => b a", "np", "write NP for the label"),
        ("a:JJ b:NN => b c", "c", "unknown part 'c'"),
        ("a:JJ a:NN => a", "a:NN", "taken already"),
        ("a:JJ CC b:JJ => b a", "CC", "stands between named parts"),
        ("(NP a:JJ b:NN => b a", "=>", "expected ')'"),
        ("a:@nouns => a", "@nouns", "unknown class"),
        ("[a:JJ]+ => a", "a:JJ", "name the whole run"),
        ("a:/(/ => a", "/(/", "not a regular expression"),
        ('a:"two words" => a', '"two', "quotes hold one word"),
        ("a:JJ* => a", "a:JJ", "at least one word"),
        ("a:NP&{9..2} => a", "{9", "a length runs from"),
        ("a:JJ b:NN => (NN b a)", "NN b a", "under a phrase label"),
        ("a:VB b:NP{..3} => b a", "{..3", "with &"),
        ("a:/a$|b(?!c)/ => a", "/a$", "no inner anchor"),
        ("a:/do\\Kg/ => a", "/do", "cannot use \\K"),
        ("a:/(d)\\g<1>/ => a", "/(d", "refer to its groups"),
        ("a:/(?x)dog#/ => a", "/(?", "not a regular expression"),
        ("a:/((a{999}){999}){999}/ => a", "/((", "cannot repeat more than"),
        ("repeat often", "often", "expected nothing, or a number"),
        ("format 2", "2", "format 1"),
        ("include nowhere", "nowhere", "no file"),
        ("s/(a/b/", "(a", "nmatched"),
    ],
)
def test_a_mistake_is_placed_by_line_and_column(line, culprit, complaint):
    with pytest.raises(RuleError) as caught:
        parse_pack(["rule r", "  a:DT => a", f"  {line}"], "my.rules")
    assert complaint in caught.value.message
    assert (caught.value.file, caught.value.line) == ("my.rules", 3)
    assert abs(caught.value.column - 3 - line.index(culprit)) <= line.startswith("s/")


def test_the_command_shows_a_caret(tmp_path):
    (tmp_path / "my.rules").write_text("rule swap\n    a:JJ b:NN => b c\n")
    assert failure("reorder", "--rules", "my.rules", cwd=tmp_path).splitlines() == [
        "ERROR: my.rules:2:20: unknown part 'c'; the choices are: a, b",
        "      a:JJ b:NN => b c",
        "                     ^",
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("rule r", "no 'PATTERN => REPLACEMENT'"),
        ("a:JJ => a", "expected 'rule NAME'"),
        ("rule r\n a:JJ => a\nrule R\n a:JJ => a", "'r' is taken"),
        ("repeat\nrule r\n a:JJ => a", "has no 'end'"),
        ("input tags\nrule r\n a:VP => a", "VP never occurs"),
        ("input tree\ninclude en-nso-paper", "other rules are for tree"),
        ("rule r\n a:" + "!" * 99 + "NN => a", "nested more than"),
        (
            "class c0 = NN\n" + "".join(f"class c{n + 1} = @c{n} @c{n}\n" for n in range(40)),
            "more than 10000 tests",
        ),
    ],
)
def test_a_mistake_in_the_files_structure(text, complaint):
    with pytest.raises(RuleError, match=complaint):
        parse_pack(text.split("\n"))


def test_an_empty_file_is_not_taken_for_a_pack_of_no_rules(tmp_path):
    (tmp_path / "my.rules").write_text("\n")
    assert "is empty" in failure("reorder", "--rules", tmp_path / "my.rules")


def test_a_file_cannot_include_itself(tmp_path):
    (tmp_path / "a.rules").write_text("include b.rules\n")
    (tmp_path / "b.rules").write_text("include a.rules\n")
    with pytest.raises(RuleError, match="includes this file in turn"):
        Reorderer(tmp_path / "a.rules")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("repeat\n a:NN b:NN => b a", "loops: the line still changes"),
        ('repeat\n a:_&{1} => a "x"', "loops: the line grows"),
        (r"s/\)$//", "unbalances or breaks the brackets"),
    ],
)
def test_a_rule_that_runs_away_is_stopped_and_named(body, complaint):
    pack = parse_pack(f"input tree\nrule culprit\n {body}".split("\n"), "my.rules")
    with pytest.raises(InputError, match=rf"line 2: rule 'culprit' \(my.rules:2\) {complaint}"):
        list(Reorderer(pack, source="tree")(["", "(NP (NN a) (NN b))"]))


def test_a_rule_that_backtracks_without_end_is_stopped_and_named():
    pack = parse_pack(["rule culprit", "[[_|[_ _]]+]+ a:VB&!_ => a"])
    trees = [" (ROOT (VB b))", " (ROOT" + " (NN a)" * 80 + " (VB b))"]
    with pytest.raises(InputError, match=r"line 2: rule 'culprit' .* backtracks without end"):
        pack.apply(trees, Conditions("tags", timeout=0.05))


SYMBOLS = 'a: b: a b NP NN _ ... ( ) [ ] < > | & ! ? * + ^ => "x" /x/ {2} nothing @c'
PIECES = SYMBOLS.split()


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["a", "b a", '"y" a']))
@settings(max_examples=500)
def test_any_line_is_a_working_rule_or_a_clear_mistake(pieces, replacement):
    line = f"a:{' '.join(pieces)} => {replacement}"
    with contextlib.suppress(RuleError):
        pack = parse_pack(["input tree", "rule r", line])
        tree = Reorderer(pack, source="tree", target="tree").apply("(NP (NN x) (NP (NN x) (NN z)))")
        assert tree.count("(") == tree.count(")")


def test_list_and_show():
    assert "en-af-paper" in output("rules", "list")
    listing = output("rules", "list", "en-af-paper").splitlines()
    assert [line.split()[1] for line in listing].count("on") == 8
    assert "rule adjective-noun" in output("rules", "show", "en-nso-paper")
    assert r"(?<article> \(DT" in output("rules", "show", "en-nso-paper", "--regex")
    assert "did you mean 'en-nso'" in failure("rules", "show", "en-ns")
    assert "unknown rule 'x'" in failure("reorder", "--rules", "en-af", "--enable", "x")


def test_the_signature_follows_the_rules():
    plain = Reorderer("en-af-paper").signature
    assert output("rules", "show", "en-af-paper", "--signature") == f"{plain}\n"
    assert Reorderer("en-af-paper", enable=["strand-preposition"]).signature != plain


def test_a_failed_example_shows_what_the_rule_was_given(tmp_path):
    (tmp_path / "my.rules").write_text(
        "rule swap\n a:JJ b:NN => b a\n example: big{JJ} dog{NN} => dog big\n"
        " example: six{CD} men{NNS} => men six\n"
    )
    done = run("rules", "test", "my.rules", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "ERROR: 1 of 2 examples failed\n")
    assert done.stdout.splitlines() == [
        "my.rules:4: swap",
        "  given:    six{CD} men{NNS}",
        "  expected: men six",
        "  got:      six men",
    ]
