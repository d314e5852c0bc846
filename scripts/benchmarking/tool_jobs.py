"""The commands for packs, scores, phrase tables and short messages, at sizes that suit them."""

from __future__ import annotations

import json
from dataclasses import replace

from benchmarking.job import Check, Job, Rival, api, filter_api, lines, ours
from benchmarking.peers import MTEVAL, moses, moses_script

_TEST_SET = 3000
_SGML = "-s srcset.sgm -r refset.sgm -t tstset.sgm"
_RAW = "raw.en", "raw.af"
_SYSTEMS = "first", "second"


def _first_words(output: bytes) -> list[bytes]:
    return [line.partition(b" ")[0] for line in lines(output)]


def _last_line(output: bytes) -> list[bytes]:
    return output.splitlines()[-1:]


def _overall_effect(output: bytes) -> list[bytes]:
    return [b"%d" % json.loads(output)["overall"][figure] for figure in ("fired", "helped")]


def _without_dates(report: bytes) -> list[bytes]:
    return [line for line in lines(report) if not line.startswith((b"MT eval", b"command line"))]


def _tool(name: str, arguments: str, *rivals: Rival, reads: tuple[str, ...] = ()) -> Job:
    return Job(name, ours(f"{name} {arguments}"), rivals, reads=reads, most_lines=_TEST_SET)


TOOL_JOBS = [
    replace(_tool("rules list", "en-af", api("rules_list", view=_first_words)), most_lines=1),
    replace(_tool("rules show", "en-af-paper", api("rules_show")), most_lines=1),
    replace(_tool("rules test", "en-af", api("rules_test", view=_last_line)), most_lines=1),
    _tool(
        "rules stats",
        "--rules en-af raw.en raw.af --json",
        api("rules_stats", view=_overall_effect),
        reads=_RAW,
    ),
    replace(
        _tool("rules learn", "raw.en raw.af", api("rules_learn"), reads=_RAW),
        fewest_lines=_TEST_SET,
    ),
    replace(
        _tool("explain", "--rules en-af raw.en --html out", api("explain"), reads=("raw.en",)),
        writes=("out",),
        most_lines=1000,
    ),
    _tool(
        "score", "first second -r corpus.af --json", api("score"), reads=(*_SYSTEMS, "corpus.af")
    ),
    Job(
        "multi-bleu",
        ours("multi-bleu corpus.af"),
        (api("multi_bleu"), moses("generic/multi-bleu.perl corpus.af")),
        "first",
        reads=("corpus.af",),
        most_lines=_TEST_SET,
    ),
    _tool(
        "mteval",
        _SGML,
        api("mteval", view=_without_dates),
        Rival(MTEVAL, moses_script(f"generic/mteval-v13a.pl {_SGML}"), Check(view=_without_dates)),
        reads=("srcset.sgm", "refset.sgm", "tstset.sgm"),
    ),
    Job(
        "compare sheet",
        ours("compare sheet raw.en first second -o out.xlsx"),
        (api("compare_sheet"),),
        reads=("raw.en", *_SYSTEMS),
        writes=("out.key.json",),
        makes="key.json",
        most_lines=1000,
    ),
    Job(
        "compare tally",
        ours("compare tally key.json rated.csv --json"),
        (api("compare_tally"),),
        reads=("key.json", "rated.csv"),
        most_lines=1000,
    ),
    Job(
        "orthogonalize",
        ours("orthogonalize rows -"),
        (api("orthogonalize"),),
        reads=("rows",),
        fewest_lines=1000,
    ),
    Job(
        "semantic train",
        ours("semantic train corpus.en corpus.af links -o out"),
        (api("semantic_train"),),
        reads=("corpus.en", "corpus.af", "links"),
        writes=("out",),
        makes="semantic.npz",
        fewest_lines=1000,
        most_lines=10_000,
    ),
    Job(
        "semantic apply",
        ours("semantic apply ../1000/semantic.npz ../1000/moses.ini corpus.en -o system --keep 0"),
        (api("semantic_apply"),),
        reads=("../1000/semantic.npz", "../1000/moses.ini", "corpus.en"),
        writes=("system/phrase-table.gz",),
        most_lines=1000,
    ),
    Job(
        "sms train",
        ours("sms train sms.norm -o out"),
        (api("sms_train"),),
        reads=("sms.norm",),
        writes=("out",),
        makes="sms.model",
        fewest_lines=1000,
        most_lines=1000,
    ),
    Job(
        "sms normalize",
        ours("sms normalize ../1000/sms.model"),
        (filter_api("sms.normalize", "SmsNormalizer('../1000/sms.model')"),),
        "messages",
        reads=("../1000/sms.model",),
        most_lines=1000,
    ),
]
