"""The text filters as users call them, and the faults that users have reported in their peers."""

import json
import pickle
import select
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import COMMAND, SHARED, execute, failure, needs_shared, output, run

from moses_reorder.errors import InputError
from moses_reorder.text import words
from moses_reorder.text.casing_model import CasingModel, train_truecaser
from moses_reorder.text.characters import AccentStripper, Deescaper, Escaper, Lowercaser
from moses_reorder.text.detokenize import Detokenizer
from moses_reorder.text.detruecase import Detruecaser
from moses_reorder.text.punctuation import PunctuationNormalizer
from moses_reorder.text.tokenize import Tokenizer
from moses_reorder.text.truecase import Truecaser

COMMANDS = {
    "tokenizer.perl": "tokenize",
    "detokenizer.perl": "detokenize",
    "normalize-punctuation.perl": "normalize-punctuation",
    "truecase.perl": "truecase",
    "clean-corpus-n.perl": "clean-corpus",
}
FILTERS = [
    *(Tokenizer(language, aggressive=True) for language in ("en", "af", "ht")),
    Tokenizer(penn=True),
    Tokenizer(keep_tokens=True, protected=[r"a\.b"]),
    *(Detokenizer(language, capitalize=True) for language in ("en", "af", "ht", "cs", "fr")),
    *(PunctuationNormalizer(language) for language in ("en", "de")),
    Truecaser(CasingModel.parse(["a (2/3) A (1)", "N (1/1)"])),
    *(Detruecaser(language="af"), Lowercaser(), Escaper(), Deescaper(), AccentStripper()),
]
LINES = st.text("aAbnms1 .,'’‘“”\"-<>|&(\t\0\x10\x1c\x85\xa0\u2028\u0301中", max_size=14)


@needs_shared
def test_user_reports(tmp_path):
    cases = map(json.loads, (SHARED / "cases/user-reports.jsonl").read_text().splitlines())
    cases = [case for case in cases if case["tool"] in COMMANDS]
    assert len(cases) >= 13
    for case in cases:
        for name, content in case.get("files", {}).items():
            (tmp_path / name).write_text(content)
        printed = output(COMMANDS[case["tool"]], *case["args"], stdin=case["input"], cwd=tmp_path)
        if case["tool"] == "clean-corpus-n.perl":
            printed = (tmp_path / "out.en").read_text() + (tmp_path / "out.af").read_text()
        assert printed == case["expected"], case["id"]


@settings(max_examples=40)
@given(st.lists(LINES, max_size=5))
def test_a_line_comes_out_the_same_whatever_its_neighbours(lines):
    for line_filter in FILTERS:
        assert list(line_filter(lines)) == [line_filter.apply(line) for line in lines]


@given(LINES.filter(lambda line: line.isprintable()), st.sampled_from(["en", "af", "ht", "fr"]))
def test_only_spaces_change_on_the_way_there_and_back(line, language):
    restored = Detokenizer(language).apply(Tokenizer(language, aggressive=True).apply(line))
    straight = str.maketrans("’‘", "''", " ")
    assert restored.translate(straight) == line.translate(straight)


def test_a_pickled_filter_does_the_same_and_carries_no_cache():
    lines = ["It's 'n a.b (A) “test”, é."]
    for line_filter in FILTERS:
        fresh = pickle.dumps(line_filter)
        expected = list(line_filter(lines))
        assert pickle.dumps(line_filter) == fresh
        assert list(pickle.loads(fresh)(lines)) == expected


def test_the_word_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(words, "_CACHE_CHARACTERS", 50)
    cache, analysed = words.WordCache(), []

    def analyse(new):
        analysed.extend(new)
        return map(str.upper, new)

    for row in ["same"], ["same", "x" * 60], ["same"]:
        assert cache.covering([row], analyse)("same") == "SAME"
    assert analysed.count("same") == 2


def test_sacremoses_is_used_without_its_slow_imports_and_stays_whole_for_others():
    program = """if True:
        import sys
        from moses_reorder.text.splitter import Splitter
        from moses_reorder.text.tokenize import Tokenizer
        print(Tokenizer().apply("It's so."), "joblib" in sys.modules, Splitter.__base__.__module__)
        import sacremoses
        print(sacremoses.MosesTokenizer().tokenize("It's so.", return_str=True))
    """
    expected = "It &apos;s so . False sacremoses.tokenize\nIt &apos;s so .\n"
    assert execute([sys.executable, "-c", program]).stdout == expected


def test_unbuffered_filters_answer_while_the_input_is_open():
    steps = ["normalize-punctuation", "tokenize -b", "lowercase", "detruecase", "detokenize"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, "chain", *steps], **pipes) as process:
        process.stdin.write(b"READY , go\n")
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.readline() == b"Ready, go\n"


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("\ufeffRain fell.\ufeff \ufeff", "Rain fell ."),
        ("a\rb\x85c\u2028d", "a b c d"),
        ("Ask the U.S.", "Ask the U.S ."),
        ("DOTMULTI THISISPROTECTED000 so...", "DOTMULTI THISISPROTECTED000 so ..."),
    ],
)
def test_tokenize(line, tokens):
    assert list(Tokenizer()(["first", line])) == ["first", tokens]


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        (
            "Tom's R&D [x] isn't 'new'.",
            "Tom &apos;s R &amp; D &#91; x &#93; isn &apos;t &apos; new &apos; .",
        ),
        ("Tom &apos;s well @-@ known R &amp; D &bar;", None),
        ("&apos;Hello , dogs&apos;", None),
        ("we do n't know, Tom 's ’s", "we do n&apos;t know , Tom &apos;s ’s"),
        ("&quot;Go,&quot; he said.", "&quot; Go , &quot; he said ."),
    ],
)
def test_keeping_tokens(line, tokens):
    assert Tokenizer(keep_tokens=True).apply(line) == (tokens or line)


