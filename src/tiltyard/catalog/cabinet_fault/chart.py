"""A logger's chart of the last fortnight, as a picture."""

import io
from collections.abc import Sequence
from datetime import datetime

from tiltyard.jobs import WEEKDAYS

HOURS = 14 * 24
LEFT, BOTTOM, PER_HOUR, PER_DEGREE = 60, 430, 3, 15
TRACE = (20, 70, 190)
_TOP_DEGREES = 24
_PAPER, _INK, _GRID, _LINE = range(4)


def chart(title: str, readings: Sequence[tuple[datetime, float]]) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    right, top = LEFT + HOURS * PER_HOUR, BOTTOM - _TOP_DEGREES * PER_DEGREE
    image = Image.new("P", (right + 30, BOTTOM + 60), _PAPER)
    image.putpalette([255, 255, 255, 20, 20, 20, 210, 210, 210, *TRACE])
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    pen.text((LEFT, 24), title, _INK, font)
    for degrees in range(0, _TOP_DEGREES + 1, 4):
        y = BOTTOM - degrees * PER_DEGREE
        pen.line((LEFT, y, right, y), _GRID)
        pen.text((LEFT - 10, y), str(degrees), _INK, font, anchor="rm")
    points = []
    for hour, (when, reading) in enumerate(readings):
        x = LEFT + hour * PER_HOUR
        points.append((x, BOTTOM - round(reading * PER_DEGREE)))
        if when.hour == 0:
            pen.line((x, top, x, BOTTOM), _GRID)
        elif when.hour == 12:
            day = f"{WEEKDAYS[when.weekday()][:3]} {when.day}"
            pen.text((x, BOTTOM + 20), day, _INK, font, anchor="mm")
    pen.rectangle((LEFT, top, right, BOTTOM), outline=_INK)
    pen.line(points, _LINE, 2)
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()
