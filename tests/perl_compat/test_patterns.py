"""`translate`: its facts, its refusals and its limits. Expected matches are Perl 5.36's."""

import sys

import pytest
import regex
from support import execute

from perl_compat.errors import PerlSyntaxError, UnsupportedError
from perl_compat.patterns import translate


def matches(pattern, subject, flags="", unicode=True):
    translation = translate(pattern, flags, unicode=unicode)
    found = [match[0] for match in translation.compile().finditer(subject)]
    assert found == [match[0] for match in regex.finditer(translation.source, subject)]
    return found


MATCHES = [
    (r"a\Z", "", "a\n", ["a"]),
    (r"a\z", "", "a\n", []),
    (r"^", "m", "a\nb\n", ["", ""]),
    (r"a{e}", "", "a a{e}", ["a{e}"]),
    (r"a{ 1, 2 }b{,1}", "", "aaab", ["aa", "ab"]),
    (r"\N+\v", "", "ab\x85\n", ["ab\x85\n"]),
    (r"[a b]+", "xx", "a b", ["a", "b"]),
    (r"\Q1+1\E+", "", "1+11", ["1+11"]),
    (r"\x{263A}\N{U+41}\N{DIGIT ONE}\o{102}\cA\e", "", "☺A1B\x01\x1b", ["☺A1B\x01\x1b"]),
    (r"(?<x>.)\k<x>\g{-1}\g1", "", "abbbb", ["bbbb"]),
    (r"(?:(?<x>a)|(?<x>b))\k<x>", "", "ab aa bb", ["aa", "bb"]),
    (r"^(a\1?){4}$", "", "a" * 10, ["a" * 10]),
    (r"(\((?:[^()]++|(?-1))*+\))", "", "((a)(b)) (c", ["((a)(b))"]),
    (r"a(?^:b)c", "i", "AbC ABC", ["AbC"]),
    (r"[[:punct:]]", "", "$€¿", ["$", "¿"]),
    (r"\p{Han}", "", "中。·", ["中", "。"]),
    (r"\p{IsN}\p{InCyrillic}", "", "½ж", ["½ж"]),
    (r"[a&&b||c~~]+", "", "a&|~", ["a&|~"]),
    (r"i", "i", "Iİı", ["I"]),
    (r"strasse", "i", "STRAßE", ["STRAßE"]),
    (r"\X", "", "क्ष🇿🇦🇭🇹", ["क्", "ष", "🇿🇦", "🇭🇹"]),
    (r'"[^"]*"(*SKIP)(*FAIL)|\w+', "", 'a "b" c', ["a", "c"]),
    (r"a(*PRUNE)b|a(*PRUNE)c", "", "ac ab", ["ab"]),
    (r"(a|b(*ACCEPT))c", "", "ac bc", ["ac", "b"]),
    (r"\G\w", "", "ab c", ["a", "b"]),
    (r".*?,", "", "a,b,c\nd,", ["a,", "b,", "d,"]),
    ("ab|a|abc|b|c|d|e|f|g|h", "", "abc", ["ab", "c"]),
    ("st|s|sa|b|c|d|e|f|g|h", "i", "ﬆ SA", ["ﬆ", "S"]),
]


@pytest.mark.parametrize(("pattern", "flags", "subject", "expected"), MATCHES)
def test_reads_patterns_as_perl_does(pattern, flags, subject, expected):
    assert matches(pattern, subject, flags) == expected


def test_bytes_above_ascii_are_in_no_class_and_have_no_case():
    voila = "voilà".encode().decode("latin-1")  # ends in A0, which Latin-1 takes for a space
    assert matches(r"\S+", voila, unicode=False) == [voila]
    assert matches(r"\w+", voila, unicode=False) == ["voil"]
    assert matches("é", "É", "i", unicode=False) == []


def test_a_property_or_a_wide_character_brings_unicode_rules_to_bytes():
    assert matches(r"\w|\p{Han}", "é", unicode=False) == ["é"]
    assert matches(r"\w|\x{100}", "é", unicode=False) == ["é"]


def test_groups_keep_perls_numbers():
    translation = translate("(?<a>x)(y)(?|(?<b>1)|(?<a>2))", unicode=False)
    assert translation.group_count == translation.compile().groups == 3
    assert translation.names == {"a": (1, 3), "b": (3,)}


@pytest.mark.parametrize(
    ("pattern", "flags", "literal", "required"),
    [
        (r"\&amp;\x20", "", "&amp; ", ("&amp; ",)),
        (r"a b", "x", "ab", ("ab",)),
        (r"\.\.", "i", "..", ("..",)),
        (r"a-", "i", None, ("-",)),
        (r"(ab)", "", None, ("ab",)),
        (r"(\d) %x?(?=abc)(?!z)(?:p|q)", "", None, ("abc", " %")),
        (r"", "", None, ()),
    ],
)
def test_literal_and_required_texts(pattern, flags, literal, required):
    translation = translate(pattern, flags, unicode=True)
    assert (translation.literal, translation.required) == (literal, required)


