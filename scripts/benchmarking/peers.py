"""The other tools, and whether each is installed."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from benchmarking.job import API, Check, Rival, Words, call

SCRIPTS = Path(__file__).resolve().parent.parent
SHARED = SCRIPTS.parent.parent / "shared"
PERL_RULES = SHARED / "perl-rules"
MOSES_SCRIPTS = Path(os.environ.get("MOSES_ROOT") or "/nonexistent").absolute() / "scripts"

PERL, MOSES, MTEVAL = "Perl", "Moses", "mteval-v13a.pl"
SACREMOSES, OPUS, NLTK, SPACY = "sacremoses", "opus-fast-mosestokenizer", "NLTK", "spaCy"


def environment(program: str = API) -> dict[str, str]:
    """As users have it, with cached bytecode and buffered output, and with one thread."""
    variables = dict(os.environ, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        variables.pop(name, None)
    # The peers' own copies of numpy and the like must not replace ours.
    peers = os.environ.get("BENCHMARK_PEERS", "") if program in (OPUS, SPACY) else ""
    folders = os.pathsep.join([peers, os.environ.get("PYTHONPATH", ""), str(SCRIPTS)])
    absolute = map(os.path.abspath, filter(None, folders.split(os.pathsep)))
    return {**variables, "PYTHONPATH": os.pathsep.join(absolute)}


@cache
def lack(peer: str) -> str | None:
    """What a peer needs and does not have."""

    def runs(*words: str) -> bool:
        return not subprocess.run(words, env=environment(peer), capture_output=True).returncode

    def has(module: str) -> bool:
        search = f"import importlib.util; assert importlib.util.find_spec('{module}')"
        return runs(sys.executable, "-c", search)

    if peer in (PERL, MOSES, MTEVAL) and not shutil.which("perl"):
        return "perl"
    if peer in (MOSES, MTEVAL) and not MOSES_SCRIPTS.is_dir():
        return "a Moses checkout in MOSES_ROOT"
    if peer == MTEVAL and not runs("perl", "-MXML::Twig", "-e1"):
        return "Perl's XML::Twig"
    if peer == OPUS and not has("mosestokenizer.lib"):
        return "the package"
    if peer == SPACY and not (has("spacy") and has("en_core_web_sm")):
        return "spacy and en_core_web_sm"
    model = "import nltk; nltk.data.find('taggers/averaged_perceptron_tagger_eng/')"
    if peer == NLTK and not runs(sys.executable, "-c", model):
        return "averaged_perceptron_tagger_eng in NLTK_DATA"
    return None


def moses_script(command: str) -> Words:
    script, *arguments = shlex.split(command)
    return "perl", str(MOSES_SCRIPTS / script), *arguments


def moses(command: str, *our_flags: str) -> Rival:
    return Rival(MOSES, moses_script(command), Check(flags=our_flags))


def library(peer: str, function: str, least_share: float) -> Rival:
    """A Python package that departs from Moses's scripts, and so from us, on some lines."""
    return Rival(peer, call("peer_programs", function), Check(least_share=least_share))
