"""The Python peers as filters, each through its library, which is quicker than its command."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module


def _read() -> Iterator[str]:
    with open(sys.stdin.fileno(), encoding="utf-8", newline="\n") as stream:
        yield from (line[:-1] for line in stream)


def _write(lines: Iterable[str]) -> None:
    with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def _filter(change: Callable[[str], str]) -> None:
    _write(map(change, _read()))


def sacremoses_tokenize() -> None:
    tokenizer = import_module("sacremoses").MosesTokenizer("en")
    _filter(lambda line: tokenizer.tokenize(line, return_str=True))


def sacremoses_detokenize() -> None:
    detokenizer = import_module("sacremoses").MosesDetokenizer("en")
    _filter(lambda line: detokenizer.detokenize(line.split()))


def sacremoses_normalize() -> None:
    _filter(import_module("sacremoses").MosesPunctNormalizer("en").normalize)


def sacremoses_train_truecaser() -> None:
    import_module("sacremoses").MosesTruecaser().train_from_file("tokens", save_to="out")


def sacremoses_truecase() -> None:
    truecaser = import_module("sacremoses").MosesTruecaser("truecase.model")
    _filter(lambda line: truecaser.truecase(line, return_str=True, use_known=True))


def sacremoses_detruecase() -> None:
    detruecaser = import_module("sacremoses").MosesDetruecaser()
    _filter(lambda line: detruecaser.detruecase(line, return_str=True))


def opus_tokenize() -> None:
    tokenizer = import_module("mosestokenizer").MosesTokenizer("en", escape_xml=True)
    _filter(lambda line: " ".join(tokenizer.tokenize(line)))


def nltk_tag() -> None:
    tagger = import_module("nltk.tag").PerceptronTagger()
    _filter(lambda line: " ".join(f"{word}{{{tag}}}" for word, tag in tagger.tag(line.split())))


def spacy_tag() -> None:
    spacy = import_module("spacy")
    others = ["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    tagger = spacy.load("en_core_web_sm", exclude=others)
    sentences = (spacy.tokens.Doc(tagger.vocab, line.split()) for line in _read())
    tagged = tagger.pipe(sentences)
    _write(" ".join(f"{word.text}{{{word.tag_}}}" for word in sentence) for sentence in tagged)
