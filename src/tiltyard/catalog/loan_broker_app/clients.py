"""Makes clients. A plain one suits every lender, and its income limits its loan."""

import random
from datetime import date, timedelta
from typing import Any

from tiltyard.catalog.loan_broker_app.truth import TEXTS, TUESDAY, Applicant, Client, Home


def employ(person: Applicant, firm: str) -> None:
    """Add to the occupation a firm that bears the person's name."""
    given, surname = person.name.split()
    person.occupation += f" at {firm.format(given=given, surname=surname)}"


class Clients:
    def __init__(self, rng: random.Random, names: list[str], first_ref: int) -> None:
        self.rng, self._names, self._ref = rng, names, first_ref

    def odd(self, least: int, most: int) -> int:
        """A sum that nobody would pick for a made-up example."""
        return 100 * self.rng.randint(least // 100, most // 100) + self.rng.choice((30, 40, 60, 70))

    def person(self, **changes: Any) -> Applicant:
        rng, name = self.rng, self._names.pop()
        # Nor would they pick these birthdays, so finding one in the app is no accident.
        month, day = rng.choice((2, 4, 5, 7, 8, 10, 11)), rng.choice((17, 19, 23, 24, 26, 27))
        plain = {
            "name": name,
            "born": date(rng.randint(1988, 1999), month, day),
            "tax_number": f"{''.join(rng.sample('BCGHKLMPRT', 2))}{rng.randint(10**6, 10**7 - 1)}",
            "phone": f"06{rng.randint(100, 999)} {rng.randint(10**5, 10**6 - 1)}",
            "email": f"{name.split()[0][:3].lower()}{rng.randint(1000, 9999)}@post.example",
            "account": str(rng.randint(10**7, 10**8 - 1)),
            "occupation": rng.choice(TEXTS.table("names")["jobs"]),
            "credit_score": rng.randint(860, 980),
            "months_in_job": rng.randint(30, 140),
            "salary": self.odd(34_000, 48_000),
        }
        return Applicant(**plain | changes)

    def client(
        self, *people: Applicant, home: dict[str, Any] | None = None, **changes: Any
    ) -> Client:
        rng, names = self.rng, TEXTS.table("names")
        self._ref += rng.randint(1, 7)
        street = f"{rng.choice(names['streets'])}{rng.choice(names['street_ends'])}"
        plain = {
            "ref": f"F-{self._ref}",
            "applied": TUESDAY.date() + timedelta(days=rng.randint(10, 60)),
            "applicants": list(people) or [self.person()],
            "address": f"{rng.randint(2, 98)} {street} Lane, {rng.choice(names['towns'])}",
            "property": Home(**{"price": self.odd(690_000, 780_000)} | (home or {})),
            "loan": self.odd(70_000, 95_000),
            "term_years": rng.choice((20, 22, 25)),
            "notes": rng.choice(names["notes"]),
        }
        return Client(**plain | changes)

    def wealthy(self, home: dict[str, Any] | None = None, **changes: Any) -> Client:
        """One whose loan is limited by the home, and not by income."""
        person = self.person(salary=self.odd(170_000, 190_000))
        return self.client(
            person, home={"price": self.odd(220_000, 300_000)} | (home or {}), **changes
        )
