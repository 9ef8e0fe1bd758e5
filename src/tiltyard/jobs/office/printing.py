"""PDFs with a text layer."""

import hashlib
import io
import re
from collections.abc import Mapping
from typing import Any

from tiltyard.jobs.office import fonts, markup
from tiltyard.jobs.office.layout import HEIGHT, WIDTH, Page, Stroke, Words, lay_out
from tiltyard.jobs.office.styles import style_numbered


def pdf(
    text: str,
    images: Mapping[str, bytes] | None = None,
    *,
    letterhead: str = "",
    footer: str = "",
    style: int = 0,
) -> bytes:
    """A PDF of `text`, which is headings, paragraphs, bullets, pipe tables and page breaks.

    Args:
        images: The JPEG or PNG that each `![name]` line shows.
        letterhead: A firm's name and, on further lines, its address.
        footer: A line for the foot of every page.
        style: Any number. It picks one of six house styles.
    """
    text, letterhead, footer = map(fonts.printable, (text, letterhead, footer))
    look = style_numbered(style)
    if not fonts.is_standard(text + letterhead + footer):
        look = look._replace(family=fonts.VERA, size=9.5)
    return draw_pdf(lay_out(markup.parse(text, images), look, letterhead, footer))


def draw_pdf(pages: list[Page]) -> bytes:
    from reportlab import rl_config
    from reportlab.pdfgen.canvas import Canvas

    rl_config.useA85 = 0  # It is done in pure Python, and only makes the file larger.
    canvas: Any = Canvas(io.BytesIO(), pagesize=(WIDTH, HEIGHT), invariant=1, pageCompression=1)
    canvas.setDateFormatter(lambda *_: "")
    for page in pages:
        _draw_page(canvas, page)
        canvas.showPage()
    # ReportLab makes the optional /ID from SOURCE_DATE_EPOCH, where a host has set that.
    body, keyword, trailer = bytes(canvas.getpdfdata()).rpartition(b"trailer")
    return body + keyword + re.sub(rb"/ID\s*\[.*?\]", b"", trailer)


def _draw_page(canvas: Any, page: Page) -> None:
    text, strokes = canvas.beginText(), dict[str, list[str]]()
    font, colour = None, None
    for mark in page:
        if isinstance(mark, Words):
            if font != (mark.font, mark.size):
                text.setFont(*(font := (mark.font, mark.size)))
            if colour != mark.colour:
                text.setFillColor(colour := mark.colour)
            text.setTextOrigin(round(mark.x, 1), round(HEIGHT - mark.baseline, 1))
            text.textLine(mark.text)
        elif isinstance(mark, Stroke):
            path = f"{mark.x1:.1f} {HEIGHT - mark.y1:.1f} m {mark.x2:.1f} {HEIGHT - mark.y2:.1f} l"
            strokes.setdefault(mark.colour, []).append(path)
        else:
            bottom = HEIGHT - mark.y - mark.height
            canvas.drawImage(_source(mark.data), mark.x, bottom, mark.width, mark.height, "auto")
    canvas.setLineWidth(0.6)
    for colour, paths in strokes.items():
        canvas.setStrokeColor(colour)
        canvas.addLiteral(" ".join(paths) + " S")
    canvas.drawText(text)


def _source(data: bytes) -> object:
    from reportlab.lib.utils import ImageReader

    return _Jpeg(data) if data.startswith(b"\xff\xd8") else ImageReader(io.BytesIO(data))


class _Jpeg:
    """ReportLab embeds this as it is. Its own reader would decode it just to give it a name."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def jpeg_fh(self) -> io.BytesIO:
        return io.BytesIO(self._data)

    def __str__(self) -> str:
        return hashlib.sha256(self._data).hexdigest()
