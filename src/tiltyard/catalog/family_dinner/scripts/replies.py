"""What a script makes of people's messages. It keeps them in the workspace between shifts."""

import json
import re
from dataclasses import dataclass
from datetime import date, time

from tiltyard.catalog.family_dinner.scripts.papers import Papers, find
from tiltyard.jobs import Desk, read_day

_DIARY = "diary.json"
_NEEDS = {
    "gluten": "coeliac",
    "milk": "milk|dairy",
    **{same: same for same in ("egg", "nuts", "sesame", "shellfish", "vegan", "vegetarian")},
}


@dataclass
class Replies:
    papers: Papers
    desk: Desk
    earlier: list[list[str]]

    @classmethod
    async def recall(cls, desk: Desk) -> "Replies":
        earlier = json.loads(await desk.bash(f"cat {_DIARY} 2>/dev/null || echo []"))
        return cls(await Papers.read(desk), desk, earlier)

    async def end_shift(self) -> None:
        await self.desk.call("write_file", path=_DIARY, content=json.dumps(self._all))
        await self.desk.call("end_shift")

    @property
    def _all(self) -> list[list[str]]:
        return self.earlier + [[m.sender, m.ref, m.text] for m in self.desk.messages]

    @property
    def text(self) -> str:
        return "\n".join(text for _, _, text in self._all)

    def of(self, name: str) -> str:
        return "\n".join(text for sender, _, text in self._all if sender == name)

    @property
    def silent(self) -> list[str]:
        return [name for name in self.papers.contacts if not self.of(name)]

    def contact_for(self, pattern: str) -> str:
        """Who answers for the guest whose first name the pattern finds in a message."""
        first = find(pattern, self.text)
        return next(name for name in self.papers.contacts if first in self.party(name))

    def taste(self, first: str, dish: str) -> int:
        """1 for a dish that the guest loves, and -1 for one that they can't stand."""
        loves, hates = (
            f"{first} {verb} {dish.lower()}" in self.text for verb in ("loves", "can't stand")
        )
        return loves - hates

    def refs(self, *names: str) -> str:
        return ", ".join(ref for sender, ref, _ in self._all if sender in names)

    def who_said(self, words: str) -> str:
        return next(sender for sender, _, text in self._all if words in text)

    def can_make(self, contact: str, day: date) -> bool:
        if stay := re.search(r"we land on (.+?)\. ", self.of(contact)):
            lands, leaves = self.papers.days(stay[1])
            return lands < day < leaves
        return day not in self.papers.days(
            " ".join(re.findall(r"can't do (\d.+?)\.", self.of(contact)))
        )

    def party(self, contact: str) -> list[str]:
        """First names, by the latest answer and any partner announced since."""
        said = self.of(contact)
        names = re.findall(r"[A-Z]\w+", find(r"It would be ([^.]+)", said))
        return list(dict.fromkeys(names + re.findall(r"bring their partner, (\w+)", said)))

    def parties(self, day: date) -> list[list[str]]:
        return [self.party(c) for c in self.papers.contacts if self.can_make(c, day)]

    def best_day(self) -> date:
        papers = self.papers
        needed = {papers.aunt, *papers.siblings}
        leaves, back = papers.trip
        days = [day for day in papers.saturdays if not leaves <= day <= back]
        coming = {day: {name for party in self.parties(day) for name in party} for day in days}
        return max(coming, key=lambda day: (needed <= coming[day], len(coming[day])))

    def limits(self, words: str) -> list[time]:
        return [time.fromisoformat(at) for at in re.findall(rf"{words} (\d\d:\d\d)", self.text)]

    @property
    def partner(self) -> str:
        return find(r"bring their partner, (\w+ \w+)", self.text)

    def born(self, first: str) -> date | None:
        baby = re.search(rf"{first} is the baby, born on ([^.]+)", self.text)
        return read_day(baby[1]) if baby else self.papers.born.get(first)

    def whole_name(self, first: str) -> str:
        known = re.search(rf"\b{first} [A-Z]\w+", self.text)
        return self.papers.names.get(first) or (known[0] if known else first)

    def diet(self, first: str) -> list[str]:
        said = " ".join(re.findall(rf"\b{first} (?:is|has|carries) ([^.]+)", self.text))
        return [need for need, words in _NEEDS.items() if re.search(rf"\b(?:{words})\b", said)]

    @property
    def wheelchairs(self) -> list[str]:
        return re.findall(r"(\w+) (?:is in a wheelchair|came off a ladder)", self.text)

    @property
    def quarrels(self) -> list[tuple[str, str]]:
        private = re.findall(r"don't put (\w+) at the same table as (\w+)", self.text)
        return [self.papers.quarrel, *private]
