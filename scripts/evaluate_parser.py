#!/usr/bin/env python3
"""Score the embedded tagger and parser on treebank files, as a Markdown table.

scripts/evaluate_parser.py ../shared/data/treebanks/*/dev.*
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from parser_training.scoring import bracket_f1, tag_accuracy
from parser_training.treebank import Sentence, read_file, read_tree
from sacremoses import MosesTokenizer

from moses_reorder.annotate.embedded import ENGLISH_MODEL, EmbeddedAnnotator

_TOKENIZER = MosesTokenizer("en")
_CLITIC = re.compile(r"n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)


def as_moses_tokenizes(sentence: Sentence) -> list[str]:
    """Put clitics and hyphenated words together again, and tokenize the text."""
    text = ""
    for word, tag in zip(sentence.words, sentence.tags, strict=True):
        if tag == "HYPH" or _CLITIC.fullmatch(word):
            text = text.rstrip()
        text += word if tag == "HYPH" else word + " "
    tokens: list[str] = _TOKENIZER.tokenize(
        re.sub(r"\b([Cc]an) not\b", r"\1not", text), escape=False
    )
    return tokens


FORMS: dict[str, Callable[[Sentence], list[str]]] = {
    "as given": lambda sentence: sentence.words,
    "lower case": lambda sentence: [word.lower() for word in sentence.words],
    "capitals": lambda sentence: [word.upper() for word in sentence.words],
    "Moses tokens": as_moses_tokenizes,
}


def figures(annotator: EmbeddedAnnotator, gold: list[Sentence], form: str) -> list[str]:
    inputs = [FORMS[form](sentence) for sentence in gold]
    same_tokens = form != "Moses tokens"
    parsed = [
        read_tree(tree)._replace(words=right.words if same_tokens else words)
        for tree, words, right in zip(annotator.parse(inputs), inputs, gold, strict=True)
    ]
    f1 = f"{bracket_f1(gold, parsed):.2f}" if any(right.spans for right in gold) else ""
    if not same_tokens:
        return [f1, "", ""]
    taggings = [tree.tags for tree in parsed], annotator.tag(inputs)
    return [f1, *(f"{tag_accuracy(gold, tags):.2f}" for tags in taggings)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="*.trees or *.tagged")
    parser.add_argument("--model", type=Path, default=ENGLISH_MODEL)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    options = parser.parse_args()
    annotator = EmbeddedAnnotator(options.model)
    print("| File | Input | F1 | Tags of `parse` | Tags of `tag` |\n|---|---|---|---|---|")
    for path in options.files:
        sentences = read_file(path)
        for form in options.forms:
            gold = [s for s in sentences if len(FORMS[form](s)) <= annotator.max_words]
            cells = [f"{path.parent.name}/{path.name}", form, *figures(annotator, gold, form)]
            if len(gold) < len(sentences):
                cells[0] += f", less {len(sentences) - len(gold)} too long"
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
