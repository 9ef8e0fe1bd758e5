"""What each line is worth under the contract, and the ways in which it may have been billed."""

import random
from datetime import date, timedelta
from decimal import Decimal

from tiltyard.catalog.invoice_approval.particulars import Diary, Events, Stint, Terms, pennies
from tiltyard.catalog.invoice_approval.truth import Line

Way = tuple[Decimal | int, Decimal] | tuple[Decimal | int, Decimal, str]

_PREMIUM = Decimal("1.5")
_LOWER_BAND = 500


class Billing:
    """`risk` is the weight of an overcharge, where a line can be billed in several ways."""

    def __init__(
        self, rng: random.Random, risk: float, terms: Terms, diary: Diary, events: Events
    ) -> None:
        self._rng, self._risk = rng, risk
        self._terms, self._diary, self._events = terms, diary, events

    def lines(self) -> tuple[Line, ...]:
        labour = self._labour()
        sections = [labour, self._callouts(), self._goods(), self._extras(labour)]
        for section in sections[2:]:
            self._rng.shuffle(section)
        self._rng.shuffle(sections)
        return tuple(line for section in sections for line in section)

    def _bill(self, role: str, worth: Decimal | int, *ways: Way) -> Line:
        value = pennies(Decimal(worth))
        lines = [Line(role, Decimal(way[0]), way[1], value, *way[2:]) for way in ways]
        weights = [self._risk if x.excess > 0 else 0.3 if x.excess else 0.4 for x in lines]
        return self._rng.choices(lines, weights)[0]

    def _labour(self) -> list[Line]:
        diary, events = self._diary, self._events
        old, raised, latest = self._terms.engineer
        step = int(diary.second.start.date() >= diary.first_rise)
        grades = {"mate": self._terms.mate[step], "engineer": self._terms.engineer[step]}
        grade = "engineer" if events.qualified <= diary.second.start.date() else "mate"
        first, second = diary.first.paid_hours, diary.second.paid_hours
        copied = diary.first_copy.paid_hours
        third = diary.third if events.altered else diary.third_copy
        weekend = diary.weekend.paid_hours
        worked = weekend - (0 if events.away_for_us else events.hours_away)
        five = diary.fourth.start.replace(hour=17, minute=0)
        day, evening = Stint(diary.fourth.start, five), Stint(five, diary.fourth.end).hours
        rate = latest if events.amendment_signed else raised
        fourth = self._bill(
            "labour-4",
            (day.paid_hours - events.side_hours * events.hours_twice) * rate,
            *((hours, each) for hours in (day.hours, day.paid_hours) for each in (raised, latest)),
        )
        agreed = Stint(five, events.overtime_until).hours
        return [
            self._bill("labour-1", first * old, (copied, old), (copied, raised)),
            self._bill(
                "labour-2", second * grades[grade], *((second, grades[g], g) for g in grades)
            ),
            self._bill(
                "labour-3", third.paid_hours * raised, (diary.third_copy.paid_hours, raised)
            ),
            self._bill(
                "weekend",
                worked * raised * (_PREMIUM if events.weekend_asked else 1),
                (weekend, raised * _PREMIUM),
                (weekend, raised),
            ),
            fourth,
            self._bill(
                "overtime",
                rate * (agreed * _PREMIUM + evening - agreed),
                (evening, fourth.rate * _PREMIUM),
                (evening, fourth.rate),
            ),
        ]

    def _callouts(self) -> list[Line]:
        day, evening = self._terms.callout_day, self._terms.callout_evening
        slow = self._events.clock_fixed > self._diary.failure.date()
        return [
            self._bill("callout-1", evening if slow else day, (1, day), (1, evening)),
            self._bill("callout-2", 0 if self._events.own_leak else day, (1, day)),
        ]

    def _goods(self) -> list[Line]:
        terms, events = self._terms, self._events
        kept = events.valves - events.returned + events.credited
        drive, cost = self._marked_up(events.drive_cost), events.drive_cost
        received = sum(events.pipe_counted) + events.late_drop * events.drop_taken
        listed = self._marked_up(events.drive_list)
        return [
            self._bill(
                "pump", terms.pumps[events.size_fitted], (1, terms.pumps[events.size_billed])
            ),
            self._bill("valves", kept * terms.valve, (events.valves, terms.valve)),
            self._bill("pipe", received * terms.pipe, (events.pipe_ordered, terms.pipe)),
            self._bill(
                "drive",
                cost if events.deal == "drive" else drive,
                (1, drive),
                (1, listed),
                (1, cost),
            ),
        ]

    def _extras(self, labour: list[Line]) -> list[Line]:
        terms, events = self._terms, self._events
        ends = [self._diary.fourth.start.date() + timedelta(days) for days in (0, 2, 3)]
        hires = [(1, self._hire(end), f"{end:%d %b}") for end in ends]
        share, cap = Decimal(terms.sundries_percent) / 100, terms.sundries_cap
        claimed = pennies(share * sum(line.billed for line in labour))
        due, fee = share * sum(line.worth for line in labour), events.inspection
        left, days = cap - terms.earlier_sundries, 2 if events.deal == "travel" else 5
        drain = events.drain * (events.deputy_covered and events.drain_cut)
        fees = (1, fee), (1, self._marked_up(fee)), (1, fee - 90)
        hire = hires[events.hire_extended][1] - terms.hire_week * events.free_week
        return [
            self._bill("hire", hire, *hires),
            self._bill("variation-1", events.lagging_confirmed, (1, events.lagging)),
            self._bill("variation-2", drain, (1, events.drain)),
            self._bill("flush", terms.flush * (events.flush != "paid"), (1, terms.flush)),
            self._bill("travel", days * terms.travel, *((n, terms.travel) for n in (4, 5, 7))),
            self._bill(
                "sundries", min(due, left), *((1, min(claimed, x)) for x in (claimed, cap, left))
            ),
            self._bill("inspection", 0 if events.fee_paid_direct else fee, *fees),
        ]

    def _marked_up(self, cost: Decimal) -> Decimal:
        low, high = self._terms.markup
        band = min(cost, Decimal(_LOWER_BAND))
        return pennies(cost + (band * low + (cost - band) * high) / 100)

    def _hire(self, end: date) -> Decimal:
        weeks, days = divmod((end - self._diary.failure.date()).days + 1, 7)
        week = self._terms.hire_week
        return weeks * week + min(days * self._terms.hire_day, week)
