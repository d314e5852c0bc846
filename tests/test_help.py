"""Every command's --help describes each option, and has an example that works."""

import re
import shlex
import shutil
import sys

import openpyxl
import pytest
from support import execute

from moses_reorder import plugins
from moses_reorder.evaluate.comparison import draw_sample
from moses_reorder.evaluate.sheets import write_sheet
from moses_reorder.files import read_lines, read_parallel, write_lines
from moses_reorder.options import OptionParser
from moses_reorder.phrase_features.semantic_index import train_semantic_index
from moses_reorder.sms.train import train

COMMANDS = [(kind, name) for kind in ("filter", "command") for name in plugins.names(kind)]
# Moses's own programs are tested elsewhere, with a real Moses.
SHELL = f"""set -euo pipefail
moses-reorder() {{ {shlex.quote(sys.executable)} -m moses_reorder "$@"; }}
perl-compat() {{ {shlex.quote(sys.executable)} -m perl_compat "$@"; }}
mert-moses.pl() {{ :; }}
moses() {{ :; }}
MOSES_ROOT=unused
"""

WORDS = [(a, n) for a in ("old", "new", "big", "small") for n in ("car", "dog", "house", "form")]
PAIRS = [(subject, *pair) for subject in ("We", "They", "You", "I") for pair in WORDS]
ENGLISH = [f"{subject} saw the {adjective} {noun}" for subject, adjective, noun in PAIRS]
FOREIGN = [f"{subject} saw the {noun} {adjective}" for subject, adjective, noun in PAIRS]
LINKS = ["0-0 1-1 2-2 3-4 4-3"] * len(PAIRS)
INI = [
    "[feature]",
    "PhraseDictionaryMemory name=T num-features=2 path=model/phrase-table.gz",
    "[weight]",
    "T= 0.2 0.2",
]
PERL = ["while (<STDIN>) { s/\\(\\S+ |\\)//g; print }"]


def sgml(kind):
    document = '<doc docid="d" sysid="s"><seg id="1">We saw the old car</seg></doc>'
    return [f'<{kind} setid="t" srclang="en" trglang="af">{document}</{kind}>']


# The files that the examples name.
FILES = {
    "corpus.en corpus.tok.en dev.en test.en train.en news.txt raw.en names.txt sms.raw "
    "baseline.af baseline.nso data/medical.en data/sms.en": ENGLISH,
    "corpus.af corpus.ht corpus.tok.af dev.af dev.ht test.ht train.af train.xh output.af sms.clean "
    "reordered.af reordered.nso output.nso test.nso test.nso.ref0 test.nso.ref1 "
    "data/medical.ht data/sms.ht": FOREIGN,
    "reordered.align": ["0-0 1-1"] * len(PAIRS),
    "model/aligned.grow-diag-final-and": LINKS,
    "model/moses.ini mert-work/moses.ini": INI,
    "model/phrase-table.gz": ["We ||| We ||| 0.5 0.2", "saw ||| saw ||| 0.3 0.9"],
    "corpus.trees": ["(ROOT (S (NP (PRP We)) (VP (VBD left))))"],
    "legacy.pl rules.pl normalize-punctuation.perl": PERL,
    "tidy.rules": ["input text", "s/ ([,.])/$1/g;"],
    "my.rules": ["rule swap", "    a:JJ b:NN => b a", "    example: old{JJ} car{NN} => car old"],
    "source.sgm": sgml("srcset"),
    "reference.sgm": sgml("refset"),
    "output.sgm": sgml("tstset"),
}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for names, lines in FILES.items():
        for path in (folder / name for name in names.split()):
            path.parent.mkdir(exist_ok=True)
            write_lines(path, lines)
    train(["c u"], ["see you"]).save(folder / "sms.model")
    corpus = ("corpus.ht", "corpus.en", "model/aligned.grow-diag-final-and")
    train_semantic_index(read_parallel([folder / name for name in corpus]), folder / "semantic.npz")
    comparison = draw_sample(read_lines(folder / "test.en"), {"a": ENGLISH, "b": FOREIGN}, size=2)
    comparison.save(folder / "rate.key.json")
    (folder / "returned").mkdir()
    write_sheet(comparison, sheet := folder / "returned" / "ann.xlsx")
    book = openpyxl.load_workbook(sheet)
    book.active["D5"] = "x"
    book.save(sheet)
    return folder


def run_examples(help_text, program, samples, folder):
    examples = re.search(r"(?im)^examples?:\n((?:  .*\n)+)", help_text)
    assert examples, "no example"
    assert program in examples[1]
    shutil.copytree(samples, folder, dirs_exist_ok=True)
    done = execute(["bash", "-c", SHELL + examples[1]], "We left.\n", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "was ignored" not in done.stderr


@pytest.mark.parametrize(("kind", "name"), COMMANDS, ids=[name for _, name in COMMANDS])
def test_each_command(kind, name, samples, tmp_path):
    command = plugins.load(kind, name)
    parser = OptionParser(name, command)
    command.add_arguments(parser)
    assert [action.dest for action in parser._actions if not action.help] == []
    run_examples(parser.format_help(), parser.prog, samples, tmp_path)


def test_perl_compat(samples, tmp_path):
    help_text = execute([sys.executable, "-m", "perl_compat", "--help"]).stdout
    run_examples(help_text, "perl-compat", samples, tmp_path)


def test_a_docstring_is_shown_as_it_is_written():
    class Documented:
        """Keep 5% of the lines.

        Example:
          moses-reorder sample
        """

    shown = OptionParser("sample", Documented).format_help()
    assert "\nKeep 5% of the lines.\n\nExample:\n  moses-reorder sample\n" in shown
