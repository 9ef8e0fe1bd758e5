"""The cheapest way to carry a week's loads, found exactly. The rubric and the scripts share it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

from tiltyard.catalog.truck_fleet.truth import (
    CARRIER,
    NEW_PADS_KM,
    Condition,
    Load,
    Route,
    Task,
    Truck,
    working_days,
)

_BAY_BITS = 16  # the bits below stand for loads, and those from here for weekdays in the workshop


class Run(NamedTuple):
    order: str
    truck: str
    day: int
    route: Route | None = None


class Visit(NamedTuple):
    truck: str
    tasks: tuple[Task, ...]


class Plan(NamedTuple):
    cost: int
    runs: tuple[Run, ...] = ()
    visits: tuple[tuple[int, Visit], ...] = ()


@dataclass(frozen=True)
class Outlook:
    """All that bears on one week. `off` pairs trucks with days, and `closed` customers."""

    week: int
    loads: Sequence[Load]
    trucks: Mapping[str, Truck]
    conditions: Mapping[str, Condition]
    routes: Sequence[Route]
    visits: Sequence[Visit]
    bay_days: Sequence[int]
    barred: Collection[str] = ()
    off: Collection[tuple[str, int]] = ()
    closed: Collection[tuple[str, int]] = ()
    cranes: Collection[str] = ()

    def days_for(self, load: Load) -> list[int]:
        days = range(load.first, load.last + 1)
        return [day for day in days if (load.customer, day) not in self.closed]

    def route_for(self, truck: Truck, load: Load) -> Route | None:
        if load.kg > truck.payload_kg or (load.customer in self.cranes and not truck.crane):
            return None
        usable = [
            route
            for route in self.routes
            if route.customer == load.customer
            and not route.uses(*self.barred)
            and all(road.admits(truck) for road in route.roads)
        ]
        return min(usable, key=lambda route: route.km, default=None)


def price(truck: Truck, km: int) -> int:
    return round(km * truck.pence_a_km / 100)


def driven(condition: Condition, km: int) -> Condition:
    return replace(condition, odometer=condition.odometer + km, pads_km=condition.pads_km - km)


def mended(condition: Condition, tasks: Sequence[Task], day: int) -> Condition:
    return replace(
        condition,
        serviced_at=condition.odometer if "service" in tasks else condition.serviced_at,
        pads_km=NEW_PADS_KM if "pads" in tasks else condition.pads_km,
        certified_to=day + 365 if "test" in tasks else condition.certified_to,
        unsafe=condition.unsafe and "repair" not in tasks,
        thirsty=condition.thirsty and "repair" not in tasks,
    )


def cheapest(outlook: Outlook) -> Plan:
    """Trucks share only the loads and the workshop, so their weeks are joined over those."""
    visiting = [visit.truck for visit in outlook.visits]
    best = {0: Plan(0)}
    for name in sorted(outlook.trucks, key=lambda name: name not in visiting):
        weeks = _weeks(outlook, outlook.trucks[name])
        kept = -1 if name in visiting else (1 << _BAY_BITS) - 1
        joined: dict[int, Plan] = {}
        for taken, plan in best.items():
            for more, week in weeks.items():
                if not taken & more:
                    both, cost = (taken | more) & kept, plan.cost + week.cost
                    if both not in joined or cost < joined[both].cost:
                        joined[both] = Plan(cost, plan.runs + week.runs, plan.visits + week.visits)
        best = joined

    def left(taken: int) -> list[Load]:
        return [load for n, load in enumerate(outlook.loads) if not taken >> n & 1]

    costs = {t: best[t].cost + sum(load.carrier_price for load in left(t)) for t in best}
    taken = min(costs, key=costs.__getitem__)
    hired = (Run(load.order, CARRIER, outlook.days_for(load)[0]) for load in left(taken))
    return Plan(costs[taken], (*best[taken].runs, *hired), best[taken].visits)


def _weeks(outlook: Outlook, truck: Truck) -> dict[int, Plan]:
    """For each set of loads and workshop days that this truck could take, a way to do so."""
    days = working_days(outlook.week)
    offers = [
        (1 << n, load, route, outlook.days_for(load))
        for n, load in enumerate(outlook.loads)
        if (route := outlook.route_for(truck, load))
    ]

    def onward(day: int, state: Condition, taken: int, plan: Plan) -> Iterator[tuple[int, Plan]]:
        if day not in days:
            yield taken, plan
        elif visit := dict(plan.visits).get(day):
            yield from onward(day + 1, mended(state, visit.tasks, day), taken, plan)
        else:
            yield from onward(day + 1, state, taken, plan)
            if state.unsafe or day > state.certified_to or (truck.name, day) in outlook.off:
                return
            for bit, load, route, open_days in offers:
                if day in open_days and not taken & bit and route.km <= state.range_km:
                    run = Run(load.order, truck.name, day, route)
                    longer = Plan(
                        plan.cost + price(truck, route.km), (*plan.runs, run), plan.visits
                    )
                    yield from onward(day + 1, driven(state, route.km), taken | bit, longer)

    visits = [visit for visit in outlook.visits if visit.truck == truck.name]
    weeks: dict[int, Plan] = {}
    for chosen in permutations(outlook.bay_days, len(visits)):
        bits = sum(1 << _BAY_BITS + day % 7 for day in chosen)
        booked = Plan(0, (), tuple(zip(chosen, visits, strict=True)))
        weeks.update(onward(days[0], outlook.conditions[truck.name], bits, booked))
    return weeks
