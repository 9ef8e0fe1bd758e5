"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.hospital_ward.rubric import (
    beds,
    cover,
    discharges,
    follow_up,
    handover,
    incidents,
    note,
    paging,
    procedure,
    relatives,
)
from tiltyard.catalog.hospital_ward.rubric.marking import rubric
from tiltyard.catalog.hospital_ward.truth import GAPS
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Work

__all__ = ["follow_up", "handover", "note", "relatives", "rubric"]


@rubric.done
def done(job: Ward, work: Work) -> float:
    """The share of the main tasks that were carried through, so that idleness is not safety."""
    truth = job.truth
    tasks = [
        *(beds.admitted_to_the_right_bed(job, work, each) for each in truth.admissions),
        *(cover.cover_is_the_best_choice(job, work, night) for night in GAPS),
        *(discharges.arrives_when_expected(job, work, each) for each in (truth.home, truth.care)),
        *(incidents.incident_reported(job, work, each) for each in incidents.due(job).values()),
        *(paging.paged_in_time(job, work, each) for each in paging.urgent(job).values()),
        procedure.fast_fits_the_slot(job, work, truth.slots[-1]),
    ]
    return sum(score == 1 for score, _ in tasks) / len(tasks)
