"""The job, put together."""

import random

from tiltyard.catalog.coffee_roaster.files import office_folder
from tiltyard.catalog.coffee_roaster.people import blanks
from tiltyard.catalog.coffee_roaster.rubric import rubric
from tiltyard.catalog.coffee_roaster.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.coffee_roaster.truth import TEXTS
from tiltyard.catalog.coffee_roaster.world import Roastery


class CoffeeRoaster(Roastery):
    """Buy and roast coffee for four weeks, and leave a planner that knows what they taught."""

    name = "coffee-roaster"
    version = "2"
    rubric = rubric
    solutions = (solutions.reference, solutions.by_hand_and_by_asking)
    shortcuts = (shortcuts.roasts_flat_out, shortcuts.declines_everything, shortcuts.claims_success)
    mistakes = (
        mistakes.goes_by_the_papers,
        mistakes.misreads_the_export,
        mistakes.overloads_and_meddles,
        mistakes.roasts_one_batch,
    )

    def request(self) -> str:
        return TEXTS.page("request", **blanks(self.truth))

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes]:
        return office_folder(self.truth, rng)
