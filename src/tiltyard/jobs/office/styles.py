"""The house styles of made-up firms."""

from typing import Literal, NamedTuple

from tiltyard.jobs.office.fonts import SANS, SERIF, TYPED, Family


class Style(NamedTuple):
    family: Family
    word_font: str
    size: float
    margin: float
    colour: str
    letterhead: Literal["left", "centre", "right"]
    tables: Literal["grid", "rows", "open"]


_STYLES = (
    Style(SANS, "Arial", 10, 56, "#1f3a5f", "left", "grid"),
    Style(SERIF, "Times New Roman", 11, 64, "#5a1f24", "centre", "rows"),
    Style(SANS, "Calibri", 9.5, 50, "#1e5238", "right", "rows"),
    Style(SERIF, "Georgia", 11.5, 58, "#222222", "left", "open"),
    Style(TYPED, "Courier New", 9.5, 46, "#000000", "centre", "open"),
    Style(SANS, "Verdana", 10.5, 54, "#7a3e0c", "right", "grid"),
)


def style_numbered(number: int) -> Style:
    return _STYLES[number % len(_STYLES)]
