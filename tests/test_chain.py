import pytest
from support import failure, output

from moses_reorder.chain import Chain
from moses_reorder.errors import InputError, UsageError
from moses_reorder.options import build_filter
from moses_reorder.stream import LineFilter
from moses_reorder.text.characters import Lowercaser
from moses_reorder.text.detruecase import Detruecaser

TEXT = "“Mr. Smith’s” well-known R&D.\n\n  It costs 5 % (net).\n"
STEPS = ["normalize-punctuation -l en", "tokenize -l en -a", "lowercase"]


class RefuseX(LineFilter):
    def process(self, lines, notes):
        if "x" in lines:
            raise InputError("an x", lines.index("x") + 1)
        return lines


def test_a_chain_does_what_a_pipeline_does():
    piped = TEXT
    for step in STEPS:
        piped = output(*step.split(), stdin=piped)
    assert piped.startswith("&quot; mr. smith &apos;s &quot; well @-@ known")
    assert output("chain", *STEPS, stdin=TEXT) == piped


def test_workers_do_not_change_the_output():
    text = TEXT * 1000
    expected = "".join(f"{line}\n" for line in Chain(*STEPS)(text.splitlines()))
    assert output("chain", "-j", "2", *STEPS, stdin=text) == expected


def test_a_step_may_limit_the_workers():
    assert build_filter("chain", ["lowercase -j 1", "escape"])[1].jobs == 1
    assert build_filter("chain", ["lowercase -j 1", "-j", "2"])[1].jobs == 2


def test_objects_names_and_chains_mix():
    assert (
        Chain(Chain("tokenize"), Lowercaser(), "detruecase").apply("BIG DOG. SMALL CAT!")
        == "Big dog . Small cat !"
    )


def test_a_step_that_counts_lines_sees_them_all():
    chain = Chain("lowercase", Detruecaser(headlines=[2]))
    chain.batch_bytes = 1
    assert list(chain(["X Y"] * 4)) == ["X y", "X y", "X Y", "X y"]


def test_a_failing_step_names_the_line_of_the_whole_input():
    chain = Chain("lowercase", RefuseX())
    chain.batch_bytes = 4
    with pytest.raises(InputError, match="line 6: an x"):
        list(chain("A B C D E X".replace(" ", "\n").splitlines()))


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "at least one"),
        (["tokenise"], "did you mean 'tokenize'"),
        (["tokenize -l 'en"], "No closing quotation"),
        (["lowercase -o out"], "give that to chain"),
        ([""], "unknown command"),
    ],
)
def test_mistakes(steps, message):
    with pytest.raises(UsageError, match=message):
        Chain(*steps)


def test_a_mistake_on_the_command_line_is_one_line():
    assert failure("chain", "lowercase", "truecase").count("\n") == 1