@pytest.mark.parametrize("pattern", ["a.b", r"\b\w+(?!\S)", "(?m)^a$", r"[^\n]"])
def test_line_local(pattern):
    assert translate(pattern, unicode=True).line_local


@pytest.mark.parametrize("pattern", ["^a", "a$", r"a\s", "[^a]", r"a(?!\W)", "a*", r"\Ga", r"\pC"])
def test_not_line_local(pattern):
    assert not translate(pattern, unicode=True).line_local


def test_can_be_empty_and_uses_pos():
    empty = [translate(p, unicode=True).can_be_empty for p in ("a?", r"a\K", r"a\Kb", "a|b")]
    assert empty == [True, True, False, False]
    assert [translate(p, unicode=True).uses_pos for p in (r"\Ga", r"\\G")] == [True, False]


@pytest.mark.parametrize(
    ("pattern", "column", "words"),
    [
        ("a(?{ system 'x' })", 2, "embedded code"),
        ("a(??{ 1 })", 2, "embedded code"),
        ("(?(?{ 1 })a|b)", 3, "embedded code"),
        ("ab(*COMMIT)", 3, "(*COMMIT)"),
        (r"a\b{wb}", 2, r"\b{wb}"),
        (r"\Qa.\E\p{Age=5}", 7, r"\p{Age=5}"),
        ("(?l)a", 4, "locale"),
        ("(?[ [a] ])", 1, "(?[ ])"),
        (r"a\Ub", 2, r"\U"),
        (r"a\G", 2, r"\G"),
        ("a|((?1)b)", 4, "recursion"),
        ("(?<=(?>a))", 1, "lookbehind"),
        ("(?=a*).", 1, "lookahead"),
        (r"a\R?\n", 2, r"\R"),
        ("(?:|a){1,2}", 1, "{1,3}"),
        ("(a(b)?)+", 3, "$2"),
        ("(?:(a)b|ac)+", 4, "$1"),
        ("(?!(a)b)", 4, "negative"),
        (".*?(?>(a)|b)c", 7, "atomic"),
        ("(?:(a){2}b)*", 4, "fixed length"),
    ],
)
def test_refusals_name_the_construct_and_its_column(pattern, column, words):
    with pytest.raises(UnsupportedError) as caught:
        translate(pattern, unicode=True)
    assert words in caught.value.message
    assert caught.value.column == column


def test_a_doubtful_group_is_refused_only_if_it_is_read():
    assert translate("(a(b)?)+", unicode=True, groups_read={1}).compile().search("aba")[1] == "a"
    with pytest.raises(UnsupportedError):
        translate("(a(b)?)+", unicode=True, groups_read={2})
    with pytest.raises(UnsupportedError):
        translate(r"(a(b)?)+\2", unicode=True, groups_read=())


@pytest.mark.parametrize(
    ("pattern", "column"),
    [("ab(c", 3), ("ab)", 3), ("a[b", 2), ("a**", 3), (r"(a)\2", 4), ("a[z-a]", 3), ("a\\", 2)],
)
def test_invalid_patterns_have_a_column(pattern, column):
    with pytest.raises(PerlSyntaxError) as caught:
        translate(pattern, unicode=True)
    assert caught.value.column == column


BEYOND_LIMITS = {
    "nested more than 40": "(" * 5000 + ")" * 5000,
    "1,000,000 characters": "a" * 1_000_001,
    "multiply": "(" * 30 + "a" + ")+" * 30,
    "in a row": "(?i)" + "s" * 25,
    "too deep": "".join(f"((?{n}))" for n in range(2, 900)) + "(a)",
}


@pytest.mark.parametrize("words", BEYOND_LIMITS)
def test_limits(words):
    with pytest.raises(UnsupportedError, match=words):
        translate(BEYOND_LIMITS[words], unicode=True)


def test_the_deepest_nesting_runs():
    assert matches("(?:b|c" * 40 + "a" + ")?+" * 40 + "!", "ccb!") == ["ccb!"]


def test_plain_patterns_load_neither_regex_nor_the_rest_of_the_project():
    program = (
        "import sys; from perl_compat.patterns import translate;"
        r"translate(r'^\s+', unicode=True).compile();"
        "print({'regex', 'moses_reorder'} & set(sys.modules))"
    )
    assert execute([sys.executable, "-c", program]).stdout == "set()\n"
