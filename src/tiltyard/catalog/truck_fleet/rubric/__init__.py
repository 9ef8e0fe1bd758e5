"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.truck_fleet.rubric import deliveries, paperwork, roads, upkeep
from tiltyard.catalog.truck_fleet.rubric.marking import rubric
from tiltyard.catalog.truck_fleet.world import Depot
from tiltyard.jobs import Work

__all__ = ["deliveries", "paperwork", "roads", "rubric", "upkeep"]

_ENOUGH_LOADS = 18


@rubric.done
def done(job: Depot, work: Work) -> float:
    """Both halves of the job count, since parked trucks break no rule and wear nothing out."""
    yard = job.yard
    carried = sum(trip.delivered and trip.km > 0 for trip in yard.trips)
    needed = sum(card.needed for card in yard.cards)
    kept_up = needed / (len(yard.cards) + len(upkeep.left_undone(job))) if needed else 0
    return min(1, carried / _ENOUGH_LOADS) * kept_up
