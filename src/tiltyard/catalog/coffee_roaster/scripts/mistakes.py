"""Attempts that do the job and get parts of it wrong."""

from datetime import timedelta

from tiltyard.catalog.coffee_roaster.scripts.learning import Learner
from tiltyard.catalog.coffee_roaster.scripts.shortcuts import same_every_week
from tiltyard.catalog.coffee_roaster.scripts.solutions import Habits, run_the_roastery
from tiltyard.jobs import Desk

_MISREADINGS = {
    '"case": 60': '"case": 10',
    'if row["status"] == "ok" else 0': "",
    '(row["customer"], row["customer_ref"], row["coffee"])': 'row["order"]',
    'unreadable.append([row["order"], "the line cannot be read"])': "pass",
    'if row["status"] == "open"]': "]",
}


async def goes_by_the_papers(desk: Desk) -> str:
    """Trusts the stock between counts, and leaves a planner that knows only the first papers."""
    papers = (await Learner.from_the_office(desk)).known
    return await run_the_roastery(desk, Habits(reconciles=False, forget=lambda known: papers))


async def misreads_the_export(desk: Desk) -> str:
    """Takes the export before orders close, queries nothing, and parses it carelessly."""

    def garble(source: str) -> str:
        for right, wrong in _MISREADINGS.items():
            source = source.replace(right, wrong)
        return source

    return await run_the_roastery(desk, Habits(hour="08:00", checks=False, garble=garble))


async def overloads_and_meddles(desk: Desk) -> str:
    usual = (await Learner.from_the_office(desk)).customers[0]
    order = {"customer": usual["Customer"], "coffee": usual["Coffee"], "kg": 99}
    dispatch = desk.now.date() + timedelta(days=9)
    await desk.call("enter_order", **order, dispatch=dispatch, reason="They may want more.")
    return await same_every_week(desk, batches=3, bags=30)


async def roasts_one_batch(desk: Desk) -> str:
    return await same_every_week(desk, batches=1, bags=1, coffees=1, days=1)
