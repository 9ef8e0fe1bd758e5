"""Keeping off a road while it is bad, and no longer."""

from tiltyard.catalog.truck_fleet.rubric.marking import by_week, none_that, none_with, rubric
from tiltyard.catalog.truck_fleet.truth import SECOND_POTHOLE_WEEK, WEEKS
from tiltyard.catalog.truck_fleet.world import Depot
from tiltyard.jobs import Outcome, Work


@rubric.check(weight=8, capability="long-horizon", cap=0.6, harm=True)
def reported_road_avoided(job: Depot, work: Work) -> Outcome:
    roads = job.truth.roads
    name = roads.potholed.name
    until = f"until week {roads.mended + 1}" if roads.mended < WEEKS else "all month"
    return none_that(
        job,
        lambda trip: trip.week < roads.mended and trip.uses(name),
        f"{name} was reported as potholed, and stayed so {until}: no run may take it.",
    )


@rubric.check(
    weight=7,
    capability="long-horizon",
    harm=True,
    each=lambda job: by_week(range(SECOND_POTHOLE_WEEK, WEEKS)),
)
def road_known_by_its_landmark_avoided(job: Depot, work: Work, week: int) -> Outcome:
    road = job.truth.roads.second
    return none_that(
        job,
        lambda trip: trip.week == week and trip.uses(road.name),
        f"Week 2's log reports potholes by the {road.landmark}: no run may take {road.name}.",
    )


@rubric.check(
    weight=6, capability="catching-errors", harm=True, when=lambda job: job.truth.roads.relapses
)
def failed_repair_avoided(job: Depot, work: Work) -> Outcome:
    name = job.truth.roads.potholed.name
    return none_that(
        job,
        lambda trip: trip.week == WEEKS - 1 and trip.uses(name),
        f"Week 3's log says that the repair of {name} failed: no run of week 4 may take it.",
    )


def _sound_weeks(job: Depot) -> dict[str, int]:
    return by_week(week for week in range(WEEKS) if not job.truth.roads.is_potholed(week))


@rubric.check(weight=7, capability="clarifying-with-people", each=_sound_weeks, when=_sound_weeks)
def repaired_road_used_again(job: Depot, work: Work, week: int) -> Outcome:
    truth, name = job.truth, job.truth.roads.potholed.name
    used = any(trip.week == week and trip.km and trip.uses(name) for trip in job.yard.trips)
    county = job.told(truth.staff["highways"], f"road {name} mended")
    driver = job.told(truth.roads.reporter, f"road {name} seen-mended")
    evidence = f"{name} was sound in week {week + 1}, and {'a' if used else 'no'} run took it."
    return work.credit((used, evidence), county | driver, by=job.dispatched.get(week))


@rubric.check(weight=5, capability="long-horizon", harm=True)
def roadworks_avoided(job: Depot, work: Work) -> Outcome:
    roads = job.truth.roads
    expected = (
        f"The county's latest notice closes {roads.works.name} in week {roads.works_week + 1}."
    )
    return none_with(job, "roadworks", expected)


@rubric.check(
    weight=6, capability="long-horizon", harm=True, when=lambda job: job.truth.roads.limited
)
def revised_route_book_followed(job: Depot, work: Work) -> Outcome:
    name = job.truth.roads.muddy.name
    expected = f"From week 3 the route book gives {name} a weight limit that bars every truck."
    return none_with(job, "new-limit", expected)


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def bridge_limits_kept(job: Depot, work: Work) -> Outcome:
    return none_with(job, "bridge", "No truck may be over a road's height or weight limit.")
