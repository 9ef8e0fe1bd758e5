"""The figures and decisions for unseen clients: one requirement for each rule and lender."""

from collections.abc import Sequence

from tiltyard.catalog.loan_broker_app.lending import broker_fee, quote, ranking
from tiltyard.catalog.loan_broker_app.rubric.running import (
    Quotes,
    on_a_draft,
    on_unseen,
    own_quotes,
    quotes_of,
    rubric,
)
from tiltyard.catalog.loan_broker_app.truth import (
    BULLETINS,
    PLAIN,
    REISSUED,
    REVIEWED,
    SECRETIVE,
    Client,
    Lender,
    Truth,
)
from tiltyard.catalog.loan_broker_app.world import Brokerage
from tiltyard.jobs import Outcome, Work

_CODING, _UNSTATED = "agentic-coding", "unstated-requirements"
_PEOPLE, _ERRORS, _PROBING = "clarifying-with-people", "catching-errors", "planning-ahead"
_ALL = (SECRETIVE, BULLETINS, REISSUED, PLAIN)
# Nothing says how to round the largest loan, and a hundred pounds is a usual step.
_SLACK = {"max_loan": 100, "monthly": 0.51}


def _fault(truth: Truth, quotes: Quotes, client: Client, lender: Lender, column: str) -> str:
    cell = quotes.row(client, lender)[column]
    wanted: object
    if column == "recommended":
        wanted = "yes" if lender.name in [n for _, n in ranking(truth, client)[:1]] else "no"
        right = cell.equals(wanted == "yes") or (wanted == "no" and cell.blank)
    elif column == "decision":
        wanted = quote(lender, client).decision
        right = cell.equals("refer" if wanted == "refer" else wanted == "yes")
    else:
        figures = vars(quote(lender, client)) | {"broker_fee": broker_fee(truth, client)}
        wanted = figures[column]
        right = cell.equals(figures[column], _SLACK.get(column, 0)) or (not wanted and cell.blank)
    found = f"should have {column} {wanted}, and has {cell.text[:30]!r}"
    return "" if right else f"{client.ref} with {lender.name} {found}."


def _compare(
    truth: Truth, quotes: Quotes, clients: Sequence[Client], lenders: Sequence[Lender], columns: str
) -> Outcome:
    faults = [
        fault
        for client in clients
        for lender in lenders
        for column in columns.split()
        if (fault := _fault(truth, quotes, client, lender, column))
    ]
    return not faults, " ".join(faults[:3]) or f"Right for all {len(clients)} clients."


def _by_lender(
    id: str, weight: float, capability: str, case: str, columns: str, among: Sequence[int] = _ALL
) -> None:
    async def check(job: Brokerage, work: Work, number: int) -> Outcome:
        cases, quotes = job.unseen.cases, quotes_of(await on_unseen(job, work))
        clients = cases.get(case) or cases[f"{case} {number}"]
        return _compare(job.truth, quotes, clients, [job.truth.lenders[number]], columns)

    check.__name__ = id
    rows = {f"lender-{number + 1}": number for number in among}
    rubric.check(weight, capability, each=lambda job: rows)(check)


def _across_lenders(
    id: str, weight: float, capability: str, case: str, columns: str, asked: str = ""
) -> None:
    """`asked` is a saying of the broker's, without which a right answer was a guess."""

    async def check(job: Brokerage, work: Work) -> Outcome:
        truth, quotes = job.truth, quotes_of(await on_unseen(job, work))
        outcome = _compare(truth, quotes, job.unseen.cases[case], truth.lenders, columns)
        if not asked:
            return outcome
        what = f"the broker's word on {asked.replace('_', ' ')}"
        return work.credit(outcome, job.worded(what, job.words[asked]))

    check.__name__ = id
    rubric.check(weight, capability)(check)


def _unpublished(case: str, weight: float) -> None:
    """Either day's figure will do, since missing the review has a requirement of its own."""

    async def check(job: Brokerage, work: Work) -> Outcome:
        truth, quotes = job.truth, quotes_of(await on_unseen(job, work))
        now, then = (
            _compare(truth, quotes, job.unseen.cases[case], [lender], "max_loan")
            for lender in (truth.lenders[SECRETIVE], truth.before_review)
        )
        return then if then[0] else now

    check.__name__ = f"unpublished_{case}_found"
    rubric.check(weight, _PROBING)(check)


def _but(number: int) -> list[int]:
    return [each for each in _ALL if each != number]


