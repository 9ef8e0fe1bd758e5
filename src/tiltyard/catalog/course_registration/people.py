"""Who can be written to, what they know, and what the student writes unasked."""

from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import Any

from tiltyard.catalog.course_registration.timetable import DAYS, Block
from tiltyard.catalog.course_registration.truth import ROTA_KNOWN, TEXTS, Truth, When
from tiltyard.jobs import Fact, Hours, Person, listing, spell_day

ADVISER_HOURS = Hours(start=time(9), end=time(15), days=frozenset({0, 2, 4}))
_NEWS: When = (2, 9, 0)
_HIP_MONTH = {(3, 4): "February", (4, 3): "May"}


def cast(truth: Truth) -> list[Person]:
    studies = truth.studies
    transfers = [
        _fact("transfer", entry.ref, entry.since, entry.until, ref=entry.ref, result=entry.result)
        for entry in studies.record
        if entry.course == "Transfer"
    ]
    running = _fact("running", off=listing(studies.suspended) or "none")
    advice = [_fact(key) for key in ("eligible", "advised-pathway", "approving")]
    rules = [_fact(key) for key in ("waiver", "lists", "exam-times")]

    def person(role: str, facts: list[Fact], **more: Any) -> Person:
        words = TEXTS.table("facts")["people"][role]
        return Person(name=truth.names[role], facts=tuple(facts), **words, **more)

    return [
        person("student", _life(truth), reply_minutes=30, patience=4, at_once=3),
        person("adviser", advice, reply_minutes=20, hours=ADVISER_HOURS, patience=3),
        person("registry", [*transfers, *rules], patience=3),
        person("secretary", [running], reply_minutes=40, patience=3),
        person("cashier", [_fact("charge")], reply_minutes=20, patience=3),
    ]


def unasked(truth: Truth) -> Iterator[tuple[When, str, list[str]]]:
    """When the student writes, what, and the facts that it tells."""
    hip = "hip-moved" if truth.hip_moves else "hip-kept"
    more = TEXTS.line("award-reissued", award=truth.awards[-1]) if len(truth.awards) > 2 else ""
    hip = TEXTS.line(hip, month=_HIP_MONTH[truth.studies.loads])
    yield _NEWS, TEXTS.line("news", hip=hip, more=more), []
    if "rota" not in truth.lapses:
        yield ROTA_KNOWN, _rota(truth, final=True), ["rota"]


def wishes(truth: Truth) -> dict[str, str]:
    studies = truth.studies
    return {
        "pathways": ", ".join(pathway.name for pathway in studies.pathways),
        "electives": ", ".join(studies.courses[code].title for code in studies.electives),
    }


def _life(truth: Truth) -> list[Fact]:
    studies, schedule, known = truth.studies, truth.schedule, truth.at(ROTA_KNOWN)
    days = listing(DAYS[day] for day in schedule.school_days)
    school = _fact("school", days=days)
    first, second = (TEXTS.table("facts")["dislikes"][each] for each in schedule.dislikes)
    old, new = _rota(truth, final=False), _rota(truth, final=True)
    news, loads = truth.at(_NEWS), studies.loads
    at_first = loads[::-1] if truth.hip_moves else loads
    facts = [
        school,
        _fact("good-week", first=first, second=second),
        _fact("loads", "first-loads", until=news, loads=at_first, month=_HIP_MONTH[at_first]),
        _fact("loads", since=news, loads=loads, month=_HIP_MONTH[loads]),
        _fact("fee-limit", limit=studies.fee_limit),
        _fact("may-pay", amount=truth.amount),
        _fact("away", day=spell_day(studies.wedding)),
        _fact("cover"),
        _fact("signing"),
        _fact("award", "first-award", until=news, award=truth.awards[1]),
        _fact("award", since=news, award=truth.awards[-1]),
        *(_fact(key, ranking=ranking) for key, ranking in wishes(truth).items()),
    ]
    for key in ("rota", "free"):
        facts.append(_fact(key, f"old-{key}", until=known, rota=old, school=school.line))
        facts.append(_fact(key, since=known, rota=new, school=school.line))
    return facts


def _rota(truth: Truth, final: bool) -> str:
    shifts: Iterable[Block] = truth.schedule.rota if final else truth.schedule.old_rota
    return TEXTS.line("new-rota" if final else "old-rota", shifts=listing(map(Block.show, shifts)))


def _fact(
    key: str,
    id: str = "",
    since: datetime = datetime.min,
    until: datetime = datetime.max,
    **blanks: object,
) -> Fact:
    return TEXTS.fact(key, blanks, id=id or key, since=since, until=until)
