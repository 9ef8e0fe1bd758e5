"""Draws pages and pictures with PDFium, since Pillow is built for one Python version only."""

from __future__ import annotations

import functools
import io
import struct
import zlib
from typing import Any

from .parts import JPEG, PNG, Unreadable

_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by a PNG's colour type
_MOST_PIXELS = 80_000_000
_WHITENED = bytes(min(255, shade * 255 // 185) for shade in range(256))


@functools.cache
def pdfium() -> Any:
    """The pypdfium2 module, or None where the host's build of it does not suit the sandbox."""
    try:
        import pypdfium2  # type: ignore[import-untyped, unused-ignore]
    except (ImportError, OSError):
        return None
    return pypdfium2


def png_of_page(page: Any, longest: float) -> bytes:
    """The page, with its longer side `longest` pixels long."""
    scale = (longest - 0.01) / max(page.get_size())
    bitmap = page.render(scale, rev_byteorder=True, force_bitmap_format=pdfium().raw.FPDFBitmap_BGR)
    data, length = bytes(bitmap.buffer), 3 * bitmap.width
    rows = [data[start : start + length] for start in range(0, len(data), bitmap.stride)]
    if all(row[0::3] == row[1::3] == row[2::3] for row in rows):
        return _png(bitmap.width, [row[::3] for row in rows], colour=0)
    return _png(bitmap.width, rows, colour=2)


def png_of_image(image: Any) -> bytes:
    """An image in a PDF, at its own resolution and with its transparency."""
    image.set_matrix(pdfium().PdfMatrix().scale(*_checked(*image.get_px_size())))
    bitmap = image.get_bitmap(render=True, scale_to_original=False)
    data = bytearray(bitmap.buffer)
    data[0::4], data[2::4] = data[2::4], data[0::4]  # from BGRA
    rows = [data[start : start + bitmap.stride] for start in range(0, len(data), bitmap.stride)]
    return _png(bitmap.width, list(map(bytes, rows)), colour=6)


def for_ocr(picture: bytes) -> bytes:
    """A grey PGM whose light shades are white.

    Tesseract misreads short numbers amid JPEG noise, and takes a tinted photo on a page for ink.
    """
    document = as_pdf(picture)
    page = document[0]
    scale = 2 if 1200 < max(page.get_size()) <= 1600 else 1  # a whole page, drawn small
    bitmap = page.render(scale, grayscale=True, force_bitmap_format=pdfium().raw.FPDFBitmap_Gray)
    data = bytes(bitmap.buffer).translate(_WHITENED)
    rows = (data[start : start + bitmap.width] for start in range(0, len(data), bitmap.stride))
    return b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + b"".join(rows)


def as_pdf(picture: bytes) -> Any:
    """A PDF whose one page is a JPEG or PNG, at a point to the pixel."""
    if not picture.startswith(JPEG):
        return _png_as_pdf(picture)
    document = pdfium().PdfDocument.new()
    image = pdfium().PdfImage.new(document)
    image.load_jpeg(io.BytesIO(picture), inline=True)
    across, down = _checked(*image.get_px_size())
    image.set_matrix(pdfium().PdfMatrix().scale(across, down))
    page = document.new_page(across, down)
    page.insert_obj(image)
    page.gen_content()
    return document


def _png_as_pdf(png: bytes) -> Any:
    """A PDF can hold a PNG's compressed rows as they are, though not its transparency."""
    chunks: dict[bytes, list[bytes]] = {}
    at = len(PNG)
    while at + 8 <= len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        chunks.setdefault(kind, []).append(png[at + 8 : at + 8 + size])
        at += size + 12
    across, down, depth, colour, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"][0])
    if interlaced:
        raise Unreadable("It is an interlaced PNG. Save it without interlacing.")
    if b"IEND" not in chunks:
        raise Unreadable("It is cut short. Write it again in full.")
    _checked(across, down)
    channels, rows = _CHANNELS[colour], b"".join(chunks[b"IDAT"])
    space = "/DeviceRGB" if channels > 2 else "/DeviceGray"
    if colour == 3:
        palette = chunks[b"PLTE"][0]
        space = f"[/Indexed /DeviceRGB {len(palette) // 3 - 1} <{palette.hex()}>]"
    image = f"/Subtype /Image /Width {across} /Height {down} /BitsPerComponent"
    packed = (
        f"{image} {depth} /ColorSpace {space} /Filter /FlateDecode /DecodeParms "
        f"<< /Predictor 15 /Columns {across} /Colors {channels} /BitsPerComponent {depth} >>"
    )
    document = _one_page(across, down, [(packed, rows)])
    if colour not in (4, 6):
        return document
    samples = bytearray(next(document[0].get_objects()).get_data(decode_simple=True))[:: depth // 8]
    alpha = samples[channels - 1 :: channels]
    del samples[channels - 1 :: channels]
    opaque = (f"{image} 8 /ColorSpace {space} /SMask 6 0 R", bytes(samples))
    return _one_page(across, down, [opaque, (f"{image} 8 /ColorSpace /DeviceGray", bytes(alpha))])


def _one_page(across: int, down: int, images: list[tuple[str, bytes]]) -> Any:
    """A page that shows the first of `images`, which are objects 5 and up."""
    streams = [("", f"{across} 0 0 {down} 0 0 cm /I Do".encode()), *images]
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 %d %d] /Contents 4 0 R "
        b"/Resources << /XObject << /I 5 0 R >> >> >>" % (across, down),
        *(
            b"<< %b /Length %d >>\nstream\n%b\nendstream" % (keys.encode(), len(data), data)
            for keys, data in streams
        ),
    ]
    file, table = b"%PDF-1.5\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    end = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n"
    return pdfium().PdfDocument(file + table + end % (len(objects) + 1, len(file)))


def _checked(across: int, down: int) -> tuple[int, int]:
    if not 0 < across * down <= _MOST_PIXELS:
        raise Unreadable(f"It is {across}x{down} pixels. Save it with at most 80 million.")
    return across, down


def _png(width: int, rows: list[bytes], colour: int) -> bytes:
    head = struct.pack(">IIBBBBB", width, len(rows), 8, colour, 0, 0, 0)
    body = b"".join(b"\0" + row for row in rows)
    chunks = (b"IHDR" + head, b"IDAT" + zlib.compress(body, 3), b"IEND")
    return PNG + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
