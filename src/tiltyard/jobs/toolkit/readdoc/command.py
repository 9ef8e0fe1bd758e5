"""Prints the text of PDF, xlsx, docx, eml, CSV and text files. Folders are read in full."""

from __future__ import annotations

import argparse
import itertools
import os
import re
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from . import formats, ocr
from .parts import PNG, Attachment, Picture, Unreadable

_DEEPEST = 8


def main() -> int:
    parser = argparse.ArgumentParser(prog="readdoc", description=__doc__)
    parser.add_argument("paths", nargs="+", metavar="FILE", help="a file or a folder")
    parser.add_argument(
        "--ocr",
        action="store_true",
        help="also read scans, photos and images inside documents (up to a second each)",
    )
    parser.add_argument(
        "--extract", metavar="DIR", type=Path, help="save attachments and embedded images in DIR"
    )
    options = parser.parse_intermixed_args()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `readdoc . | head` ends quietly
    reader = _Reader(options.ocr, options.extract)
    # Listed first, so that what is extracted into one of the folders is not read again.
    for path in [file for given in options.paths for file in _files(given)]:
        text = "\n".join([f"==> {path} <==", *reader.file(path), "\n"])
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()
    return int(reader.failed)


def _files(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name not in (".git", "__pycache__"))
        yield from (os.path.normpath(os.path.join(folder, name)) for name in sorted(names))


class _Reader:
    def __init__(self, use_ocr: bool, extract: Path | None) -> None:
        self.failed = False
        self._use_ocr, self._extract = use_ocr, extract

    def file(self, path: str) -> Iterator[str]:
        try:
            if os.path.exists(path) and not os.path.isfile(path):
                raise Unreadable("it is not a regular file")
            yield from self._document(os.path.basename(path), Path(path).read_bytes(), 0)
        except (OSError, MemoryError, Unreadable) as error:
            yield self._failure(error)

    def _document(self, name: str, data: bytes, depth: int) -> Iterator[str]:
        try:
            if depth > _DEEPEST:
                raise Unreadable("attachments are nested too deeply; use --extract")
            for part in formats.parts(name, data):
                if isinstance(part, Attachment):
                    yield f"--- attachment: {part.name} ---"
                    yield from self._save(name, part.name, part.data)
                    yield from self._document(part.name, part.data, depth + 1)
                    yield f"--- end of {part.name} ---"
                elif isinstance(part, Picture):
                    yield from self._picture(name, part)
                else:
                    yield part
        except Exception as error:  # A parser can raise anything at a corrupt file.
            yield self._failure(error)

    def _picture(self, within: str, picture: Picture) -> Iterator[str]:
        yield f"[{picture.about}{'; OCR follows' if self._use_ocr else '; --ocr reads it'}]"
        try:
            data = picture.load() if self._use_ocr or self._extract else b""
            if picture.stem:
                suffix = ".png" if data.startswith(PNG) else ".jpg"
                yield from self._save(within, picture.stem + suffix, data)
            if self._use_ocr:
                yield ocr.read(data) or "[OCR found no text]"
        except Exception as error:  # One bad picture must not hide the pages after it.
            yield self._failure(error)

    def _save(self, within: str, name: str, data: bytes) -> Iterator[str]:
        if self._extract is None:
            return
        first = self._extract / _plain(Path(within).stem) / _plain(name)
        copies = (first.with_name(f"{first.stem}-{n}{first.suffix}") for n in itertools.count(2))
        try:
            first.parent.mkdir(parents=True, exist_ok=True)
            for file in itertools.chain([first], copies):
                if not file.exists() or file.read_bytes() == data:
                    file.write_bytes(data)
                    yield f"[saved as {file}]"
                    return
        except OSError as error:
            self.failed = True
            yield f"[cannot save {first}: {error.strerror}]"

    def _failure(self, error: Exception) -> str:
        self.failed = True
        if isinstance(error, Unreadable):
            return f"[cannot read this: {error}]"
        if isinstance(error, OSError) and error.strerror:
            return f"[cannot read this: {error.strerror}]"
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        return f"[cannot read this: it seems to be corrupt ({detail})]"


def _plain(name: str) -> str:
    """A name that stays in its folder, whatever a sender called the file."""
    return re.sub(r"[\x00-\x1f/\\]", "_", name).lstrip(".")[-120:] or "file"
