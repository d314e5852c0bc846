"""From the text of a Perl pattern to its tree."""

from __future__ import annotations

from perl_compat.patterns import tree
from perl_compat.patterns.accept import without_accept
from perl_compat.patterns.charsets import ANY, NOT_NEWLINE
from perl_compat.patterns.escapes import (
    read_bracketed_class,
    read_character_escape,
    read_class_escape,
)
from perl_compat.patterns.folding import join_texts
from perl_compat.patterns.properties import VERTICAL_SPACE
from perl_compat.patterns.scanner import Flags, Scanner, UnicodeRulesNeeded, refusal
from perl_compat.patterns.tree import Node, Pattern, Place

MAX_NESTING = 40
MAX_LENGTH = 1_000_000
_MAX_COUNT = 65534  # Perl's own limit

_COUNTS = r"\{[ \t]*(?=,?[ \t]*[0-9])([0-9]*)[ \t]*(?:(,)[ \t]*([0-9]*)[ \t]*)?\}"
_QUANTIFIER = rf"[*+?]|{_COUNTS}"
_SHORT_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
# Letters that need no thought, up to the last one, which a quantifier may follow.
_PLAIN_RUN = r"\w+(?=\w)"
_NAME = r"[^\W\d]\w*"
_CLOSERS = {"<": ">", "'": "'", "{": "}"}
_ANCHORS = {"A": Place.START, "z": Place.END, "Z": Place.END_OR_LAST_NEWLINE, "G": Place.POS}
_SPELT_OPENERS = {
    "pla": "?=",
    "positive_lookahead": "?=",
    "nla": "?!",
    "negative_lookahead": "?!",
    "plb": "?<=",
    "positive_lookbehind": "?<=",
    "nlb": "?<!",
    "negative_lookbehind": "?<!",
    "atomic": "?>",
}
_SCRIPT_RUNS = ("sr", "script_run", "asr", "atomic_script_run")
_VERBS = ("ACCEPT", "COMMIT", "F", "FAIL", "MARK", "PRUNE", "SKIP", "THEN")


def parse(pattern: str, flags: str, unicode: bool) -> Pattern:
    if len(pattern) > MAX_LENGTH:
        raise refusal(f"more than {MAX_LENGTH:,} characters", MAX_LENGTH + 1)
    try:
        return _Parser(pattern, flags, unicode or max(pattern, default="") > "\xff").parse()
    except UnicodeRulesNeeded:
        return _Parser(pattern, flags, True).parse()


