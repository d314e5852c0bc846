"""Training messages as runs of raw tokens with their clean text, and the `.norm` form of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from moses_reorder.errors import InputError
from moses_reorder.sms.tokens import fold

MAX_PHRASE_TOKENS = 6
MAX_NORM_TOKENS = 10_000


class Phrase(NamedTuple):
    """One or more raw tokens, and what they become: any number of words."""

    raw: tuple[str, ...]
    clean: str


Message = list[Phrase]


def is_norm_name(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(".norm")


def is_plainly_norm(lines: Sequence[str]) -> bool:
    """Whether these are a token and a tab on each line, with most tokens repeated after it."""
    rows = [line.split("\t") for line in lines if line.strip()]
    repeated = sum(row[1:] == row[:1] for row in rows)
    return 2 * repeated > len(rows) > 2 and all(len(row) > 1 and " " not in row[0] for row in rows)


def raw_tokens(message: Message) -> list[str]:
    return [token for phrase in message for token in phrase.raw]


def norm_blocks(lines: Iterable[str], labelled: bool) -> Iterator[list[tuple[str, str]]]:
    """Yield the (raw, clean) rows of each message, and an empty list for each empty line."""
    rows: list[tuple[str, str]] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            if rows:
                yield rows
            yield []
            rows = []
            continue
        raw, _, clean = line.partition("\t")
        if len(raw.split()) != 1 or "\t" in clean.rstrip():
            raise InputError("expected one raw token, a tab and its clean form", number)
        if labelled and "\t" not in line:
            raise InputError("no tab: a token that is dropped is written 'raw<TAB>'", number)
        if len(rows) == MAX_NORM_TOKENS:
            problem = f"over {MAX_NORM_TOKENS:,} tokens; put an empty line after each message"
            raise InputError(problem, number)
        rows.append((raw.strip(), " ".join(clean.split())))
    if rows:
        yield rows


def read_norm(lines: Iterable[str]) -> Iterator[Message]:
    """Read word-aligned messages: `raw<TAB>clean` on each line, an empty line after a message."""
    for rows in filter(None, norm_blocks(lines, labelled=True)):
        message: Message = []
        for raw, clean in rows:
            # A join is written as the whole on its first token, and nothing on the others.
            if not clean and message and _continues(message[-1], raw):
                message[-1] = Phrase((*message[-1].raw, raw), message[-1].clean)
            else:
                message.append(Phrase((raw,), clean))
        yield message


def _continues(phrase: Phrase, token: str) -> bool:
    raw, clean = fold("".join(phrase.raw)), fold(phrase.clean)
    without, joined = (SequenceMatcher(None, r, clean).ratio() for r in (raw, raw + fold(token)))
    return joined > without and len(phrase.raw) < MAX_PHRASE_TOKENS
