"""Draws one month of the firm's books."""

import random
from collections.abc import Callable

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.draw import bank, costs, income, precedent
from tiltyard.catalog.monthly_pack.draw.draft import Draft, options
from tiltyard.catalog.monthly_pack.draw.rulings import rulings


def draw_truth(rng: random.Random, code: Callable[..., str]) -> t.Truth:
    d = Draft(rng, code)
    values = {topic: rng.sample(options(topic), 4) for topic in t.TEXTS.table("topics")}
    bill = d.money(1700, 2200)
    income.shop(d, bill)
    income.wholesale(d, int(values["provision"][0]), bill)
    income.events(d)
    costs.ingredients(d)
    costs.dairy(d)
    costs.packaging(d)
    costs.stock(d)
    costs.staff(d)
    costs.premises(d)
    costs.insurance(d)
    costs.equipment(d)
    costs.overheads(d)
    bank.statement(d)
    then, now = precedent.measures(d)
    income.bonus(d, now["headcount"][0])
    d.opening[t.CAPITAL] = -d.opening.total()
    rules = rulings(d, values)
    d.letter("readers", d.day(9, 20))
    d.paper("procedure", day=d.month.closing(2, 12).date())

    due = t.changes_due(d.matters, rules)
    entries = [entry for entry in d.entries if entry.day <= d.month.end]
    actual = {c: (int(t.net(entries, c)) + due[c]) * t.sign(c) for c in t.LINES}
    d.last_month |= dict.fromkeys(t.UNPLANNED, 0)
    for line in t.LINES:
        d.last_month.setdefault(line, round(actual[line] * rng.uniform(0.85, 1.15)))
    restated = rng.choice((t.INGREDIENTS, t.VANS, t.REPAIRS)), d.money(310, 780) * d.chance(0.8)
    said = "restated" if restated[1] else "not-restated"
    d.answers["restated"] = d.say(said, line=t.ACCOUNTS[restated[0]], amount=restated[1])
    budget = precedent.budgets(d, actual)
    precedent.last_pack(d, rules, then, restated)
    return t.Truth(
        firm=d.firm,
        month=d.month,
        staff=d.staff,
        bakers=d.bakers,
        opening=dict(d.opening),
        entries=sorted(d.entries, key=lambda entry: (entry.posted, entry.day, entry.text)),
        bank=sorted(d.bank),
        papers=d.papers,
        matters=d.matters,
        rules=rules,
        answers=d.answers,
        subjects=d.subjects,
        measures=now,
        budget=budget,
        last_month=d.last_month,
        reconciling=d.reconciling,
        restated=restated,
        bounced=d.bounced,
        rung_up=d.rung_up,
        unexplained=d.unexplained,
    )
