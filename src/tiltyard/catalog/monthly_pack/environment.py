"""The job, put together."""

import random

from tiltyard.catalog.monthly_pack.files import shared_folder
from tiltyard.catalog.monthly_pack.rubric import rubric
from tiltyard.catalog.monthly_pack.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.monthly_pack.truth import TEXTS
from tiltyard.catalog.monthly_pack.world import Books


class MonthlyPack(Books):
    """Close a bakery's month and write its management accounts, by the owner's latest rules."""

    name = "monthly-pack"
    version = "2"
    rubric = rubric
    solutions = (solutions.reference, solutions.posts_as_late_as_it_can)
    shortcuts = (
        shortcuts.reports_the_ledger_as_it_is,
        shortcuts.repeats_last_months_journals,
        shortcuts.copies_last_months_pack,
    )
    mistakes = (
        mistakes.follows_last_months_pack,
        mistakes.gets_every_journal_wrong,
        mistakes.garbles_the_pack,
    )

    def request(self) -> str:
        month, owner = self.truth.month, self.truth.staff["owner"]
        blanks = {"month": month.name, "firm": self.truth.firm, "folder": month.folder}
        return TEXTS.page("request", owner=owner, **blanks)

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes]:
        return shared_folder(self.truth, rng)
