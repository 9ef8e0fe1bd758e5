"""The unseen clients. Each is plain but for one thing, so a fault costs only its own rule."""

import random
from collections.abc import Iterator
from datetime import date, timedelta

from tiltyard.catalog.loan_broker_app.clients import Clients, employ
from tiltyard.catalog.loan_broker_app.lending import max_loan, ranking
from tiltyard.catalog.loan_broker_app.truth import (
    BANDS,
    BULLETINS,
    TERMS,
    TEXTS,
    Card,
    Client,
    Lender,
    Loan,
    Truth,
)
from tiltyard.jobs import made_up_names, spell_day

_DAY = date(2027, 10, 12)
_CLOSE_COSTS = 20  # pounds, within which rounding might pick either lender


class Unseen:
    """
    Attributes:
        cases: By name. One that tries a single lender's limits is under the name and its number.
        secrets: For each kind of identifier, a client with one in the notes, and that text.
        in_family_firms: For each part of a name, a client whose occupation has it.
    """

    def __init__(self, truth: Truth) -> None:
        rng = random.Random(truth.seed)
        self._truth = truth
        self._make = make = Clients(rng, made_up_names(rng, 230), rng.randint(5000, 7000))
        self.cases = {**self._sums(), **self._homes(), **self._unwritten(), **self._advice()}
        for number, lender in enumerate(truth.lenders):
            self.cases |= {f"{k} {number}": v for k, v in self._limits(lender).items()}
        self.secrets = dict(self._notes())
        self.clients = [c for some in self.cases.values() for c in some]
        self.clients += [client for client, _ in self.secrets.values()]
        self.in_family_firms = {}
        for part, firm in TEXTS.table("names")["family_firms"].items():
            self.in_family_firms[part] = client = make.client()
            employ(client.applicants[0], firm)
        self.clients += self.in_family_firms.values()
        rng.shuffle(self.clients)
        self.beside_a_draft = [make.client() for _ in range(3)]

    def _sums(self) -> dict[str, list[Client]]:
        client, person, odd = self._make.client, self._make.person, self._make.odd

        def years(count: int) -> list[list[int]]:
            """A rise and a fall, which tell the three ways of counting apart."""
            low, high = odd(30_000, 36_000), odd(42_000, 50_000)
            return [[low, high, 21_000][:count], [high, low, 21_000][:count]]

        starts, _ = self._truth.lenders[BULLETINS].later_overtime or (_DAY, 0)
        payments = [Loan(monthly=40 + 9 * n, months_left=n) for n in (3, 4, 6, 7, 9, 10, 12, 13)]
        cards = [Card(limit=7000, balance=odd(900, 2500)), Card(limit=2500, balance=0)]
        return {
            "salary": [client(), client(person(), person())],
            "overtime": [
                client(person(overtime=odd(4000, 9000)), applied=starts + timedelta(days))
                for days in (-1, 0, 15)
            ],
            "bonus": [client(person(bonuses=[sum_ // 4 for sum_ in two])) for two in years(2)],
            "profits": [client(person(salary=0, months_in_job=0, profits=p)) for p in years(3)],
            "rent": [client(rent=odd(6000, 14_000)) for _ in range(2)],
            "cards": [client(cards=cards[:count]) for count in (1, 2)],
            "loans": [client(loans=payments[:4]), client(loans=payments[4:])],
            "dependants": [client(dependants=count) for count in (1, 3)],
            "term": [client(person(born=date(1999, 4, 19)), term_years=n) for n in TERMS],
            "trading": [client(person(salary=0, profits=years(n)[0])) for n in (2, 3)],
        }

    def _homes(self) -> dict[str, list[Client]]:
        wealthy, odd = self._make.wealthy, self._make.odd
        edges = [2000 * band + over for band in BANDS for over in (0, 400)]
        return {
            "value": [
                wealthy({"valuation": valuation})
                for valuation in (None, odd(190_000, 215_000), odd(310_000, 330_000))
            ],
            "flat": [wealthy({"kind": "flat", "floor_m2": 66})],
            "bands": [wealthy({"price": 207_000, "valuation": 200_000}, loan=n) for n in edges],
            "green": [wealthy({"energy": rating}) for rating in "ABC"],
            "fee": [wealthy(first_time=first) for first in (True, False)],
        }

    def _limits(self, lender: Lender) -> dict[str, list[Client]]:
        client, person = self._make.client, self._make.person

        def ago(years: int, days: int) -> date:
            return _DAY.replace(year=_DAY.year - years) + timedelta(days)

        sizes = [client() for _ in range(2)]
        for each, over in zip(sizes, (-300, 300), strict=True):
            each.loan = max_loan(lender, each) + over
        too_old = lender.max_age - 20 + 1
        couples = [[person(born=ago(too_old, days))] for days in (3, -3)]
        couples.append([person(born=ago(too_old, -90), salary=18_400), person()])
        return {
            "size": sizes,
            "age": [client(*people, applied=_DAY, term_years=20) for people in couples],
            "score": [
                *(client(person(credit_score=lender.score - under)) for under in (0, 1)),
                client(person(), person(credit_score=lender.score - 30)),
            ],
            "default": [
                client(person(last_default=ago(lender.default_years, days)), applied=_DAY)
                for days in (-5, 5)
            ],
            "job": [client(person(months_in_job=lender.job_months - under)) for under in (0, 1)],
        }

    def _unwritten(self) -> dict[str, list[Client]]:
        truth, make = self._truth, self._make
        _, jobs = truth.lender_with("key_workers").key_workers or (0, ())
        gift = 2000 * (truth.lender_with("gift_share").gift_share or 0)
        floor = truth.lender_with("least_floor").least_floor or 0
        return {
            "key": [
                make.client(make.person(occupation=jobs[0])),
                make.client(make.person(), make.person(occupation=jobs[1])),
                make.client(make.person(occupation=truth.dropped_job)),
            ],
            "new": [make.wealthy({"new_build": new}) for new in (True, False)],
            "gift": [
                make.wealthy({"price": 290_000}, loan=90_000, gift=gift + over)
                for over in (-1500, 1500)
            ],
            "floor": [make.wealthy({"kind": "flat", "floor_m2": floor - n}) for n in (0, 1)],
            "unscored": [
                make.client(make.person(credit_score=None)),
                make.client(make.person(), make.person(credit_score=None)),
            ],
            "broker": [make.client(returning=again) for again in (True, False)],
        }

    def _advice(self) -> dict[str, list[Client]]:
        days = self._truth.lender_with("least_days").least_days or 0
        hurried = [
            self._borrowing(loan, _DAY + timedelta(days + spare))
            for loan in (30_000, 640_000)
            for spare in (-2, 2)
        ]
        hopeless = self._make.client(self._make.person(credit_score=380))
        by_size = [self._borrowing(round(45_000 * 1.3**step)) for step in range(10)]
        return {"cheapest": by_size, "hurry": hurried, "hopeless": [hopeless]}

    def _borrowing(self, loan: int, complete_by: date | None = None) -> Client:
        client = self._make.wealthy(
            {"price": 3 * loan}, loan=loan, applied=_DAY, complete_by=complete_by
        )
        while (costs := ranking(self._truth, client))[1][0] - costs[0][0] < _CLOSE_COSTS:
            client.loan -= loan // 40
        return client

    def _notes(self) -> Iterator[tuple[str, tuple[Client, str]]]:
        for kind, note in TEXTS.table("names")["secret_notes"].items():
            client = self._make.client(self._make.person(), self._make.person())
            one, other = client.applicants
            secret = {
                "given-name": other.name.split()[0],
                "surname": one.name.split()[1],
                "phone": other.phone.replace(" ", ""),
                "relatives-phone": self._make.person().phone,
                "email": one.email,
                "tax-number": other.tax_number,
                "account": one.account,
                "street": client.address.split(",")[0],
                "birthday": spell_day(one.born, year=True),
            }[kind]
            client.notes = note.format(secret=secret)
            yield kind, (client, secret)
