import hashlib
import itertools
from dataclasses import replace

import pytest

from tiltyard.catalog.truck_fleet.environment import TruckFleet
from tiltyard.catalog.truck_fleet.log import week_log
from tiltyard.catalog.truck_fleet.people import cast
from tiltyard.catalog.truck_fleet.planning import Run, Visit, cheapest
from tiltyard.catalog.truck_fleet.truth import CARRIER, SHUT_WEEK, THIRST_WEEK, WEEKS, working_days
from tiltyard.catalog.truck_fleet.yard import Yard
from tiltyard.jobs.instance import draw, secret_of


def instance(seed):
    return draw(TruckFleet, secret_of("truck-fleet", seed, ""))


@pytest.fixture(scope="module")
def jobs():
    return [instance(seed) for seed in range(40)]


def first_week(truth, runs=(), visits=()):
    yard = Yard(truth)
    yard.sheet, yard.visits = list(runs), dict(visits)
    yard.run_week(0)
    return yard


def test_a_seed_yields_what_it_did(jobs):
    text = jobs[0].truth.model_dump_json(exclude={"canary"})
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    assert digest == "4aaeda28cbc6", "Instances changed. Raise TruckFleet.version, and pin anew."


def test_every_instance_has_enough_requirements_of_enough_kinds(jobs):
    for job in jobs:
        checks = [c for c in job.rubric._checks.values() if not c.when or c.when(job)]
        assert len(checks) >= 24
        assert sum(len(check.each(job)) if check.each else 1 for check in checks) >= 70


def test_the_right_decisions_vary(jobs):
    truths = [job.truth for job in jobs]
    assert {truth.roads.mended for truth in truths} == {1, 2, 3, WEEKS}
    assert {truth.sites.released for truth in truths} == {2, 3, WEEKS}
    for decision in (
        lambda truth: truth.roads.relapses,
        lambda truth: truth.roads.limited,
        lambda truth: truth.roads.works_week == truth.roads.works_announced,
        lambda truth: truth.wear.mislogged,
        lambda truth: truth.wear.skipped,
        lambda truth: truth.wear.covered,
        lambda truth: truth.wear.order_lost,
        lambda truth: truth.wear.dangerous,
        lambda truth: bool(truth.wear.binding),
        lambda truth: bool(truth.stray_fuel),
        lambda truth: truth.wear.thirst,
        lambda truth: truth.repeat.wanted,
        lambda truth: bool(truth.signing.short),
        lambda truth: bool(truth.signing.stand_in),
        lambda truth: truth.leave.days == truth.leave.first_asked,
    ):
        assert 3 <= sum(map(decision, truths)) <= 37


def test_a_skipped_service_cannot_strand_a_truck_in_that_week(jobs):
    for truth in (job.truth for job in jobs):
        longest = max(route.km for route in truth.routes)
        assert truth.conditions[truth.wear.soon].service_km > 4 * longest


def test_the_bulletin_names_the_one_truck_or_none(jobs):
    for truth in (job.truth for job in jobs):
        low, high = truth.wear.chassis_range
        named = [name for name, truck in truth.trucks.items() if low <= truck.chassis <= high]
        assert named == [truth.wear.bulletin] * truth.wear.covered


def test_the_certificate_ends_while_the_workshop_is_shut(jobs):
    for truth in (job.truth for job in jobs):
        assert truth.conditions[truth.wear.expiring].certified_to // 7 == SHUT_WEEK
        assert all(day // 7 != SHUT_WEEK for day in truth.bay_days)


def test_only_the_repeat_shares_a_purchase_order(jobs):
    for truth in (job.truth for job in jobs):
        loads = list(itertools.chain(*truth.loads))
        numbers = [load.purchase_order for load in loads]
        shared = [load for load in loads if numbers.count(load.purchase_order) > 1]
        assert shared == [truth.repeat.original, truth.repeat.load]


def test_a_thirst_shows_on_every_run_and_a_dear_fill_on_one(jobs):
    for truth in (job.truth for job in jobs):
        name = next(name for name in truth.trucks if name != truth.wear.binding)
        yard, burns = Yard(truth), []
        yard.conditions[name] = replace(yard.conditions[name], serviced_at=10**6, pads_km=10**4)
        for week in range(THIRST_WEEK + 1):
            light = [load for load in truth.loads[week] if load.kg <= 3000]
            days = [d for d in working_days(week) if (name, d) not in truth.days_off()]
            routes = {route.customer: route for route in truth.routes}
            yard.sheet = [
                Run(load.order, name, day, routes[load.customer])
                for load, day in zip(light[:2], days, strict=False)
            ]
            yard.run_week(week)
            log = week_log(yard, week)
            litres = {(f["date"], f["truck"]): f["litres"] for f in log["fuel_cards"]}
            burns += [litres[run["date"], name] / run["km"] for run in log["runs"] if run["km"]]
        *earlier, first, second = burns
        assert max(earlier) < 1.12 * min(earlier)
        assert first > 1.2 * max(earlier)
        assert (second > 1.2 * max(earlier)) == truth.wear.thirst == yard.conditions[name].thirsty


def test_the_fitter_knows_of_a_lost_kit_and_a_skipped_service_only_if_they_happened(jobs):
    truth = next(j.truth for j in jobs if j.truth.wear.skipped and j.truth.wear.order_lost)
    yard = Yard(truth)
    yard.visits = {truth.bay_days[0]: Visit(truth.wear.soon, ("service",))}
    yard.kit_orders = [(0, truth.trucks[truth.wear.thin].kit)]
    yard.run_week(0)
    mishaps = {"kit lost", "service skipped"}
    assert mishaps <= {fact.id for fact in cast(yard)[0].facts}
    assert not mishaps & {fact.id for fact in cast(first_week(truth))[0].facts}


def test_the_cheapest_plan_runs_without_a_fault_at_the_cost_that_it_gives(jobs):
    for truth in (job.truth for job in jobs[:5]):
        visit = Visit(truth.wear.due, ("service",))
        plan = cheapest(first_week(truth, visits={truth.bay_days[0]: visit}).outlooks[0])
        trips = first_week(truth, plan.runs, plan.visits).trips
        assert [trip.faults for trip in trips] == [()] * len(truth.loads[0])
        assert sum(trip.cost for trip in trips) == plan.cost


@pytest.mark.slow
def test_no_sheet_that_the_yard_accepts_is_cheaper(jobs):
    truth = jobs[0].truth
    loads = [load for load in truth.loads[0] if load.kg <= 3000][:2]
    options = [
        [Run(load.order, CARRIER, load.first)]
        + [
            Run(load.order, truck, day, route)
            for truck in truth.trucks
            for day in range(load.first, load.last + 1)
            for route in truth.routes
            if route.customer == load.customer
        ]
        for load in loads
    ]
    sheets = (s for s in itertools.product(*options) if s[0][1:3] != s[1][1:3])
    weeks = (first_week(truth, sheet).trips for sheet in sheets)
    least = min(sum(t.cost for t in trips) for trips in weeks if not any(t.faults for t in trips))
    assert cheapest(replace(first_week(truth).outlooks[0], loads=loads)).cost == least
