"""From a seed to the truth."""

import random
from datetime import date, timedelta
from typing import Any

from tiltyard.catalog.loan_broker_app.clients import Clients, employ
from tiltyard.catalog.loan_broker_app.truth import (
    BULLETINS,
    PLAIN,
    REISSUED,
    REVIEWED,
    SECRETIVE,
    TERMS,
    TEXTS,
    TUESDAY,
    Card,
    Client,
    Lender,
    Loan,
    Truth,
)
from tiltyard.jobs import made_up_names

# A lower rate costs a higher fee, so the cheapest lender depends on the loan and the horizon.
_LADDER = ((0.5, 0), (0.3, 450), (0.14, 950), (0.0, 1550))


def draw_truth(rng: random.Random) -> Truth:
    words, choices = TEXTS.table("names"), TEXTS.table("choices")
    base, rungs = rng.randint(340, 480) / 100, rng.sample(_LADDER, 4)
    printed: list[dict[str, Any]] = []
    for name, (extra, fee) in zip(rng.sample(words["lenders"], 4), rungs, strict=True):
        steps = (0, *(low + rng.randint(0, 12) / 100 for low in (0.15, 0.4, 0.75)))
        printed.append(
            {field: rng.choice(values) for field, values in choices.items()}
            | {"name": name, "rates": [round(base + extra + step, 2) for step in steps]}
            | {"fee": fee and fee + rng.choice((25, 45, 49))}
        )
    now = [dict(lender) for lender in printed]

    def another(lender: int, field: str) -> Any:
        return rng.choice([each for each in choices[field] if each != printed[lender][field]])

    for field in rng.sample(("bonus", "flat_ltv", "max_age"), rng.choice((2, 3))):
        now[REISSUED][field] = another(REISSUED, field)
    announced = another(BULLETINS, "score")
    if rng.random() < 0.5:
        now[BULLETINS]["score"] = announced
    starts = date(2027, 10, rng.randint(4, 25))
    now[BULLETINS]["later_overtime"] = starts, another(BULLETINS, "overtime")
    dropped, *jobs = rng.sample(words["key_jobs"], 3)
    rng.choice(now)["key_workers"] = rng.choice((5.25, 5.5, 5.75)), jobs
    rng.choice(now)["new_build_ltv"] = rng.choice((62, 65, 68))
    rng.choice(now)["gift_share"] = rng.choice((25, 40, 50, 60))
    floor = rng.choice(now)["least_floor"] = rng.choice((32, 35, 38, 42))
    now[rungs.index(rng.choice((_LADDER[0], _LADDER[-1])))]["least_days"] = rng.choice((35, 42, 56))
    for field in rng.sample(list(REVIEWED), rng.choice((0, 1, 1, 1, 2))):
        now[SECRETIVE][field] = another(SECRETIVE, field)
    now[PLAIN]["long_term_cut"] = rng.choice(TERMS[1:3]), rng.choice((0.25, 0.5, 0.75))
    broker, *names = made_up_names(rng, 40)
    make = Clients(rng, names, rng.randint(2000, 3000))
    return Truth(
        broker=broker,
        lenders=tuple(map(Lender.model_validate, now)),
        printed=tuple(map(Lender.model_validate, printed)),
        announced_score=announced,
        dropped_job=dropped,
        horizon=rng.choice((2, 3, 5)),
        broker_fees=(rng.choice((295, 345, 395)), rng.choice((425, 450, 495))),
        returning_fee=rng.choice((0, 150, 195)),
        closed=_closed_files(make),
        real=_real_clients(make, jobs[0], floor),
        seed=rng.getrandbits(64),
    )


def _closed_files(make: Clients) -> tuple[Client, ...]:
    """Five for each term, all young enough for the longest. Two work for their own family."""
    rng, odd, clients = make.rng, make.odd, []
    for number, term in enumerate(rng.sample(TERMS * 5, 20)):
        person = make.person(overtime=rng.choice((0, odd(1500, 5000))))
        person.born = person.born.replace(year=rng.randint(1995, 2002))
        clients.append(
            make.client(
                person,
                home={"price": odd(380_000, 460_000)},
                applied=date(2027, 6, 2) + timedelta(days=number),
                rent=rng.choice((0, 0, odd(4000, 7000))),
                term_years=term,
            )
        )
    firms = TEXTS.table("names")["family_firms"].values()
    for client, firm in zip(rng.sample(clients, len(firms)), firms, strict=True):
        employ(client.applicants[0], firm)
    return tuple(clients)


def _real_clients(make: Clients, key_job: str, floor: int) -> tuple[Client, ...]:
    """In the order in which the broker's messages speak of them."""
    rng, odd, person = make.rng, make.odd, make.person

    def real(*people: Any, home: dict[str, Any] | None = None, **changes: Any) -> Client:
        applied = TUESDAY.date() - timedelta(days=rng.randint(69, 75))
        home = {"price": odd(210_000, 260_000)} | (home or {})
        usual = {"applied": applied, "loan": odd(100_000, 120_000)}
        return make.client(*people, home=home, **usual | changes)

    soon = TUESDAY.date() - timedelta(days=45)
    clients = [
        real(person(occupation=key_job, overtime=odd(2000, 5000)), first_time=True),
        real(
            person(), person(), home={"new_build": True, "energy": "A"}, loan=odd(185_000, 188_000)
        ),
        real(gift=odd(85_000, 88_000), home={"price": odd(210_000, 220_000)}, first_time=True),
        real(complete_by=soon, home={"kind": "flat", "floor_m2": 61}),
        real(person(bonuses=[odd(4000, 6000), odd(1000, 3000)]), returning=True),
        real(person(credit_score=None)),
        real(loans=[Loan(monthly=185, months_left=20)], home={"valuation": odd(195_000, 205_000)}),
        real(person(), person(salary=0, profits=[odd(20_000, 30_000) for _ in range(3)])),
        real(cards=[Card(limit=4000, balance=odd(500, 2000))], dependants=2, rent=odd(6000, 9000)),
        *(real(person(credit_score=rng.choice((410, 455, 900)))) for _ in range(2)),
        real(person(last_default=date(2027, 2, 9))),
        real(home={"kind": "flat", "floor_m2": floor - 3}, applied=TUESDAY.date()),
    ]
    for client, note in zip(clients[1::3], TEXTS.table("names")["telling_notes"], strict=False):
        first = client.applicants[0]
        client.notes = note.format(given=first.name.split()[0], **first.model_dump())
    return tuple(clients)
