"""The step to which a missed requirement leads. A grade records none, so its evidence is used."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tiltyard.core.grade import Requirement
from tiltyard.report.reader import Heading

_CITED = re.compile(r"\bat step (\d{1,9})\b")
# A reference such as INV-204, or a word.
_WORDS = re.compile(r"[a-z]+-\d[\w-]*|[^\W\d_]{4,}")
_STEM = 5
_LEAST_SHARED = 2


class Lead(NamedTuple):
    step: int
    why: str


class Leads:
    def __init__(self, outline: Sequence[Heading]) -> None:
        self._outline = outline
        self._calls_with: dict[str, list[int]] = defaultdict(list)
        self._lengths: dict[int, int] = {}
        for heading in outline:
            if heading.tool:
                words = _words(heading.action)
                self._lengths[heading.number] = len(words)
                for stem in words:
                    self._calls_with[stem].append(heading.number)

    def of(self, requirement: Requirement) -> Lead | None:
        if not self._outline:
            return None
        last = self._outline[-1].number
        cited = [int(number) for number in _CITED.findall(requirement.evidence)]
        if cited and max(cited) <= last:
            return Lead(max(cited), "The evidence cites this step.")
        words = _words(f"{requirement.id} {requirement.evidence[:2000]}")
        shared: dict[int, list[str]] = defaultdict(list)
        for stem in words:
            for number in self._calls_with.get(stem, ()):
                shared[number].append(stem)

        def likeness(number: int) -> tuple[float, int]:
            """Rare words count most, and a long call shares some by chance."""
            calls = len(self._lengths)
            rarity = sum(math.log(1 + calls / len(self._calls_with[s])) for s in shared[number])
            return rarity / math.sqrt(self._lengths[number] + 5), number

        alike = [n for n, s in shared.items() if len(s) >= _LEAST_SHARED or "-" in s[0]]
        if not alike:
            return Lead(last, "The end. No call is like the evidence.")
        best = max(alike, key=likeness)
        named = ", ".join(words[stem] for stem in shared[best][:6])
        return Lead(best, f"A guess: the call most like the evidence.\nBoth have: {named}")


def _words(text: str) -> dict[str, str]:
    """By their stems."""
    return {w if "-" in w else w.removesuffix("s")[:_STEM]: w for w in _WORDS.findall(text.lower())}
