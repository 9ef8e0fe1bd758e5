"""One value in a table."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property

from tiltyard.jobs.reading.figures import Number, exact, lone_number
from tiltyard.jobs.reading.moments import Moments, Order, bare_time, moments
from tiltyard.jobs.reading.phrases import hits
from tiltyard.jobs.reading.prose import Prose
from tiltyard.jobs.reading.sentences import Sentence
from tiltyard.jobs.reading.spelling import fold, key
from tiltyard.jobs.reading.stance import Stance, stance

Value = str | bool | Number | date | time | None

_BLANK = re.compile(r"[- ]*|n/a|null|nan|none")
_YES = re.compile(r"(?:yes|y|true|t|x|1|1\.0|\[x\]|[✓✔✅☑])")
_NO = re.compile(r"(?:no|n|false|f|0|0\.0|none|\[ \]|[✗✘❌☐])")
_HEDGE = re.compile(
    r"\?|\b(?:or|not|maybe|perhaps|possibly|probably|either|before|after|tbc|unsure)\b"
)
_EXCEL_EPOCH = datetime(1899, 12, 30)


@dataclass(frozen=True)
class Habits:
    """What the rest of a table shows about how to read one column."""

    decimal_mark: str = "."
    order: Order | None = None
    labels: tuple[str, ...] = ()  # words that may precede a number, as in "Bed 7"


@dataclass(frozen=True)
class Cell:
    text: str
    habits: Habits = Habits()

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Cell({self.text!r})"

    @property
    def blank(self) -> bool:
        """Empty, or a placeholder such as a dash or N/A."""
        return bool(_BLANK.fullmatch(self._folded))

    @cached_property
    def number(self) -> Decimal | None:
        """The number, if the cell holds just one."""
        text = self._folded
        label = re.match(r"([a-z]+)\.? ?(?=[\d#])", text)
        if label and label[1] in ("no", *self.habits.labels):
            text = text[label.end() :]
        if len(text) > 80 or (re.search("[a-z]{3}", text) and self._moments.days):
            return None
        return lone_number(text, self.habits.decimal_mark)

    @cached_property
    def prose(self) -> Prose:
        return Prose(self.text)

    def equals(self, value: Value, tolerance: Number = 0) -> bool:
        """Whether the cell holds this value and no other, in any ordinary spelling."""
        if value is None or value == "":
            return self.blank
        if isinstance(value, bool):
            return self._truth() is value
        if isinstance(value, str):
            if re.fullmatch(r"-?\d{1,20}(?:\.\d+)?", value):
                return self.equals(Decimal(value), tolerance)
            return self._key == key(value)
        if isinstance(value, date | time):
            spread = re.search(
                r"(?<!day )\d(?:st|nd|rd|th)? ?(?:[-/]|to|and) ?\|", self._moments.rest
            )
            return not (spread or _HEDGE.search(self._folded)) and self._is_at(value)
        if self.number is None:
            return False
        readings = [self.number, *([self.number / 100] if "%" in self.text else [])]
        # A program that adds floats writes 0.30000000000000004.
        slack = exact(tolerance) + Decimal("1e-9")
        return any(abs(reading - exact(value)) <= slack for reading in readings)

    def choice(self, options: Mapping[str, Iterable[str]] | Iterable[str]) -> str | None:
        """The one option that the cell picks, by its name or one of its spellings."""
        spelled = spellings(options)
        whole = [name for name, words in spelled.items() if self._key in map(key, words)]
        if len(whole) == 1 and "?" not in self.text:
            return whole[0]
        sentence = Sentence(self.text)
        found = [
            (name, hit)
            for name, words in spelled.items()
            for word in words
            if key(word)
            for hit in hits(word, sentence.folded)
            # The "no" of "no dietary needs" is not an answer.
            if key(word) not in ("no", "none") or not re.match(r" \w", sentence.folded[hit.end :])
        ][:200]
        # "Pay" inside "pay in part" is not a second choice.
        stances = [
            (name, stance(sentence, hit))
            for name, hit in found
            if not any(
                o.start <= hit.start and hit.end <= o.end and o.end - o.start > hit.end - hit.start
                for _, o in found
            )
        ]
        named = {name for name, how in stances if how is not Stance.DENIED}
        picked = {name for name, how in stances if how in (Stance.ASSERTED, Stance.PLANNED)}
        return picked.pop() if len(named) == len(picked) == 1 and len(found) < 200 else None

    @cached_property
    def _folded(self) -> str:
        return fold(self.text)

    @cached_property
    def _key(self) -> str:
        return key(self.text)

    @cached_property
    def _moments(self) -> Moments:
        return moments(self._folded)

    def _truth(self) -> bool | None:
        first, *reason = re.split(r" ?[,;:(] ?| - |\. |(?<=[✓✔✅✗✘❌]) ", self._folded.rstrip(".!"))
        yes, no = bool(_YES.fullmatch(first)), bool(_NO.fullmatch(first))
        opposite = _NO if yes else _YES
        if any(opposite.fullmatch(re.sub(r"^(?:or|maybe) |\)$", "", part)) for part in reason):
            return None
        return yes if (yes or no) and "?" not in self.text else None

    def _is_at(self, value: date | time) -> bool:
        days, hours = self._moments.days, self._moments.hours
        if not hours and (bare := bare_time(self._moments.rest.strip("|, "))):
            hours = [bare]
        if not days and self.number is not None and 20_000 < self.number < 80_000:
            serial = _EXCEL_EPOCH + timedelta(minutes=round(self.number * 24 * 60))
            return Cell(serial.isoformat(" ")).equals(value)
        on_day = at_hour = True
        if isinstance(value, date):
            on_day = bool(days) and all(day.matches(value, self.habits.order) for day in days)
        if isinstance(value, datetime | time):
            wanted = value.time() if isinstance(value, datetime) else value
            at_hour = bool(hours) and all(hour.matches(wanted) for hour in hours)
        return on_day and at_hour


def spellings(names: Mapping[str, Iterable[str]] | Iterable[str]) -> dict[str, list[str]]:
    """Each name with all its spellings, itself first."""
    if not isinstance(names, Mapping):
        return {name: [name] for name in names}
    return {
        name: [name, *([others] if isinstance(others, str) else others)]
        for name, others in names.items()
    }
