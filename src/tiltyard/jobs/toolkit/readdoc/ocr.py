"""Reads the text in a picture with tesseract."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import subprocess
import sys

from . import pixels
from .parts import Unreadable, is_picture


@functools.lru_cache(maxsize=64)
def read(picture: bytes) -> str:
    if not shutil.which("tesseract"):
        raise Unreadable("OCR needs tesseract, which is not installed; view the picture instead")
    if not is_picture(picture):  # Tesseract would take anything else for a list of files.
        raise Unreadable("OCR reads only PNG and JPEG images")
    if pixels.pdfium():
        with contextlib.suppress(Exception):  # Tesseract may still manage it as it is.
            picture = pixels.for_ocr(picture)
    # Mode 6 keeps a table's row on one line, where the default reads column after column.
    result = subprocess.run(
        ["tesseract", "stdin", "stdout", "--psm", "6"],
        input=picture,
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        check=False,
    )
    if result.returncode:
        complaint = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Unreadable(f"tesseract failed ({complaint})")
    return "\n".join(filter(str.strip, result.stdout.decode(errors="replace").splitlines()))


def main() -> None:
    sys.stdout.buffer.write(read(sys.stdin.buffer.read()).encode())
