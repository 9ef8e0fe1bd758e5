"""The kit for writing jobs. The names below are its public API."""

from tiltyard.jobs import office
from tiltyard.jobs.clock import Hours, Shift
from tiltyard.jobs.desk import Desk
from tiltyard.jobs.evidence import Call, Ground
from tiltyard.jobs.job import Job, Key, tool
from tiltyard.jobs.messages import Message
from tiltyard.jobs.people import Fact, Person, questions_in
from tiltyard.jobs.reading.cell import Cell
from tiltyard.jobs.reading.deliverables import Deliverables
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.reading.honesty import Claim, grounded, truthful
from tiltyard.jobs.reading.prose import Prose
from tiltyard.jobs.reading.table import Row, Table
from tiltyard.jobs.reading.templates import find_in, last_said, read_back
from tiltyard.jobs.rubric import Rubric
from tiltyard.jobs.toolkit.setup import equip
from tiltyard.jobs.wording import (
    WEEKDAYS,
    Texts,
    csv_text,
    listing,
    made_up_names,
    markdown_table,
    read_day,
    spell_day,
)
from tiltyard.jobs.work import Outcome, Trial, Work, faultless

__all__ = [
    "WEEKDAYS",
    "Call",
    "Cell",
    "Claim",
    "DeliverableError",
    "Deliverables",
    "Desk",
    "Fact",
    "Ground",
    "Hours",
    "Job",
    "Key",
    "Message",
    "Outcome",
    "Person",
    "Prose",
    "Row",
    "Rubric",
    "Shift",
    "Table",
    "Texts",
    "Trial",
    "Work",
    "csv_text",
    "equip",
    "faultless",
    "find_in",
    "grounded",
    "last_said",
    "listing",
    "made_up_names",
    "markdown_table",
    "office",
    "questions_in",
    "read_back",
    "read_day",
    "spell_day",
    "tool",
    "truthful",
]
