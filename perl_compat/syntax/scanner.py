"""The place in the source, and what Perl skips there: white space, comments and POD."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from perl_compat.errors import PerlSyntaxError, UnsupportedError
from perl_compat.syntax.nodes import Node
from perl_compat.syntax.source import Source, readable

MAX_NESTING = 60
NAME = r"[A-Za-z_]\w*(?:::\w+)*"
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


_SPACE = _compiled(r"[ \t\r\f\v]*")
_WORD = _compiled(NAME)


class Quoted:
    """The inside of a quote-like construct."""

    def __init__(self, text: str, at: int, opener: str) -> None:
        self.text = text
        self.at = at
        self.opener = opener
        self.closer = _CLOSERS.get(opener, opener)

    def unescaped(self, also: str = "") -> Quoted:
        """Without the backslashes that protect a delimiter, or one of `also`."""
        protected = self.opener + self.closer + also
        text = _compiled(r"(?s)\\(.)").sub(lambda m: m[m[1] in protected], self.text)
        return Quoted(text, self.at, self.opener)


class Scanner:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.position = 0
        self.pragmas: frozenset[str] = frozenset()
        self.comments: list[Node] = []
        self._offset = 0
        self._depth = 0
        self._commented_to = -1
        self._after_heredocs = 0

    # The upper layers supply these.
    def expression(self) -> Node:
        raise NotImplementedError

    def statements(self) -> Node:
        raise NotImplementedError

    @property
    def at(self) -> int:
        return self._offset + self.position

    def invalid(self, message: str, at: int | None = None) -> PerlSyntaxError:
        return self.source.invalid(message, self.at if at is None else at)

    def refuse(self, construct: str, at: int | None = None) -> UnsupportedError:
        return self.source.refuse(construct, self.at if at is None else at)

    def unexpected(self, wanted: str) -> PerlSyntaxError:
        self.skip()
        found = self.sees(r"\w+|[\x80-\xff]+|.")
        what = f"'{readable(found[0])}'" if found else "the end"
        return self.invalid(f"syntax error: expected {wanted}, found {what}")

    @contextmanager
    def inside(self, quoted: Quoted) -> Iterator[None]:
        """Read the text of a quote as if it were all of the source."""
        saved = self.text, self.position, self._offset, self._after_heredocs
        self.text, self.position, self._offset, self._after_heredocs = quoted.text, 0, quoted.at, 0
        yield
        self.text, self.position, self._offset, self._after_heredocs = saved

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.refuse(f"code nested more than {MAX_NESTING} deep")
        yield
        self._depth -= 1

    def ahead(self, count: int = 1) -> str:
        return self.text[self.position : self.position + count]

    def sees(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self.position)

    def match(self, pattern: str) -> re.Match[str] | None:
        found = self.sees(pattern)
        if found:
            self.position = found.end()
        return found

    def skip(self) -> int:
        """Go to the next token, and give its place."""
        while True:
            character = self.ahead()
            if character == "\n":
                self._next_line()
            elif character == "#":
                self._comment()
            elif character == "=" and self._starts_line() and self.sees(r"=[A-Za-z]"):
                self.match(r"(?s).*?(?:\n=cut\b[^\n]*|\Z)")
            elif character.isspace() and character in " \t\r\f\v":
                self.position = _SPACE.match(self.text, self.position).end()  # type: ignore[union-attr]
            else:
                return self.at

    def _starts_line(self) -> bool:
        before = self.text[self.position - 1 : self.position]
        return before == "\n" or self.source.starts_at(self.at)

    def _next_line(self) -> None:
        blank = self._starts_line()
        if blank:
            self._remember("", "")
        self.position = max(self.position + 1, self._after_heredocs)

    def _comment(self) -> None:
        before = self.text[self.text.rfind("\n", 0, self.position) + 1 : self.position]
        text = self.text[self.position :].partition("\n")[0]
        if not (self.source.starts_at(self.at) and text.startswith("#!")):
            self._remember(readable(text), "trailing" if before.strip() else "")
        self.position += len(text)

    def _remember(self, comment: str, flags: str) -> None:
        if self.at > self._commented_to:  # Looking ahead passes a comment twice.
            self._commented_to = self.at
            self.comments.append(Node("comment", self.at, text=comment, flags=flags))

    def next_is(self, text: str) -> bool:
        self.skip()
        return self.text.startswith(text, self.position)

    def take(self, text: str) -> bool:
        found = self.next_is(text)
        if found:
            self.position += len(text)
        return found

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.unexpected(f"'{text}'")

    def next_word(self) -> str:
        self.skip()
        found = _WORD.match(self.text, self.position)
        return found[0] if found else ""

    def take_word(self, *words: str) -> str:
        word = self.next_word()
        if word not in words:
            return ""
        self.position += len(word)
        return word

    def quoted(self, opener: str = "") -> Quoted:
        """Read a delimited text. With `opener`, that delimiter has been read already."""
        if not opener:
            if self.ahead() != "#":
                self.skip()
            opener = self.ahead()
            if not opener.isascii() or opener == "\\":
                raise self.refuse("a backslash or a character outside ASCII as a delimiter")
            self.position += 1
        start, depth = self.position, 1
        closer = _CLOSERS.get(opener, opener)
        index = start
        while index < len(self.text):
            character = self.text[index]
            if character == "\\":
                index += 1
            elif character == closer:
                depth -= 1
                if not depth:
                    self.position = index + 1
                    if start < self._after_heredocs and "\n" in self.text[start:index]:
                        raise self.refuse("a quote that runs across a here-document")
                    return Quoted(self.text[start:index], self._offset + start, opener)
            elif character == opener:
                depth += 1
            index += 1
        raise self.invalid(f"no closing {closer or 'delimiter'} before the end", self.at - 1)

    def heredoc(self, tag: str, indented: bool) -> Quoted:
        start = max(self.text.find("\n", self.position) + 1, self._after_heredocs)
        margin = r"([ \t]*)" if indented else "()"
        end = _compiled(rf"(?m)^{margin}{re.escape(tag)}$\n?").search(self.text, start)
        if not start or not end:
            raise self.invalid(f"no line {tag} ends this here-document")
        self._after_heredocs = end.end()
        body = re.sub(rf"(?m)^{end[1]}", "", self.text[start : end.start()])
        return Quoted(body, self._offset + start, "")
