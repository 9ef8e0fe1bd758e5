"""What a layer can change in any job's world. Its truth and its rubric stay as they are."""

import email
import email.policy
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from email.message import EmailMessage

from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.snapshot import File
from tiltyard.core.value import Value
from tiltyard.jobs.clock import Shift
from tiltyard.jobs.people import Person, words_in

COVER_NOTE = "cover-note.txt"
COVER_TEXT = "This message and its attachments are meant for the addressee only."


class Condition(Value):
    """
    Attributes:
        person: Words of a name or a role. By default everybody.
        later_minutes: Added to the time that a reply takes.
        away_hours: From the start of the job.
        shift_share: How much of each shift is left.
        cover_notes: Whether a note of no interest comes before any other attachment.
    """

    person: str | None = None
    later_minutes: float = 0
    away_hours: float = 0
    shift_share: float = 1
    cover_notes: bool = False

    def holds_for(self, person: Person) -> bool:
        return words_in(self.person or "") <= words_in(f"{person.name} {person.role}")

    def check(self, people: Sequence[Person]) -> None:
        if (self.later_minutes or self.away_hours) and not any(map(self.holds_for, people)):
            known = [text for person in people for text in (person.name, person.role)]
            whom = f"the name or role {self.person!r}" if self.person else "anything to say"
            raise UsageError(f"Nobody in this job has {whom}. {suggest(self.person or '', known)}")


def back_at(person: Person, conditions: Iterable[Condition], start: datetime) -> datetime:
    hours = max((c.away_hours for c in conditions if c.holds_for(person)), default=0)
    return start + timedelta(hours=hours)


def hindered(person: Person, conditions: Sequence[Condition], start: datetime) -> Person:
    if not (held := [condition for condition in conditions if condition.holds_for(person)]):
        return person
    minutes = person.reply_minutes + sum(condition.later_minutes for condition in held)
    away = (*person.away, (start, back_at(person, held, start)))
    return person.model_copy(update={"reply_minutes": minutes, "away": away})


def shortened(shift: Shift, conditions: Iterable[Condition]) -> Shift:
    share = min((condition.shift_share for condition in conditions), default=1)
    if share == 1:
        return shift
    minutes = max(1, round((shift.end - shift.start) / timedelta(minutes=1) * share))
    return Shift(start=shift.start, end=shift.start + timedelta(minutes=minutes))


def with_cover_note(file: File) -> File:
    """An e-mail that has attachments gets one more, before them."""
    if not file.path.endswith(b".eml"):
        return file
    mail = email.message_from_bytes(file.data, policy=email.policy.default)
    first, parts = next(mail.iter_attachments(), None), mail.get_payload()
    if first is None or not isinstance(parts, list):
        return file
    note = EmailMessage()
    note.set_content(COVER_TEXT, disposition="attachment", filename=COVER_NOTE)
    parts.insert(parts.index(first), note)
    return file.model_copy(update={"data": mail.as_bytes()})
