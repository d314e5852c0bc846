"""`truecase`: truecase.perl."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from moses_reorder.errors import InputError
from moses_reorder.files import Path, describe, read_lines
from moses_reorder.stream import LineFilter, Notes
from moses_reorder.text.casing_model import CasingModel
from moses_reorder.text.engine import sacremoses_module
from moses_reorder.text.flags import add_language, add_moses_exact, add_unbuffered
from moses_reorder.text.sentences import (
    OPENERS,
    articles_for,
    join_markup,
    sentence_starts,
    split_markup,
)
from moses_reorder.text.words import WordCache, lowercase


class _Recaser(sacremoses_module("truecase").MosesTruecaser):  # type: ignore[misc]
    """sacremoses's truecaser, asked about words that are already free of markup."""

    def __init__(self, model: CasingModel, asr: bool) -> None:
        super().__init__(is_asr=asr)
        self._best = model.best
        self.model = {"best": model.best, "known": () if asr else model.known}

    @staticmethod
    def split_xml(tokens: list[str]) -> list[str]:
        return tokens

    def recase(self, tokens: list[str], *, at_start: bool) -> list[str]:
        words = [_first_factor(token) for token in tokens]
        # Most words are spelled as the model wants already, or are not in it.
        doubtful = [
            word for word in words if self.is_asr or self._best.get(lowercase(word), word) != word
        ]
        context = "." if at_start else "-"
        sentence = [token for word in doubtful for token in (context, word)]
        recased = dict(zip(doubtful, self.truecase(sentence, use_known=True)[1::2], strict=True))
        return [
            recased.get(word, word) + token[len(word) :]
            for word, token in zip(words, tokens, strict=True)
        ]


def _first_factor(token: str) -> str:
    return token.partition("|")[0] or token


class Truecaser(LineFilter):
    """Give each word its usual letter case, as truecase.perl does.

    Example:
      moses-reorder train-truecaser -model truecase.en -corpus corpus.tok.en
      moses-reorder truecase -model truecase.en < corpus.tok.en > corpus.true.en
    """

    def __init__(
        self,
        model: Path | CasingModel,
        *,
        asr: bool = False,
        language: str | None = None,
        moses_exact: bool = False,
    ) -> None:
        if not isinstance(model, CasingModel):
            file = describe(model)
            model = CasingModel.parse(read_lines(model), file)
            if not model.best:
                raise InputError("the model is empty; train it with train-truecaser", file=file)
        self.model, self.asr = model, asr
        self._openers = OPENERS | articles_for(language, moses_exact)
        self._at_start: WordCache[str] = WordCache()
        self._elsewhere: WordCache[str] = WordCache()

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        parsed = [split_markup(line, tags_in_factors=True) for line in lines]
        rows = [words for words, _ in parsed]
        starts = [
            sentence_starts(list(map(_first_factor, row)) if "|" in line else row, self._openers)
            for line, row in zip(lines, rows, strict=True)
        ]
        first_words = (
            row[place] for row, places in zip(rows, starts, strict=True) for place in places
        )
        recase = _Recaser(self.model, self.asr).recase
        at_start = self._at_start.covering([first_words], partial(recase, at_start=True))
        elsewhere = self._elsewhere.covering(rows, partial(recase, at_start=False))
        recased_lines = []
        for (row, markup), places in zip(parsed, starts, strict=True):
            recased = list(map(elsewhere, row))
            for place in places:
                recased[place] = at_start(row[place])
            recased_lines.append(join_markup(recased, markup))
        return recased_lines

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("-model", "--model", "-m", required=True, metavar="FILE", help="ours or Moses's")
        add("-a", "-asr", "--asr", dest="asr", action="store_true", help="ignore the input's case")
        add_unbuffered(parser)
        add_language(parser, default=None)
        add_moses_exact(parser)

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Truecaser:
        return cls(
            arguments.model,
            asr=arguments.asr,
            language=arguments.language,
            moses_exact=arguments.moses_exact,
        )
