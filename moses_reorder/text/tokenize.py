"""`tokenize`: tokenizer.perl."""

from __future__ import annotations

import re
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from functools import partial

from moses_reorder.options import positive_integer
from moses_reorder.stream import LineFilter, Notes
from moses_reorder.text.flags import add_language, add_moses_exact, add_quiet
from moses_reorder.text.languages import base_language
from moses_reorder.text.protected import ProtectedPatterns
from moses_reorder.text.splitter import ESCAPES, Splitter, splitter_for
from moses_reorder.text.words import (
    WordCache,
    escape_batch,
    is_blank,
    is_markup_line,
    join_tidily,
    split_words,
)

_CONTROLS = dict.fromkeys(range(0x20))
_STRAY_MARKS = re.compile(r"(?<=\S)\ufeff+|\ufeff+(?=\S)")
# Most words hold only ASCII letters and digits, and need no work: step over them to any other.
_PLAIN_WORDS_AND_ANOTHER = re.compile("([a-zA-Z0-9 \n]*[ \n])([^ \n]*)")
# tokenizer.perl splits a word alike everywhere, except in lines like these.
_QUOTE_AT_AN_EDGE = re.compile(r"^ *'|' *(?:$|')")
_FINAL_PERIOD = re.compile(r"\.\n(?<=[^\n .]\.\n)")
_ESCAPED_TWICE = re.compile("&amp;(?={})".format("|".join(name[1:] for name in ESCAPES)))


class Tokenizer(LineFilter):
    """Split punctuation from words and escape, as tokenizer.perl does.

    Example:
      moses-reorder tokenize -l af -a < corpus.af > corpus.tok.af
    """

    ignores_unknown_options = True

    def __init__(
        self,
        language: str = "en",
        *,
        aggressive: bool = False,
        escape: bool = True,
        skip_xml: bool = False,
        penn: bool = False,
        protected: Iterable[str] | ProtectedPatterns = (),
        moses_exact: bool = False,
        keep_tokens: bool = False,
        timed: bool = False,
    ) -> None:
        """`keep_tokens` leaves Moses's escapes, `@-@` and split clitics such as `'s` alone."""
        self.language = base_language(language, moses_exact)
        self.aggressive, self.escape, self.skip_xml, self.penn = aggressive, escape, skip_xml, penn
        self.moses_exact, self.keep_tokens, self.timed = moses_exact, keep_tokens, timed
        self._protected = (
            protected if isinstance(protected, ProtectedPatterns) else ProtectedPatterns(protected)
        )
        self._words: WordCache[str] = WordCache()

    @property
    def _splitter(self) -> Splitter:
        return splitter_for(self.language, self.moses_exact, self.keep_tokens, self.penn)

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        started = time.perf_counter()
        if self.penn:
            tokenize = self._splitter.penn_tokenize
            tokenized = [tokenize(self._clean(line), return_str=True) for line in lines]
        else:
            cleaned = [line if line.isprintable() else self._clean(line) for line in lines]
            tokenized = self._tokenize(cleaned) if lines else []
        if self.skip_xml or not all(tokenized):
            tokenized = [
                line if (self.skip_xml and is_markup_line(line)) or is_blank(line) else tokens
                for line, tokens in zip(lines, tokenized, strict=True)
            ]
        if self.timed:
            notes["milliseconds spent tokenizing"] += round(1000 * (time.perf_counter() - started))
        return tokenized

    def _clean(self, line: str) -> str:
        if not self.moses_exact:
            # One that stands alone is a token of tokenizer.perl's.
            line = _STRAY_MARKS.sub("", line) if self.keep_tokens else line.replace("\ufeff", "")
        # The ends keep their spaces, because -penn reads a quote after a space differently.
        return " ".join(split_words(f"x{line}x"))[1:-1].translate(_CONTROLS)

    def _tokenize(self, lines: list[str]) -> list[str]:
        splitter = self._splitter
        lines, hidden = self._protected.hide(lines)
        split_lines = self._split_each_word(join_tidily(lines)).split("\n")
        for index, line in enumerate(lines):
            if ("'" in line and _QUOTE_AT_AN_EDGE.search(line)) or split_lines[index][:1] == ",":
                split_lines[index] = splitter.split(join_tidily([line]), self.aggressive)
        text = splitter.split_periods("\n".join(split_lines)) + "\n"
        text = _FINAL_PERIOD.sub(" .\n", text).replace(".'\n", " . ' \n")
        text = self._protected.restore(text, hidden)
        if self.escape:
            text = escape_batch(text)
            text = _ESCAPED_TWICE.sub("&", text) if self.keep_tokens else text
        return text.split("\n")[:-1]

    def _split_each_word(self, text: str) -> str:
        pieces = _PLAIN_WORDS_AND_ANOTHER.split(f"\n{text}")
        words = pieces[2::3]
        split_new = partial(self._splitter.split_words, aggressive=self.aggressive)
        pieces[2::3] = map(self._words.covering([words], split_new), words)
        return "".join(pieces)[1:]

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add_language(parser)
        add("-a", action="store_true", help="split hyphens inside words, as @-@")
        add("-x", action="store_true", help="leave lines that start with < and end with > alone")
        add("-penn", "--penn", action="store_true", help="tokenize as the Penn Treebank does")
        add("-no-escape", "--no-escape", action="store_true", help="leave & | < > ' \" [ ] as is")
        add("-protected", "--protected", metavar="FILE", help="patterns to keep whole, one a line")
        add_moses_exact(parser)
        add("-threads", "--threads", dest="jobs", type=_threads, metavar="N", help="the same as -j")
        add("-lines", "--lines", type=int, metavar="N", help="accepted; batches are sized in bytes")
        add("-time", "--time", action="store_true", help="report the time taken")
        add_quiet(parser)

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Tokenizer:
        return cls(
            arguments.language,
            aggressive=arguments.a,
            escape=not arguments.no_escape,
            skip_xml=arguments.x,
            penn=arguments.penn,
            protected=ProtectedPatterns.read(arguments.protected) if arguments.protected else (),
            moses_exact=arguments.moses_exact,
            timed=arguments.time,
        )


def _threads(text: str) -> int:
    return 1 if text == "0" else positive_integer(text)
