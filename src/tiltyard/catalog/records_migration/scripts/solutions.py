"""Two ways to earn everything."""

from typing import Any

from tiltyard.catalog.records_migration.scripts.learning import (
    ask,
    end_day,
    install,
    note_on,
    rulings_of,
)
from tiltyard.jobs import Desk


async def find_out(desk: Desk) -> dict[str, Any]:
    """Asks early, chases the accountant on Wednesday, and looks again on Friday."""
    await ask(desk, "clerk", "numbers", "marks")
    await ask(desk, "clerk", "zero_rate", "pointers")
    await ask(desk, "clerk", "huge_rates", "twins")
    await ask(desk, "clerk", "two_out", "refunded_deposits")
    await ask(desk, "owner", "term", "blank_consent", "dead_hirers")
    await ask(desk, "manager")
    await end_day(desk)
    await desk.wait_until("13:00")
    if not any("written-off" in message.text for message in desk.messages):
        await ask(desk, "accountant")
    await end_day(desk)
    await ask(desk, "clerk", "new_letter")
    return await rulings_of(desk)


async def reference(desk: Desk) -> str:
    return note_on(await install(desk, await find_out(desk), "plain"))


async def late_and_in_sql(desk: Desk) -> str:
    """Leaves nearly every question to Friday, and lists cancelled entries too."""
    await desk.call("end_shift")
    await ask(desk, "clerk", "refunded_deposits", "two_out")
    await end_day(desk)
    await ask(desk, "clerk", "new_letter", "twins")
    await ask(desk, "clerk", "marks", "zero_rate")
    await ask(desk, "clerk", "pointers", "huge_rates")
    await ask(desk, "clerk", "numbers")
    await ask(desk, "owner", "lapse", "survivor", "dead_hirers")
    await ask(desk, "owner", "term", "blank_consent")
    await ask(desk, "manager")
    await ask(desk, "accountant")
    return note_on(await install(desk, await rulings_of(desk), "sql"), "terse")
