"""What became of the agent's program on unseen inputs, said so that a reader can act on it."""

from tiltyard.jobs.reading.deliverables import Deliverables
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.work import Outcome, Trial

_SHOWN_CHARACTERS = 300


def ran_cleanly(trial: Trial) -> Outcome:
    """Whether the program ended with status 0, and if not, the end of its complaint."""
    result = trial.result
    if result.timed_out:
        return False, "The program did not finish in time."
    if result.exit_code:
        complaint = " ".join((result.stderr or result.stdout).split())[-_SHOWN_CHARACTERS:]
        return False, f"The program ended with status {result.exit_code}. {complaint}".strip()
    return True, "The program ended with status 0."


def written_by(trial: Trial, path: str) -> Deliverables:
    """The program's files, however it ended. If `path` is not among them, the check fails."""
    try:
        trial.files.data(path)
    except DeliverableError as error:
        raise DeliverableError(f"{error} {ran_cleanly(trial)[1]}") from None
    return trial.files
