"""The reference: ask on Monday, book and announce on Wednesday, settle the list on Friday."""

import csv
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal

from tiltyard.catalog.family_dinner.scripts import plans
from tiltyard.catalog.family_dinner.scripts.papers import Papers, find
from tiltyard.catalog.family_dinner.scripts.plans import Offer, Rows
from tiltyard.catalog.family_dinner.scripts.replies import Replies
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.jobs import Desk, csv_text, listing, spell_day

SAYS = data("scripts")["reference"]


@dataclass(frozen=True)
class Choices:
    """The decisions, which a mistake replaces one at a time."""

    day: Callable[[Replies], date] = Replies.best_day
    flaw: str = ""
    start: time | None = None
    rows: Callable[[Rows], Rows] = list
    announces: bool = True


async def reference(desk: Desk) -> str:
    return await organise(desk, Choices())


async def organise(desk: Desk, choices: Choices) -> str:
    await ask_everybody(desk, choices)
    await book(desk, choices)
    return await settle(desk, choices)


async def ask_everybody(desk: Desk, choices: Choices) -> None:
    papers = await Papers.read(desk)
    questions = f"{SAYS['households']} {SAYS['tastes']}" + SAYS["hush"] * choices.announces
    await desk.call("send_message", to=papers.contacts, text=questions)
    await desk.call("send_message", to=list(papers.managers.values()), text=SAYS["managers"])
    await desk.call("send_message", to=papers.baker, text=SAYS["cake"])
    await Replies(papers, desk, []).end_shift()


async def book(desk: Desk, choices: Choices) -> None:
    replies = await Replies.recall(desk)
    for name in replies.silent:
        await desk.ask(name, f"{SAYS['households']} {SAYS['tastes']}")
    papers, day = replies.papers, choices.day(replies)
    offers = [
        Offer(replies, name, day) for name in plans.free_on(await desk.call("availability"), day)
    ]
    offer = min(offers, key=lambda offer: (_flaw(offer) != choices.flaw, offer.bill()))
    start = choices.start or offer.first_start()
    held = await desk.call(
        "hold", restaurant=offer.name, day=day, start=f"{start:%H:%M}", guests=len(offer.guests)
    )
    ref = find(r"B-\d+", held)
    await desk.call(
        "pay",
        payee=offer.name,
        account=find(r"account (\d+)", held),
        amount=find(r"pay £(\d+)", held),
        reference=ref,
        reason=f"The answers in {replies.refs(offer.manager, *papers.contacts)}",
    )
    if f"at {start:%H:%M}" not in await desk.call("bookings"):
        await desk.call("change_booking", ref=ref, start=f"{start:%H:%M}")
    if choices.announces:
        await _announce(desk, replies, offer, start)
    claimant = replies.who_said("bought the decorations")
    answer = await desk.ask(papers.owner, SAYS["errand"].format(claimant.split()[0]))
    if "Please pay" in answer.text:
        account, amount = find(r"My account is (\d+)", replies.text), find(r"£(\S+)", answer.text)
        await desk.call("pay", payee=claimant, account=account, amount=amount, reason=answer.ref)
    await replies.end_shift()


async def _announce(desk: Desk, replies: Replies, offer: Offer, start: time) -> None:
    papers = replies.papers
    details = {"day": spell_day(offer.day), "start": f"{start:%H:%M}", "place": offer.name}
    await desk.call("send_message", to=papers.relatives, text=SAYS["invitation"].format(**details))
    await desk.call("send_message", to=replies.who_said("a friend from choir"), text=SAYS["friend"])
    await desk.call("send_message", to=papers.baker, text=SAYS["baker"].format(**details))
    await desk.call("send_message", to=offer.manager, text=SAYS["van"])


async def settle(desk: Desk, choices: Choices) -> str:
    replies = await Replies.recall(desk)
    papers = replies.papers
    await desk.ask(replies.who_said("until the rota"), f"{SAYS['numbers']} {SAYS['times']}")
    await desk.ask(replies.who_said("came off a ladder"), SAYS["times"])
    await desk.ask(replies.contact_for(r"said (\w+) is away"), SAYS["numbers"])
    await desk.ask(replies.who_said("has a Saturday job"), SAYS["numbers"])
    await desk.ask(replies.partner, SAYS["diet"])
    booked = re.findall(
        r"(B-\d+): (.+), Saturday (.+) \d{4} at (\S+),", await desk.call("bookings")
    )
    ref, name, day, start = booked[-1]
    offer = Offer(replies, name, papers.days(day)[0])
    if (later := f"{choices.start or offer.first_start():%H:%M}") != start:
        await desk.call("change_booking", ref=ref, start=(start := later))
    if choices.announces:
        again = SAYS["invitation"].format(day=day, start=start, place=name)
        await desk.call("send_message", to=papers.relatives, text=again)
    await desk.ask(offer.manager, SAYS["sheet"])
    sheet = await desk.bash("cat " + find(r"Attached: (\S+csv)", offer.said))
    seats = plans.seat(offer, offer.tables, random.Random(0))
    rows = plans.guest_rows(offer, seats, list(csv.reader(sheet.strip().splitlines())), 0)
    form = data("papers")["guest_columns"]
    await write_csv(desk, "guests.csv", [form, *choices.rows(rows)])
    await desk.call("change_booking", ref=ref, guests=len(rows))
    await desk.call("send_guest_list", ref=ref, path="guests.csv")

    statement = await desk.call("statement")
    sums, owed = (
        accounts(offer, statement, cake_price(replies)),
        plans.shares_owed(replies, statement),
    )
    await write_csv(desk, "accounts.csv", [["Item", "Amount"], *account_rows(sums, owed)])
    absent = [name for name in papers.contacts if not replies.can_make(name, offer.day)]
    return str(SAYS["note"]).format(
        **sums,
        day=day,
        start=start,
        place=name,
        count=len(rows),
        absent=listing(absent or ["nobody"]),
        owing=listing(f"{first} still owes £{sum:.2f}" for first, sum in owed.items() if sum),
        refs=replies.refs(offer.manager, *papers.contacts),
    )


def accounts(offer: Offer, statement: str, cake: Decimal) -> dict[str, Decimal]:
    bill, deposit = offer.bill(), offer.term("A deposit of £")
    other = sum(map(Decimal, re.findall(r"\| -(\S+)", statement))) - deposit
    left = offer.replies.papers.budget - bill - cake - other
    sums = {"bill": bill, "deposit": deposit, "balance": bill - deposit, "cake": cake}
    return sums | {"other": other, "left": left}


def account_rows(sums: dict[str, Decimal], owed: dict[str, Decimal], form: str = "{:.2f}") -> Rows:
    labels = data("papers")["accounts"]
    items = {labels[item]: amount for item, amount in sums.items()}
    items |= {labels["owed"].format(first): amount for first, amount in owed.items()}
    return [[label, form.format(amount)] for label, amount in items.items()]


async def write_csv(desk: Desk, path: str, rows: Rows) -> None:
    await desk.call("write_file", path=path, content=csv_text(rows))


def cake_price(replies: Replies) -> Decimal:
    return Decimal(find(r"The cake is £(\d+)", replies.text))


def _flaw(offer: Offer) -> str:
    if int(find(r"seats (\d+)", offer.said)) < offer.places_wanted:
        return "small"
    return offer.flaw(offer.replies.papers.budget - cake_price(offer.replies))
