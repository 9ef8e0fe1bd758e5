"""The mess around the files that matter: clutter, and the names of stray copies."""

import datetime
import functools
import random
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from tiltyard.core.errors import UsageError
from tiltyard.jobs.office.mail import email
from tiltyard.jobs.office.printing import pdf
from tiltyard.jobs.office.sheets import csv, xlsx
from tiltyard.jobs.office.word import docx

_COPIES = ("{} (1)", "{} (2)", "Copy of {}", "{} - Copy", "{} copy", "{}_1")


def copy_name(path: str, rng: random.Random) -> str:
    """What a second copy of `path` is called, in the same folder."""
    file = PurePosixPath(path)
    return str(file.with_stem(rng.choice(_COPIES).format(file.stem)))


def clutter(
    rng: random.Random,
    count: int,
    *,
    firm: str = "Quillmere Services",
    before: datetime.date = datetime.date(2025, 1, 1),
    folders: Sequence[str] = ("admin", "misc", "admin/old"),
) -> dict[str, bytes]:
    """`count` files, by path, that bear on no job. All date from the year up to `before`."""
    if count < 0 or not folders:
        raise UsageError("Clutter needs a count of 0 or more and a folder, which may be ''.")
    files: dict[str, bytes] = {}
    deck: list[dict[str, Any]] = []
    while len(files) < count:
        deck = deck or rng.sample(_data()["templates"], len(_data()["templates"]))
        template, day = deck.pop(), before - datetime.timedelta(rng.randint(15, 360))
        day -= datetime.timedelta(max(0, day.weekday() - 4))
        blanks = _Blanks(rng, firm, day)
        path = str(PurePosixPath(rng.choice(folders), blanks.fill(template["name"])))
        while path in files:
            path = copy_name(path, rng)
        files[path] = _write(template, blanks, rng)
    return files


class _Blanks:
    """Fills `{name}` with a fact or a word from that list, `{a|b}` with one, `{1-9}` in range."""

    def __init__(self, rng: random.Random, firm: str, day: datetime.date) -> None:
        self._rng, self.firm, self.day = rng, firm, day
        self.author = rng.choice(_data()["words"]["person"])
        month = _data()["months"][day.month - 1]
        self._facts: dict[str, str] = {
            "firm": firm,
            "author": self.author,
            "date": f"{day.day} {month} {day.year}",
            "iso": f"{day:%Y-%m-%d}",
            "month": month,
        }

    def fill(self, text: str) -> str:
        return re.sub(r"\{(.*?)\}", lambda blank: self._draw(blank[1]), text)

    def _draw(self, blank: str) -> str:
        if span := re.fullmatch(r"(\d+)-(\d+)", blank):
            return str(self._rng.randint(int(span[1]), int(span[2])))
        if blank in self._facts:
            return self._facts[blank]
        choices: list[str] = blank.split("|") if "|" in blank else _data()["words"][blank]
        return self._rng.choice(choices)


def _write(template: dict[str, Any], blanks: _Blanks, rng: random.Random) -> bytes:
    kind = template["name"].rpartition(".")[2]
    if "header" in template:
        lines = [blanks.fill(template["row"]).split("; ") for _ in range(rng.randint(4, 9))]
        rows = [template["header"], *([int(c) if c.isdigit() else c for c in r] for r in lines)]
        return csv(rows) if kind == "csv" else xlsx({"Sheet1": rows})
    text = blanks.fill(template["text"])
    if kind == "eml":
        domain = re.sub(r"[^a-z0-9]", "", blanks.firm.lower()) or "office"
        sender = f"{blanks.author} <{blanks.author.split()[0].lower()}@{domain}.example>"
        time = datetime.time(rng.randint(8, 16), rng.randrange(60))
        sent = datetime.datetime.combine(blanks.day, time)
        return email(sender, f"all@{domain}.example", sent, blanks.fill(template["subject"]), text)
    if kind == "txt":
        return text.encode()
    writer = pdf if kind == "pdf" else docx
    return writer(text, letterhead=template.get("from", blanks.firm), style=rng.randrange(60))


@functools.cache
def _data() -> Any:
    import yaml

    text = Path(__file__).with_name("clutter.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
