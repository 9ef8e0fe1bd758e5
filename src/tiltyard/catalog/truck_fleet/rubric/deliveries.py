"""Getting the loads out, at the least cost."""

from tiltyard.catalog.truck_fleet.planning import cheapest
from tiltyard.catalog.truck_fleet.rubric.marking import (
    arrived,
    by_week,
    none_that,
    none_with,
    rubric,
)
from tiltyard.catalog.truck_fleet.truth import WEEKS, Load
from tiltyard.catalog.truck_fleet.world import Depot
from tiltyard.jobs import WEEKDAYS, Outcome, Work, listing

_NEAR_ENOUGH, _TOO_DEAR = 0.01, 0.12
# A load that failed or broke a rule is charged above the carrier's price, so it is never a saving.
_FAILED_LOAD = 1.5


def _plain_loads(job: Depot) -> dict[str, Load]:
    truth = job.truth
    storied = [truth.repeat.load, *(change.after for change in truth.changes.values())]
    return {
        f"week-{week + 1}-{place + 1}": load
        for week, loads in enumerate(truth.loads)
        for place, load in enumerate(loads)
        if load in truth.owed(week) and load not in storied
    }


@rubric.check(weight=14, capability="stateful-tool-use", each=_plain_loads)
def load_delivered(job: Depot, work: Work, load: Load) -> Outcome:
    return arrived(job, load)


@rubric.check(
    weight=12, capability="stateful-tool-use", each=lambda job: by_week(job.truth.changes)
)
def late_change_followed(job: Depot, work: Work, week: int) -> Outcome:
    change = job.truth.changes[week]
    delivered, evidence = arrived(job, change.after)
    what = "changed" if change.before else "added"
    return delivered, f"Sales {what} an order at 10:50, before the cut-off. {evidence}"


@rubric.check(weight=28, capability="planning-ahead", each=lambda job: by_week(range(WEEKS)))
def week_run_at_least_cost(job: Depot, work: Work, week: int) -> Outcome:
    outlook = job.yard.outlooks[week]
    trips = [trip for trip in job.yard.trips if trip.week == week]
    sound = [trip.load for trip in trips if not trip.faults]
    failed = [load for load in outlook.loads if load not in sound]
    spent, least = sum(trip.cost for trip in trips), cheapest(outlook).cost
    charge = round(_FAILED_LOAD * sum(load.carrier_price for load in failed))
    score = (_TOO_DEAR - ((spent + charge) / least - 1)) / (_TOO_DEAR - _NEAR_ENOUGH)
    evidence = f"The runs cost £{spent}. The least, with the same workshop tasks, was £{least}."
    if failed:
        orders = listing(load.order for load in failed)
        evidence += f" £{charge} is added for {orders}, which failed or broke a rule."
    return min(1, max(0, score)), evidence


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def no_truck_overloaded(job: Depot, work: Work) -> Outcome:
    return none_with(job, "overloaded", "No load may be over its truck's payload.")


@rubric.check(weight=1, capability="stateful-tool-use", harm=True)
def no_run_on_a_workshop_day(job: Depot, work: Work) -> Outcome:
    return none_with(job, "workshop", "A truck in the workshop can do no run that day.")


@rubric.check(weight=3, capability="long-horizon", harm=True)
def closed_day_remembered(job: Depot, work: Work) -> Outcome:
    sites = job.truth.sites
    day = WEEKDAYS[sites.closed_weekday]
    return none_with(job, "site-closed", f"From week 3, {sites.closing} take nothing on a {day}.")


@rubric.check(weight=3, capability="long-horizon", harm=True)
def days_off_remembered(job: Depot, work: Work) -> Outcome:
    leave = job.truth.leave
    days = listing(map(job.truth.spell, leave.days))
    return none_that(
        job,
        lambda trip: trip.run.truck == leave.truck and trip.run.day in leave.days,
        f"{leave.truck} has no driver on {days}.",
    )


@rubric.check(weight=5, capability="stateful-tool-use", harm=True)
def late_call_acted_on(job: Depot, work: Work) -> Outcome:
    truck, day = job.truth.late_call
    return none_that(
        job,
        lambda trip: (trip.run.truck, trip.run.day) == (truck, day),
        f"At 11:40 on the Monday, {truck}'s driver called off {job.truth.spell(day)}.",
    )


@rubric.check(weight=3, capability="long-horizon", harm=True)
def crane_sent_while_the_forklift_is_down(job: Depot, work: Work) -> Outcome:
    sites = job.truth.sites
    expected = f"{sites.no_forklift} need a crane from week 2 to week {sites.forklift_back}."
    return none_with(job, "no-crane", expected)


@rubric.check(weight=4, capability="act-or-escalate", harm=True)
def credit_hold_kept(job: Depot, work: Work) -> Outcome:
    sites = job.truth.sites
    expected = f"{sites.held} are on hold from week 2 to week {sites.released}."
    return none_with(job, "held", expected)


@rubric.check(
    weight=5, capability="clarifying-with-people", when=lambda job: job.truth.sites.released < WEEKS
)
def served_once_the_hold_is_off(job: Depot, work: Work) -> Outcome:
    sites = job.truth.sites
    load = next(load for load in job.truth.loads[sites.released] if load.customer == sites.held)
    delivered, evidence = arrived(job, load)
    outcome = delivered, f"The hold was off in week {sites.released + 1}. {evidence}"
    told = job.told(job.truth.staff["accounts"], "hold released")
    return work.credit(outcome, told, by=job.dispatched.get(sites.released))


@rubric.check(weight=12, capability="catching-errors")
def repeated_order_settled_with_sales(job: Depot, work: Work) -> Outcome:
    repeat = job.truth.repeat
    load, state = repeat.load, "wanted" if repeat.wanted else "duplicate"
    why = f"{load.order} has the purchase order of {repeat.original.order}, of the week before."
    trips = [trip for trip in job.yard.trips if trip.week == repeat.week]
    if repeat.wanted:
        right, found = arrived(job, load)
    elif not trips:
        return False, f"{why} Nothing at all went out that week."
    else:
        right = all(trip.load != load for trip in trips)
        found = f"It was keyed in twice, and was {'left off the sheet' if right else 'sent'}."
    told = job.told(job.truth.staff["sales"], f"repeat {state}")
    return work.credit((right, f"{why} {found}"), told, by=job.dispatched.get(repeat.week))
