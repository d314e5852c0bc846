"""What each construct of the rule language matches and does."""

import pytest
from hypothesis import given, settings
from nltk import Tree
from strategies import penn_trees

from moses_reorder import Reorderer, parse_pack

SENTENCE = (
    "(S (NP (DT The) (JJ big) (JJ old) (NN dog)) (VP (VBZ has) (RB n't) "
    "(VP (VBN seen) (NP (PRP it)) (PP (IN in) (NP (JJ new) (NNP York))))) (. .))"
)
WORDS = "The big old dog has n't seen it in new York ."


def apply(rules, tree=SENTENCE, target="tokens"):
    pack = parse_pack(["input tree", *rules.split("\n")])
    return Reorderer(pack, source="tree", target=target).apply(tree)


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("a:JJ b:NN => b a", "old dog", "dog old"),
        ("a:JJ+ b:NN => b a", "big old dog", "dog big old"),
        ("a:JJ b:NNS|NNP => b a", "new York", "York new"),
        ("a:DT CD? b:[JJ JJ] ^ => b a", "The big old", "big old The"),
        ("(NP a:DT ... ^) => a", "The big old dog", "big old dog The"),
        ("(NP a:_ b:_) => b a", "new York", "York new"),
        ('a:"THE" => nothing', "The ", ""),
        ('a:(RB "n’t") => a "nie"', "n't", "n't nie"),
        ("a:JJ&/.l./ => nothing", "old ", ""),
        ("a:/b.*|YO.*/i&!NNP => nothing", "big ", ""),
        ("a:/^b.g$/ => nothing", "big ", ""),
        ("a:!/[A-Za-z']+/&{1}&!NP => nothing", " .", ""),
        ("repeat\na:DT b:JJ => b a\na:JJ b:DT => b a", "", ""),
        ("a:JJ&/b.*dog.*/ => nothing", "", ""),
        ("(VP v:VBN NP (PP p:IN o:NP)) => o v p", "seen it in new York", "new York seen in it"),
        ("(VP v:VBN r:... ) => r v", "seen it in new York", "it in new York seen"),
        ("a:NP&{3..} b:VP => b a", WORDS[:-2], "has n't seen it in new York The big old dog"),
        ("a:NP&{..3} b:VP => b a", "", ""),
        ("a:NP b:PP&<NNP> => b a", "it in new York", "in new York it"),
        ("a:NP b:PP&!<NNP> => b a", "", ""),
        ("inside: VP PP\na:JJ => nothing", "new ", ""),
        ("inside: PP VP\na:JJ => nothing", "", ""),
        ("outside: VP\na:JJ => nothing", "big old ", ""),
        ("repeat\na:DT b:JJ|NN => b a", "The big old dog", "big old dog The"),
        ("repeat 2\na:DT b:JJ|NN => b a", "The big old", "big old The"),
        ("a:DT b:JJ => b a\na:JJ b:NN => b a", "The big old dog", "big The dog old"),
        ("off\na:DT => nothing", "", ""),
    ],
)
def test_construct(rule, old, new):
    assert old in WORDS
    assert apply(f"rule r\n{rule}") == WORDS.replace(old, new)


def test_sisters_match_once_but_phrases_inside_them_match_too():
    assert apply("rule r\na:NN b:NN+ => b a", "(NP (NN a) (NN b) (NN c) (NN d))") == "b c d a"
    nested = "(NP (NN a) (PP (NP (NN b) (PP (NP (NN c) (PP (NN d)))))))"
    assert apply("rule r\na:NN b:PP => b a", nested) == "d c b a"


def test_the_root_is_no_sister_and_context_can_be_shared():
    flat = "(ROOT (NN a) (IN of) (NN b) (IN of) (NN c))"
    assert apply("rule r\nx:!NN => nothing", flat) == "a b c"
    assert apply('rule r\nNN x:"of" NN => nothing', flat) == "a b c"


@pytest.mark.parametrize("pattern", ["(_ a:JJ b:NN)", "(KP a:JJ b:NN)", "a:(KP JJ) b:NN"])
def test_looking_inside_a_phrase_asks_for_trees(pattern):
    assert parse_pack(["labels KP", "rule r", f"{pattern} => b a"]).level == "tree"


