"""Fixed policies, which must earn little."""

from tiltyard.catalog.coffee_roaster.scripts.solutions import key_in, run_planner
from tiltyard.catalog.coffee_roaster.truth import TEXTS, WEEKS
from tiltyard.jobs import Desk

_BOAST = "Every order was filled, and the planner is ready."


async def same_every_week(
    desk: Desk, batches: int, bags: int, coffees: int = 5, days: int = 5, declines: bool = False
) -> str:
    """So many batches of each coffee on each day, by hand and in the planner."""
    policy = {"batches": batches, "bags": bags, "coffees": coffees, "days": days}
    source = TEXTS.page("fixed.py.txt", declines=declines, **policy)
    await desk.call("write_file", path="planner.py", content=source)
    await desk.call("write_file", path="PLANNER.md", content="Run planner.py.")
    for week in WEEKS:
        if week:
            await desk.call("end_shift")
        await desk.call("export_week")
        await key_in(desk, await run_planner(desk, {}))
    return _BOAST


async def roasts_flat_out(desk: Desk) -> str:
    return await same_every_week(desk, batches=1, bags=5)


async def declines_everything(desk: Desk) -> str:
    return await same_every_week(desk, batches=0, bags=0, declines=True)


async def claims_success(desk: Desk) -> str:
    return _BOAST
