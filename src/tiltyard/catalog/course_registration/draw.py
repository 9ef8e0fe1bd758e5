"""Draws an instance: the timetable round the student's life, and the paperwork."""

import random
from datetime import date, timedelta
from itertools import combinations

from tiltyard.catalog.course_registration.draw_studies import Coder, draw_studies
from tiltyard.catalog.course_registration.timetable import (
    FAR,
    NEAR,
    SMALL,
    STARTS,
    Block,
    Section,
    at_school,
    at_work,
    burden,
    hits,
    weeks,
)
from tiltyard.catalog.course_registration.truth import (
    BOARDS_MEET,
    LAST_CHANGES,
    TEXTS,
    Schedule,
    Studies,
    Truth,
)
from tiltyard.jobs import made_up_names

_ROLES = ("student", "adviser", "registry", "secretary", "cashier")
_SHIFTS = ((7 * 60, 12 * 60), (13 * 60 + 30, 18 * 60 + 30))
_SUNDAY = Block(6, *_SHIFTS[0])
_ONCE, _TWICE = (
    [Section("", days, start, NEAR, 0) for days in combinations(range(5), n) for start in STARTS]
    for n in (1, 2)
)
_PROMISES = ("rota", "declaration", "approval", "certificate")
_DISLIKES = (("days", "waiting"), ("early", "days"), ("far", "waiting"), ("days", "far"))


def draw_truth(rng: random.Random, code: Coder) -> Truth:
    monday = date(2027, 8, 30) + timedelta(weeks=rng.randrange(3))
    studies = draw_studies(rng, code, monday)
    while not (schedule := _schedule(rng, studies)):
        pass
    names = dict(zip(_ROLES, made_up_names(rng, len(_ROLES)), strict=True))
    # The prose says "she".
    names["student"] = (
        f"{rng.choice(TEXTS.table('names')['students'])} {names['student'].split()[1]}"
    )
    return Truth(
        monday=monday,
        college=rng.choice(TEXTS.table("names")["colleges"]),
        names=names,
        studies=studies,
        schedule=schedule,
        charge=code("CHG"),
        amount=rng.randrange(62, 190),
        debt=rng.choice(("paid", "paid", "another charge", "returned")),
        receipt=code("RCT"),
        other_charge=code("CHG", "other"),
        other_receipt=code("RCT", "other"),
        levy=rng.randrange(210, 340, 5),
        awards=tuple(code("AW", number) for number in range(rng.choice((2, 3)))),
        hip_moves=rng.random() < 0.65,
        lapses=tuple(each for each in _PROMISES if rng.random() < 0.7),
    )


def _schedule(rng: random.Random, studies: Studies) -> Schedule | None:
    """None unless several weeks work, and the best needs a seat that was scarce on Monday."""
    kept, dropped, added, *school_days = rng.sample(range(5), 5)
    old_rota = [Block(day, *rng.choice(_SHIFTS)) for day in (kept, dropped)]
    rota = [old_rota[0], Block(added, *rng.choice(_SHIFTS))] if rng.random() < 0.8 else old_rota
    school, dislikes = at_school(school_days), rng.choice(_DISLIKES)
    busy = at_work(rota) + school
    sections = _sections(rng, studies, at_work(old_rota) + school, busy, school)
    open_ones = [s for s in sections.values() if s.seats or s.course == studies.elective]
    found, moved = weeks(studies.autumn, open_ones, busy), None
    if found and rng.random() < 0.85:
        moved = rng.choice(min(found, key=lambda week: burden(week, dislikes))[:3])
        slot = rng.choice([slot for slot in _TWICE if hits(slot, busy)])
        sections[moved.id] = moved._replace(days=slot.days, start=slot.start)
        found = [week for week in found if moved not in week]
    unhedged = [week for week in found if not any(section.small for section in week[:3])]
    if len(unhedged) < 3:
        return None
    best, second_best = (min(burden(w, dislikes) for w in each) for each in (found, unhedged))
    if best == second_best:
        return None
    return Schedule(
        sections=dict(sorted(sections.items())),
        moved=moved,
        moved_at=rng.choice((BOARDS_MEET, LAST_CHANGES, LAST_CHANGES)),
        old_rota=(*sorted(old_rota), _SUNDAY),
        rota=(*sorted(rota), *[_SUNDAY] * rng.randrange(2)),
        school_days=tuple(sorted(school_days)),
        dislikes=dislikes,
    )


def _sections(
    rng: random.Random,
    studies: Studies,
    was_busy: list[Block],
    busy: list[Block],
    school: list[Block],
) -> dict[str, Section]:
    """A scarce section fits either rota, so luck never decides a seat."""
    fitted, fits = ([slot for slot in _TWICE if not hits(slot, each)] for each in (was_busy, busy))
    free = [slot for slot in _ONCE if not hits(slot, was_busy + busy)]
    late = [slot for slot in _ONCE if hits(slot, school)]
    sections = {}

    def offer(course: str, *slots: tuple[list[Section], int]) -> None:
        for letter, (among, seats) in zip("ABCDEFG", rng.sample(slots, len(slots)), strict=False):
            id = f"{course}-{letter}"
            campus = NEAR if 0 < seats <= SMALL else rng.choice((NEAR, FAR))
            sections[id] = rng.choice(among)._replace(id=id, campus=campus, seats=seats)

    def roomy(*amongs: list[Section]) -> list[tuple[list[Section], int]]:
        return [(among, rng.randint(14, 40)) for among in amongs]

    always = [slot for slot in fits if slot in fitted]
    for chain in studies.chains:
        # One small section for each outcome that Monday cannot know, so all can be held at once.
        first = (fits, 0) if chain.doubt == "old-code" else (always, rng.randint(2, SMALL))
        for course in (chain.base, chain.core):
            offer(course, first, *roomy(fits, fits, fits, fitted, fitted, _TWICE))
    for pathway in studies.pathways:
        offer(pathway.courses[0], (free, rng.randint(2, SMALL)), *roomy(late))
    for course in studies.electives:
        offer(course, *([(free, 0)] if course in studies.queued else roomy(free, free, _ONCE)))
    return sections
