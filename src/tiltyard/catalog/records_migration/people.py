"""The four who can be asked."""

from datetime import datetime

from tiltyard.catalog.records_migration.sayings import blanks, retention, say
from tiltyard.catalog.records_migration.truth import FRIDAY, MONDAY, TEXTS, WEDNESDAY, Truth
from tiltyard.jobs import Fact, Person

_COUNTER = (
    *("numbers", "marks", "zero_rate", "pointers", "huge_rates", "twins"),
    *("own_phone", "odd_codes", "broken_records"),
)


def people_of(truth: Truth) -> list[Person]:
    staff = truth.staff

    def fact(
        topic: str, line: str = "", since: datetime = datetime.min, until: datetime = datetime.max
    ) -> Fact:
        id = topic if until == datetime.max else f"{topic}-at-first"
        line = line or TEXTS.table("facts")[topic].get("line") or say(truth, topic)
        return TEXTS.fact(topic, words, id=id, line=line, since=since, until=until)

    words = blanks(truth)
    return [
        Person(
            name=staff["owner"],
            role=TEXTS.line("owner"),
            facts=(
                fact("term"),
                fact("blank_consent"),
                fact("lapse", retention(truth, truth.retention[0]), until=WEDNESDAY),
                fact("lapse", retention(truth, truth.retention[1]), since=WEDNESDAY),
                fact("survivor", say(truth, "survivor", truth.survivor[0]), until=WEDNESDAY),
                fact("survivor", say(truth, "survivor", truth.survivor[1]), since=WEDNESDAY),
            ),
            patience=3,
            at_once=3,
            reply_minutes=40,
            shrug=TEXTS.line("owner-shrug", **words),
        ),
        Person(
            name=staff["clerk"],
            role=TEXTS.line("clerk", **words),
            facts=(*map(fact, _COUNTER), fact("new_letter", since=FRIDAY)),
            patience=4,
            at_once=2,
            reply_minutes=30,
            shrug=TEXTS.line("clerk-shrug", **words),
        ),
        # Each of these two has one thing to tell, and tells it whatever is asked.
        _single_minded(staff["manager"], TEXTS.line("manager", **words), say(truth, "borrowing")),
        _single_minded(
            staff["accountant"], TEXTS.line("accountant"), say(truth, "write_offs")
        ).model_copy(update={"away": ((MONDAY, WEDNESDAY),)}),
    ]


def _single_minded(name: str, role: str, line: str) -> Person:
    return Person(name=name, role=role, shrug=line, thanks=line, reply_minutes=60, patience=3)
