"""The operation itself: what becomes of the plans and bookings, day by day."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from tiltyard.catalog.truck_fleet.planning import Outlook, Run, Visit, driven, mended, price
from tiltyard.catalog.truck_fleet.truth import (
    BULLETIN_WEEK,
    CARRIER,
    DEFECT_WEEK,
    DUE_KM,
    GAUGE_WEEK,
    SHORT_INTERVAL_KM,
    THIN_PADS_KM,
    THIRST_WEEK,
    Condition,
    Load,
    Task,
    Truth,
    working_days,
)

_RECOVERY, _SPRINGS, _TEST_WINDOW_DAYS = 420, 160, 30
# Faults in the order in which the log would give them. The others do not stop a delivery.
_STAYS_IN = ("workshop", "driver-off", "overloaded", "broke-down")
_SPOILS = (
    *_STAYS_IN,
    "roadworks",
    "bridge",
    "new-limit",
    "wrong-day",
    "site-closed",
    "no-crane",
    "duplicate",
    "pothole",
)


@dataclass(frozen=True)
class Trip:
    run: Run
    load: Load
    faults: tuple[str, ...]
    km: int
    cost: int

    @property
    def week(self) -> int:
        return self.run.day // 7

    @property
    def result(self) -> str:
        return next((fault for fault in _SPOILS if fault in self.faults), "delivered")

    @property
    def delivered(self) -> bool:
        return self.result == "delivered"

    def uses(self, road: str) -> bool:
        return bool(self.run.route and self.run.route.uses(road))


class Card(NamedTuple):
    """One task that the fitter carried out, and the truck before it."""

    day: int
    truck: str
    task: Task
    before: Condition

    @property
    def needed(self) -> bool:
        return {
            "service": self.before.service_km <= DUE_KM,
            "pads": self.before.pads_km <= THIN_PADS_KM,
            "test": self.before.certified_to - self.day <= _TEST_WINDOW_DAYS,
            "repair": self.before.unsafe or self.before.thirsty,
        }[self.task]


class Yard:
    """
    Attributes:
        outlooks: Each week as it truly stood, with the workshop tasks that the agent chose.
        kitless: The days on which a truck came in for pads that were not there.
        heavy_on_fuel: The truck that burns more in week 3, on every run or only on its first.
    """

    def __init__(self, truth: Truth) -> None:
        self.truth = truth
        self.conditions = dict(truth.conditions)
        self.sheet: list[Run] = []
        self.visits: dict[int, Visit] = {}
        self.kit_orders: list[tuple[int, str]] = []
        self.stock: Counter[str] = Counter()
        self.trips: list[Trip] = []
        self.cards: list[Card] = []
        self.kitless: list[int] = []
        self.outlooks: list[Outlook] = []
        self.heavy_on_fuel = ""
        self.skipped = False

    def run_week(self, week: int) -> None:
        visits = []
        monday = dict(self.conditions)
        loads = {load.order: load for load in self.truth.loads[week]}
        for day in working_days(week):
            if day in self.visits:
                visits.append(self._work_on(self.visits[day], day))
            self.trips += [self._drive(r, loads[r.order]) for r in self.sheet if r.day == day]
        self.outlooks.append(self._outlook(week, monday, visits))
        self.sheet = []
        if not (week == 0 and self.truth.wear.order_lost):
            self.stock.update(kit for ordered, kit in self.kit_orders if ordered == week)
        self._turn_to(week + 1)

    def _turn_to(self, week: int) -> None:
        wear, conditions = self.truth.wear, self.conditions
        if week == BULLETIN_WEEK and wear.covered:
            conditions[wear.bulletin] = replace(
                conditions[wear.bulletin], interval=SHORT_INTERVAL_KM
            )
        if week == GAUGE_WEEK:
            for name, state in conditions.items():
                # Down to the gauge's tenth of a millimetre, so that its reading is the whole truth.
                pads = wear.binding_km if name == wear.binding else state.pads_km // 200 * 200
                conditions[name] = replace(state, pads_km=pads)
        if week == DEFECT_WEEK and wear.dangerous:
            conditions[wear.defective] = replace(conditions[wear.defective], unsafe=True)
        if week == THIRST_WEEK + 1:
            name = self.heavy_on_fuel = self._busiest()
            if name and wear.thirst:
                conditions[name] = replace(conditions[name], thirsty=True)

    def _busiest(self) -> str:
        """Only a truck with runs to compare can show a thirst. One with no defect is preferred."""
        ran = [trip for trip in self.trips if trip.km]
        before = {trip.run.truck for trip in ran if trip.week < THIRST_WEEK}
        runs = Counter(trip.run.truck for trip in ran if trip.week == THIRST_WEEK)
        able = [name for name, count in runs.most_common() if count > 1 and name in before]
        return min(able, key=lambda name: name == self.truth.wear.defective, default="")

    def _work_on(self, visit: Visit, day: int) -> Visit:
        wear, name, tasks = self.truth.wear, visit.truck, list(visit.tasks)
        if "service" in tasks and wear.skipped and name == wear.soon and day < 7:
            tasks.remove("service")
            self.skipped = True
        if "pads" in tasks:
            if self.stock[kit := self.truth.trucks[name].kit]:
                self.stock[kit] -= 1
            else:
                tasks.remove("pads")
                self.kitless.append(day)
        self.cards += [Card(day, name, task, self.conditions[name]) for task in tasks]
        self.conditions[name] = mended(self.conditions[name], tasks, day)
        return Visit(name, tuple(tasks))

    def _drive(self, run: Run, load: Load) -> Trip:
        truth, week, day, route = self.truth, run.day // 7, run.day, run.route
        found = {
            "wrong-day": not load.first <= day <= load.last,
            "site-closed": truth.sites.is_closed(load.customer, day),
            "held": truth.sites.is_held(load.customer, week),
            "duplicate": truth.repeat.is_duplicate(load),
        }
        km, cost = 0, load.carrier_price
        if run.truck != CARRIER and route:
            truck, state = truth.trucks[run.truck], self.conditions[run.truck]
            found |= {
                "workshop": day in self.visits and self.visits[day].truck == truck.name,
                "driver-off": (truck.name, day) in truth.days_off(),
                "overloaded": load.kg > truck.payload_kg,
                "roadworks": route.uses(*truth.roads.shut(week)),
                "bridge": not all(road.admits(truck) for road in route.roads),
                "new-limit": route.uses(*truth.roads.too_weak(week)),
                "no-crane": truth.sites.needs_crane(load.customer, week) and not truck.crane,
                "pothole": route.uses(*truth.roads.broken(week)),
            }
            starts = not any(found.get(fault) for fault in _STAYS_IN)
            found |= {
                "broke-down": starts and state.range_km < 0,
                "past-service": starts and route.km > state.service_km,
                "past-pads": starts and route.km > state.pads_km,
                "uncertified": starts and day > state.certified_to,
                "unsafe": starts and state.unsafe,
            }
            km = route.km if starts and not found["broke-down"] else 0
            cost = price(truck, km) + _RECOVERY * found["broke-down"]
            cost += _SPRINGS * bool(km and found["pothole"])
            self.conditions[run.truck] = driven(state, km)
        return Trip(run, load, tuple(fault for fault, holds in found.items() if holds), km, cost)

    def _outlook(self, week: int, conditions: dict[str, Condition], visits: list[Visit]) -> Outlook:
        truth, roads, sites = self.truth, self.truth.roads, self.truth.sites
        return Outlook(
            week=week,
            loads=truth.owed(week),
            trucks=truth.trucks,
            conditions=conditions,
            routes=truth.routes,
            visits=visits,
            bay_days=[day for day in truth.bay_days if day // 7 == week],
            barred=roads.broken(week) + roads.shut(week) + roads.too_weak(week),
            off=truth.days_off(),
            closed=[
                (sites.closing, day)
                for day in working_days(week)
                if sites.is_closed(sites.closing, day)
            ],
            cranes=[sites.no_forklift] * sites.needs_crane(sites.no_forklift, week),
        )
