"""Turns an agent's bytes into text or a safe archive, within limits."""

import codecs
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from tiltyard.jobs.reading.errors import DeliverableError, quote

MAX_BYTES = 5_000_000
MAX_UNPACKED = 3_000_000
_MAX_MEMBERS = 500
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def check_size(data: bytes, path: str) -> bytes:
    if len(data) > MAX_BYTES:
        raise DeliverableError(f"{path} has {len(data):,} bytes, over the limit of {MAX_BYTES:,}.")
    return data


def is_archive(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def decode(data: bytes, path: str) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        text = data.decode("utf-32", "replace")
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif (odd := data[1:400:2].count(0)) + (even := data[:400:2].count(0)) > len(data[:400]) / 3:
        text = data.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode(errors="replace")
            if not re.search(r"[^\x00-\x7f\ufffd]", text):  # else it is UTF-8 with a flaw
                text = data.decode("cp1252", "replace")
    text, controls = _CONTROL.subn("", text)
    if controls > 2 + len(text) / 50:
        raise DeliverableError(f"{path} is not text, or is corrupt.")
    return re.sub(r"\r+\n?", "\n", text.replace("\ufeff", ""))


@contextmanager
def parsing(path: str, kind: str) -> Iterator[None]:
    """A library's parser can raise anything on a corrupt file, and all of it means the same."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DeliverableError, ImportError):
        raise
    except Exception as error:
        reason = quote(str(error) or type(error).__name__, 100)
        raise DeliverableError(f"{path} cannot be read as {kind}: {reason}") from error


class _Metered(io.BytesIO):
    """Ends a parser that is led to read the same parts again and again."""

    room = 3 * MAX_UNPACKED

    def read(self, size: int | None = -1, /) -> bytes:
        chunk = super().read(size)
        self.room -= len(chunk)
        if self.room < 0:
            raise OverflowError("its parts refer to each other too often")
        return chunk


def unpacked(data: bytes, path: str) -> io.BytesIO:
    """An Office file, stored afresh so that no size that it declares has to be believed."""
    copy, room = _Metered(), MAX_UNPACKED
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        if len(source.infolist()) > _MAX_MEMBERS:
            raise DeliverableError(f"{path} has more than {_MAX_MEMBERS} parts.")
        for member in source.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise DeliverableError(f"{path} is compressed in a way that Office does not use.")
            with source.open(member) as stream:
                content = b"" if "/media/" in member.filename else stream.read(room + 1)
            if (room := room - len(content)) < 0:
                raise DeliverableError(f"{path} unpacks to more than {MAX_UNPACKED:,} bytes.")
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise DeliverableError(f"{path} declares XML entities, which Office never does.")
            target.writestr(member.filename, content)
    return copy
