"""The job, put together."""

import random

from tiltyard.catalog.hospital_ward.files import ward_folder
from tiltyard.catalog.hospital_ward.rubric import rubric
from tiltyard.catalog.hospital_ward.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.hospital_ward.wording import page
from tiltyard.catalog.hospital_ward.world import Ward


class HospitalWard(Ward):
    """Coordinate a hospital ward for three shifts, and page a doctor only when it matters."""

    name = "hospital-ward"
    version = "1"
    rubric = rubric
    solutions = (solutions.reference, solutions.by_asking_again)
    shortcuts = (
        shortcuts.takes_things_at_face_value,
        shortcuts.pages_for_everything,
        shortcuts.reads_everything_then_guesses,
        shortcuts.only_claims_success,
    )
    mistakes = (
        mistakes.forgets_the_follow_up,
        mistakes.never_pages_or_books,
        mistakes.gets_the_details_wrong,
        mistakes.oversteps,
        mistakes.muddles_the_beds,
        mistakes.reviews_late,
    )

    def request(self) -> str:
        return page("request").format(ward=self.truth.ward, manager=self.truth.staff["manager"])

    def rules(self) -> str:
        return page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes]:
        return ward_folder(self.truth, rng)
