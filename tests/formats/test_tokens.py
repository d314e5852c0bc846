"""Tagged and factored words, Moses's escapes and its markup."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_reorder import InputError, Reorderer, parse_pack


def sepedi(line, source="tagged", **options):
    return Reorderer("en-nso-paper", source=source, **options).apply(line)


@pytest.mark.parametrize("style", ["{}{{{}}}", "{}_{}", "{}/{}"])
def test_each_style_of_tag(style):
    pairs = [("the", "DT"), ("1/2", "CD"), ("a_b{c}", "NNS"), ("(", "-LRB-"), ("-RRB-", "-RRB-")]
    line = " ".join(style.format(*pair) for pair in pairs)
    assert sepedi(line) == "a_b{c} 1/2 ( )"
    assert sepedi(line, target="order") == "2 1 3 4"
    assert sepedi(line, target="tagged") == "a_b{c}{NNS} 1/2{CD} ({-LRB-} ){-RRB-}"


def test_the_style_is_the_one_whose_tags_are_known():
    assert sepedi("COVID_19/NNP") == "COVID_19"
    assert sepedi("a_1/JJ ____/NN") == "____ a_1"
    assert sepedi("A/B_NN") == "A/B"


def test_a_line_reads_the_same_beside_an_untidy_one():
    reorderer = Reorderer("en-nso-paper", source="tagged", target="tree")
    assert next(reorderer(["-LSB-{-LRB-}", "a{NN} "])) == reorderer.apply("-LSB-{-LRB-}")


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ('x:"b" => "x" x', "a <zone> x b </zone> c"),
        ('x:"b" => "x"', "a <zone> x </zone> c"),
        ('"b" ^ => "x"', "a <zone> b x </zone> c"),
        ('^ "c" => "x"', "a <zone> b </zone> x c"),
        ("s/b/x/", "a <zone> x </zone> c"),
    ],
)
def test_new_words_stay_on_their_side_of_a_zone_edge(rule, expected):
    reorderer = Reorderer(parse_pack(["rule r", f"  {rule}"]), source="tagged")
    assert reorderer.apply("a{DT} <zone> b{NN} </zone> c{NN}") == expected


def test_factors_move_with_their_word():
    assert sepedi("Six|CD|six men|NNS|man", "factored") == "men|NNS|man Six|CD|six"
    assert sepedi("Six|six|CD men|man|NNS", "factored", tag_factor=2) == "men|man|NNS Six|six|CD"


def test_an_inserted_word_is_escaped_and_has_every_factor():
    pack = parse_pack(["rule article", 'noun:NN => (DT "\'n") noun'])
    assert Reorderer(pack, source="factored").apply("dog|NN|dog") == "&apos;n|DT|&apos;n dog|NN|dog"
    assert Reorderer(pack, source="factored", target="order").apply("dog|NN|dog") == "-1 0"


@pytest.mark.parametrize(
    ("source", "line", "complaint"),
    [
        ("text", "(ROOT (S (NP (NNS men)) (VP (VBD left))))", "use --from tree"),
        ("text", "(ROOT", "use --from tree"),
        ("text", '<tree label="NN"> men </tree>', "use --from xml"),
        ("text", "men{NNS}", "use --from tagged"),
        ("tokens", "six_CD men_NNS", "use --from tagged"),
        ("tokens", "six|CD men|NNS", "use --from factored"),
        ("tagged", "six men", "use --from text"),
        ("tagged", "and/or", "not tagged"),
        ("tagged", "six{CD} men", "not tagged"),
        ("tagged", "a_DET big_ADJ dog_NOUN ran_VERB", "not Penn Treebank tags"),
        ("factored", "six|CD men", "word 2 has no tag"),
        ("factored", "a|a|DT big|big|JJ dog|dog|NN ran|run|VBD", "--tag-factor"),
    ],
)
def test_input_in_another_format_is_refused(source, line, complaint):
    with pytest.raises(InputError, match=complaint):
        sepedi(line, source)


@pytest.mark.parametrize("line", ["(MON TO FRI):", "(CC Smith)", "(a) (b)", "A/CC", "either|or"])
def test_real_text_that_resembles_another_format_is_text(line):
    assert Reorderer(parse_pack([]), source="tokens").apply(line) == line


def test_escapes_and_split_hyphens_come_out_as_they_went_in():
    line = "We saw well @-@ known men &amp; John &apos;s &quot; dog &quot; ."
    expected = "We saw men well @-@ known &amp; John &apos;s &quot; dog &quot; ."
    assert sepedi(line, "tokens") == sepedi(line, "text") == expected
    assert sepedi(line, "tokens", target="order").startswith("0 1 5 2 3 4 6")
    assert sepedi("well{RB} @-@{HYPH} known{JJ} men{NNS}") == "men well @-@ known"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            'six{CD} <np translation="a b"> the{DT} old{JJ} men{NNS} </np>',
            '<np translation="a b"> the old men </np> six',
        ),
        ('<x translation="die"> the{DT} </x> men{NNS}', '<x translation="die"> the </x> men'),
        ("six{CD} <wall/> old{JJ} men{NNS}", "six <wall/> men old"),
        ("six{CD} <zone> old{JJ} men{NNS} </zone>", "six <zone> men old </zone>"),
        ("<zone> the{DT} </zone> <wall />", "<zone> </zone> <wall />"),
        ("old{JJ} <unk>{NN}", "<unk> old"),
    ],
)
def test_markup(line, expected):
    assert sepedi(line) == expected


def test_a_line_of_very_many_no_break_spaces_is_one_word():
    line = "\N{NO-BREAK SPACE}" * 400_000
    assert Reorderer("en-nso-paper", source="tokens").apply(line) == line


def test_markup_that_touches_a_tagged_word_is_still_markup():
    assert sepedi("old{JJ} <wall/>law{NN}") == "old <wall/> law"


def test_markup_in_raw_text_survives_tokenizing_but_html_is_text():
    line = 'We will sign <n translation="dit">the form</n>. See <b>it</b>.'
    assert (
        Reorderer("en-af-paper")
        .apply(line)
        .startswith('We will <n translation="dit"> the form </n> sign . See &lt; b &gt; it')
    )
    with pytest.raises(InputError, match="cannot hold"):
        Reorderer("en-af-paper", target="tree").apply(line)


SHUFFLER = Reorderer(
    parse_pack(["rule swap", "a:JJ b:_+ => b a", "rule back", "a:_ b:NN => b a"]), source="tagged"
)


@given(st.lists(st.sampled_from(["JJ", "NN", "VB", "<wall/>", "<zone>", "</zone>"]), max_size=12))
def test_nothing_crosses_a_wall_or_a_zone_edge(kinds):
    def stretches(tokens):
        text = " ".join("|" if "<" in token else token.partition("{")[0] for token in tokens)
        return [sorted(stretch.split()) for stretch in text.split("|")]

    tokens = [kind if "<" in kind else f"w{i}{{{kind}}}" for i, kind in enumerate(kinds)]
    result = SHUFFLER.apply(" ".join(tokens)).split()
    assert stretches(result) == stretches(tokens)
    assert [t for t in result if "<" in t] == [t for t in tokens if "<" in t]
