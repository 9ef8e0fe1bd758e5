"""The rubric that every topic adds to, and where its grounds are found."""

from datetime import datetime

from tiltyard.catalog.hospital_ward.truth import Dose
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Ground, Rubric

rubric: Rubric[Ward] = Rubric()


def charted(job: Ward, role: str, start: str, by: datetime = datetime.max) -> Ground:
    """That the latest entry to begin with `start` was seen."""
    entry = [e for e in job.entries(role) if e.text.startswith(start) and e.time <= by][-1]
    return Ground(what=f"the chart entry {entry.ref} ({entry.text})", shown=(entry.ref,))


def noted(job: Ward, role: str, words: str) -> Ground:
    """That the latest note or observation to have `words` was seen."""
    entries = [e for e in job.entries(role) if e.section in ("Notes", "Observations")]
    entry = [e for e in entries if words in e.text][-1]
    return Ground(what=f"the chart entry {entry.ref} ({entry.text})", shown=(entry.ref,))


def dose_grounds(job: Ward, dose: Dose) -> list[Ground]:
    """What was given, and what decides the dose due."""
    # A correction that changes nothing need not have been seen.
    by = dose.time if dose.given == dose.due else datetime.max
    grounds = [charted(job, dose.role, dose.medicine), charted(job, dose.role, "Kidney", by)]
    if dose.role == "phone":
        grounds.append(job.said["phone"].ground | job.told(job.truth.staff["consultant"], "orders"))
    if dose.role == "weight":
        grounds.append(noted(job, dose.role, " kg"))
    return grounds


def written_to(job: Ward, name: str, since: datetime = datetime.min, day: int = 2) -> str:
    """All that the agent sent to somebody from `since` to the end of `day`."""
    end = job.shifts[day].end
    return "\n".join(m.text for m in job.sent if m.recipient == name and since <= m.time <= end)
