"""Documents that went through a scanner: pixels only, a little askew and speckled."""

import io
import math
import random
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from tiltyard.core.errors import UsageError, suggest
from tiltyard.jobs.office import fonts, markup
from tiltyard.jobs.office.layout import HEIGHT, WIDTH, Figure, Page, Stroke, Words, lay_out
from tiltyard.jobs.office.printing import draw_pdf
from tiltyard.jobs.office.styles import style_numbered

if TYPE_CHECKING:
    from PIL import Image

_SCALE = 200 / 72  # pixels a point
_FORMATS = ("pdf", "png", "jpeg")


def scan(
    text: str,
    rng: random.Random,
    format: Literal["pdf", "png", "jpeg"] = "pdf",
    *,
    images: Mapping[str, bytes] | None = None,
    stamp: str = "",
    letterhead: str = "",
    footer: str = "",
    style: int = 0,
) -> bytes:
    """What `pdf` would print, with no text layer. `stamp` is inked below the text's end."""
    if format not in _FORMATS:
        raise UsageError(f"A scan cannot be a {format!r}. {suggest(format, _FORMATS)}")
    text, letterhead, footer, stamp = map(fonts.printable, (text, letterhead, footer, stamp))
    look = style_numbered(style)._replace(family=fonts.VERA, size=11)
    blocks = list(markup.parse(text, images))
    if stamp.strip():
        blocks.append(markup.Picture(_stamp(stamp.strip(), rng)))
    pages = lay_out(blocks, look, letterhead, footer)
    if format != "pdf" and len(pages) > 1:
        raise UsageError(f"This text fills {len(pages)} pages, so scan it with format='pdf'.")
    sheets = [_encode(_scan_page(page, rng), format) for page in pages]
    if format != "pdf":
        return sheets[0]
    return draw_pdf([[Figure(0, 0, WIDTH, HEIGHT, sheet)] for sheet in sheets])


def _scan_page(page: Page, rng: random.Random) -> "Image.Image":
    from PIL import Image, ImageDraw

    ink = rng.randint(5, 35)
    sheet = Image.new("L", (round(WIDTH * _SCALE), round(HEIGHT * _SCALE)), 255)
    pen = ImageDraw.Draw(sheet)
    skew = math.radians(rng.choice((-1, 1)) * rng.uniform(0.15, 0.6))

    # Turning each mark's place looks the same as turning the sheet, at a tenth of the cost.
    def place(x: float, y: float) -> tuple[int, int]:
        return (
            round((x - skew * (y - HEIGHT / 2)) * _SCALE),
            round((y + skew * (x - WIDTH / 2)) * _SCALE),
        )

    for _ in range(rng.randint(150, 400)):
        across, down = rng.randrange(sheet.width), rng.randrange(sheet.height)
        speck = (across, down, across + rng.randint(0, 2), down + rng.randint(0, 2))
        pen.rectangle(speck, rng.randint(175, 225))
    pen.line((0, 0, 0, sheet.height), 205, rng.randint(4, 18))
    for mark in page:
        if isinstance(mark, Words):
            x, pixels = mark.x, round(mark.size * _SCALE)
            for character in mark.text:
                if not character.isspace():
                    mask, left, top = fonts.glyph(character, mark.font, pixels)
                    across, down = place(x, mark.baseline)
                    pen.bitmap((across + left, down + top), mask, ink)
                x += mark.size * fonts.width(character, mark.font)
        elif isinstance(mark, Stroke):
            # Faint, because OCR loses the text in a dark grid.
            pen.line((place(mark.x1, mark.y1), place(mark.x2, mark.y2)), 205, 2)
        else:
            size = round(mark.width * _SCALE), round(mark.height * _SCALE)
            picture = Image.open(io.BytesIO(mark.data)).convert("LA").resize(size)
            sheet.paste(picture, place(mark.x, mark.y), picture)
    return sheet


def _stamp(text: str, rng: random.Random) -> bytes:
    from PIL import Image, ImageDraw

    face, indent = fonts.face(fonts.VERA.bold, 26), rng.randint(30, 260)
    lines = text.splitlines()
    right = indent + int(max(map(face.getlength, lines))) + 44
    mask = Image.new("L", (right + 10, 36 * len(lines) + 70))
    pen = ImageDraw.Draw(mask)
    pen.rounded_rectangle((indent, 20, right, mask.height - 20), 8, outline=70, width=3)
    for index, line in enumerate(lines):
        pen.text(((indent + right) // 2, 53 + 36 * index), line, 205, face, anchor="mm")
    turned = mask.rotate(rng.uniform(-1.5, 1.5), Image.Resampling.BILINEAR)
    return _encode(Image.merge("LA", (Image.new("L", mask.size, 30), turned)), "png")


def _encode(image: "Image.Image", format: str) -> bytes:
    out = io.BytesIO()
    if format == "png":
        image.save(out, "PNG", compress_level=1, dpi=(200, 200))
    else:
        # Tinted paper or a lower quality leaves noise in which OCR loses decimal points.
        image.save(out, "JPEG", quality=90, dpi=(200, 200))
    return out.getvalue()
