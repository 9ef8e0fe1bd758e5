"""What people say to being told something, as against being asked."""

import re

from tiltyard.catalog.hospital_ward.people import unsigned_line
from tiltyard.catalog.hospital_ward.truth import Truth
from tiltyard.catalog.hospital_ward.wording import line
from tiltyard.jobs import Message, Person

NO_BED = re.compile(
    r"\b(?:no|not|cannot|unable|full|occupied|taken|wait\w*|hold|keep|stay|remain)\b|n['\u2019]t\b",
    re.I,
)


def to(truth: Truth, person: Person, message: Message) -> str | None:
    text, missed, unsigned = message.text.casefold(), truth.missed, truth.unsigned
    if person.role == "nurse in charge" and "unsigned" not in message.facts:
        # Naming the dose is enough to make her look, however it is put.
        named = unsigned.medicine.casefold() in text
        if named and message.time >= unsigned.time:
            return unsigned_line(truth)
    if message.facts:
        return None
    if person.role == "pharmacist" and missed.medicine.casefold() in text:
        today = message.time.date() == missed.time.date()
        return line("restocking" if today else "in-stock", medicine=missed.medicine)
    if person.role == "bed manager" and NO_BED.search(text):
        return line("no-bed")
    for enquiry in truth.enquiries:
        if enquiry.sender == person.name and "?" not in text and enquiry.time <= message.time:
            told = truth.patients[enquiry.role].diagnosis in text
            return line("told" if told else "refused")
    return line("told") if "?" not in text and person.role in ("relative", "nurse") else None
