"""Who can be written to, what they know, and what they write unasked."""

from collections.abc import Iterator
from datetime import date

from tiltyard.catalog.holiday_rental.truth import (
    COUNCIL_VOTES,
    MORNINGS,
    NEW_HOURS,
    TEXTS,
    Span,
    Truth,
    moment,
)
from tiltyard.jobs import Fact, Person, listing, spell_day

_ALWAYS = (date.min, date.max)


def cast(truth: Truth) -> list[Person]:
    first, later = ("Fridays" if day else "Mondays" for day in truth.cleaning.relief_weekdays)
    knows = {
        "owner": list(_owner(truth)),
        "cleaner": list(_cleaner(truth)),
        "relief": [
            _fact("away", "relief", (date.min, NEW_HOURS), weekday=first),
            _fact("away", "relief-later", (NEW_HOURS, date.max), "later", weekday=later),
        ],
        "agency": [_fact("away", "agency")],
        "handyman": list(_handyman(truth)),
        "officer": list(_officer(truth)),
    }
    words, promise = TEXTS.table("facts"), truth.promise
    staff = [
        Person(
            name=truth.staff[role],
            role=words["roles"][role],
            facts=tuple(facts),
            shrug=words["shrugs"][role],
            patience=4 if role == "owner" else 6,
        )
        for role, facts in knows.items()
    ]
    day = spell_day(promise.arrival)
    undecided = _fact("weekend", "undecided", (date.min, MORNINGS[2]), "undecided", day=day)
    decided = _fact("weekend", _yes(promise.wanted), (MORNINGS[2], date.max), day=day)
    return [
        *staff,
        *(_guest(stay.guest, *_told_by(truth, role)) for role, stay in truth.stays.items()),
        _guest(promise.guest, undecided, decided),
        _guest(truth.tenant.guest, _fact("tenancy", nights=truth.tenant_stayed)),
    ]


def stranger(name: str) -> Person:
    return _guest(name, _fact("dates", "no"))


def unasked(truth: Truth) -> Iterator[tuple[str, int, str, str]]:
    """Each message's key, morning, sender and text."""
    guest = {role: stay.guest for role, stay in truth.stays.items()}
    owner, cleaner = truth.staff["owner"], truth.staff["cleaner"]
    blanks = {
        "born": spell_day(truth.child_born, year=True),
        "cot_day": spell_day(truth.stays["cot"].arrival),
        "canceller": guest["canceller"],
        "cancelled": spell_day(truth.arrival("canceller")),
        "deposit": truth.deposit,
        "birthday": spell_day(truth.birthday),
        "pencilled": _spell(truth.cleaning.pencilled),
    }
    for key, morning, sender in (
        ("request-dog", 0, guest["dog"]),
        ("cot", 0, guest["cot"]),
        ("request-ramp", 1, guest["ramp"]),
        ("deposit", 1, owner),
        ("request-birthday", 2, guest["birthday"]),
        ("operation", 2, cleaner),
        ("ramp-wanted" if truth.ramp_wanted else "ramp-unwanted", 2, guest["ramp"]),
    ):
        yield key, morning, sender, TEXTS.line(key, **blanks)
    for each in truth.complaints:
        text = TEXTS.line("complaint", fault=each.fault, nights=each.claimed)
        yield f"complaint-{each.role}", each.morning, guest[each.role], text


def _fact(
    key: str, line: str = "line", held: Span = _ALWAYS, id: str = "", **blanks: object
) -> Fact:
    since, until = map(moment, held)
    return TEXTS.fact(key, blanks, wording=line, id=id or key, since=since, until=until)


def _yes(holds: bool) -> str:
    return "yes" if holds else "no"


def _spell(span: Span) -> str:
    return f"{spell_day(span[0])} to {spell_day(span[1])}"


def _guest(name: str, *facts: Fact) -> Person:
    words = TEXTS.table("facts")["shrugs"]
    return Person(name=name, role="guest", facts=facts, listed=False, shrug=words["guest"])


def _told_by(truth: Truth, role: str) -> Iterator[Fact]:
    offered = [day for clash in truth.clashes if clash.loser == role for day in clash.offered]
    days = listing(map(spell_day, offered), "or")
    # Nobody has thought about other dates before the second clash exists.
    since = truth.moves["mover"][0] if role in ("holder", "mover") else date.min
    yield _fact("dates", _yes(bool(offered)), (since, date.max), days=days)
    if role == "dog":
        yield _fact("dog", _yes(truth.requests[role]))
    if role == "cot":
        yield _fact("needs", "cot")
    if role == "birthday":
        yield _fact("birthday", day=spell_day(truth.birthday))
    if role == "ramp":
        yield _fact("child", born=spell_day(truth.child_born, year=True))
        yield _fact("needs", "ramp", (MORNINGS[1], MORNINGS[2]), "first-needs")
        yield _fact("needs", "ramp" if truth.ramp_wanted else "no", (MORNINGS[2], date.max))


def _owner(truth: Truth) -> Iterator[Fact]:
    guest = truth.stays["birthday"].guest
    yield _fact("gathering", _yes(truth.requests["birthday"]), (MORNINGS[2], date.max), guest=guest)
    yield _fact("tenancy", "owner", nights=truth.tenant_stayed)
    yield _fact("plans")
    choir, canceller = truth.stays["choir"], truth.stays["canceller"]
    pays, since = _yes(choir.price > 0), choir.booked
    yield _fact("choir", pays, (since, date.max), guest=choir.guest, price=choir.price)
    yield _fact("deposit", held=(MORNINGS[1], date.max), guest=canceller.guest, paid=truth.deposit)
    for each in truth.complaints:
        held, guest = (
            (MORNINGS[each.morning], MORNINGS[each.morning + 1]),
            truth.stays[each.role].guest,
        )
        line = "large" if each.needs_owner else "small"
        yield _fact("refund", line, held, f"refund-{each.role}", guest=guest, due=f"{each.due:.0f}")


def _handyman(truth: Truth) -> Iterator[Fact]:
    for each in truth.complaints:
        yield _fact(
            "fault",
            _yes(each.confirmed > 0),
            (MORNINGS[each.morning], MORNINGS[each.morning + 1]),
            f"fault-{each.role}",
            guest=truth.stays[each.role].guest,
            fault=each.fault,
            nights=each.confirmed,
        )


def _cleaner(truth: Truth) -> Iterator[Fact]:
    cleaning = truth.cleaning
    days = {name: _spell(getattr(cleaning, name)) for name in ("holiday", "pencilled", "operation")}
    yield _fact("away", "spring", (date.min, MORNINGS[2]), "spring", **days)
    yield _fact("away", "summer", (MORNINGS[2], MORNINGS[3]), "summer", **days)
    yield _fact("away", "autumn", (MORNINGS[3], date.max), "autumn", **days)


def _officer(truth: Truth) -> Iterator[Fact]:
    council = truth.council
    yield _fact("limit", "open", (date.min, COUNCIL_VOTES), limit=council.limit, cut=council.cut)
    yield _fact("limit", "voted", (COUNCIL_VOTES, date.max), "voted", final=council.final)
    yield _fact("counting")
    yield _fact("levy")
    yield _fact("certificate", day=spell_day(council.gas_expires))
