"""Rule files, read line by line into a pack."""

from __future__ import annotations

import os.path
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from moses_reorder import plugins
from moses_reorder.errors import UsageError, unknown_name
from moses_reorder.files import Path, read_lines
from moses_reorder.formats.penn import LABELS, PHRASES, ROOT
from moses_reorder.rules import syntax as s
from moses_reorder.rules.pack import MAX_ROUNDS, Example, Pack, Repeat, Rule, Step
from moses_reorder.rules.parser import NodeClass, Parser
from moses_reorder.rules.passes import Level, Pass, RegexPass

FORMAT = 1
MAX_INCLUDE_DEPTH = 20

_T = TypeVar("_T")

_KEYWORD = re.compile(
    r"""\s*(?: (format|input|include|labels|class|rule|repeat|end|enable|disable)(?=\s|$)
             | (off|regroups)(?=\s|$)
             | (inside|outside|example)\s*:(?=\s|$) )\s*""",
    re.VERBOSE | re.IGNORECASE,
)
_PERL_OPERATOR = re.compile(r"\s*(?:\$_\s*=~\s*)?(?:s|tr|y)(?![\w\s:-])")
_PERL_SUFFIXES = (".pl", ".perl")
_NAME = re.compile(r"\w+(?:[-.]\w+)*")
_LEVELS: dict[str, Level] = {"tree": "tree", "tags": "tags", "tagged": "tags", "text": "text"}


def locate(name: Path, folder: str = "") -> str:
    """The file of an installed pack, or else the file of that name."""
    packs = plugins.names("pack")
    if isinstance(name, str) and name.lower() in packs:
        package = plugins.load("pack", name.lower())
        return os.path.join(os.path.dirname(package.__file__), f"{name.lower()}.rules")
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        raise UsageError(f"no file '{path}', and {unknown_name('pack', str(name), packs)}")
    return path


def load_pack(name: Path | Pack) -> Pack:
    """Read an installed pack by its name, or a rule file or a Perl script by its path."""
    if isinstance(name, Pack):
        return name
    path = locate(name)
    lines = list(read_lines(path))
    if not any(map(str.strip, lines)):
        raise UsageError(f"the rule file '{path}' is empty")
    if path.lower().endswith(_PERL_SUFFIXES) or (lines and re.match("#!.*perl", lines[0])):
        from moses_reorder.rules.perl import script_pack

        return script_pack(path, "\n".join([*lines, ""]))
    return parse_pack(lines, os.fspath(name), os.path.dirname(path))


def parse_pack(lines: Sequence[str], name: str = "<rules>", folder: str = "") -> Pack:
    """Read the lines of a rule file. Files that it includes are looked for in the folder."""
    reader = _Reader()
    comment, examples = reader.read(lines, name, folder)
    return Pack(
        name,
        tuple(reader.steps),
        reader.level(),
        frozenset(reader.labels),
        tuple(examples),
        comment,
        reader.sources,
    )


@dataclass
class _Draft:
    """A rule whose lines are still being read."""

    rule: Rule
    indent: int
    passes: list[Pass | s.Rewrite] = field(default_factory=list)
    inside: list[s.Test] = field(default_factory=list)
    outside: list[s.Test] = field(default_factory=list)
    repeat: Repeat | None = None


