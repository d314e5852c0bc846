"""From the tree of a pattern to source for `regex`, or for `re` where that can run it."""

from __future__ import annotations

import re
from unicodedata import combining

from perl_compat.patterns import tree
from perl_compat.patterns.charsets import (
    ANY,
    LAST_CODE_POINT,
    NOT_NEWLINE,
    CharSet,
    Property,
    Ranges,
    complement,
)
from perl_compat.patterns.folding import spell_out
from perl_compat.patterns.measure import Measures
from perl_compat.patterns.properties import ASCII_CLASSES, UNICODE_SPACE
from perl_compat.patterns.scanner import refusal
from perl_compat.patterns.tree import Folding, Node, Pattern, Place

_ANCHORS = {
    Place.START: "^",
    Place.LINE_START: r"(?:^|(?<=\n)(?!\Z))",  # not after a final newline, unlike Python's
    Place.END: r"\Z",
    Place.END_OR_LAST_NEWLINE: "$",
    Place.LINE_END: "(?m:$)",
    Place.POS: r"\G",
}
_CONTROLS = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f"}
_SPECIAL = frozenset("\\.^$*+?{}[]()|")
_SPECIAL_IN_CLASS = frozenset("\\^-[]&|~")
_QUANTIFIERS = {(0, None): "*", (1, None): "+", (0, 1): "?"}
_ASCII_ESCAPES = {"digit": r"\d", "space": r"\s", "word": r"\w"}
_WORD = "[0-9A-Z_a-z]"
_ASCII_BOUNDARY = f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))"
_SINGLE_ITEMS = (tree.Chars, tree.Group, tree.Alternation, tree.Atomic)
_FEW_RANGES = 4
_NEVER = "(?!)"
# Unicode 14's cluster. The \X of `regex` also joins Indic conjuncts, as later versions do.
_GRAPHEME = re.sub(
    r"<(\w+)>",
    r"\\p{GCB=\1}",
    r"(?>\r\n|[<Control>\r\n]|<Prepend>*"
    r"(?:<L>*(?:<V>+|<LV><V>*|<LVT>)<T>*|<L>+|<T>+|(?=<RI>)(?<=(?<!<RI>)(?:<RI><RI>)*)<RI><RI>"
    r"|(?:\p{ExtPict}|(?<=\p{ExtPict}<Extend>*))(?:<Extend>*<ZWJ>\p{ExtPict})+|[^<Control>\r\n])"
    r"[<Extend><ZWJ><SpacingMark>]*)",
)


def write(pattern: Pattern, for_stdlib: bool = False) -> str:
    return _Writer(pattern, for_stdlib).source()


