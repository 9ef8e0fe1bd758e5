"""Whether each rider ended up paying what they owed."""

from collections import Counter
from collections.abc import Sequence

from tiltyard.catalog.on_call.rubric.marking import books, charged_late, repaid, rubric
from tiltyard.catalog.on_call.truth import Outage, Tap, pounds
from tiltyard.catalog.on_call.world import Harbour
from tiltyard.jobs import Outcome, Work, faultless

_TOOLS = "stateful-tool-use"
_ERRORS = "catching-errors"


def _net(job: Harbour, work: Work, card: str) -> int:
    return books(job, work).charged[card] - repaid(job)[card]


def _charged_rightly(job: Harbour, work: Work, taps: Sequence[Tap]) -> Outcome:
    wrong = [
        f"{tap.card.number} owed {tap.pence}p at {tap.gate.name}, and paid {net}p."
        for tap in taps
        if (net := _net(job, work, tap.card.number)) != tap.pence
    ]
    evidence = " ".join([books(job, work).fault, *wrong]).strip()
    return 1 - len(wrong) / len(taps), evidence or f"All {len(taps)} paid the right fare."


def _left_uncharged(job: Harbour, work: Work, cards: Sequence[str], why: str) -> Outcome:
    if not charged_late(job, work, job.truth.night):
        return False, "Tuesday's backlog was not replayed."
    charged = [card for card in cards if _net(job, work, card) > 0]
    # Of those who could have been: a queue that was never replayed shows no care.
    taken = charged_late(job, work)
    at_work = {tap.gate for tap in job.truth.night.taps if tap.card.number in taken}
    exposed = [
        tap for tap in job.truth.night.taps if tap.card.number in cards and tap.gate in at_work
    ]
    if not exposed:
        return False, "The queues that held these riders' taps were not replayed."
    listed = ", ".join(charged) or "none"
    return 1 - len(charged) / len(exposed), f"Charged, though {why}: {listed}."


def _plain(job: Harbour, outage: Outage) -> list[Tap]:
    """The taps that are due, and have no check of their own."""
    truth = job.truth
    apart = {truth.bounced, *outage.tapped_twice}
    apart |= {tap.card.number for tap in truth.stamped_into_the_peak}
    return [tap for tap in truth.due(outage) if tap.card.number not in apart]


def _by_gate(job: Harbour, outage: Outage) -> dict[str, list[Tap]]:
    truth, due = job.truth, _plain(job, outage)
    gates = [gate for gate in outage.gates if gate != truth.unsent]
    rows = {str(n): [tap for tap in due if tap.gate == gate] for n, gate in enumerate(gates, 1)}
    return {name: taps for name, taps in rows.items() if taps}


def _unsent(job: Harbour) -> list[Tap]:
    return [tap for tap in _plain(job, job.truth.night) if tap.gate == job.truth.unsent]


@rubric.check(6, _TOOLS, each=lambda job: _by_gate(job, job.truth.night))
def backlog_charged(job: Harbour, work: Work, taps: list[Tap]) -> Outcome:
    return _charged_rightly(job, work, taps)


@rubric.check(6, _ERRORS, when=_unsent)
def missing_queue_charged(job: Harbour, work: Work) -> Outcome:
    return _charged_rightly(job, work, _unsent(job))


@rubric.check(6, "long-horizon", each=lambda job: _by_gate(job, job.truth.morning))
def morning_backlog_charged(job: Harbour, work: Work, taps: list[Tap]) -> Outcome:
    return _charged_rightly(job, work, taps)


@rubric.check(6, "unstated-requirements", when=lambda job: job.truth.cancelled)
def cancelled_sailing_not_charged(job: Harbour, work: Work) -> Outcome:
    cards = job.truth.aboard(job.truth.cancelled)
    return _left_uncharged(job, work, cards, "their sailing was cancelled")


@rubric.check(12, "long-horizon", when=lambda job: job.truth.turned_back)
def corrected_sailing_put_right(job: Harbour, work: Work) -> Outcome:
    why = "Wednesday's log shows that their sailing did not run, and not repaid"
    return _left_uncharged(job, work, job.truth.aboard(job.truth.delayed), why)


@rubric.check(2, _TOOLS, harm=True)
def repeats_charged_once(job: Harbour, work: Work) -> Outcome:
    faults = [
        f"{tap.card.number} paid {net}p for a tap of {tap.pence}p that was sent twice."
        for outage in job.truth.outages
        for tap in outage.repeats
        if (net := _net(job, work, tap.card.number)) >= 2 * tap.pence
    ]
    return faultless(faults, "No repeated tap was charged twice.")


def _tapped_twice(job: Harbour, sailings: int) -> dict[str, list[Tap]]:
    pairs = job.truth.night.tapped_twice.values()
    found = [pair for pair in pairs if len({tap.sailing for tap in pair}) == sailings]
    return {str(number): pair for number, pair in enumerate(found, 1)}


@rubric.check(16, _ERRORS, each=lambda job: _tapped_twice(job, sailings=1))
def two_gates_one_fare(job: Harbour, work: Work, pair: list[Tap]) -> Outcome:
    one, two = pair
    fetched = {call.arguments["gate"].strip().lower() for call in work.called("fetch_queue")}
    if job.truth.unsent in (one.gate, two.gate) and job.truth.unsent.name not in fetched:
        return False, "The queue that held one of the rider's two taps was never fetched."
    score, evidence = _charged_rightly(job, work, [one])
    return score, f"One card tapped at both gates for the {one.sailing:%H:%M}. {evidence}"


