"""The shop managers and the buyer: what they know, and what they write unasked."""

from collections.abc import Iterator
from datetime import datetime

from tiltyard.catalog.cabinet_fault.faults import FAULTS
from tiltyard.catalog.cabinet_fault.truth import TEXTS, Shop, Truth
from tiltyard.jobs import WEEKDAYS, Fact, Person, listing


def people(truth: Truth) -> list[Person]:
    words = TEXTS.table("people")
    meat = [shop.name for shop in truth.shops if shop.needs.meat]
    plans = _fact("plans", "line" if meat else "otherwise", shops=listing(meat))
    # The matcher misses a question that is full of names unless an example has them too.
    asks = [ask.format(shop=s.name) for s in truth.shops for ask in words["plans"]["by_shop"]]
    plans = plans.model_copy(update={"asks": (*plans.asks, *asks)})
    buyer = Person(name=truth.buyer, facts=(plans,), reply_minutes=30, **words["buyer"])
    return [*(_manager(truth, shop) for shop in truth.shops), buyer]


def news(truth: Truth) -> Iterator[tuple[str, str, datetime, list[str]]]:
    """Each manager's chat on two evenings, with the facts that it tells. A few asides matter."""
    words = TEXTS.table("people")["news"]
    for place, shop in enumerate(truth.shops):
        for day, kind, facts in (
            (1, "boxed" if shop.boxed_in else "plain", []),
            (3, "filled", ["room"]) if shop.room_lost else (3, "stacked", []),
        ):
            chat = words["chat"][WEEKDAYS[day]][place]
            text = chat.format(shop=shop.name, aside=words[kind][place % len(words[kind])])
            yield shop.manager, text, truth.at(day, 18 + place / 4), facts


def _manager(truth: Truth, shop: Shop) -> Person:
    words, needs, boxed = TEXTS.table("people"), shop.needs, truth.at(1, 17)
    days = listing(f"{WEEKDAYS[day]}s" for day in shop.lorry_days)
    before = _fact("gap", gap=needs.gap + shop.boxed_in)
    filled = truth.at(3, 17) if shop.room_lost else truth.monday
    room = _fact("room", "line" if shop.spare_room else "otherwise")
    facts = (
        before.model_copy(update={"id": "gap-before", "until": boxed}),
        _fact("gap", gap=needs.gap).model_copy(update={"since": boxed}),
        _fact("door", door=needs.door),
        _fact("lorry", days=days),
        _fact("room").model_copy(update={"id": "room-before", "until": filled}),
        room.model_copy(update={"since": filled}),
        _fact("socket", amps=needs.amps),
        _fact("goods", goods=shop.goods, buyer=truth.buyer),
        _fact("history", FAULTS[shop.spell.fault].shape),
    )
    return Person(
        name=shop.manager,
        role=f"manager of the {shop.name} shop",
        facts=facts,
        reply_minutes=20,
        patience=4,
        at_once=3,
        **words["manager"],
    )


def _fact(id: str, line: str = "line", **blanks: object) -> Fact:
    return TEXTS.fact(id, blanks, table="people", wording=line)
