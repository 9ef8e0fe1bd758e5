"""Answers a JSON request on standard input with a line of `pages size`, then a PNG."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

from . import pixels
from .parts import Unreadable, is_pdf, is_picture

_LONGEST = 1600


def main() -> None:
    request = json.load(sys.stdin)
    try:
        pages, png = _render(request["path"], request["page"], request["most"])
    except Unreadable as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.strerror}. Check it with `ls -l`.")
    except Exception:  # A parser can raise anything at a corrupt file.
        sys.exit("It seems to be corrupt. Look for another copy, or write it again.")
    head = b"%d %d\n" % (pages, len(png))
    if len(head) + len(png) > request["room"]:
        spill = Path(request["spill"])
        try:
            spill.write_bytes(png)
        except OSError:
            spill.unlink(missing_ok=True)
            sys.exit("There is no room in /tmp. Delete something there and try again.")
        png = b""
    sys.stdout.buffer.write(head + png)


def _render(path: str, number: int, most_bytes: int) -> tuple[int, bytes]:
    if os.path.isdir(path):
        raise Unreadable("It is a folder. Name a PDF, PNG or JPEG file in it.")
    if not os.path.isfile(path):
        raise Unreadable(
            "There is no such file. Give its path from the workspace; `ls` lists them."
        )
    data = Path(path).read_bytes()
    if not is_pdf(data) and not is_picture(data):
        raise Unreadable(
            "It is not a PDF, PNG or JPEG. `readdoc FILE` prints its text, "
            "and `readdoc --extract DIR FILE` saves its attachments and images."
        )
    if not pixels.pdfium():
        raise Unreadable("This system cannot draw pictures. Use `readdoc --ocr FILE`.")
    document = pixels.pdfium().PdfDocument(data) if is_pdf(data) else pixels.as_pdf(data)
    if not 1 <= number <= len(document):
        raise Unreadable(f"It has no page {number}. Ask for a page from 1 to {len(document)}.")
    page = document[number - 1]
    longest = _LONGEST if is_pdf(data) else min(_LONGEST, max(page.get_size()))
    while len(png := pixels.png_of_page(page, longest)) > most_bytes:
        longest = int(longest * 0.8)
    return len(document), png
