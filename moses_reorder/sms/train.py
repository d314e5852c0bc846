"""Training: count the tables, and tune the weights on messages that the tables have not seen.

The messages are dealt into folds. Each fold is translated with tables counted from the others, so
every message tunes the weights and every message is in the final tables.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from moses_reorder.errors import InputError
from moses_reorder.files import zip_lines
from moses_reorder.sms import casing, options
from moses_reorder.sms.align import align_lines
from moses_reorder.sms.casing import Piece, Recaser, carry_case, count_forms
from moses_reorder.sms.lattice import Arc, Lattice, LatticeBuilder
from moses_reorder.sms.loglinear import Choices, Features
from moses_reorder.sms.model import SmsModel
from moses_reorder.sms.pairs import Message, raw_tokens
from moses_reorder.sms.search import END, HISTORY, START, language_features
from moses_reorder.sms.tables import Tables, train_word_model
from moses_reorder.sms.tokens import fold, is_shouted
from moses_reorder.stream import Notes

FOLDS = 10
# More held-out messages than this add time and nothing else.
_ENOUGH_HELD_OUT = 10_000
_PRIOR = options.PRIOR | {"language model": 0.3, "extra language model": 0.3}


def train(
    raw: Iterable[str], clean: Iterable[str], extra: Iterable[str] = (), notes: Notes | None = None
) -> SmsModel:
    """Train on line-aligned messages. `extra` is more clean text; `notes` counts unused pairs."""
    pairs = zip_lines([raw, clean], ["the raw side", "the clean side"])
    return train_aligned(align_lines(pairs, notes), extra)


def train_aligned(messages: Iterable[Message], extra: Iterable[str] = ()) -> SmsModel:
    """Train on word-aligned messages, as from `read_norm`."""
    messages = list(messages)
    if not messages:
        raise InputError("there are no pairs to train on")
    extra_words = train_word_model(extra)
    choices = Choices()
    for rest, held_out in _folds(messages):
        tables = Tables.count(rest, extra_words)
        build_lattice = LatticeBuilder(tables)
        for message in held_out:
            for rows, right in _examples(message, build_lattice(raw_tokens(message)), tables):
                choices.add(rows, right)
    return SmsModel(
        Tables.count(messages, extra_words), choices.fit(_PRIOR), *_train_case(messages)
    )


def _folds(messages: Sequence[Message]) -> Iterator[tuple[list[Message], list[Message]]]:
    # Copies of a message share a fold, or they would vouch for each other.
    numbers = [crc32(" ".join(raw_tokens(message)).encode()) % FOLDS for message in messages]
    used = 0
    for number in sorted(set(numbers)):
        rest: list[Message] = []
        held_out: list[Message] = []
        for message, own in zip(messages, numbers, strict=True):
            (held_out if own == number else rest).append(message)
        if rest and used < _ENOUGH_HELD_OUT:
            yield rest, held_out
            used += len(held_out)


def _examples(
    message: Message, lattice: Lattice, tables: Tables
) -> Iterator[tuple[list[Features], int]]:
    """Each choice in a message, with the choices around it made rightly."""
    path = _best_reachable(message, lattice)
    history: tuple[str, ...] = START
    for start, right in path.items():
        arcs = lattice.arcs[start]
        if len(arcs) > 1:
            # All rows must cover the same tokens, and reach as far as the choice has an effect.
            contested = start + max(arc.length for arc in arcs)
            end = contested + HISTORY
            while end < len(lattice.arcs) and end not in path:
                end += 1
            rows = []
            for arc in arcs:
                row: Features = {}
                words = history
                for position, step in _steps(lattice, path, start, arc, end):
                    words += step.words
                    if step.option and position < contested:
                        own = step.option.features | lattice.features(position, step)
                        row = own | {name: value + own.get(name, 0) for name, value in row.items()}
                rows.append(row | language_features(tables, words))
            yield rows, arcs.index(right)
        history = (history + right.words)[-HISTORY:]


def _steps(
    lattice: Lattice, path: dict[int, Arc], position: int, arc: Arc, end: int
) -> Iterator[tuple[int, Arc]]:
    """Take `arc`, and then follow the right path as far as `end`."""
    while position < end and position <= len(lattice.arcs):
        yield position, arc
        position += arc.length
        kept = lattice.arcs[position][0] if position < len(lattice.arcs) else END
        arc = path.get(position, kept)


def _best_reachable(message: Message, lattice: Lattice) -> dict[int, Arc]:
    """The right arc by its first token. Where none is right, it is best to keep the tokens."""
    path = {}
    start = 0
    for raw, clean in message:
        target = fold(clean)
        for arc in lattice.arcs[start]:
            if arc.option and arc.length == len(raw) and arc.option.text == target:
                path[start] = arc
                break
        else:
            path |= {i: lattice.arcs[i][0] for i in range(start, start + len(raw))}
        start += len(raw)
    return path


def _train_case(messages: Sequence[Message]) -> tuple[casing.Forms, dict[str, float]]:
    if all(_pieces_text(message) == _clean_words(message) for message in messages):
        return {}, {}
    choices = Choices()
    for rest, held_out in _folds(messages):
        recaser = Recaser(count_forms(rest), {})
        for message in held_out:
            recaser.add_examples(_pieces(message), _clean_words(message), choices)
    return count_forms(messages), choices.fit(casing.PRIOR)


def _pieces(message: Message) -> list[Piece]:
    """What the recaser would be given if every word were normalised rightly."""
    shouted = is_shouted(raw_tokens(message))
    pieces = []
    for tokens, clean in message:
        raw, text = " ".join(tokens), fold(clean)
        pieces.append(Piece(raw if fold(raw) == text else carry_case(raw, text, shouted), raw))
    return pieces


def _pieces_text(message: Message) -> list[str]:
    return [word for piece in _pieces(message) for word in piece.text.split()]


def _clean_words(message: Message) -> list[str]:
    return [word for _, clean in message for word in clean.split()]