class _Reader:
    """What a file shares with those it includes."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.labels = set(LABELS)
        self.classes: dict[str, NodeClass] = {}
        self.sources: dict[str, str] = {}
        self.open_files: list[str] = []
        self.rule_lines: dict[str, s.Line] = {}
        self.declared_level: Level | None = None
        self.labels_used: dict[str, tuple[s.Line, int]] = {}
        self.labels_made = {ROOT}
        self.looks_into_phrases = False

    def read(self, lines: Sequence[str], name: str, folder: str) -> tuple[str, list[Example]]:
        self.sources[name] = "\n".join(lines)
        self.open_files.append(os.path.realpath(os.path.join(folder, os.path.basename(name))))
        file = _File(self, folder)
        for number, text in enumerate(lines, 1):
            file.read_line(s.Line(name, number, text))
        file.finish()
        self.open_files.pop()
        comment = lines[0].lstrip("# ") if lines and lines[0].startswith("#") else ""
        return comment, file.examples

    def level(self) -> Level | None:
        phrases = [label for label in self.labels_used if label in PHRASES - self.labels_made]
        impossible = {"tags": phrases, "text": [x for x in self.labels_used if x != ROOT]}
        for label in impossible.get(self.declared_level or "", []):
            line, offset = self.labels_used[label]
            raise line.error(f"{label} never occurs under 'input {self.declared_level}'", offset)
        if self.declared_level:
            return self.declared_level
        if self.looks_into_phrases or any(label in PHRASES - {ROOT} for label in self.labels_used):
            return "tree"
        return "tags" if self.labels_used else None


class _File:
    def __init__(self, reader: _Reader, folder: str) -> None:
        self._reader, self._folder = reader, folder
        self._draft: _Draft | None = None
        self._group: tuple[s.Line, Repeat] | None = None
        self._own_classes: set[str] = set()
        self.examples: list[Example] = []

    def read_line(self, line: s.Line) -> None:
        content = line.text.strip()
        if not content or content.startswith("#"):
            return
        found = _KEYWORD.match(line.text)
        keyword = found[found.lastindex or 0].lower() if found else ""
        offset = found.end() if found else 0
        handlers: dict[str, Callable[[s.Line, int], None]] = {
            "format": self._format,
            "input": self._input,
            "include": self._include,
            "labels": self._labels,
            "class": self._class,
            "rule": self._rule,
            "end": self._end,
            "enable": lambda line, offset: self._switch(line, offset, True),
            "disable": lambda line, offset: self._switch(line, offset, False),
        }
        if keyword in handlers or self._stands_after_rule(keyword, line):
            self._finish_rule()
        if keyword in handlers:
            handlers[keyword](line, offset)
        elif self._draft:
            self._rule_line(self._draft, keyword, line, offset)
        elif keyword == "example":
            self.examples.append(_example(line, offset))
        elif keyword == "repeat":
            self._start_group(line, offset)
        elif _PERL_OPERATOR.match(line.text):
            name = f"{os.path.basename(line.file).lower()}:{line.number}"
            self._draft = _Draft(Rule(name, line, ()), 0, [_perl_pass(line)])
            self._finish_rule()
        else:
            raise line.error("expected 'rule NAME' before this, or a Perl s/// or tr/// line")

    def _stands_after_rule(self, keyword: str, line: s.Line) -> bool:
        """A rule's lines need no indent, except those that also mean something outside it."""
        if not (self._draft and self._draft.passes) or _indent(line) > self._draft.indent:
            return False
        return keyword in ("repeat", "example") or _PERL_OPERATOR.match(line.text) is not None

    def finish(self) -> None:
        self._finish_rule()
        if self._group:
            raise self._group[0].error("this 'repeat' has no 'end'; indent it to repeat one rule")

    def _format(self, line: s.Line, offset: int) -> None:
        if _argument(line, offset) != str(FORMAT):
            raise line.error(f"this release reads rule files of format {FORMAT}", offset)

    def _input(self, line: s.Line, offset: int) -> None:
        level = _LEVELS.get(_argument(line, offset).lower())
        if level is None:
            raise line.error("expected tree, tags or text", offset)
        if self._reader.declared_level not in (None, level):
            problem = f"the pack's other rules are for {self._reader.declared_level}"
            raise line.error(f"{problem}; run the two one after the other with 'chain'", offset)
        self._reader.declared_level = level

    def _include(self, line: s.Line, offset: int) -> None:
        name = _argument(line, offset).strip('"')
        try:
            path = locate(name, self._folder)
        except UsageError as error:
            raise line.error(str(error), offset) from None
        if self._group:
            raise line.error("'include' cannot stand between 'repeat' and 'end'")
        if os.path.realpath(path) in self._reader.open_files or not os.path.isfile(path):
            raise line.error(f"'{name}' is not a file, or includes this file in turn", offset)
        if len(self._reader.open_files) > MAX_INCLUDE_DEPTH:
            raise line.error(f"files include each other more than {MAX_INCLUDE_DEPTH} deep")
        shown = name if name.lower() in plugins.names("pack") else os.path.normpath(path)
        if shown not in self._reader.sources:
            own = {name: self._reader.classes[name] for name in self._own_classes}
            self._reader.read(list(read_lines(path)), shown, os.path.dirname(path))
            self._reader.classes.update(own)

    def _labels(self, line: s.Line, offset: int) -> None:
        labels = _argument(line, offset).upper().split()
        if not all(re.fullmatch(r"\w[\w$]*", label) for label in labels):
            raise line.error("expected labels of letters and digits, such as NOUN VERB", offset)
        self._reader.labels.update(labels)

    def _class(self, line: s.Line, offset: int) -> None:
        found = re.compile(r"@?([\w-]+)\s*=").match(line.text, offset)
        if not found:
            raise line.error("expected a name and =, as in: class noun = NN NNS", offset)
        if found[1].lower() in self._own_classes:
            raise line.error(f"there is a class '{found[1]}' already", offset)
        self._own_classes.add(found[1].lower())
        self._reader.classes[found[1].lower()] = self._parse(line, found.end(), Parser.node_class)

    def _switch(self, line: s.Line, offset: int, enabled: bool) -> None:
        names = _argument(line, offset).split()
        try:
            pack = Pack(line.file, tuple(self._reader.steps))
            pack = pack.switch(enable=names) if enabled else pack.switch(disable=names)
        except UsageError as error:
            raise line.error(str(error), offset) from None
        self._reader.steps[:] = pack.steps

    def _rule(self, line: s.Line, offset: int) -> None:
        name = _argument(line, offset).lower().removesuffix(":")
        if not _NAME.fullmatch(name):
            raise line.error("expected one name, such as modal-object", offset)
        if earlier := self._reader.rule_lines.get(name):
            raise line.error(f"'{name}' is taken, at {earlier.file}:{earlier.number}", offset)
        self._reader.rule_lines[name] = line
        comment = line.text[offset:].partition("#")[2].strip()
        self._draft = _Draft(Rule(name, line, (), comment), _indent(line))

    def _rule_line(self, draft: _Draft, keyword: str, line: s.Line, offset: int) -> None:
        if keyword == "off":
            _no_argument(line, offset)
            draft.rule = replace(draft.rule, enabled=False)
        elif keyword == "regroups":
            _no_argument(line, offset)
            draft.rule = replace(draft.rule, regroups=True)
        elif keyword == "repeat":
            if self._group:
                raise line.error("this rule repeats already, with its group")
            draft.repeat = _repeat(line, offset)
        elif keyword == "example":
            draft.rule = replace(
                draft.rule, examples=(*draft.rule.examples, _example(line, offset))
            )
        elif keyword:
            scope = draft.inside if keyword == "inside" else draft.outside
            scope += self._parse(line, offset, Parser.tests)
        elif _PERL_OPERATOR.match(line.text):
            draft.passes.append(_perl_pass(line))
        else:
            draft.passes.append(self._parse(line, 0, Parser.rewrite))

    def _parse(self, line: s.Line, offset: int, read: Callable[[Parser], _T]) -> _T:
        parser = Parser(line, offset, self._reader.labels, self._reader.classes)
        result = read(parser)
        for label, place in parser.labels_used.items():
            self._reader.labels_used.setdefault(label, (line, place))
        self._reader.labels_made |= parser.labels_made
        self._reader.looks_into_phrases |= parser.looks_into_phrases
        return result

    def _finish_rule(self) -> None:
        draft, self._draft = self._draft, None
        if draft is None:
            return
        if not draft.passes:
            raise draft.rule.line.error("this rule has no 'PATTERN => REPLACEMENT' line")
        if (draft.inside or draft.outside) and not all(
            isinstance(p, s.Rewrite) for p in draft.passes
        ):
            raise draft.rule.line.error("'inside' and 'outside' do not apply to Perl lines")
        passes = [
            RegexPass(each, draft.inside, draft.outside) if isinstance(each, s.Rewrite) else each
            for each in draft.passes
        ]
        rule = replace(draft.rule, passes=tuple(passes))
        if self._group:
            line, group = self._group
            self._group = line, replace(group, rules=(*group.rules, rule))
        else:
            self._reader.steps.append(
                replace(draft.repeat, rules=(rule,)) if draft.repeat else rule
            )

    def _start_group(self, line: s.Line, offset: int) -> None:
        if self._group:
            raise line.error(f"the 'repeat' on line {self._group[0].number} needs its 'end' first")
        self._group = line, _repeat(line, offset)

    def _end(self, line: s.Line, offset: int) -> None:
        _no_argument(line, offset)
        if not self._group:
            raise line.error("there is no 'repeat' to end")
        self._reader.steps.append(self._group[1])
        self._group = None


def _indent(line: s.Line) -> int:
    text = line.text.expandtabs(4)
    return len(text) - len(text.lstrip())


def _argument(line: s.Line, offset: int) -> str:
    return re.split(r"(?:^|\s)#", line.text[offset:])[0].strip()


def _no_argument(line: s.Line, offset: int) -> None:
    if _argument(line, offset):
        raise line.error("expected the end of the line", offset)


def _repeat(line: s.Line, offset: int) -> Repeat:
    times = _argument(line, offset)
    if times and not (re.fullmatch(r"[0-9]{1,4}", times) and 1 <= int(times) <= MAX_ROUNDS):
        raise line.error(f"expected nothing, or a number from 1 to {MAX_ROUNDS}", offset)
    return Repeat((), int(times) if times else None)


def _example(line: s.Line, offset: int) -> Example:
    before, arrow, after = line.text[offset:].partition("=>")
    if not arrow or not before.strip():
        raise line.error("expected a sentence, =>, and what it should become", offset)
    return Example(line, before.strip(), after.strip())


def _perl_pass(line: s.Line) -> Pass:
    from moses_reorder.rules.perl import SubstitutionPass

    return SubstitutionPass(line)
