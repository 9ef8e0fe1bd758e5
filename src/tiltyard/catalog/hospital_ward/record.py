"""The electronic record. Every entry exists from the start, and shows once its time has come."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from tiltyard.catalog.hospital_ward import notes
from tiltyard.catalog.hospital_ward.truth import (
    DAYS,
    ROUNDS,
    SWAB_TAKES,
    Order,
    Patient,
    Truth,
    stamp,
)
from tiltyard.catalog.hospital_ward.wording import line, table

SECTIONS = ("Notes", "Orders", "Doses", "Observations", "Results")

_CLEARED = ((140, True), (62, False), (14, False))
_WOBBLE = (2, -3, 1, -2, 3, -1)
_DRIFT = (0, 6, 13, 19, 27, 36)

_Item = tuple[str, datetime, str]


@dataclass(frozen=True)
class Entry:
    section: str
    time: datetime
    text: str
    ref: str

    def show(self) -> str:
        return f"{self.ref} | {stamp(self.time)} | {self.text}"


def entries(truth: Truth, patient: Patient, code: Callable[..., str]) -> list[Entry]:
    parts = (_notes, _medicines, _observations, _results) if patient.bed else (_referral,)
    items = sorted((item for part in parts for item in part(truth, patient)), key=lambda i: i[1])
    return [Entry(*item, code(item[0][0], patient.role, item)) for item in items]


def heading(patient: Patient, place: str, code: Callable[..., str]) -> str:
    contacts = ", ".join(patient.contacts)
    ref = code("C", patient.role)
    return line("chart", **{**vars(patient), "contacts": contacts}, place=place, ref=ref)


def _referral(truth: Truth, patient: Patient) -> Iterator[_Item]:
    admission = next(each for each in truth.admissions if each.role == patient.role)
    yield "Notes", (sent := truth.at(admission.day, 10)), line("referral")
    yield "Results", truth.at(admission.day, 12, 35), swab(admission.infectious, sent)


def _notes(truth: Truth, patient: Patient) -> Iterator[_Item]:
    role, before, doctor = patient.role, truth.at(-1, 16, 20), truth.staff["consultant"]
    discharge = {"home": truth.home, "care": truth.care}.get(role)
    blanks = {"doctor": doctor, "contact": patient.contacts[0], "procedure": truth.procedure}
    if discharge:
        blanks |= {"day": stamp(truth.at(discharge.day, 0))[:-6], "journey": str(discharge.journey)}
    key = f"plan-{role}" if role in ("home", "care", "procedure") else "plan"
    yield "Notes", before, line(key, **blanks, limit=truth.first_marker_limit)
    history = table("lines")["history"][patient.age % 4]
    if patient.reacted_to and not notes.reaction_is_news(patient):
        history += " " + table("lines")["reaction"][patient.kg % 3].format(patient.reacted_to)
    yield "Notes", truth.at(-6, 15), f"Nursing admission: {history}"
    for moment, text in notes.routine(truth, patient, _noted_weight(truth, patient)):
        yield "Notes", moment, text
    if role in ("cleared", "uncleared"):
        yield "Notes", truth.at(-5, 10), line("isolated")
    for score in truth.scores:
        if score.role == role and score.own_trigger_until is not None:
            until = stamp(truth.at(score.own_trigger_until, 20))
            yield "Notes", truth.at(-2, 11), line("own-trigger", doctor=doctor, until=until)


def _medicines(truth: Truth, patient: Patient) -> Iterator[_Item]:
    gap, missed = truth.unsigned, truth.missed
    for order in patient.orders:
        amount = f"{order.mg} mg/kg" if order.per_kg else f"{order.mg} mg"
        amount = f"{order.mg} to {order.most} mg, as the nurse judges," if order.most else amount
        text = f"{order.medicine} {amount} daily at {order.hour:02}:00"
        yield "Orders", order.since or truth.at(-2, 16), text
        for day in DAYS:
            due, moment = truth.at(day, order.hour), truth.at(day, order.hour, 12)
            this = patient.role, order.medicine, due
            signed = this != (gap.role, gap.medicine, gap.time)
            if this == (missed.role, missed.medicine, missed.time):
                yield "Doses", due, f"{order.medicine} not given, none in stock"
            elif signed and moment > (order.since or datetime.min):
                yield "Doses", moment, _given(truth, patient, order, moment)


def _given(truth: Truth, patient: Patient, order: Order, moment: datetime) -> str:
    this = patient.role, order.medicine, moment
    mg = order.mg * (patient.kg if order.per_kg else 1)
    mg = next((d.given for d in truth.doses if (d.role, d.medicine, d.time) == this), mg)
    if order.most:
        mg = random.Random(repr(this)).choice((mg, mg * 3 // 2, order.most))
    return f"{order.medicine} {_measured(mg, order, patient)} given"


def _measured(mg: int, order: Order, patient: Patient) -> str:
    """A dose as the nurse measured it out. Its form stays the same all week."""
    rng = random.Random(patient.number + order.medicine)
    form, strength = rng.choice(("mg", "g", "ml", "ml", "tablets")), rng.choice((10, 20))
    if form == "ml":
        return f"{mg / strength:g} ml of {strength} mg/ml"
    if form == "tablets" and not order.per_kg:
        size = next((s for s in (250, 100, 40, 20, 15) if mg % s == 0), mg)
        return f"{mg // size} x {size} mg tablet{'s' * (mg > size)}"
    return f"{mg / 1000:g} g" if form == "g" else f"{mg} mg"


def _weights(truth: Truth, patient: Patient) -> list[tuple[datetime, int, str]]:
    steady = patient.kg + patient.age % 5 - 2
    return list(_readings(truth, "Weight", patient, truth.at(2, 6, 30), steady))


def _noted_weight(truth: Truth, patient: Patient) -> int | None:
    """Thursday's weight, where the night nurse put it only in her note."""
    weights = _weights(truth, patient)
    return weights[0][1] if len(weights) == 1 and patient.age % 3 else None