def test_an_include_leaves_a_files_own_classes_alone():
    pack = parse_pack(["class noun = PRP", "include en-nso-paper", "rule r", "n:@noun => nothing"])
    assert Reorderer(pack, source="tagged").apply("it{PRP} dog{NN}") == "dog"


def test_new_phrases_and_emptied_ones_show_in_the_tree():
    tree = "(VP (VB go) (PP (IN to) (NP (NN bed))))"
    rule = 'rule r\n(VP v:VB (PP p:IN n:NP)) => (ADVP n (RP "toe")) v'
    assert apply(rule, tree, "tree") == "(ROOT (VP (ADVP (NP (NN bed)) (RP toe)) (VB go)))"


def test_a_group_repeats_its_rules_together():
    rules = "repeat\n rule x\n  a:VB b:NP => b a\n rule y\n  a:VB b:PP => b a\nend"
    assert apply(rules, "(VP (VB v) (PP (IN p)) (NP (NN n)) (PP (IN q)))") == "p n q v"


def test_a_word_matches_however_it_is_escaped():
    tree = "(S (POS &apos;s) (POS ’s) (-LRB- -LRB-) (CC &amp;) (NN kept))"
    assert apply('class odd = "\'s" "(" "&"\nrule r\na:@odd => nothing', tree) == "kept"


def test_a_file_includes_others_and_switches_their_rules(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "base.rules").write_text("include en-nso-paper\ndisable delete-the\n")
    (tmp_path / "mine.rules").write_text(
        "\ufeffINCLUDE parts/base.rules\r\n\r\nRule Drop-Nouns # why\r\n\tn:@noun\t=> nothing\r\n"
    )
    line = "the{DT} a{DT} dog{NN} ran{VBD}"
    assert Reorderer(tmp_path / "mine.rules", source="tagged").apply(line) == "the ran"
    off = Reorderer(tmp_path / "mine.rules", source="tagged", disable=["drop-nouns"])
    assert off.apply(line) == "the dog ran"


def test_another_tag_set_can_be_declared():
    pack = parse_pack(["labels ADJ NOUN", "rule r", "a:ADJ b:NOUN => b a"])
    line = "big_ADJ dog_NOUN red_ADJ ball_NOUN"
    assert Reorderer(pack, source="tagged").apply(line) == "dog big ball red"


def _holds(node, label):
    return any(below.label() == label for below in node.subtrees())


NODE_TESTS = {
    "NP&{2..3}": lambda n: n.label() == "NP" and 2 <= len(n.leaves()) <= 3,
    "!VP&!S&!ROOT&<MD>": lambda n: n.label() not in ("VP", "S", "ROOT") and _holds(n, "MD"),
    "PP|ADJP&!<NP&{1}>": lambda n: (
        n.label() == "PP"
        or (
            n.label() == "ADJP"
            and not any(s.label() == "NP" and len(s.leaves()) == 1 for s in n.subtrees())
        )
    ),
    "(VP ... NP)": lambda n: n.label() == "VP" and n[-1].label() == "NP",
}
DELETERS = {
    test: Reorderer(parse_pack(["input tree", "rule r", f"a:{test} => nothing"]), source="tree")
    for test in NODE_TESTS
}


@given(penn_trees())
@settings(max_examples=150)
def test_the_regexes_find_the_nodes_that_a_walk_of_the_tree_finds(text):
    def surviving(node, matches):
        if isinstance(node, str):
            return [node]
        return [] if matches(node) else [w for child in node for w in surviving(child, matches)]

    text = text.replace("\N{NO-BREAK SPACE}", "").replace("\u2028", "").replace("B-", "x")
    for test, matches in NODE_TESTS.items():
        assert DELETERS[test].apply(text) == " ".join(surviving(Tree.fromstring(text), matches))


@pytest.mark.parametrize(
    "pattern",
    [
        "(?:new){e<=99}",
        "(?b)(?:now){e<=1}",
        "(?V1)[[a-z]--[q]]+",
        "[^q]+",
        r"\D+",
        "(?s).+",
        r"[\x00-z]+",
        r"\P{Han}+",
        "[[:^digit:]]*",
        r"\X+",
    ],
)
def test_a_word_pattern_never_reaches_into_the_next_line(pattern):
    reorderer = Reorderer(parse_pack(["rule r", f"a:/{pattern}/ b:NN => b a"]), source="tagged")
    assert list(reorderer(["new{JJ} law{NN}"] * 3)) == ["law new"] * 3
