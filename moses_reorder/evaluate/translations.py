"""Target sentences, and their words' links to the source: given and checked, or made here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol, TypeVar

from moses_reorder.files import zip_lines
from moses_reorder.formats.alignments import Link, read_links_between
from moses_reorder.formats.sentence import split_tokens


class Translation(NamedTuple):
    words: list[str]
    links: list[Link]


class HasWords(Protocol):
    @property
    def words(self) -> Sequence[str]: ...


_Source = TypeVar("_Source", bound=HasWords)
Aligner = Literal["builtin", "eflomal", "eflomal-hmm"]


def self_aligned(
    sources: Iterable[_Source], targets: Iterable[str], aligner: Aligner = "builtin"
) -> list[tuple[_Source, Translation]]:
    """Pair each sentence with its translation, which may be raw text, and link their words."""
    from moses_reorder.text.tokenize import Tokenizer

    pairs = list(with_translations(sources, Tokenizer(keep_tokens=True)(targets), None))
    sides = [source.words for source, _ in pairs], [target.words for _, target in pairs]
    if aligner == "builtin":
        from moses_reorder.evaluate.model1 import link_words

        alignments = link_words(*sides)
    else:
        from moses_reorder.evaluate.aligner import align

        texts = ([" ".join(words) for words in side] for side in sides)
        directions = align(*texts, model=1 if aligner == "eflomal" else 3)
        alignments = [sorted({*one} & {*other}) for one, other in zip(*directions, strict=True)]
        if aligner == "eflomal":
            alignments = list(map(_between_unique_words, alignments, *sides))
    for (_, target), links in zip(pairs, alignments, strict=True):
        target.links.extend(links)
    return pairs


def _between_unique_words(
    links: list[Link], source: Sequence[str], target: Sequence[str]
) -> list[Link]:
    """Blind to position, model 1 can only guess among the copies of a word."""
    sides = [[word.lower() for word in side] for side in (source, target)]
    return [
        link
        for link in links
        if all(side.count(side[place]) == 1 for side, place in zip(sides, link, strict=True))
    ]


def with_translations(
    sources: Iterable[_Source], targets: Iterable[str], alignments: Iterable[str] | None
) -> Iterator[tuple[_Source, Translation]]:
    """Pair each sentence with its translation. Without alignments, there are no links."""
    if alignments is None:
        for source, target in zip_lines([sources, targets], ["the source", "the target"]):
            yield source, Translation(split_tokens(target), [])
        return
    names = ["the source", "the target", "the alignment file"]
    for number, (source, target, line) in enumerate(
        zip_lines([sources, targets, alignments], names), 1
    ):
        words = split_tokens(target)
        # A failed parse has no words for the links to point at.
        links = (
            read_links_between(line, number, len(source.words), len(words)) if source.words else []
        )
        yield source, Translation(words, links)
