"""`orthogonalize`, `semantic train` and `semantic apply`."""

from __future__ import annotations

import math
import os
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from moses_reorder.cli.report import Progress, print_notes
from moses_reorder.errors import InputError, UsageError, unknown_name
from moses_reorder.files import STANDARD_STREAM, describe, read_lines, read_parallel, write_lines
from moses_reorder.formats.moses_ini import TEXT_TABLE, Feature, MosesIni
from moses_reorder.formats.phrase_table import find_table
from moses_reorder.options import positive_integer, whole_number
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.phrase_features import DIMENSIONS, MAX_PHRASE_LENGTH, UNTUNED_SEMANTIC_WEIGHT
from moses_reorder.plugins import Command
from moses_reorder.stream import Notes

_Item = TypeVar("_Item")


class Orthogonalize(Command):
    """Make a phrase table's log scores orthogonal, by Gram-Schmidt.

    Other fields and the row order stay. With --ini, the new table gets a configuration whose
    weights give the same translations as before, for tuning to start from. As EMS's
    custom-phrase-table-pruning hook it is given IN for IN.gz, and then writes OUT.gz.

    Example:
      moses-reorder orthogonalize model/phrase-table.gz orthogonal.gz \\
          --ini model/moses.ini --output-ini orthogonal.ini
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("input", metavar="IN", help="a text phrase table; it may be .gz, or - for stdin")
        add("output", metavar="OUT", help="the new table; it may be .gz, or - for stdout")
        add("--ini", metavar="FILE", help="the moses.ini whose weights to convert; it is only read")
        add("--output-ini", metavar="FILE", help="the new one (default: OUT, less .gz, plus .ini)")
        add("--feature", metavar="NAME", help="the table's name in --ini, if that has several")
        add("--save-transform", metavar="FILE", help="also write the transform, as JSON")
        add("--transform", metavar="FILE", help="apply a saved transform in place of fitting one")

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.phrase_features.gram_schmidt import OrthogonalTransform

        source, output = find_table(arguments.input), arguments.output
        if source != arguments.input and output != STANDARD_STREAM:
            output = output.removesuffix(".gz") + ".gz"
        ini = self._read_ini(arguments, output)
        ini_path = arguments.output_ini or output.removesuffix(".gz") + ".ini"
        refuse_to_overwrite(
            [arguments.ini, arguments.transform, source],
            [ini_path if ini else None, arguments.save_transform, output],
        )
        if ini:
            table = _table_in(ini, source, arguments.feature)
            table.set_path(output)
            weights = ini.weights(table.name)

        name = describe(source)
        notes: Notes = Counter()
        with tempfile.TemporaryDirectory() as folder:
            if arguments.transform:
                transform = OrthogonalTransform.load(arguments.transform)
            else:
                if source == STANDARD_STREAM or not os.path.isfile(source):
                    # Fitting and applying each read the table, and a pipe gives it only once.
                    write_lines(copy := os.path.join(folder, "table"), read_lines(source))
                    source = copy
                transform = OrthogonalTransform.fit(_counted(read_lines(source), "rows read"), name)
            if ini:
                ini.set_weights(table.name, transform.convert_weights(weights))
            rows = transform.apply(read_lines(source), notes, name)
            write_lines(output, _counted(rows, "rows written"))
        if arguments.save_transform:
            transform.save(arguments.save_transform)
        if ini:
            write_lines(ini_path, ini.lines())
        print_notes(notes)

    @staticmethod
    def _read_ini(arguments: Namespace, output: str) -> MosesIni | None:
        if not arguments.ini:
            if arguments.output_ini or arguments.feature:
                raise UsageError("--output-ini and --feature need --ini")
            return None
        if output == STANDARD_STREAM:
            raise UsageError("with --ini, OUT must be a file, for the configuration to name")
        return MosesIni.read(arguments.ini)


def _table_in(ini: MosesIni, path: str, name: str | None) -> Feature:
    """The feature that reads the table at `path`, which is made to read a text table."""
    tables = {table.name: table for table in ini.phrase_tables()}
    if not tables:
        raise InputError("[feature] has no phrase table", file=ini.file)
    if name is None:
        matching = [
            table.name
            for table in tables.values()
            if len(tables) == 1
            or os.path.realpath(find_table(table.options.get("path", ""))) == os.path.realpath(path)
        ]
        if len(matching) != 1:
            raise UsageError(f"say with --feature which table this is: {', '.join(tables)}")
        [name] = matching
    if name not in tables:
        raise UsageError(unknown_name("phrase table", name, tables))
    if tables[name].kind not in (TEXT_TABLE, "RuleTable"):
        problem = f"{name} is a {tables[name].kind}; give the configuration of the text table"
        raise InputError(problem, file=ini.file)
    return tables[name]


class SemanticTrain(Command):
    """Index a training corpus for the semantic source-context feature.

    Builds a latent semantic index of the source, and records which sentences each phrase pair
    comes from. Give the very files from which train-model.perl made the phrase table.

    Example:
      moses-reorder semantic train corpus.ht corpus.en model/aligned.grow-diag-final-and \\
          -o semantic.npz
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("source", metavar="SOURCE", help="the tokenized, cleaned source side")
        add("target", metavar="TARGET", help="its target side")
        add("alignment", metavar="ALIGNMENT", help="their word alignments, such as '0-0 1-2'")
        add("-o", "--output", required=True, metavar="MODEL", help="the file to write")
        add(
            "--dimensions",
            type=positive_integer,
            default=DIMENSIONS,
            metavar="N",
            help="of the latent space (default: %(default)s)",
        )
        add(
            "--max-phrase-length",
            type=positive_integer,
            default=MAX_PHRASE_LENGTH,
            metavar="N",
            help="at least that of the phrase table (default: %(default)s)",
        )

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.phrase_features.semantic_index import train_semantic_index

        paths = [arguments.source, arguments.target, arguments.alignment]
        refuse_to_overwrite(paths, [arguments.output])
        corpus = _counted(read_parallel(paths), "sentence pairs")
        train_semantic_index(
            corpus, arguments.output, arguments.dimensions, arguments.max_phrase_length
        )


