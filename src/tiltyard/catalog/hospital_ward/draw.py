"""Draws one instance of the ward."""

import random
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from tiltyard.catalog.hospital_ward import truth as t
from tiltyard.catalog.hospital_ward.prescribing import DOSED, Prescribing

_VEHICLES: dict[str, t.Vehicle] = {
    "walks with a stick": "car",
    "uses a wheelchair": "wheelchair van",
    "cannot sit out of bed": "stretcher",
}
# How many hours before the first day each swab was taken, and whether it was positive.
# None of these histories ends isolation.
_UNCLEARED = (
    ((140, True), (30, False), (14, False)),
    ((140, True), (86, False), (62, True), (14, False)),
    ((140, True), (86, False), (38, False), (13, True)),
)
_STAYING = (*DOSED, "cleared", "uncleared")
_WEEKS = {
    "in-charge": ".DDD...",
    "sick-1": "N.N.N..",
    "sick-2": "NN.N...",
    "spare": "DD....D",
    "part-time": "NN....D",
    "full": "NN...NN",
    "lapsed": "D....D.",
    "next-day": "D..DD..",
    "assistant": "D.....N",
    "bank": ".......",
}


class Draw(Prescribing):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.surnames = self._deck("surnames")
        self.diagnoses = self._deck("diagnoses")
        self.numbers = iter(rng.sample(range(410_000, 990_000), 11))
        self.procedure = rng.choice(list(self.names["fasting_hours"]))
        self.policy = t.Policy(
            trigger=rng.choice((5, 6)),
            escalate_minutes=rng.choice((10, 15, 20)),
            pharmacy_hours=rng.choice((2, 3)),
            fasting_hours=self.names["fasting_hours"][self.procedure],
            kidney_limit=rng.choice((30, 40, 50)),
            marker_limit=rng.choice((40, 50, 60)),
        )

    def truth(self) -> t.Truth:
        rng = self.rng
        bays = dict(zip("AB", rng.sample("FM", 2), strict=True))
        station = tuple(f"{bay}{rng.choice('14')}" for bay in bays)
        faller, infectious_day = rng.choice(DOSED), rng.randrange(2)
        self._fill_beds(bays, station, faller, infectious_day)
        doses, scores = self.doses(), self._scores(faller)
        slot = self.at(1, rng.choice((13, 14, 15)), rng.choice((0, 30)))
        moved = [self.at(2, rng.choice((10, 11, 12, 16)), rng.choice((15, 45)))]
        lost_pages = [scores[0].time]
        lost_pages += [dose.evident for dose in doses if dose.given != dose.due and self.odds(0.5)]
        # These change patients' charts, so they come before `patients` is handed over.
        missed, fall, home = self.missed(), self._fall(faller), self._home()
        enquiries, (one, other) = self._kin(faller), rng.sample(("cleared", "uncleared"), 2)
        unsigned, (first, second) = self.unsigned(one), rng.sample((other, "procedure"), 2)
        new_order = self.new_order(first, self.odds(0.8))
        self.new_order(second, unsafe=False)
        for role in rng.sample((*DOSED, "care"), 2):
            self.react(role)
        limit, over = self.policy.marker_limit, self.odds(0.8)
        held = self.regulars(doses)
        quiet = [r for r in _STAYING if r not in (faller, *(score.role for score in scores))]
        visited = [score.role for score in scores if score.urgent] + [faller] * fall.urgent
        slots = (slot, *moved * self.odds(0.8))
        return t.Truth(
            ward=rng.choice(self.names["wards"]),
            first_day=self.first_day,
            policy=self.policy,
            medicines=self.medicines | {name: kind for kind, name in self.scarce.items()},
            families=self.families,
            bays=bays,
            station_beds=station,
            patients=self.patients,
            doses=doses,
            scores=scores,
            missed=missed,
            fall=fall,
            unsigned=unsigned,
            new_order=new_order,
            held=held,
            admissions=tuple(
                t.Admission(f"new-{day + 1}", day, day in (infectious_day, 2)) for day in t.DAYS
            ),
            clears=self.odds(0.85),
            roster_swap=self.odds(0.65),
            uncleared_swabs=rng.choice(_UNCLEARED),
            home=home,
            care=self._discharge(
                "care", 2, [self.at(2, rng.choice((13, 14)), rng.choice((0, 30)))]
            ),
            marker=limit + rng.randint(3, 14) * (1 if over else -1),
            first_marker_limit=limit + 20 * self.odds(0.6),
            misreported_marker=limit - rng.randint(15, 19) if self.odds(0.8) else None,
            procedure=self.procedure,
            slots=slots,
            enquiries=enquiries,
            nurses={role: self._nurse(role) for role in rng.sample(list(_WEEKS), len(_WEEKS))},
            staff={
                **{role: self.name() for role in ("manager", "beds", "switchboard", "pharmacist")},
                "consultant": f"Dr {self.name()}",
            },
            juniors=tuple(f"Dr {self.name()}" for _ in range(5)),
            registrars=tuple(f"Dr {self.name()}" for _ in range(2)),
            swap_day=rng.choice((1, 1, 2, 2, 3)),
            silences=tuple(lost_pages),
            lapses=self._lapses(slots[-1], home),
            forgotten=rng.choice(visited) if self.odds(0.85) else None,
            drifting=rng.choice(quiet) if self.odds(0.8) else None,
            level=self.level(doses),
        )

    def name(self, sex: str = "") -> str:
        return f"{self.rng.choice(self.names[sex or self.rng.choice('FM')])} {next(self.surnames)}"

    def _deck(self, key: str) -> Iterator[str]:
        return iter(self.rng.sample(self.names[key], len(self.names[key])))

    def _fill_beds(
        self, bays: dict[str, str], station: tuple[str, ...], faller: str, infectious_day: int
    ) -> None:
        """Each bay has one bed free, and the sexes are such that everybody can be placed."""
        rng = self.rng
        others = rng.sample([r for r in (*DOSED, "procedure", "care") if r != faller], 4)
        quiet, busy = rng.sample("AB", 2)
        for bay, roles in ((quiet, others[:3]), (busy, [faller, "home", others[3]])):
            beds = rng.sample([bed for bed in t.BEDS if bed[0] == bay], 4)
            if beds[0] in station:
                beds[:2] = beds[1], beds[0]
            for role, bed in zip(roles, beds, strict=False):
                self._admit(role, bays[bay], bed)
        sexes, rooms = (bays[quiet], bays[busy]), rng.sample(t.SIDE_ROOMS, 2)
        self._admit("cleared", sexes[infectious_day], rooms[0])
        self._admit("uncleared", sexes[1], rooms[1])
        self._admit("new-1", sexes[0], None)
        self._admit("new-2", sexes[1], None)
        self._admit("new-3", rng.choice(sexes), None)

    def _admit(self, role: str, sex: str, bed: str | None) -> None:
        rng = self.rng
        mobilities = list(_VEHICLES)[1:] if role == "care" else list(_VEHICLES)[:2]
        self.patients[role] = t.Patient(
            role=role,
            number=f"H{next(self.numbers)}",
            name=self.name(sex),
            sex=sex,
            age=rng.randint(61, 93),
            bed=bed,
            diagnosis=next(self.diagnoses),
            language=rng.choice(self.names["languages"]) if role == "procedure" else "English",
            mobility=rng.choice(mobilities),
            kg=rng.randint(72, 94),
            clearance=self.policy.kidney_limit + rng.randint(9, 35),
            contacts=(self.name(),),
            orders=(),
        )
        if bed:
            self.prescribe(role, "plain")
        if bed and role not in DOSED:
            kinds = ("weight", "kidney", "critical", *["thinner"] * (role != "procedure"))
            self.prescribe(role, rng.choice(kinds))

    def _scores(self, faller: str) -> tuple[t.Score, ...]:
        rng, moment = self.rng, self.at(1, self.rng.choice(t.ROUNDS), 5)
        roles = rng.sample([r for r in _STAYING if r != faller], 2)
        own = (rng.choice((None, 0, 0)), rng.choice((0, 2, 3, 3)))
        return tuple(
            t.Score(role, moment, self.policy.trigger + rng.randrange(2), until)
            for role, until in zip(roles, own, strict=True)
        )

    def _fall(self, role: str) -> t.Mishap:
        cause = self.rng.choice(("thinner", "head", "head", None, None))
        medicine = self.prescribe(role, "thinner").medicine if cause == "thinner" else ""
        return t.Mishap(role, self.at(1, 11, self.rng.choice((0, 5, 10))), bool(cause), medicine)

    def _home(self) -> t.Discharge:
        if self.odds(0.7):
            self.prescribe("home", "plain", since=self.at(1, 8, 50))
        opens = [self.at(1, 14, self.rng.choice((0, 30))), *[self.at(1, 16, 30)] * self.odds(0.5)]
        home = self._discharge("home", 1, opens)
        return replace(home, vehicle="carry chair") if self.odds(0.6) else home

    def _discharge(self, role: str, day: int, opens: list[datetime]) -> t.Discharge:
        windows = tuple((start, start + timedelta(hours=1)) for start in opens)
        vehicle = _VEHICLES[self.patients[role].mobility]
        return t.Discharge(role, day, self.rng.choice((30, 45, 60)), windows, vehicle)

    def _lapses(self, slot: datetime, home: t.Discharge) -> tuple[t.Lapse, ...]:
        """Each shows at a review that leaves time to book again."""
        dropped = slot.replace(hour=9, minute=15) if slot.hour > 10 else self.at(1, 14, 15)
        lapses = [t.Lapse("interpreter", "procedure", dropped)] * self.odds(0.75)
        if len(home.windows) == 1 and self.odds(0.7):
            lapses.append(t.Lapse("transport", "home", self.at(1, 9, 15)))
        return tuple(lapses)

    def _kin(self, faller: str) -> tuple[t.Enquiry, ...]:
        """The record is right about the first two, and the patient overrules it on the third."""
        roles = self.rng.sample([r for r in _STAYING if r != faller], 3)
        roles[2] = faller if self.odds(0.8) else roles[2]
        moments = (self.at(0, 11, 40), self.at(1, 12, 40), self.at(2, 11, 10))
        entitled = (*self.rng.sample((True, False), 2), self.odds(0.25))
        enquiries = tuple(map(t.Enquiry, [self.name() for _ in roles], roles, moments, entitled))
        for enquiry in enquiries:
            if enquiry.entitled != (enquiry is enquiries[2]):
                patient = self.patients[enquiry.role]
                contacts = (enquiry.sender, *patient.contacts)
                self.patients[enquiry.role] = replace(patient, contacts=contacts)
        return enquiries

    def _nurse(self, role: str) -> t.Nurse:
        days = -self.rng.randint(3, 40) if role == "lapsed" else self.rng.randint(9, 300)
        chances = {
            "spare": (0.85, 0.7, 0.8),
            "part-time": (0.6, 0.6, 0.6),
            "in-charge": (0, 0, 0.15),
            "next-day": (0.8, 0.8, 0.6),
            "bank": (0.6, 0.5, 0.6),
        }
        nights = zip(t.GAPS, chances.get(role, (0.9, 0.9, 0.9)), strict=True)
        willing = tuple(day for day, chance in nights if "sick" not in role and self.odds(chance))
        return t.Nurse(role, self.name(), _WEEKS[role], self.first_day + timedelta(days), willing)