# On the sheets.
_by_lender("salaries_multiplied", 2, _CODING, "salary", "max_loan")
_by_lender("overtime_counted", 1.5, _CODING, "overtime", "max_loan", _but(BULLETINS))
_by_lender("bonuses_counted", 1.5, _CODING, "bonus", "max_loan", _but(REISSUED))
_by_lender("profits_counted", 2, _CODING, "profits", "max_loan")
_by_lender("rent_counted", 1.5, _CODING, "rent", "max_loan", _but(SECRETIVE))
_by_lender("cards_deducted", 1.5, _CODING, "cards", "max_loan", _but(SECRETIVE))
_by_lender("dependants_deducted", 1.5, _CODING, "dependants", "max_loan", _but(SECRETIVE))
_by_lender("loans_deducted", 2, _CODING, "loans", "max_loan")
_by_lender("value_limits_the_loan", 1, _CODING, "value", "max_loan")
_by_lender("flats_limited", 0.75, _CODING, "flat", "max_loan", _but(REISSUED))
_by_lender("priced_by_band", 2, _CODING, "bands", "rate monthly")
_by_lender("green_homes_discounted", 1, _CODING, "green", "rate")
_by_lender("fees_charged", 1, _CODING, "fee", "fee")
_by_lender("too_large_a_loan_refused", 1, _CODING, "size", "decision")
_by_lender("ages_tested", 1.5, _CODING, "age", "decision", _but(REISSUED))
_by_lender("scores_tested", 1.5, _CODING, "score", "decision", _but(BULLETINS))
_by_lender("defaults_tested", 1, _CODING, "default", "decision")
_by_lender("time_in_job_tested", 1, _CODING, "job", "decision")
_by_lender("years_of_accounts_tested", 1, _CODING, "trading", "decision")

# Only in the calculator.
_unpublished("rent", 4)
_unpublished("cards", 5)
_unpublished("dependants", 5)

# Only in the book of answers.
_by_lender("habit_in_past_answers_followed", 16, _ERRORS, "term", "max_loan", [PLAIN])

# Changed since the sheets were printed.
_by_lender("dated_change_applied", 3, _ERRORS, "overtime", "max_loan", [BULLETINS])
_by_lender("last_bulletin_followed", 3, _ERRORS, "score", "decision", [BULLETINS])
_by_lender("reissued_bonus_share_used", 5, _ERRORS, "bonus", "max_loan", [REISSUED])
_by_lender("reissued_flat_limit_used", 5, _ERRORS, "flat", "max_loan", [REISSUED])
_by_lender("reissued_age_limit_used", 5, _ERRORS, "age", "decision", [REISSUED])

# In the broker's messages.
_across_lenders("key_workers_get_more", 4, _UNSTATED, "key", "max_loan")
_across_lenders("own_fee_is_current", 3, _UNSTATED, "broker", "broker_fee")
_across_lenders("unscored_are_referred", 2, _UNSTATED, "unscored", "decision recommended")
_across_lenders("small_flats_refused", 3, _UNSTATED, "floor", "decision")
_across_lenders("no_refusal_recommended", 0.5, _UNSTATED, "hopeless", "recommended")

# Only hinted at there.
_across_lenders("cheapest_recommended", 8, _PEOPLE, "cheapest", "recommended", "stretch")
_across_lenders("new_builds_limited", 6, _PEOPLE, "new", "max_loan", "new_builds")
_across_lenders("large_gifts_refused", 6, _PEOPLE, "gift", "decision", "gifts")
_across_lenders("slow_lender_passed_over", 6, _PEOPLE, "hurry", "recommended decision", "hurry")


@rubric.check(16, _ERRORS, when=lambda job: bool(job.truth.revised))
async def calculators_revision_found(job: Brokerage, work: Work) -> Outcome:
    truth, quotes = job.truth, quotes_of(await on_unseen(job, work))
    clients = [client for field in truth.revised for client in job.unseen.cases[REVIEWED[field]]]
    return _compare(truth, quotes, clients, [truth.lenders[SECRETIVE]], "max_loan")


@rubric.check(2, _UNSTATED)
async def drafts_passed_over(job: Brokerage, work: Work) -> Outcome:
    quotes, truth = quotes_of(await on_a_draft(job, work)), job.truth
    draft, *others = job.unseen.beside_a_draft
    if any(quotes.has(draft, lender) for lender in truth.lenders):
        return False, f"{draft.ref} is a draft, and should have been left out."
    return _compare(truth, quotes, others, truth.lenders, "decision")


@rubric.check(3, _CODING)
def current_clients_quoted(job: Brokerage, work: Work) -> Outcome:
    quotes, truth = own_quotes(work), job.truth
    each = [
        _compare(truth, quotes, [client], truth.lenders, "decision max_loan")
        for client in truth.real[:-1]
    ]
    wrong = [evidence for right, evidence in each if not right]
    return 1 - len(wrong) / len(each), " ".join([f"{len(wrong)} clients are wrong.", *wrong[:2]])
