"""Who can be written to, what they know in which week, and what they write unasked."""

from collections.abc import Iterator
from datetime import datetime

from tiltyard.catalog.coffee_roaster.truth import (
    HANDBOOK_LOSS,
    LIGHTER_KG,
    LISTED_LEAD,
    SLOTS,
    STANDING,
    TEXTS,
    WEEKS,
    Truth,
)
from tiltyard.jobs import WEEKDAYS, Fact, Person, listing, spell_day


def blanks(truth: Truth) -> dict[str, object]:
    """Everything that the job's texts mention."""
    return {
        **truth.staff,
        **{role: coffee.name for role, coffee in truth.coffees.items()},
        **{f"{role}_green": green.name for role, green in truth.greens.items()},
        **{role: firm.name for role, firm in (truth.suppliers | truth.customers).items()},
        "firm": truth.firm,
        "fresh": truth.fresh,
        "slots": SLOTS,
        "loss": HANDBOOK_LOSS,
        "short_day": WEEKDAYS[truth.short_day],
        "short_slots": truth.short_slots,
        "first_until": spell_day(truth.day(truth.short_until[0], 4), year=True),
        "last_until": spell_day(truth.day(truth.short_until[1], 4), year=True),
        "first_limit": truth.strict[0],
        "last_limit": truth.strict[1],
        "minimum": truth.minimum,
        "first_shut": spell_day(truth.day(truth.shut[0]), year=True),
        "last_shut": spell_day(truth.day(truth.shut[1]), year=True),
        "last_monday": spell_day(truth.day(WEEKS[-1])),
        "count_day": spell_day(truth.day(2)),
        "listed_bag": truth.greens["espresso"].bag,
        "light_bag": truth.greens["espresso"].bag - LIGHTER_KG,
        "last_rest": truth.rest(truth.coffees["espresso"].name, WEEKS[-1]),
        "after": spell_day(truth.day(len(WEEKS)), year=True),
        "example": truth.day(len(WEEKS)),
        "big_day": spell_day(truth.big.dispatch),
        "big_kg": truth.big.quantity,
        "meant_kg": int(truth.big.quantity) // 10,
        "missing_day": spell_day(truth.missing.dispatch),
        "missing_kg": truth.missing.quantity,
        "shut_contact": truth.suppliers["shut"].contact,
    }


def cast(truth: Truth, late_purchase: str) -> list[Person]:
    words, filled = TEXTS.table("facts"), blanks(truth) | {"purchase": late_purchase}

    def fact(key: str, line: str = "line", weeks: range = WEEKS, **more: object) -> Fact:
        id = key if weeks.stop == len(WEEKS) else f"{key}-{weeks.start}"
        since, until = truth.at(weeks.start, 0), truth.at(weeks.stop, 0)
        return TEXTS.fact(key, filled | more, wording=line, id=id, since=since, until=until)

    def changing(key: str, week: int, before: str, after: str, **more: object) -> list[Fact]:
        return [fact(key, before, range(week), **more), fact(key, after, WEEKS[week:], **more)]

    def freshness(role: str) -> list[Fact]:
        if role != "strict":
            return [fact("freshness", "usual")]
        spans = (("usual", range(1)), ("first", range(1, 3)), ("last", WEEKS[3:]))
        return [fact("freshness", line, weeks) for line, weeks in spans]

    def order(role: str) -> Fact:
        if role == "stall":
            return fact("big", "real" if truth.big_is_real else "slip")
        if role == "forgetful":
            return fact("missing", "forgot" if truth.forgot else "closed")
        coffees = [truth.coffees[coffee].name for who, coffee, _, _ in STANDING if who == role]
        return fact("booked", coffees=listing(coffees))

    terms = {
        "slow": [
            fact("lead", "listed", range(1), weeks_listed=LISTED_LEAD["slow"]),
            fact("lead", "once" if truth.delay == "once" else "slower", range(1, 2)),
            fact("lead", "prompt" if truth.delay == "once" else "still", range(2, 3)),
            fact("lead", "prompt" if truth.delay == "once" else truth.delay, WEEKS[3:]),
            *changing("bags", 3, "listed", "smaller" if truth.smaller_bags else "once"),
            fact("minimum", "none"),
            fact("closing", "none"),
        ],
        "bulk": [
            fact("lead", "listed", weeks_listed=LISTED_LEAD["bulk"]),
            fact("bags", "listed"),
            fact("minimum", "none", range(2)),
            fact("minimum", "all", range(2, 3)),
            fact("minimum", "waived" if truth.waived else "all", WEEKS[3:]),
            fact("closing", "none"),
        ],
        "shut": [
            fact("lead", "listed", weeks_listed=LISTED_LEAD["shut"]),
            fact("bags", "listed"),
            fact("minimum", "none"),
            *changing("closing", 3, "first", "last" if truth.shut[0] == truth.shut[1] else "moved"),
            *([fact("dropped", weeks=WEEKS[3:])] if truth.cancels else []),
        ],
    }
    staff = {
        "owner": changing("rest", 3, "owner", "longer" if truth.rests_longer else "owner"),
        "roaster": [
            *changing("capacity", 2, "first", "last"),
            fact("yield"),
            fact("rest", "roaster"),
            fact("held"),
            fact("crop", "drier" if truth.new_crop else "spilt", WEEKS[3:]),
            *changing("cleaning", 1, "none", "decaf"),
            *changing("profile", 2, "undecided", "adopted" if truth.adopted else "dropped"),
        ],
        "sales": changing("contract", 3, "talking", "signed" if truth.signed else "off"),
        "packer": [
            *changing("counted", 2, "not_yet", "gone" if truth.spoiled else "sound"),
            fact("held"),
            fact("written_off", "again" if truth.spoiled else "split", WEEKS[3:]),
        ],
    }
    firms = [(truth.suppliers[role], facts) for role, facts in terms.items()]
    firms += [(firm, [order(role), *freshness(role)]) for role, firm in truth.customers.items()]
    return [
        *(
            Person(
                name=truth.staff[role],
                role=words["roles"][role],
                facts=tuple(facts),
                shrug=words["shrugs"][role].format(**filled),
                patience=5,
                reply_minutes=15,
            )
            for role, facts in staff.items()
        ),
        *(
            Person(
                name=firm.contact,
                role=firm.name,
                facts=tuple(facts),
                patience=4,
                reply_minutes=15,
                listed=False,
            )
            for firm, facts in firms
        ),
    ]


def unasked(truth: Truth) -> Iterator[tuple[str, datetime, str, bool]]:
    """Each message's sender, time and text, and whether the supplier's letter comes with it."""
    staff, filled = truth.staff, blanks(truth)
    strict = truth.customers["strict"].contact
    bulk, shut = truth.suppliers["bulk"].contact, truth.suppliers["shut"].contact
    for key, sender, when, sent in (
        ("talks", staff["owner"], (0, 10, 40), True),
        ("strict", strict, (1, 8, 0), True),
        ("cleaning", staff["roaster"], (1, 8, 0), True),
        ("newsletter", shut, (1, 10, 10), True),
        ("tasting", staff["owner"], (1, 11, 25), True),
        ("minimum", bulk, (2, 8, 0), True),
        ("relaxed", strict, (3, 10, 35), truth.strict[0] != truth.strict[1]),
        ("waived", bulk, (3, 11, 15), truth.waived),
        ("moved", shut, (3, 11, 45), truth.shut[0] != truth.shut[1]),
    ):
        if sent:
            yield sender, truth.at(*when), TEXTS.line(key, **filled), key == "newsletter"
