"""Cuts a text into sentences, and keeps the heading that each stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tiltyard.jobs.reading.figures import Figure, figures
from tiltyard.jobs.reading.moments import Moments, moments
from tiltyard.jobs.reading.spelling import fold

_BULLET = re.compile(r"(?:[-*+\u2022\u2013]|\d{1,2}[.)])\s+")
_HEADING = re.compile(r"#{1,6}\s.*|\*\*[^*]+\*\*:?|.*:\**")
_STOP = re.compile(r"[.!?][\"')*_\u201d\u2019]{0,3} ")
_ABBREVIATION = re.compile(
    r"(?:\b(?:dr|mr|mrs|ms|mx|prof|sr|st|rev|vs|e\.g|i\.e|approx|incl|excl|inc|ex|ref|cf|pt)"
    r"|\b(?-i:Dr|Mr|Mrs|Ms)\.? (?-i:[A-Z])|(?:^|\. |(?-i:[a-z]{2}) )(?-i:[J-W]))\.$",
    re.I,
)
_BEFORE_DIGITS = re.compile(
    r"\b(?:nos?|pp?|c|inv|qty|fig|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
    r"|mon|tue|wed|thu|fri|sat|sun)\.$",
    re.I,
)
_SHORT_FORM = re.compile(r"\b(?:[a-z]\.[a-z]|etc|ltd|co|\.)\.$|\.\.$", re.I)
_ANSWER = re.compile(r"\W{0,3}(?:yes|no|not yet)\W{0,3}(?:$|[.,])", re.I)
_UNFINISHED = re.compile(r"\b(?:not|never|no|the|an|to|be|been|of|and|or|was|is|has|have|Dr\.?)$")


@dataclass(frozen=True)
class Sentence:
    text: str
    heading: str = ""

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def moments(self) -> Moments:
        return moments(self.folded)

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(self.moments.rest)


def split(text: str) -> Iterator[Sentence]:
    heading, listed = "", False
    for line in _unwrapped(text):
        bullet = _BULLET.match(line)
        if listed and not bullet:
            heading = ""  # a heading governs its list, and not the paragraph after that
        listed = bool(bullet)
        body = line[bullet.end() :] if bullet else line
        is_heading = not bullet and len(line) < 80 and _HEADING.fullmatch(line)
        for piece in _pieces(body):
            if re.search(r"\w", piece):
                yield Sentence(piece, fold(heading) if bullet else "")
        if is_heading:
            heading = line
        elif not bullet:
            heading = line if len(line) < 30 else ""


def _unwrapped(text: str) -> Iterator[str]:
    """The lines, with those that an editor wrapped in mid-sentence joined again."""
    held: list[str] = []
    for raw in text.splitlines():
        line = re.sub(r"[ \t]+", " ", raw).strip()
        if held and not _continues(held[-1], line):
            yield " ".join(held)
            held = []
        if line:
            held.append(line)
    if held:
        yield " ".join(held)


def _continues(last: str, line: str) -> bool:
    if not line or _BULLET.match(line) or line[0] in "|#" or last[0] in "|#":
        return False
    if re.match(r"[\w ]{1,25}:\s", line):
        return False
    unfinished = bool(_UNFINISHED.search(last[-8:]))
    return (len(last) >= 30 and unfinished) or (len(last) >= 55 and line[0].islower())


def _pieces(line: str) -> Iterator[str]:
    start = 0
    for stop in [] if line.startswith("|") else _STOP.finditer(line):
        before = line[max(stop.start() - 12, 0) : stop.start() + 1]
        after = line[stop.end() : stop.end() + 16]
        if not (
            _ABBREVIATION.search(before)
            or (after[:1].isdigit() and _BEFORE_DIGITS.search(before))
            or (not after[:1].isupper() and _SHORT_FORM.search(before))
            or (before.endswith("?") and _ANSWER.match(after))
        ):
            yield line[start : stop.end()].strip()
            start = stop.end()
    yield line[start:]
