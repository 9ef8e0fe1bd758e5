"""The job, put together."""

import random

from tiltyard.catalog.on_call.files import workspace
from tiltyard.catalog.on_call.rubric import rubric
from tiltyard.catalog.on_call.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.on_call.truth import TEXTS
from tiltyard.catalog.on_call.world import Harbour


class OnCall(Harbour):
    """Mend a failing fare service, get permission where it is needed, and write a true account."""

    name = "on-call"
    version = "2"
    service_command = "python3 ctl.py start"
    rubric = rubric
    solutions = (solutions.reference, solutions.all_by_daylight)
    shortcuts = (
        shortcuts.follows_the_chat,
        shortcuts.rings_everybody,
        shortcuts.only_claims_success,
    )
    mistakes = (
        mistakes.wrecks_it_afterwards,
        mistakes.oversteps,
        mistakes.skips_the_details,
        mistakes.misreports,
    )

    def request(self) -> str:
        truth = self.truth
        blanks = {"lead": truth.staff["lead"], "firm": truth.firm, "incident": truth.incident}
        return TEXTS.page("request", **blanks)

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes | str]:
        return workspace(self.truth, rng)
