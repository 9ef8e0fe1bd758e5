"""Who can be asked, what each of them knows, and when."""

from datetime import datetime, time, timedelta
from typing import Any

from tiltyard.catalog.invoice_approval.truth import Truth
from tiltyard.catalog.invoice_approval.wording import fill, text
from tiltyard.jobs import Fact, Hours, Person

_BUSY = "takes three messages a day, and two questions in each"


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
            patience=3,
            at_once=2,
            facts=tuple(_fact(truth, id, fact) for id, fact in entry["facts"].items()),
            **habits[who],
        )
        for who, entry in text("people").items()
    ]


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
