"""What can be read and assigned to: variables, elements, entries and special variables."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from perl_compat.generate import kinds
from perl_compat.generate.code import (
    NONE,
    SUM,
    Code,
    as_int,
    as_str,
    call,
    infix,
    joined,
    method,
    number,
    string,
)
from perl_compat.generate.generator import Generator
from perl_compat.syntax.nodes import Node, Variable

HEAP = "what references lead to"
EMPTY = {"$": "None", "@": "[]", "%": "{}"}

# Each one's attribute of the process, and what it holds before any assignment.
SPECIAL_SCALARS = {
    "/": ("separator", kinds.ASCII),
    "\\": ("print_end", kinds.UNDEF),
    ",": ("field_separator", kinds.UNDEF),
    '"': ("list_separator", kinds.ASCII),
    ";": ("key_separator", kinds.ASCII),
    "|": ("autoflush", kinds.INT),
    ".": ("line_number", kinds.INT | kinds.UNDEF),
    "0": ("name", kinds.BYTES),
    "ARGV": ("files.file_name", kinds.BYTES | kinds.UNDEF),
}


def name_of(g: Generator, variable: Variable) -> str:
    if g.is_local(variable):
        return g.identifiers[variable]
    spelling = variable.sigil + variable.name
    start = {"@ARGV": "perl.argv", "%ENV": "perl.environment()"}.get(spelling)
    return g.lasting(variable, variable.name, start or EMPTY[variable.sigil])


def declare(g: Generator, variable: Variable) -> None:
    if variable in g.predeclared:
        g.predeclared.remove(variable)
    elif g.is_local(variable):
        g.identifiers[variable] = g.local_name(variable.name)


class Place:
    def get(self) -> Code:
        raise NotImplementedError

    def set(self, value: Code) -> None:
        raise NotImplementedError

    def create(self) -> None:
        """An element exists from the moment that an operator may change it."""


class VariablePlace(Place):
    def __init__(self, g: Generator, variable: Variable) -> None:
        self.g = g
        self.variable = variable
        self.name = name_of(g, variable)

    def get(self) -> Code:
        return Code(self.name, self.g.flow.read(self.variable))

    def set(self, value: Code) -> None:
        rest = value.text.removeprefix(f"{self.name} + ")
        if value.level == SUM and rest != value.text and " - " not in rest:
            self.g.out.assign(self.name, rest, "+=")
        else:
            self.g.out.assign(self.name, value)
        self.g.knowledge.add("assigned", self.variable)
        self.holds(value.kind)

    def vivify(self, reference: Code) -> None:
        """Less than an assignment: it changes nothing unless the variable is undefined."""
        self.g.out.assign(self.name, reference)
        self.g.knowledge.add("vivified", self.variable)
        self.holds(reference.kind)

    def append(self, text: Code) -> None:
        """Python extends a string in place only if one local name holds it; else it copies."""
        g, old = self.g, as_str(self.get())
        if self.variable in g.outline.shared:
            text, grown = g.pin(text), g.local_name("grown")
            g.out.emit(f"{grown}, {self.name} = {old}, None", f"{grown} += {text}")
            self.set(Code(grown, kinds.concatenated(old.kind, text.kind)))
            return
        if old.text != self.name:
            g.out.assign(self.name, old)
        kind = kinds.concatenated(old.kind, text.kind)
        self.set(infix(Code(self.name), "+", text, kind, SUM))

    def holds(self, kind: int) -> None:
        """Note an assignment that has been written already."""
        self.g.out.assigned.add(self.name)
        self.g.flow.write(self.variable, kind)
        self.g.assignments.append((self.name, kind))
        if self.g.knowledge.get("has pos", self.variable):
            self.g.out.emit(f"{self.position()}.move(None)")

    def position(self) -> str:
        self.g.knowledge.add("has pos", self.variable)
        return self.g.lasting(("pos", self.variable), f"{self.name}_pos", "Position()")


class Container:
    """An array or a hash. Kinds are known for each variable, and for all that references reach."""

    def __init__(self, g: Generator, code: Code, variable: Variable | None) -> None:
        self.g = g
        self.code = code
        self.variable = variable
        shared = variable is None or g.knowledge.get("referenced", variable)
        self._cell: Hashable = HEAP if shared else variable
        self.read_only: Node | None = None

    def _kind(self, topic: str) -> int:
        self.g.flow.read(self._cell)
        given = (
            self.variable and not self.variable.lexical and self.variable.name in ("ARGV", "ENV")
        )
        if given:
            self.g.knowledge.add(topic, self._cell, kinds.BYTES)
        return self.g.knowledge.get(topic, self._cell)

    @property
    def kind(self) -> int:
        return self._kind("members")

    @property
    def key_kind(self) -> int:
        return self._kind("keys")

    def filled(self, kind: int, key_kind: int = 0) -> None:
        self.g.knowledge.add("members", self._cell, kind)
        self.g.knowledge.add("keys", self._cell, key_kind)

    def changed(self, kind: int = 0, key_kind: int = 0, wholly: bool = False) -> None:
        if self.read_only:
            raise self.g.refuse("changing what a match sets", self.read_only)
        self.filled(kind, key_kind)
        self.g.flow.write(self._cell, kinds.REFERENCE, surely=wholly and self._cell is not HEAP)

    def whole(self) -> Code:
        code = Code(self.code.text, self.kind, self.code.level)
        code.borrowed = True
        return code

    def size(self) -> Code:
        code = call("len", kinds.INT, self.whole())
        code.as_test = Code(self.code.text, kinds.NUMBER, self.code.level)
        return code

    def pinned(self) -> Container:
        self.code = self.g.pin(self.code, "target")
        return self


class ElementPlace(Place):
    def __init__(self, array: Container, index: Code, exists: bool = False) -> None:
        self.array, self.index, self.exists = array, index, exists

    def get(self) -> Code:
        if self.exists:
            return Code(f"{self.array.code}[{self.index}]", self.array.kind)
        return call("item_at", self.array.kind | kinds.UNDEF, self.array.code, self.index)

    def set(self, value: Code) -> None:
        self.array.changed(value.kind | (0 if self.exists else kinds.UNDEF))
        if self.exists:
            self.array.g.out.emit(f"{self.array.code}[{self.index}] = {value}")
        else:
            self.array.g.out.emit(call("set_item", 0, self.array.code, self.index, value).text)

    def create(self) -> None:
        if not self.exists:
            self.set(self.get())


class EntryPlace(Place):
    def __init__(self, table: Container, key: Code) -> None:
        self.table, self.key = table, key

    def get(self) -> Code:
        return method(self.table.code, "get", self.table.kind | kinds.UNDEF, self.key)

    def set(self, value: Code) -> None:
        self.table.changed(value.kind, self.key.kind)
        self.table.g.out.emit(f"{self.table.code}[{self.key}] = {value}")

    def create(self) -> None:
        self.table.changed(kinds.UNDEF, self.key.kind)
        self.table.g.out.emit(f"{self.table.code}.setdefault({self.key})")


class SpecialPlace(Place):
    def __init__(self, g: Generator, name: str) -> None:
        self.g, self.name = g, name
        self.attribute, self.start = SPECIAL_SCALARS[name]

    def get(self) -> Code:
        if self.name in (".", "ARGV"):
            self.g.knowledge.add("keeps state")
        assigned = self.g.knowledge.get("ever", f"${self.name}")
        if not assigned and self.name in '";/':
            return string({'"': " ", ";": "\x1c", "/": "\n"}[self.name])
        self.g.flow.read(f"${self.name}")
        return Code(self.g.perl(self.attribute), self.start | assigned * (self.name not in "|."))

    def set(self, value: Code) -> None:
        if self.name == "/" and not kinds.only(value.kind, kinds.STRING | kinds.UNDEF):
            value = as_str(value)
        self.g.flow.write(f"${self.name}", value.kind)
        if self.name == "/":
            self.g.flow.write("input", 1)
        self.g.out.emit(f"{self.g.perl(self.attribute)} = {value}")


class SubstringPlace(Place):
    def __init__(self, whole: Place, offset: Code, length: Code) -> None:
        self.whole, self.bounds = whole, (offset, length)

    def get(self) -> Code:
        text = as_str(self.whole.get())
        return call("substr", kinds.stringified(text.kind) | kinds.UNDEF, text, *self.bounds)

    def set(self, value: Code) -> None:
        text, value = as_str(self.whole.get()), as_str(value)
        kind = kinds.concatenated(text.kind, value.kind)
        self.whole.set(call("with_substr", kind, text, *self.bounds, value))


class LastIndexPlace(Place):
    def __init__(self, array: Container) -> None:
        self.array = array

    def get(self) -> Code:
        return infix(self.array.size(), "-", number(1), kinds.INT, SUM)

    def set(self, value: Code) -> None:
        self.array.changed(kinds.UNDEF)
        size = infix(as_int(value), "+", number(1), kinds.INT, SUM)
        self.array.g.out.emit(call("resize", 0, self.array.code, size).text)


class PositionPlace(Place):
    def __init__(self, owner: VariablePlace) -> None:
        self.owner = owner

    def get(self) -> Code:
        self.owner.get()
        return Code(f"{self.owner.position()}.offset", kinds.INT | kinds.UNDEF)

    def moved(self) -> None:
        self.owner.g.flow.write(self.owner.variable, self.owner.get().kind)

    def set(self, value: Code) -> None:
        offset = value if kinds.only(value.kind, kinds.INT | kinds.UNDEF) else as_int(value)
        self.owner.g.out.emit(f"{self.owner.position()}.move({offset}, {as_str(self.owner.get())})")
        self.moved()


def position_of(g: Generator, node: Node) -> PositionPlace:
    owner = place(g, node) if node.bare().kind == "scalar" and node.bare().variable else None
    if not isinstance(owner, VariablePlace):
        raise g.refuse("pos, or //g in scalar context, on anything but a plain variable", node)
    return PositionPlace(owner)


def arguments_of(g: Generator, node: Node) -> Variable:
    if g.sub is None or g.sub.kind != "sub":
        raise g.refuse("@_ outside a sub", node)
    return g.knowledge.variable(("@_", g.sub), "@", "args")


def container(g: Generator, node: Node, creating: bool = False) -> Container:
    """`creating` says that an undefined reference comes into being here."""
    if node.kind in ("my", "state"):
        g.effect(node)
        node = node[0]
    if node.kind in ("array", "hash"):
        if node.text in ("+", "-"):
            values = g.scalar(Node("captures", node.at, node))
            made = Container(g, values, g.knowledge.variable(node, "@", ""))
            made.changed(values.kind, kinds.ASCII, wholly=True)
            made.read_only = node
            return made
        variable = node.variable or arguments_of(g, node)
        return Container(g, Code(name_of(g, variable)), variable)
    if node.kind not in ("array_ref", "hash_ref"):
        raise g.source.invalid("expected an array or a hash", node.at)
    function, target = "as_array" if node.kind == "array_ref" else "as_hash", node[0].bare()
    creating |= node.flags == "creating"
    if creating and (target.kind in ("element", "entry") or target.variable):
        holder = place(g, target, changing=False)
        reference = holder.get()
        if reference.kind & kinds.UNDEF:
            made_here = g.store(call(function, kinds.REFERENCE, reference), "target")
            if isinstance(holder, VariablePlace):
                holder.vivify(made_here)
            else:
                holder.set(made_here)
            return Container(g, made_here, None)
    else:
        reference = g.scalar(target)
    return Container(g, call(function, kinds.REFERENCE, reference), None)


def hash_key(g: Generator, node: Node) -> Code:
    if node.kind == "list" and len(node.children) > 1:
        return joined(SpecialPlace(g, ";").get(), g.items(node))
    return as_str(g.scalar(node))


def subscripted(g: Generator, node: Node, again: bool = False) -> ElementPlace | EntryPlace:
    """`again` says that the place is used later, or more than once."""
    owner = container(g, node[0], creating=True)
    is_array = node.kind == "element"
    key = partial(g.scalar, node[1]) if is_array else partial(hash_key, g, node[1])
    owner.code, subscript = g.in_order([lambda: owner.code, key])
    subscript = as_int(subscript) if is_array else subscript
    if again:
        owner, subscript = owner.pinned(), g.pin(subscript, "index" if is_array else "key")
    return ElementPlace(owner, subscript) if is_array else EntryPlace(owner, subscript)


def place(g: Generator, node: Node, again: bool = True, changing: bool = True) -> Place:
    node = node.bare()
    if node.kind in ("my", "state") and node[0].kind == "scalar":
        g.effect(node)
        node = node[0]
    if node.kind == "assign":
        g.effect(node)
        target = node[0].bare()
        target = target[0] if target.kind in ("my", "state") else target
        if any(inner.kind in ("increment", "call", "builtin") for inner in target.walk()):
            raise g.refuse("changing the result of an assignment to a computed element", node)
        return place(g, target, again)
    if node.kind == "scalar" and node.variable:
        alias = g.aliases.get(node.variable)
        return alias[1] if alias else VariablePlace(g, node.variable)
    if node.kind == "scalar" and node.text in SPECIAL_SCALARS:
        return SpecialPlace(g, node.text)
    if node.kind in ("element", "entry"):
        if changing and node[0].kind == "array" and node[0].text == "_":
            raise g.refuse("changing a caller's variable through @_", node)
        return subscripted(g, node, again)
    if node.kind == "last_index":
        return LastIndexPlace(container(g, node[0], creating=True).pinned())
    if node.calls("pos"):
        return position_of(g, node[0])
    if node.calls("substr") and len(node.children) in (2, 3):
        bounds = [g.pin(as_int(bound), "bound") for bound in g.scalars(*node.children[1:])]
        return SubstringPlace(place(g, node[0]), bounds[0], bounds[1] if bounds[1:] else NONE)
    if node.kind == "local":
        raise g.refuse("local inside an expression", node)
    what = f"${node.text}" if node.kind == "scalar" else "this kind of expression"
    raise g.refuse(f"assigning to {what}", node)
