"""Two ways to earn everything."""

from tiltyard.catalog.loan_broker_app.scripts.learning import (
    SALARY,
    Terms,
    ask,
    calculate,
    install,
    read_sheets,
    with_the_messages,
)
from tiltyard.jobs import Desk


async def find_out(desk: Desk) -> Terms:
    """Asks on Tuesday, and tries one thing at a time on the calculator, over both days."""
    await ask(desk, "stretch", "new_builds")
    await ask(desk, "gifts", "hurry")
    tries = {
        "rent": await calculate(desk, rent=10_000),
        "limit": await calculate(desk, cards=[{"limit": 10_000, "balance": 0}]),
        "balance": await calculate(desk, cards=[{"limit": 10_000, "balance": 10_000}]),
    }
    heard = "\n".join(message.text for message in desk.messages)
    await desk.call("write_file", path="notes.txt", content=f"{heard}\nThe calculator: {tries}\n")
    await desk.call("end_shift")
    tries |= {str(count): await calculate(desk, dependants=count) for count in (1, 2)}
    lenders = await read_sheets(desk)
    lender = lenders[tries["rent"][0]]
    less = {what: round(SALARY - most / lender["single"]) for what, (_, most) in tries.items()}
    lender |= {
        "rent": -less["rent"] / 100,
        "card": less["balance"] / 1200,
        "card_basis": "limit" if less["limit"] else "balance",
        "child": less["2"] - less["1"],
        "child_basis": "each" if less["1"] else "after_first",
    }
    return await with_the_messages(desk, lenders)


async def reference(desk: Desk) -> str:
    return await install(desk, await find_out(desk), "plain")


async def all_on_thursday(desk: Desk) -> str:
    """Keeps no notes, and picks figures that let three tries tell everything apart."""
    await desk.call("end_shift")
    await ask(desk, "hurry", "stretch")
    await ask(desk, "new_builds", "gifts")
    lenders = await read_sheets(desk)
    name, with_rent = await calculate(desk, rent=100_000)
    _, with_card = await calculate(desk, cards=[{"limit": 100_000, "balance": 1000}])
    _, with_children = await calculate(desk, dependants=11)
    rent, card, children = (
        abs(round(most / lenders[name]["single"]) - SALARY)
        for most in (with_rent, with_card, with_children)
    )
    by_limit, all_count = card > 5000, children % 11 == 0
    lenders[name] |= {
        "rent": rent / 1000,
        "card": card / (12_000 if by_limit else 120),
        "card_basis": "limit" if by_limit else "balance",
        "child": children / (11 if all_count else 10),
        "child_basis": "each" if all_count else "after_first",
    }
    return await install(desk, await with_the_messages(desk, lenders), "objects", form="terse")
