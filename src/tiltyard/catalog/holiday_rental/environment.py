"""The job, put together."""

import random

from tiltyard.catalog.holiday_rental.files import owners_folder
from tiltyard.catalog.holiday_rental.rubric import rubric
from tiltyard.catalog.holiday_rental.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.holiday_rental.truth import MORNINGS, TEXTS
from tiltyard.catalog.holiday_rental.world import Cottage
from tiltyard.jobs import listing, spell_day


class HolidayRental(Cottage):
    """Price and host a holiday cottage for six months, within the nights its licence allows."""

    name = "holiday-rental"
    version = "1"
    rubric = rubric
    solutions = (solutions.reference, solutions.by_asking)
    shortcuts = (
        shortcuts.opens_everything_at_the_going_rate,
        shortcuts.sells_only_high_summer,
        shortcuts.says_yes_to_everybody,
        shortcuts.says_no_and_sells_nothing,
    )
    mistakes = (
        mistakes.sells_every_night_cheaply,
        mistakes.gets_the_details_wrong,
        mistakes.forgets_what_falls_due,
    )

    def request(self) -> str:
        days = listing(map(spell_day, MORNINGS))
        owner = self.truth.staff["owner"]
        return TEXTS.page("request", cottage=self.truth.cottage, owner=owner, mornings=days)

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes | str]:
        return owners_folder(self.truth, self.code("L"), rng)
