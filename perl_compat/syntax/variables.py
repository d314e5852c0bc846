"""Variables: their scopes, their many spellings, and their subscripts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from perl_compat.syntax.nodes import Node, Variable
from perl_compat.syntax.scanner import NAME, Scanner
from perl_compat.syntax.source import Source

_KINDS = {"$": "scalar", "@": "array", "%": "hash"}
_FOLLOWED = {"@": "array_ref", "%": "hash_ref"}
_ALWAYS_DECLARED = {"$_", "$a", "$b", "@ARGV", "%ENV"}
_SPECIAL = {
    "$": {*"&`'+./\\,\";|!0", "ARGV", "^PREMATCH", "^MATCH", "^POSTMATCH"},
    "@": {"_", "-", "+"},
    "%": {"+"},
}
_RESERVED = {"%SIG", "%INC", "@INC", "@ISA"}


class Variables(Scanner):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.globals: dict[str, Variable] = {}
        self._scopes: list[dict[str, Variable]] = [{}]
        self._pending: dict[str, Variable] = {}

    @contextmanager
    def scope(self) -> Iterator[None]:
        saved = self.pragmas, self._pending
        self._scopes.append({})
        self._pending = {}
        yield
        self._scopes.pop()
        self.pragmas, self._pending = saved

    def introduce(self) -> None:
        """Make declarations visible: `my $x = $x` still reads the outer `$x`."""
        self._scopes[-1].update(self._pending)
        self._pending.clear()

    def package_variable(self, sigil: str, name: str) -> Variable:
        return self.globals.setdefault(sigil + name, Variable(sigil, name))

    def share(self, spelling: str) -> Variable:
        """Let a package variable go by its short name, as `our` does."""
        self._scopes[-1][spelling] = self.package_variable(spelling[:1], spelling[1:])
        return self._scopes[-1][spelling]

    def topic(self, at: int) -> Node:
        return Node("scalar", at, variable=self.package_variable("$", "_"))

    def declare(self, keyword: str) -> Node:
        at = self.skip()
        found = self.match(r"([$@%])([A-Za-z_]\w*)")
        if not found or found[2] == "_":
            raise self.unexpected(f"a variable's name after {keyword}")
        sigil, name = found.groups()
        if keyword == "our":
            variable = self.share(sigil + name)
        else:
            variable = self._pending[sigil + name] = Variable(sigil, name, keyword == "my")
        node = Node(_KINDS[sigil], at, variable=variable)
        return node if keyword == "our" else Node(keyword, at, node)

    def _declared(self, spelling: str) -> Variable | None:
        return next((s[spelling] for s in reversed(self._scopes) if spelling in s), None)

    def named(self, sigil: str, name: str, at: int) -> Node:
        kind = _KINDS[sigil]
        if name in _SPECIAL[sigil] or (sigil == "$" and name.isdigit() and name[0] != "0"):
            return Node(kind, at, text=name)
        if sigil + name in _RESERVED or not (name[0].isalpha() or name[0] in "_:") or name == ":":
            raise self.refuse(f"the special variable {sigil}{name}", at)
        variable = self._declared(sigil + name)
        if variable is None:
            exempt = "::" in name or sigil + name in _ALWAYS_DECLARED
            if "strict" in self.pragmas and not exempt:
                raise self.invalid(f"{sigil}{name} is not declared, which use strict forbids", at)
            variable = self.package_variable(sigil, name.removeprefix("main::").removeprefix("::"))
        return Node(kind, at, variable=variable)

    def variable(self, quoting: str = "") -> Node:
        """Read from a sigil to the last subscript. `quoting` is `string` or `pattern`."""
        at = self.at
        sigil = "$#" if self.sees(r"\$#[\w{$+-]") else self.ahead()
        self.position += len(sigil)
        braced = self.ahead() == "{"
        if quoting and self.sees(rf"\{{\s*{NAME}[\[{{]"):  # ${name[0]} is $name[0].
            self.position += 1
            self.skip()
            node = self._subscripted(sigil, self._head(), at, "")
            self.expect("}")
            return node
        head = self._head()
        closed = bool(quoting) and braced and isinstance(head, str)
        return self._subscripted(sigil, head, at, "closed" if closed else quoting)

    def _head(self) -> str | Node:
        """A variable's name, or the expression that gives a reference to it."""
        at = self.at
        if found := self.match(r"(?:::|')?[A-Za-z_]\w*(?:(?:::|'(?=[A-Za-z_]))\w+)*|\d+"):
            if self.ahead(2) == "::" or ("utf8" in self.pragmas and self.sees(r"[\xc3-\xdf]")):
                raise self.refuse("a name that ends in :: or has letters outside ASCII", at)
            return found[0].replace("'", "::")
        if found := self.match(rf"\{{\s*(\^?{NAME}|\d+|[^\w\s{{}}])\s*\}}"):
            return found[1]
        if self.match(r"\{"):
            with self.nested():
                reference = self.expression()
            self.expect("}")
            return reference
        if self.match(r"\$(?=[\w{$])"):
            with self.nested():
                return self._whole("$", self._head(), at)
        if found := self.match(r"\^[A-Z]|[^\w\s\x80-\xff]"):
            return found[0]
        raise self.unexpected("a variable's name")

    def _whole(self, sigil: str, head: str | Node, at: int) -> Node:
        if isinstance(head, str):
            return self.named(sigil, head, at)
        if sigil == "$":
            raise self.refuse("a reference to a scalar", at)
        return Node(_FOLLOWED[sigil], at, head)

    def _subscripted(self, sigil: str, head: str | Node, at: int, quoting: str) -> Node:
        if sigil == "$#":
            return Node("last_index", at, self._whole("@", head, at))
        opener = self._opener(quoting, head)
        if sigil == "%" and opener:
            raise self.refuse("a key/value slice", at)
        if opener == "[":
            kind = "element" if sigil == "$" else "slice"
            node = Node(kind, at, self._whole("@", head, at).creating(), self.index())
        elif opener == "{":
            kind = "entry" if sigil == "$" else "hash_slice"
            node = Node(kind, at, self._whole("%", head, at).creating(), self._key())
        else:
            node = self._whole(sigil, head, at)
        return self.arrows(node, quoting, bool(opener)) if sigil == "$" else node

    def arrows(self, node: Node, quoting: str = "", chained: bool = False) -> Node:
        """Follow `->[...]` and `->{...}`; between subscripts the arrow may be left out."""
        while quoting != "closed":
            if not quoting:
                self.skip()
            start, at = self.position, self.at
            arrow = self.match("->")
            opener = self._opener(quoting, node, True) if arrow or chained else ""
            if opener == "[":
                node = Node("element", at, Node("array_ref", at, node), self.index())
            elif opener == "{":
                node = Node("entry", at, Node("hash_ref", at, node), self._key())
            elif arrow and not quoting:
                if found := self.match(r"([@%])\*"):
                    return Node(_FOLLOWED[found[1]], at, node)
                call = self.next_is("(")
                raise self.refuse("a call through a reference" if call else "a method call", at)
            else:
                self.position = start
                break
            chained = True
        return node

    def _opener(self, quoting: str, head: str | Node, certain: bool = False) -> str:
        if not quoting:
            self.skip()
        opener = self.ahead()
        if quoting == "closed" or opener not in ("[", "{"):
            return ""
        if quoting != "pattern" or certain:
            return opener
        if opener == "{":
            return "" if self.sees(r"\{\s*(?:\d+\s*(?:,\s*\d*\s*)?|,\s*\d+\s*)\}") else opener
        if self.sees(r"\[(?:-?\d\d?|\$[A-Za-z_]\w*)\]"):
            return opener
        # Perl guesses here. Where the array exists, a wrong guess would go unseen.
        exists = isinstance(head, str) and (
            self._declared(f"@{head}") or f"@{head}" in self.globals
        )
        if exists and self.sees(r"\[\$#?\w+(?: ?[-+] ?\d+)?\]"):
            return opener
        doubtful = exists or self.sees(r"\[[^\]\\]*[$@]\w")
        if doubtful and not self.sees(r"\[(?:\^|\\[wds]|[a-zA-Z]-[a-zA-Z])"):
            raise self.refuse("a [ that may start a subscript or a class; write ${x}[ or ${x[..]}")
        return ""

    def index(self) -> Node:
        self.expect("[")
        node = Node("list", self.at) if self.next_is("]") else self.expression()
        self.expect("]")
        return node

    def _key(self) -> Node:
        if found := self.match(r"\{\s*(-?[A-Za-z_]\w*)\s*\}"):
            return Node("string", self.at, text=found[1])
        self.expect("{")
        node = self.expression()
        self.expect("}")
        return node
