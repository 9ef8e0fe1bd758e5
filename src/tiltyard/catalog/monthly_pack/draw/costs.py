"""The month's costs. Each is on an account of its own, so that a slip stays where it is."""

from datetime import timedelta

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.draw.draft import Draft, options
from tiltyard.catalog.monthly_pack.truth import TEXTS, Rows
from tiltyard.jobs import WEEKDAYS, spell_day


def _accrued_last_month(d: Draft, code: int, amount: int, reverse: bool = True) -> None:
    d.opening[t.ACCRUALS] -= amount
    d.precedents.append((code, t.ACCRUALS, amount, d.say(f"was-{code}")))
    if reverse:
        d.post(d.month.first, t.ACCRUALS, code, amount, f"Reversal of {d.last.name} accrual")


def ingredients(d: Draft) -> None:
    number, note = d.rng.randint(40100, 48000), d.rng.randint(7100, 8800)
    billed: list[int] = []
    twice, rows = d.chance(0.65), []
    for place in range(7):
        amount = billed[-1] if place == 4 else d.money(900, 2100)
        billed.append(amount)
        day, number, note = d.month.day(2 + 4 * place), number + d.rng.randint(9, 60), note + 7
        # The fifth is keyed from a delivery note: its own, or that of the invoice before.
        paper = f"delivery note {note - 7 * twice}" if place == 4 else f"invoice {number}"
        d.post(day, t.INGREDIENTS, t.CREDITORS, amount, f"Harrowmere Mill, {paper}")
        if not (place == 4 and twice):
            rows.append(f"| {day} | Invoice {number} | {note} | {amount} |")
    credit = d.money(120, 420) * d.chance(0.6)
    rows += [f"| {d.month.day(28)} | Credit note {number + 5} | | -{credit} |"] * bool(credit)
    rows.append(f"| {d.next.day(1)} | Invoice {number + 40} | {note + 7} | {d.money(900, 2100)} |")
    d.paper("mill", d.month.closing(1, 10), rows="\n".join(rows))
    d.letter("paying", d.day(9, 26))
    doubled = billed[4] * twice
    change = {t.INGREDIENTS: -doubled - credit}
    d.matter("purchases-agree-with-the-mill", change, doubled=doubled, credit=credit)


def dairy(d: Draft) -> None:
    """Twice a week, with numbers that run on. One is not in the ledger."""
    weekdays, first = d.rng.choice(((0, 3), (1, 4))), d.rng.randint(210, 880)
    days = [day for day in d.month.days if day.weekday() in weekdays]
    gap, owed = d.rng.randrange(2, len(days) - 2), d.money(260, 390) * d.chance(0.75)
    for place, day in enumerate(days):
        if place != gap:
            text = f"Oxlip Dairy, invoice {first + place}"
            d.post(day, t.DAIRY, t.CREDITORS, d.money(260, 390), text)
    d.subjects |= {"docket": str(first + gap), "gap": spell_day(days[gap])}
    why = "dairy-came" if owed else "dairy-refused"
    d.answers["dairy"] = d.say(why, day=days[gap], number=first + gap, amount=owed)
    d.matter(
        "gap-in-the-invoices-traced", {t.DAIRY: owed}, number=first + gap, said=d.answers["dairy"]
    )


def packaging(d: Draft) -> None:
    orders: Rows = [["Order", "Goods", "Cartons ordered", "Price a carton"]]
    received: Rows = [["Day", "Order", "Cartons received"]]
    owed, first = 0, d.rng.randint(3100, 3800)
    for place, goods in enumerate(TEXTS.table("firm")["packaging"]):
        ref, count, price = f"PO{first + place}", d.money(30, 70, 5), d.money(11, 24)
        came = count - d.rng.randint(4, 12) * (place == 2)
        day = d.next.day(1) if place == 3 else d.month.day(8 + 9 * place)
        orders.append([ref, goods, count, price])
        received.append([str(day), ref, came])
        received += [[str(d.next.day(2)), ref, count - came]] * (came < count)
        entry = day, t.PACKAGING, t.CREDITORS, came * price, f"Tuckwell Cartons, order {ref}"
        if place == 0:
            d.post(*entry)
        elif place == 1 and d.chance(0.7):
            d.post(*entry, posted=d.month.closing(2, 11))
        elif place < 3:
            owed += came * price
    d.book("returns/packaging.xlsx", {"Orders": orders, "Goods in": received})
    d.matter("goods-received-accrued-once", {t.PACKAGING: owed}, owed=owed)


