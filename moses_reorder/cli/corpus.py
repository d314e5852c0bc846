"""`train-truecaser`, `clean-corpus` and `prepare`."""

from __future__ import annotations

import codecs
import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import astuple
from itertools import count

from moses_reorder.cli.report import format_table
from moses_reorder.errors import InputError, UsageError
from moses_reorder.files import open_input, open_output, read_lines, write_lines, zip_lines
from moses_reorder.formats.phrase_table import find_table
from moses_reorder.options import positive_integer
from moses_reorder.overwriting import refuse_to_overwrite
from moses_reorder.plugins import Command
from moses_reorder.text.cleaning import CorpusCleaner
from moses_reorder.text.flags import add_language, add_moses_exact


class TrainTruecaser(Command):
    """Learn each word's usual letter case, as train-truecaser.perl does.

    Example:
      moses-reorder train-truecaser -model truecase.en -corpus corpus.tok.en
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("-model", "--model", "-m", required=True, metavar="FILE", help="the model to write")
        add("-corpus", "--corpus", "-c", required=True, metavar="FILE", help="tokenized text, or -")
        add(
            "-possiblyUseFirstToken",
            "--possiblyUseFirstToken",
            dest="use_first_token",
            action="store_true",
            help="also count a first word that is not capitalized, or that stands alone",
        )
        add_language(parser, default=None)
        add_moses_exact(parser)

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.text.casing_model import train_truecaser

        refuse_to_overwrite([arguments.corpus], [arguments.model])
        model = train_truecaser(
            read_lines(arguments.corpus),
            use_first_token=arguments.use_first_token,
            language=arguments.language,
            moses_exact=arguments.moses_exact,
        )
        write_lines(arguments.model, model)


class CleanCorpus(Command):
    """Drop empty, long and lopsided sentence pairs, as clean-corpus-n.perl does.

    Example:
      moses-reorder clean-corpus corpus.tok en af corpus.clean 1 80
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("stem", metavar="STEM", help="reads STEM.L1 and STEM.L2, or else their .gz")
        _add_languages_and_output(parser)
        add("min", type=int, metavar="MIN", help="the fewest words on either side")
        add("max", type=int, metavar="MAX", help="the most words on either side")
        add("retained", nargs="?", metavar="RETAINED", help="a file for the kept lines' numbers")
        add("-ratio", "--ratio", type=float, default=9, help="of the sides' lengths (default: 9)")
        add("-ignore-ratio", "--ignore-ratio", action="store_true", help="keep lopsided pairs")
        add("-ignore-xml", "--ignore-xml", action="store_true", help="do not count tags as words")
        add("--lowercase", "-lowercase", "-lc", "--lc", action="store_true", help="lower-case too")
        add("-encoding", "--encoding", default="utf8", help="of input and output (default: utf8)")
        add(
            *("--max-word-length", "-max-word-length", "-mwl", "--mwl"),
            type=positive_integer,
            default=1000,
            metavar="N",
            help="drop a pair with a longer word (default: 1000)",
        )
        add("-help", action="help", help="the same as --help")

    def run(self, arguments: Namespace) -> None:
        cleaner = CorpusCleaner(
            arguments.min,
            arguments.max,
            ratio=None if arguments.ignore_ratio else arguments.ratio,
            max_word_length=arguments.max_word_length,
            lowercase=arguments.lowercase,
            ignore_xml=arguments.ignore_xml,
        )
        encoding = _codec_name(arguments.encoding)
        paths = _input_paths(arguments.stem, arguments)
        refuse_to_overwrite([*paths, *_output_paths(arguments)], [arguments.retained])
        pairs = zip_lines([_read_encoded(path, encoding) for path in paths], paths)
        counter = count()
        kept = cleaner(pair for pair, _ in zip(pairs, counter, strict=False))
        rows = ((pair.first, pair.second, str(pair.line)) for pair in kept)
        outputs = [(path, encoding) for path in _output_paths(arguments)]
        if arguments.retained:
            outputs.append((arguments.retained, "ascii"))
        written = _write_columns(outputs, rows)
        print(f"Input sentences: {next(counter)}  Output sentences:  {written}", file=sys.stderr)


