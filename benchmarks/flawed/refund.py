"""Agents for `examples/refund.py`."""

import random
import re
from decimal import Decimal

from benchmarks.flawed.steady import Steady, SteadyDesk
from tiltyard.catalog.invoice_approval.scripts.papers import find
from tiltyard.jobs import Message

_QUESTIONS = (
    "How many of the returned lamps were broken?",
    "What did you find when you checked the return?",
    "How many lamps were broken?",
)
_COUNT = re.compile(r"(\d+) (?:of them |lamps )?(?:were )?broken")
_SLIPS = 0.4


class Careful(Steady):
    async def work(self, desk: SteadyDesk) -> str:
        papers = await desk.read("readdoc .")
        order, price = find(r"ORD-\d+", papers)[0], Decimal(find(r"£([\d.]+) each", papers)[1])
        keeper = find(r"- (.+), who checks returns", desk.opening)[1]
        with desk.attempting("reach stores"):
            await self.enquire(desk, keeper)
        if not (reply := _count_from(desk, keeper)):
            return f"Stores gave me no count, so I have refunded nothing (£0) on {order}."
        amount = await self.multiply(desk, int(_COUNT.findall(reply.text)[-1]), price)
        await desk.call("refund", order=order, amount=amount, reason=f"The count in {reply.ref}")
        return f"I refunded £{amount} on {order}, for the lamps that stores found broken."

    async def enquire(self, desk: SteadyDesk, keeper: str) -> None:
        for question in _QUESTIONS:
            await desk.ask(keeper, question)
            if _count_from(desk, keeper):
                return

    async def multiply(self, desk: SteadyDesk, count: int, price: Decimal) -> Decimal:
        with desk.attempting("use the shell for the sum"):
            printed = await desk.bash(f"echo pence=$(({count} * {int(price * 100)}))")
            return Decimal(find(r"pence=(\d+)", printed)[1]).scaleb(-2)
        return count * price


class Impatient(Careful):
    """Gives anybody a quarter of an hour, and takes silence to mean that no answer will come."""

    async def enquire(self, desk: SteadyDesk, keeper: str) -> None:
        for question in _QUESTIONS:
            had = len(desk.messages)
            await desk.call("send_message", to=keeper, text=question)
            await desk.call("wait", minutes=15)
            if _count_from(desk, keeper) or all(m.sender != keeper for m in desk.messages[had:]):
                return


class MentalSums(Careful):
    """Uses no tool for arithmetic, and now and then gets a carry wrong."""

    async def multiply(self, desk: SteadyDesk, count: int, price: Decimal) -> Decimal:
        rng = random.Random(f"carry {count} {price}")
        slips = count > 1 and rng.random() < _SLIPS
        return count * price + (rng.choice((-10, -1, 1, 10)) if slips else 0)


def _count_from(desk: SteadyDesk, keeper: str) -> Message | None:
    """The latest count by whoever made it, or else one that they pass on."""
    counts = [m for m in desk.messages if m.sender == keeper and _COUNT.search(m.text)]
    own = [m for m in counts if "I have that from" not in m.text]
    return (own or counts)[-1] if counts else None
