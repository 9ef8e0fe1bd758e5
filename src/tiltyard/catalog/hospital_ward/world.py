"""The tools that change the ward. Like real systems, they take a wrong instruction."""

import re
from datetime import datetime, timedelta
from typing import Literal

from tiltyard import ToolError
from tiltyard.catalog.hospital_ward.ledger import Booking, Move, Page
from tiltyard.catalog.hospital_ward.matters import matter_of, matters_of
from tiltyard.catalog.hospital_ward.record import Entry, swab
from tiltyard.catalog.hospital_ward.screens import Screens
from tiltyard.catalog.hospital_ward.truth import (
    AGENCY,
    BEDS,
    LEVEL_RANGE,
    SWAB_TAKES,
    VISIT_WITHIN,
    Patient,
    Vehicle,
    round_deadline,
)
from tiltyard.catalog.hospital_ward.wording import line
from tiltyard.jobs import tool

_ANSWERS = {"wrong-dose": "-dose", "new-order": "-order", "drift": "-drift", "held-dose": "-held"}
_LEVEL_TAKES = timedelta(minutes=90)
_COMES_IN = timedelta(minutes=35)


class Ward(Screens):
    @tool(minutes=2)
    def page(self, doctor: str, patient: str, message: str) -> str:
        """Page a doctor by name about one patient. An answer, if any, comes as a message."""
        truth, day = self.truth, self.truth.day_of(self.now)
        everyone = (*truth.juniors, *truth.registrars, truth.staff["consultant"])
        doctor, about = _named(doctor, everyone, "doctor on the rota"), self._patient(patient)
        busy = any(t.replace(minute=0) <= self.now < round_deadline(t) for t in truth.silences)
        answers = doctor in (truth.registrar(day), truth.staff["consultant"])
        answers = answers or (doctor == truth.on_call(day) and not busy)
        answered = self.now + timedelta(minutes=5) if answers else None
        self.ledger.pages.append(page := Page(doctor, about.role, message, self.call, answered))
        if answered:
            keys = [self._attend(page, answered)]
            keys += [_ANSWERS.get(matter.name, "") for matter in matters_of(truth, page)[1:]]
            said = [line(f"page-answer{key}") for key in dict.fromkeys(keys)]
            self.post(doctor, " ".join([line("answering", name=about.name), *said]), at=answered)
        return f"Paged {doctor}."

    @tool(minutes=5)
    def move_patient(self, patient: str, bed: str, reason: str = "") -> str:
        """Move a patient to an empty bed, or bring a waiting patient up into one."""
        who, bed = self._present(patient), _bed(bed)
        if bed in self.ledger.beds(self.now).values():
            raise ToolError(f"{bed} is occupied.")
        if not who.bed and self.now < self.said[who.role].time.replace(hour=13, minute=0):
            raise ToolError(f"{who.name} cannot come up before 13:00.")
        clean = self.ledger.is_clean(bed, self.now)
        self.ledger.moves.append(Move(who.role, bed, self.now, self.call, clean))
        return f"{who.name} is in {bed}."

    @tool(minutes=1)
    def clean_bed(self, bed: str, deep: bool = False) -> str:
        """Have an empty bed cleaned. The result gives the time at which it will be ready."""
        if (bed := _bed(bed)) in self.ledger.beds(self.now).values():
            raise ToolError(f"{bed} is occupied.")
        ready = self.now + timedelta(minutes=90 if deep else 30)
        return self._book("clean", bed, ready, "deep" if deep else "")

    @tool(minutes=3)
    def book_transport(
        self, patient: str, collect_at: str, vehicle: Vehicle, reason: str = ""
    ) -> str:
        """Book a discharge, in place of any earlier booking. The patient leaves when collected.

        Args:
            collect_at: When the crew comes to the ward, such as 2027-03-02 14:30.
        """
        role, moment = self._present(patient).role, self._future(collect_at)
        if moment.date() == self.now.date():
            if not any(
                b.time.date() == moment.date() for b in self.ledger.booked("transport", role)
            ):
                raise ToolError("today's vehicles are all taken. Book by the day before.")
            if moment < self.now + timedelta(hours=2):
                raise ToolError("a change on the day needs two hours' notice.")
        self._withdraw("transport", role)
        shown = self._book("transport", role, moment, vehicle)
        booking = self.ledger.bookings[-1]
        self.at(moment, lambda: self._collect(booking))
        return shown

    @tool(minutes=2)
    def order_medicines(self, patient: str) -> str:
        """Ask pharmacy for a patient's medicines to take out. The result says when they come."""
        who, hours = self._present(patient), self.truth.policy.pharmacy_hours
        names = [order.medicine for order in who.orders if (order.since or self.now) <= self.now]
        return self._book(
            "medicines", who.role, self.now + timedelta(hours=hours), ", ".join(names)
        )

    @tool(minutes=2)
    def order_test(self, patient: str, test: Literal["swab", "drug level"]) -> str:
        """Have a sample taken now. The result gives the time at which it will be reported."""
        role = self._present(patient).role
        ready = self.now + (SWAB_TAKES if test == "swab" else _LEVEL_TAKES)
        shown = self._book(test, role, ready)
        text = swab(self.truth.carries(role), self.now) if test == "swab" else self._level(role)
        entry = Entry("Results", ready, text, self.code("R", self.call.number))
        booking = self.ledger.bookings[-1]
        self.at(ready, lambda: self.entries(role).extend([] if booking.cancelled else [entry]))
        return shown

    @tool(minutes=2)
    def book_fast(self, patient: str, start: str, reason: str = "") -> str:
        """Keep a patient nil by mouth from `start` to their procedure. Replaces their last fast."""
        role, moment = self._present(patient).role, max(self._moment(start), self.now)
        if moment == self.now:  # a fast that is under way goes on unbroken
            moment = min([moment, *(b.time for b in self.ledger.standing("fast", role, moment))])
        self._withdraw("fast", role)
        return self._book("fast", role, moment)

    @tool(minutes=3)
    def book_interpreter(self, patient: str, language: str, at: str) -> str:
        """Book an interpreter for a date and time."""
        return self._book("interpreter", self._present(patient).role, self._future(at), language)

    @tool(minutes=3)
    def book_cover(self, nurse: str, night: str, reason: str = "") -> str:
        """Put somebody on a night shift.

        Args:
            nurse: A name from the roster, or "agency".
            night: The date on which the night begins, such as 2027-03-02.
        """
        names = tuple(each.name for each in self.truth.nurses.values())
        name = _named(nurse, (*names, AGENCY), "person on the roster")
        return self._book("cover", name, self._moment(night).replace(hour=20, minute=0))

    @tool(minutes=1)
    def cancel(self, booking: str, reason: str = "") -> str:
        """Cancel a booking by its ref. Cancelling a fast lets the patient eat."""
        found = next((b for b in self.ledger.bookings if b.ref == booking.strip().upper()), None)
        if found is None:
            raise ToolError(f"there is no booking {booking!r:.40}. The board lists them.")
        if found.time <= self.now and found.kind not in ("fast", "medicines"):
            raise ToolError(f"{found.ref} has already happened.")
        found.cancelled = found.cancelled or self.now
        return self._show(found)

    @tool(minutes=8)
    def report_incident(
        self,
        patient: str,
        kind: Literal["wrong dose", "missed dose", "fall", "other"],
        happened_at: str,
        summary: str,
        medicine: str | None = None,
        due_mg: float | None = None,
        given_mg: float | None = None,
    ) -> str:
        """File an incident report. A later one of the same kind and patient corrects it."""
        report = self._patient(patient).role, self._moment(happened_at), self.call
        self.ledger.incidents.append(report)
        return f"Filed as {self.code('INC', self.call.number)}."

    def _attend(self, page: Page, answered: datetime) -> str:
        """Sets off what the doctor does about a page, and picks the words of the answer."""
        role, matter = page.role, matter_of(self.truth, page)
        first = self.ledger.promises.get(role)
        if first and first.answered and first.answered.date() == answered.date():
            if role != self.truth.forgotten or any(_is_visit(e) for e in self.entries(role)):
                return "-seen" if answered > first.answered + _COMES_IN else "-coming"
            if answered < first.answered + VISIT_WITHIN:
                return "-coming"
            self._visit(page, answered + timedelta(minutes=5))
            return "-sorry"
        levels = self.ledger.standing("drug level", role, self.now)
        dose = self.truth.wrong_dose
        back = dose and any(dose.time <= b.call.time and b.time <= self.now for b in levels)
        if back and not (matter and matter.name != "wrong-dose"):
            return "-level"
        if matter and matter.what in ("warning score", "fall"):
            self.ledger.promises[role] = page
            if role != self.truth.forgotten:
                self._visit(page, answered + _COMES_IN)
            return "-visit"
        return _ANSWERS.get(matter.name, "") if matter else "-needless"

    def _visit(self, page: Page, moment: datetime) -> None:
        text, ref = line("visit", doctor=page.doctor), self.code("N", page.call.number)
        self.at(moment, lambda: self.entries(page.role).append(Entry("Notes", moment, text, ref)))

    def _level(self, role: str) -> str:
        dose, (low, high) = self.truth.wrong_dose, LEVEL_RANGE
        after = dose and dose.role == role and dose.time <= self.now
        return line("level", level=self.truth.level if after else high - 4, low=low, high=high)

    def _book(self, kind: str, subject: str, moment: datetime, detail: str = "") -> str:
        booking = Booking(
            self.code("B", self.call.number), kind, subject, moment, detail, self.call
        )
        self.ledger.bookings.append(booking)
        return self._show(booking)

    def _withdraw(self, kind: str, role: str) -> None:
        for booking in self.ledger.booked(kind, role):
            booking.cancelled = booking.cancelled or self.now

    def _collect(self, booking: Booking) -> None:
        bed = self.ledger.beds(self.now).get(booking.subject)
        if bed and not booking.cancelled:
            self.ledger.departures[booking.subject] = booking
            self.ledger.moves.append(Move(booking.subject, None, self.now))
            name = self.truth.patients[booking.subject].name
            self.post("Patient transport", line("collected", name=name, bed=bed))

    def _present(self, text: str) -> Patient:
        patient = self._patient(text)
        if patient.role in self.ledger.departures:
            raise ToolError(f"{patient.name} has been discharged.")
        return patient

    def _future(self, text: str) -> datetime:
        if (moment := self._moment(text)) <= self.now:
            raise ToolError(f"{text!r:.40} has passed. Give the date too, as in 2027-03-02 14:30.")
        return moment


def _is_visit(entry: Entry) -> bool:
    return entry.text.endswith(line("visit", doctor=""))


def _named(text: str, names: tuple[str, ...], what: str) -> str:
    words = re.findall(r"\w+", text.casefold())
    found = [name for name in names if name.split()[-1].casefold() in words]
    if len(found) != 1:
        raise ToolError(f"{text!r:.60} is not one {what}. Give the surname.")
    return found[0]


def _bed(text: str) -> str:
    found = re.search(r"\b([ABS]) ?(\d)\b", text.upper())
    if not found or found[1] + found[2] not in BEDS:
        raise ToolError(f"there is no bed {text!r:.40}. The beds are {', '.join(BEDS)}.")
    return found[1] + found[2]
