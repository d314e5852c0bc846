import random

import pytest
from hypothesis import given
from nltk import Tree
from strategies import penn_trees
from support import failure, output, run

from moses_reorder import InputError, Reorderer, parse_pack
from moses_reorder.formats.trees import read_trees

TREE = "(ROOT (S (NP (PRP We)) (VP (MD will) (VP (VB sign) (NP (PRP it))))))"
INDENTED = """(ROOT
  (S
    (NP (PRP We))
    (VP (MD will)
      (VP (VB sign)
        (NP (PRP it))))))
"""
FROM_TREE = ["reorder", "--rules", "en-af-paper", "--from", "tree"]


def convert(text, source="tree", target="tree"):
    return Reorderer(parse_pack(["input tree"]), source=source, target=target).apply(text)


@pytest.mark.parametrize(
    "printed",
    [
        TREE.replace("ROOT", "TOP"),
        TREE.replace("ROOT", "S1"),
        TREE.replace("(ROOT ", "( ")[:-1] + " )",
        TREE[6:-1],
        TREE.replace(" (", "("),
        TREE.replace(" ", " \t").replace(")", " )"),
        TREE.replace("(NP (PRP We))", "(NP-SBJ=1 (PRP We))"),
        TREE.replace("(NP (PRP it))", "(NP (PRP it)) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))"),
        TREE.replace("VP", "vp").replace("MD", "md"),
        "\ufeff" + TREE,
    ],
)
def test_trees_as_parsers_print_them(printed):
    assert convert(printed) == TREE


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        ("(S (NP (NN form(s))) (VP (VBP help)))", "form(s) help"),
        ("(S (NN (re)use) (NN a(b)c) (LS (i)))", "(re)use a(b)c (i)"),
        ("(S (-LRB- -LRB-) (NN x) (-RRB- -RRB-) (-LRB- -LCB-))", "( x ) {"),
        ("(S (-LRB- () (NN x) (-RRB- )))", "( x )"),
        ("(S (CD 1\N{NO-BREAK SPACE}000) (CD 12/5) (NN a|b))", "1\N{NO-BREAK SPACE}000 12/5 a|b"),
    ],
)
def test_no_word_is_read_as_structure(tree, words):
    assert convert(tree, target="tokens") == words


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("flags", [[], ["-b"]])
def test_an_indented_tree_gives_one_line(gap, flags):
    assert output(*FROM_TREE, *flags, stdin=(INDENTED + gap) * 2) == "We will it sign\n" * 2


@pytest.mark.parametrize("flags", [[], ["-b"]])
def test_a_blank_line_that_may_be_a_sentence_is_never_dropped(flags):
    assert "line 2: cannot tell" in failure(*FROM_TREE, *flags, stdin=f"{TREE}\n\n{INDENTED}")


def test_failed_parses_and_blank_lines_keep_their_lines():
    done = run(*FROM_TREE, stdin=f"(())\n\n{TREE}\n(ROOT ())\n")
    assert done.stdout == "\n\nWe will it sign\n\n"
    assert done.stderr == "NOTE: lines kept in their own order (not parsed): 2\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"{TREE}\n{TREE[:-1]}\n{TREE}\n", "line 2: not a tree: it lacks 1 closing"),
        (f"{INDENTED}{TREE})\n", "line 7: not a tree: the ')' at column"),
        (f"{TREE}\nWe will sign it\n", "use --from text"),
        ("We{PRP} left{VBD}\n", "use --from tagged"),
        ("(MON TO FRI)\n", "not in a (TAG word) pair"),
    ],
)
def test_what_is_not_a_tree_is_refused_with_its_line(text, complaint):
    assert complaint in failure(*FROM_TREE, stdin=text)


def test_a_very_deep_tree_keeps_its_order():
    deep = "(ROOT " + "(S " * 5000 + TREE[6:-1] + ")" * 5001
    done = run(*FROM_TREE, stdin=deep)
    assert done.stdout == "We will sign it\n"
    assert "over 3000 words and phrases" in done.stderr


def test_deep_nesting_below_the_limit_is_reordered_at_every_level():
    tree = "(VP (TO to) (VP (VB go) (NP " * 300 + "(NN home)" + ")))" * 300
    assert Reorderer("en-af-paper", source="tree").apply(tree) == "to " * 300 + "home" + " go" * 300


def test_moses_xml():
    xml = (
        '<tree label="TOP"> <tree label="VP"> <tree label="MD"> can </tree> <tree label="VP"> '
        '<tree label="VB"> see </tree> <tree label="NP"> <tree label="LRB"> ( </tree> '
        '<tree label="&apos;&apos;"> &quot; </tree> </tree> </tree> </tree> </tree>'
    )
    reorderer = Reorderer("en-af-paper", source="xml")
    assert list(reorderer([xml, "", "no parse"])) == ["can ( &quot; see", "", "no parse"]
    assert convert(xml, "xml").endswith("(NP (-LRB- -LRB-) ('' &quot;)))))")
    assert convert(convert(xml, "xml", "xml"), "xml") == convert(xml, "xml")
    with pytest.raises(InputError, match="not a Moses XML tree"):
        reorderer.apply(xml.removesuffix("</tree>"))


@given(penn_trees())
def test_a_tree_reads_the_same_however_it_is_spaced(tree):
    assert convert(tree) == tree
    assert convert(tree.replace(" (", "(").replace(")", " )")) == tree


def test_a_damaged_tree_reads_the_same_in_a_batch_as_when_it_needs_tidying():
    """A leading tab keeps a line from the quick check that spares tidy trees a careful reading."""

    def outcome(lines):
        try:
            return read_trees(lines)
        except InputError as error:
            return error.line

    chance = random.Random(0)
    damage = [
        *"()) (\t\r\0x-",
        "",
        "  ",
        "é",
        "(ROOT ",
        "(TOP ",
        "(LRB ",
        "(-LRB- ()",
        "(LONGLABEL ",
    ]
    damage += [" (X y)", " (-NONE- y)", " (A(B y)", ") (S", " (-RRB- ))"]
    refused = 0
    for _ in range(1500):
        lines = [TREE, TREE, TREE]
        for _ in range(chance.randint(1, 3)):
            line, at = chance.randrange(3), chance.randrange(len(TREE) + 1)
            rest = lines[line][at + chance.randrange(3) :]
            lines[line] = lines[line][:at] + chance.choice(damage) + rest
        result = outcome(lines)
        assert result == outcome(["\t" + line for line in lines]), lines
        refused += isinstance(result, int)
    assert 100 < refused < 1400


def test_nltk_trees_go_in_and_come_out_with_their_words_intact():
    tree = Tree.fromstring(TREE)
    tree[0, 1, 1, 1, 0, 0] = "form(s) -LRB-"
    [result] = Reorderer("en-af-paper").reorder_trees([tree])
    assert result.pos() == [("We", "PRP"), ("will", "MD"), ("form(s) -LRB-", "PRP"), ("sign", "VB")]
    assert result[0, 1, 1, 0].label() == "NP"
    assert tree.leaves()[2] == "sign"


def test_nltk_tagged_lists_for_a_pack_of_either_kind():
    pairs = [("We", "PRP"), ("will", "MD"), ("see", "VB"), ("six", "CD"), ("men", "NNS")]
    [sepedi, empty] = Reorderer("en-nso-paper").reorder_tagged([pairs, []])
    assert (sepedi, empty) == ([*pairs[:3], pairs[4], pairs[3]], [])
    [afrikaans] = Reorderer("en-af-paper").reorder_tagged([pairs])
    assert afrikaans == [*pairs[:2], *pairs[3:], pairs[2]]
