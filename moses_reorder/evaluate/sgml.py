"""The test sets of NIST's evaluations: segments in documents in sets, as SGML or XML."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from moses_reorder.errors import InputError
from moses_reorder.files import Path, describe, read_lines

# Segments by document and then by segment id.
Documents = dict[str, dict[str, str]]

_ATTRIBUTE = re.compile(r"""(?<!\w)(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")


class SegmentSet(NamedTuple):
    """A file's segments by system or reference; the source's are all under ""."""

    file: str
    set_id: str
    source_language: str
    target_language: str
    texts: dict[str, Documents]


class _Element(NamedTuple):
    attributes: dict[str, str]
    children: list[_Element]
    text: str


def read_set(path: Path, kind: str) -> SegmentSet:
    """Read the "srcset", "refset" or "tstset" elements of a file; XML if its name ends in .xml."""
    file, content = describe(path), "\n".join(read_lines(path))
    reader = _read_xml if os.fspath(path).lower().endswith(".xml") else _read_sgml
    sets = list(reader(content, [kind, "doc", "seg"], file))
    if not sets:
        raise InputError(f"has no <{kind}> element; for plain text, use 'score'", file=file)

    def attribute(element: _Element, tag: str, name: str) -> str:
        if not element.attributes.get(name):
            raise InputError(f"a <{tag}> has no {name}", file=file)
        return element.attributes[name]

    def shared(name: str) -> str:
        values = sorted({attribute(element, kind, name) for element in sets})
        if len(values) > 1:
            raise InputError(f"its sets differ in {name}: {', '.join(values)}", file=file)
        return values[0]

    texts: dict[str, Documents] = {}
    for element in sets:
        set_owner = element.attributes.get("refid") or element.attributes.get("sysid")
        for document in element.children:
            name, owner = attribute(document, "doc", "docid"), ""
            if kind != "srcset":
                owner = document.attributes.get("sysid") or set_owner or ""
                owner = owner or attribute(document, "doc", "sysid")
            segments = {attribute(seg, "seg", "id"): seg.text for seg in document.children}
            if name in texts.setdefault(owner, {}):
                raise InputError(f"has the document '{name}' twice", file=file)
            if not segments or len(segments) < len(document.children):
                problem = "a segment id twice" if segments else "no segments"
                raise InputError(f"the document '{name}' has {problem}", file=file)
            texts[owner][name] = segments
    if not texts:
        raise InputError("has no <doc> element", file=file)
    target_language = "" if kind == "srcset" else shared("trglang")
    return SegmentSet(file, shared("setid"), shared("srclang"), target_language, texts)


def _read_sgml(content: str, tags: list[str], file: str) -> Iterator[_Element]:
    """Text between the known tags is not escaped reliably, so no XML parser can read it."""
    opening = re.compile(rf"<{tags[0]}(\s[^<>]*)?>", re.IGNORECASE)
    closing = re.compile(rf"</{tags[0]}\s*>", re.IGNORECASE)
    position = 0
    while start := opening.search(content, position):
        end = closing.search(content, start.end())
        if not end:
            raise InputError(f"a <{tags[0]}> is never closed; is the file cut short?", file=file)
        pairs = _ATTRIBUTE.findall(start[1] or "")
        attributes = {name.lower(): "".join(values) for name, *values in pairs}
        inside, position = content[start.end() : end.start()], end.end()
        if tags[1:]:
            yield _Element(attributes, list(_read_sgml(inside, tags[1:], file)), "")
        else:
            yield _Element(attributes, [], re.sub(r"\s{2,}|[^\S ]", " ", inside))


def _read_xml(content: str, tags: list[str], file: str) -> Iterator[_Element]:
    from xml.etree import ElementTree

    def convert(parent: ElementTree.Element, tags: list[str]) -> Iterator[_Element]:
        for element in parent.iter(tags[0]):
            if tags[1:]:
                yield _Element(element.attrib, list(convert(element, tags[1:])), "")
            else:
                yield _Element(element.attrib, [], "".join(element.itertext()))

    try:
        return convert(ElementTree.fromstring(content), tags)
    except ElementTree.ParseError as error:
        raise InputError(f"not well-formed XML ({error})", file=file) from None
