"""Lines in any input format, as the bracketed strings that rules need."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from moses_reorder import plugins
from moses_reorder.errors import InputError
from moses_reorder.formats import brackets, tagged, trees
from moses_reorder.formats.escapes import HYPHEN_SPLIT, hide_brackets, restore_brackets, unescape
from moses_reorder.formats.markup import split_markup
from moses_reorder.formats.sentence import Sentence, split_tokens
from moses_reorder.stream import LineFilter, lines_numbered, map_lines

Source = Literal["text", "tokens", "tagged", "factored", "tree", "xml"]
SOURCES: tuple[Source, ...] = get_args(Source)

_NO_PARSE = "not parsed"
# The lookahead keeps a long run of no-break spaces from being tried again at each of them.
_MARKED_FIRST_TOKEN = re.compile(r"[\s\ufeff]*(?![\s\ufeff])[^ \t\r]*?[(<|{_/]")


class Analysed(NamedTuple):
    """Bracketed strings. Those with no sentence, by index, have no identities and need none."""

    trees: list[str]
    sentences: dict[int, Sentence]


class Analyser:
    """Reads one input format, and tags or parses whatever that format leaves out."""

    def __init__(
        self,
        source: Source,
        *,
        needs_trees: bool,
        labels: Collection[str],
        tag_factor: int,
        annotator: str | plugins.Annotator,
    ) -> None:
        self._source, self._needs_trees = source, needs_trees
        self._labels, self._tag_factor, self._annotator = labels, tag_factor, annotator

    @cached_property
    def annotator(self) -> plugins.Annotator:
        return plugins.load_annotator(self._annotator)

    @cached_property
    def _tokenizer(self) -> LineFilter:
        from moses_reorder.text.tokenize import Tokenizer

        return Tokenizer(language="en", keep_tokens=True)

    def analyse(self, lines: list[str], *, needs_identity: bool) -> Analysed:
        ready = self._ready_made(lines)
        if ready is None:
            return self.analyse_sentences(self._read_words(lines))
        sentences = {
            index: Sentence.from_tree(tree)
            for index, tree in enumerate(ready)
            if needs_identity or not tree or HYPHEN_SPLIT in tree
        }
        unread = [index for index in sentences if not ready[index] and split_tokens(lines[index])]
        with lines_numbered([index + 1 for index in unread]):
            found = self._read_unready([lines[index] for index in unread])
        sentences.update(zip(unread, found, strict=True))
        for index, sentence in sentences.items():
            ready[index] = sentence.bracket()
        return Analysed(ready, sentences)

    def analyse_sentences(self, sentences: list[Sentence]) -> Analysed:
        if self._needs_trees:
            self._parse([s for s in sentences if s.words and not s.frames])
        else:
            self._tag([s for s in sentences if s.words and not s.tags])
            for sentence in sentences:
                sentence.frames = []
        return Analysed([s.bracket() for s in sentences], dict(enumerate(sentences)))

    def _ready_made(self, lines: list[str]) -> list[str] | None:
        if self._source == "tagged" and not self._needs_trees:
            return list(map(tagged.read_braced_line, lines))
        if self._source == "tree":
            try:
                ready = trees.read_trees(lines)
            except InputError as error:
                raise self._with_remedy(error, lines[(error.line or 1) - 1]) from None
        elif self._source == "xml":
            ready = map_lines(self._read_xml, lines)
        else:
            return None
        return ready if self._needs_trees else list(map(brackets.flatten, ready))

    def _read_xml(self, line: str) -> str:
        if trees.is_xml_tree(line):
            return trees.read_xml_tree(line)
        self._refuse_other_format(line)
        return ""

    def _read_unready(self, lines: list[str]) -> list[Sentence]:
        if self._source == "tagged":
            return self._read_words(lines)
        # What a parser prints on failure: in brackets no words, in XML perhaps the bare words.
        return [
            Sentence(split_tokens(line) if self._source == "xml" else [], excuse=_NO_PARSE)
            for line in lines
        ]

    def _read_words(self, lines: list[str]) -> list[Sentence]:
        if self._source == "text":
            tokenized = dict(zip(lines, self._tokenizer(lines), strict=True))

            def tokenize(text: str) -> list[str]:
                known = tokenized.get(text)
                return split_tokens(self._tokenizer.apply(text) if known is None else known)

            return map_lines(lambda line: self._read_sentence(line, tokenize), lines)
        return map_lines(lambda line: self._read_sentence(line, split_tokens), lines)

    def _read_sentence(self, line: str, tokenize: Callable[[str], list[str]]) -> Sentence:
        if self._source in ("text", "tokens") or line.lstrip().startswith("<"):
            self._refuse_other_format(line)
        tokens, markup = split_markup(line, tokenize, raw=self._source == "text")
        try:
            if self._source == "tagged":
                words, tags = tagged.split_tags(tokens, self._labels)
                tagged.check_tag_set(tags, self._labels)
                spellings = list(map(hide_brackets, words))
                words = list(map(restore_brackets, words))
                return Sentence(words, tags, markup=markup, spellings=spellings)
            if self._source == "factored":
                words, tags = tagged.split_factors(tokens, self._tag_factor)
                remedy = "say which factor has them with --tag-factor, or "
                tagged.check_tag_set(tags, self._labels, remedy)
                return Sentence(
                    words, tags, markup=markup, factored=tokens, tag_factor=self._tag_factor
                )
        except InputError as error:
            raise self._with_remedy(error, line) from None
        return Sentence(tokens, markup=markup)

    def _refuse_other_format(self, line: str) -> None:
        if (found := plain_format(line)) not in (None, self._source):
            raise InputError(f"this is not '{self._source}' input; use --from {found}")

    def _with_remedy(self, error: InputError, line: str) -> InputError:
        found = plain_format(line)
        if found is None and not any(mark in line for mark in "({|"):
            found = "text"
        if found in (None, self._source):
            return error
        return InputError(f"{error.message}; use --from {found}", error.line)

    def _tag(self, sentences: list[Sentence]) -> None:
        if not sentences:
            return
        size = self.annotator.max_words
        plain = list(map(_plain_words, sentences))
        chunks = [words[at : at + size] for words in plain for at in range(0, len(words), size)]
        tags = [tag for chunk in self.annotator.tag(chunks) for tag in chunk]
        done = 0
        for sentence, words in zip(sentences, plain, strict=True):
            sentence.annotate(tags[done : done + len(words)])
            done += len(words)

    def _parse(self, sentences: list[Sentence]) -> None:
        if not sentences:
            return
        limit = self.annotator.max_words
        for sentence in sentences:
            if len(sentence.words) > limit:
                sentence.excuse = f"over {limit} words"
        sentences = [sentence for sentence in sentences if not sentence.excuse]
        parses = self.annotator.parse(list(map(_plain_words, sentences))) if sentences else []
        for sentence, parse in zip(sentences, parses, strict=True):
            if parse is None:
                sentence.excuse = _NO_PARSE
            else:
                frames, tags, _, _ = brackets.split_leaves(f" {parse}")
                sentence.annotate(tags, frames)


def _plain_words(sentence: Sentence) -> list[str]:
    words = sentence.words
    if HYPHEN_SPLIT in words:
        words = list(map(sentence.spell, sentence.compounds()))
    return unescape(" ".join(words)).split(" ")


def plain_format(line: str) -> Source | None:
    """The format that a line is in beyond doubt, if it is more than words."""
    if not _MARKED_FIRST_TOKEN.match(line):
        return None
    if trees.is_penn_tree(line):
        return "tree"
    if trees.is_xml_tree(line):
        return "xml"
    tokens = split_tokens(line)
    if tagged.is_factored(tokens):
        return "factored"
    return "tagged" if tagged.is_tagged(tokens) else None
