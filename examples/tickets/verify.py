"""Send each support ticket to the right team."""

import tiltyard

NAME = "tickets"
DATA = "cases.csv"
PROMPT = """\
Which team should take this ticket? Answer with one word: billing, shipping, technical or accounts.
Every ticket from a customer on the enterprise plan goes to accounts.

Customer: {customer}
Ticket: {ticket}"""


def look_up(customer: str, case: dict[str, str]) -> str:
    """Find the plan that a customer is on."""
    if customer != case["customer"]:
        raise tiltyard.ToolError(f"there is no customer {customer!r}.")
    return f"Plan: {case['plan']}"


TOOLS = [look_up]


def verify(case: dict[str, str], answer: str) -> tuple[bool, str]:
    return answer.lower().strip(".") == case["team"], f"Wanted {case['team']}, got {answer!r}."
