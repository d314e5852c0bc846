"""Moses's text tables: `source ||| target ||| scores ||| alignment ||| counts ...`."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from moses_reorder.errors import InputError
from moses_reorder.files import Path, describe, read_lines

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SEPARATOR = "|||"
SOURCE, TARGET, SCORES = range(3)
MAX_SCORES = 1000

# Moses raises any lower log score, and the log of zero, to this.
LOG_FLOOR = -100.0

_BLOCK_ROWS = 2048
_NOT_A_ROW = "expected a table row such as 'source ||| target ||| 0.5 0.25'"


class Block(NamedTuple):
    """Some rows, each split into source, target, scores and any rest, with spacing kept."""

    rows: list[list[str]]
    scores: NDArray[np.float32]
    line_numbers: list[int]


def find_table(path: Path) -> str:
    """The file that a table's name stands for: Moses's scripts leave off the `.gz`."""
    name = os.fspath(path)
    return f"{name}.gz" if not os.path.exists(name) and os.path.exists(f"{name}.gz") else name


def split_words(text: str) -> list[str]:
    """Split as Moses does: at spaces and tabs, but not at a no-break space."""
    return list(filter(None, text.replace("\t", " ").split(" ")))


def rows_for(sources: Container[str], path: Path) -> Iterator[tuple[str, str]]:
    """Yield (source phrase, line) for the rows of a phrase or reordering table that are wanted."""
    for number, line in enumerate(read_lines(path), 1):
        source, separator, _ = line.partition(SEPARATOR)
        if not separator:
            if line.strip():
                raise InputError(_NOT_A_ROW, number, describe(path))
        elif (source := source.strip(" \t")) in sources:
            yield source, line


def read_blocks(lines: Iterable[str], file: str | None = None) -> Iterator[Block]:
    """Parse a phrase table, skipping blank lines. Scores are single precision, as in Moses."""
    remaining = iter(lines)
    first, width = 1, 0
    while batch := list(islice(remaining, _BLOCK_ROWS)):
        numbers = [number for number, line in enumerate(batch, first) if line.strip()]
        rows = [batch[number - first].split(SEPARATOR, SCORES + 1) for number in numbers]
        first += len(batch)
        if not rows:
            continue
        try:
            scores = _parse_scores(rows, width)
        except InputError:
            # Go over the block again, a row at a time, to find the line.
            for number, row in zip(numbers, rows, strict=True):
                try:
                    width = _parse_scores([row], width).shape[1]
                except InputError as error:
                    raise InputError(error.message, number, file) from None
            raise
        width = scores.shape[1]
        yield Block(rows, scores, numbers)


def _parse_scores(rows: list[list[str]], width: int) -> NDArray[np.float32]:
    import numpy as np

    fields = [row[SCORES] for row in rows if len(row) > SCORES and row[SCORES].strip()]
    if len(fields) < len(rows):
        raise InputError(_NOT_A_ROW)
    try:
        scores = np.loadtxt(fields, np.float32, comments=None, ndmin=2)
    except ValueError:
        raise InputError("the third field must hold the scores, such as '0.5 1e-05'") from None
    if width and scores.shape[1] != width:
        raise InputError(f"{scores.shape[1]} scores, but the rows above have {width}")
    if scores.shape[1] > MAX_SCORES:
        raise InputError(f"{scores.shape[1]} scores; the limit is {MAX_SCORES}")
    if not (np.isfinite(scores).all() and (scores >= 0).all()):
        raise InputError("a score is not from 0 to 3.4e38; a table holds scores, not their logs")
    return scores


def log_scores(scores: NDArray[np.float32]) -> NDArray[np.float64]:
    """The feature values that Moses makes of a table's scores."""
    import numpy as np

    with np.errstate(divide="ignore"):
        return np.maximum(np.log(scores.astype(np.float64)), LOG_FLOOR)


def join_row(row: list[str], scores: str) -> str:
    """The row with other scores; its other fields stay as they were."""
    if len(row) > SCORES + 1:
        return f"{row[SOURCE]}|||{row[TARGET]}||| {scores} |||{row[SCORES + 1]}"
    return f"{row[SOURCE]}|||{row[TARGET]}||| {scores}"
