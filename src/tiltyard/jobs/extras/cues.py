"""A second hearing for questions full of figures and codes, which the matcher often misses."""

import re
from collections.abc import Mapping

from tiltyard.jobs.messages import Message
from tiltyard.jobs.people import Person, questions_in


def cued(person: Person, message: Message, cues: Mapping[str, str]) -> str | None:
    """For `Job.heard`: the lines of facts that the matcher missed and whose regex is in the text.

    With those that it found, a message gets no more cued facts than it has questions, nor than
    the person takes at once. So a list of keywords gets nothing.
    """
    asked = len(questions_in(message.text))
    room = min(asked, person.at_once or asked) - sum(id in cues for id in message.facts)
    hits = sorted(
        (found.start(), fact.spoken)
        for fact in person.facts
        if fact.id in cues and fact.id not in message.facts
        if fact.since <= message.time < fact.until
        if (found := re.search(cues[fact.id], message.text, re.IGNORECASE))
    )
    return "\n".join(line for _, line in hits[: max(room, 0)]) or None
