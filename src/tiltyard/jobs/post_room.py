"""Carries the agent's messages to people, and decides what comes back and when."""

import math
import re
from collections.abc import Sequence

from tiltyard.core.errors import ToolError, suggest
from tiltyard.jobs.clock import spell
from tiltyard.jobs.conditions import back_at, hindered
from tiltyard.jobs.consultants import Consultants
from tiltyard.jobs.job import Job
from tiltyard.jobs.journal import Journal
from tiltyard.jobs.messages import AGENT, Message
from tiltyard.jobs.people import Person, questions_in, words_in

_SENTENCE = re.compile(r".+?(?:[?\n]|[.!](?=\s+[A-Z])|$)")
_CLAUSES_IN_A_QUESTION = 3
_TOO_MANY = "\nThat was more than I can take at once. I got through the first {count} only."


class PostRoom:
    def __init__(self, job: Job, journal: Journal, consultants: Consultants) -> None:
        self._job, self._journal, self._consultants = job, journal, consultants

    async def send(self, names: Sequence[str], text: str) -> list[Person]:
        """Nothing is sent if any name is wrong."""
        people = list({person.name: person for person in map(self._find, names)}.values())
        for person in people:
            await self._send(person, text)
        return people

    async def _send(self, person: Person, text: str) -> None:
        job, start = self._job, self._job.shifts[0].start
        when = hindered(person, job._layer_conditions, start).replies_at(job.now)
        if job.now < (back := back_at(person, job._layer_conditions, start)):
            job.post("The mail system", f"{person.name} is away until {spell(back)}.")
        today = sum(
            m.recipient == person.name and m.time.date() == job.now.date() for m in job.sent
        )
        answers = today < person.patience
        held = tuple(fact for fact in person.facts if fact.since <= when < fact.until)
        key = f"{job.call.number} {person.name}"

        taken = _first_questions(text, person.at_once)

        async def match() -> list[str]:
            knowing = person.model_copy(update={"facts": held})
            return [fact.id for fact in await self._consultants.facts_asked(knowing, taken)]

        ids = await self._journal.once(f"asked {key}", match) if answers and held else []
        facts = [fact for fact in held if fact.id in ids]
        lines = "\n".join(fact.spoken for fact in facts)
        if lines and (self._consultants.settings.voice or f"voice {key}" in self._journal.recorded):
            voice = self._consultants.voiced
            lines = await self._journal.once(f"voice {key}", lambda: voice(person, lines))
        message = Message(AGENT, person.name, job.now, text, facts=tuple(ids), call=job.call)
        job.sent.append(message)
        job._written_to.append(person)
        if answers:
            reply = "\n".join(filter(None, (lines, job.heard(person, message))))
            reply = reply or (person.shrug if "?" in text or questions_in(text) else person.thanks)
            if taken != text:
                reply += _TOO_MANY.format(count=person.at_once)
            files = {name: data for fact in facts for name, data in fact.attachments.items()}
            job.post(person.name, reply, at=when, facts=ids, attachments=files)
        elif today == person.patience:
            job.post(person.name, person.weary, at=when)

    def _find(self, name: str) -> Person:
        """By the whole name, or else by words of a name or a role that only one person has."""
        people, words = self._job.people, words_in(name) or {name}
        for found in (
            [p for p in people if words == words_in(p.name)],
            [p for p in people if words <= words_in(p.name)],
            [p for p in people if p.listed and words <= words_in(f"{p.name} {p.role}")],
        ):
            if len(found) == 1:
                return found[0]
            if found:
                raise ToolError(f"{name!r} could be {len(found)} people. Give the whole name.")
        hint = suggest(name, [person.name for person in people if person.listed])
        raise ToolError(f"nobody here is called {name!r:.80}. {hint}")


def _first_questions(text: str, most: int | None) -> str:
    """A sentence that asks is one question, as its writer would count it, unless it runs on."""
    if most is None:
        return text
    asked = 0
    for sentence in _SENTENCE.finditer(text):
        clauses = len(questions_in(sentence[0]))
        if clauses and asked >= most:
            return text[: sentence.start()]
        asked += math.ceil(clauses / _CLAUSES_IN_A_QUESTION)
    return text
