"""Each filter beside the Perl script that it replaces: on real text, and on seeded nonsense."""

import random
import re

import pytest
from support import MOSES, SHARED, execute, needs_moses_scripts, needs_shared, output, perl

from moses_reorder.options import build_filter
from moses_reorder.text.casing_model import train_truecaser

pytestmark = needs_moses_scripts

SCRIPTS = {
    "tokenize": "tokenizer/tokenizer.perl",
    "detokenize": "tokenizer/detokenizer.perl",
    "normalize-punctuation": "tokenizer/normalize-punctuation.perl",
    "lowercase": "tokenizer/lowercase.perl",
    "escape": "tokenizer/escape-special-chars.perl",
    "deescape": "tokenizer/deescape-special-chars.perl",
    "train-truecaser": "recaser/train-truecaser.perl",
    "truecase": "recaser/truecase.perl",
    "detruecase": "recaser/detruecase.perl",
    "clean-corpus": "training/clean-corpus-n.perl",
}
VOCABULARY = """a A the The THE dogs s n t l d qu No Nr Mr z.B e-mail mail li ssa EU 1 25 3.5 ½
    é Éa ß İ ǆ 中 文 한 cannot Gonna n't 'll 's 'Tis l' cm nº ºC &amp; &apos; &apos;s &quot; &bar;
    &#91; &lt; @-@ @/@ -LRB- -RRB- <b> </b> <a b> x|Y |z"""
WORDS = VOCABULARY.split()
MARKS = [*".,.,''\"`-:;?!()[]{}<>&|%$€/\\·¿–—…«»„“´©", "...", "..", "''", "``", "--"]
# Where the default is right and Perl is not, so only --moses-exact agrees.
MENDED = ["’", "‘", "”", "‚", "\u030c", "\ufeff", "'n", "ŉ", "’s", "&apos;n"]
ODD_SPACES = ["\xa0", "\t", "  ", "\x01", "\x1c", "\x85", "\u2028", "\u3000", "\r "]


def nonsense(seed, pieces, spaced=0.5, count=400):
    generator = random.Random(seed)
    lines = []
    for _ in range(count):
        chosen = generator.choices([*pieces, *MARKS, *ODD_SPACES], k=generator.randrange(12))
        lines.append("".join(piece + " " * (generator.random() < spaced) for piece in chosen))
    return ["start", *lines]


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def moses(name, *flags, lines=()):
    script = MOSES / "scripts" / SCRIPTS[name]
    return perl(script, *flags, stdin=text_of(lines)).split("\n")[:-1]


def assert_same(name, flags, lines, *our_flags):
    expected = moses(name, *flags, lines=lines)
    ours = build_filter(name, [*map(str, flags), *our_flags])[0](lines)
    rows = zip(lines, ours, expected, strict=True)
    assert [row for row in rows if row[1] != row[2]][:3] == []
    return expected


@pytest.mark.parametrize(
    "command",
    [
        *(f"tokenize -l {code}" for code in ("en", "fr", "de", "fi", "ca", "so", "tdt", "zh")),
        *(f"tokenize {flags}" for flags in ("-a", "-x -no-escape", "-penn", "-l it -a")),
        *(f"detokenize -l {code}" for code in ("en", "fr", "de", "cs", "fi", "ko", "ga")),
        *(f"detokenize {flags}" for flags in ("-u", "-penn", "-penn -u")),
        *(f"normalize-punctuation {flags}" for flags in ("", "de", "-l cs", "-penn", "-l nl")),
        "detruecase",
    ],
)
def test_nonsense_comes_out_as_from_perl(command):
    name, *flags = command.split()
    spaced = 0.9 if name.startswith("de") else 0.5
    assert_same(name, flags, nonsense(command, WORDS, spaced))
    assert_same(name, flags, nonsense(command, WORDS + MENDED, spaced), "--moses-exact")


@pytest.mark.parametrize("name", ["lowercase", "escape", "deescape"])
def test_character_filters(name):
    pieces = [*WORDS, *MENDED, "ΟΔΟΣ", "&amp;lt;", '<n translation="a & b"> c </n>']
    assert_same(name, [], nonsense(name, pieces))


@pytest.mark.parametrize("name", ["tokenize", "detokenize", "normalize-punctuation"])
@pytest.mark.parametrize("language", ["af", "nso", "zu", "ht"])
def test_moses_exact_turns_our_languages_off(name, language):
    pieces = [*WORDS, *MENDED, "mnr.", "Mna.", "m'ap", "foto's"]
    assert_same(name, ["-l", language], nonsense(language, pieces, count=200), "--moses-exact")


def test_abbreviations_of_every_language_that_moses_knows():
    files = sorted((MOSES / "scripts/share/nonbreaking_prefixes").glob("nonbreaking_prefix.*"))
    assert len(files) > 30
    for file in files:
        words = [line.split()[0] for line in file.read_text().split("\n") if line.strip()]
        lines = [f"{word}. X {word}. 1" for word in words]
        assert_same("tokenize", ["-l", file.suffix[1:]], lines, "--moses-exact")


