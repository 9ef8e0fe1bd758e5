"""The numbers and words in an answer, read as OfficeQA's grader reads them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_CURRENCY = "[$£€¥₹¢₩₽]"
_IN_BRACKETS = re.compile(rf"\(\s*({_CURRENCY})?\s*((?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?)\s*\)")
_GROUPED = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)")
_NUMBER = re.compile(r"-?\d+\.?\d*%?")
_ITEM = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?")
_LIST = re.compile(r"\[([^\[\]]+)\]")
_UNIT_WORD = re.compile(r"\b(?:(?:trillion|billion|million|thousand|hundred)s?|percent(?:age)?)\b")
# A number takes the first of these that stands within _REACH characters of it.
_UNITS = ("trillions?", "billions?|b", "millions?|m", "thousands?|k")
_REACH = 20


class Figure(NamedTuple):
    """A number as written. Its unit is compared, and never multiplied in."""

    value: float
    unit: str | None = None

    @property
    def is_year(self) -> bool:
        return 1900 <= self.value <= 2100 and self.value.is_integer()

    def admits(self, given: "Figure", tolerance: float) -> bool:
        if self.unit and given.unit and self.unit != given.unit:
            return False
        if self.value == 0:
            return given.value == 0
        return abs(self.value - given.value) / abs(self.value) <= tolerance


def figures_in(text: str) -> list[Figure]:
    text = _GROUPED.sub(lambda found: found[0].replace(",", ""), _signed(text))
    figures = []
    for found in _NUMBER.finditer(text):
        near = text[max(0, found.start() - _REACH) : found.end() + _REACH].lower()
        unit = next((unit for unit in _UNITS if re.search(rf"\b(?:{unit})\b", near)), None)
        figures.append(Figure(float(found[0].rstrip("%")), unit))
    return figures


def words_in(text: str) -> str:
    """What is left without numbers, units and punctuation. One letter alone is nothing."""
    rest = _UNIT_WORD.sub("", _NUMBER.sub("", _tidy(text).lower()).replace(",", ""))
    words = " ".join(re.findall(r"\w+", re.sub(r"\b%\b", "", rest)))
    return words if len(words) > 1 else ""


def list_in(text: str) -> str | None:
    """What is inside the one pair of square brackets, if no digit stands outside it."""
    before, *rest = _LIST.split(_tidy(text))
    return rest[0] if len(rest) == 2 and not re.search(r"\d", before + rest[1]) else None


def reads_as_list(
    text: str, expected: Sequence[Figure], fits: Callable[[Figure, Figure], bool]
) -> bool:
    """Whether some of its commas cut `text` into numbers that fit those expected, in order.

    The other commas group thousands, so `8,152,260` can be 8 and 152260.
    """
    pieces = (list_in(text) or _tidy(text)).split(",")
    starts = {0}
    for wanted in expected:
        starts = {
            end
            for start in starts
            for end in range(start + 1, len(pieces) + 1)
            if (given := _item(",".join(pieces[start:end]))) and fits(wanted, given)
        }
    return len(pieces) in starts


def _item(text: str) -> Figure | None:
    text = _signed(text)
    return Figure(float(text.rstrip("%").replace(",", ""))) if _ITEM.fullmatch(text) else None


def _tidy(text: str) -> str:
    return " ".join(text.replace("\N{MINUS SIGN}", "-").split())


def _signed(text: str) -> str:
    """With no currency signs, and with an accountant's (12) as -12. A year in brackets stays."""

    def negative(found: re.Match[str]) -> str:
        is_year = not found[1] and Figure(float(found[2].replace(",", ""))).is_year
        return found[0] if is_year else f"-{found[2]}"

    return re.sub(_CURRENCY, "", _IN_BRACKETS.sub(negative, _tidy(text)))
