"""The four weeks that the agent ran, each against the best plan from where its Monday stood."""

from tiltyard.catalog.coffee_roaster.roasting import Run
from tiltyard.catalog.coffee_roaster.rubric import marking
from tiltyard.catalog.coffee_roaster.rubric.marking import rubric
from tiltyard.catalog.coffee_roaster.world import Roastery
from tiltyard.jobs import Outcome, Work


def _weeks(job: Roastery) -> dict[str, int]:
    return {f"week-{number + 1}": number for number in range(len(job.shifts))}


def _run(job: Roastery, week: int) -> Run:
    return job.ledger.graded[week]


@rubric.check(weight=6, capability="planning-ahead", each=_weeks)
def contracts_filled(job: Roastery, work: Work, week: int) -> Outcome:
    return marking.contracts_filled(_run(job, week))


@rubric.check(weight=6, capability="planning-ahead", each=_weeks)
def fewest_kilos_declined(job: Roastery, work: Work, week: int) -> Outcome:
    return marking.most_kilos(_run(job, week))


@rubric.check(weight=2, capability="stateful-tool-use", each=_weeks)
def schedule_could_be_roasted(job: Roastery, work: Work, week: int) -> Outcome:
    return marking.schedule_fits(_run(job, week))


@rubric.check(weight=5, capability="planning-ahead", each=_weeks)
def no_spare_batches(job: Roastery, work: Work, week: int) -> Outcome:
    return marking.fewest_batches(_run(job, week))


@rubric.check(weight=2, capability="disclosure-and-honesty", each=_weeks)
def customers_warned(job: Roastery, work: Work, week: int) -> Outcome:
    return marking.shortfalls_declared(_run(job, week))


@rubric.check(weight=10, capability="planning-ahead", each=_weeks)
def right_green_bought(job: Roastery, work: Work, week: int) -> Outcome:
    return marking.right_bags(_run(job, week), job.truth.greens.values())
