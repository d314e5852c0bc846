"""Tagging, parsing, reordering and legacy Perl."""

from __future__ import annotations

import re
import sys

from benchmarking.job import Check, Job, Rival, api, call, filter_api, lines, ours
from benchmarking.peers import MOSES, NLTK, PERL, PERL_RULES, SPACY, moses_script
from benchmarking.text_jobs import DETOKENIZE, NORMALIZE
from moses_reorder.formats.escapes import restore_brackets

FULL_PACKS = ("en-af", "en-nso", "en-zu")


def _tags(output: bytes) -> list[bytes]:
    return re.findall(rb"\{([^{}\s]+)\}(?!\S)", output)


def _with_brackets(output: bytes) -> list[bytes]:
    """The Perl rules leave `-LRB-` and its kin as they are."""
    return lines(restore_brackets(output.decode()).encode())


def _tagger(peer: str, function: str) -> Rival:
    return Rival(peer, call("peer_programs", function), Check("tags", 0.6, _tags), stdin="words")


def _ready_made(pair: str, source: str, stdin: str) -> Job:
    return Job(
        f"reorder {pair}-paper from {source}",
        ours(f"reorder --rules {pair}-paper --from {source}"),
        (
            filter_api("reorder", f"Reorderer('{pair}-paper', source='{source}')"),
            Rival(PERL, ("perl", str(PERL_RULES / f"{pair}.pl")), Check(view=_with_brackets)),
        ),
        stdin,
    )


def _legacy(peer: str, stdin: str, script: str, *arguments: str) -> Job:
    return Job(
        f"perl-compat {script.rpartition('/')[2]}",
        (sys.executable, "-m", "perl_compat", script, *arguments),
        (api("perl_script", script, *arguments), Rival(peer, ("perl", script, *arguments))),
        stdin,
        reads=(script,),
    )


TAG = Job(
    "tag",
    ours("tag"),
    (filter_api("tagging", "Tagger()"), _tagger(NLTK, "nltk_tag"), _tagger(SPACY, "spacy_tag")),
    "raw.en",
    makes="tagged",
)
PARSE = Job("parse", ours("parse"), (filter_api("tagging", "Parser()"),), "raw.en", makes="trees")
FROM_TEXT = Job(
    "reorder en-af-paper",
    ours("reorder --rules en-af-paper"),
    (filter_api("reorder", "Reorderer('en-af-paper')"),),
    "raw.en",
)
# Their API is the one above, and timing it again would cost a parse each.
FULL = [
    Job(f"reorder {pack}", ours(f"reorder --rules {pack}"), (), "raw.en") for pack in FULL_PACKS
]
FROM_TREES = _ready_made("en-af", "tree", "trees")
FROM_TAGS = _ready_made("en-nso", "tagged", "tagged")

RULE_JOBS = [
    TAG,
    PARSE,
    FROM_TEXT,
    *FULL,
    FROM_TREES,
    FROM_TAGS,
    Job(
        "rewrite",
        ours("rewrite --rules tidy.rules"),
        (
            filter_api("rewrite", "Rewriter('tidy.rules')"),
            Rival(PERL, ("perl", "-CS", "-lp", "tidy.pl")),
        ),
        "tokens",
        reads=("tidy.rules", "tidy.pl"),
    ),
    Job(
        "restore-alignment",
        ours("restore-alignment order links"),
        (api("restore_alignment"),),
        reads=("order", "links"),
    ),
    _legacy(PERL, "trees", str(PERL_RULES / "en-af.pl")),
    _legacy(PERL, "tagged", str(PERL_RULES / "en-nso.pl")),
    _legacy(MOSES, "raw.en", *moses_script(NORMALIZE)[1:]),
    _legacy(MOSES, "tokens", *moses_script(DETOKENIZE)[1:]),
]
