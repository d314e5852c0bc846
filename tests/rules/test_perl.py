"""Perl lines and scripts as rules, and `rewrite`."""

import subprocess

import pytest
from support import COMMAND, SHARED, failure, needs_shared, output

from moses_reorder import InputError, Reorderer, Rewriter, RuleError, UsageError, parse_pack

STRIP_TAGS = r"s/\{[^{}\s]+\}//g;"


@pytest.fixture
def script(tmp_path):
    def write(body):
        path = tmp_path / "legacy.pl"
        path.write_text("my $n = 0;\n" * ("$n" in body) + f"while (<STDIN>) {{ {body} }}\n")
        return path

    return write


def test_perl_lines_and_native_rules_run_in_order_and_keep_word_identity():
    pack = parse_pack(
        [
            r"s/(\S+\{CD\}) (\S+\{JJ\})/$2 $1/g  # on word{TAG}",
            "rule swap",
            "    a:CD b:NNS => b a",
        ]
    )
    line = "6|CD|a old|JJ|b men|NNS|c 6|CD|d old|JJ|e men|NNS|f"
    result = Reorderer(pack, source="factored").apply(line)
    assert [token[-1] for token in result.split()] == list("bcaefd")


def test_a_perl_line_sees_the_plain_tree():
    pack = parse_pack(["input tree", r"s/\(NP (\(JJ \w+\)) (\(NN \w+\))\)/(NP $2 $1)/;"])
    assert Reorderer(pack, source="tree").apply("(NP (JJ big) (NN dog))") == "dog big"


@needs_shared
@pytest.mark.parametrize(("pair", "reads"), [("en-af", "tree"), ("en-nso", "tagged")])
@pytest.mark.parametrize("target", ["tokens", "order"])
def test_the_legacy_scripts_equal_the_published_packs_from_raw_text(pair, reads, target):
    lines = (SHARED / "data" / "autshumato" / pair / "dev.en").read_text("utf-8").split("\n")[:200]
    legacy = Reorderer(SHARED / "perl-rules" / f"{pair}.pl", script_input=reads, target=target)
    assert list(legacy(lines)) == list(Reorderer(f"{pair}-paper", target=target)(lines))


def test_what_a_script_reads_must_be_settled(script):
    assert "--script-input" in failure("reorder", "--rules", script("print;"))
    with pytest.raises(UsageError, match="no tree"):
        Reorderer(script("print;"), source="tree", target="tree")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("print;", "leaves brackets or tags"),
        (f"{STRIP_TAGS} print; print;", "more lines than it reads"),
        (f"{STRIP_TAGS} print unless /b/;", "fewer lines than it is given"),
        (f"{STRIP_TAGS} print if $n++;", "fewer lines than it is given"),
        ('die "no good\\n";', "stopped: .*no good"),
    ],
)
def test_a_script_that_breaks_the_contract_is_named(script, body, complaint):
    with pytest.raises(InputError, match=rf"legacy\.pl.* {complaint}"):
        list(Reorderer(script(body), source="tagged")(["a{DT}", "b{NN}"]))


def test_words_that_cannot_be_traced_are_refused_only_where_it_matters(script):
    exact_words = script(rf"{STRIP_TAGS} s/^go (\w+) go/$1 go go/; print;")
    line = "go{VB} on{RP} go{VB}"
    assert Reorderer(exact_words, source="tagged").apply(line) == "on go go"
    with pytest.raises(InputError, match="cannot be traced"):
        Reorderer(exact_words, source="tagged", target="order").apply(line)


def test_respelled_words_keep_their_markup_hyphens_and_factors(script):
    lower = Reorderer(script(f"{STRIP_TAGS} print lc;"), source="factored")
    line = 'The|DT|a the|DT|b Well|RB|c @-@|HYPH|d Known|JJ|e <n translation="x"> Dog|NN|f </n>'
    assert lower.apply(line) == line.replace("The", "the").replace("W", "w").replace("K", "k")
    respell = Reorderer(parse_pack(["s/colour/color/"]), source="factored")
    assert respell.apply("a|DT|x colour|NN|y") == "a|DT|x color|NN|y"


def test_perl_that_needs_function_tags_is_refused(script):
    with pytest.raises(RuleError, match="without function tags"):
        Reorderer(script(r"s/\(NP-SBJ /(X /; print;"), source="tree")


def test_a_stateful_script_reports_the_line_of_bad_input(script):
    command = ["reorder", "-b", "--from", "tagged", "--rules", script(f"{STRIP_TAGS} $n++; print;")]
    assert "line 3: not tagged" in failure(*command, stdin="a{DT}\nb{NN}\noops\n")


def test_a_script_cannot_move_a_word_across_a_wall(script):
    reverse = Reorderer(
        script(rf'{STRIP_TAGS} print join(" ", reverse split), "\n";'), source="tagged"
    )
    assert list(reverse(["a{DT} b{NN}", "a{DT} <wall/> b{NN}"])) == ["b a", "a <wall/> b"]


def test_a_script_that_keeps_state_is_never_split(script):
    counter = script(rf'{STRIP_TAGS} print ++$n, " $_";')
    expected = "".join(f"{n} word\n" for n in range(1, 4001))
    assert (
        output("rewrite", "--rules", counter, "-j2", stdin=("word{" + "N" * 200 + "}\n") * 4000)
        == expected
    )
    reorderer = Reorderer(counter, source="tagged")
    reorderer.batch_bytes = 20
    assert list(reorderer(["word{NN}"] * 50, jobs=2)) == expected.splitlines()[:50]


def test_a_script_that_keeps_state_answers_line_by_line_when_unbuffered(script):
    command = [*COMMAND, "rewrite", "-b", "--rules", script('print ++$n, " $_";')]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for answer in (b"1 word\n", b"2 word\n"):
            process.stdin.write(b"word\n")
            process.stdin.flush()
            assert process.stdout.readline() == answer


def test_a_refused_construct_is_shown_in_its_line(script):
    with pytest.raises(RuleError, match=r"(?s)legacy\.pl:1:\d+: .*system.*\^"):
        Rewriter(script('system("true");'))


def test_rewrite_post_edits_plain_text(tmp_path):
    (tmp_path / "tidy.rules").write_text(
        's/ ([,.])/$1/g;\ntr/’/\'/;\nrule one-nie\n    "nie" extra:"nie" => nothing\n', "utf-8"
    )
    text = "Dit is  ’n (toets) .\n\nHy kom nie nie , nee\n"
    result = output(
        "rewrite", "--rules", tmp_path / "tidy.rules", stdin=text.replace(" , ", " en ")
    )
    assert result == "Dit is  'n (toets).\n\nHy kom nie en nee\n"
    assert "run it with 'reorder'" in failure("rewrite", "--rules", "en-af")


def test_a_substitution_cannot_add_a_line():
    with pytest.raises(InputError, match=r"line 2: .* line break"):
        list(Rewriter(parse_pack([r"s/ /\n/"]))(["a", "b c"]))
