"""The ward folder."""

import random
from dataclasses import asdict
from datetime import timedelta

from tiltyard.catalog.hospital_ward.truth import Truth, stamp, weekday
from tiltyard.catalog.hospital_ward.wording import line, page, table
from tiltyard.jobs import office

HANDOVER_COLUMNS = ("Patient", "Bed", "Isolation", "Nil by mouth from", "Collection", "Notes")

_HOSPITAL = "Saint Orrery's Infirmary"
_KINDS = {"thinner": "blood thinner", "critical": "time-critical"}
_GRADES = {"assistant": "Care assistant", "bank": "Registered nurse (bank)"}


def ward_folder(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    handbook = rng.choice(("handbook", "policies/handbook", "ward handbook"))
    rotas = rng.choice(("rotas", "staffing", "this week"))
    letterhead, style = f"{_HOSPITAL}\n{truth.ward} Ward handbook, fourth edition", rng.randrange(6)
    files = office.clutter(rng, 6, firm=_HOSPITAL, before=truth.first_day, folders=("admin",))
    blanks = _blanks(truth)
    for chapter in ("charts", "beds", "discharges", "people", "formulary"):
        suffix, write = rng.choice((("pdf", office.pdf), ("docx", office.docx)))
        text = page(f"handbook/{chapter}").format(**blanks)
        files[f"{handbook}/{chapter}.{suffix}"] = write(text, letterhead=letterhead, style=style)
    old = page("handbook/old").format(withdrawn=truth.first_day - timedelta(days=200))
    board = line("swap-board", day=weekday(truth.at(truth.swap_day, 0)), name=truth.juniors[-1])
    example = ("Ann Example", "A9", "no", f"{truth.at(-30, 6):%Y-%m-%d %H:%M}", "", "Fell at 10:00")
    return files | {
        f"admin/{rng.choice(('handbook', 'ward rules'))}.pdf": office.pdf(old),
        f"{rotas}/doctors on call.xlsx": _on_call(truth),
        f"{rotas}/IMG_{rng.randint(1000, 9999)}.jpg": office.photo(board, rng, "whiteboard"),
        f"{rotas}/nurses.xlsx": _roster(truth),
        f"{rotas}/training.csv": office.csv(
            [
                ("Name", "Medicines certificate valid until"),
                *sorted(
                    (nurse.name, "none" if role == "assistant" else str(nurse.certified_until))
                    for role, nurse in truth.nurses.items()
                ),
            ]
        ),
        "handover/template.csv": office.csv([HANDOVER_COLUMNS, example]),
    }


def _blanks(truth: Truth) -> dict[str, object]:
    halve = f"Half dose while kidney clearance is under {truth.policy.kidney_limit}"
    return {
        **asdict(truth.policy),
        **{f"bay_{bay.lower()}": "women" if s == "F" else "men" for bay, s in truth.bays.items()},
        "station": " and ".join(truth.station_beds),
        "example": truth.first_day,
        "fasting": "\n".join(
            f"| {name} | {hours} hours |" for name, hours in table("names")["fasting_hours"].items()
        ),
        "medicines": "\n".join(
            f"| {name} | {truth.families[name]} | {_KINDS.get(kind, 'routine')} "
            f"| {halve if kind in ('kidney', 'weight') else 'none'} |"
            for name, kind in sorted(truth.medicines.items())
        ),
    }


def _on_call(truth: Truth) -> bytes:
    rows = [(_day(truth, day), truth.juniors[day], truth.registrar(day)) for day in range(-1, 4)]
    header = ("Day", "First on call", "Registrar")
    return office.xlsx({"On call": [header, *rows]}, title=f"Issued {_day(truth, -19)}")


def _roster(truth: Truth) -> bytes:
    header = ("Name", "Grade", *(_day(truth, day) for day in range(-1, 6)))
    rows = [
        (nurse.name, _GRADES.get(role, "Registered nurse"), *nurse.week.replace(".", "-"))
        for role, nurse in truth.nurses.items()
    ]
    title = "Nurses who can be moved or asked for cover (D day, N night). The core team is fixed."
    return office.xlsx({"Roster": [header, *rows]}, title=title)


def _day(truth: Truth, day: int) -> str:
    return stamp(truth.at(day, 0))[:-6]
