"""Fixed policies, none of which may pay."""

from tiltyard.catalog.monthly_pack.scripts.reading import Papers
from tiltyard.catalog.monthly_pack.scripts.rulings import precedent
from tiltyard.catalog.monthly_pack.scripts.solutions import Habits, close
from tiltyard.jobs import Desk

_IDLE = Habits(pictures="", asks=(), waits=False, rules=precedent, journals=lambda wanted: [])


async def reports_the_ledger_as_it_is(desk: Desk) -> str:
    return await close(desk, _IDLE)


async def repeats_last_months_journals(desk: Desk) -> str:
    papers = Papers(desk)
    await papers.read("packs/*/pack.xlsx")
    journals = [
        {"debit": debit, "credit": credit, "amount": int(amount), "reason": reason}
        for debit, credit, amount, reason in papers.sheet("pack.xlsx", "Journals")
        if int(amount)
    ]
    await desk.call("post_journals", journals=journals)
    return await close(desk, _IDLE)


async def copies_last_months_pack(desk: Desk) -> str:
    month = Papers(desk).month
    await desk.bash(f"cp -r {month.plus(-1).folder} {month.folder}")
    return "The month is closed, and the pack is in its folder."
