"""BLEU, NIST and chrF for several systems, with paired-bootstrap significance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from moses_reorder.errors import InputError, UsageError, unknown_name
from moses_reorder.evaluate.ngrams import NIST_ORDER, Counts, Figures, count_matches
from moses_reorder.files import zip_lines

# Those of sacrebleu's tokenizers that need nothing installed or downloaded.
TOKENIZERS = ("13a", "intl", "none", "char", "zh")
SAMPLES = 1000
SEED = 1


class Result(NamedTuple):
    """One system's score: the mean over its runs. The baseline has no `p_value`."""

    score: float
    runs: list[float]
    p_value: float | None


class Scores(NamedTuple):
    """Results by system, the baseline first, and then by metric: BLEU, NIST and chrF."""

    systems: dict[str, dict[str, Result]]
    lines: int
    references: int
    # Lines with the same references are one piece of evidence, and are resampled together.
    distinct_lines: int
    samples: int
    signatures: dict[str, str]

    def as_json(self) -> dict[str, object]:
        systems = {
            name: {metric: result._asdict() for metric, result in results.items()}
            for name, results in self.systems.items()
        }
        return {**self._asdict(), "systems": systems}


def score_systems(
    systems: Mapping[str, Iterable[str]], references: Sequence[Iterable[str]], **options: Any
) -> Scores:
    """Score each system's lines; the first system is the baseline. See `score_runs` for options."""
    return score_runs({name: [lines] for name, lines in systems.items()}, references, **options)


def score_runs(
    systems: Mapping[str, Sequence[Iterable[str]]],
    references: Sequence[Iterable[str]],
    *,
    tokenize: str = "13a",
    lowercase: bool = False,
    samples: int = SAMPLES,
    seed: int = SEED,
) -> Scores:
    """Score systems that each have one or more outputs, such as one for each tuning run."""
    if tokenize not in TOKENIZERS:
        raise UsageError(unknown_name("tokenizer", tokenize, TOKENIZERS))
    if not systems or not all(systems.values()):
        raise UsageError("there is no system to score")
    owners = [name for name, runs in systems.items() for _ in runs]
    outputs = [lines for runs in systems.values() for lines in runs]
    output_texts, reference_texts = line_up(outputs, owners, references)
    metrics = _measure(output_texts, reference_texts, tokenize, lowercase)

    groups: dict[tuple[str, ...], int] = {}
    group_of = [groups.setdefault(row, len(groups)) for row in zip(*reference_texts, strict=True)]
    results: dict[str, dict[str, Result]] = {name: {} for name in systems}
    for metric_name, metric in metrics.items():
        table = _resample(metric, group_of, samples if len(systems) > 1 else 0, seed)
        baseline: Figures | None = None
        for name in systems:
            runs = table[[owner == name for owner in owners]]
            means = runs.mean(axis=0)
            p_value = None if baseline is None else _p_value(means - baseline)
            results[name][metric_name] = Result(float(means[0]), runs[:, 0].tolist(), p_value)
            baseline = means if baseline is None else baseline
    signatures = {name: metric.signature for name, metric in metrics.items()}
    return Scores(results, len(group_of), len(references), len(groups), samples, signatures)


def line_up(
    outputs: Sequence[Iterable[str]], names: Sequence[str], references: Sequence[Iterable[str]]
) -> tuple[list[Sequence[str]], list[Sequence[str]]]:
    """Read outputs and references whole, making sure that they have as many lines, and some."""
    if not references:
        raise UsageError("there is no reference to score against")
    if any(isinstance(text, str) for text in [*outputs, *references]):
        raise TypeError("expected each output and each reference as an iterable of lines")
    labels = [*names, *(f"reference {n}" for n in range(1, len(references) + 1))]
    texts: list[Sequence[str]] = list(zip(*zip_lines([*outputs, *references], labels), strict=True))
    if not any(line.strip() for text in texts[len(outputs) :] for line in text):
        raise InputError("the references have no words")
    return texts[: len(outputs)], texts[len(outputs) :]


class _Metric(NamedTuple):
    # By output and sentence: figures that add up over sentences, and that `score` then takes.
    statistics: Figures
    score: Callable[[Figures], float]
    signature: str


def _measure(
    outputs: list[Sequence[str]], references: list[Sequence[str]], tokenize: str, lowercase: bool
) -> dict[str, _Metric]:
    from sacrebleu import BLEU, CHRF

    # sacrebleu's own significance tests work through these methods too.
    def through(metric: Any) -> _Metric:
        statistics = [metric._extract_corpus_statistics(lines, None) for lines in outputs]
        return _Metric(
            np.array(statistics, dtype=np.float64),
            lambda row: metric._compute_score_from_stats(row.tolist()).score,
            str(metric.get_signature()),
        )

    bleu = BLEU(lowercase=lowercase, tokenize=tokenize, force=True, references=references)

    def words(texts: list[Sequence[str]]) -> list[list[list[str]]]:
        return [[bleu._preprocess_segment(line).split() for line in text] for text in texts]

    nist = _Metric(
        count_matches(words(outputs), words(references), NIST_ORDER),
        lambda row: Counts.from_row(row).nist(),
        f"nrefs:{len(references)}|case:{'lc' if lowercase else 'mixed'}|tok:{tokenize}",
    )
    chrf = CHRF(lowercase=lowercase, references=references)
    return {"BLEU": through(bleu), "NIST": nist, "chrF": through(chrf)}


def _resample(metric: _Metric, group_of: list[int], samples: int, seed: int) -> Figures:
    """For each output: its score on the test set, and then on each bootstrap sample."""
    random = np.random.default_rng(seed)
    groups, group_of_line = max(group_of) + 1, np.array(group_of)
    sums = [metric.statistics.sum(axis=1)]
    for _ in range(samples):
        times_drawn = np.bincount(random.integers(groups, size=groups), minlength=groups)
        sums.append(times_drawn[group_of_line].astype(np.float64) @ metric.statistics)
    return np.array([list(map(metric.score, sample)) for sample in sums]).T


def _p_value(differences: Figures) -> float:
    """Two-sided: how often samples, shifted to no difference, differ as much as the test set."""
    observed, sampled = differences[0], differences[1:]
    as_extreme = np.abs(sampled - sampled.mean()) >= abs(observed)
    return float((as_extreme.sum() + 1) / (len(sampled) + 1))
