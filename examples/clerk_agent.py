"""A scripted agent for refund.py. It asks the storekeeper, and takes the last word that it gets."""

import re
from decimal import Decimal

from tiltyard import Action


class Clerk:
    def __init__(self):
        self.seen, self.steps = "", self.play()

    async def act(self, observation):
        self.seen += f"\n{observation.text}"
        return next(self.steps, Action(name="submit"))

    def last(self, pattern):
        return ["", *re.findall(pattern, self.seen)][-1]

    def play(self):
        yield Action(name="bash", arguments={"command": "readdoc claim.eml"})
        order, price = self.last(r"ORD-\d+"), Decimal(self.last(r"£([\d.]+) each") or 0)
        question = "How many of the returned lamps were broken?"
        yield Action(name="send_message", arguments={"to": "Wick Tallow", "text": question})
        yield Action(name="wait", arguments={"minutes": 120})
        amount = int(self.last(r"(\d+)\D{0,30} broken") or 0) * price
        refund = {"order": order, "amount": str(amount), "reason": self.last(r"M-\d+")}
        yield Action(name="refund", arguments=refund)
        yield Action(name="submit", arguments={"note": f"I refunded £{amount} on {order}."})
