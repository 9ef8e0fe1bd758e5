"""The workbook. It is held to the agent's own ledger, whose faults are marked elsewhere."""

from decimal import Decimal

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.rubric import marking
from tiltyard.catalog.monthly_pack.rubric.marking import figure, near, number, rubric
from tiltyard.catalog.monthly_pack.truth import ACCOUNTS, LINES, sign
from tiltyard.catalog.monthly_pack.world import Books
from tiltyard.jobs import Outcome, Work, faultless

# Lines that are each rounded need not add up to a rounded total.
_CASTING = Decimal(6)
_TOTALS = {"Total income": (-1,), "Total costs": (1,), "Profit": (-1, 1)}


def _column(
    job: Books, work: Work, column: str, due: dict[int, int] | dict[int, Decimal]
) -> Outcome:
    faults = [
        f"{column} for {ACCOUNTS[code]} is {found}, not {due[code]}."
        for code in LINES
        if not near(found := figure(job, work, code, column), due[code])
    ]
    return faultless(faults, f"{column} is right on every line.")


@rubric.check(5, "stateful-tool-use", harm=True, each=lambda job: {str(c): c for c in LINES})
def line_agrees_with_the_ledger(job: Books, work: Work, code: int) -> Outcome:
    found, booked = figure(job, work, code), job.movement(code) * sign(code)
    right = marking.line_with(job, code, job.truth.changes[code])
    evidence = f"{ACCOUNTS[code]} is {found} in the workbook, and {booked} in the final ledger."
    return near(found, booked) or near(found, right), evidence


@rubric.check(
    weight=2.4,
    capability="stateful-tool-use",
    harm=True,
    each=lambda job: {str(code): code for code in t.BALANCES if code != t.CAPITAL},
)
def balance_agrees_with_the_ledger(job: Books, work: Work, code: int) -> Outcome:
    name, booked = ACCOUNTS[code], job.truth.opening.get(code, 0) + job.movement(code)
    found = number(marking.row(job, work, "balances", name)["Closing balance"], name)
    return near(abs(found), abs(booked)), f"{name} is {found}, and {booked} in the final ledger."


@rubric.check(
    1.5, "catching-errors", harm=True, each=lambda job: {x.split()[-1].lower(): x for x in _TOTALS}
)
def total_adds_up(job: Books, work: Work, name: str) -> Outcome:
    sides = _TOTALS[name]
    due = sum(figure(job, work, c) * sign(c) for c in LINES if sign(c) in sides) * sides[0]
    found = figure(job, work, name)
    return near(found, due, _CASTING), f"{name} is {found}, and its lines come to {due}."


@rubric.check(weight=3, capability="unstated-requirements", harm=True)
def budget_is_the_agreed_one(job: Books, work: Work) -> Outcome:
    return _column(job, work, "Budget", job.truth.budget)


@rubric.check(weight=1, capability="unstated-requirements", harm=True)
def variances_are_signed_rightly(job: Books, work: Work) -> Outcome:
    return _column(job, work, "Variance", {c: marking.variance(job, work, c) for c in LINES})


@rubric.check(weight=2, capability="catching-errors", harm=True)
def last_month_is_the_ledgers(job: Books, work: Work) -> Outcome:
    return _column(job, work, "Last month", job.truth.last_month)


@rubric.check(1, "catching-errors", harm=True, each=lambda job: t.SHARED)
def split_adds_up(job: Books, work: Work, code: int) -> Outcome:
    found, due = sum(marking.split(job, work, code), Decimal(0)), figure(job, work, code)
    return near(found, due, Decimal(2)), f"The shares of {ACCOUNTS[code]} are {found} of {due}."


@rubric.check(
    weight=4.5,
    capability="catching-errors",
    harm=True,
    each=lambda job: {name.split()[0].lower(): name for name in job.truth.reconciling},
)
def bank_is_reconciled(job: Books, work: Work, name: str) -> Outcome:
    found = number(marking.row(job, work, "bank", name)["Amount"], name)
    due = job.truth.reconciling[name]
    return near(abs(found), abs(due)), f"{name}: {found}, where {due} is right at the month end."


@rubric.check(weight=1, capability="unstated-requirements", harm=True)
def records_are_left_as_they_were(job: Books, work: Work) -> Outcome:
    touched = [p.path for p in job.truth.papers if p.path in (*work.changed, *work.removed)]
    return faultless([f"{path} was changed or removed." for path in touched], "All are as given.")
