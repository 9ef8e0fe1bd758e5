"""The portal's pages. None of them flags a problem or says what has changed."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from tiltyard.catalog.course_registration.degree import PASS_MARK, Course
from tiltyard.catalog.course_registration.ledger import Ledger
from tiltyard.catalog.course_registration.timetable import Section
from tiltyard.catalog.course_registration.truth import (
    BOARDS_MEET,
    DECLARATION_DUE,
    DISPUTE_FEE,
    TEXTS,
    Truth,
)


def _table(header: str, rows: Iterable[Sequence[object]]) -> str:
    lines = [header.split(), *([str(cell or "-") for cell in row] for row in rows)]
    return "\n".join(" | ".join(line) for line in lines)


def record(truth: Truth, now: datetime) -> str:
    entries = [entry[:6] for entry in truth.studies.record if entry.since <= now < entry.until]
    return _table("entry course title taken result breadth", entries)


def catalogue(truth: Truth, now: datetime) -> str:
    courses = dict(truth.studies.courses)
    if now < truth.at(BOARDS_MEET):
        courses |= {course.code: course for course in truth.studies.superseded}
    header = "course title terms prerequisites overlaps breadth fee exam notes"
    exams = TEXTS.table("facts")["exam-times"]["line"]
    return f"{_table(header, map(_listing, courses.values()))}\n\n{exams}"


def _listing(course: Course) -> Sequence[object]:
    needs = ", ".join(course.needs) + (f" at {course.mark}" if course.mark > PASS_MARK else "")
    note = course.saturdays and TEXTS.line("saturdays", how=course.saturdays)
    conditions = (", ".join(course.terms), needs, course.overlaps, course.area)
    return (course.code, course.title, *conditions, f"£{course.fee}", course.exam, note)


def sections(listed: Iterable[Section]) -> str:
    rows = [(each.id, each.meets, each.campus, each.seats or "full") for each in listed]
    return _table("section meets campus seats", rows)


def status(truth: Truth, ledger: Ledger, now: datetime) -> str:
    settled = "paid by card" if ledger.payment else "cancelled" if ledger.hold_lifted else "overdue"
    account = [TEXTS.line("charge", charge=truth.charge, amount=truth.amount, state=settled)]
    account += [TEXTS.line("dispute-fee", fee=DISPUTE_FEE)] * ledger.failed_disputes
    if "health-opt-out" not in ledger.forms:
        account.append(TEXTS.line("levy", levy=truth.levy))
    forms = list(ledger.forms)
    if now >= truth.at(DECLARATION_DUE) and "declaration" not in forms:
        forms.append(f"declaration ({'signed' if ledger.signed else 'issued, unsigned'})")
    approvals = [
        f"{', '.join(each.courses)} ({'approved' if each.given else 'sent'} {each.asked:%d/%m})"
        for each in ledger.approvals[-3:]
    ]
    parts = {
        "Student": [truth.names["student"]],
        "Enrolled": ledger.enrolled,
        "Waiting lists": list(ledger.waiting),
        "Offers open until 15:00": ledger.offers,
        "Holds": [] if ledger.hold_lifted else [f"unpaid charge {truth.charge}"],
        "Account": account,
        "Forms": forms,
        "Adviser": approvals,
        "Registration": ["confirmed" if ledger.confirmed else "not confirmed"],
    }
    return "\n".join(f"{name}: {'; '.join(items) or 'none'}" for name, items in parts.items())
