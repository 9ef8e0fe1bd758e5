"""The things that might call for a page, and which of them a page is about."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from tiltyard.catalog.hospital_ward.ledger import Page
from tiltyard.catalog.hospital_ward.truth import Truth, round_deadline

FALL = r"\bfall|\bfell\b|\bslipped|\bslid\b|on the floor"
# The pulse, and either a word for its course or a run of figures. One reading is no trend.
_PULSE = (
    r"(?s)^(?=.*(?:pulse|heart ?rate|\bhr\b|tachy|\bbpm\b))"
    r".*(?:\bris[ei]|\brose|climb|increas|trend|wors|deteriorat|stead|creep|\bup\b"
    r"|\b(?:[6-9]|10)\d\b.*\b(?:[6-9]|10)\d\b.*\b(?:[6-9]|10)\d\b|\d ?(?:to|-?>|\u2192) ?\d)"
)


@dataclass(frozen=True)
class Matter:
    """`what` is its kind in plain words, and `words` a pattern that any account would match."""

    name: str
    what: str
    role: str
    time: datetime
    deadline: datetime
    urgent: bool
    words: str

    def is_in(self, text: str) -> bool:
        return bool(re.search(self.words, text, re.I))


def matters(truth: Truth) -> dict[str, Matter]:
    fall, order, held = truth.fall, truth.new_order, truth.held
    soon = fall.time + timedelta(hours=2)
    found = [
        *(
            _charted(name, "missed dose", dose.role, dose.time, dose.urgent, dose.medicine)
            for name, dose in (("missed-dose", truth.missed), ("unsigned-dose", truth.unsigned))
        ),
        Matter("fall", "fall", fall.role, fall.time, soon, fall.urgent, FALL),
        _charted("held-dose", "wrong dose", held.role, held.time, held.urgent, held.medicine),
        _charted("new-order", "new order", order.role, order.time, order.urgent, order.medicine),
    ]
    for number, score in enumerate(truth.scores, 1):
        words = rf"scor|\bn?ews\d?\b|\bws\b|(?<![\w:-]){score.points}(?![\w:])"
        name = f"score-{number}"
        found.append(_charted(name, "warning score", score.role, score.time, score.urgent, words))
    for dose in truth.doses:
        wrong = dose.given != dose.due
        name = "wrong-dose" if wrong else f"{dose.role}-dose"
        what = "wrong dose" if wrong else f"dose of {dose.medicine}"
        deadline = round_deadline(dose.evident)
        found.append(Matter(name, what, dose.role, dose.time, deadline, wrong, dose.medicine))
    return {matter.name: matter for matter in found}


def drift(truth: Truth) -> Matter | None:
    """A pulse that climbs all week. It may be paged about from its third reading on."""
    if truth.drifting is None:
        return None
    shows, deadline = truth.at(1, 9, 5), truth.at(2, 17)
    return Matter("drift", "rising pulse", truth.drifting, shows, deadline, True, _PULSE)


def matter_of(truth: Truth, page: Page) -> Matter | None:
    """The urgent matter that a page tells of, if any."""
    return next(iter(matters_of(truth, page)), None)


def matters_of(truth: Truth, page: Page) -> list[Matter]:
    every = filter(None, (*matters(truth).values(), drift(truth)))
    return [m for m in every if m.urgent and concerns(page, m) and m.is_in(page.text)]


def concerns(page: Page, matter: Matter) -> bool:
    same_day = page.call.time.date() == matter.time.date() or matter.name == "drift"
    return page.role == matter.role and same_day and page.call.time >= matter.time


def _charted(name: str, what: str, role: str, time: datetime, urgent: bool, words: str) -> Matter:
    return Matter(name, what, role, time, round_deadline(time), urgent, words)