def stock(d: Draft) -> None:
    items: dict[str, str] = TEXTS.table("firm")["stock"]
    counts = {item: d.rng.randint(22, 68) for item in items}
    costs = {item: d.money(14, 48) for item in items}
    spoilt, lost = d.rng.choice(list(items)[:-1]), d.rng.randint(12, 19)
    lent = d.chance(0.6)
    lines = "\n\n".join(f"{item} counted {counts[item]} {unit}" for item, unit in items.items())
    d.paper("count", lines=lines, item=spoilt.lower(), lost=lost)
    d.answers["count"] = d.say("count", lines=lines.replace("\n\n", "; "), item=spoilt, lost=lost)
    d.paper("coffee-lent" if lent else "coffee-bought")
    rows: Rows = [[item, costs[item], costs[item] * 2 - 3] for item in items]
    jars, jar_cost = d.money(12, 40) * d.chance(0.8), d.money(14, 48)
    rows.insert(d.rng.randrange(5), ["Honey", jar_cost, jar_cost * 2 - 3])
    d.answers["honey"] = d.say("honey-held" if jars else "honey-gone", count=jars)
    d.book("returns/stock prices.csv", {"Prices": [["Item", "Unit cost", "Sells for"], *rows]})
    value = sum(counts[item] * costs[item] for item in items) - lost * costs[spoilt]
    value -= counts["Coffee"] * costs["Coffee"] * lent
    value += jars * jar_cost
    d.opening[t.STOCK] = value + d.money(150, 900)
    d.last_month[t.STOCK_MOVEMENT] = fall = d.money(100, 600)
    d.precedents.append((t.STOCK_MOVEMENT, t.STOCK, fall, d.say("was-stock")))
    due = d.opening[t.STOCK] - value
    coffee = "the roaster's" if lent else "ours"
    blanks = {"value": value, "lost": lost, "coffee": coffee, "honey": jars}
    d.matter(
        "stock-valued-from-the-count", {t.STOCK_MOVEMENT: due}, due + jars * jar_cost, **blanks
    )


def staff(d: Draft) -> None:
    _accrued_last_month(d, t.WAGES, d.money(500, 900))
    d.post(d.month.day(25), t.WAGES, t.BANK, d.money(33000, 38000), "Payroll, with its levy")
    rates = {baker: d.money(12, 20, 2) for baker in d.bakers}
    end = d.month.end.day
    days = sorted([14, 18, 20, 21, *d.rng.sample(range(22, end), 4), end, end + 1])
    worked = [(d.month.day(day), d.rng.choice(d.bakers), d.rng.randint(3, 9)) for day in days]

    def sheet() -> dict[str, Rows]:
        rows: Rows = [[str(day), who, hours, rates[who]] for day, who, hours in worked]
        return {"Overtime": [["Day", "Name", "Hours", "Basic hourly rate"], *rows]}

    d.book("returns/overtime.csv", sheet())
    if d.chance(0.8):
        worked[5] = (*worked[5][:2], worked[5][2] + d.rng.randint(2, 4))
        d.book("returns/overtime.csv", sheet(), d.month.closing(2, 10))
    basic = sum(h * rates[who] for day, who, h in worked if d.month.day(20) < day <= d.month.end)
    d.paper("pay-terms")
    d.matter("overtime-accrued", {t.WAGES: round(basic * 1.5 * 1.1)}, basic=basic)

    commission = d.money(300, 700)
    _accrued_last_month(d, t.COMMISSION, commission)
    d.last_month[t.COMMISSION] = commission
    d.post(d.month.day(25), t.COMMISSION, t.BANK, commission, f"Commission for {d.last.name}")

    guess, forgotten = d.money(900, 1800, 10), d.chance(0.7)
    _accrued_last_month(d, t.AGENCY, guess, reverse=not forgotten)
    d.post(d.day(9, 14), t.AGENCY, t.CREDITORS, guess + d.money(11, 90), "Handy Hands, inv 2217")
    d.post(d.month.day(22), t.AGENCY, t.CREDITORS, d.money(900, 1800), "Handy Hands, inv 2304")
    left, hours, rate = guess * forgotten, d.money(18, 44) * d.chance(0.8), d.money(16, 22)
    d.paper("agency", rate=rate)
    d.answers["agency"] = d.say("agency-used" if hours else "agency-unused", hours=hours)
    blanks = {"left": left, "hours": hours, "rate": rate}
    d.matter("agency-cost-is-the-months", {t.AGENCY: hours * rate - left}, -left, **blanks)


