"""Photographs of things with writing on them."""

import io
import random
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tiltyard.core.errors import UsageError, suggest
from tiltyard.jobs.office import fonts

_Colour = tuple[int, int, int]


class _Subject(NamedTuple):
    behind: _Colour
    surface: _Colour
    edge: _Colour
    ink: _Colour
    font: str
    corner: int


# All but the ink is light, so that OCR tells the two apart even when a photo lies on a white page.
_SUBJECTS = {
    "plate": _Subject(
        (200, 210, 218), (228, 229, 231), (186, 189, 194), (24, 24, 28), "VeraBd", 18
    ),
    "label": _Subject((226, 206, 174), (248, 246, 238), (222, 216, 200), (20, 20, 20), "Vera", 8),
    "whiteboard": _Subject(
        (222, 218, 208), (243, 246, 247), (192, 194, 198), (18, 34, 104), "Vera", 3
    ),
}
_PIXELS, _LINE, _BORDER, _MARGIN = 34, 54, 44, 60


def photo(
    lines: Sequence[str] | str,
    rng: random.Random,
    kind: Literal["plate", "label", "whiteboard"] = "plate",
) -> bytes:
    """A JPEG of a data plate, a label or a whiteboard that bears `lines`."""
    from PIL import Image, ImageChops, ImageDraw

    if kind not in _SUBJECTS:
        raise UsageError(f"There is no photo of a {kind!r}. {suggest(kind, _SUBJECTS)}")
    rows = fonts.printable(lines if isinstance(lines, str) else "\n".join(lines)).splitlines()
    if not rows:
        raise UsageError("A photo needs at least one line of text.")
    subject = _SUBJECTS[kind]
    face, inset = fonts.face(subject.font, _PIXELS), _BORDER + _MARGIN
    across = max(360, int(max(map(face.getlength, rows)))) + 2 * inset
    down = _LINE * len(rows) + 2 * inset - 30
    image = Image.new("RGB", (across, down), subject.behind)
    pen = ImageDraw.Draw(image)
    box = (_BORDER, _BORDER, across - _BORDER, down - _BORDER)
    pen.rounded_rectangle(box, subject.corner, subject.surface, subject.edge, 5)
    if kind == "plate":
        for x in (box[0] + 24, box[2] - 24):
            for y in (box[1] + 24, box[3] - 24):
                pen.ellipse((x - 8, y - 8, x + 8, y + 8), (208, 210, 214), (188, 190, 194), 2)
    for index, row in enumerate(rows):
        wander = rng.randint(-8, 8) if kind == "whiteboard" else 0
        pen.text((inset + wander, inset - 8 + _LINE * index), row, subject.ink, face)
    angle = rng.choice((-1, 1)) * rng.uniform(0.3, 1.2)
    image = image.rotate(angle, Image.Resampling.BILINEAR, fillcolor=subject.behind)
    light = Image.frombytes("L", (3, 2), bytes(rng.randint(238, 255) for _ in range(6)))
    grain = Image.frombytes("L", image.size, rng.randbytes(across * down)).point(lambda v: v // 28)
    shade = ImageChops.subtract(light.resize(image.size, Image.Resampling.BILINEAR), grain)
    out = io.BytesIO()
    ImageChops.multiply(image, shade.convert("RGB")).save(out, "JPEG", quality=78, dpi=(200, 200))
    return out.getvalue()
