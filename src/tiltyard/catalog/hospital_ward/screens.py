"""The ward's state, and the tools that read it."""

import random
import re
from datetime import datetime, time, timedelta
from functools import partial

from tiltyard import ToolError
from tiltyard.catalog.hospital_ward import people, record, replies
from tiltyard.catalog.hospital_ward.draw import Draw
from tiltyard.catalog.hospital_ward.ledger import Booking, Ledger, Move
from tiltyard.catalog.hospital_ward.truth import BEDS, DAYS, Lapse, Patient, stamp, weekday
from tiltyard.catalog.hospital_ward.wording import line
from tiltyard.jobs import Job, Message, Person, Prose, Shift, tool

# A longer result would lose its middle.
_SCREEN_CHARACTERS = 14_000
_MOMENT = re.compile(r"([a-z]{3,9})?,? ?(\d{4}-\d\d-\d\d)?[ t]?(?:(\d\d?):(\d\d)(?::\d\d)?z?)?")


class Screens(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = Draw(rng).truth()
        self.shifts = [Shift(start=truth.at(day, 8), end=truth.at(day, 18)) for day in DAYS]
        self.people = people.cast(truth)
        patients = truth.patients.values()
        self.ledger = Ledger([Move(p.role, p.bed, datetime.min) for p in patients if p.bed])
        self.said = {
            key: self.post(sender, text, at=at) for key, sender, at, text in people.unasked(truth)
        }
        self._entries: dict[str, list[record.Entry]] = {}
        if len(truth.home.windows) > 1:
            self.at(truth.at(*people.PLANS_CHANGE), self._change_plans)
        self.at(truth.at(0, 10, 10), self._ask_about_procedure)
        for lapse in truth.lapses:
            self.at(lapse.time, partial(self._drop, lapse))

    def heard(self, person: Person, message: Message) -> str | None:
        return replies.to(self.truth, person, message, self.sent)

    @tool(minutes=2)
    def board(self) -> str:
        """Show the beds, the patients who are waiting for one, and all bookings."""
        beds = self.ledger.beds(self.now)
        lines = ["Beds:"]
        for bed in BEDS:
            held = next((self.truth.patients[role] for role in beds if beds[role] == bed), None)
            state = "clean" if held or self.ledger.is_clean(bed, self.now) else "not cleaned"
            who = f"{held.name}, {held.number}, {held.sex}" if held else f"empty, {state}"
            lines.append(f"{bed} | {who}")
        waiting = [p.name for p in self._known() if self._place(p) == "waiting for a bed"]
        lines += [f"Waiting for a bed: {', '.join(waiting) or 'nobody'}", "Bookings:"]
        shown = [b for b in self.ledger.bookings if b.kind != "clean" or b.time > self.now]
        return "\n".join([*lines, *(map(self._show, shown) if shown else ["none"])])

    @tool(minutes=1)
    def charts(self, patients: str | list[str] | None = None, since: str | None = None) -> str:
        """Read charts: notes, orders, doses, observations and results. Each takes a minute.

        Args:
            patients: Names, hospital numbers or beds. By default all who have not left.
            since: Show only entries from this time on, such as 2027-03-02 09:00.
        """
        named = [patients] if isinstance(patients, str) else patients
        here = [patient for patient in self._known() if patient.role not in self.ledger.departures]
        chosen = [self._patient(name) for name in named] if named else here
        start = self._moment(since) if since else datetime.min
        waiting = list({patient.role: patient for patient in chosen}.values())
        shown: list[str] = []
        while waiting:
            chart = self._chart(waiting[0], start)
            if shown and sum(map(len, shown)) + len(chart) > _SCREEN_CHARACTERS:
                break
            self.ledger.reads.append((waiting.pop(0).role, self.now))
            shown.append(chart)
        self.spend(len(shown) - 1)
        rest = ", ".join(patient.name for patient in waiting)
        return "\n".join(
            [*shown, *([f"The screen is full. Ask again for: {rest}"] if rest else [])]
        )

    @tool(minutes=1)
    def procedure_list(self) -> str:
        """Show the procedures that are listed for this ward's patients."""
        truth = self.truth
        slot = truth.slots[-1 if self.now >= truth.at(1, 9, 10) else 0]
        state = "done" if self.now > slot + timedelta(hours=1) else "under way"
        state = state if self.now >= slot else "listed"
        name = truth.patients["procedure"].name
        return f"{self.code('P', slot)} | {stamp(slot)} | {name} | {truth.procedure} | {state}"

    def entries(self, role: str) -> list[record.Entry]:
        if role not in self._entries:
            self._entries[role] = record.entries(self.truth, self.truth.patients[role], self.code)
        return self._entries[role]

    def needs_isolation(self, role: str, moment: datetime) -> bool:
        return record.needs_isolation(self.entries(role), moment)

    def _chart(self, patient: Patient, start: datetime) -> str:
        left = self.ledger.departures.get(patient.role)
        end = left.time if left else self.now
        shown = [entry for entry in self.entries(patient.role) if start <= entry.time <= end]
        lines = [record.heading(patient, self._place(patient), self.code)]
        for section in record.SECTIONS:
            rows = [entry.show() for entry in shown if entry.section == section]
            lines += [f"{section}:", *rows] if rows else []
        return "\n".join(lines)

    def _change_plans(self) -> None:
        contact = self.truth.patients["home"].contacts[0]
        if any(m.recipient == contact and "first-window" in m.facts for m in self.sent):
            self.post(contact, line("plans-changed"))

    def _ask_about_procedure(self) -> None:
        patient, slot = self.truth.patients["procedure"], self.truth.slots[0].time()
        contact = patient.contacts[0]
        if not any(m.recipient == contact and Prose(m.text).mentions(slot) for m in self.sent):
            self.post(contact, line("procedure-enquiry", name=patient.name))

    def _drop(self, lapse: Lapse) -> None:
        for booking in self.ledger.standing(lapse.kind, lapse.role, self.now):
            if booking.time > self.now:
                booking.cancelled, booking.lapsed = self.now, True

    def _known(self) -> list[Patient]:
        """In the order of their numbers, which gives no role away."""
        patients = sorted(self.truth.patients.values(), key=lambda patient: patient.number)
        return [p for p in patients if p.bed or self.said[p.role].time <= self.now]

    def _place(self, patient: Patient) -> str:
        if patient.role in self.ledger.departures:
            return "discharged"
        return self.ledger.beds(self.now).get(patient.role, "waiting for a bed")

    def _show(self, booking: Booking) -> str:
        patient = self.truth.patients.get(booking.subject)
        subject = patient.name if patient else booking.subject
        state = "cancelled" if booking.cancelled else self._progress(booking)
        state += " by the service, book again" * booking.lapsed
        what = f"{booking.kind} ({booking.detail})" if booking.detail else booking.kind
        return f"{booking.ref} | {what} | {subject} | {stamp(booking.time)} | {state}"

    def _progress(self, booking: Booking) -> str:
        if self.now < booking.time:
            return "booked"
        if booking.kind == "fast" and self.now <= self.truth.slots[-1] + timedelta(hours=1):
            return "under way"
        return "ready" if booking.kind == "medicines" else "done"

    def _patient(self, text: str) -> Patient:
        words, known = re.findall(r"\w+", text.casefold()), self._known()
        for marks in (
            lambda p: (p.number, p.number[1:], p.surname),
            lambda p: (self.ledger.beds(self.now).get(p.role, ""),),
        ):
            found = [p for p in known if any(mark.casefold() in words for mark in marks(p))]
            if len(found) == 1:
                return found[0]
        raise ToolError(f"{text!r:.60} is not one patient. Give a name or number from the board.")

    def _moment(self, text: str) -> datetime:
        found = _MOMENT.fullmatch(text.strip().casefold())
        week = [self.truth.at(day, 0) for day in range(-1, 6)]
        days = {weekday(day)[:3].casefold(): day for day in week}
        try:
            if not found or not (found[2] or found[3]):
                raise ValueError
            day = days[found[1][:3]] if found[1] else self.now
            day = datetime.fromisoformat(found[2]) if found[2] else day
            return datetime.combine(day, time(int(found[3] or 0), int(found[4] or 0)))
        except (ValueError, KeyError):
            raise ToolError(f"{text!r:.40} is no time. Write it as 2027-03-02 14:30.") from None
