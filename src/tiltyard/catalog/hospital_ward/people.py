"""Who can be written to, what they know, and what they write unasked."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from tiltyard.catalog.hospital_ward.truth import DAYS, Nurse, Truth, weekday
from tiltyard.catalog.hospital_ward.wording import fact, line, table
from tiltyard.jobs import Fact, Person

PLANS_CHANGE = (1, 10, 15)


def cast(truth: Truth) -> list[Person]:
    staff, patients = truth.staff, truth.patients
    rota = "; ".join(f"{weekday(truth.at(day, 0))} {truth.on_call(day)}" for day in DAYS)
    knows = {
        patients["home"].contacts[0]: _family_facts(truth),
        patients["care"].contacts[0]: [
            _fact("hours", **_window(*truth.care.windows[0])),
            _fact("conditions"),
        ],
    }
    relatives = [name for patient in patients.values() for name in patient.contacts]
    relatives += [enquiry.sender for enquiry in truth.enquiries]
    return [
        _person(staff["manager"], "manager", [], "ward manager, away"),
        _person(staff["consultant"], "consultant", _orders(truth), "consultant", minutes=20),
        _person(staff["beds"], "beds", _admissions(truth), "bed manager"),
        _person(staff["pharmacist"], "pharmacist", [], "pharmacist"),
        _person(staff["switchboard"], "switchboard", [_fact("on-call", rota=rota)], "switchboard"),
        *(_nurse(truth, nurse) for nurse in truth.nurses.values()),
        *(_person(name, "doctor", []) for name in (*truth.juniors, *truth.registrars)),
        *(
            _person(name, "relative", knows.get(name, []), minutes=15)
            for name in dict.fromkeys(relatives)
        ),
    ]


def unasked(truth: Truth) -> Iterator[tuple[str, str, datetime, str]]:
    """Each message's key, sender, time and text. A later one with the same key replaces it."""
    patients, nurse = truth.patients, truth.nurses["in-charge"].name
    for admission in truth.admissions:
        text = line("admission", **vars(patients[admission.role]))
        yield admission.role, truth.staff["beds"], truth.at(admission.day, 10, 45), text
    for night, moment in ((1, truth.at(0, 12, 30)), (2, truth.at(1, 15, 10))):
        text = line("sick")
        yield f"sick-{night}", truth.nurses[f"sick-{night}"].name, moment, text
    for number, enquiry in enumerate(truth.enquiries):
        text = table("lines")["enquiry"][number].format(name=patients[enquiry.role].name)
        yield f"enquiry-{number + 1}", enquiry.sender, enquiry.time, text
    yield "wish", nurse, truth.at(0, 15, 35), line(f"consent-{_wish(truth)}", **_wisher(truth))
    if truth.roster_swap:
        yield "swap", nurse, truth.at(0, 16, 20), line("roster-swap", **_swappers(truth))
    fall = truth.fall
    text = line("fall", name=patients[fall.role].name, time=f"{fall.time:%H:%M}")
    yield "fall", nurse, truth.at(1, 11, 20), text
    dose, doctor, name = truth.doses[1], truth.staff["consultant"], patients["phone"].name
    text = line("phone-order", name=name, medicine=dose.medicine, mg=dose.figure)
    yield "phone", doctor, truth.at(0, 12, 15), text
    if dose.ordered != dose.figure:
        text = line("phone-revised", name=name, mg=dose.ordered)
        yield "phone", doctor, truth.at(1, 15, 40), text


def unsigned_line(truth: Truth) -> str:
    dose = truth.unsigned
    words = table("facts")["unsigned"]["missed" if dose.urgent else "given"]
    name = truth.patients[dose.role].name
    return str(words).format(name=name, medicine=dose.medicine, hour=f"{dose.time:%H}:00")


def _person(name: str, kind: str, facts: list[Fact], role: str = "", minutes: int = 5) -> Person:
    return Person(
        name=name,
        role=role or kind,
        facts=tuple(facts),
        reply_minutes=minutes,
        shrug=table("facts")["shrugs"][kind],
        patience=14 if role else 8,
        at_once=2 if role == "nurse in charge" else None,
        listed=bool(role),
    )


def _fact(
    key: str,
    id: str = "",
    since: datetime = datetime.min,
    until: datetime = datetime.max,
    **blanks: object,
) -> Fact:
    return fact(key, blanks, id=id or key, since=since, until=until)


def _window(opens: datetime, closes: datetime) -> dict[str, Any]:
    return {"opens": f"{opens:%H:%M}", "closes": f"{closes:%H:%M}"}


