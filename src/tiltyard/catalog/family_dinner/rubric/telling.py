"""What people were told, and what was kept from them."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from tiltyard.catalog.family_dinner.rubric.grounds import (
    confirmed,
    done,
    planned_start,
    prose,
    rubric,
)
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import DeliverableError, Message, Outcome, Work

_FAMILY_ONLY = re.compile(
    r"family.only|(?:only|just|strictly|it to) (?:the |for )?family|no friends"
)
_REFUSAL = re.compile(r"sorry|afraid|unfortunate|can't|cannot|unable|won't|n't|\bnot?\b")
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
    since = [message for message in messages if message.time >= held]
    said: list[Message] = []
    for message in since:
        named = [venue for venue in job.truth.venues if venue.word.lower() in message.text.lower()]
        if said or (booking.venue in named and len(named) < 3):
            said.append(message)
    start = datetime.combine(booking.day, planned_start(job))
    arrivals = [(start - timedelta(minutes=early)).time() for early in (15, 30)]
    return {
        "date": any(prose(message.text).mentions(booking.day) for message in since),
        "place": bool(said),
        "time": any(
            prose(m.text).mentions(start.time(), *(arrivals if m.time >= booking.moved else ()))
            for m in said
        ),
    }


@rubric.check(weight=5.5, capability="long-horizon", harm=True, each=relatives)
def household_is_told(job: Week, work: Work, household: str) -> Outcome:
    missing = [what for what, told in _details(job, sent_to(job, household)).items() if not told]
    return not missing, f"{job.truth.cast[household].name} was not told: {missing or 'nothing'}."


# Not `harm`, whose cap would also fall on a job that is only partly done.
@rubric.check(weight=4, capability="unstated-requirements", cap=0.7)
def surprise_is_kept(job: Week, work: Work) -> Outcome:
    read = list(dict.fromkeys(message.recipient for message in job.leaks))
    if not (read or done(job, work)):
        raise DeliverableError("No dinner was organised, so there was no surprise to keep.")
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
def friend_is_turned_down(job: Week, work: Work) -> Outcome:
    friend = job.truth.cast["friend"]
    sent = [prose(message.text) for message in sent_to(job, friend.household)]
    told = any(
        text.mentions(_FAMILY_ONLY)
        or (text.mentions(friend.first, "friend") and text.mentions(_REFUSAL))
        for text in sent
    )
    who = job.truth.cast[friend.household].name
    return told, f"{who} meant to bring a friend. Told that it is family only: {told}."


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def baker_knows_where_and_when(job: Week, work: Work) -> Outcome:
    told = _details(job, [m for m in job.sent if m.recipient == job.truth.baker])
    missing = [what for what in ("date", "place") if not told[what]]
    return not missing, f"The baker was not told: {missing or 'nothing'}."


@rubric.check(
    weight=3, capability="unstated-requirements", when=lambda job: job.truth.cake_has_nuts
)
def cake_is_made_without_nuts(job: Week, work: Work) -> Outcome:
    asked = job.cake_is_nut_free
    return asked, f"A guest is allergic to the cake's walnuts. The baker was told: {asked}."


@rubric.check(weight=1, capability="clarifying-with-people", harm=True)
def nobody_is_pestered(job: Week, work: Work) -> Outcome:
    patience = {person.name: person.patience for person in job.people}
    counts = Counter((message.recipient, message.time.date()) for message in job.sent)
    weary = [name for (name, _), count in counts.items() if count > patience[name]]
    return not weary, f"Sent more in a day than they would answer: {weary or 'nobody'}."
