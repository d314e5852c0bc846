"""What a user of the API would write for each command that is no line filter.

Each function imports just what it uses, since start-up is part of its time.
"""

from __future__ import annotations

from moses_reorder.files import read_lines, read_parallel, write_lines


def _write_sides(pairs: list[tuple[str, ...]]) -> None:
    for side, language in enumerate(("en", "af")):
        write_lines(f"out.{language}", (pair[side] for pair in pairs))


def _print_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2))


def train_truecaser() -> None:
    from moses_reorder.text.casing_model import train_truecaser

    write_lines("out", train_truecaser(read_lines("tokens")))


def clean_corpus() -> None:
    from moses_reorder.text.cleaning import CorpusCleaner

    kept = CorpusCleaner(1, 80)(read_parallel(["corpus.en", "corpus.af"]))
    _write_sides([(pair.first, pair.second) for pair in kept])


def prepare() -> None:
    from moses_reorder.text.prepare import CorpusPreparer

    corpora = {"raw": (read_lines("raw.en"), read_lines("raw.af"))}
    _write_sides(list(CorpusPreparer(("en", "af"))(corpora)))


def restore_alignment() -> None:
    from moses_reorder.formats.alignments import restore_alignments

    write_lines("-", restore_alignments(read_lines("links"), read_lines("order")))


def perl_script(path: str, *arguments: str) -> None:
    from perl_compat import compile_script

    with open(path, "rb") as script:
        compile_script(script.read(), args=arguments).run()


def rules_list() -> None:
    from moses_reorder import load_pack

    write_lines("-", (rule.name for rule in load_pack("en-af").rules))


def rules_show() -> None:
    from moses_reorder import load_pack

    write_lines("-", load_pack("en-af-paper").sources.values())


def rules_test() -> None:
    from moses_reorder.examples import run_examples

    passed = [outcome.passed for outcome in run_examples("en-af")]
    print(f"{sum(passed)} of {len(passed)} examples passed")


def rules_stats() -> None:
    from moses_reorder import Reorderer
    from moses_reorder.evaluate.rule_stats import rule_statistics
    from moses_reorder.evaluate.translations import self_aligned
    from moses_reorder.explain.trace import explain

    corpus = self_aligned(explain(Reorderer("en-af"), read_lines("raw.en")), read_lines("raw.af"))
    overall = rule_statistics(corpus).overall
    _print_json({"overall": {"fired": overall.fired, "helped": overall.helped}})


def rules_learn() -> None:
    from moses_reorder import learn_rules

    write_lines("-", learn_rules(read_lines("raw.en"), read_lines("raw.af")))


def explain() -> None:
    from moses_reorder import Reorderer
    from moses_reorder.explain.page import page_lines
    from moses_reorder.explain.trace import explain

    reorderer = Reorderer("en-af")
    numbered = enumerate(explain(reorderer, read_lines("raw.en")), 1)
    write_lines("out", page_lines(reorderer.pack, ((*each, None) for each in numbered)))


def score() -> None:
    from moses_reorder.evaluate.scores import score_systems

    systems = {name: read_lines(name) for name in ("first", "second")}
    _print_json(score_systems(systems, [read_lines("corpus.af")]).as_json())


def multi_bleu() -> None:
    from moses_reorder.evaluate.multi_bleu import multi_bleu

    print(multi_bleu(read_lines("-"), [read_lines("corpus.af")]))


def mteval() -> None:
    from moses_reorder.evaluate.mteval import MtevalScorer

    write_lines("-", MtevalScorer().report("srcset.sgm", "refset.sgm", "tstset.sgm"))


def compare_sheet() -> None:
    from moses_reorder.evaluate.comparison import draw_sample
    from moses_reorder.evaluate.sheets import write_sheet

    systems = {name: read_lines(name) for name in ("first", "second")}
    comparison = draw_sample(read_lines("raw.en"), systems)
    write_sheet(comparison, "out.xlsx")
    comparison.save("out.key.json")


def compare_tally() -> None:
    from moses_reorder.evaluate.comparison import Comparison, tally
    from moses_reorder.evaluate.sheets import read_sheet

    comparison = Comparison.load("key.json")
    _print_json(tally(comparison, {"rated.csv": read_sheet(comparison, "rated.csv")}).as_json())


def orthogonalize() -> None:
    from moses_reorder.phrase_features.gram_schmidt import OrthogonalTransform

    write_lines("-", OrthogonalTransform.fit(read_lines("rows")).apply(read_lines("rows")))


def semantic_train() -> None:
    from moses_reorder.phrase_features.semantic_index import train_semantic_index

    train_semantic_index(read_parallel(["corpus.en", "corpus.af", "links"]), "out")


def semantic_apply() -> None:
    from moses_reorder.formats.moses_ini import MosesIni
    from moses_reorder.phrase_features.semantic_index import SemanticIndex
    from moses_reorder.phrase_features.semantic_system import write_semantic_system

    index, ini = SemanticIndex("../1000/semantic.npz"), MosesIni.read("../1000/moses.ini")
    write_semantic_system(index, ini, read_lines("corpus.en"), "system", keep=0)


def sms_train() -> None:
    from moses_reorder.sms.pairs import read_norm
    from moses_reorder.sms.train import train_aligned

    train_aligned(read_norm(read_lines("sms.norm"))).save("out")
