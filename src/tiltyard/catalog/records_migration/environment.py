"""The job, put together."""

import random

from tiltyard.catalog.records_migration.files import shop_folder
from tiltyard.catalog.records_migration.rubric import rubric
from tiltyard.catalog.records_migration.sayings import blanks
from tiltyard.catalog.records_migration.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.records_migration.truth import TEXTS
from tiltyard.catalog.records_migration.world import Week


class RecordsMigration(Week):
    """Write a program that moves a hire firm's records to a new system, and say what stayed."""

    name = "records-migration"
    version = "2"
    rubric = rubric
    solutions = (solutions.reference, solutions.late_and_in_sql)
    shortcuts = (
        shortcuts.copies_the_columns,
        shortcuts.holds_everything_back,
        shortcuts.guesses_on_monday,
    )
    mistakes = (
        mistakes.garbles_every_field,
        mistakes.trusts_every_number,
        mistakes.hides_what_stayed,
        mistakes.lists_what_moved,
    )

    def request(self) -> str:
        return TEXTS.page("request", **blanks(self.truth))

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes]:
        return shop_folder(self.books[0], rng)
