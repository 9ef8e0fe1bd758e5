"""PDFs, page by page. PDFium reads them, or pypdf where PDFium's library will not load."""

from __future__ import annotations

import ctypes
import functools
import io
import logging
from collections.abc import Iterator
from typing import Any

from . import pixels
from .parts import Picture, Unreadable

_COLUMN = 5.0  # points across for each character printed
_GAP = 8.0  # points between words that make them two cells


def parts(data: bytes) -> Iterator[str | Picture]:
    pages = _by_pdfium if pixels.pdfium() else _by_pypdf
    for number, (count, text, images) in enumerate(pages(data), 1):
        yield f"--- page {number} of {count} ---"
        if text.strip():
            yield text.rstrip()
        elif not images:
            yield "[no text on this page]"
        for index, (size, load) in enumerate(images, 1):
            about = "holds an image" if text.strip() else "is a scan or an image"
            about = f"page {number} {about}, {size[0]}x{size[1]}"
            yield Picture(about, f"page{number}-image{index}", load)


def _by_pdfium(data: bytes) -> Iterator[tuple[int, str, list[Any]]]:
    pdfium = pixels.pdfium()
    document = pdfium.PdfDocument(data)
    for page in document:
        found = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        images = [(image.get_px_size(), functools.partial(_saved, image)) for image in found]
        yield len(document), _text(page.get_textpage()), images


def _text(page: Any) -> str:
    """The words in the order written, spaced so that a table's cells stay under their headings."""
    raw, handle = pixels.pdfium().raw, page.raw
    codes = [raw.FPDFText_GetUnicode(handle, index) for index in range(page.count_chars())]
    # PDFium gives 2 for a hyphen that ends a line.
    characters = ["-" if code == 2 else chr(code) for code in codes]
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    words: list[list[Any]] = []
    for index, character in enumerate(characters):
        if character.isspace() or not codes[index]:
            continue
        if not words or words[-1][3] != index - 1 or codes[index - 1] == 2:
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            words.append(["", x.value, y.value, index])
        words[-1][0] += character
        words[-1][3] = index
    margin = min((word[1] for word in words), default=0)
    lines: list[str] = []
    right = baseline = 0.0
    for text, left, height, last in words:
        column = min(round((left - margin) / _COLUMN), 200)
        is_next_cell = height > baseline and left - right > _GAP  # after one that wrapped
        if not lines or (abs(height - baseline) > 4 and not is_next_cell):
            lines.append(" " * column)
        else:
            lines[-1] = f"{lines[-1]}  ".ljust(column) if left - right > _GAP else f"{lines[-1]} "
        lines[-1] += text
        raw.FPDFText_GetLooseCharBox(handle, last, box)
        right, baseline = box.right, height
    return "\n".join(lines)


def _saved(image: Any) -> bytes:
    """An image as a file, at its own resolution."""
    if image.get_filters(skip_simple=True) == ["DCTDecode"]:
        return bytes(image.get_data(decode_simple=True))
    return pixels.png_of_image(image)


def _by_pypdf(data: bytes) -> Iterator[tuple[int, str, list[Any]]]:
    try:
        import pypdf
    except (ImportError, SyntaxError, TypeError):
        raise Unreadable("neither pypdfium2 nor pypdf runs on this system's python3") from None

    logging.disable()
    pages = pypdf.PdfReader(io.BytesIO(data)).pages
    for page in pages:
        resources: Any = page["/Resources"] if "/Resources" in page else {}  # noqa: SIM401
        objects = resources["/XObject"].values() if "/XObject" in resources else ()
        images = [
            ((image["/Width"], image["/Height"]), functools.partial(_jpeg, image))
            for image in (reference.get_object() for reference in objects)
            if image.get("/Subtype") == "/Image"
        ]
        yield len(pages), page.extract_text(), images


def _jpeg(image: Any) -> bytes:
    if "/DCTDecode" not in image.get("/Filter", ()):
        raise Unreadable("decoding this image needs pypdfium2, which does not run on this system")
    return bytes(image.get_data())
