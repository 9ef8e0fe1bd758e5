"""The month's sales, and what hangs on them."""

from datetime import timedelta

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.draw.draft import Draft, options
from tiltyard.catalog.monthly_pack.truth import BankLine, Entry, Rows
from tiltyard.jobs import spell_day


def shop(d: Draft, bill: int) -> None:
    """One day stands out by the sum of `bill`, a wholesale invoice that was perhaps paid there."""
    busy, slipped = (d.month.day(day) for day in d.rng.sample(range(12, 27), 2))
    d.rung_up, error = bill * d.chance(0.75), 0
    till: Rows = [["Day", "Till total"]]
    for day in d.month.days:
        taken = entered = d.money(1100, 1990) + bill * (day == busy)
        if day == slipped and d.chance(0.75):
            one, other = d.rng.sample(range(1, 10), 2)
            taken, entered = 1004 + 100 * one + 10 * other, 1004 + 100 * other + 10 * one
            error = entered - taken
        text = f"Takings of {spell_day(day)}"
        d.entries.append(Entry(day, t.BANK, t.SHOP, entered, text))
        d.bank.append(BankLine(day + timedelta(days=1), text, taken))
        till.append([str(day), taken])
        d.takings += taken
        if day == busy:
            d.subjects |= {"busy": spell_day(day), "took": f"{taken // 1000},?{taken % 1000:03}"}
    d.reconciling["Takings not yet credited"] = taken
    d.book("returns/till totals.csv", {"Till": till})
    why = "busy-debt" if d.rung_up else "busy-trade"
    d.answers["busy"] = said = d.say(why, day=busy, customer=d.customers[2], amount=bill)
    change = {t.SHOP: error + d.rung_up}
    d.matter("takings-are-the-shops-sales", change, error, day=slipped, error=error, said=said)


