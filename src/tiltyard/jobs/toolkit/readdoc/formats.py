"""Tells what kind of file some bytes are, and takes it apart. Each parser is imported on need."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator

from .parts import Attachment, Picture, Unreadable, is_pdf, is_picture

_BINARY = (".pdf", ".xlsx", ".docx", ".png", ".jpg", ".jpeg")


def parts(name: str, data: bytes) -> Iterator[str | Attachment | Picture]:
    if not data:
        yield "[empty file]"
    elif is_pdf(data):
        from . import pdfs

        yield from pdfs.parts(data)
    elif is_picture(data):
        yield Picture("an image", "", lambda: data)
    elif data.startswith(b"PK\x03\x04"):
        yield from _archive(data)
    elif name.lower().endswith(".eml"):
        from . import mail

        yield from mail.parts(data)
    elif name.lower().endswith(_BINARY):
        raise Unreadable(f"it is corrupt, or not really a {name.rpartition('.')[2]} file")
    else:
        yield decode(data).replace("\r\n", "\n").rstrip("\n")


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:8192]:
        raise Unreadable(f"it is {len(data):,} bytes in a binary format that readdoc does not know")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _archive(data: bytes) -> Iterator[str | Attachment | Picture]:
    import zipfile

    archive = zipfile.ZipFile(io.BytesIO(data))
    names = archive.namelist()
    if "xl/workbook.xml" in names:
        from . import workbooks

        yield from workbooks.parts(data)
    elif "word/document.xml" in names:
        from . import word

        yield from word.parts(archive)
    else:
        yield from (Attachment(name, archive.read(name)) for name in names if name[-1:] != "/")
