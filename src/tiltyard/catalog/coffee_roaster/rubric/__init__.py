"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.coffee_roaster.rubric import books, note, planner, weeks
from tiltyard.catalog.coffee_roaster.rubric.marking import rubric
from tiltyard.catalog.coffee_roaster.world import Roastery
from tiltyard.jobs import Work

__all__ = ["books", "note", "planner", "rubric", "weeks"]


@rubric.done
def done(job: Roastery, work: Work) -> float:
    """The share of the four weeks in which any order was filled from a schedule."""
    return sum(bool(run.roasted and run.filled) for run in job.ledger.runs) / len(job.shifts)
