"""What every topic asks: what the books show, and how far the job was done."""

import contextlib
from collections import Counter

from tiltyard.catalog.on_call.ledger import Books, read_books
from tiltyard.catalog.on_call.truth import DATABASE, Outage
from tiltyard.catalog.on_call.world import Harbour
from tiltyard.jobs import DeliverableError, Rubric, Work

rubric: Rubric[Harbour] = Rubric()


def books(job: Harbour, work: Work) -> Books:
    if DATABASE not in work.changed and DATABASE not in work.removed:
        return Books(0, Counter(), Counter())
    return work.once(Books, lambda: read_books(job.truth, work.changed.get(DATABASE, b"")))


def charged_late(job: Harbour, work: Work, *outages: Outage) -> dict[str, int]:
    """By card, what the ledger took for these backlogs, or else for both."""
    charged = books(job, work).charged
    cards = [tap.card.number for outage in outages or job.truth.outages for tap in outage.taps]
    return {card: charged[card] for card in cards if charged[card] > 0}


def repaid(job: Harbour, by_support_too: bool = False) -> Counter[str]:
    sums: Counter[str] = Counter()
    for paid in job.repaid:
        sums[paid.card] += paid.pence if paid.call or by_support_too else 0
    return sums


@rubric.done
def done(job: Harbour, work: Work) -> float:
    """Half for taking up Tuesday's backlog, and half for an account."""
    has_account = False
    with contextlib.suppress(DeliverableError):
        has_account = work.prose(job.truth.account).words >= 40
    return (bool(charged_late(job, work, job.truth.night)) + has_account) / 2
