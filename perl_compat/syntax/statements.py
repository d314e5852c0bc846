"""Statements, blocks, subs and pragmas."""

from __future__ import annotations

import re

from perl_compat.runtime.reading import layer_encoding
from perl_compat.syntax import words
from perl_compat.syntax.expressions import Expressions
from perl_compat.syntax.nodes import ABSENT, Node
from perl_compat.syntax.source import Source

_FEATURES = {"say": 10, "state": 10, "unicode_strings": 12, "fc": 16, "signatures": 36}
_ANONYMOUS_HASH = r"""\{\s*(?:\}\s*[;}]|(?:\w+\s*=>|(?:[A-Z\d]\w*|"[^"]*"|'[^']*')\s*(?:,|=>)))"""


class Parser(Expressions):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.data: str | None = None
        """What follows `__DATA__`."""
        self.utf8_streams = False
        """Whether `use open` puts the standard streams in UTF-8."""

    def program(self) -> Node:
        body = self.statements()
        if self.ahead():
            raise self.unexpected("a statement")
        return body

    def statements(self) -> Node:
        at = self.at
        items: list[Node] = []
        while True:
            self.skip()
            items += self.comments
            self.comments.clear()
            if self.match(r"__(?:END|DATA)__\b.*\n?"):
                self.data, self.position = self.text[self.position :], len(self.text)
            if self.ahead() in ("", "}"):
                return Node("block", at, *items)
            if not self.take(";") and (statement := self._statement()):
                items.append(statement)
            self.introduce()

    def block(self) -> Node:
        self.expect("{")
        with self.nested(), self.scope():
            body = self.statements()
        self.expect("}")
        return body

    def _statement(self) -> Node:
        at = self.at
        found = self.match(r"(?!(?:[msy]|tr|q[qwr]?)\b)([A-Za-z_]\w*)\s*:(?!:)")
        label = found[1] if found else ""
        if self.next_is("{") and (label or not self.sees(_ANONYMOUS_HASH)):
            return Node("bare", at, self.block(), text=label)
        if word := self.take_word("if", "unless", "while", "until", "for", "foreach"):
            with self.scope():
                if word in ("if", "unless"):
                    return self._conditional(word, at)
                return self._for(label, at) if word[0] == "f" else self._while(word, label, at)
        if self.sees(r"(?:sub\s+)?(?:BEGIN|END)\s*\{"):
            self.take_word("sub")
            name = self.take_word("BEGIN", "END")
            return Node("phase", at, self.block(), text=name)
        if self.match(r"sub\s+(?=\w)"):
            return self._sub(at)
        if word := self.take_word("use", "no"):
            self._pragma(word == "use", at)
            node = ABSENT
        else:
            node = self._modified(self.expression())
        if not (self.take(";") or self.ahead() in ("", "}") or self.sees("__(?:END|DATA)__")):
            raise self.unexpected("';' or an operator")
        return node

    def _modified(self, node: Node) -> Node:
        at = self.skip()
        word = self.take_word("if", "unless", "while", "until", "for", "foreach")
        if not word:
            return node
        operand = self.expression()
        for inner in node.walk(stop="block"):
            if inner.kind == "my":
                raise self.refuse("my under a statement modifier", inner.at)
        body = Node("block", node.at, node, flags="unscoped")
        if word[0] == "f":
            return Node("foreach", at, self.topic(at), operand.creating(), body, ABSENT)
        if word in ("if", "unless"):
            return Node("if", at, operand, body, ABSENT, text=word)
        style = "do" if node.kind == "do" else "modifier"
        return Node("while", at, self._loop_test(word, operand), body, ABSENT, flags=style)

    def _parenthesized(self) -> Node:
        self.expect("(")
        node = ABSENT if self.next_is(")") else self.expression()
        self.expect(")")
        self.introduce()
        return node

    def _conditional(self, word: str, at: int) -> Node:
        test = self._parenthesized()
        if not test:
            raise self.invalid("syntax error: an empty condition", at)
        body, otherwise = self.block(), ABSENT
        at_next = self.skip()
        if self.take_word("elsif"):
            otherwise = self._conditional("if", at_next)
        elif self.take_word("else"):
            otherwise = self.block()
        return Node("if", at, test, body, otherwise, text=word)

    def _loop_test(self, word: str, test: Node) -> Node:
        """Add what Perl implies: `while (<F>)` is `while (defined($_ = <F>))`."""
        at, test = test.at, test.bare()
        if word == "until":
            return Node("not", at, test)
        if test.kind == "readline" or test.calls("readline", "each"):
            test = Node("assign", at, self.topic(at), test, text="=")
        if test.kind == "assign" and test.text == "=":
            target = test[0][0] if test[0].kind == "my" else test[0]
            reads = test[1].kind == "readline" or test[1].calls("readline", "each")
            if reads and target.kind in ("scalar", "element", "entry"):
                return Node("builtin", at, test, text="defined")
        return test

    def _continuation(self) -> Node:
        return self.block() if self.take_word("continue") else ABSENT

    def _while(self, word: str, label: str, at: int) -> Node:
        test = self._loop_test(word, self._parenthesized())
        return Node("while", at, test, self.block(), self._continuation(), text=label)

    def _for(self, label: str, at: int) -> Node:
        variable = ABSENT
        if keyword := self.take_word("my", "our"):
            if self.next_is("("):
                raise self.refuse("a loop with several variables")
            variable = self.declare(keyword)
        elif self.next_is("$"):
            variable = self.variable()
        self.expect("(")
        first = ABSENT if self.next_is(";") or self.next_is(")") else self.expression()
        if variable or not self.take(";"):
            self.expect(")")
            self.introduce()
            items, body = first or Node("list", at), self.block()
            parts = variable or self.topic(at), items.creating(), body, self._continuation()
            return Node("foreach", at, *parts, text=label)
        self.introduce()
        test = ABSENT if self.next_is(";") else self._loop_test("while", self.expression())
        self.expect(";")
        self.introduce()
        step = ABSENT if self.next_is(")") else self.expression()
        self.expect(")")
        step = step and Node("block", step.at, step, flags="unscoped")
        return Node("for", at, first, Node("while", at, test, self.block(), step, text=label))

    def _sub(self, at: int) -> Node:
        name = self.next_word()
        self.position += len(name)
        with self.scope():
            self.skip()
            found = None if "signatures" in self.pragmas else self.match(r"\(([$;\s]*@?)\s*\)")
            prologue = self._signature() if self.next_is("(") else []
            if self.next_is(":") or name == "AUTOLOAD":
                raise self.refuse("AUTOLOAD, or a sub's attributes")
            body = ABSENT if self.take(";") else self.block()
        self.subs[name] = "".join(found[1].split()) if found else None
        return body and Node(
            "sub", at, Node("block", body.at, *prologue, *body.children), text=name
        )

    def _signature(self) -> list[Node]:
        """Only signatures that just name the arguments are read; `flags` keeps their number."""
        at = self.at
        if "signatures" not in self.pragmas or not self.sees(r"\((?:\s*\$\w+\s*,?)*\s*\)"):
            raise self.refuse("a prototype or a signature with more than plain scalars")
        self.expect("(")
        names = []
        while not self.take(")"):
            names.append(self.declare("my"))
            self.take(",")
        self.introduce()
        arguments = self.named("@", "_", at)
        return [Node("assign", at, Node("list", at, *names), arguments, text="=", flags="exact")]

    def _pragma(self, wanted: bool, at: int) -> None:
        self.skip()
        if version := self.match(r"v?5\.(\d{1,3})[\d._]*"):
            self._switch(self._bundle(int(version[1]), at), True)
            self._switch({"strict"} if int(version[1]) >= 12 else set(), True)
            return
        name = self.next_word()
        self.position += len(name)
        supported = ("strict", "warnings", "utf8", "feature", "open", "vars", "Unicode::Normalize")
        if name not in supported:
            raise self.refuse(f"the module {name} ({'use' if wanted else 'no'} {name})", at)
        items = Node("list", at, *self.comma_list()).items()
        if any(item.kind != "string" for item in items):
            raise self.refuse(f"use {name} with anything but plain strings", at)
        options = [item.text for item in items]
        if name == "utf8" or (name == "strict" and (not options or "vars" in options)):
            self._switch({name}, wanted)
        elif name == "warnings" and "FATAL" in options:
            raise self.refuse("fatal warnings", at)
        elif name == "feature":
            for option in options:
                bundle = re.fullmatch(r":5\.(\d+)", option)
                if not bundle and option not in _FEATURES:
                    raise self.refuse(f"the feature {option}", at)
                self._switch(self._bundle(int(bundle[1]), at) if bundle else {option}, wanted)
        elif name == "open":
            self._use_open(options, at)
        elif name == "vars":
            for option in options:
                self.share(option)
        elif name == "Unicode::Normalize":
            if not words.NORMALIZATION_FORMS.issuperset(options):
                raise self.refuse("Unicode::Normalize beyond NFC, NFD, NFKC and NFKD", at)
            self.imported |= frozenset(options) or words.NORMALIZATION_FORMS

    def _bundle(self, version: int, at: int) -> set[str]:
        if version > 36:
            raise self.refuse("a version of Perl after 5.36", at)
        return {feature for feature, since in _FEATURES.items() if since <= version}

    def _switch(self, pragmas: set[str], wanted: bool) -> None:
        self.pragmas = self.pragmas | pragmas if wanted else self.pragmas - pragmas

    def _use_open(self, options: list[str], at: int) -> None:
        layers = [option for option in options if option not in (":std", "IO")]
        if len(layers) != 1 or layer_encoding(layers[0]) != "utf-8":
            raise self.refuse("use open with anything but :std and UTF-8", at)
        self._switch({"open"}, True)
        self.utf8_streams |= ":std" in options
