"""The rubric that every topic adds to, and how trips are named in its evidence."""

from collections.abc import Callable, Iterable

from tiltyard.catalog.truck_fleet.truth import TEXTS, Load
from tiltyard.catalog.truck_fleet.world import Depot
from tiltyard.catalog.truck_fleet.yard import Trip
from tiltyard.jobs import Outcome, Rubric, listing

rubric: Rubric[Depot] = Rubric()


def by_week(weeks: Iterable[int]) -> dict[str, int]:
    return {f"week-{week + 1}": week for week in weeks}


def none_that(job: Depot, wrong: Callable[[Trip], bool], expected: str) -> Outcome:
    found = [
        f"{trip.load.order} ({trip.run.truck}, {job.truth.spell(trip.run.day)})"
        for trip in job.yard.trips
        if wrong(trip)
    ]
    return not found, f"{expected} " + (f"Against that: {listing(found)}." if found else "It held.")


def none_with(job: Depot, fault: str, expected: str) -> Outcome:
    return none_that(job, lambda trip: fault in trip.faults, expected)


def arrived(job: Depot, load: Load) -> Outcome:
    trip = next((trip for trip in job.yard.trips if trip.load == load), None)
    days = listing(dict.fromkeys(map(job.truth.spell, (load.first, load.last))), "or")
    result = TEXTS.table("lines")["results"][trip.result] if trip else "not on the sheet"
    expected = f"{load.order}, {load.kg} kg for {load.customer}, was due on {days}."
    return bool(trip and trip.delivered), f"{expected} Result: {result}."