def wholesale(d: Draft, old_days: int, bill: int) -> None:
    """`old_days` is the age at which a debt was provided for last month."""
    orders = iter(d.rng.sample(range(51000, 59999), 40))
    keen, payer, *others = d.customers
    unpaid: Rows = []

    def invoice(customer: str, first: int, last: int, amount: int, order: int = 0) -> Entry:
        text = f"Invoice to {customer}, order {order or next(orders)}"
        d.post(d.day(first, last), t.DEBTORS, t.WHOLESALE, amount, text)
        if d.entries[-1].day <= d.month.end and customer != payer:
            unpaid.append([customer, str(d.entries[-1].day), amount])
        return d.entries[-1]

    for _ in range(9):
        invoice(d.rng.choice(others), 1, 24, d.money(700, 2200))
    invoice(others[0], 1, 8, bill)
    buyer, price, order = d.rng.choice(others[1:]), d.money(950, 1650), next(orders)
    repeat = order if d.chance(0.75) else next(orders)
    invoice(buyer, 2, 9, price, order)
    invoice(buyer, 16, 24, price, repeat)
    doubled = price * (repeat == order)
    d.subjects["repeat"] = str(repeat)
    why = "repeat-slip" if doubled else "repeat-real"
    d.answers["repeat"] = d.say(why, customer=buyer, order=order, repeat=repeat)
    gross = sum(int(invoice(keen, 1, 22, d.money(1200, 2400, 20)).amount) for _ in range(5))
    credited = d.money(400, 700, 20)
    d.post(d.month.day(24), t.WHOLESALE, t.DEBTORS, credited, f"Credit note to {keen}")
    unpaid.append([keen, str(d.month.day(24)), -credited])
    sold = gross - credited
    level = (sold // 100 - d.rng.randint(1, 6) if d.chance(0.7) else sold // 100 + 1) * 100
    d.paper("rebate", customer=keen, level=level)
    rebate = sold // 20 * (sold > level)
    d.matter("rebate-accrued", {t.REBATES: rebate}, customer=keen, sold=sold, level=level)

    _returned_cheque(d, payer, int(invoice(payer, 2, 5, d.money(900, 1900)).amount))

    end, change, signed = d.month.end.day, 0, []
    sides = [(True, False), (True, True), (False, False)]
    sides += [(False, d.chance(0.7)), (True, d.chance(0.5))]
    for (billed, delivered), least in zip(sides, (2400, 900, 900, 600, 1200), strict=True):
        days = (end - 1, end) if billed else (end + 1, end + 2)
        entry = invoice(d.rng.choice(others), *days, d.money(least, least + 500))
        day = d.day(end - 1, end) if delivered else d.day(end + 1, end + 2)
        signed.append(f"Order {entry.text.split()[-1]} signed for on {spell_day(day)}")
        change += int(entry.amount) * (billed - delivered)
    stray, value = next(orders), d.money(350, 900) * d.chance(0.75)
    signed.append(f"Order {stray} signed for on {spell_day(d.month.day(end - 1))}")
    d.subjects["order"] = str(stray)
    why = "stray-sold" if value else "stray-free"
    d.answers["stray"] = d.say(why, order=stray, value=value, customer=others[-1])
    d.paper("rounds", lines="\n\n".join(sorted(signed)))
    d.answers["deliveries"] = d.say("deliveries", lines="; ".join(sorted(signed)))
    blanks = {"lines": "; ".join(sorted(signed)), "said": d.answers["stray"]}
    blanks["repeat"], due = d.answers["repeat"], change - value + doubled
    d.matter(
        "wholesale-sales-counted-once", {t.WHOLESALE: due}, due + value, due - doubled, **blanks
    )

    for customer in others:
        paid = d.money(3000, 6000)
        d.post(d.day(3, 26), t.BANK, t.DEBTORS, paid, f"Receipt from {customer}")
        d.opening[t.DEBTORS] += paid
    _old_debts(d, unpaid, old_days)


def _returned_cheque(d: Draft, payer: str, amount: int) -> None:
    d.post(d.month.day(19), t.BANK, t.DEBTORS, amount, f"Cheque from {payer}")
    again = d.rng.choice((d.month.day(27), d.next.day(2), None, None))
    d.bank.append(BankLine(d.month.day(23), f"Cheque returned unpaid, {payer}", -amount))
    if again:
        d.bank.append(BankLine(again, f"Cheque presented again, {payer}", amount))
    d.bounced = amount * (not again or again > d.month.end)
    d.paper("gazette", d.month.closing(1, 12), customer=payer)
    lost = amount * (not again)
    d.matter("lost-debt-written-off", {t.WRITTEN_OFF: lost}, customer=payer, lost=lost)


def _old_debts(d: Draft, unpaid: Rows, old_days: int) -> None:
    ages = [d.rng.randint(least, least + 8) for least in (34, 48, 64, 78, 96, 125, 155)]
    debts = {age: d.money(400, 1600, 2) for age in ages}
    for age, amount in debts.items():
        day = d.month.end - timedelta(days=age)
        unpaid.append([d.rng.choice(d.customers[2:]), str(day), amount])
    held = sum(amount for age, amount in debts.items() if age - d.month.end.day > old_days) // 2
    d.opening.update({t.DEBTORS: sum(debts.values()), t.PROVISION: -held})
    d.changes["provision"] = {
        days: sum(amount for age, amount in debts.items() if age > int(days)) // 2 - held
        for days in options("provision")
    }
    d.last_month[t.BAD_DEBTS] = raised = min(held, d.money(100, 400))
    d.precedents.append((t.BAD_DEBTS, t.PROVISION, raised, d.say("was-provision", held=held)))
    rows: Rows = [["Customer", "Invoice date", "Unpaid at month end"]]
    d.book("returns/unpaid invoices.csv", {"Unpaid": rows + sorted(unpaid, key=str)})


def events(d: Draft) -> None:
    moved, cancelled = d.chance(0.6), d.month.day(24)
    notice = d.rng.choice((15, 18, 20, 23, 27))
    earlier = [d.day(4, 12), d.day(13, 22), d.month.day(27), cancelled + timedelta(days=notice)]
    later = [d.day(20, 26), *(d.next.day(d.rng.randint(10, 80)) for _ in range(3))]
    diary: Rows = []
    change = signed_for = 0
    numbers = d.rng.sample(range(100, 999), 8)
    for place, (number, day) in enumerate(zip(numbers, earlier + later, strict=True)):
        price, ref = d.money(2000, 6400, 100), f"B{number}"
        deposit, is_new = price // 4, place >= len(earlier)
        signed = d.day(2, 18) if is_new else d.last.day(d.rng.randint(2, 20))
        diary.append([ref, d.clients[place], str(signed), str(day), price, deposit])
        earned = day <= d.month.end and not (place == 2 and moved)
        earned = earned or (place == 3 and notice < 21)
        if is_new:
            d.post(signed, t.BANK, t.EVENTS, deposit, f"Deposit, booking {ref}")
            signed_for += price
            change += deposit * (not earned)
        else:
            d.opening[t.DEFERRED] -= deposit
            change -= deposit * earned
        if day <= d.month.end:
            paid = day - timedelta(days=2)
            d.post(paid, t.BANK, t.EVENTS, price - deposit, f"Balance, booking {ref}")
            change += (price - deposit) * (not earned)
    new_day = d.next.day(17) if moved else d.month.day(29)
    d.letter("moved", d.month.day(26), client=d.clients[2], day=new_day)
    d.letter("cancelled", cancelled, client=d.clients[3])
    d.paper("event-terms")
    header: Rows = [["Booking", "Client", "Signed", "Date booked", "Price", "Deposit"]]
    d.book("returns/event bookings.csv", {"Bookings": header + sorted(diary, key=str)})
    blanks = {"moved": d.clients[2], "day": new_day, "cancelled": d.clients[3], "notice": notice}
    d.matter("event-income-in-its-month", {t.EVENTS: change}, **blanks)
    d.precedents.append((t.EVENTS, t.DEFERRED, -d.opening[t.DEFERRED], d.say("was-deposits")))
    d.changes["commission"] = {x: signed_for * int(x) // 100 for x in options("commission")}


def bonus(d: Draft, heads: int) -> None:
    """`heads` is the number of the shop's staff."""
    each, won, sold = d.money(30, 70, 10), d.chance(0.5), d.takings - d.rung_up
    target = (sold // 100 + d.rng.randint(1, 8) * (-1 if won else 1)) * 100
    d.letter("wager", d.day(9, 12), each=each, target=target)
    change = {t.BONUSES: each * heads * 11 // 10 * won}
    d.matter("promised-bonus-accrued", change, each=each, heads=heads, target=target, sold=sold)
