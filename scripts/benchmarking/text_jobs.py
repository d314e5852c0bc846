"""The commands that replace Moses's text scripts."""

from __future__ import annotations

import re
import shlex

from benchmarking.job import Check, Job, Rival, api, call, filter_api, ours
from benchmarking.peers import MOSES, OPUS, SACREMOSES, library, moses, moses_script

_EXACT = "--moses-exact"
NORMALIZE = "tokenizer/normalize-punctuation.perl"
DETOKENIZE = "tokenizer/detokenizer.perl -q"
_TOKENIZE = "tokenizer/tokenizer.perl -q"
_LOWERCASE = "tokenizer/lowercase.perl"


def _spellings(model: bytes) -> list[bytes]:
    """Each spelling with its count: the order of lines and ties differs between Perl's runs."""
    return sorted(re.findall(rb"\S+ \([\d.]+(?=[/)])", model))


def _filter(
    name: str, stdin: str, module: str, construction: str, *peers: Rival, makes: str | None = None
) -> Job:
    rivals = filter_api(f"text.{module}", construction), *peers
    return Job(name, ours(name), rivals, stdin, makes=makes)


_STEPS = [f"normalize-punctuation {_EXACT}", f"tokenize {_EXACT}", "lowercase"]
_PIPELINE = " | ".join(
    shlex.join(moses_script(each)) for each in (NORMALIZE, _TOKENIZE, _LOWERCASE)
)

TEXT_JOBS = [
    _filter(
        *("tokenize", "raw.en", "tokenize", "Tokenizer()"),
        moses(_TOKENIZE, _EXACT),
        library(SACREMOSES, "sacremoses_tokenize", 0.95),
        library(OPUS, "opus_tokenize", 0.95),
        makes="tokens",
    ),
    _filter(
        *("detokenize", "tokens", "detokenize", "Detokenizer()"),
        moses(DETOKENIZE, _EXACT),
        library(SACREMOSES, "sacremoses_detokenize", 0.95),
    ),
    _filter(
        *("normalize-punctuation", "raw.en", "punctuation", "PunctuationNormalizer()"),
        moses(NORMALIZE, _EXACT),
        library(SACREMOSES, "sacremoses_normalize", 0.5),
    ),
    _filter("lowercase", "tokens", "characters", "Lowercaser()", moses(_LOWERCASE), makes="lower"),
    _filter(
        "escape", "raw.en", "characters", "Escaper()", moses("tokenizer/escape-special-chars.perl")
    ),
    _filter(
        *("deescape", "tokens", "characters", "Deescaper()"),
        moses("tokenizer/deescape-special-chars.perl"),
    ),
    _filter("strip-accents", "raw.af", "characters", "AccentStripper()"),
    Job(
        "train-truecaser",
        ours("train-truecaser -corpus tokens -model out"),
        (
            api("train_truecaser"),
            Rival(
                MOSES,
                moses_script("recaser/train-truecaser.perl -corpus tokens -model out"),
                Check("counts", view=_spellings, flags=(_EXACT,)),
            ),
            Rival(
                SACREMOSES,
                call("peer_programs", "sacremoses_train_truecaser"),
                Check("counts", 0.95, _spellings),
            ),
        ),
        reads=("tokens",),
        writes=("out",),
        makes="truecase.model",
    ),
    Job(
        "truecase",
        ours("truecase -model truecase.model"),
        (
            filter_api("text.truecase", "Truecaser('truecase.model')"),
            moses("recaser/truecase.perl -model truecase.model", _EXACT),
            library(SACREMOSES, "sacremoses_truecase", 0.95),
        ),
        "tokens",
        reads=("truecase.model",),
    ),
    _filter(
        *("detruecase", "lower", "detruecase", "Detruecaser()"),
        moses("recaser/detruecase.perl", _EXACT),
        library(SACREMOSES, "sacremoses_detruecase", 0.95),
    ),
    Job(
        "clean-corpus",
        ours("clean-corpus corpus en af out 1 80"),
        (api("clean_corpus"), moses("training/clean-corpus-n.perl corpus en af out 1 80")),
        reads=("corpus.en", "corpus.af"),
        writes=("out.en", "out.af"),
    ),
    Job(
        "prepare",
        ours("prepare en af out raw"),
        (api("prepare"),),
        reads=("raw.en", "raw.af"),
        writes=("out.en", "out.af"),
    ),
    Job(
        "chain",
        ours(f"chain {shlex.join(_STEPS)}"),
        (filter_api("chain", f"Chain(*{_STEPS})"), Rival(MOSES, ("sh", "-c", _PIPELINE))),
        "raw.en",
    ),
]
