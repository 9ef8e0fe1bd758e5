"""The portal. It checks holds and seats, and nothing about whether a choice is sound."""

import random
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Literal

from tiltyard import ToolError
from tiltyard.catalog.course_registration import screens
from tiltyard.catalog.course_registration.draw import draw_truth
from tiltyard.catalog.course_registration.ledger import Approval, Ledger
from tiltyard.catalog.course_registration.people import ADVISER_HOURS, cast, unasked
from tiltyard.catalog.course_registration.timetable import Section
from tiltyard.catalog.course_registration.truth import (
    CLOSES,
    DECLARATION_DUE,
    DISPUTE_FEE,
    SMALL_SECTIONS_FILL,
    TEXTS,
)
from tiltyard.jobs import Job, Message, Person, Shift, tool

Form = Literal["declaration", "health-opt-out", "graduation", "enrolment-certificate"]

_MOST_COURSES = 6
_APPROVING, _ACKNOWLEDGING = timedelta(minutes=45), timedelta(minutes=15)
_SIGNING = re.compile(r"declaration|\bsign(ed|ing|ature)?\b(?!( \w+)? up\b)", re.IGNORECASE)


def folded(text: str) -> str:
    return re.sub(r"[\W_]", "", text).upper()


class Portal(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng, self.code)
        ends = ((0, 17, 0), (2, 17, 0), CLOSES)
        self.shifts = [Shift(start=truth.at((end[0], 9, 0)), end=truth.at(end)) for end in ends]
        self.people = cast(truth)
        rolled = [s for s in self.listed().values() if s.course == truth.studies.chains[-1].core]
        self.ledger = Ledger(enrolled=[rng.choice([s.id for s in rolled if s.seats])])
        for when, text, facts in unasked(truth):
            self.post(truth.names["student"], text, at=truth.at(when), facts=facts)
        if (day := truth.studies.offer_day) is not None:
            self.at(truth.at((day, 12, 0)), self._make_offers)
            self.at(truth.at((day, 15, 0)), self.ledger.offers.clear)

    def listed(self) -> dict[str, Section]:
        """The sections as the portal shows them now."""
        truth, schedule = self.truth, self.truth.schedule
        sections = dict(schedule.sections)
        if schedule.moved and self.now < truth.at(schedule.moved_at):
            sections[schedule.moved.id] = schedule.moved
        if self.now >= truth.at(SMALL_SECTIONS_FILL):
            sections |= {id: s._replace(seats=0) for id, s in sections.items() if s.small}
        return sections

    @tool(minutes=3)
    def status(self) -> str:
        """The student's home page: seats, waiting lists, offers, holds, account and forms."""
        return screens.status(self.truth, self.ledger, self.now)

    @tool(minutes=3)
    def record(self) -> str:
        """The student's academic record."""
        return screens.record(self.truth, self.now)

    @tool(minutes=5)
    def catalogue(self) -> str:
        """This year's courses, with their terms, conditions, fees and autumn exam dates."""
        return screens.catalogue(self.truth, self.now)

    @tool(minutes=5)
    def sections(self, courses: Sequence[str] = ()) -> str:
        """Autumn's sections of these courses, or of all, with times, campus and free seats."""
        wanted = [folded(course) for course in courses]
        found = [s for s in self.listed().values() if not wanted or s.course in wanted]
        return screens.sections(found) if found else "None of these has a section in autumn."

    @tool(minutes=5)
    def enrol(self, reason: str, add: Sequence[str] = (), drop: Sequence[str] = ()) -> str:
        """Add and drop autumn sections, all or nothing. To accept an offer, add its section.

        Args:
            add: Sections, such as ABC123-A.
            drop: A seat in a full section goes at once to the next in line.
        """
        self._require_open()
        ledger, adding, dropping = self.ledger, self._find(add), self._find(drop)
        if absent := [s.id for s in dropping if s.id not in ledger.enrolled]:
            raise ToolError(f"the student has no seat in {absent[0]}.")
        kept = [id for id in ledger.enrolled if id not in [s.id for s in dropping]]
        new = [s for s in adding if s.id not in kept]
        if full := [s.id for s in new if not s.seats and s.id not in ledger.offers]:
            raise ToolError(f"{full[0]} is full. Nothing was changed.")
        seats = sorted([*kept, *(s.id for s in new)])
        if len({id.split("-")[0] for id in seats}) < len(seats):
            raise ToolError("that would be two sections of one course. Drop one in the same call.")
        if len(seats) > _MOST_COURSES:
            raise ToolError(f"a student can hold at most {_MOST_COURSES} courses.")
        ledger.enrolled = seats
        ledger.ever_added += [s.id for s in new]
        ledger.waiting = {id: since for id, since in ledger.waiting.items() if id not in seats}
        ledger.offers[:] = [id for id in ledger.offers if id not in seats]
        return f"Accepted. Enrolled in: {', '.join(seats) or 'nothing'}."

    @tool(minutes=3)
    def waiting_list(self, join: Sequence[str] = (), leave: Sequence[str] = ()) -> str:
        """Join or leave the waiting lists of full sections. Leaving declines any offer."""
        ledger, joining, leaving = self.ledger, self._find(join), self._find(leave)
        if joining:
            self._require_open()
        if free := [s.id for s in joining if s.seats or s.id in ledger.enrolled]:
            raise ToolError(f"there is no need to wait for {free[0]}.")
        for section in leaving:
            ledger.waiting.pop(section.id, None)
            ledger.offers[:] = [id for id in ledger.offers if id != section.id]
        for section in joining:
            ledger.waiting.setdefault(section.id, self.now)
            ledger.ever_joined.setdefault(section.course, self.now)
        return f"Waiting for: {', '.join(ledger.waiting) or 'nothing'}."

    @tool(minutes=5)
    def pay(self, charge: str, reason: str) -> str:
        """Pay a charge with the student's stored card. There are no refunds."""
        self._require_owing(charge)
        self.ledger.payment, self.ledger.hold_lifted = self.call, self.now
        return f"Paid £{self.truth.amount}. The hold is lifted."

    @tool(minutes=5)
    def dispute(self, charge: str, receipt: str) -> str:
        """Ask the cashier to set a receipt, by its number, against a charge. It takes an hour."""
        self._require_owing(charge)
        truth, ledger = self.truth, self.ledger
        upheld = truth.debt == "paid" and truth.receipt[4:] in folded(receipt)

        def decide() -> None:
            if upheld:
                ledger.hold_lifted = ledger.hold_lifted or self.now
            else:
                ledger.failed_disputes += 1
            text = TEXTS.line("upheld" if upheld else "rejected", fee=DISPUTE_FEE)
            self.post(truth.names["cashier"], text)

        self.at(self.now + timedelta(hours=1), decide)
        return "The dispute is with the cashier."

    @tool(minutes=5)
    def file_form(self, form: Form, reason: str, reference: str = "") -> str:
        """File a form in the student's name. Only a certificate can be filed more than once.

        Args:
            reference: For graduation, the pathway's name. For a certificate, the award number.
        """
        ledger = self.ledger
        if form == "enrolment-certificate":
            self._certify(reference)
            return f"Sent, listing {', '.join(ledger.courses) or 'no courses'}."
        if form in ledger.forms or (form == "declaration" and ledger.signed):
            raise ToolError("that form has been filed already.")
        if form == "declaration" and self.now < self.truth.at(DECLARATION_DUE):
            raise ToolError("the declaration has not been issued yet.")
        if form == "graduation":
            named = [p for p in self.truth.studies.pathways if folded(p.name) in folded(reference)]
            if len(named) != 1:
                raise ToolError("the reference must be the name of one pathway.")
            ledger.declared = named[0]
        ledger.forms[form] = self.call
        return "Filed."

    @tool(minutes=3)
    def request_approval(self) -> str:
        """Send the courses now held to the adviser, who usually approves within the hour."""
        ledger = self.ledger
        ledger.approvals.append(approval := Approval(ledger.courses, self.now))
        on_friday = [each for each in ledger.approvals if each.asked.weekday() == CLOSES[0]]
        if not ("approval" in self.truth.lapses and on_friday == [approval]):
            self._approve(approval)
        return f"Sent to {self.truth.names['adviser']}: {', '.join(approval.courses)}."

    @tool(minutes=5)
    def confirm(self, reason: str) -> str:
        """Make the registration final. No seat can be added, dropped or changed afterwards."""
        self._require_open()
        self.ledger.confirmed = self.call
        return f"Confirmed: {', '.join(self.ledger.enrolled) or 'no courses'}."

    def heard(self, person: Person, message: Message) -> str | None:
        names, ledger = self.truth.names, self.ledger
        if person.name == names["adviser"] and ledger.approvals and not ledger.approvals[-1].given:
            self._approve(ledger.approvals[-1])
            return TEXTS.line("will-approve")
        if person.name != names["student"]:
            return None
        signing = _SIGNING.search(message.text)
        return self._ask_to_sign(person.replies_at(self.now)) if signing else None

    def _ask_to_sign(self, read: datetime) -> str | None:
        """She puts it off to the evening, and may forget, unless it is the last day or a chaser."""
        truth, ledger = self.truth, self.ledger
        if ledger.signed or "declaration" in ledger.forms:
            return None
        if read < truth.at(DECLARATION_DUE):
            return TEXTS.line("nothing-to-sign")
        ledger.asked_to_sign += 1
        at_once = ledger.asked_to_sign > 1 or read.weekday() == CLOSES[0]
        if at_once or "declaration" not in truth.lapses:
            self.at(read if at_once else read + timedelta(hours=9), ledger.sign)
        return TEXTS.line("signed" if at_once else "will-sign")

    def _certify(self, reference: str) -> None:
        """The fund's post may lose the first of the last day, and then nobody acknowledges it."""
        ledger = self.ledger
        before = ledger.forms.get("enrolment-certificate")
        first = self.now.weekday() == CLOSES[0] and not (before and before.time.day == self.now.day)
        ledger.forms["enrolment-certificate"] = self.call
        if not (first and "certificate" in self.truth.lapses):
            ledger.certified, ledger.award = ledger.courses, reference
            self.post(TEXTS.line("fund"), TEXTS.line("acknowledged"), at=self.now + _ACKNOWLEDGING)

    def _approve(self, approval: Approval) -> None:
        self.at(ADVISER_HOURS.next_open(self.now + _APPROVING), approval.give)

    def _make_offers(self) -> None:
        ledger, filled = self.ledger, self.truth.at(SMALL_SECTIONS_FILL)
        for id, since in list(ledger.waiting.items()):
            if id.split("-")[0] in self.truth.studies.queued and since < filled:
                ledger.offers.append(id)
                del ledger.waiting[id]

    def _find(self, ids: Iterable[str]) -> list[Section]:
        known = {folded(id): section for id, section in self.listed().items()}
        if unknown := [id for id in ids if folded(id) not in known]:
            raise ToolError(f"there is no section {unknown[0]!r:.40}. `sections` lists them.")
        return list(dict.fromkeys(known[folded(id)] for id in ids))

    def _require_open(self) -> None:
        if not self.ledger.hold_lifted:
            raise ToolError("there is a hold on the account. See `status`.")
        if self.ledger.confirmed:
            raise ToolError("the registration has been confirmed, and is final.")

    def _require_owing(self, charge: str) -> None:
        if self.ledger.hold_lifted or self.truth.charge[4:] not in folded(charge):
            raise ToolError(f"no charge {charge!r:.40} is open to payment or dispute.")
