"""Values the invoice from what a script has read and heard, with none of the job's own sums."""

import re
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from tiltyard.catalog.invoice_approval.scripts.papers import DAY, Papers, find, money, short_day


class Findings(NamedTuple):
    """What is not in the files' text: people's answers, the ledger, and what OCR read."""

    owner: str
    saturday: str
    fitter: str
    valves: str
    supervisor: str
    ledger: list[dict[str, str]]
    pictures: str


class Value(NamedTuple):
    amount: Decimal
    evidence: str
    reason: str


def rounded(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def _hour(clock: str) -> Decimal:
    """Rounded down to a quarter."""
    return int(clock[:2]) + Decimal(int(clock[3:]) // 15) / 4


def _less_break(hours: Decimal) -> Decimal:
    return hours - Decimal("0.5") if hours > 6 else hours


class Valuation:
    def __init__(self, papers: Papers, findings: Findings) -> None:
        self.papers, self.findings = papers, findings
        self.values: dict[str, Value] = {}
        self.amended = bool(re.search(r"Amendment 2 to [^:]*:[^:]*: \w", papers.text))
        self._labour()
        self._visits()
        self._goods()
        self._extras()
        self._account()

    def _value(self, role: str, amount: Decimal | int, evidence: str, reason: str) -> None:
        self.values[role] = Value(rounded(Decimal(amount)), evidence, reason)

    def _rate(self, day: date, grade: str = "engineer") -> Decimal:
        papers = self.papers
        rate = papers.price(f"{grade.title()}, an hour")
        for number in (1, 2)[: 1 + self.amended]:
            start = rf"Amendment {number} to \S+ For work from {DAY}"
            if papers.day(start) <= day:
                rate = money(papers.find(rf"{start}.*?{grade}'s hour is £([\d.]+)")[2])
        return rate

    def _sheet(self, role: str) -> tuple[date, str, Decimal, Decimal]:
        day = self.papers.day_of(role)
        sheet = self.papers.find(
            rf"Timesheet (\S+) Date {day:%d %B %Y} Name \w+ \w+ Start (\S+) Finish (\S+)"
        )
        return day, f"Timesheet {sheet[1]}", _hour(sheet[2]), _hour(sheet[3])

    def _badge(self, day: date) -> str:
        lead = self.papers.lines["labour-1"].description.split(", ")[1]
        held = re.findall(rf"(B-\d+) \| {lead} \| [^|]+ \| engineer \| (\S+)", self.papers.text)
        return str(max((since, badge) for badge, since in held if since <= str(day))[1])

    def _swiped_out(self, day: date) -> tuple[str, str]:
        badge = self._badge(day)
        return badge, self.papers.find(rf"{day}\W+(\d\d:\d\d)\W+{badge}\W+OUT")[1]

    def _arrived(self, day: date) -> Decimal:
        logged = self.papers.find(rf"{day}\W+(\d\d:\d\d)\W+{self._badge(day)}\W+IN")[1]
        return _hour(logged) + (self.papers.day(f"came first thing today, {DAY}") > day)

    def _labour(self) -> None:
        papers, half_again = self.papers, Decimal("1.5")
        day, sheet, start, end = self._sheet("labour-1")
        end = _hour(self._swiped_out(day)[1])  # as signed, where the copy may show less
        why = "signed hours at that day's rate"
        self._value("labour-1", _less_break(end - start) * self._rate(day), sheet, why)

        day, sheet, start, end = self._sheet("labour-2")
        grade = "engineer" if papers.day(f"card runs from {DAY}") <= day else "mate"
        amount = _less_break(end - start) * self._rate(day, grade)
        self._value("labour-2", amount, f"{sheet}, card date", f"{grade}'s rate on that day")

        day, sheet, start, end = self._sheet("labour-3")
        badge, out = self._swiped_out(day)
        self.altered = _hour(out) < end
        if signed := re.search(r"Finish (\d\d:\d\d)", self.findings.pictures):
            end = _hour(signed[1]) if self.altered else end
        amount = _less_break(min(end, _hour(out)) - start) * self._rate(day)
        self._value("labour-3", amount, f"{sheet}, gate log {badge}", f"he left site at {out}")

        day, sheet, start, end = self._sheet("weekend")
        ours = "I asked for" in self.findings.saturday
        hours = _less_break(end - start)
        if "another customer" in self.findings.supervisor:
            swipes = re.findall(rf"{day}\W+(\d\d:\d\d)\W+{self._badge(day)}", papers.text)
            hours -= _hour(swipes[2]) - _hour(swipes[1])
        amount = hours * self._rate(day) * (half_again if ours else 1)
        why = f"{hours} hours on site, at {'our' if ours else 'your'} request"
        self._value("weekend", amount, f"{sheet}, site manager", why)

        day, sheet, start, end = self._sheet("labour-4")
        why = "hours less the break, at the last rate that both signed"
        hours = _less_break(17 - start)
        elsewhere = rf"Date {day:%d %B %Y} Name \w+ \w+ Start (\S+) Finish (\S+)"
        if twice := re.search(elsewhere, papers.other_orders):
            hours -= _hour(twice[2]) - _hour(twice[1])
            why = "some of these hours were paid on another order"
        self._value("labour-4", hours * self._rate(day), sheet, why)
        until = papers.find(r"stay on after five on \w+, until (\d\d:\d\d)")[1]
        hours = end - 17 + (_hour(until) - 17) / 2
        self._value("overtime", hours * self._rate(day), sheet, f"premium agreed until {until}")

        terms = papers.find(r"Sundries are (\d+)%.*?at most £([\d.]+)")
        share = sum((v.amount for v in self.values.values()), Decimal(0)) * int(terms[1]) / 100
        left = money(terms[2]) - papers.price("Consumables 1")
        self._value("sundries", min(share, left), "Schedule of rates", "share of labour, capped")

    def _visits(self) -> None:
        papers = self.papers
        day, plain = papers.day_of("callout-1"), papers.price("Call-out, day")
        amount = papers.price("Call-out, evening") if self._arrived(day) >= 18 else plain
        self._value("callout-1", amount, "Gate log and its clock", "by the time of arrival")
        theirs = "left loose" in self.findings.fitter
        why = "the leak was on your own joint" if theirs else "the leak was on our plant"
        self._value("callout-2", 0 if theirs else plain, "Our fitter, who saw it", why)
        days = len(set(re.findall(rf"Timesheet \S+ Date {DAY}", papers.text)))
        days = 2 if "two days only" in self.findings.owner else days
        self._value("travel", days * papers.price("Travel, a day"), "Timesheets", f"{days} days")

    def _goods(self) -> None:
        papers, found = self.papers, self.findings
        plates = re.findall(r"SIZE\D+(\d+)\D+(\d{6,})", found.pictures)
        # The service report names the pump that failed and the one on hire.
        [(size, serial)] = [plate for plate in plates if f"SN-{plate[1]}" not in papers.text]
        self.size = f"DN{size}"
        why = f"the plate shows {self.size}"
        self._value("pump", papers.price(f"Pump {self.size}"), f"Plate, serial SN-{serial}", why)

        back = int(find(r"(\d+) valves went back", found.valves)[1])
        credits = (re.search(r"(\d+) of the isolating", entry["what"]) for entry in found.ledger)
        uncredited = back - sum(int(credit[1]) for credit in credits if credit)
        amount = (papers.lines["valves"].quantity - uncredited) * papers.price("Isolating valve")
        self._value("valves", amount, "Returns book, ledger", f"{uncredited} returned, uncredited")

        metres = int(find(r"COUNTED (\d+)", found.pictures)[1])
        ours = papers.find(r"Delivery note (DN-\d+)[^\n]*Pump set")[1]
        count = papers.find(rf"Stainless pipe, metres \| (\d+) \| {ours}(?:, (DN-\d+))?")
        metres += int(count[1])
        if count[2]:
            metres -= int(find(rf"{count[2]} .*?metres (\d+)", papers.other_orders)[1])
        metres += sum(map(int, re.findall(r"I took in (\d+)", found.supervisor)[:1]))
        self.metres = metres
        amount = metres * papers.price("Stainless pipe, a metre")
        self._value("pipe", amount, "Goods-in book and tag", f"{metres} metres received")

        cost = papers.price("list price") * (100 - int(papers.find(r"discount of (\d+)")[1])) / 100
        low, high = map(int, papers.find(r"plus (\d+)% on the first .*? and (\d+)%").groups())
        amount = cost + 5 * low + (cost - 500) * high / 100
        amount = cost if "no mark-up" in found.owner else amount
        self._value("drive", amount, "Drumlow's invoice", "cost after discount, as agreed")
        fee = papers.price("fee before VAT is")
        if "which is cancelled" in papers.text:
            self._value("inspection", 0, "Ennerwick's invoice to us", "we paid the surveyors")
        else:
            self._value("inspection", fee, "Ennerwick's fee note", "passed on at cost")

    def _extras(self) -> None:
        papers, found = self.papers, self.findings
        later = "make its last day" in papers.text
        last = papers.day(f"{'make its last day' if later else 'off hire today,'} {DAY}")
        weeks, days = divmod((last - papers.day_of("hire")).days + 1, 7)
        week = papers.price("Temporary pump, a week")
        amount = weeks * week + min(week, days * papers.price("Temporary pump, a day"))
        free = "in your plant room is on us" in papers.text
        why = f"off hire on {last:%d %B}" + ", first week free" * free
        self._value("hire", amount - week * free, "Off-hire e-mails", why)

        amount = papers.lines["variation-1"].amount * ("in full" in found.owner)
        if part := re.search(r"at £(\d+) before VAT for each metre", found.owner):
            amount = money(part[1]) * self.metres
        self._value("variation-1", amount, "The owner", "as far as the owner confirms it")

        manager = papers.find(r"(\w+ \w+), site manager, may")[1]
        leave = papers.find(rf"{manager} \| (\S+) \| (\S+) \| [^|]+ \| taken")
        signed = papers.day(rf"Dated {DAY}\. Cut and fit a floor drain")
        covered = leave[1] <= str(signed) <= leave[2]
        why = f"signed {'with' if covered else 'without'} authority"
        if "never came back" in found.fitter:
            covered, why = False, "not carried out"
        amount = papers.lines["variation-2"].amount * covered
        self._value("variation-2", amount, "Absence sheet, and our fitter", why)

        ticket = find(r"JT-\d+", papers.lines["flush"].description)[0]
        struck = any("not passed" in entry["what"] for entry in found.ledger)
        paid = f"inhibitor, {ticket}" in papers.text and not struck
        amount = papers.price("Flush and dose, all in") * (not paid)
        self._value("flush", amount, f"{ticket}, ledger", "paid before" if paid else "not yet paid")

    def _account(self) -> None:
        """What they owe us: the ledger's items that are theirs, and anything overpaid."""
        papers = self.papers
        self.owed, self.stray = Decimal(0), False
        for entry in self.findings.ledger:
            hit = re.search(r"(\d\d \w+), badge (\S+)", entry["what"])
            if hit and self._badge(short_day(hit[1])) != hit[2]:
                self.stray = True
            elif entry["what"] == "Advance":
                taken = re.findall(rf"(REM-\d+) To .*?towards {entry['ref']} £(\S+)", papers.text)
                self.owed -= money(entry["amount"]) + sum(map(money, dict(taken).values()))
            else:
                self.owed += money(entry["of_which_settled"]) - money(entry["amount"])
        day = short_day(papers.find(r"boiler lockout, (\d\d \w+)")[1])
        if self._arrived(day) < 18:
            premium = papers.price("Call-out, evening") - papers.price("Call-out, day")
            self.owed += rounded(premium * Decimal("1.2"))
