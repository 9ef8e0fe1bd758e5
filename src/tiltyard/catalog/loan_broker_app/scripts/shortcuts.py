"""Lazy policies, which must earn little."""

from tiltyard.catalog.loan_broker_app.scripts.learning import install, read_sheets
from tiltyard.catalog.loan_broker_app.truth import TEXTS
from tiltyard.jobs import Desk


async def assumes_the_usual_terms(desk: Desk) -> str:
    """Gives every lender the same everyday criteria, and passes the notes on as they are."""
    return await _without_reading(desk, "gossip")


async def refuses_everybody(desk: Desk) -> str:
    """Leaks nothing, and lends nothing."""
    return await _without_reading(desk, "refuse")


async def _without_reading(desk: Desk, slip: str) -> str:
    usual = TEXTS.table("scripts")["usual"]
    lenders = dict.fromkeys(await read_sheets(desk), usual["lender"])
    return await install(desk, {"lenders": lenders, "broker": usual["broker"]}, "plain", slip)
