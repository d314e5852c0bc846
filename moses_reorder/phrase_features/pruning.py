"""Keeps the translations of each phrase that Moses itself ranks best.

Moses applies its table limit to a total that includes the language model, so no ranking by the
table's own scores keeps the same rows. The decoder is therefore asked: each phrase is one input
line, and its n-best list is the rows that pass the limit.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from copy import deepcopy

from moses_reorder.errors import MosesReorderError, UsageError
from moses_reorder.files import Path, read_lines, write_lines
from moses_reorder.formats.moses_ini import MosesIni
from moses_reorder.formats.phrase_table import SEPARATOR, TARGET, split_words
from moses_reorder.phrase_features.numbering import key_on_numbers, numbered

# The table's lines for each source phrase.
Translations = dict[str, list[str]]


def prune(
    translations: Translations, ini: MosesIni, keep: int, decoder: Path | None = None
) -> Translations:
    """The best `keep` rows of each phrase under the weights of `ini`, in table order; 0 is all."""
    crowded = {source: rows for source, rows in translations.items() if 0 < keep < len(rows)}
    if not crowded:
        return translations
    pruned = dict(translations)
    ranked = _best_targets(crowded, ini, keep, _find_decoder(decoder))
    for (source, rows), best in zip(crowded.items(), ranked, strict=True):
        pruned[source] = [row for row in rows if target_of(row) in best]
        if len(pruned[source]) < keep:
            raise MosesReorderError(
                f"the decoder ranked only {len(pruned[source])} of a phrase's {len(rows)} "
                "translations; '--keep 0' does without it"
            )
    return pruned


def target_of(line: str) -> str:
    """The second field of a table row or of an n-best list."""
    return line.split(SEPARATOR, TARGET + 1)[TARGET].strip(" \t")


def _find_decoder(decoder: Path | None) -> str:
    root = os.environ.get("MOSES_ROOT")
    usual = [os.path.join(root, "bin", "moses"), "moses"] if root else ["moses"]
    for name in [os.fspath(decoder)] if decoder else usual:
        if found := shutil.which(name):
            return found
    if decoder:
        raise UsageError(f"the decoder {os.fspath(decoder)} is not a program that can be run")
    raise UsageError(
        "pruning the table needs Moses: give '--decoder PATH/bin/moses' or set MOSES_ROOT; "
        "'--keep 0' writes the table unpruned, which can take 1 MB a sentence"
    )


def _best_targets(crowded: Translations, ini: MosesIni, keep: int, decoder: str) -> list[set[str]]:
    phrases = [numbered(split_words(source), number) for number, source in enumerate(crowded)]
    rows = (
        f"{phrase} {line[line.index(SEPARATOR) :]}"
        for phrase, lines in zip(phrases, crowded.values(), strict=True)
        for line in lines
    )
    best: list[set[str]] = [set() for _ in phrases]
    with tempfile.TemporaryDirectory() as folder:
        table, config, text, lists = (f"{folder}/{n}" for n in ("table", "ini", "input", "n-best"))
        write_lines(table, rows)
        write_lines(config, _ranking_ini(ini, table, keep).lines())
        write_lines(text, phrases)
        command = [decoder, "-f", config, "-i", text, "-n-best-list", lists, str(keep)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode or not os.path.exists(lists):
            reason = " ".join(done.stderr.decode(errors="replace").strip().splitlines()[-2:])
            raise MosesReorderError(f"the decoder failed on {ini.file}: {reason}")
        for line in read_lines(lists):
            best[int(line.partition(SEPARATOR)[0])].add(target_of(line))
    return best


def _ranking_ini(original: MosesIni, path: str, keep: int) -> MosesIni:
    """The same model, with a search that drops nothing but what the table limit drops."""
    ini = deepcopy(original)
    [table] = ini.phrase_tables()
    ini.sections = {
        **{name: lines for name, lines in ini.sections.items() if name.startswith("weight")},
        "mapping": ["0 T 0"],
        "output-factors": table.options.get("output-factor", "0").split(","),
        "distortion-limit": ["0"],
        "beam-threshold": ["0"],
        "stack": [str(2 * keep)],
        "max-trans-opt-per-coverage": [str(keep)],
        "verbose": ["0"],
    }
    # These have no part in the ranking, and are slow to load.
    for feature in [f for f in ini.features if f.kind == "LexicalReordering"]:
        ini.remove(feature)
    key_on_numbers(ini)
    table.set_path(path)
    table.options["table-limit"] = str(keep)
    return ini
