"""`tag` and `parse`: reordering's analysis, with no rules after it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Literal

from moses_reorder import plugins
from moses_reorder.analysis import Source
from moses_reorder.formats.penn import LABELS
from moses_reorder.reorder import Reorderer, add_input_options
from moses_reorder.rules.pack import Pack

_SOURCES: tuple[Source, ...] = ("text", "tokens")


class Tagger(Reorderer):
    """Tag English with Penn Treebank parts of speech, as word{TAG}.

    Example:
      echo 'Six men were arrested.' | moses-reorder tag
    """

    def __init__(
        self,
        *,
        source: Literal["text", "tokens"] = "text",
        annotator: str | plugins.Annotator = plugins.DEFAULT_ANNOTATOR,
    ) -> None:
        no_rules = Pack("tag", level="tags", labels=LABELS)
        super().__init__(no_rules, source=source, target="tagged", annotator=annotator)

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add_input_options(parser, _SOURCES)

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Tagger:
        return cls(source=arguments.source, annotator=arguments.annotator)


class Parser(Reorderer):
    """Parse English into Penn Treebank trees, one a line.

    Example:
      echo 'Cyprus will be a bridge.' | moses-reorder parse
    """

    def __init__(
        self,
        *,
        source: Literal["text", "tokens"] = "text",
        target: Literal["tree", "xml"] = "tree",
        annotator: str | plugins.Annotator = plugins.DEFAULT_ANNOTATOR,
    ) -> None:
        no_rules = Pack("parse", level="tree", labels=LABELS)
        super().__init__(no_rules, source=source, target=target, annotator=annotator)

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        add_input_options(parser, _SOURCES)
        parser.add_argument(
            "--to",
            dest="target",
            type=str.lower,
            choices=("tree", "xml"),
            default="tree",
            help="Penn brackets, or the XML of Moses's parser wrappers (default: tree)",
        )

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> Parser:
        return cls(source=arguments.source, target=arguments.target, annotator=arguments.annotator)
