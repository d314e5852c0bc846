"""From the systems' translations to the papers' tables."""

from __future__ import annotations

from pathlib import Path

from experiment_steps.corpus import Corpus
from moses_reorder.cli.report import format_table
from moses_reorder.cli.score import format_scores
from moses_reorder.evaluate.scores import Scores, score_runs
from moses_reorder.files import read_lines
from moses_reorder.formats.escapes import unescape

TUNING_SET = "tuning set"

# By system and then by test set: a file for each tuning run.
Outputs = dict[str, dict[str, list[Path]]]


def score(tests: dict[str, Corpus], outputs: Outputs) -> dict[str, Scores]:
    """Score each test set as it stands: tokenized and in lower case."""

    def read(paths: list[Path]) -> list[list[str]]:
        return [list(map(unescape, read_lines(path))) for path in paths]

    return {
        name: score_runs(
            {system: read(files[name]) for system, files in outputs.items()},
            read(test.targets),
            tokenize="none",
            lowercase=True,
        )
        for name, test in tests.items()
    }


def for_each_test_set(results: dict[str, Scores]) -> str:
    """The reordering paper's Table I."""
    return "\n\n".join(f"{name}\n{format_scores(scores)}" for name, scores in results.items())


def bleu_by_system(results: dict[str, Scores], kind_of_data: str) -> str:
    """The Haitian Creole paper's Table 2 (raw data) or Table 3 (clean data)."""
    rows = [["System", *results]]
    for system in next(iter(results.values())).systems:
        row = (scores.systems[system]["BLEU"].score for scores in results.values())
        rows.append([system, *(f"{bleu:.2f}" for bleu in row)])
    return f"BLEU results for the {kind_of_data} data\n{format_table(rows)}"


def as_json(
    results: dict[str, Scores], tests: dict[str, Corpus], outputs: Outputs
) -> dict[str, object]:
    return {
        name: {
            **scores.as_json(),
            "reference_files": list(map(str, tests[name].targets)),
            "output_files": {
                system: list(map(str, files[name])) for system, files in outputs.items()
            },
        }
        for name, scores in results.items()
    }
