"""Fonts that need nothing of the host: the PDF standard's own, and Vera from ReportLab."""

import functools
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tiltyard.core.errors import UsageError

if TYPE_CHECKING:
    from PIL import Image, ImageFont


class Family(NamedTuple):
    regular: str
    bold: str


SANS = Family("Helvetica", "Helvetica-Bold")
SERIF = Family("Times-Roman", "Times-Bold")
TYPED = Family("Courier", "Courier-Bold")
VERA = Family("Vera", "VeraBd")

_STAND_INS = {
    "\t": " ",
    "\N{GREEK SMALL LETTER MU}": "\N{MICRO SIGN}",
    "\N{GREEK CAPITAL LETTER OMEGA}": "\N{OHM SIGN}",
    "\N{NON-BREAKING HYPHEN}": "-",
    "\N{RIGHTWARDS ARROW}": "->",
    "\N{LEFTWARDS ARROW}": "<-",
    "\N{DIAMETER SIGN}": "Ø",
    "\N{BALLOT BOX}": "[ ]",
    "\N{BALLOT BOX WITH CHECK}": "[x]",
    "\N{BALLOT BOX WITH X}": "[x]",
    "\N{CHECK MARK}": "[x]",
}


def printable(text: str) -> str:
    """`text` in characters that Vera has. A rare accent is dropped from its letter."""
    if text.isascii():
        return text.replace("\t", " ")
    return "".join(map(_printable, unicodedata.normalize("NFC", text)))


def is_standard(text: str) -> bool:
    """Whether the standard fonts, which need no embedding, have every character."""
    return text.encode("cp1252", "replace").decode("cp1252") == text


@functools.lru_cache(maxsize=65536)
def width(text: str, font: str) -> float:
    """The width of `text` at size 1."""
    from reportlab.pdfbase import pdfmetrics

    if font in VERA:
        _vera()
    return float(pdfmetrics.stringWidth(text, font, 1))


@functools.lru_cache(maxsize=64)
def face(font: str, pixels: int) -> "ImageFont.FreeTypeFont":
    from PIL import ImageFont

    # The other layout engine is used only where the host has its libraries.
    return ImageFont.truetype(_file(font), pixels, layout_engine=ImageFont.Layout.BASIC)


@functools.lru_cache(maxsize=4096)
def glyph(character: str, font: str, pixels: int) -> "tuple[Image.Image, int, int]":
    """A character's mask and its offset from the pen. Pasting these beats drawing text tenfold."""
    from PIL import Image, ImageDraw

    left, top, right, bottom = map(int, face(font, pixels).getbbox(character, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, face(font, pixels), anchor="ls")
    return mask, left, top


@functools.cache
def _printable(character: str) -> str:
    if (character.isascii() and character != "\t") or ord(character) in _vera():
        return character
    parts = unicodedata.normalize("NFKD", _STAND_INS.get(character, character))
    plain = _STAND_INS.get(character) or "".join(c for c in parts if not unicodedata.combining(c))
    if all(ord(c) in _vera() for c in plain):
        return plain
    raise UsageError(
        f"No font here has {character!r} (U+{ord(character):04X}). "
        "Write PDFs, scans and photos in Latin letters."
    )


@functools.cache
def _vera() -> frozenset[int]:
    """Register Vera with ReportLab, and give the code points that it has."""
    from reportlab.pdfbase import pdfmetrics, ttfonts

    fonts = [ttfonts.TTFont(name, _file(name)) for name in VERA]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset(code for code, index in fonts[0].face.charToGlyph.items() if index)


def _file(font: str) -> str:
    import reportlab

    return str(Path(reportlab.__file__).with_name("fonts") / f"{font}.ttf")
