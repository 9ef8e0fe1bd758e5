"""Word documents, read with the standard library because python-docx needs a compiled one."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from .parts import Picture

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_IMAGE = "{http://schemas.openxmlformats.org/drawingml/2006/main}blip"
_IMAGE_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}embed"
_RELATIONS = "word/_rels/document.xml.rels"
_SPACES = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}


def parts(archive: ZipFile) -> Iterator[str | Picture]:
    names = archive.namelist()
    relations = list(fromstring(archive.read(_RELATIONS))) if _RELATIONS in names else []
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for block in _blocks(fromstring(archive.read("word/document.xml"))):
        if block.tag == f"{_W}tbl":
            for row in block.findall(f"{_W}tr"):
                yield " | ".join(_one_line(cell) for cell in row.findall(f"{_W}tc"))
        elif text := _text(block).strip():
            yield _marker(block) + text
        for image in block.iter(_IMAGE):
            if target := targets.get(image.get(_IMAGE_ID)):
                file = posixpath.normpath(posixpath.join("/word", target))[1:]
                stem = posixpath.splitext(posixpath.basename(file))[0]
                yield Picture("an image", stem, functools.partial(archive.read, file))
    for name in sorted(names):
        kind = re.fullmatch(r"word/(header|footer|comments|footnotes|endnotes)\d*\.xml", name)
        if kind and (text := _one_line(fromstring(archive.read(name)))):
            yield f"[{kind[1]}: {text}]"


def _blocks(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag in (f"{_W}p", f"{_W}tbl") else _blocks(child)


def _text(paragraph: Element) -> str:
    nodes = (node for run in paragraph.iter(f"{_W}r") for node in run)
    return "".join((n.text or "") if n.tag == f"{_W}t" else _SPACES.get(n.tag, "") for n in nodes)


def _one_line(parent: Element) -> str:
    lines = (line for paragraph in parent.iter(f"{_W}p") for line in _text(paragraph).splitlines())
    return " / ".join(filter(None, lines))


def _marker(paragraph: Element) -> str:
    style = paragraph.find(f"{_W}pPr/{_W}pStyle")
    name = "" if style is None else style.get(f"{_W}val", "")
    if heading := re.fullmatch(r"Heading(\d)", name):
        return "#" * int(heading[1]) + " "
    is_listed = name.startswith("List") or paragraph.find(f"{_W}pPr/{_W}numPr") is not None
    return "- " if is_listed else ""
