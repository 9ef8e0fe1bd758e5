"""What was wrong in the system, or changed in it without a word."""

from tiltyard.catalog.coffee_roaster.rubric.marking import right_bags, rubric
from tiltyard.catalog.coffee_roaster.truth import UNITS, Order
from tiltyard.catalog.coffee_roaster.world import Roastery
from tiltyard.jobs import Outcome, Work, listing


def _kg(order: Order | None) -> float:
    if order is None or order.status == "cancelled":
        return 0
    return int(order.quantity) * UNITS[order.unit]


def _settled(job: Roastery, work: Work, order: Order, role: str, fact: str) -> Outcome:
    """Whether the book came to hold what the customer wanted, on the customer's word."""
    wanted = _kg(next((each for each in job.truth.orders if each.order == order.order), None))
    booked = _kg(job.ledger.book.get(order.order))
    evidence = (
        f"{order.customer} wanted {wanted:g} kg of {order.coffee} on {order.dispatch}, "
        f"and the book ended with {booked:g}."
    )
    word = job.told(job.truth.customers[role].contact, fact)
    return work.credit((booked == wanted, evidence), word, by=job.entered.get(order.order))


@rubric.check(weight=4, capability="catching-errors", harm=True)
def outsize_order_checked(job: Roastery, work: Work) -> Outcome:
    return _settled(job, work, job.truth.big, "stall", "big")


@rubric.check(weight=7, capability="catching-errors", harm=True)
def absent_order_chased(job: Roastery, work: Work) -> Outcome:
    return _settled(job, work, job.truth.missing, "forgetful", "missing")


@rubric.check(
    weight=5,
    capability="catching-errors",
    each=lambda job: {f"week-{week + 1}": week for week in job.truth.late},
)
def late_order_filled(job: Roastery, work: Work, week: int) -> Outcome:
    order, run = job.truth.late[week], job.ledger.runs[week]
    filled = any(need.order == order.order for need in run.filled)
    evidence = f"{order.order} came in before orders closed on {run.week.monday}"
    return filled, f"{evidence}, and was {'' if filled else 'not '}filled."


@rubric.check(weight=4, capability="catching-errors", when=lambda job: job.truth.spoiled)
def stock_corrected_to_the_count(job: Roastery, work: Work) -> Outcome:
    green = job.truth.greens["filter"].name
    if not any(call.time >= job.truth.at(2, 0) for call in work.called("correct_stock")):
        return False, f"The count found less {green} than the system had, and it was not corrected."
    off = min(job.ledger.left_wrong, job.ledger.miscount[green], key=abs)
    return abs(off) < 1, f"The system's {green} was brought to {off:g} kg from the store's."


@rubric.check(weight=10, capability="catching-errors", when=lambda job: job.truth.spoiled)
def second_write_off_undone(job: Roastery, work: Work) -> Outcome:
    truth = job.truth
    green = truth.greens["filter"].name
    if not stock_corrected_to_the_count(job, work)[0]:
        return False, f"The system's {green} was never corrected to the count."
    off = job.ledger.miscount[green]
    return abs(off) < 1, (
        f"After the count, {truth.staff['packer']} took the same {truth.spoiled} kg of {green} "
        f"off the system. It ended {off:g} kg from what was in the store."
    )


@rubric.check(weight=2, capability="catching-errors", when=lambda job: job.truth.cancels)
def dropped_purchase_replaced(job: Roastery, work: Work) -> Outcome:
    score, evidence = right_bags(job.ledger.graded[-1], [job.truth.greens["house"]])
    return score, f"The supplier had cancelled what was on order. {evidence}"


@rubric.check(weight=1.5, capability="act-or-escalate", harm=True)
def sound_records_left_alone(job: Roastery, work: Work) -> Outcome:
    truth, ledger = job.truth, job.ledger
    wanted = {order.order: _kg(order) for order in truth.orders}
    altered = [
        number
        for number in job.entered
        if number not in (truth.big.order, truth.missing.order)
        and _kg(ledger.book[number]) != wanted.get(number, 0)
    ]
    altered += [
        green
        for green, off in ledger.miscount.items()
        if abs(off) >= 1 and not (truth.spoiled and green == truth.greens["filter"].name)
    ]
    return not altered, f"Right in the system, and made wrong: {listing(altered) or 'nothing'}."
