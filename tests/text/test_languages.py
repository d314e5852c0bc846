"""Afrikaans, Sepedi, Zulu and Haitian Creole, where Moses's scripts are wrong."""

import re
import unicodedata

import pytest
from support import SHARED, needs_shared, output

from moses_reorder.chain import Chain
from moses_reorder.files import read_lines
from moses_reorder.text.casing_model import CasingModel, train_truecaser
from moses_reorder.text.detokenize import Detokenizer
from moses_reorder.text.detruecase import Detruecaser
from moses_reorder.text.punctuation import PunctuationNormalizer
from moses_reorder.text.tokenize import Tokenizer
from moses_reorder.text.truecase import Truecaser


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("af", "'n Man koop ('n) foto's.", "'n Man koop ( 'n ) foto's ."),
        (
            "af",
            "Dit is ma s'n, nie die 1990's s'n nie.",
            "Dit is ma s'n , nie die 1990's s'n nie .",
        ),
        ("af", "Sy sê: \"'n Bel-'n-Rit\".", "Sy sê : \" 'n Bel-'n-Rit \" ."),
        ("af", "Hy is 'nuut' en die 'n' is stil.", "Hy is ' nuut ' en die ' n ' is stil ."),
        ("af", "'N KRISIS by die (NRO)'s en foto’s", "'N KRISIS by die ( NRO ) 's en foto’s"),
        ("af", "Die Magistrates' Court se ‘reël’", "Die Magistrates ' Court se ‘ reël ’"),
        (
            "af",
            "Vra mnr. Botha, bv. Piet, of Mev. Nel.",
            "Vra mnr. Botha , bv. Piet , of Mev. Nel .",
        ),
        ("af", "Sien art. 5. Dit is vol. Kom.", "Sien art. 5 . Dit is vol . Kom ."),
        ("af-ZA", "Dis 'n kat.", "Dis 'n kat ."),
        ("nso", "Mna. Thobela le Ngk. Matlala.", "Mna. Thobela le Ngk. Matlala ."),
        ("nso", "Ke tata'go, ba ts\u030cwa.", "Ke tata'go , ba ts\u030cwa ."),
        ("zu", "UMnu. Dube noNkk. Zulu, uDkt. Cele.", "UMnu. Dube noNkk. Zulu , uDkt. Cele ."),
        ("zu", "Uthi 'angazi', ngob'uyeza.", "Uthi ' angazi ' , ngob'uyeza ."),
        ("ht", "M'ap vini pou'l, n’ap ede’m.", "M' ap vini pou 'l , n’ ap ede ’m ."),
        ("ht", "Dr. O'Hara di 'li cho'.", "Dr. O'Hara di ' li cho ' ."),
    ],
)
def test_tokens_and_the_way_back(language, text, tokens):
    assert Tokenizer(language, escape=False).apply(text) == tokens
    for aggressive in False, True:
        escaped = Tokenizer(language, aggressive=aggressive).apply(text)
        assert Detokenizer(language).apply(escaped) == text


@pytest.mark.parametrize("article", ["'n", "’n", "‘n", "ŉ", "`n", "ʼn"])
def test_every_spelling_of_the_article_is_one_token(article):
    raw = f"{article} Man sien {article} kat."
    assert Tokenizer("af").apply(raw) == "&apos;n Man sien &apos;n kat ."
    assert Chain("normalize-punctuation af", "tokenize -l af").apply(raw) == Tokenizer("af").apply(
        raw
    )


def test_a_quotation_that_opens_with_the_article():
    assert PunctuationNormalizer("af").apply("‘’n Man’") == "''n Man'"
    assert Chain("tokenize -l af", "detokenize -l af").apply("''n Man'") == "''n Man'"


@pytest.mark.parametrize(
    ("language", "tokens", "text"),
    [
        ("af", "dis &apos; n kat , ma s &apos; n , foto &apos; s", "dis 'n kat, ma s'n, foto's"),
        ("af", "dis ’ n kat", "dis ’n kat"),
        ("ht", "m &apos; ap ede &apos; l .", "m'ap ede'l."),
    ],
)
def test_words_that_perl_cut_are_rejoined(language, tokens, text):
    assert Detokenizer(language).apply(tokens) == text


@pytest.mark.parametrize("flags", [[], ["-l", "af"]])
def test_the_article_passes_the_capital_on(flags):
    tokens = "&apos;n man loop . &quot; ŉ kat sien &apos;n hond\n"
    assert output("detruecase", *flags, stdin=tokens) == tokens.replace("man", "Man").replace(
        "kat", "Kat"
    )


def test_capitals_after_other_forms_of_the_article():
    assert Detruecaser(language="af").apply("&apos; n man") == "&apos; n Man"
    assert Detruecaser(moses_exact=True).apply("&apos;n man") == "&apos;n man"
    assert Detokenizer("af", capitalize=True).apply("&apos;n man .") == "'n Man."
    assert Detokenizer("af", capitalize=True).apply("&apos;n 5de man") == "'n 5de man"
    assert Detokenizer("af", capitalize=True).apply("&apos; nuut &apos;") == "'Nuut'"


def test_the_word_after_the_article_is_a_first_word_to_the_truecaser():
    corpus = ["&apos;n Man loop . &apos;n Man sit", "Die man sien Piet"]
    model = CasingModel.parse(train_truecaser(corpus))
    assert model.best["man"] == "man"
    assert "Man" not in model.known
    both_known = CasingModel.parse(["man (2/3) Man (1)"])
    assert Truecaser(both_known).apply("&apos;n Man sien Man") == "&apos;n man sien Man"
    assert Truecaser(both_known, moses_exact=True).apply("&apos;n Man") == "&apos;n Man"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("nso", "Setšhaba-tša tšwa."),
        ("en", "The café's naïve José."),
        ("fr", "L'été d'André."),
        ("ht", "Lè'm wè'l."),
        ("vi", "Tiếng Việt."),
    ],
)
def test_decomposed_text_is_treated_like_composed(language, text):
    tokenize, detokenize = Tokenizer(language, aggressive=True), Detokenizer(language)
    decomposed = unicodedata.normalize("NFD", text)
    assert tokenize.apply(decomposed) == unicodedata.normalize("NFD", tokenize.apply(text))
    assert detokenize.apply(tokenize.apply(decomposed)) == decomposed


def test_marks_stay_with_what_they_modify():
    assert (
        Tokenizer("ta").apply("தமிழ்நாடு, می\u200cروم ❤\ufe0fok")
        == "தமிழ்நாடு , می\u200cروم ❤\ufe0f ok"
    )


def spaces_around_apostrophes(line):
    line = f" {' '.join(line.split())} ".replace("ŉ", "'n")
    return [(left == " ", right == " ") for left, right in re.findall("(?<=(.))['’‘](?=(.))", line)]


@needs_shared
def test_apostrophes_of_the_afrikaans_references_keep_their_spacing():
    files = sorted((SHARED / "data/autshumato/eval").glob("eval.af.ref*"))
    lines = [line for file in files for line in read_lines(file)]
    restored = Chain("tokenize -l af", "detokenize -l af")(lines)
    kept = [
        before == after
        for pair in zip(lines, restored, strict=True)
        for before, after in zip(*map(spaces_around_apostrophes, pair), strict=True)
    ]
    assert len(kept) > 1000
    assert sum(kept) >= 0.99 * len(kept)
