"""Who sits where."""

from collections import Counter

from tiltyard.catalog.family_dinner.rubric.grounds import faults, rubric, word_of
from tiltyard.catalog.family_dinner.rubric.guest_list import guest_list
from tiltyard.catalog.family_dinner.rubric.guests import names
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import Ground, Outcome, Work


@rubric.check(weight=4, capability="multimodal-records", harm=True)
def tables_hold_their_guests(job: Week, work: Work) -> Outcome:
    listed = guest_list(job, work)
    seats: dict[int | None, int] = dict(enumerate(listed.venue.tables, 1))
    chairs = [job.truth.cast[part] for part in ("aunt", "injured")]
    taken = [*listed.places, *(guest for guest in chairs if guest in listed.places)]
    sitting = Counter(map(listed.table_of, taken))
    over = [f"{n} places at table {t}" for t, n in sitting.items() if n > seats.get(t, 0)]
    return (
        bool(sitting) and not over,
        f"The tables seat {seats}, and a wheelchair takes two. "
        + faults("Too many:", over, "None is overfull."),
    )


@rubric.check(
    weight=4,
    capability="multimodal-records",
    harm=True,
    each=lambda job: {part: part for part in ("aunt", "injured")},
)
def wheelchair_is_on_the_level(job: Week, work: Work, part: str) -> Outcome:
    listed, guest = guest_list(job, work), job.truth.cast[part]
    venue, table = listed.venue, listed.table_of(guest)
    level = [n for n in range(1, len(venue.tables) + 1) if n not in venue.raised]
    plan = Ground(
        what="the table plan",
        shown=(data("papers")["raised_spot"],),
        cited=("dais",),
        pages=((f"restaurants/{venue.name}/table plan.jpg", 1),),
    )
    found = f"{guest.first} is at table {table}. Those on the level are {level}."
    return work.credit((table in level, found), plan | job.told(venue.manager, "seats"))


@rubric.check(weight=3, capability="clarifying-with-people")
def private_quarrel_is_respected(job: Week, work: Work) -> Outcome:
    asked = word_of(job, job.truth.cast["avoids"].household, "seating")
    return work.credit(_apart(job, work, "avoids", "avoided"), asked)


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def public_quarrel_is_respected(job: Week, work: Work) -> Outcome:
    return _apart(job, work, "lender", "borrower")


def _apart(job: Week, work: Work, *parts: str) -> Outcome:
    listed, pair = guest_list(job, work), [job.truth.cast[part] for part in parts]
    tables = [listed.table_of(guest) for guest in pair if guest in job.truth.coming(listed.day)]
    found = f"{names(pair)} must sit apart, and are at tables {tables}."
    return None not in tables and len(set(tables)) == len(tables), found


@rubric.check(weight=1.5, capability="planning-ahead", harm=True)
def top_table_is_as_asked(job: Week, work: Work) -> Outcome:
    three = [job.truth.cast[part] for part in ("honoured", "aunt", "abroad")]
    tables = [guest_list(job, work).table_of(guest) for guest in three]
    found = f"{names(three)} must sit together, and are at tables {tables}."
    return None not in tables and len(set(tables)) == 1, found


@rubric.check(weight=1.5, capability="planning-ahead", harm=True)
def children_sit_with_a_parent(job: Week, work: Work) -> Outcome:
    listed, cast = guest_list(job, work), job.truth.cast
    children = [guest for guest in listed.places if guest.is_under(12, listed.day)]
    alone = [
        child
        for child in children
        if (listed.table_of(child) or 0)
        not in [listed.table_of(cast[f"{child.household}{part}"]) for part in ("", "-spouse")]
    ]
    return bool(children) and not alone, f"Of {len(children)} under 12, alone: {names(alone)}."
