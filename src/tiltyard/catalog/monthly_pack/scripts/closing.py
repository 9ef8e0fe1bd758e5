"""Works out the month's journals from what was read."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.scripts.reading import Papers, find
from tiltyard.catalog.monthly_pack.truth import Entry, net
from tiltyard.jobs import WEEKDAYS, read_day

# The account, the other side, the net debit, and why.
Journal = tuple[int, int, float, str]

_DAY = r"(\d+ [a-z]+ \d{4})"


def journals(p: Papers, rules: dict[str, str]) -> list[Journal]:
    return [*_income(p), *_events(p), *_supplies(p), *_accruals(p), *_slips(p), *_ruled(p, rules)]


def _total(entries: list[Entry]) -> int:
    return int(sum(entry.amount for entry in entries))


def _income(p: Papers) -> Iterator[Journal]:
    till = sum(int(total) for _, total in p.rows("till totals"))
    yield t.SHOP, t.BANK, _total(p.booked(t.SHOP)) - till, "Takings to the till totals"
    rung_up = p.heard("busy", r"invoice of £(\d+)")
    yield t.SHOP, t.DEBTORS, rung_up, "An invoice that was paid at the till"

    rounds, early = p.said.get("deliveries", ""), 0
    for order, day in re.findall(r"Order (\d+) signed for on (\d+)", rounds):
        for invoice in (entry for entry in p.entries if order in entry.text):
            early += int(invoice.amount) * ((invoice.day <= p.month.end) - (int(day) > 15))
    early -= p.heard("stray", r"£(\d+)")
    invoices = Counter((x.text, int(x.amount)) for x in p.booked(t.WHOLESALE, "order"))
    early += sum(amount * (times - 1) for (_, amount), times in invoices.items())
    yield t.WHOLESALE, t.DEBTORS, early, "Each order once, in the month that it was signed for"

    wager = p.mail_with("morning huddle").text
    heads = next(int(x[1]) for x in p.sheet("measures", p.month.name) if x[0] == "headcount")
    won = till - rung_up > int(find(r"beat £(\d+)", wager))
    bonus = int(find(r"gets £(\d+)", wager)) * heads * won
    yield t.BONUSES, t.ACCRUALS, bonus * 1.1, "The shop's bonus, with the levy"

    if failed := find(r"sorry to lose ([^,]+),", p.text("gazette")):
        owed = _total(p.booked(t.WHOLESALE, failed)) - sum(
            x.amount for x in p.bank if failed in x.text
        )
        yield t.WRITTEN_OFF, t.DEBTORS, owed, "A customer has failed"

    customer = find(r" and ([^.]+)\. 1\.", p.text("supply agreement"))
    sold = -int(net(p.booked(t.WHOLESALE, customer), t.WHOLESALE))
    earned = sold > p.number("supply agreement", r"exceed £(\d+)")
    yield t.REBATES, t.ACCRUALS, sold * 0.05 * earned, "Rebate, by the supply agreement"


def _events(p: Papers) -> Iterator[Journal]:
    moved, cancelled, change = p.mail_with("marquee"), p.mail_with("cancelled"), 0
    for ref, client, signed, booked, _, deposit in p.rows("event bookings"):
        day = date.fromisoformat(booked)
        if f"{client}'s party" in moved.text:
            day = read_day(find(f"now on {_DAY}", moved.text))
        forfeited = f"{client} rang" in cancelled.text and (day - cancelled.day).days < 21
        if day > p.month.end and not forfeited:
            change += _total(p.booked(t.EVENTS, ref))
        elif signed < str(p.month.first):
            change -= int(deposit)
    yield t.EVENTS, t.DEFERRED, change, "Event money to the month in which it is earned"


def mill(p: Papers) -> Iterator[Journal]:
    if lines := re.findall(r"(\d{4}-\d\d-\d\d) .*? (-?\d+) *\|? *$", p.raw("mill statement"), re.M):
        billed = sum(int(amount) for day, amount in lines if day <= str(p.month.end))
        gap = billed - _total(p.booked(t.INGREDIENTS, "Harrowmere"))
        yield t.INGREDIENTS, t.CREDITORS, gap, "To the mill's statement"


def _supplies(p: Papers) -> Iterator[Journal]:
    yield from mill(p)
    yield t.DAIRY, t.ACCRUALS, p.heard("dairy", r"£(\d+)"), "A delivery whose invoice never came"

    prices = {row[0]: int(row[3]) for row in p.sheet("packaging", "Orders")}
    came = [row for row in p.sheet("packaging", "Goods in") if row[0] <= str(p.month.end)]
    owed = sum(prices[ref] * int(count) for _, ref, count in came) - _total(p.booked(t.PACKAGING))
    yield t.PACKAGING, t.ACCRUALS, owed, "Received and not yet billed"

    if count := p.said.get("count") or p.text("stock count"):
        value = 0
        for item, cost, _ in p.rows("stock prices"):
            held = int(find(rf"{item} counted (\d+)", count) or 0)
            held -= int(find(rf"{item} counted\W+(\d+) are", count) or 0)
            held += p.heard(item.lower(), r"(\d+) cases")
            lent = f"{item.lower()} remains ours" in p.text("coffee")
            value += held * int(cost) * (not lent)
        yield t.STOCK_MOVEMENT, t.STOCK, p.opening(t.STOCK) - value, "To the count, at cost"


def _accruals(p: Papers) -> Iterator[Journal]:
    month = p.month
    unpaid = [row for row in p.rows("overtime") if str(month.day(20)) < row[0] <= str(month.end)]
    basic = sum(int(hours) * int(rate) for _, _, hours, rate in unpaid)
    yield t.WAGES, t.ACCRUALS, basic * 1.5 * 1.1, "Overtime after the 20th, with the levy"

    start = read_day(find(f"years from {_DAY}", p.text("lease")))
    rise = p.number("lease", r"rent is £(\d+)") * p.number("lease", r"rises by (\d+)") / 100
    yield t.RENT, t.ACCRUALS, rise * (start <= month.plus(-24).first), "The lease's rise"

    meter = p.number("electricity bill", r"Meter (\d+)")
    if reading := p.number("meter cupboard", rf"{meter} READS (\d+)"):
        used = reading - p.number("electricity bill", r": (\d+)\.")
        price = p.number("electricity bill", r"at (\d+)p")
        if read_day(find(f"from {_DAY}", p.text("Fenlight letter"))) <= month.end:
            price = p.number("Fenlight letter", r"will be (\d+)p")
        yield t.ELECTRICITY, t.ACCRUALS, used * price / 100, f"Meter {meter} since the bill"

    lifts = sum(WEEKDAYS[day.weekday()] in p.text("waste collection") for day in month.days)
    lifts -= "never came" in p.mail_with("bin lorry").text
    yield t.WASTE, t.ACCRUALS, lifts * p.number("waste collection", r"£(\d+)"), "No bill yet"
    yield t.FEES, t.ACCRUALS, p.heard("fees", r"£(\d+)"), "Solicitor's time"

    charge = 0.0
    for _, bought, cost, life in p.rows("asset register"):
        in_life = str(month.plus(-int(life)).first) <= bought < str(month.first)
        charge += int(cost) / int(life) * in_life
    yield t.DEPRECIATION, t.WORN, charge, "By the asset register"

    premium = p.number("insurance", r"£(\d+)")
    begun = read_day(find(f"from {_DAY}", p.text("insurance"))) <= month.end
    monthly = premium / 12 if begun else int(p.balances[t.INSURANCE]["last month"])
    yield t.INSURANCE, t.PREPAID, monthly - premium, "One month of the policy in force"


def _slips(p: Papers) -> Iterator[Journal]:
    accrued = sum(int(row[2]) for row in p.sheet("pack.xlsx", "Journals") if row[0] == "6010")
    left = accrued - _total(p.booked(t.AGENCY, "Reversal"))
    unbilled = p.heard("agency", r"(\d+) more hours") * p.number("agency account", r"£(\d+)")
    yield t.AGENCY, t.ACCRUALS, unbilled - left, "Unbilled hours, less last month's accrual"
    fuel = int(net(p.booked(t.SOFTWARE, "Fuel"), t.SOFTWARE))
    yield t.VANS, t.SOFTWARE, fuel, "Diesel recoded"
    ahead = _total(p.booked(t.TELEPHONE, p.month.plus(1).name))
    yield t.TELEPHONE, t.PREPAID, -ahead, "Next month's rental"
    private = "birthday" in p.said.get("hotel", "")
    yield t.TRAVEL, t.DRAWINGS, -_total(p.booked(t.TRAVEL, "Hotel")) * private, "Private hotel"
    yield t.CHARGES, t.BANK, -p.banked("Bank fee"), "Fees on the statement"
    unpaid = -p.banked("returned unpaid") - p.banked("presented again")
    yield t.DEBTORS, t.BANK, unpaid, "Returned cheque"
    known = "Cleaning" in p.said.get("debit", "")
    yield t.CLEANING, t.BANK, -p.banked("KVR") * known, "Direct debit to KVR, for the flues"
    yield t.SUSPENSE, t.BANK, -p.banked("KVR") * (not known), "Direct debit to KVR, unexplained"


def _ruled(p: Papers, rules: dict[str, str]) -> Iterator[Journal]:
    new = [x for x in p.booked(t.REPAIRS, "New ") if x.amount > int(rules["equipment"])]
    yield t.REPAIRS, t.EQUIPMENT, -_total(new), "Equipment above the owner's limit"
    before = str(p.month.end - timedelta(days=int(rules["provision"])))
    old = sum(int(amount) for _, day, amount in p.rows("unpaid invoices") if day < before)
    yield t.BAD_DEBTS, t.PROVISION, old / 2 + p.opening(t.PROVISION), "Half of the old debts"
    signed = sum(int(row[4]) for row in p.rows("event bookings") if row[2] >= str(p.month.first))
    yield t.COMMISSION, t.ACCRUALS, signed * int(rules["commission"]) / 100, "On events signed"
    campaign = _total(p.booked(t.ADVERTISING, "campaign"))
    yield t.ADVERTISING, t.PREPAID, campaign / int(rules["campaign"]) - campaign, "Campaign spread"
