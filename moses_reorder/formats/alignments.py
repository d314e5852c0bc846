"""Word alignments in Moses's form, `0-0 1-2`, and word orders as `reorder --to order` prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from moses_reorder.errors import InputError
from moses_reorder.files import zip_lines

Link = tuple[int, int]

# In an order, the place of a word that a rule inserted.
INSERTED = -1
# Python refuses to convert a very long number.
_MOST_DIGITS = 20


def read_links(line: str, number: int | None = None) -> list[Link]:
    """Read (source, target) pairs of 0-based word positions from the line with this number."""
    links = []
    for pair in line.split():
        source, _, target = pair.partition("-")
        if not (source.isdecimal() and target.isdecimal()) or len(pair) > _MOST_DIGITS:
            raise InputError("expected word alignments such as '0-0 1-2'", number)
        links.append((int(source), int(target)))
    return links


def read_links_between(line: str, number: int, source_words: int, target_words: int) -> list[Link]:
    """Read the links of a sentence pair of these lengths."""
    links = read_links(line, number)
    for source, target in links:
        if source >= source_words or target >= target_words:
            raise InputError(
                f"the link {source}-{target} is past {source_words} source and {target_words} "
                "target words; give the tokens that were aligned, the source first in each link",
                number,
            )
    return links


def write_links(links: Iterable[Link]) -> str:
    return " ".join(f"{source}-{target}" for source, target in links)


def read_order(line: str, number: int | None = None) -> list[int]:
    """Read, for each word of a reordered sentence, the position that it came from."""
    places = line.split()
    are_numbers = all(place.isdecimal() or place == str(INSERTED) for place in places)
    if not are_numbers or max(map(len, places), default=0) > _MOST_DIGITS:
        raise InputError("expected positions such as '0 2 1', from 'reorder --to order'", number)
    return list(map(int, places))


def restore_alignments(
    alignments: Iterable[str], orders: Iterable[str], *, reordered_side: int = 0
) -> Iterator[str]:
    """Map alignments over reordered sentences back to the original words.

    `reordered_side` says which number of a link counts reordered words: 0 for the first. Links
    of inserted words have no original, and are dropped.
    """
    rows = zip_lines([alignments, orders], ["the alignment file", "the order file"])
    for number, (alignment, order_line) in enumerate(rows, 1):
        order = read_order(order_line, number)
        restored = []
        for link in read_links(alignment, number):
            place, other = link[reordered_side], link[1 - reordered_side]
            if place >= len(order):
                problem = f"the link {write_links([link])} is past the {len(order)} reordered words"
                raise InputError(f"{problem}; are the two sides the other way round?", number)
            if order[place] != INSERTED:
                restored.append((other, order[place]) if reordered_side else (order[place], other))
        yield write_links(sorted(restored))
