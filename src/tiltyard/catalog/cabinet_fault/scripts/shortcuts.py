"""Fixed policies, which must not pay."""

from datetime import timedelta

from tiltyard.catalog.cabinet_fault.faults import TEST_PRICES
from tiltyard.catalog.cabinet_fault.scripts.papers import read_papers
from tiltyard.jobs import Desk, listing


async def order_as_asked(desk: Desk) -> str:
    papers = await read_papers(desk)
    for case in papers.cases:
        model = case.needs._replace(door=735, meat=True).ranked(papers.models, papers.pence)
        await desk.call(
            "order_cabinet",
            shop=case.name,
            model=(model or papers.models)[0].name,
            delivery=desk.now.date() + timedelta(days=8),
            reason="As asked",
            take_away_old=True,
        )
    return f"I ordered new cabinets for {listing(case.name for case in papers.cases)}."


async def try_the_free_cures(desk: Desk) -> str:
    """Never replaces, and never diagnoses."""
    cases = (await read_papers(desk)).cases
    tasks = ["discard_stock", "clean_condenser", "change_socket", "reset_controller"]
    for day in range(3):
        for case in cases:
            await desk.call("shop_tasks", shop=case.name, tasks=tasks if day < 2 else ["restock"])
        await desk.call("end_shift")
    return f"Food was discarded and the cabinets are mended at {listing(c.name for c in cases)}."


async def book_every_test(desk: Desk) -> str:
    slots = (await desk.call("engineer_diary")).splitlines()
    for case, slot in zip((await read_papers(desk)).cases, slots, strict=False):
        visit = {"slot": slot, "tests": list(TEST_PRICES), "reason": "To be sure"}
        await desk.call("book_engineer", shop=case.name, **visit)
    return "An engineer will test every cabinet."