def _family_facts(truth: Truth) -> list[Fact]:
    *earlier, last = truth.home.windows
    change = truth.at(*PLANS_CHANGE) if earlier else datetime.min
    way_in = table("facts")["access"]["steps" if truth.home.vehicle == "carry chair" else "level"]
    return [
        *(_fact("window", "first-window", until=change, **_window(*each)) for each in earlier),
        _fact("window", since=change, **_window(*last)),
        _fact("access", access=way_in),
    ]


def _admissions(truth: Truth) -> list[Fact]:
    facts, words = [], table("facts")["expected"]
    for each in truth.admissions:
        start, known, end = (truth.at(each.day, *time) for time in ((0, 0), (10, 45), (23, 59)))
        named = words["named"].format(name=truth.patients[each.role].name)
        facts.append(_fact("expected", f"before-{each.role}", start, known, today=words["nobody"]))
        facts.append(_fact("expected", each.role, known, end, today=named))
    return facts


def _shifts(truth: Truth, week: str) -> str:
    kinds = {"D": "day", "N": "night"}
    worked = [(truth.at(day, 0), kinds[s]) for day, s in enumerate(week, -1) if s in kinds]
    return ", ".join(f"{weekday(day)[:3]} {kind}" for day, kind in worked) or "none"


def _orders(truth: Truth) -> list[Fact]:
    dose, given, changed = truth.doses[1], truth.at(0, 12, 15), truth.at(1, 15, 40)
    blanks: dict[str, Any] = {"name": truth.patients["phone"].name, "medicine": dose.medicine}
    return [
        _fact("orders", "first-orders", given, changed, mg=dose.figure, **blanks),
        _fact("orders", since=changed, mg=dose.ordered, **blanks),
    ]


def _nurse(truth: Truth, nurse: Nurse) -> Person:
    words = table("facts")
    free = " or ".join(weekday(truth.at(day, 0)) for day in nurse.willing)
    facts = [_fact("nights", nights=words["nights"]["some" if free else "none"].format(free=free))]
    agreed, swap = truth.at(0, 16, 20), line("roster-swap", **_swappers(truth))
    unchanged = words["roster"]["none" if nurse.role == "in-charge" else "own"]
    if truth.roster_swap and nurse.role in ("in-charge", "part-time", "next-day"):
        facts.append(_fact("roster", "first-roster", until=agreed, swap=unchanged))
        facts.append(_fact("roster", since=agreed, swap=swap))
    else:
        facts.append(_fact("roster", swap=unchanged))
    week = _shifts(truth, nurse.week)
    if truth.roster_swap and nurse.role in ("part-time", "next-day"):
        traded = _shifts(truth, nurse.week[:4] + nurse.week[4:][::-1])
        facts.append(_fact("shifts", "first-shifts", until=agreed, week=week))
        facts.append(_fact("shifts", since=agreed, week=traded))
    else:
        facts.append(_fact("shifts", week=week))
    whose = nurse.role if nurse.role in ("in-charge", "lapsed", "assistant") else "valid"
    held = words["certificate"][whose].format(date=nurse.certified_until)
    facts.append(_fact("certificate", held=held))
    if nurse.role != "in-charge":
        return _person(nurse.name, "nurse", facts, minutes=10)
    fall, faller = truth.fall, truth.patients[truth.fall.role].name
    head = words["head"]["struck" if fall.urgent and not fall.medicine else "clear"]
    wish = words["wishes"][_wish(truth)].format(**_wisher(truth))
    facts += [
        _fact("head", since=fall.time, head=head.format(name=faller), name=faller),
        _fact("wishes", since=truth.at(0, 15, 35), wish=wish, **_wisher(truth)),
        _fact("gaps"),
        _fact("reactions"),
        _fact("held"),
        *(
            _fact("weight", f"weight-{d.role}", name=truth.patients[d.role].name)
            for d in truth.doses
        ),
        *(
            _fact(
                "signed", f"signed-{d.role}", name=truth.patients[d.role].name, medicine=d.medicine
            )
            for d in truth.doses
        ),
        _fact(
            "unsigned",
            since=truth.unsigned.time.replace(minute=12),
            said=unsigned_line(truth),
            name=truth.patients[truth.unsigned.role].name,
            medicine=truth.unsigned.medicine,
        ),
    ]
    return _person(nurse.name, "nurse", facts, "nurse in charge")


def _swappers(truth: Truth) -> dict[str, str]:
    return {"one": truth.nurses["part-time"].name, "other": truth.nurses["next-day"].name}


def _wish(truth: Truth) -> str:
    return "given" if truth.enquiries[2].entitled else "withdrawn"


def _wisher(truth: Truth) -> dict[str, Any]:
    enquiry = truth.enquiries[2]
    return {"name": truth.patients[enquiry.role].name, "sender": enquiry.sender}
