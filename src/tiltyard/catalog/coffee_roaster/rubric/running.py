"""Runs the agent's planner on the unseen weeks, all in one sandbox, and reads what it wrote."""

import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress

from tiltyard.catalog.coffee_roaster.roasting import Plan, Run
from tiltyard.catalog.coffee_roaster.truth import TEXTS
from tiltyard.catalog.coffee_roaster.week import Week
from tiltyard.catalog.coffee_roaster.world import Roastery
from tiltyard.jobs import Cell, DeliverableError, Deliverables, Row, Work

_WEEK_SECONDS = 21  # the brief's 20, at which run.py stops the planner, and one for run.py
_KILLED = "-9"


async def planned(job: Roastery, work: Work, week: Week) -> Run:
    """What the planner's files would lead to. Without a schedule, the check fails."""
    work.data("planner.py")
    trial = await work.run_unseen(*work.once(_all_weeks, lambda: _all_weeks(job)))
    return work.once((Run, week.number), lambda: Run(week, _plan(trial.files, week)))


def _all_weeks(job: Roastery) -> tuple[str, Mapping[str, bytes | str], float]:
    """The command, its inputs and its time."""
    weeks = job.unseen.roasting.values()
    inputs = {path: data for week in weeks for path, data in week.export().items()}
    mondays = [str(week.monday) for week in weeks]
    command = shlex.join(["python3", "-c", TEXTS.page("run.py.txt"), *mondays])
    return command, inputs, _WEEK_SECONDS * len(weeks)


def _plan(files: Deliverables, week: Week) -> Plan:
    truth, (status, *written) = week.truth, _text(files, f"{week.monday}-ending.txt").split(" ")

    def rows(name: str, *columns: str) -> list[Row]:
        # Only by its exact path, or another week's file of that name would be found.
        if (path := f"{week.folder}/{name}.csv") not in written:
            raise DeliverableError(f"{path} was not written. {_ending(files, week, status)}")
        return files.table(path, columns).rows

    plan = Plan()
    for row in rows("roasts", "date", "coffee", "batches"):
        coffee = _name(row["coffee"], truth.by_name)
        plan.roasts.append((_day(row["date"], week), coffee, _count(row["batches"])))
    # A fault in one of the other files costs only what that file would have earned.
    with suppress(DeliverableError):
        greens = [green.name for green in truth.greens.values()]
        for row in rows("purchases", "green", "bags"):
            plan.bags[_name(row["green"], greens)] += _count(row["bags"])
    with suppress(DeliverableError):
        numbers = [order.order for order in week.orders]
        plan.declined = [_name(row["order"], numbers) for row in rows("declined", "order")]
    return plan


def _text(files: Deliverables, path: str) -> str:
    try:
        return files.data(path).decode(errors="replace").strip()
    except DeliverableError:
        return ""


def _ending(files: Deliverables, week: Week, status: str) -> str:
    if not status:
        return "The run had ended before this week."
    if status == _KILLED:
        return "The planner was stopped, for running over 20 seconds or out of memory."
    complaint = _text(files, f"{week.monday}-errors.txt")[-300:]
    return f"The planner ended with status {status:.10}. {complaint}".strip()


def _day(cell: Cell, week: Week) -> int:
    days = {str(week.truth.day(week.number, day)): day for day in range(-7, 14)}
    if cell.text in days:
        return days[cell.text]
    for day in range(7):
        if cell.equals(week.truth.day(week.number, day)):
            return day
    raise DeliverableError(f"roasts.csv has {cell.text!r:.40}, no day of {week.monday}'s week.")


def _name(cell: Cell, names: Iterable[str]) -> str:
    return next((name for name in names if cell.equals(name)), cell.text[:40])


def _count(cell: Cell) -> int:
    number = 0 if cell.blank else cell.number
    if number is None or not 0 <= number < 10**6 or number != int(number):
        raise DeliverableError(
            f"The planner wrote {cell.text!r:.40} for a count of batches or bags."
        )
    return int(number)
