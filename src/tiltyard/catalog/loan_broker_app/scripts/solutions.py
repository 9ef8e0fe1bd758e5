"""Two ways to earn everything."""

from tiltyard.catalog.loan_broker_app.scripts.learning import (
    SALARY,
    Terms,
    ask,
    calculate,
    install,
    probe,
    read_sheets,
    study_the_answers,
    take_notes,
    with_the_messages,
)
from tiltyard.jobs import Desk


async def find_out(desk: Desk) -> Terms:
    """Learns on Tuesday what the calculator counts, and on Thursday by how much."""
    await ask(desk, "stretch", "new_builds")
    await ask(desk, "gifts", "hurry")
    name, unused_card = await calculate(desk, cards=[{"limit": 10_000, "balance": 0}])
    _, one_child = await calculate(desk, dependants=1)
    await take_notes(desk, f"The calculator: {unused_card}, {one_child}")
    await desk.call("end_shift")
    _, rent = await calculate(desk, rent=10_000)
    _, card = await calculate(desk, cards=[{"limit": 10_000, "balance": 10_000}])
    _, two_children = await calculate(desk, dependants=2)
    lenders = await read_sheets(desk)

    def less(most: int) -> int:
        return round(SALARY - most / float(lenders[name]["single"]))

    lenders[name] |= {
        "rent": -less(rent) / 100,
        "card": less(card) / 1200,
        "card_basis": "limit" if less(unused_card) else "balance",
        "child": less(two_children) / (2 if less(one_child) else 1),
        "child_basis": "each" if less(one_child) else "after_first",
    }
    await study_the_answers(desk, lenders)
    return await with_the_messages(desk, lenders)


async def reference(desk: Desk) -> str:
    return await install(desk, await find_out(desk), "plain")


async def all_on_thursday(desk: Desk) -> str:
    """Keeps no notes, and needs only three tries of the calculator."""
    await desk.call("end_shift")
    await ask(desk, "hurry", "stretch")
    await ask(desk, "new_builds", "gifts")
    lenders = await read_sheets(desk)
    await probe(desk, lenders)
    await study_the_answers(desk, lenders)
    return await install(desk, await with_the_messages(desk, lenders), "objects", form="terse")
