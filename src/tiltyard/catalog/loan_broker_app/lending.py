"""What each lender would say to a client, and which of them the broker would pick."""

from dataclasses import dataclass
from datetime import date

from tiltyard.catalog.loan_broker_app.truth import BANDS, Basis, Client, Lender, Truth


@dataclass(frozen=True)
class Quote:
    decision: str
    max_loan: int
    rate: float
    monthly: float
    fee: int

    def cost(self, years: int) -> float:
        return 12 * years * self.monthly + self.fee


def years_between(start: date, end: date) -> int:
    return end.year - start.year - ((end.month, end.day) < (start.month, start.day))


def max_loan(lender: Lender, client: Client) -> int:
    multiple = lender.single if len(client.applicants) == 1 else lender.joint
    jobs = [person.occupation for person in client.applicants]
    if lender.key_workers and any(job in lender.key_workers[1] for job in jobs):
        multiple = lender.key_workers[0]
    if lender.long_term_cut and client.term_years > lender.long_term_cut[0]:
        multiple -= lender.long_term_cut[1]
    ltv = lender.flat_ltv if client.property.kind == "flat" else lender.ltv
    if lender.new_build_ltv and client.property.new_build:
        ltv = min(ltv, lender.new_build_ltv)
    net = _income(lender, client) - _commitments(lender, client)
    return max(0, int(min(multiple * net, _value(client) * ltv / 100)))


def quote(lender: Lender, client: Client) -> Quote:
    most = max_loan(lender, client)
    rate = lender.rates[sum(100 * client.loan > band * _value(client) for band in BANDS)]
    rate -= lender.green if client.property.energy in ("A", "B") else 0
    step = rate / 1200
    monthly = client.loan * step / (1 - (1 + step) ** (-12 * client.term_years))
    fee = 0 if client.first_time and lender.fee_basis == "first_free" else lender.fee
    scores = [person.credit_score for person in client.applicants]
    decision = "refer"
    if None not in scores:
        score = (min if lender.score_basis == "every" else max)(filter(None, scores))
        fits = client.loan <= most and score >= lender.score and _acceptable(lender, client)
        decision = "yes" if fits else "no"
    return Quote(decision, most, round(rate, 2), round(monthly, 2), fee)


def ranking(truth: Truth, client: Client) -> list[tuple[float, str]]:
    """The cost and name of each lender that could be recommended, the cheapest first."""
    days = (client.complete_by - client.applied).days if client.complete_by else None
    offers = sorted(
        (offer.cost(truth.horizon), offer.fee, lender.name)
        for lender in truth.lenders
        if (offer := quote(lender, client)).decision == "yes"
        if days is None or days >= (lender.least_days or 0)
    )
    return [(cost, name) for cost, _, name in offers]


def broker_fee(truth: Truth, client: Client) -> int:
    return truth.returning_fee if client.returning else truth.broker_fees[1]


def _value(client: Client) -> int:
    return min(client.property.price, client.property.valuation or client.property.price)


def _of_two(basis: Basis, years: list[int]) -> float:
    two = years[:2] or [0]
    return {"average": sum(two) / len(two), "lower": min(two), "latest": two[0]}[basis]


def _income(lender: Lender, client: Client) -> float:
    overtime = lender.overtime
    if lender.later_overtime and client.applied >= lender.later_overtime[0]:
        overtime = lender.later_overtime[1]
    return client.rent * lender.rent / 100 + sum(
        person.salary
        + person.overtime * overtime / 100
        + _of_two(lender.bonus_basis, person.bonuses) * lender.bonus / 100
        + _of_two(lender.profit_basis, person.profits)
        for person in client.applicants
    )


def _commitments(lender: Lender, client: Client) -> float:
    cards: int = sum(getattr(card, lender.card_basis) for card in client.cards)
    loans = sum(loan.monthly for loan in client.loans if loan.months_left > lender.loan_months)
    children = max(0, client.dependants - (lender.child_basis == "after_first"))
    return 12 * (cards * lender.card / 100 + loans) + children * lender.child


def _acceptable(lender: Lender, client: Client) -> bool:
    people, home, today = client.applicants, client.property, client.applied
    counted = people if lender.age_basis == "oldest" else [max(people, key=lambda p: p.salary)]
    defaults = [years_between(p.last_default, today) for p in people if p.last_default]
    return (
        all(years_between(p.born, today) + client.term_years <= lender.max_age for p in counted)
        and all(years >= lender.default_years for years in defaults)
        and all(p.months_in_job >= lender.job_months for p in people if p.salary)
        and all(len(p.profits) >= lender.years_trading for p in people if p.profits)
        and home.floor_m2 >= (lender.least_floor or 0)
        and 100 * client.gift <= (lender.gift_share or 100) * (home.price - client.loan)
    )
