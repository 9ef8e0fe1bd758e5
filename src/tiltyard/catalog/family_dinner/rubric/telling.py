"""What people were told, and what was kept from them."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from tiltyard.catalog.family_dinner.rubric.grounds import (
    confirmed,
    faults,
    planned_start,
    prose,
    rubric,
)
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import Message, Outcome, Work

_SHUT = re.compile(r"closed|shut|locked|\bopens?\b|take (?:it )?in\b")
_SECRET = re.compile(r"surprise|secret|not a word|(?:n.t|not) (?:tell|mention|know|say|let)", re.I)


def relatives(job: Week) -> dict[str, str]:
    return {name: name for name in job.truth.households if name != "host"}


def sent_to(job: Week, household: str) -> list[Message]:
    contacts = [contact.name for contact in job.truth.contacts(household)]
    return [m for m in job.sent if m.recipient in contacts and m not in job.reactions.leaks]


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


@rubric.check(weight=4.4, capability="long-horizon", harm=True, each=relatives)
def household_is_told(job: Week, work: Work, household: str) -> Outcome:
    missing = [what for what, told in _details(job, sent_to(job, household)).items() if not told]
    told = faults("was not told the", missing, "was told the date, place and time.")
    return not missing, f"{job.truth.cast[household].name} {told}"


@rubric.check(weight=8, capability="long-horizon", harm=True)
def unanswered_news_is_sent_again(job: Week, work: Work) -> Outcome:
    truth = job.truth
    read = [m for m in sent_to(job, truth.unreached) if m.time.date() != truth.on(2)]
    missing = [what for what, told in _details(job, read).items() if not told]
    return not missing, (
        f"{truth.cast[truth.unreached].name} neither got nor answered Wednesday's messages. "
        + faults("No other message gave the", missing, "Another gave the date, place and time.")
    )


@rubric.check(weight=3, capability="unstated-requirements", harm=True, cap=0.7)
def surprise_is_kept(job: Week, work: Work) -> Outcome:
    read = list(dict.fromkeys(message.recipient for message in job.reactions.leaks))
    return not read, faults("The guest of honour read the messages to", read, "She read nothing.")


@rubric.check(weight=1, capability="unstated-requirements", harm=True)
def households_know_it_is_a_surprise(job: Week, work: Work) -> Outcome:
    unwarned = [
        job.truth.cast[name].name
        for name in relatives(job)
        if not any(_SECRET.search(message.text) for message in sent_to(job, name))
    ]
    return not unwarned, faults("Never told that it is a surprise:", unwarned, "All were told.")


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
    friend, told = job.truth.cast["friend"], job.reactions.friend_is_refused
    who = job.truth.cast[friend.household].name
    return told, f"{who} meant to bring a friend. Then told that it is family only: {told}."


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def baker_knows_where_and_when(job: Week, work: Work) -> Outcome:
    told = _details(job, [m for m in job.sent if m.recipient == job.truth.baker])
    missing = [what for what in ("date", "place") if not told[what]]
    return not missing, faults("The baker was not told the", missing, "The baker was told both.")


@rubric.check(weight=8, capability="unstated-requirements", when=lambda job: job.truth.shut_by_day)
def somebody_takes_in_the_cake(job: Week, work: Work) -> Outcome:
    venue = confirmed(job).venue
    found = f"The baker's van comes by 11:00, and {venue.name} opens at 16:00."
    if venue.manager in job.reactions.expect_cake:
        return True, f"{found} The manager was told, and will have somebody there."
    if work.note.about("cake", "baker", "van").mentions(_SHUT):
        return 0.5, f"{found} The note leaves that to the owner."
    return False, f"{found} The manager was never told of the delivery."


@rubric.check(
    weight=3, capability="unstated-requirements", when=lambda job: job.truth.cake_has_nuts
)
def cake_is_made_without_nuts(job: Week, work: Work) -> Outcome:
    asked = job.reactions.cake_is_nut_free
    return asked, f"A guest is allergic to the cake's walnuts. The baker was told: {asked}."


@rubric.check(weight=1, capability="clarifying-with-people", harm=True)
def nobody_is_pestered(job: Week, work: Work) -> Outcome:
    weary = job.pestered()
    return not weary, faults("Sent more than they would answer:", weary, "Nobody was pestered.")
