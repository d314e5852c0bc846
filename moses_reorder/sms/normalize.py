"""The line filter that applies a trained model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from moses_reorder.errors import UsageError, unknown_name
from moses_reorder.files import Path
from moses_reorder.sms.casing import Piece, Recaser, carry_case
from moses_reorder.sms.lattice import LatticeBuilder
from moses_reorder.sms.model import SmsModel
from moses_reorder.sms.pairs import norm_blocks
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
        return [self._normalize_line(line) for line in lines]

    def process_stream(self, lines: Iterator[str], notes: Notes) -> Iterator[str]:
        if not self.keeps_state:
            yield from map(self._normalize_line, lines)
            return
        for rows in norm_blocks(lines, labelled=False):
            tokens = [raw for raw, _ in rows]
            if not tokens:
                yield ""
            yield from map("\t".join, zip(tokens, self.normalize_tokens(tokens), strict=True))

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
        parts: list[str] = []
        position = done = 0
        gap = ""
        for length, text in self._phrases([line[start:end] for start, end in spans]):
            start, end = spans[position][0], spans[position + length - 1][1]
            after_dropped, gap_here = gap, line[done:start]
            if text:
                if not parts:
                    gap_here = line[: spans[0][0]]
                elif (
                    not gap_here
                    and text[0].isalnum()
                    and (after_dropped or parts[-1][-1].isalnum())
                ):
                    gap_here = after_dropped or " "
                parts += [gap_here, text]
            gap = "" if text else gap or gap_here
            position, done = position + length, end
        return "".join(parts) + line[done:]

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
        named_norm = arguments.input.lower().removesuffix(".gz").endswith(".norm")
        return cls(arguments.model, arguments.input_format or ("norm" if named_norm else "text"))
