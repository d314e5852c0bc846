"""The main job: English in, English in the target language's word order out."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, get_args

from moses_reorder import __version__, plugins
from moses_reorder.analysis import SOURCES, Analysed, Analyser, Source
from moses_reorder.errors import UsageError, unknown_name
from moses_reorder.files import Path
from moses_reorder.formats import brackets, nltk_objects, tagged, trees
from moses_reorder.formats.escapes import restore_brackets
from moses_reorder.formats.indented import join_indented_trees
from moses_reorder.formats.sentence import Sentence
from moses_reorder.options import positive_integer
from moses_reorder.rules.options import add_rule_options
from moses_reorder.rules.pack import Observer, Pack
from moses_reorder.rules.passes import Conditions, Level
from moses_reorder.rules.reader import load_pack
from moses_reorder.stream import Batch, LineFilter, Notes, lines_numbered, map_lines, number_batches

if TYPE_CHECKING:
    from nltk import Tree

Target = Literal["tokens", "tagged", "tree", "xml", "order"]
TARGETS: tuple[Target, ...] = get_args(Target)

_LEVEL_OF_FORMAT: dict[str, Level] = {
    "tree": "tree",
    "xml": "tree",
    "tagged": "tags",
    "factored": "tags",
}
_WRITERS: dict[Target, Callable[[Sentence, str], str]] = {
    "tokens": Sentence.write_tokens,
    "tagged": Sentence.write_tagged,
    "tree": Sentence.write_tree,
    "xml": lambda sentence, tree: trees.write_xml_tree(f" {sentence.write_tree(tree)}"),
    "order": Sentence.write_order,
}
_OBJECTS_IN_A_BATCH = 1000


class Reorderer(LineFilter):
    """Reorder English towards another language, by a pack, a rule file or a Perl script.

    Examples:
      moses-reorder reorder --rules en-nso < corpus.en > reordered.en
      moses-reorder reorder --rules legacy.pl --from tree < corpus.trees > reordered.en
    """

    def __init__(
        self,
        rules: Path | Pack,
        *,
        source: Source = "text",
        target: Target = "tokens",
        enable: Iterable[str] = (),
        disable: Iterable[str] = (),
        script_input: Literal["tree", "tagged"] | None = None,
        tag_factor: int = 1,
        annotator: str | plugins.Annotator = plugins.DEFAULT_ANNOTATOR,
    ) -> None:
        for kind, name, names in (("input", source, SOURCES), ("output", target, TARGETS)):
            if name not in names:
                raise UsageError(unknown_name(f"{kind} format", name, names))
        self.pack = load_pack(rules).switch(enable, disable)
        self.source, self.target = source, target
        level = self._level(script_input)
        if self.pack.script and target in ("tree", "xml"):
            raise UsageError(f"a Perl script prints words, so there is no tree for --to {target}")
        if self.pack.has_perl and level == "tree":
            from moses_reorder.rules.perl import refuse_function_tags

            refuse_function_tags(self.pack)
        self.keeps_state = self.pack.keeps_state
        self._conditions = Conditions(level, target == "order" or source == "factored")
        self._analyser = Analyser(
            source,
            needs_trees=level == "tree",
            labels=self.pack.labels,
            tag_factor=tag_factor,
            annotator=annotator,
        )

    def _level(self, script_input: str | None) -> Level:
        own, asked = self.pack.level, _LEVEL_OF_FORMAT.get(script_input or "")
        if own == "text":
            raise UsageError(f"{self.pack.name} is for plain text: run it with 'rewrite'")
        if own and asked and own != asked:
            raise UsageError(f"{self.pack.name} is for {own}, which --script-input contradicts")
        level = own or asked or _LEVEL_OF_FORMAT.get(self.source)
        if level is None and self.pack.has_perl:
            problem = f"the Perl in {self.pack.name} may read trees or tagged words"
            raise UsageError(f"{problem}: say which with --script-input tree or tagged")
        return level or "tags"

    @property
    def signature(self) -> str:
        """A string that changes whenever the output might."""
        model = self._analyser.annotator.signature
        return f"version:{__version__}|pack:{self.pack.name}|rules:{self.pack.digest}|model:{model}"

    def records(self, batches: Iterable[Batch]) -> Iterable[Batch]:
        return join_indented_trees(batches) if self.source == "tree" else batches

    def process(self, lines: list[str], notes: Notes) -> list[str]:
        needs_identity = self.pack.has_perl or self.target == "order"
        analysed = self._analyser.analyse(lines, needs_identity=needs_identity)
        results = self._rewrite(analysed, notes, self._conditions)
        sentences = analysed.sentences
        written = results if len(sentences) == len(lines) else self._write_plainly(results)
        write = _WRITERS[self.target]
        with lines_numbered([index + 1 for index in sentences]):
            rewritten = map_lines(lambda i: write(sentences[i], results[i]), sentences)
        for index, line in zip(sentences, rewritten, strict=True):
            written[index] = line
        return written

    def _write_plainly(self, results: list[str]) -> list[str]:
        if self.target == "tokens":
            from moses_reorder.formats.bulk import words_of

            return restore_brackets(words_of(results)).split("\n")
        if self.target == "tree":
            return [tree[1:] for tree in results]
        write = tagged.write_tagged if self.target == "tagged" else trees.write_xml_tree
        return list(map(write, results))

    def _rewrite(
        self,
        analysed: Analysed,
        notes: Notes,
        conditions: Conditions,
        observer: Observer | None = None,
    ) -> list[str]:
        eligible = self._eligible(analysed, notes)
        results = self.pack.apply(eligible, conditions, observer)
        rows = zip(analysed.trees, eligible, results, strict=True)
        return [result if given else original for original, given, result in rows]

    def _eligible(self, analysed: Analysed, notes: Notes) -> list[str]:
        """The trees, with an empty one for each that must keep its order."""
        too_large = brackets.too_large(analysed.trees) if self.pack.steps else []
        excuses = dict.fromkeys(too_large, f"over {brackets.MAX_NODES} words and phrases")
        excuses |= {i: s.excuse for i, s in analysed.sentences.items() if s.excuse}
        eligible = list(analysed.trees)
        for index, excuse in excuses.items():
            notes[f"lines kept in their own order ({excuse})"] += 1
            eligible[index] = ""
        return eligible

    def process_stream(self, batches: Iterator[list[str]], notes: Notes) -> Iterator[list[str]]:
        def questions() -> Iterator[tuple[tuple[Sentence, str | None], str]]:
            for lines, numbers in number_batches(batches):
                with lines_numbered(numbers):
                    analysed = self._analyser.analyse(lines, needs_identity=True)
                for index, tree in enumerate(self._eligible(analysed, notes)):
                    yield (analysed.sentences[index], None if tree else analysed.trees[index]), tree

        assert self.pack.script
        for (sentence, kept), result in self.pack.script.stream(questions(), self._conditions):
            yield [_WRITERS[self.target](sentence, result if kept is None else kept)]

    def observe(self, lines: list[str], notes: Notes, observer: Observer) -> Analysed:
        """Analyse a batch, and tell the observer of each change that a rule makes to it."""
        analysed = self._analyser.analyse(lines, needs_identity=True)
        self._rewrite(analysed, notes, self._exact_conditions(), observer)
        return analysed

    def _exact_conditions(self) -> Conditions:
        if self.keeps_state:
            raise UsageError(f"{self.pack.name} keeps state, so its words cannot be traced")
        return Conditions(self._conditions.level, exact_identity=True)

    def reorder_trees(self, sentences: Iterable[Tree]) -> Iterator[Tree]:
        """Reorder `nltk.Tree`s into new ones."""
        return self._objects(sentences, nltk_objects.read_tree, nltk_objects.write_tree)

    def reorder_tagged(
        self, sentences: Iterable[Sequence[tuple[str, str]]]
    ) -> Iterator[list[tuple[str, str]]]:
        """Reorder lists of (word, tag) pairs, as NLTK's taggers give them."""
        return self._objects(sentences, nltk_objects.read_tagged, nltk_objects.write_tagged)

    def _objects(
        self,
        objects: Iterable[Any],
        read: Callable[[Any], tuple[Sentence, list[str]]],
        write: Callable[[Sentence, list[str], str], Any],
    ) -> Iterator[Any]:
        remaining = iter(objects)
        while batch := list(map(read, islice(remaining, _OBJECTS_IN_A_BATCH))):
            for sentence, _ in batch:
                tagged.check_tag_set(sentence.tags, self.pack.labels)
            analysed = self._analyser.analyse_sentences([sentence for sentence, _ in batch])
            results = self._rewrite(analysed, Counter(), self._exact_conditions())
            yield from (write(*pair, result) for pair, result in zip(batch, results, strict=True))

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add_reordering_options(parser)
        parser.add_argument(
            "--to",
            dest="target",
            type=str.lower,
            choices=TARGETS,
            default="tokens",
            help="the output's format; 'order' is where each word came from (default: tokens)",
        )

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Reorderer:
        return cls(
            arguments.rules,
            source=arguments.source,
            target=getattr(arguments, "target", "tokens"),
            enable=arguments.enable,
            disable=arguments.disable,
            script_input=arguments.script_input,
            tag_factor=arguments.tag_factor,
            annotator=arguments.annotator,
        )


def add_reordering_options(parser: ArgumentParser) -> None:
    add_rule_options(parser)
    add_input_options(parser, SOURCES)
    parser.add_argument(
        "--script-input",
        type=str.lower,
        choices=("tree", "tagged"),
        help="what Perl rules read, where --from does not settle it",
    )
    parser.add_argument(
        "--tag-factor",
        type=positive_integer,
        default=1,
        metavar="N",
        help="under --from factored, the factor with the tag; the word is 0 (default: 1)",
    )


def add_input_options(parser: ArgumentParser, sources: Sequence[Source]) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        type=str.lower,
        choices=sources,
        default="text",
        help="the input's format (default: text)",
    )
    parser.add_argument(
        "--annotator",
        default=plugins.DEFAULT_ANNOTATOR,
        metavar="NAME",
        help="an installed tagger and parser (default: the embedded one)",
    )
