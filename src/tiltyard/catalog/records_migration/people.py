"""The four who can be asked."""

from datetime import datetime

from tiltyard.catalog.records_migration.sayings import blanks, retention, say
from tiltyard.catalog.records_migration.truth import FRIDAY, MONDAY, TEXTS, WEDNESDAY, Truth
from tiltyard.jobs import Fact, Person

_COUNTER = (
    *("numbers", "marks", "zero_rate", "pointers", "huge_rates", "twins"),
    *("two_out", "refunded_deposits", "held_deposit", "own_phone", "odd_codes", "broken_records"),
)
_POLICY = ("term", "blank_consent", "dead_hirers")
_NEW_ON_THURSDAY = ("new_letter", "new_stock")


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
                *map(fact, _POLICY),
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
            facts=(
                *map(fact, _COUNTER),
                *(fact(topic, TEXTS.line(f"refer-{topic}", **words)) for topic in _POLICY),
                *(fact(each, TEXTS.line(f"no-{each}"), until=FRIDAY) for each in _NEW_ON_THURSDAY),
                *(fact(each, since=FRIDAY) for each in _NEW_ON_THURSDAY),
            ),
            patience=4,
            at_once=2,
            reply_minutes=30,
            shrug=TEXTS.line("clerk-shrug", **words),
        ),
        Person(
            name=staff["manager"], role=TEXTS.line("manager", **words), reply_minutes=60, patience=3
        ),
        Person(
            name=staff["accountant"],
            role=TEXTS.line("accountant"),
            reply_minutes=60,
            patience=3,
            away=((MONDAY, WEDNESDAY),),
        ),
    ]
