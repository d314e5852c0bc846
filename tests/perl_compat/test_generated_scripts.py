"""Seeded random programs, compared with Perl. They test what the compiler infers about values."""

import os
import random

import pytest
from support import needs_perl

from perl_compat import compile_script

pytestmark = needs_perl

ROUNDS = int(os.environ.get("PERL_COMPAT_ROUNDS", "1"))
INPUT = "ab a1  c \nb\n\n0\n 12 café à\r\nAb-3 \nlast a".encode()

# Each capital letter after a % is replaced by a random choice from its list.
GRAMMAR = {
    "V": ["$x", "$y", "$z", "$_", "$g"],
    "P": ["%V", "%V", "%V", "$a[%I]", "$h{%K}", "$r->{%K}[%I]"],
    "I": ["0", "1", "2"],
    "K": ["a", "'b'", "%V"],
    "R": [r"a", r"(\w)", r"(\d+)", r"^(.)", r"(a)|(b)", r" +", r"\s*$", r"x*", r"(\S+) (\S+)"],
    "C": ["0", "1", "3", "-2", "1.5", "''", "'0'", "'a'", "'a b'", "'7'", "'é'", "undef()"],
    "E": [
        *["%C", "%C", "%P", "%P", "%P", "$1", "$2", "$&", '"<%V$1>"', "scalar(@a)", "$#a"],
        *["(%E . %E)", "(%E + %E)", "(%E - 1)", "(%E * 2)", "(%E % 3)", "(%E x 2)", "(%T)"],
        *["(%E || %E)", "(%E && %E)", "(%E // %E)", "(%T ? %E : %E)", "length(%E)", "uc(%E)"],
        *["substr(%E, 1, 2)", "join('-', %L)", "scalar(pure(%E))", "int(%E)", "index(%E, 'a')"],
        *["sprintf('%%s:%%d', %E, length(%E))", "do { my $t = %E; $t . 1 }", "ord(%E)"],
    ],
    "T": [
        *["%E", "!%P", "%E eq %E", "%E ne 'a'", "%E < %E", "%E == 0", "%E lt %E", "defined(%P)"],
        *["exists $h{%K}", "scalar(@a) > 1", "(%T) && (%T)", "(%T) || (%T)"],
    ],
    "Q": ["%T", "%T", "%V =~ /%R/", "%V !~ /%R/", "/%R/ && %T", "s/%R/-/", "%V =~ /%R/ || /%R/"],
    "L": [
        *["@a", "%E, %E", "()", "split(/%R/, %E)", "split(' ', %E)", "sort(keys(%%h))", "1..2"],
        *["map({; %E } @{[ %L ]})", "grep({; %T } @{[ %L ]})", "reverse(@a)", "many(%E)"],
    ],
    "S": [
        *["%P = %E;", "%P = %E;", "%V .= %E;", "%P += %E;", "%P ||= %E;", "%P++;", "%V--;"],
        *["show(%E);", "show(%E);", "show(%L);", "print %E, '|';", "@a = (%L);", "push @a, %E;"],
        *["($x, $y) = (%L);", "%V = shift @a;", "%P =~ s/%R/<$1>/;", "s{%R}{%E}ge;", "chomp %V;"],
        *["%V =~ s/%R//g;", "%V =~ /%R/;", "%V =~ tr/a-c/A/;", "%V = pop @a;", "effect();"],
        *["if (%Q) { %B }", "if (%Q) { %B } elsif (%Q) { %B } else { %B }", "%Q and %V = %E;"],
        *["for my $i (1..2) { %B next if %Q; %B }", "for (@{[ %L ]}) { %B last if %Q; }"],
        *["for (my $i = 0; $i < 2; $i++) { next unless %Q; %B }", "{ my $y = %E; %B }"],
        *["{ local $g = %E; %B }", "show($x =~ /%R/g);", "delete $h{%K};", "$_ .= 1 for @a;"],
    ],
    "B": ["%S", "%S %S"],
    "F": [
        *[r"s/%R/%W/;", r"s/%R/%W/g;", r"s/%X/%W/g;", r"s/%X/%W/;", "chomp;", "chop;", "$_ = lc;"],
        *["s/^ //;", "s/ $//;", "s/ +/ /g;", r"tr/a-c/\nB/;", r"tr/ \n//d;", "tr/a-z//s;"],
    ],
    "X": [
        r"\n",
        "b",
        "é",
        r"\s",
        r"[^a]",
        r"\P{Ll}",
        r"[\0-\40]",
        r"\bA",
        r"(?m)^.",
        r"(?<!\S)\w",
        r"\r$",
        "^b",
        ".",
    ],
    "W": ["", " ", r"\n", "[$1]", "$&$&", r"\\"],
}
PROLOGUE = """
my ($x, $y, $z, @a, %h, $r);
sub show { print '[', join(',', map { $_ // 'u' } @_), ']' }
sub many { my ($value) = @_; return if !$value; return ($value, 2) }
"""


def expand(form, choose, depth=0):
    pieces = form.replace("%%", "\0").split("%")
    text = pieces[0]
    for piece in pieces[1:]:
        if piece[:1] not in GRAMMAR:
            text += "%" + piece
            continue
        options = GRAMMAR[piece[0]]
        inner = choose(options[:3] if depth > 4 else options)
        text += expand(inner, choose, depth + 1) + piece[1:]
    return text.replace("\0", "%")


def random_program(seed):
    choose = random.Random(seed).choice
    pure = expand("%E", choose, 3).replace("pure(", "lc(")
    effect = expand("%B", choose, 2).replace("effect();", "")
    body = expand("%S %S while (<STDIN>) { %S %S %S %S } show($x, $y, $z, $g, @a);", choose)
    return f"{PROLOGUE} sub pure {{ my $y = shift; {pure} }} sub effect {{ {effect}; 1 }} {body}"


@needs_perl
@pytest.mark.parametrize("group", range(4 * ROUNDS))
def test_random_programs_match_perl(both, group):
    for seed in range(group * 25, group * 25 + 25):
        program = random_program(seed)
        ours, perls = both(program, stdin=INPUT)
        assert ours == perls, program


@pytest.mark.parametrize("switches", [["-p"], ["-lp"], ["-p", "-CS", "-Mutf8"]])
def test_batches_of_lines_match_perl(both, switches):
    for seed in range(50 * ROUNDS):
        program = expand("%F %F %F %F", random.Random(seed).choice)
        assert ".batches()" in compile_script(program, switches=switches).python_source
        ours, perls = both(program, switches, INPUT)
        assert ours == perls, program


def test_scripts_that_keep_no_state_can_be_split():
    lines = INPUT.decode().replace("é", "e").replace("à", "a").split("\n")
    independent = 0
    for seed in range(120 * ROUNDS):
        body = expand("%S %S", random.Random(seed).choice).replace("effect();", "")
        loop = f"while (<STDIN>) {{ chomp; {body.replace('é', 'e')} print qq(\\n) }}"
        script = compile_script(f"{PROLOGUE} sub pure {{ shift }} {loop}")
        if not script.keeps_state:
            independent += 1
            apart = [printed for line in lines for printed in script.apply_lines([line])]
            assert list(script.apply_lines(lines)) == apart, loop
    assert independent > 10
