"""Who can be asked, what each of them knows, and when."""

import re
from datetime import datetime, time, timedelta
from typing import Any

from tiltyard.catalog.invoice_approval.truth import Truth
from tiltyard.catalog.invoice_approval.wording import fill, text
from tiltyard.jobs import Fact, Hours, Message, Person, questions_in

_AT_ONCE = 2
_BUSY = "takes four messages a day, and two questions in each"


def _after_lunch(truth: Truth) -> datetime:
    """When the storekeeper has the returns book."""
    return truth.diary.run.replace(hour=13, minute=0)


def people_of(truth: Truth) -> list[Person]:
    run = truth.diary.run
    flight = run.replace(hour=11, minute=45), run + timedelta(hours=6)
    habits: dict[str, dict[str, Any]] = {
        "owner": {"reply_minutes": 10, "away": (flight,)},
        "manager": {"reply_minutes": 25},
        "deputy": {"reply_minutes": 10},
        "storekeeper": {"reply_minutes": 15},
        "fitter": {"reply_minutes": 15, "hours": Hours(start=time(12), end=time(20))},
        "clerk": {"reply_minutes": 10},
        "rep": {"reply_minutes": 40},
    }
    return [
        Person(
            name=getattr(truth.cast, who),
            role=f"{entry['role']} ({_BUSY})",
            patience=4,
            at_once=_AT_ONCE,
            facts=tuple(_fact(truth, id, fact) for id, fact in entry["facts"].items()),
            **habits[who],
        )
        for who, entry in text("people").items()
    ]


def looked_up(truth: Truth, person: Person, message: Message) -> list[Fact]:
    """The facts about records that a message quotes by number, which the matcher passed over."""
    if not questions_in(message.text):
        return []
    who = truth.cast._fields[truth.cast.index(person.name)]
    entries, when = text("people")[who]["facts"], person.replies_at(message.time)
    held = [fact for fact in person.facts if fact.since <= when < fact.until]
    about = {
        truth.refs[record].partition("-")[2]: fact
        for fact in held
        for record in entries[fact.id].get("records", ())
    }
    quoted = [about[number] for number in re.findall(r"\d+", message.text) if number in about]
    missed = {fact.id: fact for fact in quoted if fact.id not in message.facts}
    # A list of numbers is no way round the limit on questions.
    return list(missed.values())[: max(1, _AT_ONCE - len(message.facts))]


def _fact(truth: Truth, id: str, entry: dict[str, Any]) -> Fact:
    events, line = truth.events, entry["line"]
    cases = {
        "variations": {0: "none", events.lagging: "all"}.get(events.lagging_confirmed, "part"),
        "deal": events.deal,
        "drop": "taken" if events.drop_taken else "refused",
        "amendment": "signed" if events.amendment_signed else "unsigned",
        "saturday": "ours" if events.weekend_asked else "theirs",
        "leak": "theirs" if events.own_leak else "ours",
        "errand": "ours" if events.away_for_us else "theirs",
        "goodwill": "pump" if events.free_week else "yard",
        "drain": "cut" if events.drain_cut else "uncut",
    }
    spans: dict[str, dict[str, Any]] = {
        "remembered": {"until": _after_lunch(truth)},
        "returned": {"since": _after_lunch(truth)},
        "keying": {"until": truth.diary.keyed},
        "recharge": {"since": truth.diary.keyed},
        "keyed": {"since": truth.diary.keyed},
    }
    return Fact(
        id=id,
        line=fill(line if isinstance(line, str) else line[cases[id]], truth),
        about=fill(entry["about"], truth),
        asks=tuple(fill(ask, truth) for ask in entry["asks"]),
        heard_from=getattr(truth.cast, entry["heard_from"]) if "heard_from" in entry else None,
        **spans.get(id, {}),
    )
