"""Quote-like constructs: strings, patterns, replacements and the lists of `tr`."""

from __future__ import annotations

import unicodedata

from perl_compat.syntax.nodes import ABSENT, Node
from perl_compat.syntax.scanner import Quoted
from perl_compat.syntax.variables import Variables

_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b", "a": "\a", "e": "\x1b"}
_CASE_FUNCTIONS = {
    "U": "uc",
    "L": "lc",
    "F": "fc",
    "Q": "quotemeta",
    "u": "ucfirst",
    "l": "lcfirst",
}
_FLAGS = {"m": "imsxnpadulgco", "qr": "imsxnpadulo", "s": "imsxnpadulgcoer", "tr": "cdsr"}


class Quotes(Variables):
    @property
    def unicode_flag(self) -> str:
        return "u" * ("unicode_strings" in self.pragmas)

    def literal(self, raw: str, at: int) -> Node:
        if "utf8" not in self.pragmas or raw.isascii():
            return Node("string", at, text=raw)
        try:
            return Node("string", at, text=raw.encode("latin-1").decode(), flags="w")
        except UnicodeDecodeError:
            raise self.invalid("bytes that are not UTF-8, under use utf8", at) from None

    def single_quoted(self, quoted: Quoted) -> Node:
        return self.literal(quoted.unescaped("\\").text, quoted.at)

    def interpolated(self, quoted: Quoted, mode: str = "string", extended: bool = False) -> Node:
        """`mode` is `string`, `replacement` or `pattern`."""
        # One list of parts for each \U, \L or \Q that is still open.
        spans: list[tuple[str, list[Node]]] = [("", [])]
        in_class = False
        with self.inside(quoted):
            while self.ahead():
                at = self.at
                if found := self.match(r"\\L\\u|\\U\\l|\\[ULFQ]\\E|\\[ULFQEul]"):
                    for letter in reversed(found[0][1::2]) if found[0][3:] != "E" else "":
                        self._change_case(spans, letter)
                    continue
                if self._starts_variable(mode):
                    part = self.variable("pattern" if mode == "pattern" else "string")
                    if part.kind in ("array", "array_ref", "slice", "hash_slice"):
                        part = Node("builtin", at, self.named("$", '"', at), part, text="join")
                elif mode == "pattern":
                    piece = self._pattern_piece(extended, in_class)
                    in_class = piece == "[" or (in_class and piece != "]")
                    part = self.literal(piece, at)
                elif mode == "replacement" and (found := self.match(r"\\([1-9])(?!\d)")):
                    part = self.named("$", found[1], at)
                elif self.ahead() == "\\":
                    part = self._escape()
                else:
                    part = self.literal(self._read(r"(?s).[^\\$@]*"), at)
                spans[-1][1].append(part)
        while len(spans) > 1:
            self._close_span(spans)
        return _joined(spans[0][1], quoted.at)

    def _read(self, pattern: str) -> str:
        found = self.match(pattern)
        return found[0] if found else ""

    def _pattern_piece(self, extended: bool, in_class: bool) -> str:
        comment = "" if in_class else self._read(r"\(\?#[^)]*" + r"|#.*" * extended)
        return comment or self._read(r"(?s)\\[\x80-\xff]+|\\c?.|[\[\]]|.[^\\$@\[\]#(]*")

    def _starts_variable(self, mode: str) -> bool:
        if self.ahead() == "@":
            return bool(self.sees(r"@[\w:'{$]" if mode == "pattern" else r"@[\w:'{$+-]"))
        if self.ahead() != "$":
            return False
        if mode == "pattern":
            return bool(self.sees(r"\$[^()| \r\n\t]"))
        if not self.sees(r"\$\S"):
            raise self.refuse("a $ with no name directly after it; write \\$")
        return True

    def _change_case(self, spans: list[tuple[str, list[Node]]], letter: str) -> None:
        if letter == "E":
            while len(spans) > 1 and self._close_span(spans) in "ul":
                pass
            return
        while letter in "ULF" and any(opened in ("U", "L", "F") for opened, _ in spans):
            self._close_span(spans)
        spans.append((letter, []))

    def _close_span(self, spans: list[tuple[str, list[Node]]]) -> str:
        letter, parts = spans.pop()
        at, function = self.at, _CASE_FUNCTIONS[letter]
        call = Node("builtin", at, _joined(parts, at), text=function, flags=self.unicode_flag)
        spans[-1][1].append(call)
        return letter

    def _escape(self) -> Node:
        at = self.at
        self.position += 1
        if found := self.match(r"N\{\s*(?:U\+([0-9A-Fa-f]+)|([^}]*?))\s*\}"):
            if found[1]:
                return self._character(int(found[1], 16), at, wide=True)
            try:
                if found[2] != found[2].upper():
                    raise KeyError
                return Node("string", at, text=unicodedata.lookup(found[2]), flags="w")
            except KeyError:
                raise self.refuse(f"the character name \\N{{{found[2]}}}", at) from None
        if found := self.match(r"x\{\s*([0-9A-Fa-f]*)\s*\}|x(?!\{)([0-9A-Fa-f]{0,2})"):
            return self._character(int(found[1] or found[2] or "0", 16), at)
        if found := self.match(r"o\{\s*([0-7]+)\s*\}|([0-7]{1,3})"):
            return self._character(int(found[1] or found[2], 8), at)
        if found := self.match(r"c([ -z|-~])"):
            return self._character(ord(found[1].upper()) ^ 64, at)
        if self.sees("[Nxoc]"):
            raise self.refuse(f"this form of the escape \\{self.ahead()}", at)
        character = self._read(r"(?s)[\xc0-\xff][\x80-\xbf]*|.") or "\\"
        return self.literal(_ESCAPES.get(character, character), at)

    def _character(self, code: int, at: int, wide: bool = False) -> Node:
        if code > 0x10FFFF:
            raise self.refuse("a character above U+10FFFF", at)
        return Node("string", at, text=chr(code), flags="w" * (wide or code > 255))

    def _flags(self, operator: str) -> str:
        at = self.at
        flags = self._read("[cdsr]*" if operator == "tr" else "[A-Za-z]*")
        if unknown := [flag for flag in flags if flag not in _FLAGS[operator]]:
            raise self.invalid(f"unknown flag /{unknown[0]}", at + flags.index(unknown[0]))
        if flags.count("e") > 1:
            raise self.refuse("string eval (the flag /ee)", at)
        if operator == "tr" or set(flags) & set("adul"):
            return flags
        return flags + self.unicode_flag

    def _pattern(self, quoted: Quoted, flags: str) -> Node:
        if quoted.opener == quoted.closer:
            quoted = quoted.unescaped()
        if quoted.opener == "'":
            return self.literal(quoted.text, quoted.at)
        return self.interpolated(quoted, "pattern", "x" in flags)

    def _second_part(self, first: Quoted) -> Quoted:
        return self.quoted(first.opener if first.opener == first.closer else "")

    def pattern_operator(self, operator: str, at: int) -> Node:
        """`m//`, `qr//` or `s///`, after its name."""
        first = self.quoted()
        second = self._second_part(first) if operator == "s" else first
        flags = self._flags(operator)
        pattern = self._pattern(first, flags)
        if operator == "qr":
            return Node("regex", at, ABSENT, pattern, flags=flags)
        if operator == "m":
            if first.opener == "?":
                raise self.refuse("the match-once operator m??", at)
            return Node("match", at, self.topic(at), pattern, flags=flags)
        if "e" in flags:
            with self.inside(second.unescaped()), self.scope():
                replacement = Node("do", second.at, self.statements())
                if self.ahead():
                    raise self.unexpected("the end of the replacement")
        elif second.opener == "'":
            replacement = self.single_quoted(second)
        else:
            replacement = self.interpolated(second.unescaped(), "replacement")
        return Node("substitute", at, self.topic(at), pattern, replacement, flags=flags)

    def transliteration(self, at: int) -> Node:
        first = self.quoted()
        lists = self._ranges(first), self._ranges(self._second_part(first))
        return Node("transliterate", at, self.topic(at), *lists, flags=self._flags("tr"))

    def _ranges(self, quoted: Quoted) -> Node:
        """A string of the first and the last character of each range."""
        if quoted.opener == "'":
            text = self.single_quoted(quoted)
            return Node("string", text.at, text="".join(c * 2 for c in text.text), flags=text.flags)
        characters: list[tuple[str, bool]] = []
        flags = ""
        with self.inside(quoted.unescaped()):
            while self.ahead():
                escaped = self.ahead() == "\\"
                part = self._escape() if escaped else self.literal(self._read(r"[^\\]+"), self.at)
                characters += [(c, c == "-" and not escaped) for c in part.text]
                flags = flags or part.flags
        bounds, index = "", 0
        while index < len(characters):
            is_range = index + 2 < len(characters) and characters[index + 1][1]
            first, last = characters[index][0], characters[index + 2 * is_range][0]
            index += 3 if is_range else 1
            if first > last or (is_range and index + 1 < len(characters) and characters[index][1]):
                raise self.invalid(f"invalid range {first}-{last} in tr", quoted.at)
            bounds += first + last
        return Node("string", quoted.at, text=bounds, flags=flags)


def _joined(parts: list[Node], at: int) -> Node:
    merged: list[Node] = []
    for part in parts:
        if merged and part.kind == merged[-1].kind == "string":
            last = merged.pop()
            part = Node(
                "string", last.at, text=last.text + part.text, flags=last.flags or part.flags
            )
        merged.append(part)
    if len(merged) == 1 and merged[0].kind == "string":
        return merged[0]
    return Node("concat", at, *merged) if merged else Node("string", at)