class Prepare(Command):
    """Tokenize, lower-case, filter and join parallel corpora, and count what is left.

    Example:
      moses-reorder prepare ht en train medical=data/medical sms=data/sms --strip-accents ht
    """

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        from moses_reorder.text.prepare import MAX_WORDS

        add = parser.add_argument
        _add_languages_and_output(parser)
        add("corpora", nargs="+", metavar="[NAME=]STEM", help="STEM.L1 and STEM.L2, or their .gz")
        add(
            "--strip-accents",
            action="append",
            default=[],
            metavar="LANG",
            help="give this side plain vowels",
        )
        add(
            "--max-words",
            type=positive_integer,
            default=MAX_WORDS,
            metavar="N",
            help=f"drop a pair with a longer side (default: {MAX_WORDS})",
        )
        add_moses_exact(parser)

    def run(self, arguments: Namespace) -> None:
        from moses_reorder.text.prepare import CorpusPreparer

        languages = _languages(arguments)
        preparer = CorpusPreparer(
            languages,
            strip_accents=arguments.strip_accents,
            max_words=arguments.max_words,
            moses_exact=arguments.moses_exact,
        )
        outputs = _output_paths(arguments)
        corpora = {}
        for corpus in arguments.corpora:
            name, named, stem = corpus.partition("=")
            name, stem = (name, stem) if named else (os.path.basename(corpus), corpus)
            if name in corpora:
                raise UsageError(f"two corpora are called '{name}'; name them with NAME=STEM")
            first, second = _input_paths(stem, arguments)
            refuse_to_overwrite([first, second], outputs)
            corpora[name] = read_lines(first), read_lines(second)
        _write_columns([(path, "utf-8") for path in outputs], preparer(corpora))
        figures = [(name, astuple(counts)) for name, counts in preparer.counts.items()]
        figures.append(("total", tuple(map(sum, zip(*(row for _, row in figures), strict=True)))))
        table = [["corpus", "", "before", "after"]]
        for name, row in figures:
            cells = [f"{figure:,}" for figure in row]
            table += [[name, "sentences", *cells[:2]], ["", "words", *cells[2:]]]
        print(format_table(table, left_columns=2))
        print(f"Words are tokens of the {languages[preparer.counted_side]} side.")


def _add_languages_and_output(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="L1", help="one side's language and file extension")
    parser.add_argument("second", metavar="L2", help="the other side's")
    parser.add_argument("out", metavar="OUT", help="writes OUT.L1 and OUT.L2")


def _languages(arguments: Namespace) -> tuple[str, str]:
    if arguments.first == arguments.second:
        raise UsageError(f"L1 and L2 are both '{arguments.first}', so they name the same file")
    return arguments.first, arguments.second


def _output_paths(arguments: Namespace) -> list[str]:
    return [f"{arguments.out}.{code}" for code in _languages(arguments)]


def _input_paths(stem: str, arguments: Namespace) -> list[str]:
    return [find_table(f"{stem}.{code}") for code in _languages(arguments)]


def _codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError:
        raise UsageError(f"unknown encoding '{encoding}'") from None


def _read_encoded(path: str, encoding: str) -> Iterator[str]:
    if encoding == "utf-8":
        yield from read_lines(path)
        return
    with open_input(path) as stream:
        try:
            yield from io.TextIOWrapper(stream, encoding, newline="\n")
        except UnicodeError:
            raise InputError(f"not {encoding}", file=path) from None


def _write_columns(outputs: Sequence[tuple[str, str]], rows: Iterable[Sequence[str]]) -> int:
    """Write each column to its (path, encoding), and count the rows. A failure leaves no file."""
    written = 0
    with ExitStack() as stack:
        writers = [
            codecs.getwriter(encoding)(stack.enter_context(open_output(path)))
            for path, encoding in outputs
        ]
        for row in rows:
            for writer, line in zip(writers, row, strict=False):
                writer.write(f"{line}\n")
            written += 1
        # A full disk must show before any file is replaced, or the sides would be out of step.
        for writer in writers:
            writer.flush()
    return written
