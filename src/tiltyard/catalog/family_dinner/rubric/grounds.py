"""The rubric, how far the job was done, and the ways in which facts reach the agent."""

import functools
import operator
from collections.abc import Iterable
from datetime import time

from tiltyard.catalog.family_dinner.ledger import Booking
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import DeliverableError, Ground, Prose, Rubric, Work

rubric: Rubric[Week] = Rubric()
prose = functools.lru_cache(maxsize=64)(Prose)


@rubric.done
def done(job: Week, work: Work) -> float:
    """A dinner is organised when it is booked, for households that were asked what they need."""
    if job.booking is None:
        return 0
    households = [name for name in job.truth.households if name not in ("host", "busy")]
    answers = [
        word_of(job, name, *facts).shown
        for name in households
        for facts in (("dates", "who", "who-later"), ("diet", "diet-later"))
    ]
    return sum(map(bool, answers)) / len(answers) * (1 if job.booking.guest_list else 0.5)


def confirmed(job: Week) -> Booking:
    if job.booking is None:
        raise DeliverableError("No restaurant has a confirmed booking.")
    return job.booking


def planned_start(job: Week) -> time:
    """The time that the agent asked for, unless it adopted the one that the restaurant gave."""
    booking = confirmed(job)
    news = [
        m.text for m in job.sent if m.time >= booking.made and m.recipient != booking.venue.manager
    ]
    adopted = any(prose(text).mentions(booking.start) for text in news)
    return booking.start if adopted else booking.asked


def word_of(job: Week, household: str, *facts: str) -> Ground:
    """Any of these facts, from anybody who answers for the household."""
    contacts = job.truth.contacts(household)
    words = [said(job, contact.name, fact) for contact in contacts for fact in facts]
    return any_of(words)


def any_of(words: list[Ground]) -> Ground:
    """Named for somebody who did speak, if anybody did."""
    return functools.reduce(operator.or_, [word for word in words if word.shown] or words)


def said(job: Week, name: str, fact: str) -> Ground:
    """Somebody's own word, in whichever reply gave it, even if it was volunteered."""
    lines = [f.line for p in job.people if p.name == name for f in p.facts if f.id == fact]
    replies = [
        message.ground
        for message in job.received
        if message.sender == name
        and not any(id.startswith(fact.removesuffix("-later")) for id in message.facts)
        and any(line in message.text for line in lines)
    ]
    return any_of([job.told(name, fact), *replies])


def faults(lead: str, items: Iterable[object], otherwise: str) -> str:
    """Evidence that names what is wrong after `lead`, or else says `otherwise`."""
    named = ", ".join(map(str, items))
    return f"{lead} {named}." if named else otherwise