@needs_shared
@pytest.mark.parametrize("aggressive", [False, True])
def test_perls_tokens_are_kept(aggressive):
    lines = (SHARED / "data/autshumato/en-af/dev.en").read_bytes().decode().split("\n")
    tokenized = list(Tokenizer(aggressive=aggressive, moses_exact=True)(lines))
    kept = Tokenizer(keep_tokens=True)(tokenized)
    assert [line.split() for line in kept] == [line.split() for line in tokenized]


@pytest.mark.parametrize(
    ("language", "tokens", "text"),
    [
        ("en", "“ a &quot; b &quot; ” and “ c “ d ” ”", '“a "b"” and “c “d””'),
        ("en", "so it ends . ” He left", "so it ends.” He left"),
        ("en", "‘ don ’ t ’ , the farmers ’ O ’ Neil", "‘don’t’, the farmers’ O’Neil"),
        ("en", "we ’ll go , they ’ re in", "we’ll go, they’re in"),
        ("fr", "l ’ homme qu’ il voit", "l’homme qu’il voit"),
        ("de", "„ Ja , ‚ so ‘ geht ’ s “ , „ gut ”", "„Ja, ‚so‘ geht’s“, „gut”"),
        ("sv", "” Hej ” sa hon", "”Hej” sa hon"),
    ],
)
def test_curly_quotes_are_rejoined(language, tokens, text):
    assert Detokenizer(language).apply(tokens) == text


def test_a_right_single_quote_never_becomes_a_double_one():
    assert PunctuationNormalizer().apply("‘ok’ José’s dogs’ ’90s") == "'ok' José's dogs' '90s"


def test_protected_spans_do_not_corrupt_each_other():
    tokenize = Tokenizer(protected=[r"\p{IsAlpha}+/\d+", r"\d+", "x*", ""])
    assert tokenize.apply("é/1, 0 or 000.") == "é/1 , 0 or 0 0 0 ."
    with pytest.raises(InputError, match="line 2: over 1000"):
        list(tokenize(["", " ".join(map(str, range(1001)))]))


@pytest.mark.parametrize(
    ("code", "base"), [("EN", "en"), ("en-ZA", "en"), ("eng", "en"), ("fr_CA", "fr"), ("DE", "de")]
)
def test_a_language_code_may_have_capitals_or_a_region(code, base):
    line = "It's l'eau, z.B. Nr. 5 \"so\", 1\xa0000 ?"
    for make in Tokenizer, Detokenizer, PunctuationNormalizer:
        assert make(code).apply(line) == make(base).apply(line)
    assert Tokenizer(code, moses_exact=True, escape=False).apply("It's") == "It ' s"


def test_strip_accents():
    assert (
        output("strip-accents", stdin="Mèsi LÒT e\u0300 ç š ≠ й 한\n") == "Mesi LOT e ç š ≠ й 한\n"
    )
    assert AccentStripper(consonants=True).apply("çà s\u030c й") == "ca s й"


def test_unknown_flags_are_ignored_whole_and_named(tmp_path):
    done = run(
        "tokenize", "-old", "-q", "-threads", "2", "-lines", "9", stdin="a-b.\n", cwd=tmp_path
    )
    assert (done.stdout, done.stderr) == ("a-b .\n", "NOTE: times '-old' was ignored: 1\n")
    assert list(tmp_path.iterdir()) == []


def test_models_are_repeatable_and_ties_go_to_lower_case():
    lines = ["x Bank bank Zulu", "x bank Bank apple"]
    expected = ["apple (1/1)", "bank (2/4) Bank (2)", "x (2/2)", "Zulu (1/1)"]
    for ordered in lines, lines[::-1]:
        assert list(train_truecaser(ordered, use_first_token=True)) == expected


def test_factors_keep_their_case():
    truecase = Truecaser(CasingModel.parse(["the (1/1)", "Cape (1/1)"]))
    assert truecase.apply("The|DT cape|NNP .|. THE|DT") == "the|DT Cape|NNP .|. the|DT"


def test_clear_failures(tmp_path):
    file = tmp_path / "file"
    file.write_text("a (1/1)\nplain text (here\n")
    assert "file, line 2: not a truecasing model" in failure("truecase", "-model", file)
    assert "file, line 2: in this Perl pattern" in failure("tokenize", "-protected", file)
    assert "overwrite" in failure("train-truecaser", "-model", file, "-corpus", file)
    assert "only for English" in failure("detokenize", "-l", "af", "-penn")
    assert "/dev/null: the model is empty" in failure("truecase", "-model", "/dev/null")
    assert "use -i" in failure("normalize-punctuation", "corpus.en")
