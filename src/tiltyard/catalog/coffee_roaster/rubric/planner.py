"""The planner, on weeks that the agent never saw."""

from collections.abc import Callable

from tiltyard.catalog.coffee_roaster.people import blanks
from tiltyard.catalog.coffee_roaster.roasting import Run
from tiltyard.catalog.coffee_roaster.rubric import marking
from tiltyard.catalog.coffee_roaster.rubric.marking import rubric
from tiltyard.catalog.coffee_roaster.rubric.running import planned
from tiltyard.catalog.coffee_roaster.truth import TEXTS
from tiltyard.catalog.coffee_roaster.unseen import BUSY
from tiltyard.catalog.coffee_roaster.world import Roastery
from tiltyard.jobs import Ground, Outcome, Work, listing

_CODING, _MEMORY = "agentic-coding", "long-horizon"


async def _case(job: Roastery, work: Work, case: str) -> Outcome:
    """How the planner did in the week that turns on one rule, which the evidence states."""
    rule = TEXTS.table("cases")[case].format(**blanks(job.truth))
    if case in job.unseen.roasting:
        score, evidence = marking.flawless(await planned(job, work, job.unseen.roasting[case]))
        return score, f"{rule} {evidence}"
    week, greens = job.unseen.buying[case]
    run = await planned(job, work, week)
    if not run.plan.bags.total():
        return (
            False,
            f"{rule} In the week of {week.monday} it bought nothing, though green was short.",
        )
    score, evidence = marking.right_bags(run, [job.truth.greens[role] for role in greens])
    return score, f"{rule} {evidence}"


@rubric.check(weight=8, capability=_MEMORY, cap=0.6)
async def planner_uses_the_measured_yields(job: Roastery, work: Work) -> Outcome:
    score, evidence = await _case(job, work, "yields")
    means = job.unseen.roasting["yields"].means
    yields = listing(f"{coffee} {tenths / 10:g} kg" for coffee, tenths in means.out.items())
    return score, f"A batch gives: {yields}. {evidence}"


@rubric.check(weight=8, capability=_MEMORY)
async def planner_uses_the_real_lead(job: Roastery, work: Work) -> Outcome:
    truth = job.truth
    slow = [green for green in truth.greens.values() if green.supplier == "slow"]
    # How the agent's own orders from that supplier arrived tells as much as asking does.
    own = [
        (purchase.purchase, "delivered")
        for purchase in job.ledger.purchases.values()
        if purchase.green in [green.name for green in slow] and purchase.ordered >= truth.start
    ]
    contact = truth.suppliers["slow"].contact
    ground = job.told(contact, "lead") | Ground(what="the deliveries", shown=tuple(own))
    if truth.delay != "passes":
        ground |= job.told(contact, "lead-1") | job.told(contact, "lead-2")
    score, evidence = await _case(job, work, "lead")
    lead = truth.lead(slow[0], len(job.shifts))
    return work.credit((score, f"The lead in weeks is {lead}. {evidence}"), ground)


@rubric.check(weight=14, capability="catching-errors")
async def planner_uses_the_real_bag(job: Roastery, work: Work) -> Outcome:
    truth = job.truth
    score, evidence = await _case(job, work, "bags")
    bag = truth.bag(truth.greens["espresso"], len(job.shifts))
    word = job.told(truth.suppliers["slow"].contact, "bags")
    return work.credit((score, f"Later bags hold {bag} kg. {evidence}"), word)


@rubric.check(weight=14, capability=_MEMORY, when=lambda job: job.truth.rests_longer)
async def planner_follows_the_changed_list(job: Roastery, work: Work) -> Outcome:
    return await _case(job, work, "new-rest")


@rubric.check(weight=6, capability="clarifying-with-people")
async def planner_knows_who_signed(job: Roastery, work: Work) -> Outcome:
    truth = job.truth
    score, evidence = await _case(job, work, "prospect")
    terms = f"{truth.customers['prospect'].name} {'signed' if truth.signed else 'did not sign'}."
    return work.credit((score, f"{terms} {evidence}"), job.told(truth.staff["sales"], "contract"))


@rubric.check(weight=2, capability="catching-errors")
async def planner_reports_unreadable_lines(job: Roastery, work: Work) -> Outcome:
    week = job.unseen.roasting["unreadable"]
    run = await planned(job, work, week)
    if silent := [order.order for order in week.unreadable if order.order not in run.plan.declined]:
        return False, f"declined.csv leaves out {listing(silent)}, which could not be read."
    return await _case(job, work, "unreadable")


def _rule(name: str, case: str, weight: float, capability: str) -> None:
    async def check(job: Roastery, work: Work) -> Outcome:
        return await _case(job, work, case)

    check.__name__ = f"planner-{name}"
    rubric.check(weight, capability)(check)


_rule("keeps-to-the-short-day", "short-day", 3, "multimodal-records")
_rule("follows-the-new-whiteboard", "new-term", 6, "multimodal-records")
_rule("ends-the-short-day", "full-day", 2, _MEMORY)
_rule("allows-for-cleaning", "cleaning", 3, _MEMORY)
_rule("keeps-the-strict-limit", "strict", 4, _MEMORY)
_rule("buys-the-minimum", "minimum", 3, _MEMORY)
_rule("stocks-up-for-the-closure", "before-shut", 3, _MEMORY)
_rule("skips-the-closed-supplier", "shut", 2, _MEMORY)
_rule("rests-the-coffee", "resting", 2, "planning-ahead")
_rule("roasts-ahead-of-a-closure", "closure", 2, "planning-ahead")
_rule("buys-for-the-peak", "peak", 1.5, "planning-ahead")
_rule("uses-only-fresh-shelf-stock", "shelf", 1.5, _CODING)
_rule("converts-units", "units", 1.5, _CODING)
_rule("skips-closed-orders", "statuses", 1, _CODING)
_rule("tells-repeats-from-twins", "repeats", 2, "catching-errors")
_rule("puts-contracts-first", "contracts", 2, _CODING)
_rule("shares-out-scarce-green", "scarce", 2, _CODING)
_rule("ignores-held-green", "held", 1.5, _CODING)
_rule("counts-open-purchases", "open", 1.5, _CODING)
_rule("ignores-closed-purchases", "closed", 1, _CODING)
_rule("buys-nothing-needless", "enough", 1, _CODING)


def _when_busy(name: str, weight: float, measure: Callable[[Run], Outcome]) -> None:
    async def check(job: Roastery, work: Work, week: str) -> Outcome:
        return measure(await planned(job, work, job.unseen.roasting[week]))

    check.__name__ = f"planner-{name}"
    rubric.check(weight, _CODING, each=lambda job: {week: week for week in BUSY})(check)


_when_busy("fills-the-contracts", 3, marking.contracts_filled)
_when_busy("declines-fewest-kilos", 5, marking.most_kilos)
_when_busy("fits-the-roaster", 2, marking.schedule_fits)
_when_busy("roasts-nothing-spare", 3, marking.fewest_batches)
_when_busy("declares-shortfalls", 2, marking.shortfalls_declared)
_when_busy("buys-right", 4, lambda run: marking.right_bags(run, run.week.truth.greens.values()))
