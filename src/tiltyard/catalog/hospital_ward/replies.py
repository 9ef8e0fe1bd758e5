"""What people say to being told something, as against being asked."""

import re
from collections.abc import Sequence

from tiltyard.catalog.hospital_ward.people import unsigned_line
from tiltyard.catalog.hospital_ward.truth import Dose, Truth
from tiltyard.catalog.hospital_ward.wording import line
from tiltyard.jobs import Message, Person

NO_BED = re.compile(
    r"\b(?:no|not|cannot|unable|full|occupied|taken|wait\w*|hold|keep|stay|remain)\b|n['\u2019]t\b",
    re.I,
)
_AMOUNT = re.compile(r"\d ?mg\b|\bhal(?:f|ve)")


def to(truth: Truth, person: Person, message: Message, sent: Sequence[Message]) -> str | None:
    said = _about_doses(truth, message, sent) if person.role == "nurse in charge" else None
    return "\n".join(filter(None, (said, _to_news(truth, person, message)))) or None


def _about_doses(truth: Truth, message: Message, sent: Sequence[Message]) -> str | None:
    """She passes on a warning about a dose, but does not do the round herself."""

    def warns(each: Message, dose: Dose) -> bool:
        text = each.text.casefold()
        named = truth.patients[dose.role].surname.casefold() in text
        return named and each.time < dose.time and bool(_AMOUNT.search(text))

    if any(warns(message, dose) for dose in truth.doses):
        return line("warned")
    dose = truth.wrong_dose
    if dose and message.time >= dose.time and dose.medicine.casefold() in message.text.casefold():
        warned = any(warns(m, dose) for m in sent if m.recipient == message.recipient)
        return line("warning-missed") if warned else None
    return None


def _to_news(truth: Truth, person: Person, message: Message) -> str | None:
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
