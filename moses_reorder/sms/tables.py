"""Everything that is counted from the training messages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from moses_reorder.sms.ngrams import NgramModel
from moses_reorder.sms.pairs import MAX_PHRASE_TOKENS, Message, raw_tokens
from moses_reorder.sms.spelling import Rules, learn_rules
from moses_reorder.sms.tokens import fold, is_spelled, language_model_words

WORD_ORDER = 3
LETTER_ORDER = 4

# Folded raw tokens, joined by spaces -> folded clean text -> count.
Translations = dict[str, dict[str, int]]


@dataclass
class Tables:
    translations: Translations
    # Tokens with capitals that the pairs rewrote, and that therefore are not taken for names.
    rewritten_capitals: list[str]
    rules: Rules
    words: NgramModel
    letters: NgramModel
    extra_words: NgramModel

    @classmethod
    def count(cls, messages: Sequence[Message], extra_words: NgramModel) -> Tables:
        translations: Translations = {}
        capitals: set[str] = set()
        for (raw, clean), count in Counter(p for message in messages for p in message).items():
            source, target = fold(" ".join(raw)), fold(clean)
            counts = translations.setdefault(source, {})
            counts[target] = counts.get(target, 0) + count
            if source != target:
                capitals.update(token for token in raw if token != token.lower())
        _count_unjoined(messages, translations)
        clean_lines = (" ".join([clean for _, clean in message]) for message in messages)
        words = train_word_model(clean_lines)
        spellings = [word for word in words.symbols if is_spelled(word)]
        letters = NgramModel.train(spellings, LETTER_ORDER)
        rules = learn_rules(translations)
        return cls(translations, sorted(capitals), rules, words, letters, extra_words)


@lru_cache(maxsize=1 << 14)
def _words_of(line: str) -> tuple[str, ...]:
    return language_model_words(fold(line))


def train_word_model(lines: Iterable[str]) -> NgramModel:
    return NgramModel.train(filter(None, map(_words_of, lines)), WORD_ORDER)


def _count_unjoined(messages: Sequence[Message], translations: Translations) -> None:
    """Give each phrase of several tokens the number of times that it was not one phrase."""
    joins = {
        source: -sum(counts.values()) for source, counts in translations.items() if " " in source
    }
    first_words = {source.partition(" ")[0] for source in joins}
    for message in messages:
        words = fold(" ".join(raw_tokens(message))).split(" ")
        for start, word in enumerate(words):
            if word in first_words:
                for end in range(start + 2, min(start + MAX_PHRASE_TOKENS, len(words)) + 1):
                    if (source := " ".join(words[start:end])) in joins:
                        joins[source] += 1
    for source, count in joins.items():
        translations[source][source] = count
