"""The inputs that mutation starts from: a few of each form, the packs' rules, the tests' Perl."""

from __future__ import annotations

import re
from pathlib import Path

_PROJECT = Path(__file__).resolve().parents[2]

TREES = [
    "(ROOT (S (NP (PRP We)) (VP (MD will) (VP (VB sign) (NP (DT the) (JJ new) (NN form)))) (. .)))",
    "( (S (NP-SBJ-1 (-NONE- *)) (VP (TO to) (VP (VB see) (NP (NN form(s)) (POS &apos;s))))))",
    "(TOP (PP (IN of) (NP (-LRB- -LRB-) (JJ well) (HYPH @-@) (VBN known) (NNS cafés) (-RRB- )))))",
    "(S1(SBAR(IN that)(S(NP(CD six)(NNS men))(VP(VBD did)(RB not)(VP(VB go))))(, ,)(# #)))",
    "(ROOT\n  (VP (MD can)\n\t(VP (VB pay) (NP ($ $) (CD 5))\n)))\n\n(NP\n (NN a\xa0b))",
    "(())\n\n\ufeff(ROOT (NP (nn -LSB-) (SYM |) (PRP$ {)))\r\n(ROOT)\nnull",
    "(ROOT (NP (DT a) (NN b)))\n(ROOT (VP (MD must) (VP (VB do) (NP (PRP it)))))\n(ROOT (X (X c)))",
]
TAGGED = [
    "the{DT} six{CD} new{JJ} men{NNS} of{IN} our{PRP$} town{NN} &apos;s{POS} nie{FW} .{.}",
    "a_DT well_JJ @-@_HYPH known_VBN café_NN (_-LRB- x_y_nn )_-RRB-",
    'old/JJ <wall/> 1/2/CD <np translation="x"> big/JJ dog/NN </np> <zone> {/SYM </zone>',
    "",
    "-LRB-{-LRB-} {{SYM} }{SYM}\tform(s){NN} a\xa0b{NNP} ``{``} \r",
]
TEXT = ["hy het nie nie (so) gesê nie , né ?", "", " a  b &apos;s"]
PERL_INPUT = "ab a1  c \nb\n\n\ncafé à 2,x:y\nlast a".encode()

_RULES = [
    'format 1\ninput text\ns/ ([,.])/$1/g;\nrule a\n "nie" b:"nie" => nothing\n off\nenable a',
    'labels X\nrule a\n regroups\n (NP ^ ... a:[JJ+ NN?] b:_*) => (X b (RB "nie") a)\n repeat 3',
    "repeat\nrule a\n inside: VP S\n outside: <SBAR>\n a:NP&{..3} b:!PP|\\# => b a\nend",
    'class c = (DT "the"|/th(is|e)\\w*/i) {2..}\nrule a # b\n a:@c b:/[^A-Z]+\\p{L}?/ => "(" b a',
    "input tags\nrule a\n s/(\\S+\\{JJ\\}) (\\S+\\{NNS?\\})/$2 \\u$1/g;\ntr/a-c/A-C/;",
    "input tree\ns/\\(MD (\\w+)\\)/'(MD ' . uc($1) . ')'/ge\nexample: a => b",
    "include en-nso-paper\nrule a\n (_ a:_ … b:,|.|``|$?) => b a",
]


def trees() -> list[str]:
    return TREES


def xml_trees() -> list[str]:
    from moses_reorder import Reorderer, parse_pack

    as_xml = Reorderer(parse_pack(["input tree"]), source="tree", target="xml")
    written = ["\n".join(as_xml(tree.split("\n"))) for tree in TREES]
    return [*written, "bare words\n<TREE label='NP' ><tree label = 'NN'>&bar;</tree></tree>"]


def tagged() -> list[str]:
    return [*TAGGED, "\n".join(TAGGED), "six{CD} men{NNS}\n\na{DT} big{JJ} (s){NN}"]


def rules() -> list[str]:
    """Each rule of the packs alone, after the classes that it names."""
    found = list(_RULES)
    for path in sorted((_PROJECT / "moses_reorder" / "packs").glob("*.rules")):
        text = re.sub(r"(?m)^\s*(#|example:).*\n", "", path.read_text("utf-8"))
        for rule in re.findall(r"(?m)^rule .*\n(?:[ \t].*\n)+", text):
            for line, name in reversed(re.findall(r"(?m)^(class ([\w-]+).*\n)", text)):
                rule = line + rule if f"@{name}" in rule else rule
            found.append(rule)
    return found


def tables() -> list[str]:
    return [
        "a ||| x ||| 0.5 0.25 ||| 0-0 ||| 1 1 1\nb é ||| y ||| 1e-05 1 ||| 0-0 ||| 2 1 1 ||| |||",
        "a|||x|||0 1e-45 2.718\r\n\n b ||| y ||| 3e38\t.5 2.718 \nc ||| ||| 1 1 2.718 ||| {{k v}}",
        "[X] a ||| [X][X] b ||| 1 ||| 0-1\nb ||| c ||| nan\nc ||| d ||| -1 inf 1_0 0,5",
    ]


def perl() -> list[str]:
    programs = []
    for path in sorted((_PROJECT / "tests" / "perl_compat" / "programs").iterdir()):
        programs += path.read_text("utf-8").split("\n----\n" if path.stem == "scripts" else "\n")
    patterns = [
        r"(?<n>\w+)\h*\k<n>|(?|(a)|(b))\g{-1}(?i:ß)\Z",
        r"^(?=a)(?<![[:^alpha:]\d])(?>[^\x{e9}-\xff]{1,3}?)\K\p{IsAlpha}*+\b$",
        r"(\((?:[^()]++|(?1))*\))(?(1)a|b)(*SKIP)(*FAIL)|\N{U+41}\R\X(?#c)\Qa.\E",
    ]
    return [*programs, *(f"-p s/{pattern}/<$&>/gxi" for pattern in patterns)]


def split_switches(text: str) -> tuple[list[str], str]:
    """A program may start with switches, as in `-lp s/a/b/`."""
    switches = []
    while text.startswith("-"):
        switch, _, text = text.partition(" ")
        switches.append(switch)
    return switches, text
