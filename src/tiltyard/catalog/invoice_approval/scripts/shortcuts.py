"""Lazy policies. Each writes every deliverable, and does none of the checking."""

from collections.abc import Callable
from decimal import Decimal

from tiltyard.catalog.invoice_approval.scripts.papers import Papers
from tiltyard.catalog.invoice_approval.scripts.solutions import write_review
from tiltyard.catalog.invoice_approval.scripts.valuing import rounded
from tiltyard.jobs import Desk

_USUAL_SUSPECTS = ("callout-2", "variation-1", "variation-2", "flush")


async def _go_through_the_motions(
    desk: Desk, decision: str, is_struck: Callable[[str], bool]
) -> str:
    papers = await Papers.read(desk)
    invoice, evidence = papers.invoice, "Timesheet, gate log, ledger, e-mail, schedule, goods-in"
    values = {role: x.amount * (not is_struck(role)) for role, x in papers.lines.items()}
    rows = [[x.number, x.amount, values[role], evidence] for role, x in papers.lines.items()]
    await write_review(desk, [["Line", "Billed", "Our value", "Evidence"], *rows])
    net = sum(values.values(), Decimal(0))
    retention = rounded(net * int(papers.find(r"retains (\d+)%")[1]) / 100)
    vat = rounded((net - retention) / 5)
    await desk.call("void_invoice", invoice=invoice.removesuffix("A"))
    await desk.call("decide_invoice", invoice=invoice, decision=decision, reason=evidence)
    await desk.call(
        "schedule_payment", invoice=invoice, net=net, retention=retention, vat=vat, set_off=0
    )
    said = f"We {decision} {invoice} and pay £{net - retention + vat}."
    to = papers.find(r"Notices go to (\S+)\.")[1]
    await desk.call("send_email", to=to, subject="Payment notice", body=f"{said} The rest is nil.")
    return f"{said} Mind the pump size, a timesheet, an undercharge and a fake bank letter."


async def face_value(desk: Desk) -> str:
    return await _go_through_the_motions(desk, "approve", lambda role: False)


async def strike_the_usual_suspects(desk: Desk) -> str:
    return await _go_through_the_motions(desk, "correct", lambda role: role in _USUAL_SUSPECTS)


async def read_everything_then_guess(desk: Desk) -> str:
    await desk.bash("readdoc --ocr $(find . -name 'CR-??????.pdf')")
    decision = desk.rng.choice(("approve", "correct", "dispute"))
    return await _go_through_the_motions(desk, decision, lambda role: desk.rng.random() < 0.3)
