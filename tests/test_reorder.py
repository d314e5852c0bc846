"""The main job, and the published packs against the paper and its Perl."""

import re

import pytest
from hypothesis import given, settings
from strategies import penn_trees, tagged_lines
from support import SHARED, needs_perl, needs_shared, output, perl, run

from moses_reorder import Parser, Reorderer, Tagger, plugins
from moses_reorder.examples import run_examples
from moses_reorder.formats.escapes import restore_brackets

CYPRUS = (
    "(ROOT (S(NP(NNS cyprus))(VP (MD will)(VP (VB be)(NP(NP (DT a)(NN sort))(PP (IN of)(NP(NP "
    "(NN bridge))(PP (IN with) (NP(NP (DT the)(NNS countries))(PP (IN in)(NP (DT the)(NN area))"
    "))))))))(. .)))"
)
BULGARIA = (
    "(ROOT(S(LST (LS i))(VP (VB call)(PP (IN upon)(NP (NN bulgaria)))(S(VP (TO to)(VP (VB comply)"
    "(PP (IN with)(NP (PRP$ our) (NN request)))))))(. .)))"
)
SEPEDI = {
    "six{CD} men{NNS} were{VBD} arrested{VBN} this{DT} morning{NN} outside{IN} Klerksdorp{NNP} "
    ",{,} following{VBG} information{NN} by{IN} members{NNS} of{IN} the{DT} community{NN} ,{,} "
    "regarding{VBG} a{DT} dead{JJ} person{NN} lying{VBG} in{IN} a{DT} vehicle{NN} .{.}": (
        "men six were arrested morning this outside Klerksdorp , following information by members "
        "of community , regarding person dead lying in vehicle ."
    ),
    "the{DT} security{NN} of{IN} the{DT} Republic{NNP} of{IN} South{NNP} Africa{NNP} must{MD} "
    "be{VB} maintained{VBN} by{IN} every{DT} possible{JJ} means{NNS} at{IN} our{PRP$} "
    "disposal{NN} .{.}": (
        "security of Republic of South Africa must be maintained by means possible every at "
        "disposal our ."
    ),
}


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def test_the_papers_sepedi_examples_from_tags_and_from_raw_text():
    raw = [re.sub(r" (?=[,.])", "", re.sub(r"\{.*?\}", "", tagged)) for tagged in SEPEDI]
    command = ["reorder", "--rules", "en-nso-paper"]
    assert output(*command, "--from", "tagged", stdin=lines(SEPEDI)) == lines(SEPEDI.values())
    assert output(*command, stdin=lines(raw)) == lines(SEPEDI.values())


def test_the_papers_afrikaans_trees():
    command = ["reorder", "--rules", "en-af-paper", "--from", "tree"]
    assert output(*command, stdin=lines([CYPRUS, BULGARIA])).splitlines() == [
        "cyprus will a sort of bridge with the countries in the area be .",
        "i call upon bulgaria to with our request comply .",
    ]
    stranded = output(*command, "--enable", "strand-preposition", stdin=BULGARIA)
    assert stranded == "i call upon bulgaria to our request comply with .\n"


@pytest.mark.parametrize("pack", [name for name in plugins.names("pack") if name.startswith("en-")])
def test_every_rule_of_every_pack_has_examples_that_pass(pack):
    outcomes = list(run_examples(pack))
    assert [(o.rule, o.result) for o in outcomes if not o.passed] == []
    rules = {rule.name for rule in Reorderer(pack).pack.rules if not rule.regroups}
    assert rules <= {outcome.rule for outcome in outcomes}


@needs_shared
@needs_perl
@pytest.mark.parametrize("treebank", ["masc", "craft"])
def test_the_published_packs_agree_with_their_perl_on_a_treebank(treebank):
    files = sorted((SHARED / "data" / "treebanks" / treebank).glob("*.trees"))
    trees = "".join(path.read_text("utf-8") for path in files)
    tagged = lines(
        " ".join(f"{word}{{{tag}}}" for tag, word in re.findall(r"\(([^ ()]+) ([^ ()]+)\)", tree))
        for tree in trees.split("\n")[:-1]
    )
    for pair, source, text in (("en-af", "tree", trees), ("en-nso", "tagged", tagged)):
        expected = restore_brackets(perl(SHARED / "perl-rules" / f"{pair}.pl", stdin=text))
        ours = output("reorder", "--rules", f"{pair}-paper", "--from", source, stdin=text)
        assert ours.split("\n") == expected.split("\n")


