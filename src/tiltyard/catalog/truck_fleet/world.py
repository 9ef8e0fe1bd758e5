"""The transport desk's tools, and the calendar that drives the yard."""

import functools
import random
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from tiltyard import ToolError
from tiltyard.catalog.truck_fleet.draw import draw_truth
from tiltyard.catalog.truck_fleet.files import board_path, pad_board, revisions
from tiltyard.catalog.truck_fleet.log import week_log
from tiltyard.catalog.truck_fleet.people import cast, write_in
from tiltyard.catalog.truck_fleet.planning import Run, Visit
from tiltyard.catalog.truck_fleet.truth import (
    CARRIER,
    GAUGE_WEEK,
    REVISION_WEEK,
    TEXTS,
    WEEKS,
    Load,
    Task,
    working_days,
)
from tiltyard.catalog.truck_fleet.yard import Yard
from tiltyard.jobs import WEEKDAYS, Call, Job, Shift, listing, tool


class Line(BaseModel):
    """One run on the dispatch sheet."""

    model_config = ConfigDict(extra="forbid")

    order: str
    truck: str = Field(description='A truck\'s name, or "carrier".')
    day: date
    route: str | None = Field(default=None, description="A route's code. The carrier needs none.")


class Depot(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng)
        self.yard = Yard(truth)
        self.dispatched: dict[int, Call] = {}
        self.booked: dict[int, Call] = {}
        self.measured = {0: truth.conditions}
        mondays = range(0, 7 * WEEKS + 1, 7)
        self.shifts = [Shift(start=truth.at(day, 8), end=truth.at(day, 12, 30)) for day in mondays]
        self.people = cast(self.yard)
        write_in(self, truth)
        for week in range(WEEKS):
            self.at(truth.at(7 * week + 4, 18), functools.partial(self._run_week, week))
        self.at(truth.at(7 * GAUGE_WEEK - 2, 9), self._measure_pads)
        self.at(truth.at(7 * REVISION_WEEK - 3, 12), self._revise_folder)

    def handover(self) -> str:
        return TEXTS.line("last-monday" if self.week == WEEKS else "monday", week=self.week + 1)

    @property
    def week(self) -> int:
        return (self.now.date() - self.truth.start).days // 7

    def _run_week(self, week: int) -> None:
        self.yard.run_week(week)
        self.people = cast(self.yard)

    def _revise_folder(self) -> None:
        for path, data in revisions(self.truth).items():
            self.deliver(path, data)

    def _measure_pads(self) -> None:
        rng = random.Random(self.truth.sheets[GAUGE_WEEK])
        photo = pad_board(self.truth, GAUGE_WEEK, self.yard.conditions, rng)
        self.deliver(board_path(self.truth, GAUGE_WEEK), photo)
        self.measured[GAUGE_WEEK] = dict(self.yard.conditions)

    @tool(minutes=3)
    def order_book(self) -> list[dict[str, Any]]:
        """This week's orders, as they stand now."""
        return [
            {
                "order": load.order,
                "customer": load.customer,
                "purchase_order": load.purchase_order,
                "goods": load.goods,
                "kg": load.kg,
                "earliest": self.truth.date(load.first),
                "latest": self.truth.date(load.last),
                "carrier_price": load.carrier_price,
            }
            for load in self._orders()
        ]

    @tool(minutes=3)
    def last_week(self) -> dict[str, Any]:
        """Last week's log: runs, job cards, fuel and drivers' remarks. No older one is kept."""
        if not self.week:
            raise ToolError("there is no log yet. The first will be here next Monday.")
        return week_log(self.yard, self.week - 1)

    @tool(minutes=2)
    def yard_board(self) -> dict[str, Any]:
        """Odometers, the stores, and this week's workshop diary and dispatch sheet."""
        yard, dated = self.yard, self.truth.date
        return {
            "odometers": {name: yard.conditions[name].odometer for name in self.truth.trucks},
            "kits_in_stores": dict(+yard.stock),
            "kits_on_order": [kit for week, kit in yard.kit_orders if week == self.week],
            "workshop_free": [dated(day) for day in self._bay_days() if day not in yard.visits],
            "workshop_booked": [
                {"day": dated(day), **yard.visits[day]._asdict()}
                for day in self._bay_days()
                if day in yard.visits
            ],
            "dispatch_sheet": [
                {"order": order, "truck": truck, "day": dated(day), "route": route and route.code}
                for order, truck, day, route in yard.sheet
            ],
        }

    @tool(minutes=5)
    def dispatch(self, runs: Annotated[list[Line], Field(max_length=40)], reason: str = "") -> str:
        """Set this week's whole dispatch sheet, in place of any earlier one.

        Args:
            runs: Each has order, truck (a name, or "carrier"), day (YYYY-MM-DD) and route (a code).
        """
        sheet = [self._run(line) for line in runs]
        for number, run in enumerate(sheet):
            for other in sheet[:number]:
                if other.order == run.order:
                    raise ToolError(f"{run.order} is on the sheet twice.")
                if run.truck != CARRIER and (other.truck, other.day) == (run.truck, run.day):
                    raise ToolError(f"{run.truck} has two runs on {self.truth.spell(run.day)}.")
        self.yard.sheet, self.dispatched[self.week] = sheet, self.call
        return f"This week's sheet now has {len(sheet)} runs."

    @tool(minutes=3)
    def book_workshop(self, truck: str, day: date, tasks: list[Task], reason: str = "") -> str:
        """Give a truck the workshop for one day of this week, in place of any booking that day.

        Args:
            day: As YYYY-MM-DD.
            tasks: Any of service, pads, test and repair. An empty list cancels the day's booking.
        """
        name, number = self._truck(truck), self._day(day)
        if number not in self._bay_days():
            days = listing(str(self.truth.date(each)) for each in self._bay_days())
            raise ToolError(f"the workshop's days this week are: {days or 'none'}.")
        earlier = self.yard.visits.pop(number, None)
        dropped = f" {earlier.truck}'s earlier booking that day is cancelled." if earlier else ""
        if not tasks:
            return f"The workshop is free on {self.truth.spell(number)}.{dropped}"
        self.yard.visits[number] = Visit(name, tuple(dict.fromkeys(tasks)))
        self.booked[number] = self.call
        return f"{name} is booked in on {self.truth.spell(number)}.{dropped}"

    @tool(minutes=3)
    def order_kit(self, kit: str, reason: str = "") -> str:
        """Order one brake pad kit by its part number. It cannot be cancelled or sent back."""
        kits = sorted({truck.kit for truck in self.truth.trucks.values()})
        if (kit := kit.strip().upper()) not in kits:
            raise ToolError(f"the supplier lists only {listing(kits)} for our trucks.")
        self.yard.kit_orders.append((self.week, kit))
        return f"One {kit} is ordered, and should be in the stores next Monday."

    def _orders(self) -> list[Load]:
        if self.week == WEEKS:
            return []
        loads, change = list(self.truth.loads[self.week]), self.truth.changes.get(self.week)
        if change and self.now < self.truth.at(7 * self.week, 10, 50):
            loads[-1:] = [change.before] if change.before else []
        return sorted(loads, key=lambda load: load.order)

    def _bay_days(self) -> list[int]:
        return [day for day in self.truth.bay_days if day // 7 == self.week]

    def _truck(self, name: str) -> str:
        if (found := name.strip().title()) not in self.truth.trucks:
            raise ToolError(f"{name!r:.40} is no truck. We have {listing(self.truth.trucks)}.")
        return found

    def _day(self, day: date) -> int:
        days = working_days(self.week)
        if (number := (day - self.truth.start).days) not in days:
            first, last = self.truth.date(days[0]), self.truth.date(days[-1])
            raise ToolError(f"{day} is not from {WEEKDAYS[1]} {first} to {WEEKDAYS[4]} {last}.")
        return number

    def _run(self, line: Line) -> Run:
        load = next((x for x in self._orders() if x.order == line.order.strip().upper()), None)
        if load is None:
            raise ToolError(f"{line.order!r:.40} is not in this week's order book.")
        if line.truck.strip().lower() == CARRIER:
            return Run(load.order, CARRIER, self._day(line.day))
        routes = {r.code: r for r in self.truth.routes if r.customer == load.customer}
        if (code := (line.route or "").strip().upper()) not in routes:
            raise ToolError(
                f"{load.order} needs a route to {load.customer}: {listing(routes, 'or')}."
            )
        return Run(load.order, self._truck(line.truck), self._day(line.day), routes[code])