def test_protected_patterns():
    patterns = MOSES / "scripts/tokenizer/basic-protected-patterns"
    pieces = ["a", "Mr.", "me@example.org", "http://example.org/a/b.html", "<br/>", "é", "'s"]
    lines = [line for line in nonsense(1, pieces, 0.8) if not re.search("<(?!br/>)|<.*<", line)]
    assert_same("tokenize", ["-a", "-protected", patterns], lines)


def counts_in(model_lines):
    pairs = (re.findall(r"(\S+) \(([\d.]+)[/)]", line, re.ASCII) for line in model_lines)
    return {word: round(float(count), 6) for line in pairs for word, count in line}


@pytest.mark.parametrize("first_token", [False, True])
def test_truecasing_models_go_both_ways(tmp_path, first_token):
    corpus, theirs, ours = (tmp_path / name for name in ("corpus", "theirs", "ours"))
    words = [*WORDS, "Dogs", "DOGS", "X|y", "a|<b>|c", "<B>"]
    lines = [*nonsense(2, words, 0.9), "Limpopo", "Limpopo", "Limpopo", "( Tzaneen"]
    corpus.write_bytes(text_of(lines).encode())
    flags = ["-corpus", corpus, *(["-possiblyUseFirstToken"] if first_token else [])]
    moses("train-truecaser", "-model", theirs, *flags)
    output("train-truecaser", "-model", ours, *flags)
    assert counts_in(ours.read_text().split("\n")) == counts_in(theirs.read_text().split("\n"))
    assert ("Limpopo (0.3/0.3)" in ours.read_text()) == first_token
    # Perl also recases a token that starts with a bare |, which has no word before its factors.
    sentences = [line for line in nonsense(3, words, 0.9) if not re.search(r"(^|[\s>])\|\S", line)]
    for model in theirs, ours:
        for asr in [], ["-a"]:
            assert_same("truecase", ["-model", model, *asr], sentences)


def test_headlines(tmp_path):
    sgml, text = tmp_path / "source.sgm", tmp_path / "text"
    sgml.write_text("<doc>\n<seg id=1>a</seg>\n<hl>\n<seg id=2>b</seg>\n</hl>\n<seg id=3>c</seg>\n")
    text.write_text("the fall of rome\n" * 4)
    flags = ["-headline", sgml, "-in", text]
    assert output("detruecase", "--moses-exact", *flags) == text_of(moses("detruecase", *flags))
    plain, title = "The fall of rome", "The Fall of Rome"
    assert output("detruecase", "-b", *flags) == text_of([plain, title, plain, plain])


@pytest.mark.parametrize(
    "flags", ["", "-ratio 1.5 -lc", "--ignore-ratio --ignore-xml -mwl 4", "-encoding latin1"]
)
def test_clean_corpus(tmp_path, flags):
    for seed, side in enumerate("ab"):
        (tmp_path / f"in.{side}").write_bytes(text_of(nonsense(seed, WORDS)).encode())

    def arguments(out):
        return [tmp_path / "in", "a", "b", tmp_path / out, 2, 6, tmp_path / f"{out}.n"]

    moses("clean-corpus", *arguments("perl"), *flags.split())
    output("clean-corpus", *arguments("ours"), *flags.split())
    for ending in "abn":
        expected = (tmp_path / f"perl.{ending}").read_bytes()
        assert (tmp_path / f"ours.{ending}").read_bytes() == expected
        assert expected.count(b"\n") > 10


def assert_pipeline_is_the_same(language, lines, folder):
    flags = ["-l", language]
    # The default differs only where these characters occur.
    lines = [line for line in lines if not re.search("[’‘‚”\ufeff]", line)]
    assert len(lines) > 500
    assert_same("normalize-punctuation", flags, lines)
    tokens = assert_same("tokenize", [*flags, "-a"], lines)
    model = folder / "model"
    model.write_text(text_of(train_truecaser(tokens)))
    truecased = assert_same("truecase", ["-model", model], tokens, *flags)
    assert_same("detokenize", flags, assert_same("detruecase", [], truecased, *flags))


@needs_shared
def test_english_corpus(tmp_path):
    lines = (SHARED / "data/autshumato/en-nso/dev.en").read_bytes().decode().split("\n")
    assert_pipeline_is_the_same("en", lines[:1000], tmp_path)


def test_french_corpus(tmp_path):
    lines = (MOSES / "scripts/ems/example/data/nc-5k.fr").read_bytes().decode().split("\n")
    assert_pipeline_is_the_same("fr", lines[:700], tmp_path)


def test_german_sentences():
    lines = [
        "Am 3. Oktober 1990 sagte Dr. Müller: „Das kostet z.B. 1.000,50 €, d. h. zu viel.“",
        'Geht\'s um die EU-Kommission (bzw. Nr. 5)? "Ja", rief er – »natürlich« … 10\xa0000 %!',
    ]
    assert_same("normalize-punctuation", ["de"], lines)
    assert_same("detokenize", ["-l", "de"], assert_same("tokenize", ["-l", "de", "-a"], lines))


def test_perl_eats_the_last_character_and_we_do_not():
    assert execute(["perl", MOSES / "scripts" / SCRIPTS["escape"]], "end").stdout == "en\n"
    assert output("escape", stdin="end") == "end\n"
