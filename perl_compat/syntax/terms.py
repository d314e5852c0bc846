"""Terms: literals, declarations, and calls of built-in functions and subs."""

from __future__ import annotations

import re

from perl_compat.syntax import words
from perl_compat.syntax.nodes import ABSENT, Node
from perl_compat.syntax.quotes import Quotes
from perl_compat.syntax.scanner import NAME
from perl_compat.syntax.source import Source

_NUMBER = (
    r"0[xX][\da-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+"
    r"|(?:\d[\d_]*(?:\.(?!\.)[\d_]*)?|\.\d[\d_]*)(?:[eE][-+]?\d[\d_]*)?"
)
_STARTS_TERM = r"[\w$@%*\"'`\\(\[{~]|[-+](?!=)|!(?![=~])|&(?!&)|\.\d|<(?:[$\w]*>|<[\"'`~A-Za-z>])"
_HANDLE_IN_VARIABLE = (
    rf"\{{|\$\w+\s+(?:[\"'$@(]|<<[\"'A-Z]|[-+/][^\s=/]|(?!(?:{'|'.join(words.OPERATORS)})\b|x\d)\w)"
)
_REFUSED_SYMBOLS = {"`": "running a command (backticks)", "*": "a typeglob"}


class Terms(Quotes):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.subs: dict[str, str | None] = {}
        """Each sub declared so far, with its prototype."""
        self.imported: frozenset[str] = frozenset()

    # The upper layers supply these.
    def block(self) -> Node:
        raise NotImplementedError

    def comma_list(self) -> list[Node]:
        raise NotImplementedError

    def unary_operand(self) -> Node:
        raise NotImplementedError

    @property
    def _open_flag(self) -> str:
        """Marks what opens files while `use open` makes them UTF-8."""
        return "8" * ("open" in self.pragmas)

    def starts_term(self, slash_too: bool = True) -> bool:
        if self.next_word() in words.OPERATORS and not self.sees(r"\w+\s*=>"):
            return False
        return bool(self.sees(_STARTS_TERM)) or (slash_too and self.ahead() == "/")

    def term(self) -> Node:
        at = self.skip()
        character = self.ahead()
        if character in ("$", "@", "%"):
            return self.variable()
        if found := self.match(_NUMBER):
            if self.sees(r"\.\d") and "." in found[0]:
                raise self.refuse("a version string", at)
            if re.match(r"0[0-7_]*[89]", found[0]):
                raise self.invalid("an 8 or a 9 in an octal number; drop the leading 0", at)
            return Node("number", at, text=found[0].replace("_", ""))
        if word := self.next_word():
            return self._word(word, at)
        if character == "'":
            return self.single_quoted(self.quoted())
        if character == '"':
            return self.interpolated(self.quoted())
        if character == "/":
            return self.pattern_operator("m", at)
        if character == "<":
            return self._angle(at)
        if character == "(":
            return self._maybe_sliced(Node("list", at, *self._enclosed("(", ")")))
        if character == "[":
            return self.arrows(Node("new_array", at, *self._enclosed("[", "]")))
        if character == "{":
            return self.arrows(Node("new_hash", at, *self._enclosed("{", "}")))
        if character == "&":
            found = self.match(rf"&({NAME})")
            if not found or not self.next_is("("):
                raise self.refuse("&name without arguments, or a reference to code", at)
            return self._call(found[1], at, None)
        if character in _REFUSED_SYMBOLS:
            raise self.refuse(_REFUSED_SYMBOLS[character])
        raise self.unexpected("a value")

    def _enclosed(self, opener: str, closer: str) -> list[Node]:
        self.expect(opener)
        if self.take(closer):
            return []
        inner = self.expression()
        self.expect(closer)
        return list(inner.children) if inner.flags == "commas" else [inner]

    def _maybe_sliced(self, items: Node) -> Node:
        if self.next_is("["):
            return Node("list_slice", items.at, items, self.index())
        return self.arrows(items)

    def _angle(self, at: int) -> Node:
        if found := self.match(r"<<(~?)(?:([A-Za-z_]\w*)|\s*\"([^\"\n]*)\"|\s*'([^'\n]*)')"):
            body = self.heredoc(found[2] or found[3] or found[4] or "", bool(found[1]))
            return self.interpolated(body) if found[4] is None else self.literal(body.text, at)
        found = self.match(r"<<>>|<(\$?)(\w*)>")
        if not found:
            raise self.refuse("a file glob, or a command as a here-document", at)
        if found[1] and found[2]:
            return Node("readline", at, self.named("$", found[2], at))
        return Node(
            "readline", at, Node("handle", at, text=found[2] or "ARGV", flags=self._open_flag)
        )

    def _word(self, word: str, at: int) -> Node:
        self.position += len(word)
        if self.sees(r"\s*=>"):
            return Node("string", at, text=word)
        word = word.removeprefix("CORE::")
        if word in ("m", "qr", "s"):
            return self.pattern_operator(word, at)
        if word in ("tr", "y"):
            return self.transliteration(at)
        if word in ("q", "qq"):
            quoted = self.quoted()
            return (
                self.single_quoted(quoted) if word == "q" else self.interpolated(quoted.unescaped())
            )
        if word == "qw":
            raw = self.quoted().unescaped("\\").text.encode("latin-1")
            items = [self.literal(item.decode("latin-1"), at) for item in raw.split()]
            return self._maybe_sliced(Node("list", at, *items))
        if word in ("my", "our") or (word == "state" and word in self.pragmas):
            return self._declaration(word, at)
        if word == "local":
            target = self.term()
            made = [Node("local", at, item) for item in target.items()]
            return Node("list", at, *made) if target.kind == "list" else made[0]
        if word in ("next", "last"):
            label = self.next_word() if self.starts_term() else ""
            self.position += len(label)
            return Node("jump", at, text=word, flags=label)
        if word == "return":
            items = self.comma_list()
            return Node("return", at, items[0] if len(items) == 1 else Node("list", at, *items))
        if word in ("do", "eval"):
            if word == "do" and self.next_is("{"):
                return Node("do", at, self.block())
            what = "eval { }" if self.next_is("{") else "string eval"
            raise self.refuse("running a file (do FILE)" if word == "do" else what, at)
        if word in ("print", "printf") or (word == "say" and word in self.pragmas):
            return self._print(word, at)
        if word in ("map", "grep", "sort"):
            return self._block_function(word, at)
        if word in words.UNARY_FUNCTIONS | words.LIST_FUNCTIONS | self.imported and (
            word != "fc" or word in self.pragmas
        ):
            return self._builtin(word, at)
        if word in words.REFUSED:
            raise self.refuse(words.REFUSED[word], at)
        if word in ("STDOUT", "STDERR") and self.match(r"->autoflush(?:\(\s*1?\s*\)|(?!\s*\())"):
            flush = Node(
                "assign", at, self.named("$", "|", at), Node("number", at, text="1"), text="="
            )
            return flush if word == "STDOUT" else Node("number", at, text="0")
        if self.next_is("(") or word in self.subs:
            return self._call(word, at, self.subs.get(word))
        if word in words.OPERATORS or word in ("else", "elsif"):
            raise self.invalid(f"syntax error: expected a value, found '{word}'", at)
        if self.next_is("->"):
            raise self.refuse(f"a method call on {word}", at)
        hint = f", which needs use feature '{word}'" if word in ("say", "state", "fc") else ""
        raise self.refuse(f"the bare word {word}{hint}", at)

    def _declaration(self, keyword: str, at: int) -> Node:
        if self.next_word() == "sub":
            raise self.refuse("a lexical sub", at)
        if not self.take("("):
            return self.declare(keyword)
        items = []
        while not self.take(")"):
            skipped = self.take_word("undef")
            items.append(Node("builtin", at, text="undef") if skipped else self.declare(keyword))
            self.match(r"[\s,]*")
        return Node("list", at, *items)

    def _call(self, name: str, at: int, prototype: str | None) -> Node:
        if self.next_is("("):
            arguments = self._enclosed("(", ")")
        elif prototype in ("$", ";$"):
            arguments = [self.unary_operand()] if self.starts_term() else []
        else:
            arguments = [] if prototype == "" else self.comma_list()
        for index, argument in enumerate(arguments[: (prototype or "").count("$")]):
            arguments[index] = Node("builtin", at, argument, text="scalar")
        arguments = [argument.creating() for argument in arguments]
        return self.arrows(Node("call", at, *arguments, text=name.removeprefix("main::")))

    def _bare_handle(self) -> Node:
        at = self.skip()
        found = self.sees(r"(?:\\?\*)?(STD(?:IN|OUT|ERR)|std(?:in|out|err))\b") or self.sees(
            r"(?:\\?\*)?([A-Z][A-Z0-9_]*)\b(?!\(|::|\s*(?:=>|->))"
        )
        if not found or found[1] in {*self.subs, *self.imported}:
            return ABSENT
        self.position = found.end()
        return Node("handle", at, text=found[1].upper())

    def _builtin(self, name: str, at: int) -> Node:
        parenthesized = self.take("(")
        handle = self._bare_handle() if name in words.HANDLE_FUNCTIONS else ABSENT
        arguments = [handle] if handle else []
        if name in words.UNARY_FUNCTIONS and not parenthesized:
            defined_or = name in ("shift", "pop", "pos", "undef") and self.next_is("//")
            if not handle and not defined_or and self.starts_term():
                arguments = [self.unary_operand()]
        elif not handle or self.take(","):
            arguments += self.comma_list()
        if parenthesized:
            self.expect(")")
            if name == "eof" and not arguments:
                name = "eof()"
        if name in words.TOPIC_FUNCTIONS and not arguments:
            arguments = [self.topic(at)]
        if name in ("split", "unpack") and len(arguments) < 2:
            arguments = [*(arguments or [Node("string", at, text=" ")]), self.topic(at)]
        node = Node("builtin", at, *arguments, text=name, flags=self.unicode_flag + self._open_flag)
        return self.arrows(node) if parenthesized or not arguments else node

    def _print(self, name: str, at: int) -> Node:
        parenthesized = self.take("(")
        handle = self._bare_handle()
        if not handle and self.sees(_HANDLE_IN_VARIABLE):
            raise self.refuse("printing to a handle in a variable (writing a file)")
        arguments = self.comma_list()
        if parenthesized:
            self.expect(")")
        return Node("print", at, handle, *(arguments or [self.topic(at)]), text=name)

    def _block_function(self, name: str, at: int) -> Node:
        parenthesized = self.take("(")
        word = self.next_word()
        code = ABSENT
        if self.next_is("{") and not self.sees(r"\{\s*(?:\}|\w+\s*=>[^{}]*\}\s*,)"):
            code = Node("do", self.at, self.block())
            self.take(",")
        elif name == "sort" and self.sees(r"\$\w+\s+[@(\w]"):
            raise self.refuse("a reference to code")
        elif name == "sort" and word and not _is_builtin(word):
            self.position += len(word)
            code = Node("call", at, text=word)
        arguments = self.comma_list()
        if parenthesized:
            self.expect(")")
        if name != "sort" and not code:
            if not arguments:
                raise self.invalid(f"not enough arguments for {name}", at)
            code = arguments.pop(0)
        if name != "sort":
            arguments = [argument.creating() for argument in arguments]
        return Node("builtin", at, code, *arguments, text=name)


def _is_builtin(word: str) -> bool:
    others = ("map", "grep", "sort", "qw", "q", "qq", "m", "do", *words.REFUSED)
    return word in words.UNARY_FUNCTIONS | words.LIST_FUNCTIONS or word in others
