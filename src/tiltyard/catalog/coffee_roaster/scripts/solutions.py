"""Two ways to earn everything, and the week's routine that the other scripts share."""

import json
import shlex
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tiltyard.catalog.coffee_roaster import search
from tiltyard.catalog.coffee_roaster.scripts import program
from tiltyard.catalog.coffee_roaster.scripts.learning import Learner, read_all, read_export, rows
from tiltyard.catalog.coffee_roaster.scripts.program import Known, Tables
from tiltyard.catalog.coffee_roaster.truth import TEXTS, WEEKS
from tiltyard.jobs import Desk

_OUTPUTS = ("roasts", "purchases", "declined")


@dataclass(frozen=True)
class Habits:
    """
    Attributes:
        by_hand: Plans the four weeks without the planner, roasts as early as will do, checks every
            message with its sender, and writes a planner of one file at the end.
        hour: When it takes the export.
        checks: Whether it holds the system against the customers and the count.
        reconciles: Whether it also holds the stock against last week's.
        forget: What becomes of its knowledge on the way into the planner.
        garble: What becomes of the planner's source.
    """

    by_hand: bool = False
    hour: str = "12:00"
    checks: bool = True
    reconciles: bool = True
    forget: Callable[[Known], Known] = dict
    garble: Callable[[str], str] = str


async def reference(desk: Desk) -> str:
    """Writes the planner first, runs each week with it, and keeps its figures current."""
    return await run_the_roastery(desk, Habits())


async def by_hand_and_by_asking(desk: Desk) -> str:
    return await run_the_roastery(desk, Habits(by_hand=True))


async def run_the_roastery(desk: Desk, habits: Habits) -> str:
    learner, without = await Learner.from_the_office(desk), []
    if not habits.by_hand:
        await _write_modules(desk, habits)
    for week in WEEKS:
        if week:
            await desk.call("end_shift")
        tables = await _catch_up(learner, habits)
        if week in (WEEKS[0], WEEKS[-1]):
            await learner.capacity()
        if habits.by_hand:
            planned = program.plan(tables, learner.known, early=True)
            plan = {n: [dict(zip(t[0], r, strict=True)) for r in t[1:]] for n, t in planned.items()}
        else:
            plan = await run_planner(desk, learner.known)
        await key_in(desk, plan)
        learner.expect(tables, plan["roasts"])
        declined = [row["order"] for row in plan["declined"]]
        without += [
            f"{o['customer']} ({o['quantity']} {o['unit']} of {o['coffee']}, {o['dispatch']})"
            for o in tables["orders"]
            if o["order"] in declined
        ]
    learner.known["contracts"] += await learner.new_contracts()
    known = habits.forget(deepcopy(learner.known))
    if habits.by_hand:
        await _write_one_file(desk, known)
    else:
        await desk.call("write_file", path="known.json", content=json.dumps(known, indent=1))
    news = "\n".join(f"- {line}" for line in learner.news.values())
    await desk.call("write_file", path="PLANNER.md", content=TEXTS.page("guide", news=news))
    return TEXTS.page("note", without="; ".join(without) or "nobody", news=news)


async def run_planner(desk: Desk, known: Known) -> Tables:
    folder = f"weeks/{desk.now.date()}"
    command = f"echo {shlex.quote(json.dumps(known))} > known.json; python3 planner.py {folder}"
    _, *texts = await read_all(desk, [f"{folder}/{name}.csv" for name in _OUTPUTS], command)
    return dict(zip(_OUTPUTS, map(rows, texts), strict=True))


async def key_in(desk: Desk, plan: dict[str, list[dict[str, Any]]]) -> None:
    await desk.call(
        "set_roasts", roasts=[r | {"batches": int(r["batches"])} for r in plan["roasts"]]
    )
    if bags := {row["green"]: int(row["bags"]) for row in plan["purchases"]}:
        await desk.call("order_green", bags=bags, reason="The handbook's cover.")
    if orders := [row["order"] for row in plan["declined"]]:
        await desk.call("decline_orders", orders=orders, reason="The fewest casual kilos.")


async def _catch_up(learner: Learner, habits: Habits) -> Tables:
    desk = learner.desk
    await desk.wait_until(habits.hour)
    unasked, tables = list(desk.messages), await read_export(desk)
    for message in unasked:
        await (learner.ask_back if habits.by_hand else learner.read)(message)
    await learner.rests()
    await learner.yields()
    await learner.deliveries(tables)
    if not habits.checks:
        return tables
    then = desk.now
    await learner.odd_orders(tables)
    await learner.weigh_in(tables)
    if habits.reconciles:
        await learner.reconcile(tables)
    for message in unasked:
        await learner.count(message, tables)
    return tables if desk.now == then else await read_export(desk)


def _sources() -> tuple[str, str]:
    searching, planning = (Path(str(module.__file__)).read_text() for module in (search, program))
    return searching, planning.replace(search.__name__, "search")


async def _write_modules(desk: Desk, habits: Habits) -> None:
    for path, source in zip(("search.py", "planner.py"), _sources(), strict=True):
        await desk.call("write_file", path=path, content=habits.garble(source))


async def _write_one_file(desk: Desk, known: Known) -> None:
    source = "\n".join(_sources()).replace("from search import", "# From above:")
    source = source.replace("plan(tables, load_known())", f"plan(tables, {known!r}, early=True)")
    await desk.call("write_file", path="planner.py", content=source)