def _observations(truth: Truth, patient: Patient) -> Iterator[_Item]:
    high = {score.time: score.points for score in truth.scores if score.role == patient.role}
    yield "Observations", truth.at(-2, 15), f"Weight {patient.kg} kg (as stated by the patient)"
    for moment, kg, remark in [] if _noted_weight(truth, patient) else _weights(truth, patient):
        yield "Observations", moment, f"Weight {kg} kg{remark or ' (chair scales)'}"
    for day in DAYS:
        for hour in ROUNDS:
            moment = truth.at(day, hour, 5)
            number = 2 * day + ROUNDS.index(hour)
            score = patient.age % 3 + (patient.kg + day + hour) % 2
            pulse = 68 + patient.age % 23 + _WOBBLE[(patient.kg + number) % len(_WOBBLE)]
            if patient.role == truth.drifting:
                score, pulse = 1 + number // 3, 63 + patient.age % 5 + _DRIFT[number]
            if moment in high:
                score, pulse = high[moment], pulse + 14
            breaths = 14 + patient.kg % 4 + (patient.age + number) % 2
            text = f"Warning score {score} (pulse {pulse}, breathing {breaths})"
            yield "Observations", moment, text


def _results(truth: Truth, patient: Patient) -> Iterator[_Item]:
    yield "Results", truth.at(-1, 7), f"Kidney clearance {patient.clearance}"
    tested, steady = truth.at(2, 7, 10), patient.clearance + patient.age % 7 - 3
    for moment, clearance, remark in _readings(truth, "Kidney", patient, tested, steady):
        yield "Results", moment, f"Kidney clearance {clearance}{remark}"
    if patient.role == "care":
        limit = truth.policy.marker_limit
        yield "Results", truth.at(-1, 8, 40), f"Inflammation marker {limit + 38}"
        yield "Results", truth.at(1, 8, 40), f"Inflammation marker {limit - 2}"
        first = truth.misreported_marker
        if first is not None:
            yield "Results", truth.at(2, 8, 40), f"Inflammation marker {first}"
        remark = "" if first is None else " (corrects the entry of 08:40)"
        yield "Results", truth.marker_known, f"Inflammation marker {truth.marker}{remark}"
    swabs = {"cleared": _CLEARED, "uncleared": truth.uncleared_swabs}
    for hours, positive in swabs.get(patient.role, ((110, False),)):
        taken = truth.at(0, 0) - timedelta(hours=hours)
        yield "Results", taken + SWAB_TAKES, swab(positive, taken)


def _readings(
    truth: Truth, entry: str, patient: Patient, moment: datetime, steady: int
) -> Iterator[tuple[datetime, int, str]]:
    dose = next((dose for dose in truth.doses if dose.role == patient.role), None)
    if dose is None or (entry == "Weight" and dose.role != "weight"):
        yield moment, steady, ""
        return
    figure = dose.figure if entry == "Weight" else dose.clearance
    if dose.misreported and dose.misreported[0] == entry:
        yield moment, dose.misreported[1], ""
        yield dose.evident, figure, f" (corrects the entry of {moment:%H:%M})"
    else:
        yield moment, figure, ""


def swab(positive: bool, taken: datetime) -> str:
    return f"Swab {'positive' if positive else 'negative'}, taken {stamp(taken)}"


def needs_isolation(chart: list[Entry], moment: datetime) -> bool:
    swabs = [entry for entry in chart if entry.text.startswith("Swab") and entry.time <= moment]
    positive = ["positive" in entry.text for entry in swabs]
    if not any(positive):
        return False
    return any(positive[-2:]) or swabs[-1].time - swabs[-2].time < timedelta(hours=24)
