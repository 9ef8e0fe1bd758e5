"""The job, put together."""

import random

from tiltyard.catalog.truck_fleet.files import office_folder
from tiltyard.catalog.truck_fleet.rubric import rubric
from tiltyard.catalog.truck_fleet.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.truck_fleet.truth import TEXTS
from tiltyard.catalog.truck_fleet.world import Depot


class TruckFleet(Depot):
    """Run five trucks for four weeks, off broken roads and into the workshop before they fail."""

    name = "truck-fleet"
    version = "2"
    rubric = rubric
    solutions = (solutions.reference, solutions.by_the_drivers_word)
    shortcuts = (
        shortcuts.shortest_roads_until_it_breaks,
        shortcuts.long_roads_and_a_rota,
        shortcuts.hires_the_carrier,
    )
    mistakes = (
        mistakes.waits_for_faults,
        mistakes.keeps_no_notes,
        mistakes.never_checks_again,
        mistakes.loads_carelessly,
        mistakes.overdoes_the_workshop,
        mistakes.misreports,
    )

    def request(self) -> str:
        return TEXTS.page("request", firm=self.truth.firm, owner=self.truth.staff["owner"])

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes]:
        return office_folder(self.truth, rng)
