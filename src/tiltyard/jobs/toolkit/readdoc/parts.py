"""What a document is taken apart into: text, and the files inside it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

PNG = b"\x89PNG\r\n\x1a\n"
JPEG = b"\xff\xd8\xff"


class Attachment(NamedTuple):
    name: str
    data: bytes


class Picture(NamedTuple):
    """`stem` names it when it is saved. `load` is put off, since decoding is slow."""

    about: str
    stem: str
    load: Callable[[], bytes]


class Unreadable(Exception):
    """Its message says what is wrong with a file and what to do."""


def is_picture(data: bytes) -> bool:
    return data.startswith((PNG, JPEG))


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")
