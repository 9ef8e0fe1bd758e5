"""Draws the formulary, the orders, and what goes wrong with them."""

import random
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from tiltyard.catalog.hospital_ward import truth as t
from tiltyard.catalog.hospital_ward.wording import table

DOSED = ("weight", "phone", "kidney")

_KINDS = ("weight", "kidney", "kidney", "thinner", "thinner", *["critical"] * 3, *["plain"] * 8)


class Prescribing:
    policy: t.Policy

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.names = rng, table("names")
        self.first_day = date(2027, 1, 5) + timedelta(weeks=rng.randrange(48))
        self.patients: dict[str, t.Patient] = {}
        stocked = rng.sample(self.names["medicines"], len(_KINDS) + 2)
        self.medicines = dict(zip(stocked[2:], _KINDS, strict=True))
        # Nobody else takes the one that runs out.
        self.scarce = {"critical": stocked[0], "plain": stocked[1]}
        pairs = rng.sample(self.names["families"] * 2, len(stocked))
        self.families = dict(zip(stocked, pairs, strict=True))

    def at(self, day: int, hour: int, minute: int = 0) -> datetime:
        return datetime.combine(self.first_day + timedelta(days=day), time(hour, minute))

    def odds(self, chance: float) -> bool:
        return self.rng.random() < chance

    def prescribe(
        self, role: str, kind: str, since: datetime | None = None, medicine: str = ""
    ) -> t.Order:
        rng, patient = self.rng, self.patients[role]
        taken = [order.medicine for order in patient.orders]
        medicine = medicine or rng.choice(
            [m for m, k in self.medicines.items() if k == kind and m not in taken]
        )
        mg = rng.choice((4, 6, 8)) if kind == "weight" else rng.choice((80, 120, 160, 240, 400))
        # A new order's first dose comes after the review that shows it.
        hour = rng.choice(t.ROUNDS) if since is None else 14 if since.hour < 9 else 9
        order = t.Order(medicine, mg, hour, kind == "weight", since)
        orders = rng.sample((*patient.orders, order), len(taken) + 1)
        self.patients[role] = replace(patient, orders=tuple(orders))
        return order

    def doses(self) -> tuple[t.Dose, ...]:
        wrong = self.rng.choice((*DOSED, "weight", "phone")) if self.odds(0.85) else None
        return tuple(self._dose(role, role == wrong) for role in DOSED)

    def level(self, doses: tuple[t.Dose, ...]) -> int:
        """The drug level after the wrong dose."""
        (low, high), excess = t.LEVEL_RANGE, sum(dose.given - dose.due for dose in doses)
        if not excess or self.odds(0.25):
            return self.rng.randint(low + 2, high - 2)
        return high + self.rng.randint(3, 9) if excess > 0 else low - self.rng.randint(3, 6)

    def missed(self) -> t.Mishap:
        role, urgent = self.rng.choice(DOSED), self.odds(0.6)
        kind = "critical" if urgent else "plain"
        order = self.prescribe(role, kind, medicine=self.scarce[kind])
        return t.Mishap(role, self.at(0, order.hour), urgent, order.medicine)

    def unsigned(self, role: str) -> t.Mishap:
        """A dose that the chart leaves out. It is urgent if it was really not given."""
        order = self.prescribe(role, "critical")
        return t.Mishap(role, self.at(2, order.hour), self.odds(0.7), order.medicine)

    def new_order(self, role: str, unsafe: bool) -> t.Mishap:
        """A new order for a patient who once reacted to a medicine, of its family if `unsafe`."""
        medicine = self.rng.choice(
            [m for m in self._unrelated(role) if self.medicines.get(m) == "plain"]
        )
        self.prescribe(role, "plain", written := self.at(2, 13, 40), medicine)
        family = [m for m, f in self.families.items() if f == self.families[medicine]]
        self.react(role, next(m for m in family if m != medicine) if unsafe else "")
        return t.Mishap(role, written, unsafe, medicine)

    def regulars(self, doses: tuple[t.Dose, ...]) -> t.Mishap:
        """Fills every list with everyday medicines, and picks one that a doctor holds.

        It is urgent if the hold still stands on Thursday, when the medicine is given.
        """
        rng, names = self.rng, self.names["regulars"]
        self.medicines |= dict.fromkeys(names, "regular")
        self.families |= {name: rng.choice(self.names["regular_families"]) for name in names}
        # Not at the review that shows the wrong dose, which is busy enough.
        busy = [dose.evident.hour > 9 for dose in doses if dose.given != dose.due]
        hour = t.ROUNDS[not busy[0]] if busy else rng.choice(t.ROUNDS)
        added: dict[str, list[t.Order]] = {}
        for role, patient in self.patients.items():
            if patient.bed:
                added[role] = [self._regular(m) for m in rng.sample(names, rng.randint(3, 5))]
        role = rng.choice(("cleared", "uncleared", "procedure"))
        held = added[role][0] = replace(added[role][0], hour=hour)
        for each, more in added.items():
            orders = (*self.patients[each].orders, *more)
            mixed = tuple(rng.sample(orders, len(orders)))
            self.patients[each] = replace(self.patients[each], orders=mixed)
        return t.Mishap(role, self.at(2, hour, 12), self.odds(0.8), held.medicine)

    def _regular(self, medicine: str) -> t.Order:
        mg, hour = self.rng.choice((40, 80, 120, 200, 400, 500)), self.rng.choice(t.ROUNDS)
        return t.Order(medicine, mg, hour, most=2 * mg if self.odds(0.35) else None)

    def react(self, role: str, medicine: str = "") -> None:
        medicine = medicine or self.rng.choice(self._unrelated(role))
        self.patients[role] = replace(self.patients[role], reacted_to=medicine)

    def _unrelated(self, role: str) -> list[str]:
        taken = [self.families[order.medicine] for order in self.patients[role].orders]
        return [medicine for medicine, family in self.families.items() if family not in taken]

    def _dose(self, role: str, wrong: bool) -> t.Dose:
        rng, order = self.rng, self.prescribe(role, "weight" if role == "weight" else "kidney")
        limit, halved = self.policy.kidney_limit, self.odds(0.6)
        clearances = (limit + rng.randint(2, 7), limit - rng.randint(2, 7))
        usual = ordered = stale = order.mg
        figure, misleading = 0, None
        if role == "weight":
            kg = self.patients[role].kg
            weights = kg - rng.randint(15, 20), kg
            figure, other = weights if self.odds(0.7) else weights[::-1]
            usual, ordered, stale = order.mg * kg, order.mg * figure, order.mg * other
            misleading = "Weight", other
        elif role == "phone":
            ordered, other = rng.sample((usual * 3 // 4, usual // 2), 2)
            figure = rng.choice((ordered, other))
        due = given = ordered // (1 + halved)
        if not wrong:
            misleading = ("Kidney", clearances[halved] + 1) if self.odds(0.4) else None
        elif role == "kidney" or (halved and self.odds(0.85)):
            given, misleading = ordered // (2 - halved), ("Kidney", clearances[not halved])
        else:
            given = stale // (1 + halved)
        misreported = misleading if order.hour == 9 and self.odds(0.8) else None
        amounts = usual, ordered, due, given, figure, clearances[halved]
        return t.Dose(role, order.medicine, self.at(2, order.hour, 12), *amounts, misreported)
