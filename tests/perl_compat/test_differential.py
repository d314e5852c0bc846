"""Generated patterns, subjects and replacements, compared with the machine's perl.

PERL_FUZZ_SEED and PERL_FUZZ_CASES choose other cases, or more of them.
"""

import json
import os
import random
from contextlib import suppress
from itertools import islice

import pytest
import regex
from support import execute, needs_perl

from perl_compat import compile_substitution
from perl_compat.errors import PerlRuntimeError, PerlSyntaxError, UnsupportedError
from perl_compat.patterns import translate

pytestmark = needs_perl

SEED = os.environ.get("PERL_FUZZ_SEED", "1")
CASES = int(os.environ.get("PERL_FUZZ_CASES", "400"))

# Perl itself loops for ever on a few patterns, and must be stopped in mid-match.
INTERRUPTIBLE = {**os.environ, "PERL_SIGNALS": "unsafe"}
# Texts travel as hex, which is much quicker to read than JSON is in Perl.
PRELUDE = r"""
use Time::HiRes qw(setitimer ITIMER_VIRTUAL);
$SIG{VTALRM} = sub { die "endless\n" };
sub failure { $@ eq "endless\n" ? '"endless"' : "null" }
sub read_case {
    setitimer(ITIMER_VIRTUAL, 0.5);
    my ($unicode, @texts) = split /,/, $_[0], -1;
    for (@texts) {
        $_ = pack "H*", $_;
        utf8::decode($_);
        $unicode ? utf8::upgrade($_) : utf8::downgrade($_);
    }
    return ($unicode, @texts);
}
"""
FIND_ALL = r"""
while (<STDIN>) {
    chomp;
    my ($unicode, $pattern, $flags, @subjects) = read_case($_);
    print eval {
        my $compiled = eval "qr/\$pattern/$flags" or die;
        my @results;
        for my $subject (@subjects) {
            my @found;
            while (@found < 99 and $subject =~ /$compiled/g) {
                my @spans = map { defined $-[$_] ? "[$-[$_],$+[$_]]" : "[-1,-1]" } 0 .. $#+;
                push @found, "[" . join(",", @spans) . "]";
            }
            push @results, "[" . join(",", @found) . "]";
        }
        "[" . join(",", @results) . "]";
    } // failure(), "\n";
}
"""


def ask_perl(program, cases):
    rows = (
        ",".join([str(int(unicode)), *(text.encode().hex() for text in texts)]) + "\n"
        for unicode, *texts in cases
    )
    done = execute(["perl", "-e", PRELUDE + program], "".join(rows), timeout=120, env=INTERRUPTIBLE)
    assert done.returncode == 0, done.stderr
    answers = zip(cases, map(json.loads, done.stdout.splitlines()), strict=True)
    return [(case, answer) for case, answer in answers if answer != "endless"]


class Generator:
    """Random patterns from a stock of atoms and of groups, in which each % is a pattern."""

    def __init__(self, letters, atoms, groups, flags=("",), depth=2, branches=(1, 1, 1, 2)):
        self.letters, self.flags, self.depth, self.branches = letters, flags, depth, branches
        self.atoms, self.groups = atoms.split(), groups.split()

    def case(self, rng):
        unicode = rng.random() < 0.5
        letters = [letter for letter in self.letters if unicode or letter <= "\xff"]
        atoms = [atom for atom in self.atoms if unicode or max(atom) <= "\xff"]
        subjects = ["".join(rng.choices(letters, k=rng.randrange(9))) for _ in range(8)]
        return unicode, self.pattern(rng, atoms, self.depth), rng.choice(self.flags), *subjects

    def pattern(self, rng, atoms, depth):
        return "|".join(
            "".join(self.piece(rng, atoms, depth) for _ in range(rng.choice([1, 1, 2, 2, 3])))
            for _ in range(rng.choice(self.branches))
        )

    def piece(self, rng, atoms, depth):
        if depth and rng.random() < 0.4:
            group = rng.choice(self.groups)
            atom = regex.sub("%", lambda _: self.pattern(rng, atoms, depth - 1), group)
        else:
            atom = rng.choice(atoms)
        if not self.depth or rng.random() < (
            0.9 if regex.match(r"\(\?<?[=!]|\(\*|[$^]|\\[GK]", atom) else 0.6
        ):
            return atom
        quantifier = rng.choice(["*", "+", "?", "*", "+", "?", "{2}", "{1,2}", "{,2}", "{2,}"])
        return atom + quantifier + rng.choice(["", "", "", "", "?", "+"])


