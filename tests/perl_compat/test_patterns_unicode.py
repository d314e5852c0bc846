"""Classes, properties and case folds against the Unicode tables of Perl 5.36.

A failure after `regex` moves to a newer Unicode lists the code points for `unicode14.py`.
"""

import shutil
from functools import cache

import pytest
from support import execute

from perl_compat.patterns import translate

VERSION = ["perl", "-MUnicode::UCD", "-e", "print Unicode::UCD::UnicodeVersion()"]
pytestmark = pytest.mark.skipif(
    not shutil.which("perl") or execute(VERSION).stdout != "14.0.0",
    reason="needs a perl with Unicode 14, such as 5.36",
)

POSIX = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit"
PROPERTIES = """L LC L& L_ Lu Ll Lt Lm Lo M Mn Mc N Nd P Pi Pf S Sc So Z Zs Cc Cf
    IsAlpha IsAlnum IsN IsSc
    IsUpper IsLower IsPunct IsSpace IsWord IsDigit Title Cased PosixPunct XPosixPunct PosixAlpha
    XDigit Blank Dash Quotation_Mark STerm Ideographic Emoji Diacritic Math Latin Greek Cyrillic
    Arabic Hebrew Han Hiragana Katakana Hangul Thai Devanagari Bengali Tamil Ethiopic Common
    Inherited IsLatn Script=Han sc=Greek scx=Kana gc=Lu Upper=No InThai InGreek InCyrillic
    InHiragana InArabic InBasicLatin InCJKUnifiedIdeographs InCJKSymbolsAndPunctuation
    Block:Latin-1_Supplement IsGeneralPunctuation Hyphen Line_Break:Hyphen"""
OTHERS = r"\P{Ll} [^\p{Latin}\d] [\P{Alpha}a] (?i)\p{Lu} (?i)\p{Lt} (?i)[[:lower:]] (?a)\w"
CLASSES = [
    *(f"\\{letter}" for letter in "wWdsShv"),
    *(f"[[:{name}:]]" for name in POSIX.split()),
    *(f"\\p{{{name}}}" for name in PROPERTIES.split()),
    *OTHERS.split(),
]
ASSIGNMENT = r"\p{C} \P{C} \p{Cn} \p{Assigned} [[:print:]] [^[:graph:]] [\pC\s]"


@cache
def sample():
    """The first two planes, with only the ends of their long uniform stretches."""
    stretches = [(0, 0x3410), (0x4DB0, 0x4E10), (0x9FF0, 0xAC10), (0xD790, 0xD800)]
    stretches += [(0xF8F0, 0x12000), (0x1D000, 0x20010)]
    return "".join(chr(code) for stretch in stretches for code in range(*stretch))


def perl_members(classes, text):
    program = r"""local $/; $_ = <STDIN>; utf8::decode($_);
        for my $class (@ARGV) { my $all = join "", /(?:$class+)/g; utf8::encode($all);
                                print unpack("H*", $all), "\n" }"""
    done = execute(["perl", "-e", program, *classes], text)
    assert done.returncode == 0, done.stderr
    return [bytes.fromhex(line).decode() for line in done.stdout.splitlines()]


def disagreements(classes, text):
    found = {}
    for name, perls in zip(classes, perl_members(classes, text), strict=True):
        ours = "".join(translate(f"{name}+", unicode=True).compile().findall(text))
        if ours != perls:
            found[name] = [f"{ord(character):X}" for character in sorted(set(ours) ^ set(perls))]
    return found


def test_classes_agree_on_the_characters_of_unicode_14():
    [assigned] = perl_members([r"\p{Assigned}"], sample())
    assert disagreements(CLASSES, assigned) == {}


def test_newer_characters_are_unassigned_as_in_perl():
    assert disagreements(ASSIGNMENT.split(), sample()) == {}


def test_every_case_fold_matches():
    program = r"""use feature "fc", "unicode_strings"; binmode STDOUT, ":utf8";
        for (map chr, 0 .. 0xD7FF, 0xF900 .. 0x1FFFD) { print "$_ ", fc, "\n" if fc ne $_ }"""
    pairs = [line.split() for line in execute(["perl", "-e", program]).stdout.splitlines()]
    assert len(pairs) > 1500
    letters, folds = (" ".join(side) for side in zip(*pairs, strict=True))
    assert translate(folds, "i", unicode=True).compile().fullmatch(letters)
    assert translate(letters, "i", unicode=True).compile().fullmatch(folds)
