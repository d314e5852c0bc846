"""The preprocessing of the BM-I2R Haitian Creole system (Costa-jussà and Banchs 2011, 5.1)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from moses_reorder.chain import Chain
from moses_reorder.errors import UsageError
from moses_reorder.files import zip_lines
from moses_reorder.text.characters import AccentStripper, Lowercaser
from moses_reorder.text.tokenize import Tokenizer

MAX_WORDS = 120


@dataclass
class CorpusCounts:
    """Sentences and tokens of one corpus, before and after pairs are dropped."""

    sentences_before: int = 0
    sentences_after: int = 0
    words_before: int = 0
    words_after: int = 0


class CorpusPreparer:
    """Tokenizes, lower-cases, filters and joins parallel corpora.

    `counts` fills as the pairs are read. As in the paper it counts the English side's words, or
    the second side's if neither is English.
    """

    def __init__(
        self,
        languages: tuple[str, str],
        *,
        strip_accents: Iterable[str] = (),
        max_words: int = MAX_WORDS,
        moses_exact: bool = False,
    ) -> None:
        stripped = {strip_accents} if isinstance(strip_accents, str) else set(strip_accents)
        if strangers := stripped.difference(languages):
            sides = " and ".join(languages)
            raise UsageError(
                f"cannot strip the accents of '{min(strangers)}': the sides are {sides}"
            )
        self.languages, self.max_words = languages, max_words
        self.counted_side = 0 if languages[0] == "en" else 1
        self.counts: dict[str, CorpusCounts] = {}
        # Tokenizing comes first, because it needs capitals to tell where a sentence ends.
        self._filters = [
            Chain(
                Tokenizer(language, moses_exact=moses_exact),
                Lowercaser(),
                *([AccentStripper()] if language in stripped else []),
            )
            for language in languages
        ]

    def __call__(
        self, corpora: Mapping[str, tuple[Iterable[str], Iterable[str]]]
    ) -> Iterator[tuple[str, ...]]:
        for name, sides in corpora.items():
            counts = self.counts[name] = CorpusCounts()
            filtered = [step(side) for step, side in zip(self._filters, sides, strict=True)]
            for pair in zip_lines(filtered, [f"{name} ({code})" for code in self.languages]):
                lengths = [len(side.split()) for side in pair]
                counts.sentences_before += 1
                counts.words_before += lengths[self.counted_side]
                if min(lengths) > 0 and max(lengths) <= self.max_words:
                    counts.sentences_after += 1
                    counts.words_after += lengths[self.counted_side]
                    yield pair