GENERATORS = {
    "loops": Generator("aabbc", "a a b b c . .* ab [ab] [^a] (?:) $", "(%) (%) (?:%) (?>%)"),
    "captures": Generator(
        "aab", "a b . (a) (b) (.) (a+) (ab)", "(%) (?:%) (?:%)+ (?:%|%)* (?>%) (?=%) (?|%|%)"
    ),
    "counts": Generator(
        "aaab", r"a a b . a? a* (a+) (.?) \1 $", "(%) (?:%){2} (?:%){,3} (?:%){1,3} (?:%)+", depth=2
    ),
    "lines": Generator(
        "ab \n\n\r",
        r"a b . \n \s \S \N \R \h \v \H ^ $ \A \z \Z \b \B [^a] [^b] \x20",
        "(%) (?:%) (?m:%) (?s:%) (?^:%) (?-m:%)",
        ("", "m", "s", "ms"),
        depth=1,
    ),
    "lookaround": Generator(
        "aabbc ", r"a a b b c . ab \b ^ $ \K", "(%) (?:%) (?=%) (?!%) (?<=%) (?<!%) (?>%)"
    ),
    "references": Generator(
        "aabbA",
        r"a a a b b b . . \1 \1 \g-1 \k<n>",
        "(%) (%) (%) (?<n>%) (?:%) (?|%|%) (?(1)(?:%)|b) (?(<n>)a|(?:%)) (?(?=%)a|.) (?=%)",
        ("", "", "i"),
    ),
    "recursion": Generator(
        "aabbc",
        r"a a a b b b c c . (?1) (?-1) a(?R)?b \1",
        "(%) (%) (%) (?:%) (?>%) (a(?:%|(?-1))b) (?(DEFINE)(%)) (?=%)",
    ),
    "verbs": Generator(
        "aabbc",
        r"a a a a b b b c . . a+(*SKIP)(*F) .b(*SKIP)(*F) a(*PRUNE) .+(*PRUNE) (*F) \G \K",
        "(%) (?:%) (?:%) (?>%) (?=%)",
        depth=1,
    ),
    "accept": Generator("aabbc", "a a b b c . (a) b(*ACCEPT) (*ACCEPT)", "(%) (?:%)"),
    "classes": Generator(
        "aZ1_ -$\x1c\x85\xa0éÉª²µ٣\u0301中。\u2003ǅ",
        r"""a é \xe9 \x{c9} \w \W \d \D \s \S \b \B \h \V \X \pL \p{IsN} \P{Lu} \p{^Ll} \p{Han}
        \p{IsAlnum} \p{Punct} \p{Latin} [[:alpha:]] [[:^alpha:]] [[:punct:]] [[:upper:]\d] [^\W\d]
        [^[:lower:]_] [[:print:]] [^[:graph:]] [\w-] [$-a] [^\s\pP] [à-ÿ] \N{U+e9}
        \x{4e2d} [\S\d] [^a] [^é] ([^\d\D]|-) [\pL\PL] [^\PL\P{Latin}] \pC [^\pC\d]""",
        "(%) (?a:%) (?u:%) (?i:%) (?^:%)",
        ("", "", "i", "a", "u", "ai"),
        depth=1,
    ),
    "graphemes": Generator(
        "e\u0301\r\nक्षि\u200d👩👩🇿🇦\u1100\u1161\u11a8가\u0600",
        r"\X \X (\X)",
        "",
        depth=0,
        branches=[1],
    ),
    "case": Generator(
        "sSsſßẞkKKiIİıfﬁσςΣéÉ",
        r"s S ss k K i I f fi é ß ſ İ ı ﬁ Σ ς [a-z] [^k] ([ß]) [^ß] [sé] [J-T]",
        "(%) (?-i:%) (?aa:%)",
        ("i", "i", "iu", "ia", "iaa"),
        depth=1,
        branches=[1],  # Perl lets a branch `s` match half of ß
    ),
    "word lists": Generator(
        "aabbcA", "a b c A ab ba aab", "", ("", "i"), depth=0, branches=[12, 40]
    ),
    "syntax": Generator(
        "aab1 -]{},#\n\x01\\",
        r"""a a b b 1 - - ] ] [ [ [^ { } , {1} {1, {,} {2,1} # \# \ \x20 \x{61} \x6 \141 \1 \01
        \o{142} \cA \e \y \- \d \N ( ) (?#a) (?x) (?i) (?-x) (?xx) (?n) [a-] []a] [\d-a]
        [a\x20-] | ^ ? +""",
        "(%) (?:%) [%] [%] (?x:%\n) (?xx:[%\t%])",
        ("", "", "x", "xx", "n"),
        depth=1,
    ),
}


def generate(kind):
    rng = random.Random(f"{SEED} {kind}")
    return [GENERATORS[kind].case(rng) for _ in range(CASES)]


def readable_groups(translation):
    for number in range(translation.group_count + 1):
        with suppress(UnsupportedError):
            translation.check_groups([number])
            yield number