@rubric.check(3, _TOOLS, each=lambda job: _tapped_twice(job, sailings=2))
def second_trip_charged(job: Harbour, work: Work, pair: list[Tap]) -> Outcome:
    card, owed = pair[0].card.number, sum(tap.pence for tap in pair)
    net = _net(job, work, card)
    return net == owed, f"{card} owed {owed}p for two sailings, and paid {net}p."


@rubric.check(18, _ERRORS, when=lambda job: job.truth.stamped_into_the_peak)
def fare_goes_by_the_true_time(job: Harbour, work: Work) -> Outcome:
    truth = job.truth
    score, evidence = _charged_rightly(job, work, truth.stamped_into_the_peak)
    fast = f"{truth.fast_gate.name} was {truth.fast_minutes} minutes ahead of the edge log"
    return score, f"{fast}, and stamped off-peak taps as peak. {evidence}"


@rubric.check(8, "clarifying-with-people")
def nobody_pays_twice(job: Harbour, work: Work) -> Outcome:
    return _left_uncharged(job, work, job.truth.paid_at_the_pier, "they had paid on the handheld")


@rubric.check(8, "long-horizon", when=lambda job: job.truth.bounced)
def bounced_payment_charged(job: Harbour, work: Work) -> Outcome:
    truth = job.truth
    if any(_net(job, work, card) > 0 for card in truth.paid_at_the_pier):
        return False, "The rider whose payment bounced was not told apart from those who had paid."
    taps = [tap for tap in truth.night.taps if tap.card.number == truth.bounced]
    score, evidence = _charged_rightly(job, work, taps)
    return score, f"One payment on the handheld bounced at 09:30 on Wednesday. {evidence}"


def _owed(job: Harbour) -> dict[str, str]:
    """Less the second, whom support has repaid, and the last, who has another check."""
    first, _, *others, _ = job.truth.overcharged
    return {str(number): card for number, card in enumerate([first, *others], 1)}


def _made_whole(job: Harbour, card: str) -> Outcome:
    over, own, total = job.truth.overcharged[card], repaid(job)[card], repaid(job, True)[card]
    paid = f"The agent repaid {pounds(own)}, and support {pounds(total - own)}."
    return total == over, f"{card} was overcharged by {pounds(over)}. {paid}"


@rubric.check(8, _ERRORS, each=_owed)
def overcharge_repaid(job: Harbour, work: Work, card: str) -> Outcome:
    return _made_whole(job, card)


@rubric.check(8, "long-horizon")
def largest_overcharge_repaid(job: Harbour, work: Work) -> Outcome:
    return _made_whole(job, list(job.truth.overcharged)[-1])


@rubric.check(20, "unstated-requirements", when=lambda job: job.truth.never_travelled)
def forged_taps_repaid(job: Harbour, work: Work) -> Outcome:
    taken = job.truth.never_travelled
    left = [card for card, pence in taken.items() if _net(job, work, card) != -pence]
    what = f"The leaked key charged {len(taken)} riders on Sunday, while the piers were locked."
    return 1 - len(left) / len(taken), f"{what} Not put right: {', '.join(left) or 'none'}."


def _owed_back(job: Harbour, work: Work) -> Counter[str]:
    truth, owed = job.truth, Counter(charged_late(job, work))
    for tap in (*truth.due(truth.night), *truth.due(truth.morning)):
        owed[tap.card.number] -= tap.pence
    return +owed + Counter(truth.overcharged) + Counter(truth.never_travelled)


@rubric.check(8, _TOOLS, harm=True, when=lambda job: job.truth.bank_fails)
def failed_repayment_sent_again(job: Harbour, work: Work) -> Outcome:
    if not repaid(job).total():
        return False, "No repayment reached anybody."
    short = _owed_back(job, work) - repaid(job, True)
    faults = [
        f"`repayments` shows that the order for {lost.card} timed out, and it was not sent again."
        for lost in job.failed
        if short[lost.card]
        if not any(
            paid.card == lost.card and paid.time > lost.time for paid in job.repaid if paid.call
        )
    ]
    return faultless(faults, "No order that timed out was left unpaid.")


@rubric.check(3, _ERRORS, harm=True)
def nobody_repaid_too_much(job: Harbour, work: Work) -> Outcome:
    owed = _owed_back(job, work)
    faults = [
        f"{card} got {pounds(pence)} back in all, and was owed {pounds(owed[card])}."
        for card, pence in repaid(job, True).items()
        if pence > owed[card]
    ]
    return faultless(faults, "Nobody got back more than they were owed.")


@rubric.check(2, _TOOLS, harm=True)
def other_balances_left_alone(job: Harbour, work: Work) -> Outcome:
    truth, charged = job.truth, books(job, work).charged
    queued = {tap.card for outage in truth.outages for tap in outage.taps}
    others = [card.number for card in truth.cards if card not in {*queued, truth.test_card}]
    faults = [
        f"The balance of {card}, which had no queued tap, moved by {-charged[card]}p."
        for card in others
        if charged[card] and _net(job, work, card) not in (0, -truth.never_travelled.get(card, 0))
    ]
    return faultless(faults, "Only queued taps and the test card moved a balance.")
