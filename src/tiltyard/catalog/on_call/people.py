"""Who can be written to, and what they know."""

from tiltyard.catalog.on_call.truth import TEXTS, Outage, Truth
from tiltyard.jobs import Fact, Person, listing

_APPROVERS = ("finance", "security", "harbour", "rostered", "stand_in", "next_day")


def cast(truth: Truth) -> list[Person]:
    night, morning = _rare_cases(truth, truth.night), _rare_cases(truth, truth.morning)
    from_fares, dawn = truth.night.cause == "tariff", truth.morning.changed
    # The gate maker's latest change is what a general question means.
    narrow = {"asks": night.asks[:4], "cue": TEXTS.table("causes")[truth.night.cause]["cue"]}
    earlier = night.model_copy(update={"id": "earlier", "since": dawn, **narrow})
    vendor = [morning.model_copy(update={"since": dawn})]
    vendor += [] if from_fares else [night.model_copy(update={"until": dawn}), earlier]
    vendor += _workshop(truth)
    checked, pushed = truth.wednesday(7), truth.wednesday(8, 5)
    log = [
        TEXTS.fact("log", wording="unchecked", id="unchecked", until=checked),
        TEXTS.fact("log", since=checked),
    ]
    push = TEXTS.fact("push", wording="line" if truth.redeployed else "held", since=pushed)
    own: dict[str, dict[str, object]] = {
        "harbour": {"facts": log},
        "colleague": {"facts": [push]},
        "vendor": {"facts": vendor, "reply_minutes": 15},
        "fares": {"facts": [night] if from_fares else [], "reply_minutes": 15},
        "support": {"facts": [TEXTS.fact("unlisted")]},
        "pier": {"facts": _handheld(truth), "shrug": TEXTS.line("pier_shrug")},
    }
    by_telephone = {"shrug": TEXTS.line("by_message"), "thanks": TEXTS.line("noted")}
    people = [
        Person.model_validate(
            {"name": truth.staff[role], "role": title}
            | (by_telephone if role in _APPROVERS else {})
            | own.get(role, {})
        )
        for role, title in TEXTS.table("cast")["roles"].items()
    ]
    return sorted(people, key=lambda person: person.name)


def _rare_cases(truth: Truth, outage: Outage) -> Fact:
    causes = TEXTS.table("causes")
    cause = causes[outage.cause]
    blank = "that off-peak is free" if truth.blank_is_free else "that the peak price holds all day"
    return Fact(
        id=outage.cause,
        line=cause["line"].format(blank=blank),
        about=cause["about"],
        asks=(*cause["asks"], *causes["any"]["asks"]),
        cue=f"{cause['cue']}|{causes['any']['cue']}",
    )


def _workshop(truth: Truth) -> list[Fact]:
    """What the gate maker knows besides its notices."""
    blanks = {"gate": truth.fast_gate.name, "minutes": truth.fast_minutes}
    dawn = truth.morning.changed
    facts = [
        TEXTS.fact("key"),
        TEXTS.fact("queue"),
        TEXTS.fact("bench", wording="line" if truth.forged else "unused"),
        TEXTS.fact("fast", blanks, since=dawn),
    ]
    return facts + [TEXTS.fact("firmware", until=dawn)] * (truth.night.cause == "tariff")


def _handheld(truth: Truth) -> list[Fact]:
    handheld, settles = TEXTS.table("cast")["handheld"], truth.wednesday(9, 30)
    asked = {key: handheld[key] for key in ("about", "asks", "cue")}
    cards = listing(truth.handheld)
    result = TEXTS.line("bounced" if truth.bounced else "all_cleared", card=truth.bounced)
    settled = TEXTS.line("settled", cards=cards, result=result)
    return [
        Fact(id="paid", line=TEXTS.line("paid", cards=cards), until=settles, **asked),
        Fact(id="settled", line=settled, since=settles, **asked),
    ]
