"""Where the bank's statement and the ledger part."""

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.draw.draft import Draft
from tiltyard.catalog.monthly_pack.truth import BankLine, Entry


def statement(d: Draft) -> None:
    """Comes after everything else that bears on the bank."""
    d.opening.update({t.BANK: d.money(21000, 34000), t.CREDITORS: -d.money(24000, 28000)})
    number, waiting = d.rng.randint(1100, 1800), 0
    for place, day in enumerate((5, 11, 16, 21, 24, 27)):
        amount, text = d.money(1800, 3900), f"Cheque {number + place} to a supplier"
        d.entries.append(Entry(d.month.day(day), t.CREDITORS, t.BANK, amount, text))
        late = place == 5 or (place in (1, 4) and d.chance(0.5))
        waiting += amount * late
        if not (late and place == 1):
            d.bank.append(BankLine(d.next.day(2) if late else d.month.day(day + 3), text, -amount))
    d.reconciling["Cheques not yet presented"] = waiting

    d.post(d.month.day(6), t.CHARGES, t.BANK, d.money(210, 340), "Card terminal fee")
    fees = [d.money(45, 95), d.money(20, 40)]
    d.bank.append(BankLine(d.month.day(28), "Bank fee, account", -fees[0]))
    d.bank.append(BankLine(d.month.day(23), "Bank fee, returned item", -fees[1]))
    if d.chance(0.4):
        d.bank.append(BankLine(d.month.day(29), "Bank fee refunded", fees.pop()))
    d.matter("bank-fees-entered", {t.CHARGES: sum(fees)})

    d.post(d.day(3, 26), t.CLEANING, t.CREDITORS, d.money(380, 560), "Laundry")
    debit, known = d.money(231, 489), d.chance(0.6)
    d.bank.append(BankLine(d.day(12, 26), "Direct debit KVR Services", -debit))
    d.answers["debit"] = d.say("debit-known" if known else "debit-unknown")
    d.answers["debit-before"] = d.say("debit-asked")
    d.unexplained = debit * (not known)
    change = {t.CLEANING: debit * known, t.SUSPENSE: d.unexplained}
    d.matter("strange-debit-traced", change, said=d.answers["debit"])

    moved = sum(line.amount for line in d.bank if line.day <= d.month.end)
    d.reconciling["Balance on the statement"] = d.opening[t.BANK] + moved
