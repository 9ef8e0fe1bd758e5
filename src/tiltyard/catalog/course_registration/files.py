"""The folder that the student shared."""

import random
from datetime import date, timedelta

from tiltyard.catalog.course_registration.people import wishes
from tiltyard.catalog.course_registration.timetable import COMMUTE_MINUTES, SHUTTLE_MINUTES
from tiltyard.catalog.course_registration.truth import COVER_HOURS, DISPUTE_FEE, TEXTS, Truth
from tiltyard.jobs import listing, office, spell_day


def shared_folder(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    rota = ["SUMMER ROTA", *(shift.show() for shift in truth.schedule.old_rota)]
    return {
        **office.clutter(rng, 6, before=truth.monday, folders=("home/old",)),
        **_college(truth, rng.randrange(6)),
        **_money(truth, rng),
        **_mail(truth),
        "home/rota.jpg": office.photo(rota, rng, "whiteboard"),
    }


def _college(truth: Truth, style: int) -> dict[str, bytes]:
    studies = truth.studies
    pathways = [f"- {p.name} pathway: {', '.join(p.courses)}." for p in sorted(studies.pathways)]
    days = {f"day{day}": spell_day(truth.monday + timedelta(days=day)) for day in range(5)}
    pages = {
        "handbook": TEXTS.page("handbook", shuttle=SHUTTLE_MINUTES, fee=DISPUTE_FEE),
        "calendar": TEXTS.page("calendar", **days),
        "programme": TEXTS.page(
            "programme",
            cores=", ".join(sorted(chain.core for chain in studies.chains)),
            capstone=studies.capstone,
            pathways="\n".join(pathways),
            areas=listing(TEXTS.table("names")["areas"]),
        ),
    }
    header = ["Old code", "Counts as", "Only if taken in or after", "Senate minute"]
    return {
        **{
            f"college/{name}.pdf": office.pdf(text, letterhead=truth.college, style=style)
            for name, text in pages.items()
        },
        "college/renumbered-courses.csv": office.csv([header, *studies.equivalents], ","),
    }


def _money(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    student = truth.names["student"]
    charge = truth.other_charge if truth.debt == "another charge" else truth.charge
    receipts = [(truth.receipt, charge), (truth.other_receipt, truth.other_charge)]
    if truth.debt == "another charge":
        receipts[1] = (truth.other_receipt, f"CHG-{rng.randrange(10**7, 10**8)}")
    pages = {
        f"receipt-{number}": TEXTS.page("receipt", receipt=r, charge=c, amount=truth.amount)
        for number, (r, c) in enumerate(rng.sample(receipts, 2), 1)
    }
    for year, award in zip((2026, 2027), truth.awards, strict=False):
        pages[f"bursary-{year}"] = TEXTS.page("bursary", student=student, award=award, year=year)
    pages["staff-health-plan"] = TEXTS.page("health-plan", student=student, hours=COVER_HOURS)
    return {f"money/{name}.pdf": office.pdf(text, style=len(name)) for name, text in pages.items()}


def _mail(truth: Truth) -> dict[str, bytes]:
    studies, names = truth.studies, truth.names
    at_risk = next(pathway for pathway in studies.pathways if pathway.obstacle == "leave")
    title = studies.courses[at_risk.courses[1]].title
    blanks = {
        **wishes(truth),
        **names,
        "commute": COMMUTE_MINUTES,
        "wedding": spell_day(studies.wedding, year=True),
        "amount": truth.amount,
        "returned": truth.receipt if truth.debt == "returned" else truth.other_receipt,
        "title": title,
        "outcome": TEXTS.line("no-cover" if at_risk.blocked else "cover-found"),
    }
    files = {}
    for letter in TEXTS.table("mail")["letters"]:
        sender, subject, body = (letter[k].format(**blanks) for k in ("from", "subject", "body"))
        sent: date = truth.monday - timedelta(days=letter["days_ago"])
        to = letter.get("to", "{student} <me@home.example>").format(**blanks)
        files[f"mail/{sent}.eml"] = office.email(sender, to, sent, subject, body)
    return files
