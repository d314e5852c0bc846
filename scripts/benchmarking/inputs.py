"""The inputs that no job makes: samples of the shared data, and stand-ins made from them."""

from __future__ import annotations

import csv
import io
import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from benchmarking.job import BenchmarkError
from benchmarking.peers import SHARED
from moses_reorder.evaluate.comparison import Comparison
from moses_reorder.files import read_lines, read_parallel
from moses_reorder.formats.escapes import restore_brackets, unescape
from moses_reorder.sms.pairs import norm_blocks
from moses_reorder.text.tokenize import Tokenizer

DATA = SHARED / "data"
COPIES = 10

# Gives the path of another input of the same size, making it if need be.
Fetch = Callable[[str], Path]
Recipe = Callable[[Fetch, int], Iterable[str]]

_TIDYING = [r"s/ ([,.;:?!])/$1/g;", r"s/\( /(/g;", r"s/ \)/)/g;", r"s/ &apos;s\b/'s/g;"]
_TABLE_LIMIT = 20


@cache
def _pairs() -> list[tuple[str, ...]]:
    """Autshumato's pairs with distinct English: the Afrikaans ones, then the others, shuffled."""
    pairs: dict[str, tuple[str, ...]] = {}
    for language in ("af", "nso", "zu"):
        folder = DATA / "autshumato" / f"en-{language}"
        files = [
            [folder / f"{part}.en", folder / f"{part}.{language}"] for part in ("train", "dev")
        ]
        rows = list(chain.from_iterable(map(read_parallel, files)))
        random.Random(1).shuffle(rows)
        for row in rows:
            pairs.setdefault(row[0], row)
    # The input of one line is an ordinary sentence.
    first = next(text for text in pairs if re.fullmatch(r"The( [a-z]+){19} ?\.", text))
    return [pairs.pop(first), *pairs.values()]


def _side(side: int, fetch: Fetch, size: int) -> list[str]:
    if size > len(_pairs()):
        raise BenchmarkError(f"the data has only {len(_pairs()):,} distinct lines")
    return [pair[side] for pair in _pairs()[:size]]


def _tokenized(language: str, fetch: Fetch, size: int) -> Iterator[str]:
    return Tokenizer(language)(read_lines(fetch(f"raw.{language}")))


def _words(fetch: Fetch, size: int) -> Iterator[str]:
    """The very tokens that `tag` tagged, for the other taggers."""
    for line in read_lines(fetch("tagged")):
        words = re.findall(r"([^ ]+)\{[^{} ]+\}(?![^ ])", line)
        yield restore_brackets(unescape(" ".join(words)))


def _tenfold(name: str, fetch: Fetch, size: int) -> Iterator[str]:
    """Each copy spells long words in its own way, so that the vocabulary grows as in real text."""
    pieces = re.split(r"\b(?<=[a-z]{7})", "\n".join(read_lines(fetch(name))))
    return (letter.join(pieces) for letter in string.ascii_lowercase[:COPIES])


def _token_pairs(fetch: Fetch) -> Iterator[list[list[str]]]:
    for pair in read_parallel([fetch("corpus.en"), fetch("corpus.af")]):
        yield [side.split() for side in pair]


def _links(fetch: Fetch, size: int) -> Iterator[str]:
    for sides in _token_pairs(fetch):
        yield " ".join(f"{place}-{place}" for place in range(min(map(len, sides))))


def _order(fetch: Fetch, size: int) -> Iterator[str]:
    for line in read_lines(fetch("corpus.en")):
        yield " ".join(map(str, reversed(range(len(line.split())))))


def _phrase_table(fetch: Fetch, size: int) -> Iterator[str]:
    """The pairs of up to three words that `links` allows, with random scores."""
    draw = random.Random(1)
    seen: set[tuple[str, str]] = set()
    translations: Counter[str] = Counter()
    for sides in _token_pairs(fetch):
        for end in range(1, min(map(len, sides)) + 1):
            for start in range(max(end - 3, 0), end):
                source, target = (" ".join(words[start:end]) for words in sides)
                if (source, target) not in seen and translations[source] < _TABLE_LIMIT:
                    seen.add((source, target))
                    translations[source] += 1
                    scores = " ".join(f"{draw.random() ** 4:g}" for _ in range(4))
                    yield f"{source} ||| {target} ||| {scores} ||| 0-0 ||| 1 1 1 ||| |||"


def _moses_ini(fetch: Fetch, size: int) -> list[str]:
    table = f"PhraseDictionaryMemory name=Table num-features=4 path=../{size}/{fetch('table').name}"
    return ["[feature]", f"{table} input-factor=0 output-factor=0", "[weight]", "Table= 1 1 1 1"]


def _system_output(seed: int, fetch: Fetch, size: int) -> Iterator[str]:
    """The reference, with about a third of its words replaced by others of the sentence."""
    draw = random.Random(seed)
    for words in map(str.split, read_lines(fetch("corpus.af"))):
        yield " ".join(draw.choice(words) if draw.random() < 0.3 else word for word in words)


def _sgml(kind: str, name: str, fetch: Fetch, size: int) -> Iterator[str]:
    yield f'<{kind} setid="test" srclang="en" trglang="af">\n<doc docid="1" sysid="{name}">'
    for number, line in enumerate(read_lines(fetch(name)), 1):
        yield f'<seg id="{number}">{line}</seg>'
    yield f"</doc>\n</{kind}>"


def _rated_sheet(fetch: Fetch, size: int) -> list[str]:
    sheet = csv.writer(text := io.StringIO(), lineterminator="\n")
    sheet.writerow(
        ["Item", "Source", "Translation A", "A is better", "Translation B", "B is better"]
    )
    for item in Comparison.load(fetch("key.json")).items:
        sheet.writerow([item.name, item.source, item.translation_a, "x", item.translation_b, ""])
    return [text.getvalue()]


def _messages(part: str, size: int) -> Iterator[list[tuple[str, str]]]:
    blocks = norm_blocks(read_lines(DATA / "sms" / "en" / f"{part}.norm"), labelled=True)
    return islice(filter(None, blocks), size)


RECIPES: dict[str, Recipe] = {
    "raw.en": partial(_side, 0),
    "raw.af": partial(_side, 1),
    "corpus.en": partial(_tokenized, "en"),
    "corpus.af": partial(_tokenized, "af"),
    "words": _words,
    "raw.en.tenfold": partial(_tenfold, "raw.en"),
    "trees.tenfold": partial(_tenfold, "trees"),
    "tidy.pl": lambda fetch, size: _TIDYING,
    "tidy.rules": lambda fetch, size: ["input text", *_TIDYING],
    "links": _links,
    "order": _order,
    "table": _phrase_table,
    "rows": lambda fetch, size: islice(_phrase_table(fetch, size), size),
    "moses.ini": _moses_ini,
    "first": partial(_system_output, 1),
    "second": partial(_system_output, 2),
    "srcset.sgm": partial(_sgml, "srcset", "corpus.en"),
    "refset.sgm": partial(_sgml, "refset", "corpus.af"),
    "tstset.sgm": partial(_sgml, "tstset", "first"),
    "rated.csv": _rated_sheet,
    "sms.norm": lambda fetch, size: (
        "".join(f"{raw}\t{clean}\n" for raw, clean in rows) for rows in _messages("train", size)
    ),
    "messages": lambda fetch, size: (
        " ".join(raw for raw, _ in rows) for rows in _messages("test", size)
    ),
}