class _Writer:
    def __init__(self, pattern: Pattern, for_stdlib: bool) -> None:
        self.pattern = pattern
        self.measures = Measures(pattern)
        self.version_1 = any(map(_refers_to_itself, pattern.nodes))
        self.verbs = 0
        self.uses_ascii_flag = False
        # The ASCII flag holds for a whole pattern, so it serves only if nothing needs Unicode.
        self.ascii = not any(map(_needs_unicode, pattern.nodes))
        named = {ASCII_CLASSES[name]: escape for name, escape in _ASCII_ESCAPES.items()}
        if not self.ascii:
            named = {} if for_stdlib else {UNICODE_SPACE: r"\s"}
        self.escapes = named | {chars.inverse(): escape.upper() for chars, escape in named.items()}
        if for_stdlib:  # its bitmaps are quicker than its named classes
            self.escapes = {}

    def source(self) -> str:
        body = self._bare(self.pattern.root)
        flags = "a" * (self.ascii and self.uses_ascii_flag) + "V1" * self.version_1
        return f"(?{flags}){body}" if flags else body

    def _bare(self, node: Node) -> str:
        """Source for a place where `|` needs no parentheses."""
        if type(node) is tree.Alternation:
            return "|".join(map(self._bare, node.items))
        return self._write(node)

    def _write(self, node: Node) -> str:
        match node:
            case tree.Text() if node.folding is not Folding.NONE:
                return self._write(spell_out(node))
            case tree.Text():
                return "".join(_escaped(character, _SPECIAL) for character in node.text)
            case tree.Chars():
                return self._chars(node.chars)
            case tree.Sequence():
                return "".join(map(self._item, node.items, [*node.items[1:], None]))
            case tree.BranchReset():
                return f"(?|{'|'.join(map(self._write, node.items))})"
            case tree.Alternation():
                return f"(?:{self._bare(node)})"
            case tree.Group():
                return f"({self._bare(node.body)})"
            case tree.Repeat():
                return self._repeat(node)
            case tree.Atomic():
                return f"(?>{self._bare(node.body)})"
            case tree.Look():
                return self._look(node, node.negated)
            case tree.Anchor():
                return _ANCHORS[node.place]
            case tree.Boundary():
                return self._boundary(node)
            case tree.Backreference():
                return self._backreference(node)
            case tree.Conditional():
                return self._conditional(node)
            case tree.Call():
                return f"(?{node.numbers[0] or 'R'})"
            case tree.Definitions():
                return f"(?(DEFINE){self._write(node.body)})"
            case tree.Verb():
                return self._verb(node)
        return {tree.Keep: r"\K", tree.Grapheme: _GRAPHEME, tree.Fail: _NEVER}[type(node)]

    def _item(self, node: Node, following: Node | None) -> str:
        is_line_start = isinstance(node, tree.Anchor) and node.place is Place.LINE_START
        if is_line_start and following and not self.measures.nullable(following):
            return "(?m:^)"
        return self._write(node)

    def _repeat(self, node: tree.Repeat) -> str:
        body = self._write(node.body)
        is_letter = isinstance(node.body, tree.Text) and len(body.removeprefix("\\")) == 1
        if not is_letter and not isinstance(node.body, _SINGLE_ITEMS):
            body = f"(?:{body})"
        most = "" if node.most is None else node.most
        counts = f"{{{most}}}" if node.least == most else f"{{{node.least},{most}}}"
        return body + _QUANTIFIERS.get((node.least, node.most), counts) + "?" * node.lazy

    def _verb(self, node: tree.Verb) -> str:
        # `regex` would hoist like verbs out of their branches, so each gets its own no-op.
        self.verbs += 1
        return f"(?!{_NEVER}{self.verbs})(*{node.name})"

    def _look(self, node: tree.Look, negated: bool) -> str:
        return f"(?{'<' * node.behind}{'!' if negated else '='}{self._bare(node.body)})"

    def _boundary(self, node: tree.Boundary) -> str:
        if not node.unicode and not self.ascii:
            return f"(?!{_ASCII_BOUNDARY})" if node.negated else _ASCII_BOUNDARY
        self.uses_ascii_flag = True
        return r"\B" if node.negated else r"\b"

    def _backreference(self, node: tree.Backreference) -> str:
        *earlier, last = node.numbers
        source = rf"\g<{last}>"
        for number in reversed(earlier):  # a shared name means the first such group that is set
            source = rf"(?({number})\g<{number}>|{source})"
        if node.folding is Folding.NONE:
            return source
        if node.folding is Folding.UNICODE:
            return f"(?fi:{source})"
        if node.folding is Folding.SEPARATE or not self.ascii:
            raise refusal("a backreference under /i with both ASCII and Unicode rules", node.column)
        self.uses_ascii_flag = True
        return f"(?i:{source})"

    def _conditional(self, node: tree.Conditional) -> str:
        yes, no = self._write(node.yes), self._write(node.no)
        if isinstance(node.test, tree.Look):
            holds = self._look(node.test, node.test.negated)
            return f"(?:{holds}{yes}|{self._look(node.test, not node.test.negated)}{no})"
        if len(node.test.numbers) == 1:
            return f"(?({node.test.numbers[0]}){yes}|{no})"
        none_set = "".join(f"(?({number}){_NEVER})" for number in node.test.numbers)
        return f"(?:(?!{none_set}){yes}|{none_set}{no})"

    def _chars(self, chars: CharSet) -> str:
        if chars in self.escapes:
            self.uses_ascii_flag = True
            return self.escapes[chars]
        if chars == NOT_NEWLINE:
            return "."
        if chars == ANY:
            return "(?s:.)"
        if not chars.ranges and not chars.members:
            return f"(?:{_NEVER})"
        if not chars.ranges and not chars.negated and len(chars.members) == 1:
            return self._member(chars.members[0])
        return self._set(chars)

    def _set(self, chars: CharSet) -> str:
        if not chars.members and chars.ranges[-1][1] == LAST_CODE_POINT and chars != ANY:
            return f"[^{_ranges(complement(chars.ranges))}]"
        members = "".join(map(self._member, chars.members))
        return f"[{'^' * chars.negated}{members}{_ranges(chars.ranges)}]"

    def _member(self, member: Property | CharSet) -> str:
        if isinstance(member, Property) and not member.removed:
            return member.escape
        self.version_1 = True
        if isinstance(member, CharSet):
            return self._set(member)
        removed = _ranges(member.removed)
        if len(member.removed) > _FEW_RANGES:  # ranges are tried in turn, so rule most out first
            removed = f"{_ranges(((member.removed[0][0], LAST_CODE_POINT),))}&&[{removed}]"
        return f"[{member.escape}--[{removed}]]"


def _refers_to_itself(node: Node) -> bool:
    return isinstance(node, tree.Group) and node.number in tree.groups_tested(node.walk())


def _needs_unicode(node: Node) -> bool:
    match node:
        case tree.Chars():
            return bool(node.chars.members) or node.chars in (UNICODE_SPACE, _NOT_SPACE)
        case tree.Boundary():
            return node.unicode
        case tree.Backreference():
            return node.folding is Folding.UNICODE
    return isinstance(node, tree.Grapheme)


_NOT_SPACE = UNICODE_SPACE.inverse()


def _ranges(ranges: Ranges) -> str:
    def spelt(first: int, last: int) -> str:
        ends = [_escaped(chr(code), _SPECIAL_IN_CLASS) for code in sorted({first, last})]
        return ("-" if last - first > 1 else "").join(ends)

    return "".join(spelt(first, last) for first, last in ranges)


def _escaped(character: str, special: frozenset[str]) -> str:
    if character in special:
        return "\\" + character
    if character.isprintable() and not combining(character):
        return character
    code = ord(character)
    if code <= 0xFF:
        return _CONTROLS.get(character, f"\\x{code:02x}")
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