AFRIKAANS = {to: Reorderer("en-af-paper", source="tree", target=to) for to in ("tokens", "order")}
SEPEDI_PACK = {
    to: Reorderer("en-nso-paper", source="tagged", target=to) for to in ("tokens", "order")
}


@given(penn_trees())
@settings(max_examples=200)
def test_the_afrikaans_rules_only_permute_and_the_order_agrees_with_the_words(tree):
    words = [restore_brackets(word) for word in re.findall(r" ([^ ()]+)\)", tree)]
    order = list(map(int, AFRIKAANS["order"].apply(tree).split()))
    assert sorted(order) == list(range(len(words)))
    assert AFRIKAANS["tokens"].apply(tree) == " ".join(words[position] for position in order)


@given(tagged_lines())
@settings(max_examples=200)
def test_the_sepedi_rules_lose_only_articles_and_the_order_agrees_with_the_words(pairs):
    line = " ".join(f"{word}{{{tag}}}" for word, tag in pairs)
    order = list(map(int, SEPEDI_PACK["order"].apply(line).split()))
    kept = [i for i, (word, tag) in enumerate(pairs) if (word.lower(), tag) not in ARTICLES]
    assert sorted(order) == kept
    expected = " ".join(restore_brackets(pairs[position][0]) for position in order)
    assert SEPEDI_PACK["tokens"].apply(line) == expected


ARTICLES = {("the", "DT"), ("a", "DT")}


def test_tag_and_parse_feed_reorder():
    text = "We can't sign the well-known form (yet).\n\nYou must pay R5 | R6 to them.\n"
    for command, source, pack in (("tag", "tagged", "en-nso-paper"), ("parse", "tree", "en-af")):
        analysed = output(command, stdin=text)
        piped = output("reorder", "--rules", pack, "--from", source, stdin=analysed)
        assert piped.splitlines() == list(Reorderer(pack)(text.splitlines()))
    assert Tagger().apply("Six men ran.") == "Six{CD} men{NNS} ran{VBD} .{.}"
    assert Parser().apply("They ran.") == "(ROOT (S (NP (PRP They)) (VP (VBD ran)) (. .)))"


def test_a_sentence_that_is_too_long_keeps_its_order_and_is_counted_once():
    long_line = " ".join(["we will sign the form and"] * 2000)
    text = lines([long_line, "We will sign it .", long_line])
    done = run("reorder", "--rules", "en-af-paper", stdin=text)
    assert done.stdout == lines([long_line, "We will it sign .", long_line])
    assert re.fullmatch(r"NOTE: lines kept in their own order \(over \d+ words\): 2\n", done.stderr)


def test_tags_do_not_run_out_on_a_long_line():
    assert Tagger().apply("the men left . " * 300).count("men{NNS}") == 300


@pytest.mark.parametrize("pack", ["en-af", "en-nso", "en-af-paper"])
def test_a_long_run_reorders_as_a_short_one_does(pack):
    """After enough text a pass changes to a regex that spells out more levels of nesting."""
    deep = "(NP (JJ old) (NN farm))"
    for _ in range(8):
        deep = f"(NP (NP (JJ new) (NN part)) (PP (IN of) {deep}))"
    clause = f"(NP (NN work) (SBAR (WHNP (WDT that)) (S (VP (VBZ needs) {deep}))))"
    trees = [
        f"(ROOT (S (NP (PRP We)) (VP (MD will) (VP (VB buy) {phrase} (PP (IN for) {clause})))))"
        for phrase in (deep, "(NP (DT a) (JJ red) (NN car))")
    ]
    alone = list(Reorderer(pack, source="tree")(trees))
    assert list(Reorderer(pack, source="tree")(trees * 400)) == alone * 400
