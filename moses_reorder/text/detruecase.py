"""`detruecase`: detruecase.perl."""

from __future__ import annotations

import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from itertools import count

from moses_reorder.files import read_lines
from moses_reorder.stream import LineFilter, Notes
from moses_reorder.text.flags import add_language, add_moses_exact, add_unbuffered
from moses_reorder.text.languages import ARTICLE_MARKS
from moses_reorder.text.sentences import (
    LOWER_IN_HEADLINES,
    OPENERS,
    SENTENCE_ENDS,
    articles_for,
    sentence_starts,
)
from moses_reorder.text.words import split_words

# The article as tokenizer.perl leaves it. No word holds a tab, so one can bind the two halves.
_SPLIT_ARTICLE = re.compile(rf"(?<!\S)({'|'.join(ARTICLE_MARKS)}) n(?!\S)")
_BOUND_ARTICLES = frozenset(f"{mark}\tn" for mark in ARTICLE_MARKS)
_INNER_END_OR_ODD_SPACE = re.compile(f" (?:(?:{'|'.join(map(re.escape, SENTENCE_ENDS))}) | |$)")


class Detruecaser(LineFilter):
    """Start each sentence with a capital, as detruecase.perl does.

    Example:
      echo "&apos;n man loop . hy sing ." | moses-reorder detruecase -l af
    """

    def __init__(
        self,
        *,
        headlines: Iterable[int] = (),
        language: str | None = None,
        moses_exact: bool = False,
    ) -> None:
        """`headlines` are the 0-based numbers of the lines that get title case."""
        if moses_exact:
            # detruecase.perl counts each line twice, so line n gets the flag of segment 2n + 1.
            headlines = (number // 2 for number in headlines if number % 2)
        self.headlines = frozenset(headlines)
        self.keeps_state = bool(self.headlines)
        self._articles = articles_for(language, moses_exact)
        self._binds_articles = bool(self._articles and language)
        self._openers = OPENERS | self._articles | _BOUND_ARTICLES

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        return [self._detruecase(line, headline=False) for line in lines]

    def process_stream(self, batches: Iterator[list[str]], notes: Notes) -> Iterator[list[str]]:
        numbers = count()
        for lines in batches:
            yield [self._detruecase(line, next(numbers) in self.headlines) for line in lines]

    def _detruecase(self, line: str, headline: bool) -> str:
        if not headline and _is_one_plain_sentence(line):
            return line[0].upper() + line[1:]
        words = split_words(line)
        if self._binds_articles and "n" in words:
            words = _SPLIT_ARTICLE.sub("\\1\tn", " ".join(words)).split(" ")
        places = sentence_starts(words, self._openers)
        if headline:
            places += (place for place, word in enumerate(words) if word not in LOWER_IN_HEADLINES)
        for place in set(places):
            if (word := words[place]) not in self._articles:
                words[place] = word[0].upper() + word[1:]
        return " ".join(words).replace("\t", " ")

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("-in", "--in", dest="input", default=SUPPRESS, metavar="FILE", help="the same as -i")
        add("-headline", "--headline", metavar="SGM", help="title-case the segments inside <hl>")
        add_unbuffered(parser)
        add_language(parser, default=None)
        add_moses_exact(parser)

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Detruecaser:
        return cls(
            headlines=find_headlines(read_lines(arguments.headline)) if arguments.headline else (),
            language=arguments.language,
            moses_exact=arguments.moses_exact,
        )


def _is_one_plain_sentence(line: str) -> bool:
    """Most lines are, and need not be split into words."""
    starts_plainly = line[:1].isascii() and line[:1].isalpha()
    return starts_plainly and line.isprintable() and not _INNER_END_OR_ODD_SPACE.search(line)


def find_headlines(sgml: Iterable[str]) -> Iterator[int]:
    """Yield the 0-based number of each `<seg>` between `<hl>` and `</hl>`."""
    inside, segments = False, 0
    for line in sgml:
        inside = (inside or "<hl>" in line) and "</hl>" not in line
        if line.startswith("<seg"):
            if inside:
                yield segments
            segments += 1
