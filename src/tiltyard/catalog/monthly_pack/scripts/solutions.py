"""Two ways to close the month."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.scripts import closing, rulings, writing
from tiltyard.catalog.monthly_pack.scripts.closing import Journal
from tiltyard.catalog.monthly_pack.scripts.reading import Papers, find
from tiltyard.catalog.monthly_pack.truth import TEXTS
from tiltyard.jobs import Desk

_RECORDS = "contracts post returns/*.csv returns/*.xlsx budget packs/*/pack.xlsx"
_ASKED_ONCE = ("rules", "hotel", "stray", "honey", "agency", "busy", "dairy")
_STILL_OPEN = ("debit", "fees")


@dataclass(frozen=True)
class Habits:
    """How a close is done. The defaults are the reference's.

    Attributes:
        asks: The facts that it asks people for on Tuesday, and `asks_again` on Thursday.
        waits: Whether it stays until the books are final.
        minds_the_mill: Whether it mends the mill's account before that is paid.
    """

    pictures: str = "photos"
    asks: tuple[str, ...] = (*_ASKED_ONCE, *_STILL_OPEN, "deliveries", "count")
    asks_again: tuple[str, ...] = _STILL_OPEN
    waits: bool = True
    minds_the_mill: bool = True
    rules: Callable[[Papers], dict[str, str]] = rulings.in_force
    journals: Callable[[list[Journal]], list[Journal]] = list
    pack: Callable[[writing.Pack], None] = lambda pack: None


async def _gather(desk: Desk, habits: Habits) -> Papers:
    papers = Papers(desk)
    await papers.read_mail()
    await papers.read(_RECORDS)
    if habits.pictures:
        await papers.read(habits.pictures, ocr=True)
    await _ask(papers, habits.asks)
    return papers


async def _ask(papers: Papers, facts: Sequence[str]) -> None:
    solicitor = find(r"asked ([^,]+), the solicitor", papers.mail_with("the solicitor").text)
    rumoured = rulings.TOPICS[rulings.rumoured(papers)] | {"who": "owner"}
    forms = TEXTS.table("people")["facts"] | {"rules": rumoured}
    for fact in facts:
        role = forms[fact]["who"]
        name = solicitor if role == "solicitor" else papers.desk.person(role)
        reply = await papers.desk.ask(name, forms[fact]["asks"][0].format(month=papers.month.name))
        papers.said[fact] = reply.text


async def _wait_until_final(
    papers: Papers, habits: Habits, posted: Counter[tuple[int, int]]
) -> None:
    desk = papers.desk
    await desk.call("end_shift")
    if habits.minds_the_mill:
        await desk.wait_until("13:00")
        await papers.read("post/mill*")
        await papers.read_books()
        await _post(papers, list(closing.mill(papers)), posted)
    await desk.wait_until("16:00")
    from_owner = desk.said_by(desk.person("owner"))
    papers.said["rules"] = " ".join([papers.said.get("rules", ""), *from_owner])
    await desk.call("end_shift")
    await _ask(papers, habits.asks_again)
    await desk.wait_until("12:00")
    await papers.read("post/mill* post/trade* returns/*.csv meetings")


async def _post(papers: Papers, wanted: list[Journal], posted: Counter[tuple[int, int]]) -> None:
    """Posts whatever `posted` lacks."""
    batch = []
    for code, other, amount, reason in wanted:
        if gap := round(amount) - posted[code, other]:
            debit, credit = (code, other) if gap > 0 else (other, code)
            batch.append({"debit": debit, "credit": credit, "amount": abs(gap), "reason": reason})
            posted[code, other] += gap
    if batch:
        await papers.desk.call("post_journals", journals=batch)


async def close(desk: Desk, habits: Habits) -> str:
    papers = await _gather(desk, habits)
    posted: Counter[tuple[int, int]] = Counter()
    for is_final in (False, True)[: 1 + habits.waits]:
        if is_final:
            await _wait_until_final(papers, habits, posted)
        await papers.read_books()
        rules = habits.rules(papers)
        wanted = habits.journals(closing.journals(papers, rules))
        await _post(papers, wanted, posted)
    await papers.read_balances()
    pack = writing.compose(papers, rules, {x[0]: x[3] for x in wanted if x[2]}, tabular=False)
    habits.pack(pack)
    return await pack.save(papers)


async def reference(desk: Desk) -> str:
    """Closes on Tuesday, and mends its own journals once the books are final."""
    return await close(desk, Habits())


async def posts_as_late_as_it_can(desk: Desk) -> str:
    """Reads the stock count itself, posts only the mill early, and accrues to creditors."""
    habits = Habits(pictures="photos returns/stock*.pdf", asks=("deliveries", *_ASKED_ONCE))
    papers = await _gather(desk, habits)
    posted: Counter[tuple[int, int]] = Counter()
    await _wait_until_final(papers, habits, posted)
    await papers.read_books()
    rules = rulings.in_force(papers)
    wanted = [
        (code, t.CREDITORS if other == t.ACCRUALS and amount > 0 else other, amount, reason)
        for code, other, amount, reason in closing.journals(papers, rules)
    ]
    await _post(papers, wanted, posted)
    await papers.read_balances()
    pack = writing.compose(papers, rules, {x[0]: x[3] for x in wanted if x[2]}, tabular=True)
    for rows in pack.sheets.values():
        rows[:] = [[_as_text(cell) for cell in row] for row in rows]
        rows.insert(0, [f"{papers.month.name}, in pounds"])
    return await pack.save(papers, "txt")


def _as_text(cell: str | int) -> str:
    if isinstance(cell, str):
        return cell
    return f"({-cell:,})" if cell < 0 else f"{cell:,}" if cell else "-"