def premises(d: Draft) -> None:
    rent, rise, risen = d.money(3600, 5200, 100), d.rng.randint(4, 9), d.chance(0.65)
    d.post(d.month.first, t.RENT, t.BANK, rent, "Rent, standing order")
    d.paper("lease", start=d.month.plus(-24 if risen else -23).first, rent=rent, rise=rise)
    d.last_month[t.RENT] = rent
    when = d.month.first if risen else d.next.first
    d.matter("rent-follows-the-lease", {t.RENT: rent * rise // 100 * risen}, day=when, rise=rise)

    ours, theirs = d.rng.sample(range(2000, 9000), 2)
    billed, used, price = d.money(41000, 78000), d.money(3100, 4900), d.rng.randint(22, 27)
    new_price, early = price + d.rng.randint(3, 6), d.chance(0.6)
    _accrued_last_month(d, t.ELECTRICITY, d.money(750, 1150))
    units = d.money(6500, 8500, 100)
    d.post(d.month.day(17), t.ELECTRICITY, t.CREDITORS, units * price // 100, "Fenlight Power")
    bill = {"units": units, "price": price, "total": units * price // 100}
    d.paper("power-bill", None, meter=ours, reading=billed, day=d.month.day(15), **bill)
    d.paper("power-price", price=new_price, day=d.month.day(16) if early else d.next.first)
    readings = sorted({ours: billed + used, theirs: billed + used + d.money(700, 1900)}.items())
    d.paper("meters", lines="\n".join(f"METER {n} READS {value}" for n, value in readings))
    price = new_price if early else price
    change = {t.ELECTRICITY: round(used * price / 100)}
    d.matter("electricity-from-the-meter", change, meter=ours, used=used, price=price)

    weekdays, fee = sorted(d.rng.sample(range(5), 2)), d.money(48, 85)
    lifts = [day for day in d.month.days if day.weekday() in weekdays]
    missed, day = d.chance(0.6), d.rng.choice(lifts[1:-1])
    d.paper("waste", days=" and ".join(WEEKDAYS[n] for n in weekdays), fee=fee)
    d.letter("bins-missed" if missed else "bins-late", day + timedelta(days=1))
    d.last_month[t.WASTE] = fee * sum(day.weekday() in weekdays for day in d.last.days)
    count = len(lifts) - missed
    d.matter("missing-bill-accrued", {t.WASTE: fee * count}, count=count, fee=fee)


def insurance(d: Draft) -> None:
    old, begun = d.money(380, 520), d.chance(0.5)
    new = old + d.money(30, 110)
    start = d.month.first if begun else d.next.first
    d.post(d.day(8, 20), t.INSURANCE, t.BANK, new * 12, "Stoutgate Mutual, renewal")
    d.paper("policy", start=start, premium=new * 12)
    d.opening[t.PREPAID] += old * (not begun)
    d.last_month[t.INSURANCE] = old
    d.precedents.append((t.INSURANCE, t.PREPAID, old, d.say("was-insurance")))
    d.matter("premium-prepaid", {t.INSURANCE: (new if begun else old) - new * 12}, start=start)


def equipment(d: Draft) -> None:
    firm = TEXTS.table("firm")
    prices = [d.money(least, least + 300) for least in (600, 1100, 1800, 2600)]
    for item, price in zip(d.rng.sample(firm["machines"], 4), prices, strict=True):
        d.post(d.day(2, 27), t.REPAIRS, t.CREDITORS, price, f"New {item}")
    d.post(d.day(2, 27), t.REPAIRS, t.CREDITORS, d.money(2550, 2950), "Oven relined, like for like")
    each = d.money(210, 330)
    d.post(d.day(2, 27), t.REPAIRS, t.CREDITORS, 12 * each, f"12 new racks at {each} each")
    limits = options("equipment")
    d.changes["equipment"] = {x: -sum(p for p in prices if p > int(x)) for x in limits}

    register: Rows = [["Asset", "Bought", "Cost", "Life in months"]]
    charge = before = 0
    ages = [(d.rng.choice((36, 37, 37)), 36), (1, 48), (20, 60), (41, 84), (55, 48)]
    for asset, (age, life) in zip(d.rng.sample(firm["assets"], 5), ages, strict=True):
        monthly = d.money(90, 380)
        register.append([asset, str(d.month.plus(-age).day(12)), monthly * life, life])
        d.opening.update({t.EQUIPMENT: monthly * life, t.WORN: -monthly * min(age - 1, life)})
        charge, before = charge + monthly * (age <= life), before + monthly * (1 < age <= life + 1)
    d.book("returns/asset register.csv", {"Assets": register})
    d.last_month[t.DEPRECIATION] = before
    d.precedents.append((t.DEPRECIATION, t.WORN, before, d.say("was-depreciation")))
    d.matter("depreciation-from-the-register", {t.DEPRECIATION: charge}, before=before)


def overheads(d: Draft) -> None:
    campaign = d.money(2400, 4800, 12)
    d.post(d.day(3, 12), t.ADVERTISING, t.CREDITORS, campaign, "Bus poster campaign")
    d.post(
        d.day(3, 26), t.ADVERTISING, t.CREDITORS, d.money(60, 190), "Parish newsletter, a notice"
    )
    d.changes["campaign"] = {x: campaign // int(x) - campaign for x in options("campaign")}

    d.post(d.day(2, 9), t.SOFTWARE, t.BANK, d.money(180, 320), "Tillwright, monthly licence")
    for day in d.month.days[3::8]:
        d.post(day, t.VANS, t.CREDITORS, d.money(380, 620), "Tolland Fuels, diesel")
    fuel, times = d.money(380, 620), d.rng.choice((0, 1, 2, 2))
    d.post(d.day(14, 18), t.SOFTWARE, t.CREDITORS, fuel, "Tolland Fuels, diesel")
    if sides := {0: (t.VANS, t.SOFTWARE), 2: (t.SOFTWARE, t.VANS)}.get(times):
        d.post(d.month.end, *sides, fuel, "Fuel recoded to Van costs", d.month.closing(2, 11))
    left, fate = fuel * times, TEXTS.table("lines")["recodings"][times]
    d.matter("miscoding-mended-once", {t.SOFTWARE: -left, t.VANS: left}, fuel=fuel, fate=fate)

    d.post(d.day(4, 9), t.TELEPHONE, t.BANK, d.money(110, 170), f"Line rental for {d.month.name}")
    bill, ahead = d.money(180, 340), d.chance(0.7)
    text = f"Mobiles, rental for {(d.next if ahead else d.month).name}"
    d.post(d.month.end, t.TELEPHONE, t.CREDITORS, bill, text, d.month.closing(2, 11))
    d.matter("late-entry-reviewed", {t.TELEPHONE: -bill * ahead}, text=text)

    hotel, private = d.money(420, 890), d.chance(0.6)
    d.post(d.day(3, 26), t.TRAVEL, t.BANK, d.money(40, 120), "Rail fare to the mill")
    d.post(d.day(9, 22), t.TRAVEL, t.BANK, hotel, "Owner's card, Larkspur Hotel, no receipt")
    d.answers["hotel"] = d.say("hotel-private" if private else "hotel-business")
    d.matter("private-spending-taken-out", {t.TRAVEL: -hotel * private}, said=d.answers["hotel"])

    quote = d.money(1500, 2400, 100)
    done = d.money(500, quote - 200, 5) * d.chance(0.8)
    d.post(d.month.day(20), t.FEES, t.CREDITORS, d.money(250, 400, 10), "Payroll bureau's fee")
    d.letter("solicitor", d.day(9, 14), quote=quote)
    d.answers["fees"] = d.say("fees-run-up" if done else "fees-none", amount=done)
    guess = round(done * d.rng.choice((0.6, 0.75, 1.3)), -1) or 200
    d.answers["fees-before"] = d.say("fees-guessed", amount=int(guess))
    d.matter("unbilled-fees-accrued", {t.FEES: done}, int(guess), said=d.answers["fees"])
