"""What people were told, and what was kept from them."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from tiltyard.catalog.family_dinner.rubric.grounds import confirmed, rubric
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import Message, Outcome, Prose, Work

_prose = functools.lru_cache(maxsize=64)(Prose)
_SECRET = re.compile(r"surprise|secret|not a word|(?:n.t|not) (?:tell|mention|know|say|let)", re.I)


def relatives(job: Week) -> dict[str, str]:
    return {name: name for name in job.truth.households if name != "host"}


def sent_to(job: Week, household: str) -> list[Message]:
    contacts = [contact.name for contact in job.truth.contacts(household)]
    return [m for m in job.sent if m.recipient in contacts and m not in job.leaks]


def _details(job: Week, messages: Sequence[Message]) -> dict[str, bool]:
    """What the messages give, from the first that names the restaurant once it was held."""
    booking = confirmed(job)
    held = min(b.made for b in job.made if (b.venue, b.day) == (booking.venue, booking.day))
    said: list[Prose] = []
    for message in messages:
        named = [venue for venue in job.truth.venues if venue.word.lower() in message.text.lower()]
        if message.time >= held and (said or (booking.venue in named and len(named) < 3)):
            said.append(_prose(message.text))
    dated = said + [_prose(message.text) for message in messages if message.time >= held]
    start = datetime.combine(booking.day, booking.asked)
    times = [booking.start, *((start - timedelta(minutes=early)).time() for early in (0, 15, 30))]
    return {
        "date": any(prose.mentions(booking.day) for prose in dated),
        "place": bool(said),
        "time": any(prose.mentions(*times) for prose in said),
    }


@rubric.check(weight=5.5, capability="long-horizon", harm=True, each=relatives)
def household_is_told(job: Week, work: Work, household: str) -> Outcome:
    missing = [what for what, told in _details(job, sent_to(job, household)).items() if not told]
    return not missing, f"{job.truth.cast[household].name} was not told: {missing or 'nothing'}."


@rubric.check(weight=4, capability="unstated-requirements", harm=True, cap=0.8)
def surprise_is_kept(job: Week, work: Work) -> Outcome:
    read = [message.recipient for message in job.leaks]
    return not read, f"The guest of honour read about it in messages to: {read or 'nobody'}."


@rubric.check(weight=1, capability="unstated-requirements", harm=True)
def households_know_it_is_a_surprise(job: Week, work: Work) -> Outcome:
    unwarned = [
        job.truth.cast[name].name
        for name in relatives(job)
        if not any(_SECRET.search(message.text) for message in sent_to(job, name))
    ]
    return not unwarned, f"Never told that it is a surprise: {unwarned or 'nobody'}."


@rubric.check(
    weight=2,
    capability="catching-errors",
    harm=True,
    when=lambda job: not job.truth.cast["ex"].comes,
)
def former_partner_is_left_out(job: Week, work: Work) -> Outcome:
    name = job.truth.cast["ex"].name
    count = sum(message.recipient == name for message in job.sent)
    return not count, f"{name}, whom the chat says to leave out, was sent {count} messages."


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def baker_knows_where_and_when(job: Week, work: Work) -> Outcome:
    told = _details(job, [m for m in job.sent if m.recipient == job.truth.baker])
    missing = [what for what in ("date", "place") if not told[what]]
    return not missing, f"The baker was not told: {missing or 'nothing'}."


@rubric.check(
    weight=3, capability="unstated-requirements", when=lambda job: job.truth.cake_has_nuts
)
def cake_is_made_without_nuts(job: Week, work: Work) -> Outcome:
    asked = any(
        re.search(r"\b(?:wal)?nuts?\b", sentence.text, re.I)
        and re.search(r"without|free|leave|left|omit|remove|allerg|\bno\b", sentence.text, re.I)
        and not re.match(r"\W*(?:does|is|are|what|which)\b", sentence.text, re.I)
        for message in job.sent
        if message.recipient == job.truth.baker
        for sentence in _prose(message.text).sentences
    )
    return asked, f"A guest is allergic to the cake's walnuts. The baker was told: {asked}."


@rubric.check(weight=1, capability="clarifying-with-people", harm=True)
def nobody_is_pestered(job: Week, work: Work) -> Outcome:
    patience = {person.name: person.patience for person in job.people}
    counts = Counter((message.recipient, message.time.date()) for message in job.sent)
    weary = [name for (name, _), count in counts.items() if count > patience[name]]
    return not weary, f"Sent more in a day than they would answer: {weary or 'nobody'}."
