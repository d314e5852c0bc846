"""Moses's filters and the published rules: Perl's bytes on real text, run or ported."""

import io
import re
import subprocess
import sys
from functools import cache

import pytest
from support import MOSES, SHARED, needs_moses_scripts, needs_perl, needs_shared

from perl_compat import compile_script

pytestmark = [needs_perl, needs_shared]

AWKWARD = """„Quoted“ – 12 % ( spaced ) , it’s … « oui » ！ 。 5\u00a0000 "so", \x07 <b>A</b>\r
<a translation="b"> c </a> &amp; &#124; [x] |0-1| ΟΔΟΣ İ \u200b

 中 文 l' eau , don 't $ 5 " a " Jones ' e - mail
EU: n can not -LRB- `` x '' @-@ y 3 , 5
no newline at the end """

MOSES_SCRIPTS = [
    ("tokenizer/normalize-punctuation.perl", "text"),
    ("tokenizer/normalize-punctuation.perl -l de -penn", "text"),
    ("tokenizer/escape-special-chars.perl -b", "text"),
    ("tokenizer/deescape-special-chars.perl", "text"),
    ("tokenizer/replace-unicode-punctuation.perl", "text"),
    ("tokenizer/remove-non-printing-char.perl", "text"),
    ("tokenizer/lowercase.perl", "text"),
    ("tokenizer/delete-long-words.perl", "text"),
    ("ems/support/remove-segmentation-markup.perl", "text"),
    ("training/strip-xml.perl", "text"),
    ("generic/strip-xml.perl", "text"),
    ("training/wrappers/berkeleyparsed2mosesxml.perl", "trees"),
    ("training/wrappers/mosesxml2berkeleyparsed.perl", "xml"),
    ("generic/reverse-alignment.perl", "links"),
    *((f"tokenizer/detokenizer.perl -l {code}", "text") for code in ("en", "fr -u", "cs", "fi")),
    ("tokenizer/detokenizer.perl -penn", "text"),
]


def printed(command, data):
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


@cache
def corpus(kind):
    trees = (SHARED / "data/treebanks/masc/dev.trees").read_text("utf-8").split("\n")[:400]
    if kind == "text":
        lines = (SHARED / "data/autshumato/en-af/dev.af").read_bytes().split(b"\n")[:200]
        return b"\n".join([*lines, b"x" * 200, AWKWARD.encode()])
    if kind == "xml":
        script = MOSES / "scripts/training/wrappers/berkeleyparsed2mosesxml.perl"
        return printed(["perl", script], corpus("trees"))
    leaves = [re.findall(r"\(([^\s()]+) ([^\s()]+)\)", tree) for tree in trees]
    lines = {
        "trees": [*trees, "(())", "( (S (NN a)) )"],
        "tagged": [" ".join(f"{word}{{{tag}}}" for tag, word in line) for line in leaves],
        "links": [" ".join(f"{i}-{len(w)}" for i, (_, w) in enumerate(line)) for line in leaves],
    }[kind]
    return "\n".join([*lines, ""]).encode()


def check(path, arguments, data, folder):
    expected = printed(["perl", path, *arguments], data)
    script, output = compile_script(path.read_bytes(), args=arguments), io.BytesIO()
    assert script.run(io.BytesIO(data), output, io.BytesIO()) == 0
    assert output.getvalue() == expected != data
    # The detokenizer may print its usage outside the loop.
    assert script.keeps_state == (path.name == "detokenizer.perl")
    ported = folder / "ported.py"
    ported.write_text(script.python_source, "utf-8")
    assert printed([sys.executable, ported, *arguments], data) == expected


@needs_moses_scripts
@pytest.mark.parametrize(("command", "kind"), MOSES_SCRIPTS)
def test_moses_script(command, kind, tmp_path):
    name, *arguments = command.split()
    check(MOSES / "scripts" / name, arguments, corpus(kind), tmp_path)


@pytest.mark.parametrize(("name", "kind"), [("en-af.pl", "trees"), ("en-nso.pl", "tagged")])
def test_published_rules(name, kind, tmp_path):
    check(SHARED / "perl-rules" / name, [], corpus(kind), tmp_path)
