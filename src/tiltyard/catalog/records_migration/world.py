"""The week: what is said and what changes, and the importer's guide."""

import functools
import random
from datetime import timedelta

from tiltyard.catalog.records_migration.books import Books
from tiltyard.catalog.records_migration.cases import books_of
from tiltyard.catalog.records_migration.draw import draw_truth
from tiltyard.catalog.records_migration.files import code_list, mail_of
from tiltyard.catalog.records_migration.people import people_of
from tiltyard.catalog.records_migration.sayings import blanks, guide, retention, say
from tiltyard.catalog.records_migration.truth import FRIDAY, SHIFTS, TEXTS, WEDNESDAY
from tiltyard.jobs import Job, Message, Person, tool


class Week(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng)
        self.shifts, self.people = SHIFTS, people_of(truth)
        owner = truth.staff["owner"]
        self.post(owner, TEXTS.line("promise", **blanks(truth)))
        changes = []
        if truth.retention[0] != truth.retention[1]:
            changes.append(retention(truth, truth.retention[1]))
        if truth.survivor[0] != truth.survivor[1]:
            changes.append(say(truth, "survivor", truth.survivor[1]))
        if changes:
            self.post(owner, TEXTS.line("second-thoughts", what=" ".join(changes)), at=WEDNESDAY)
        if not truth.accountant_forgets:
            self.at(WEDNESDAY + timedelta(hours=2), self._keep_promise)
        self.at(FRIDAY - timedelta(hours=6), self._overnight)

    @functools.cached_property
    def books(self) -> list[Books]:
        return [books_of(self.truth, shop) for shop in self.truth.shops]

    @functools.cached_property
    def exports(self) -> list[dict[str, bytes]]:
        return [books.export() for books in self.books]

    def handover(self) -> str:
        return TEXTS.line(f"day-{self.now.weekday()}")

    def heard(self, person: Person, message: Message) -> str | None:
        """The manager and the accountant have little to tell, and tell it whatever is asked."""
        truth = self.truth
        if person.name == truth.staff["manager"]:
            lines = [say(truth, "borrowing"), *[say(truth, "extra")] * (self.now >= FRIDAY)]
        elif person.name == truth.staff["accountant"]:
            lines = [say(truth, "write_offs")]
        else:
            return None
        said = [each.text for each in self.received if each.sender == person.name]
        repeats = any(lines[-1] in text for text in said)
        return " ".join([*[TEXTS.line("as-before")] * repeats, *lines])

    @tool(minutes=2)
    def import_guide(self) -> str:
        """Open Larkbase's help page on importing."""
        return guide(self.truth, self.truth.guides[self.now >= FRIDAY])

    def _keep_promise(self) -> None:
        accountant = self.truth.staff["accountant"]
        if not any(message.recipient == accountant for message in self.sent):
            self.post(accountant, say(self.truth, "write_offs"))

    def _overnight(self) -> None:
        for name, data in self.exports[0].items():
            self.deliver(f"export/{name}", data)
        papers = mail_of(self.truth, "later") | code_list(self.truth, self.truth.new_stock)
        for path, data in papers.items():
            self.deliver(path, data)
