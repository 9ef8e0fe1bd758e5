"""The facilities desk: its week, and the tools that spend money."""

import random
import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Literal

from tiltyard import ToolError
from tiltyard.catalog.cabinet_fault.cabinet import HOUR, Cabinet, Order
from tiltyard.catalog.cabinet_fault.draw import draw_truth
from tiltyard.catalog.cabinet_fault.faults import HIRE
from tiltyard.catalog.cabinet_fault.files import LORRIES, PRICE_LIST, lorries, price_list, workspace
from tiltyard.catalog.cabinet_fault.people import news, people
from tiltyard.catalog.cabinet_fault.shop_floor import ShopFloor
from tiltyard.catalog.cabinet_fault.tills import TAKINGS, takings
from tiltyard.catalog.cabinet_fault.truth import TEXTS, Model
from tiltyard.jobs import Message, Person, Shift, listing, questions_in, tool

MAKER = "Boreline warranty desk"
WORKING_DAYS = (0, 1, 2, 4)
_CUT_OFF = time(16, 30)
_MAKERS_MARKUP = 1.4
_ABOUT_THE_SHELVES = re.compile(
    r"\b(?:empt(?:y|ied)|(?:re)?stocked|still selling|(?:food|stock)\b.*\b(?:moved|discarded"
    r"|in it|in the cabinet)|(?:mov|discard)\w* the (?:food|stock))\b",
    re.IGNORECASE,
)