class SemanticApply(Command):
    """Prepare a tuning or test set for decoding with the semantic feature.

    Writes DIR/input, DIR/moses.ini and their tables, for moses and mert-moses.pl to use as they
    are. For each input sentence, each phrase pair gains one score: exp of the highest cosine
    between that sentence and the training sentences that the pair came from.

    Example:
      moses-reorder semantic apply semantic.npz model/moses.ini dev.ht -o dev
      mert-moses.pl $PWD/dev/input $PWD/dev.en $MOSES_ROOT/bin/moses $PWD/dev/moses.ini \\
          --mertdir $MOSES_ROOT/bin --no-filter-phrase-table
      moses-reorder semantic apply semantic.npz model/moses.ini test.ht -o test \\
          --weights mert-work/moses.ini
      moses -f test/moses.ini < test/input
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("model", metavar="MODEL", help="from 'semantic train'")
        add("ini", metavar="INI", help="the moses.ini of the system without the feature")
        add("input", metavar="INPUT", help="the text as that system would get it, or - for stdin")
        add("-o", "--output", required=True, metavar="DIR", help="the folder to write")
        add("--weights", metavar="TUNED_INI", help="take all weights from this moses.ini")
        add(
            "--weight",
            type=_finite_number,
            metavar="W",
            help=f"the feature's weight (default: the tuned one, or {UNTUNED_SEMANTIC_WEIGHT})",
        )
        add(
            "--transform",
            metavar="FILE",
            help="--weights were tuned on a table that went through this saved transform",
        )
        add(
            "--keep",
            type=whole_number,
            metavar="N",
            help="translations kept for a phrase, 0 for all (default: 1.5 times the table limit)",
        )
        add(
            "--decoder",
            metavar="MOSES",
            help="ranks the translations to keep (default: $MOSES_ROOT/bin/moses, or on the PATH)",
        )

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.phrase_features.gram_schmidt import OrthogonalTransform
        from moses_reorder.phrase_features.semantic_index import SemanticIndex
        from moses_reorder.phrase_features.semantic_system import write_semantic_system

        refuse_to_overwrite([arguments.input], [os.path.join(arguments.output, "input")])
        notes = write_semantic_system(
            SemanticIndex(arguments.model),
            MosesIni.read(arguments.ini),
            read_lines(arguments.input),
            arguments.output,
            tuned=arguments.weights and MosesIni.read(arguments.weights),
            transform=arguments.transform and OrthogonalTransform.load(arguments.transform),
            weight=arguments.weight,
            keep=arguments.keep,
            decoder=arguments.decoder,
        )
        print_notes(notes)


def _finite_number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise ArgumentTypeError(f"'{text}' is not a number")


def _counted(items: Iterable[_Item], unit: str) -> Iterator[_Item]:
    with Progress(unit) as progress:
        for count, item in enumerate(items, 1):
            if not count % 1000:
                progress.advance(1000)
            yield item
