"""The line filter that applies a trained model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain

from moses_reorder.errors import InputError, UsageError, unknown_name
from moses_reorder.files import Path
from moses_reorder.sms.casing import Piece, Recaser, carry_case
from moses_reorder.sms.lattice import LatticeBuilder
from moses_reorder.sms.model import SmsModel
from moses_reorder.sms.pairs import is_norm_name, is_plainly_norm, norm_blocks
from moses_reorder.sms.search import BeamSearch
from moses_reorder.sms.tokens import Span, find_tokens, fold, is_shouted
from moses_reorder.stream import LineFilter, Notes

FORMATS = ("text", "norm")


class SmsNormalizer(LineFilter):
    """Turn raw short messages into clean text, with a model from `sms train`.

    Only the words that change are touched: spacing and punctuation stay as they are.
    With --from norm, each line is one token (any second column is ignored) and an empty line
    ends a message; the output is `raw<TAB>clean`.

    Example:
      echo 'c u 2morrow' | moses-reorder sms normalize sms.model
    """

    batch_bytes = 1 << 15

    def __init__(self, model: SmsModel | Path, input_format: str = "text") -> None:
        if input_format not in FORMATS:
            raise UsageError(unknown_name("format", input_format, FORMATS))
        self.model = model = model if isinstance(model, SmsModel) else SmsModel.load(model)
        self.input_format = input_format
        self.keeps_state = input_format == "norm"
        self._build_lattice = LatticeBuilder(model.tables, model.weights)
        self._search = BeamSearch(model.tables, model.weights)
        self._recase = Recaser(model.case_forms, model.case_weights)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.model, self.input_format)

    def normalize_tokens(self, tokens: list[str]) -> list[str]:
        """The clean text of each token; empty if it is dropped, or joined to an earlier one."""
        return [
            text
            for length, clean in self._phrases(tokens)
            for text in [clean, *[""] * (length - 1)]
        ]

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        if is_plainly_norm(lines):
            raise InputError("this is not 'text' input; use --from norm", 1)
        return [self._normalize_line(line) for line in lines]

    def process_stream(self, batches: Iterator[list[str]], notes: Notes) -> Iterator[list[str]]:
        """Filter the `.norm` form, a message at a time."""
        for rows in norm_blocks(chain.from_iterable(batches), labelled=False):
            tokens = [raw for raw, _ in rows]
            pairs = zip(tokens, self.normalize_tokens(tokens), strict=True)
            yield list(map("\t".join, pairs)) or [""]

    def _phrases(self, tokens: list[str]) -> list[tuple[int, str]]:
        """How many tokens each phrase covers, and its clean text."""
        path = self._search(self._build_lattice(tokens))
        shouted = is_shouted(tokens)
        pieces = []
        start = 0
        for length, _, option, _ in path:
            raw = tokens[start] if length == 1 else " ".join(tokens[start : start + length])
            pieces.append(Piece(carry_case(raw, option.text, shouted) if option else raw, raw))
            start += length
        texts = self._recase(pieces) if self.model.case_weights else [p.text for p in pieces]
        return [(arc.length, text) for arc, text in zip(path, texts, strict=True)]

    def _normalize_line(self, line: str) -> str:
        spans = self._spans(line)
        if not spans:
            return line
        tokens = [line[start:end] for start, end in spans]
        parts: list[str] = []
        position = done = 0
        for length, text in self._phrases(tokens):
            start, end = spans[position][0], spans[position + length - 1][1]
            if text != tokens[position] or length > 1:
                parts += [line[done:start], text]
                done = end
            position += length
        return _splice([*parts, line[done:]])

    def _spans(self, line: str) -> list[Span]:
        """The tokens; those that touch stay together if the model knows them so, as in "w/"."""
        known = self.model.tables.translations
        spans: list[Span] = []
        for start, end in find_tokens(line):
            if spans and spans[-1][1] == start and fold(line[spans[-1][0] : end]) in known:
                start = spans.pop()[0]
            spans.append((start, end))
        return spans

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument("model", metavar="MODEL", help="a file from 'sms train'")
        parser.add_argument(
            "--from",
            dest="input_format",
            choices=FORMATS,
            help="a message or a token on each line (default: norm for -i FILE.norm, else text)",
        )

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> SmsNormalizer:
        by_name = "norm" if is_norm_name(arguments.input) else "text"
        return cls(arguments.model, arguments.input_format or by_name)


def _splice(parts: list[str]) -> str:
    """Join kept text and replacements, which alternate, with no hole or collision."""
    line = [parts[0]] if parts[0] else []
    for text, kept in zip(parts[1::2], parts[2::2], strict=True):
        # A dropped word takes one of the spaces beside it along.
        if not text and (not line or line[-1][-1].isspace()):
            if kept[:1].isspace():
                kept = kept.lstrip()
            elif line and not kept[:1].isalnum():
                line[-1:] = filter(None, [line[-1].rstrip()])
        for piece in filter(None, (text, kept)):
            if line and line[-1][-1].isalnum() and piece[0].isalnum():
                line.append(" ")
            line.append(piece)
    return "".join(line)
