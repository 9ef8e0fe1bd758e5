"""Who can be asked, and what they know."""

from datetime import datetime, time

from tiltyard.catalog.monthly_pack.truth import TEXTS, Truth, worded
from tiltyard.jobs import Fact, Hours, Person


def people(truth: Truth) -> list[Person]:
    table, month = TEXTS.table("people"), truth.month
    facts: dict[str, list[Fact]] = {role: [] for role in truth.staff}
    blanks = {"month": month.name, "last": month.plus(-1).name, **truth.subjects, **truth.staff}
    for id, fact in table["facts"].items():
        asks = tuple(ask.format(**blanks) for ask in fact["asks"])
        line = fact.get("line", "").format(**blanks) or truth.answers[id]
        cue = table["cues"].get(id, "").format(**blanks) or None
        known = Fact(id=id, line=line, about=fact["about"].format(**blanks), asks=asks, cue=cue)
        if earlier := truth.answers.get(f"{id}-before"):
            turn = month.closing(1, 15)
            update = {"id": f"{id}-before", "line": earlier, "until": turn}
            facts[fact["who"]].append(known.model_copy(update=update))
            known = known.model_copy(update={"since": turn})
        facts[fact["who"]].append(known)
    facts["owner"] += _rules(truth)
    away = {"owner": ((month.closing(1, 18), month.closing(3, 9)),)}
    hours = Hours(start=time(8), end=time(18))
    return [
        Person(name=name, facts=facts[role], hours=hours, away=away.get(role, ()), **table[role])
        for role, name in truth.staff.items()
    ]


def changed_at(truth: Truth, fate: str) -> datetime:
    """When the owner changes her mind during the close."""
    return truth.month.closing(1, 11 if fate == "message" else 17)


def _rules(truth: Truth) -> list[Fact]:
    facts = []
    for name, rule in truth.rules.items():
        topic = TEXTS.table("topics")[name]
        cue = TEXTS.table("people")["cues"].get(name)
        asked = {"about": topic["about"], "asks": topic["asks"], "cue": cue}
        turn = datetime.min if rule.before == rule.value else changed_at(truth, rule.fate)
        spans = [(name, rule.value, turn, datetime.max)]
        spans += [(f"{name}-before", rule.before, datetime.min, turn)] * (turn > datetime.min)
        for id, value, since, until in spans:
            line = TEXTS.line("rule-answer", rule=worded(name, value))
            facts.append(Fact(id=id, line=line, since=since, until=until, **asked))
    return facts