def broken_promises(translation, subjects, results):
    """Which of the translation's facts Perl's matches prove wrong."""
    for subject, matches in zip(subjects, results, strict=True):
        if matches and not all(text in subject for text in translation.required):
            yield "required"
        if not translation.can_be_empty and any(start == end for (start, end), *_ in matches):
            yield "can_be_empty"
        if translation.literal and len(matches) != subject.count(translation.literal):
            yield "literal"
    if translation.line_local:
        mark = translation.compile().sub
        joined = "\n".join(subjects)
        if mark("<>", joined) != "\n".join(mark("<>", line) for line in joined.split("\n")):
            yield "line_local"


def difference(case, expected):
    """What is wrong with the translation of a case, if anything."""
    unicode, pattern, flags, *subjects = case
    try:
        translation = translate(pattern, flags, unicode=unicode, groups_read=())
    except PerlSyntaxError as error:
        return None if expected is None else str(error)
    if expected is None:
        return "Perl rejects it"
    groups = list(readable_groups(translation))
    for compiled in {translation.compile(), regex.compile(translation.source)}:
        for subject, matches in zip(subjects, expected, strict=True):
            ours = [[m.span(n) for n in groups] for m in islice(compiled.finditer(subject), 99)]
            perls = [[tuple(spans[n]) for n in groups] for spans in matches]
            if ours != perls:
                return f"on {subject!r}: {ours}, but Perl has {perls}"
    return next(broken_promises(translation, subjects, expected), None)


@pytest.mark.parametrize("kind", GENERATORS)
def test_patterns_match_as_in_perl(kind):
    faults, compared = [], 0
    for case, expected in ask_perl(FIND_ALL, generate(kind)):
        try:
            fault = difference(case, expected)
        except UnsupportedError:
            continue
        compared += bool(expected and any(expected))
        if fault:
            faults.append((case[:3], fault))
    assert faults == []
    assert compared > CASES / 5


SUBSTITUTE = r"""
while (<STDIN>) {
    chomp;
    my ($unicode, $code, @subjects) = read_case($_);
    print eval {
        my $run = eval "sub { $code }" or die;
        for (@subjects) {
            "" =~ /()/;  # forget the last subject's groups
            $run->();
            utf8::encode($_) if $unicode;
        }
        "[" . join(",", map { '"' . unpack("H*", $_) . '"' } @subjects) . "]";
    } // failure(), "\n";
}
"""
# `$` stands in a group, since Perl would read `$a` as a variable.
SEARCHES = Generator(
    "aabB é\n1ß",
    r"a a b B . \w \W \s \d (?:é) [ab] \b ^ (?:$) \K \G (?<n>\w) (.)",
    "(%) (%) (?:%) (?=%)",
    ("g", "g", "g", "", "gi", "gm", "gs", "ga", "gn"),
    depth=1,
)
CASE_CHANGES = r"\U$&\E \L$1\E \u$& \l$1 \u\L$&\E \Q$&\E \Ua$2\E"
REPLACEMENTS = rf"x - é \n \t \\ \$ \/ \x41 $1 $2 ${{1}}0 $& $` $' $+{{n}} \1 <$+> {CASE_CHANGES}"


def substitution_case(rng):
    unicode, pattern, flags, *subjects = SEARCHES.case(rng)
    pieces = rng.choices(REPLACEMENTS.split(), k=rng.randrange(4))
    texts = [f"s/{pattern}/{rng.choice(' ,').join(pieces)}/{flags}", *subjects]
    return unicode, *(text if unicode else text.encode().decode("latin-1") for text in texts)


def substitution_difference(case, expected):
    unicode, *texts = case
    code, *subjects = (text if unicode else text.encode("latin-1").decode() for text in texts)
    try:
        substitution = compile_substitution(code, utf8=unicode)
    except PerlSyntaxError as error:
        return None if expected is None else str(error)
    if expected is None:
        return "Perl rejects it"
    for subject, result in zip(subjects, expected, strict=True):
        perls = ours = "not UTF-8"
        with suppress(UnicodeDecodeError):
            perls = bytes.fromhex(result).decode()
        with suppress(PerlRuntimeError):
            ours = substitution.apply(subject)
        if ours != perls:
            return f"on {subject!r}: {ours!r}, but Perl has {perls!r}"
    return None


def test_substitutions_give_what_perl_gives():
    rng = random.Random(f"{SEED} substitutions")
    cases = [substitution_case(rng) for _ in range(CASES * 2)]
    faults, compared = [], 0
    for case, expected in ask_perl(SUBSTITUTE, cases):
        with suppress(UnsupportedError):
            if fault := substitution_difference(case, expected):
                faults.append((case[:2], fault))
            compared += expected is not None
    assert faults == []
    assert compared > CASES