class _Parser:
    def __init__(self, pattern: str, flags: str, unicode: bool) -> None:
        self.scanner = Scanner(pattern, unicode)
        self.scanner.set_flags(flags)
        self.groups_opened = 0
        self.depth = 0
        self.names: dict[str, tuple[int, ...]] = {}
        self.references: list[tuple[tree.Reference, int]] = []

    def parse(self) -> Pattern:
        root = tree.alternation(self._branches())
        if self.scanner.take(")"):
            raise self.scanner.invalid("unmatched )")
        for reference, position in self.references:
            target = reference.target
            if isinstance(target, str):
                reference.numbers = self.names.get(target, ())
            elif target <= self.groups_opened:
                reference.numbers = (target,)
            may_be_missing = isinstance(reference, tree.GroupIsSet) and isinstance(target, int)
            if not reference.numbers and not may_be_missing:
                raise self.scanner.invalid(f"reference to the missing group {target}", position)
        return Pattern(without_accept(root) if root.holds(tree.Accept) else root, self.names)

    def _branches(self, reset_numbers: bool = False) -> list[Node]:
        before = most = self.groups_opened
        branches = [self._sequence()]
        while self.scanner.take("|"):
            if reset_numbers:
                most, self.groups_opened = max(most, self.groups_opened), before
            branches.append(self._sequence())
        self.groups_opened = max(most, self.groups_opened)
        return branches

    def _sequence(self) -> Node:
        items: list[Node] = []
        self.scanner.skip_ignored()
        while self.scanner.peek() not in ("", "|", ")"):
            column = self.scanner.column(self.scanner.position)
            atom = self._atom()
            self.scanner.skip_ignored()
            if atom is not None:
                atom.column = column
                items += tree.parts(self._quantified(atom))
        return tree.sequence(join_texts(items))

    def _quantified(self, atom: Node) -> Node:
        scanner = self.scanner
        found = scanner.match(_QUANTIFIER)
        if not found:
            return atom
        least, most = _SHORT_COUNTS.get(found[0]) or self._counts(*found.groups(""))
        scanner.skip_ignored()
        if most is not None and least > most:
            return tree.Sequence([tree.Fail(), atom])
        if isinstance(atom, tree.Keep) and most is None:
            fault = (
                scanner.unsupported if scanner.text[: found.start()][-1] == ")" else scanner.invalid
            )
            raise fault("\\K repeated without limit")
        mode = scanner.match(r"[?+]")
        scanner.skip_ignored()
        if scanner.match(_QUANTIFIER):
            raise scanner.invalid("nested quantifiers")
        repeat = tree.Repeat(atom, least, most, lazy=bool(mode and mode[0] == "?"))
        node = tree.Atomic(repeat) if mode and mode[0] == "+" else repeat
        node.column = repeat.column = atom.column
        return node

    def _counts(self, least: str, comma: str, most: str) -> tuple[int, int | None]:
        for count in filter(None, (least, most)):
            if _number(count) > _MAX_COUNT or (count != "0" and count.startswith("0")):
                raise self.scanner.invalid(f"the invalid count {count} (at most {_MAX_COUNT})")
        if not comma:
            return int(least), int(least)
        return int(least or 0), int(most) if most else None

    def _atom(self) -> Node | None:
        """None for a change of flags."""
        scanner = self.scanner
        if run := scanner.match(_PLAIN_RUN):
            return tree.Text(run[0], scanner.folding)
        # Without /i, Perl takes even an escaped backslash and a letter for an escape.
        is_text = scanner.flags.ignore_case and scanner.sees(r"(?<=\\\\[A-Za-z])")
        if scanner.sees(r"(?<=\\[A-Za-z])\{") and not is_text:
            raise scanner.invalid("unescaped { after a letter's escape", scanner.position)
        character = scanner.next()
        multiline = scanner.flags.multiline
        match character:
            case "(":
                return self._parenthesis()
            case "[":
                return read_bracketed_class(scanner)
            case "\\":
                return self._escape()
            case ".":
                return tree.Chars(ANY if scanner.flags.dot_all else NOT_NEWLINE)
            case "^":
                return tree.Anchor(Place.LINE_START if multiline else Place.START)
            case "$":
                return tree.Anchor(Place.LINE_END if multiline else Place.END_OR_LAST_NEWLINE)
            case "*" | "+" | "?":
                raise scanner.invalid(f"the quantifier {character} follows nothing")
        return tree.Text(character, scanner.folding)

    def _escape(self) -> Node:
        scanner = self.scanner
        start = scanner.position - 1
        if scanner.peek() in _ANCHORS:
            return tree.Anchor(_ANCHORS[scanner.next()])
        if boundary := scanner.match(r"[bB]\{[ \t]*(?:gcb|g|lb|sb|wb)[ \t]*}"):
            raise scanner.unsupported(f"the boundary \\{boundary[0]}", start)
        if scanner.match(r"[bB]\{|C"):
            raise scanner.invalid(f"unknown escape {scanner.text[start : scanner.position]}", start)
        if boundary := scanner.match(r"[bB]"):
            return tree.Boundary(boundary[0] == "B", scanner.unicode_classes)
        if scanner.take("K"):
            return tree.Keep()
        if scanner.take("X"):
            return tree.Grapheme()
        if scanner.take("R"):
            return tree.LineBreak(tree.Alternation([tree.Text("\r\n"), tree.Chars(VERTICAL_SPACE)]))
        if scanner.match(rf"N(?:(?!\{{)|(?={_COUNTS}))"):
            scanner.skip_ignored()
            if scanner.peek() == "{" and not scanner.sees(_COUNTS):
                raise scanner.invalid("missing braces on \\N{}", start)
            return tree.Chars(NOT_NEWLINE)
        if chars := read_class_escape(scanner):
            return tree.Chars(chars)
        target = self._backreference_target(start)
        if target is not None:
            return self._refer(tree.Backreference(target, scanner.folding), start)
        text = read_character_escape(scanner)
        if max(text) > "\xff":
            scanner.need_unicode_rules(under_any_charset=True)
        return tree.Text(text, scanner.folding)

    def _backreference_target(self, start: int) -> int | str | None:
        scanner = self.scanner
        if digits := scanner.sees(r"[1-9][0-9]*"):
            number = _number(digits[0])
            if number > max(9, self.groups_opened) and digits[0][0] not in "89":
                return None  # an octal escape
            scanner.take(digits[0])
            return number
        if found := scanner.match(r"g(?:(-?[1-9][0-9]*)|\{[ \t]*(-?[1-9][0-9]*)[ \t]*})"):
            return self._absolute(found[1] or found[2], start)
        if found := scanner.match(r"k[<'{]|g\{"):
            return self._name(_CLOSERS[found[0][1]])
        if scanner.match(r"[gk]"):
            raise scanner.invalid("\\g or \\k names no group", start)
        return None

    def _absolute(self, written: str, start: int) -> int:
        number = _number(written.lstrip("+-"))
        if written[0] == "-" and number > self.groups_opened:
            raise self.scanner.invalid(f"reference to the missing group {written}", start)
        relative = {"+": self.groups_opened + number, "-": self.groups_opened + 1 - number}
        return relative.get(written[0], number)

    def _name(self, closer: str) -> str:
        blanks = r"[ \t]*" if closer == "}" else ""
        found = self.scanner.match(f"{blanks}({_NAME}){blanks}[{closer}]")
        if not found:
            raise self.scanner.invalid(f"expected a group's name and {closer}")
        return found[1]

    def _refer(self, reference: tree.Reference, start: int) -> Node:
        self.references.append((reference, start))
        return reference

    def _parenthesis(self) -> Node | None:
        scanner = self.scanner
        start = scanner.position - 1
        if opener := self._assertion_opener():
            body = self._body(start)
            if opener == "?>":
                return tree.Atomic(body)
            if body.holds(tree.Keep):
                raise scanner.invalid("\\K inside a lookaround", start)
            return tree.Look(body, behind="<" in opener, negated="!" in opener)
        if scanner.match(r"\?\??\{|\*\{"):
            raise scanner.unsupported("embedded code, (?{ })", start)
        if scanner.take("*"):
            return self._verb(start)
        if scanner.take("?"):
            return self._extension(start)
        return self._body(start) if scanner.flags.no_capture else self._group(start)

    def _assertion_opener(self) -> str | None:
        found = self.scanner.match(rf"\?(?:<?[=!]|>)|\*({'|'.join(_SPELT_OPENERS)}):")
        return _SPELT_OPENERS.get(found[1], found[0]) if found else None

    def _extension(self, start: int) -> Node | None:
        scanner = self.scanner
        if found := scanner.match(r"P?<|'"):
            return self._group(start, self._name(_CLOSERS[found[0][-1]]))
        if scanner.take("P="):
            return self._refer(tree.Backreference(self._name(")"), scanner.folding), start)
        if scanner.match(r"&|P>"):
            return self._refer(tree.Call(self._name(")")), start)
        if found := scanner.match(r"(?:[R0]|([+-]?[1-9][0-9]*))\)"):
            return self._refer(tree.Call(self._absolute(found[1] or "0", start)), start)
        if scanner.take("|"):
            branches = self._enclosed(start, reset_numbers=True)
            return tree.BranchReset(branches) if len(branches) > 1 else branches[0]
        if scanner.take("("):
            return self._conditional(start)
        if scanner.take("["):
            raise scanner.unsupported("the extended class (?[ ])", start)
        return self._flag_change(start)

    def _flag_change(self, start: int) -> Node | None:
        scanner = self.scanner
        found = scanner.match(r"(\^?)([a-z]*)(?:-([a-z]*))?([:)])")
        if not found or (found[1] and (found[3] is not None or "d" in found[2])):
            raise scanner.invalid("unknown or unfinished (?...)", start)
        outer = scanner.flags
        if found[1]:
            scanner.flags = Flags()
        useless = str.maketrans("", "", "ogc")  # Perl only warns of these
        scanner.set_flags(found[2].translate(useless), (found[3] or "").translate(useless))
        if found[4] == ")":
            return None
        body = self._body(start)
        scanner.flags = outer
        return body

    def _verb(self, start: int) -> Node:
        name, colon, _ = self.scanner.until(")", "(*").partition(":")
        if name in _SCRIPT_RUNS and colon:
            raise self.scanner.unsupported("a script run", start)
        if name not in _VERBS and (name or not colon):
            raise self.scanner.invalid(f"unknown verb (*{name})", start)
        if name in ("F", "FAIL"):
            return tree.Fail()
        if name == "ACCEPT":
            return tree.Accept()
        if name == "THEN" and "|" not in self.scanner.text:  # it has no next branch to go to
            name = "PRUNE"
        if name in ("PRUNE", "SKIP") and not colon:
            return tree.Verb(name)
        raise self.scanner.unsupported(f"the verb (*{name}{colon and ':NAME'})", start)

    def _conditional(self, start: int) -> Node:
        scanner = self.scanner
        if scanner.take("DEFINE)"):
            body, *others = self._enclosed(start)
            if others:
                raise scanner.invalid("(?(DEFINE)...) with branches", start)
            return tree.Definitions(body)
        test = self._condition(start)
        yes, *others = self._enclosed(start, restore_flags=False)
        if len(others) > 1:
            raise scanner.invalid("a condition with more than two branches", start)
        return tree.Conditional(test, yes, tree.sequence(others))

    def _condition(self, start: int) -> tree.Look | tree.GroupIsSet:
        scanner = self.scanner
        if scanner.sees(rf"R(?:[0-9]*|&{_NAME})\)"):
            raise scanner.unsupported("the recursion test (?(R)...)", start)
        if scanner.sees(r"\?(?:<?[=!]|\{)|\*[pn]"):
            look = self._parenthesis()
            if isinstance(look, tree.Look):
                look.column = scanner.column(start)
                return look
        elif found := scanner.match(rf"(?:([1-9][0-9]*)|<({_NAME})>|'({_NAME})')\)"):
            test = tree.GroupIsSet(_number(found[1]) if found[1] else found[2] or found[3])
            test.column = scanner.column(start)
            self._refer(test, start)
            return test
        raise scanner.invalid("unknown condition in (?(...)...)", start)

    def _group(self, start: int, name: str | None = None) -> Node:
        self.groups_opened = number = self.groups_opened + 1
        if name is not None and number not in self.names.get(name, ()):
            self.names[name] = (*self.names.get(name, ()), number)
        return tree.Group(self._body(start), number)

    def _body(self, start: int) -> Node:
        return tree.alternation(self._enclosed(start))

    def _enclosed(
        self, start: int, reset_numbers: bool = False, restore_flags: bool = True
    ) -> list[Node]:
        """The branches up to the `)` that closes the `(` at `start`."""
        scanner = self.scanner
        if self.depth == MAX_NESTING:
            raise scanner.unsupported(f"groups nested more than {MAX_NESTING} deep", start)
        outer = scanner.flags
        self.depth += 1
        branches = self._branches(reset_numbers)
        self.depth -= 1
        if restore_flags:
            scanner.flags = outer
        if not scanner.take(")"):
            raise scanner.invalid("unmatched (", start)
        return branches


def _number(digits: str) -> int:
    """Longer numbers are all too large, and Python will not read a very long one."""
    return int(digits[:12])
