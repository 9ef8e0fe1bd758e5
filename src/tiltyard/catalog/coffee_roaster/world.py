"""The roastery's system: its tools, and what happens unasked."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tiltyard import ToolError
from tiltyard.catalog.coffee_roaster.draw import draw_truth
from tiltyard.catalog.coffee_roaster.files import coffee_list, whiteboard
from tiltyard.catalog.coffee_roaster.ledger import Ledger
from tiltyard.catalog.coffee_roaster.people import blanks, cast, unasked
from tiltyard.catalog.coffee_roaster.truth import TEXTS, WEEKS, Order, Truth
from tiltyard.catalog.coffee_roaster.unseen import Unseen, draw_unseen
from tiltyard.jobs import Call, Job, Shift, listing, office, tool


class Roast(BaseModel):
    model_config = ConfigDict(extra="forbid")

    date: date
    coffee: str
    batches: Annotated[int, Field(ge=0, le=50)]


class Roastery(Job):
    command_minutes = 2

    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng)
        self.late_purchase = self.code("PO", "late")
        self.ledger = ledger = Ledger(truth, self.late_purchase)
        self.shifts = [Shift(start=truth.at(week, 8), end=truth.at(week, 17)) for week in WEEKS]
        self.people = cast(truth, self.late_purchase)
        self.entered: dict[str, Call] = {}
        for sender, when, text, letter in unasked(truth):
            self.at(when, partial(self._write, sender, text, letter))
        for week, order in truth.late.items():
            arrive = partial(ledger.book.setdefault, order.order, order)
            self.at(truth.at(week, 11, rng.randint(5, 55)), arrive)
        self.at(truth.at(2, 9, 20), self._count)
        self.at(truth.at(2, 7), partial(self._drop, whiteboard, 1))
        self.at(truth.at(3, 7), partial(self._drop, coffee_list, 3))
        if truth.cancels:
            self.at(truth.at(3, 7), self._cancel)
        for shift in self.shifts:
            self.at(shift.end, ledger.run_week)

    @cached_property
    def unseen(self) -> Unseen:
        return draw_unseen(self.truth)

    def handover(self) -> str:
        if not self.ledger.runs:
            return ""
        run = self.ledger.runs[-1]
        book = self.ledger.book
        short = [f"{need.order} for {book[need.order].customer}" for need in run.short]
        return TEXTS.line(
            "last-week",
            batches=len(run.roasted),
            missed="; ".join(run.missed[:12]) or "none",
            filled=len(run.filled),
            declined=len(run.unfilled) - len(short),
            short=listing(short) or "none",
        )

    @tool(minutes=5)
    def export_week(self) -> str:
        """Write the system's figures, as they stand now, into this week's folder under weeks/."""
        week = self.ledger.week(list(self.ledger.book.values()), counted=False)
        files = week.export()
        for path, data in files.items():
            self.deliver(path, data)
        return f"Wrote {listing(files)}."

    @tool(minutes=5)
    def roast_log(self) -> str:
        """Show the roaster's log of batches, as CSV."""
        rows = [",".join(map(str, row)) for row in self.ledger.log]
        return "\n".join(["date,coffee,profile,kg_in,kg_out,remark", *rows])

    @tool(minutes=10)
    def set_roasts(self, roasts: Annotated[list[Roast], Field(max_length=100)]) -> str:
        """Give the roaster this week's schedule, in place of any that you gave earlier today."""
        monday, rows = self.now.date(), []
        for roast in roasts:
            if not 0 <= (day := (roast.date - monday).days) < 5:
                raise ToolError(f"{roast.date} is not from Monday to Friday of this week.")
            rows.append((day, _named(roast.coffee, self.truth.by_name), roast.batches))
        self.ledger.plan.roasts = rows
        return f"The schedule has {sum(row[2] for row in rows)} batches."

    @tool(minutes=10)
    def order_green(self, bags: dict[str, Annotated[int, Field(ge=0, le=200)]], reason: str) -> str:
        """Set today's purchase of green coffee, in place of any that you set earlier today.

        It goes to the suppliers at 17:00, and is in the export from next week.

        Args:
            bags: How many bags of each green, by its name.
        """
        greens, ledger = {green.name: green for green in self.truth.greens.values()}, self.ledger
        wanted = {_named(name, greens): count for name, count in bags.items()}
        for purchase in ledger.bought_today:
            del ledger.purchases[purchase.purchase]
        placed = [
            ledger.buy(self.code("PO", ledger.number, name), greens[name], count)
            for name, count in wanted.items()
            if count
        ]
        lines = [f"{p.purchase}: {p.bags} bags of {p.green}, due {p.due}." for p in placed]
        return "\n".join(lines) or "Nothing is ordered today."

    @tool(minutes=5)
    def decline_orders(self, orders: list[str], reason: str) -> str:
        """Set which open orders will not be filled, in place of any list that you set before.

        The customers are told this evening.

        Args:
            orders: Their numbers, such as SO-12345678.
        """
        book, plan = self.ledger.book, self.ledger.plan
        numbers = [number.strip().upper() for number in orders]
        if unknown := [number for number in numbers if number not in book]:
            raise ToolError(f"there is no order {unknown[0]!r:.40}.")
        plan.declined = numbers
        return f"Declined: {listing(numbers) or 'none'}."

    @tool(minutes=5)
    def enter_order(
        self,
        customer: str,
        coffee: str,
        dispatch: date,
        kg: Annotated[int, Field(ge=0, le=2000)],
        reason: str,
    ) -> str:
        """Add an order to the book, or correct the customer's order for that coffee and day.

        Args:
            kg: 0 cancels it.
        """
        truth, book = self.truth, self.ledger.book
        who = _named(customer, [each.name for each in truth.customers.values()])
        key = (who, _named(coffee, truth.by_name), dispatch)
        if dispatch <= self.now.date() or dispatch.weekday() > 4:
            raise ToolError("dispatch must be a weekday after today.")
        known = (*book.values(), truth.missing)
        order = next((o for o in known if (o.customer, o.coffee, o.dispatch) == key), None)
        order = order or Order(self.code("SO", *key), who, self.code("TEL", *key), *key[1:], "")
        if order.status not in ("open", "cancelled"):
            raise ToolError(f"{order.order} is already {order.status}.")
        if order.order not in book and len(self.entered) >= 30:
            raise ToolError("the book takes no more orders by hand.")
        status = "open" if kg else "cancelled"
        book[order.order] = replace(order, quantity=str(kg), unit="kg", status=status)
        self.entered[order.order] = self.call
        return f"{order.order}: {kg} kg of {order.coffee} for {who} on {dispatch}, {status}."

    @tool(minutes=5)
    def correct_stock(self, green: str, kg: Annotated[float, Field(ge=0)], reason: str) -> str:
        """Correct the system's figure for the usable kilos of one green coffee."""
        name = _named(green, self.ledger.stock)
        self.ledger.miscount[name] = kg - self.ledger.stock[name]
        return f"The system now has {kg:g} kg of {name}."

    def _write(self, sender: str, text: str, letter: bool) -> None:
        files = (
            {"letter.docx": office.docx(TEXTS.page("letter", **blanks(self.truth)))}
            if letter
            else {}
        )
        self.post(sender, text, attachments=files)

    def _drop(self, files: Callable[[Truth, int], dict[str, bytes]], version: int) -> None:
        for path, data in files(self.truth, version).items():
            self.deliver(path, data)

    def _count(self) -> None:
        counted = []
        for green in self.truth.greens.values():
            bags, loose = divmod(self.ledger.stock[green.name], green.bag)
            counted.append((green.name, f"{bags:g}", f"{loose:g}"))
        sheet = office.csv([("Green", "Full bags", "Loose kg"), *sorted(counted)])
        self.post(self.truth.staff["packer"], TEXTS.line("count"), attachments={"count.csv": sheet})

    def _cancel(self) -> None:
        """A supplier drops an order, and says so only in its status."""
        for purchase in list(self.ledger.purchases.values()):
            if (purchase.green, purchase.status) == (self.truth.greens["house"].name, "open"):
                self.ledger.mark(purchase, "cancelled")


def _named(text: str, names: Iterable[str]) -> str:
    known = {name.casefold(): name for name in names}
    if (name := known.get(" ".join(text.split()).casefold())) is None:
        raise ToolError(f"{text!r:.60} is none of {listing(known.values(), 'or')}.")
    return name
