"""Dates and times of day, as people write them. All text here is folded."""

import re
from dataclasses import dataclass
from datetime import date, time
from typing import Literal

Order = Literal["day first", "month first"]

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?"
    r"|may(?! (?:be|have|not|need|still|also|well)\b)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_START = r"(?<![\d£$€])(?<!\d[.,:/])"
_END = r"(?!\d|[.,:/]\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"{_START}{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
        rf"{_START}(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d)(?!\d)",
        rf"{_START}{_YEAR}[-/ ]{_MONTH}[-/ ]{_DAY}{_END}",
        rf"{_START}{_DAY}(?P<mark>[-/]?){_MONTH}(?P=mark)(?P<year>\d{{4}}|\d\d){_END}",
        rf"{_START}{_DAY}(?: of |\. |[-/ ])?{_MONTH}(?:\.?,? {_YEAR}{_END})?",
        rf"\b{_MONTH}\.?[- ]?(?:the )?{_DAY}(?![\da-z]|[.:]\d)(?:(?:, ?|[- ]){_YEAR}{_END})?",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)$",
        rf"{_START}(?:(?<=on )|(?<=day )|(?=\d\d/\d\d)|^)(?P<a>\d\d?)/(?P<b>\d\d?){_END}",
    )
]
_HALF = r"(?P<half>[ap])\.?m\b"
_HOUR = rf"{_START}(?P<hour>\d\d?)"
_MINUTE = r"(?P<minute>\d\d)"
_SECONDS = r"(?::\d\d(?:\.\d+)?)?"
_CUE = r"(?:(?<=\bat )|(?<=\bby )|(?<=\bfrom )|(?<=\buntil )|(?<=\bdue )|(?<=\| )|(?<=\|, ))"
_NO_UNIT = r"(?! ?(?:%|mg|ml|mm|kg|each|per|[£$€]|gbp|eur|usd|pounds))"
_TIMES = [
    re.compile(pattern)
    for pattern in (
        rf"{_HOUR}(?:[:.]{_MINUTE})?(?= ?(?:-|to) ?(?P<till>\d\d?)(?:[:.]\d\d)? ?{_HALF})",
        rf"{_HOUR}(?:[:.]?{_MINUTE}{_SECONDS})? ?{_HALF}",
        rf"{_HOUR}:{_MINUTE}:\d\d(?:\.\d+)?(?:z|\+\d\d:?\d\d|-\d\d:?\d\d(?![:\d]))?(?!\d)",
        rf"{_HOUR}[:h]{_MINUTE}(?:\+\d\d:\d\d)?(?!\d)",
        rf"{_HOUR}\.?{_MINUTE} ?(?:h|hrs)\b",
        rf"{_HOUR} o'clock",
        rf"{_CUE}{_HOUR}\.{_MINUTE}{_END}{_NO_UNIT}",
        rf"(?<=\bat )(?P<hour>\d\d){_MINUTE}{_END}{_NO_UNIT}",
        r"\b(?:12 )?(?P<word>noon|midday|midnight)\b",
    )
]
_BARE_TIME = re.compile(rf"(?P<hour>\d\d?)(?:\.?{_MINUTE}|h)")


@dataclass(frozen=True)
class Day:
    """A written date. It has two readings if it is like 03/04, and its year may be left out."""

    year: int | None
    readings: tuple[tuple[int, int], ...]  # (month, day)
    shows: Order | None = None

    def matches(self, wanted: date, order: Order | None) -> bool:
        readings = self.readings
        if order and len(readings) == 2:
            readings = readings[:1] if order == "day first" else readings[1:]
        return self.year in (None, wanted.year) and (wanted.month, wanted.day) in readings


@dataclass(frozen=True)
class Hour:
    """A written time. One like 7:30 is `loose`: it may be meant as the evening."""

    value: time
    loose: bool

    def matches(self, wanted: time, *, loosely: bool = False) -> bool:
        hours = [self.value.hour, *([self.value.hour + 12] if loosely and self.loose else [])]
        return wanted.hour in hours and wanted.minute == self.value.minute


@dataclass(frozen=True)
class Moments:
    """The dates and times in a text, and the text without them."""

    days: list[Day]
    hours: list[Hour]
    rest: str


def moments(text: str) -> Moments:
    days: list[Day] = []
    hours: list[Hour] = []

    def take_day(match: re.Match[str]) -> str:
        if day := _day(match.groupdict()):
            days.append(day)
        return "|" if day else match[0]

    def take_hour(match: re.Match[str]) -> str:
        if hour := _hour(match.groupdict()):
            hours.append(hour)
        # "At 12.50" may as well be a price, so it stays among the numbers.
        return "|" if hour and not re.fullmatch(r"\d+\.\d+|\d{4}", match[0]) else match[0]

    if re.search(r"\d|noon|midday|midnight", text):
        for pattern in _DATES:
            text = pattern.sub(take_day, text)
        for pattern in _TIMES:
            text = pattern.sub(take_hour, text)
    return Moments(days, hours, text)


def bare_time(text: str) -> Hour | None:
    """14.00 or 1400, which are times only where a time is expected."""
    found = _BARE_TIME.fullmatch(text)
    return _hour(found.groupdict()) if found else None


def order_shown(days: list[Day]) -> Order | None:
    """The order of day and month, if dates such as 25/03/2027 show one and none the other."""
    shown = {day.shows for day in days if day.shows}
    return shown.pop() if len(shown) == 1 else None


def _day(parts: dict[str, str]) -> Day | None:
    year = int(parts["year"]) if parts.get("year") else None
    if year is not None and year < 100:
        year += 2000 if year < 69 else 1900
    if "a" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        readings = tuple(r for r in ((b, a), (a, b)) if _exists(*r))
        shows: Order | None = "day first" if a > 12 else "month first" if b > 12 else None
        return Day(year, readings, shows) if readings else None
    name = parts["month"]
    month = int(name) if name.isdigit() else _MONTHS.split().index(name[:3]) + 1
    reading = (month, int(parts["day"]))
    return Day(year, (reading,)) if _exists(*reading) else None


def _exists(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= 31


def _hour(parts: dict[str, str]) -> Hour | None:
    if word := parts.get("word"):
        return Hour(time(0 if word == "midnight" else 12), loose=False)
    hour, minute, half = int(parts["hour"]), int(parts.get("minute") or 0), parts.get("half")
    if hour > 24 or minute > 59:
        return None
    if half and hour <= 12:
        crosses = "till" in parts and hour % 12 > int(parts["till"]) % 12  # 11-1pm
        hour = hour % 12 + (12 if (half == "p") != crosses else 0)
    return Hour(time(hour % 24, minute), not half and hour < 12 and parts["hour"][0] != "0")
