"""Input and output, and the ways in which a script ends."""

from __future__ import annotations

import re

from perl_compat.generate import code as python
from perl_compat.generate import kinds
from perl_compat.generate.code import NONE, Code, as_int, as_str, call, method, number, quote
from perl_compat.generate.functions import arguments, formatted
from perl_compat.generate.generator import Generator, in_list, in_scalar, in_void
from perl_compat.generate.outline import undeclared
from perl_compat.generate.places import Place, VariablePlace, place
from perl_compat.runtime.process import refused_open
from perl_compat.runtime.reading import layer_encoding
from perl_compat.syntax.nodes import Node

STANDARD = ("STDIN", "STDOUT", "STDERR")


def handle_kind(encoding: object) -> int:
    return kinds.TEXT_HANDLE if encoding else kinds.BYTE_HANDLE


def line_kind(handle: Code) -> int:
    text = kinds.TEXT if handle.kind & kinds.TEXT_HANDLE else 0
    return text | (kinds.BYTES if handle.kind & kinds.BYTE_HANDLE else 0)


def _named(g: Generator, name: str) -> Code:
    start = f"perl.{name.lower()}" if name in STANDARD else f"perl.handle({quote(name)})"
    kind = g.flow.read(name)
    if name == "DATA" and g.parser.data is not None:
        encoding = ["'utf-8'"] if "utf8" in g.parser.pragmas else []
        data = g.constant("DATA_SECTION", python.string(g.parser.data).text)
        start, kind = call("perl.data", 0, data, *encoding).text, kind or handle_kind(encoding)
    return Code(g.lasting(name, name.lower() if name in STANDARD else name, start), kind)


def _argument_files(g: Generator, node: Node) -> Code:
    """`<>` is compiled for files or for standard input, if the two are decoded differently."""
    files = Code(g.perl("files"), handle_kind(g.utf8_files or "8" in node.flags))
    standard = g.flow.read("STDIN")
    if files.kind == kinds.TEXT_HANDLE:
        g.out.emit(f'{files}.file_encoding = "utf-8"')
    if standard != files.kind:
        files.kind = files.kind if g.reads_files else standard
        if files.kind in (kinds.TEXT_HANDLE, kinds.BYTE_HANDLE):
            g.out.emit(f"{files}.compiled_for_text = {files.kind == kinds.TEXT_HANDLE}")
    return files


def reader(g: Generator, node: Node) -> Code:
    """A handle that is about to be read, tested or closed."""
    g.flow.write("input", 1)
    if node.kind != "handle":
        value = g.scalar(node)
        if kinds.only(value.kind, kinds.HANDLE):
            return value
        return call(g.perl("handle"), value.kind & kinds.HANDLE, '""', value)
    if node.text in STANDARD[1:]:
        raise g.refuse(f"reading from {node.text}, or opening it again", node)
    if node.text in ("STDIN", "ARGV") and not (g.line_loop and node in g.line_loop[0].walk()):
        g.uses_stream("lines")
    return _argument_files(g, node) if node.text == "ARGV" else _named(g, node.text)


@in_scalar("readline", "readline()")
def _read_line(g: Generator, node: Node) -> Code:
    handle = reader(g, arguments(g, node, 1, 1)[0])
    return method(handle, "readline", line_kind(handle) | kinds.UNDEF)


@in_list("readline", "readline()")
def _read_lines(g: Generator, node: Node) -> Code:
    handle = reader(g, arguments(g, node, 1, 1)[0])
    return call("list", line_kind(handle), handle)


@in_scalar("eof()", "eof()()")
def _eof(g: Generator, node: Node) -> Code:
    if node.children:
        return method(reader(g, node[0]), "eof", kinds.BOOL)
    g.knowledge.add("keeps state")
    if node.text == "eof":
        return call(g.perl("eof"), kinds.BOOL)
    files = reader(g, Node("handle", node.at, text="ARGV", flags=node.flags))
    return method(files, "all_eof", kinds.BOOL)


@in_scalar("close()")
def _close(g: Generator, node: Node) -> Code:
    [handle] = arguments(g, node, 1, 1)
    if handle.kind == "handle" and handle.text in STANDARD[1:]:
        g.flow.write("exit", 1)
        return method(_named(g, handle.text), "close", kinds.BOOL)
    return method(reader(g, handle), "close", kinds.BOOL)


def _encoding(g: Generator, layers: str, node: Node) -> str:
    encoding = layer_encoding(layers)
    if encoding is None:
        raise g.refuse(f"the I/O layer {layers}", node)
    return encoding


@in_scalar("binmode()")
def _binmode(g: Generator, node: Node) -> Code:
    handle, *layers = arguments(g, node, 1, 2)
    if layers and layers[0].kind != "string":
        raise g.refuse("I/O layers that are not a plain string", node)
    encoding = _encoding(g, layers[0].text if layers else "", node)
    kind = handle_kind(encoding)
    if handle.kind == "handle" and handle.text != "ARGV":
        if handle.text in STANDARD[1:] and encoding == "latin-1":
            raise g.refuse("output in Latin-1 through a layer", node)
        code = _named(g, handle.text)
        g.flow.write(handle.text, kind)
        if handle.text not in STANDARD[1:]:
            g.flow.write("input", 1)
    else:
        # The compiler must know which variables hold the handle whose decoding changes.
        target = place(g, handle) if handle.variable else None
        if not isinstance(target, VariablePlace) or not g.opened & {target.variable}:
            raise g.refuse(
                "binmode on anything but a named handle or the variable that open set", node
            )
        code = reader(g, handle)
        g.flow.write(target.variable, kind)
    return method(code, "binmode", kinds.BOOL, *([quote(encoding)] if encoding else []))