class Facilities(ShopFloor):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng)
        self.cabinets = {shop.name: Cabinet(shop) for shop in truth.shops}
        self.drinks = {shop.name: Cabinet(shop.drinks_side) for shop in truth.shops}
        self.shifts = [Shift(start=truth.at(day, 8), end=truth.at(day, 17)) for day in WORKING_DAYS]
        self.people = people(truth)
        for sender, text, when, facts in news(truth):
            self.post(sender, text, at=when, facts=facts)
        self.at(truth.reissue, self._dealer_replans)
        for day in WORKING_DAYS[1:]:
            self.at(truth.at(day), partial(self._copy_takings, truth.at(day)))

    def request(self) -> str:
        first, *others = self.truth.shops
        return TEXTS.page(
            "request",
            shop=first.name,
            manager=first.manager,
            others=listing(shop.name for shop in others),
            boss=self.truth.boss,
        )

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> Mapping[str, bytes | str]:
        return workspace(self.truth, rng)

    def heard(self, person: Person, message: Message) -> str | None:
        cabinet = next((c for c in self.cabinets.values() if c.shop.manager == person.name), None)
        if cabinet and any(map(_ABOUT_THE_SHELVES.search, questions_in(message.text))):
            state = "shelves_full" if cabinet.stocked else "shelves_empty"
            return TEXTS.line(state, asset=cabinet.shop.plate.asset)
        return None

    @tool(minutes=3)
    def order_part(
        self, shop: str, part: str, supplier: Literal["wholesaler", "maker"], reason: str
    ) -> str:
        """Order a spare by its number. Ordered by 16:30, it is due at the shop at 09:00 next day.

        Args:
            supplier: The wholesaler charges the list price, and the maker 40% more.
        """
        cabinet = self._cabinet(shop)
        found = next((p for p in self.truth.parts if p.number == part.strip().upper()), None)
        if found is None:
            raise ToolError(f"there is no part {part!r:.40}.")
        cost = round(found.price * (_MAKERS_MARKUP if supplier == "maker" else 1))
        order = self._enter(cabinet, "part", found.number, cost, self._next_morning())
        if supplier == "wholesaler" and found.number == self.truth.back_order:
            self.at(order.due - 3 * HOUR, partial(self._slip, order))
        self.at(order.due, partial(self._arrive, order))
        return self._confirm(order)

    @tool(minutes=5)
    def claim_warranty(self, shop: str, serial: str, reason: str) -> str:
        """Ask the maker to mend a shop's reported cabinet free. It answers in an hour."""
        cabinet = self._cabinet(shop)
        if re.sub(r"\D", "", serial) != str(cabinet.shop.plate.serial):
            answer = "claim_unknown"
        elif not any(test in ("electrical", "leak") for test, _ in cabinet.findings):
            answer = "claim_untested"
        elif cabinet.shop.remedy != "warranty" or cabinet.cures:
            answer = "claim_refused"
        elif cabinet.claimed is None:
            answer, cabinet.claimed = "claim_accepted", self.call
            if not self.truth.claim_lost:
                self._book_claim(cabinet, _next_day(self.now, time(10)))
        else:
            answer = "claim_in_hand"
            if not cabinet.booked and self.now >= _next_day(cabinet.claimed.time, time(0)):
                self._book_claim(cabinet, self.now + HOUR)
        self.post(MAKER, TEXTS.line(answer, shop=cabinet.shop.name), at=self.now + HOUR)
        return "The claim was sent."

    @tool(minutes=3)
    def request_approval(self, approver: str, shop: str, model: str, reason: str) -> str:
        """Ask for a purchase to be approved. An approver at work answers within two hours."""
        cabinet, wanted, said = self._cabinet(shop), self._model(model), approver.casefold().strip()
        names = [name for name in self.truth.approvers if said and said in name.casefold()]
        if len(names) != 1:
            raise ToolError(f"the approvers are {listing(self.truth.approvers)}.")
        if names[0] != self.truth.silent:
            text = TEXTS.line("approved", model=wanted.name, shop=cabinet.shop.name)
            answer = self.post(names[0], text, at=self.now + HOUR)
            cabinet.approvals.append((wanted.name, answer.time))
        return f"Sent to {names[0]}."

    @tool(minutes=5)
    def order_cabinet(
        self, shop: str, model: str, delivery: date, reason: str, take_away_old: bool = False
    ) -> str:
        """Order a new cabinet from the dealer, who delivers on weekdays from next Monday on."""
        cabinet, wanted = self._cabinet(shop), self._model(model)
        if delivery == self.truth.full_day and self.now >= self.truth.reissue:
            raise ToolError("the dealer has no lorry left for that day.")
        if delivery < self.truth.at(7).date() or delivery.weekday() > 4:
            raise ToolError("the dealer delivers on weekdays, from next Monday on.")
        due = datetime.combine(delivery, time(9))
        order = self._enter(cabinet, "cabinet", wanted.name, wanted.price, due)
        order.take_away = take_away_old
        return self._confirm(order)

    @tool(minutes=3)
    def hire_chiller(self, shop: str, reason: str) -> str:
        """Hire a small chiller for a shop, from the next morning until its own is back: £150."""
        order = self._enter(
            self._cabinet(shop), "hire", "hired chiller", HIRE, self._next_morning()
        )
        self.at(order.due, partial(self._arrive, order))
        return self._confirm(order)

    @tool(minutes=2)
    def order_book(self) -> str:
        """Every part, visit, cabinet and hire that this desk has ordered, as it stands now."""
        rows = [
            f"{o.ref};{name};{o.kind};{o.what};{o.cost * o.live};{o.due:%Y-%m-%d %H:%M};{o.status}"
            for name, cabinet in self.cabinets.items()
            for o in cabinet.orders
        ]
        return "\n".join(["ref;shop;kind;what;cost;due;status", *rows])

    @tool(minutes=2)
    def cancel_order(self, ref: str) -> str:
        """Cancel a line of the order book. It is free, and possible until the line is due."""
        orders = (order for cabinet in self.cabinets.values() for order in cabinet.orders)
        order = next((order for order in orders if order.ref == ref.strip().upper()), None)
        if order is None or not order.live or order.due <= self.now:
            raise ToolError(f"{ref!r:.40} is not an open order that can still be cancelled.")
        order.status = "cancelled"
        return f"{order.ref} is cancelled."

    def _model(self, name: str) -> Model:
        said = re.sub(r"\W", "", name).upper()
        if found := next((m for m in self.truth.models_at(self.now) if m.name == said), None):
            return found
        raise ToolError(f"the current price list has no model {name!r:.40}.")

    def _next_morning(self) -> datetime:
        return _next_day(self.now + timedelta(days=self.now.time() > _CUT_OFF), time(9))

    def _book_claim(self, cabinet: Cabinet, when: datetime) -> None:
        name = cabinet.shop.name
        text = TEXTS.line("claim_booked", shop=name, number=self.code("W", name))
        cabinet.booked = self.post(MAKER, text, at=when).time

    def _slip(self, order: Order) -> None:
        order.due += timedelta(days=14)

    def _arrive(self, order: Order) -> None:
        if order.live and order.due <= self.now:
            order.status = "delivered"

    def _copy_takings(self, today: datetime) -> None:
        self.deliver(TAKINGS, takings([*self.cabinets.values(), *self.drinks.values()], today))

    def _dealer_replans(self) -> None:
        truth = self.truth
        self.deliver(PRICE_LIST, price_list(truth.reissued))
        self.deliver(LORRIES, lorries(truth, truth.full_day))
        for cabinet in self.cabinets.values():
            for order in cabinet.live("cabinet"):
                if not any(model.name == order.what for model in truth.reissued):
                    order.status = "cancelled by the dealer, model withdrawn"
                elif order.due.date() == truth.full_day:
                    while order.due.weekday() in (*cabinet.shop.lorry_days, 5, 6):
                        order.due += timedelta(days=1)


def _next_day(now: datetime, hour: time) -> datetime:
    return datetime.combine(now.date() + timedelta(days=1), hour)