def _literal_ends(node: Node) -> str:
    """A string expression, with an x for each part that is not known."""
    parts = node.children if node.kind == "concat" else [node]
    return "".join(part.text if part.kind == "string" else "x" for part in parts)


def _open_mode(g: Generator, node: Node) -> str:
    """The encoding of a file that is opened for reading. Anything else is refused."""
    spelt = _literal_ends(node[1].bare())
    if construct := refused_open(spelt):
        raise g.refuse(construct, node)
    default = "utf-8" if g.utf8_files or "8" in node.flags else ""
    if len(node.children) == 2:
        return default
    mode = re.fullmatch(r"\s*<(.*)", spelt)
    if not mode or node[1].bare().kind != "string" or len(node.children) > 3:
        raise g.refuse("open with any mode but a literal <", node)
    return _encoding(g, mode[1], node) if mode[1].strip() else default


def _path(name: Code) -> Code:
    """Perl gives the system a decoded name as UTF-8."""
    name = as_str(name)
    return call("utf8_bytes", kinds.BYTES, name) if kinds.unicode_rules(name.kind) else name


@in_scalar("open()")
def _open(g: Generator, node: Node) -> Code:
    target = arguments(g, node, 2)[0]
    encoding = _open_mode(g, node)
    path = g.pin(_path(g.scalar(node[-1])), "path")
    kind = handle_kind(encoding)
    g.flow.write("input", 1)
    if target.kind == "handle":
        if target.text in (*STANDARD, "ARGV"):
            raise g.refuse(f"opening {target.text} again", node)
        handle = _named(g, target.text)
        g.flow.write(target.text, kind)
    else:
        variable = undeclared(target).variable
        holder: Place = place(g, target)
        name = quote(f"${variable.name}" if variable else "$fh")
        holder.set(call(g.perl("handle"), kind, name, holder.get()))
        handle = holder.get()
        g.opened.add(variable)
    options = [f"encoding={quote(encoding)}"] * bool(encoding)
    options += ["plain=False"] * (len(node.children) == 2)
    return call(g.perl("open"), kinds.BOOL, handle, path, *options)


@in_scalar("-X()")
def _file_test(g: Generator, node: Node) -> Code:
    letter, path = g.scalars(*node.children)
    return call(g.perl("test_file"), kinds.PLAIN, letter, _path(path))


@in_void("select()")
def _select(g: Generator, node: Node) -> None:
    [handle] = arguments(g, node, 1, 1)
    if handle.kind != "handle" or handle.text not in STANDARD[1:]:
        raise g.refuse("select on anything but STDOUT or STDERR", node)
    g.knowledge.add("keeps state")
    g.out.emit(f"{g.perl('selected')} = {_named(g, handle.text)}")


def writer(g: Generator, handle: Node) -> Code:
    if handle and handle.text not in STANDARD[1:]:
        raise g.refuse(f"printing to {handle.text} (writing a file)", handle)
    if handle.text != "STDERR":
        g.uses_stream("output")
    if not handle and "select" in g.outline.specials:
        return Code(g.perl("selected"), kinds.HANDLE)
    return _named(g, handle.text or "STDOUT")


@in_void("print")
def _print(g: Generator, node: Node) -> None:
    rest = node.children[1:]
    items = python.list_of(formatted(g, node, rest)) if node.text == "printf" else g.items(*rest)
    handle = writer(g, node[0])
    if node.text != "printf" and g.outline.specials & {",", "\\"}:
        for separator in ("$,", "$\\"):
            g.flow.read(separator)
        end = ['end="\\n"'] * (node.text == "say")
        g.out.emit(call(g.perl("print"), 0, handle, *python.spread(items), *end).text)
        return
    if node.text == "say":
        items = python.chained([items, python.list_of(python.string("\n"))])
    # Without a layer, each item that holds a wide character is written as UTF-8.
    fits = handle.kind == kinds.TEXT_HANDLE or not items.kind & kinds.TEXT
    if fits and items.members is not None and g.identifiers.get("STDOUT") == handle.text:
        g.out.emit(f"{handle}.write({python.concatenation(items.members)})")
    else:
        g.out.emit(method(handle, "print", 0, *python.spread(items)).text)


@in_scalar("print")
def _print_value(g: Generator, node: Node) -> Code:
    _print(g, node)
    return number(1)


@in_scalar("die()", "warn()")
def _complain(g: Generator, node: Node) -> Code:
    items = g.items(*node.children)
    if items.members is None:
        message = python.joined(python.string(""), items)
    else:
        message = python.concatenation(items.members)
    g.out.emit(call(g.perl(node.text), 0, message, f"line={g.source.line(node.at)}").text)
    g.flow.reachable &= node.text == "warn"
    return number(1)


@in_scalar("exit()")
def _exit(g: Generator, node: Node) -> Code:
    status = [as_int(value) for value in g.scalars(*arguments(g, node, 0, 1))]
    g.flow.write("exit", 1)
    g.out.emit(call(g.perl("exit"), 0, *status).text)
    g.flow.reachable = False
    return NONE
