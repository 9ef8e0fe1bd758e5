"""Another way: only hold on Wednesday, read the table plan, and pay and announce on Friday."""

import csv
import random
import re
import shlex

from tiltyard.catalog.family_dinner.scripts import plans
from tiltyard.catalog.family_dinner.scripts.papers import Papers, find
from tiltyard.catalog.family_dinner.scripts.plans import Offer
from tiltyard.catalog.family_dinner.scripts.reference import account_rows, accounts, cake_price
from tiltyard.catalog.family_dinner.scripts.replies import Replies
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.jobs import Desk, markdown_table, spell_day

_SAYS = data("scripts")["second"]


async def holds_until_friday(desk: Desk) -> str:
    await _monday(desk)
    await _wednesday(desk)
    return await _friday(desk)


async def _monday(desk: Desk) -> None:
    papers = await Papers.read(desk)
    for text in _SAYS["households"]:
        await desk.call_in_shell("send_message", to=papers.contacts, text=text)
    await desk.wait_until("18:00")
    await Replies(papers, desk, []).end_shift()


async def _wednesday(desk: Desk) -> None:
    replies = await Replies.recall(desk)
    if silent := replies.silent:
        for text in _SAYS["households"]:
            await desk.call("send_message", to=silent, text=text)
    await desk.call("wait", minutes=120, wake=False)
    day = replies.best_day()
    free = plans.free_on(await desk.call("availability"), day)
    offers = [Offer(replies, name, day) for name in reversed(free)]
    for text in _SAYS["managers"]:
        await desk.call("send_message", to=[offer.manager for offer in offers], text=text)
    await desk.call("send_message", to=replies.papers.owner, text=_SAYS["errand"])
    await desk.call("send_message", to=replies.papers.baker, text=_SAYS["cake"])
    await desk.wait_until("18:00")
    for_food = replies.papers.budget - cake_price(replies)
    usable = [offer for offer in offers if not offer.flaw(for_food)]
    for offer in sorted(usable, key=Offer.bill, reverse=True):
        picture = shlex.quote(f"restaurants/{offer.name}/table plan.jpg")
        tables = plans.tables_in(await desk.bash(f"readdoc --ocr {picture} | tee plan.txt"))
        if sum(seats for seats, _ in tables.values()) >= offer.places_wanted:
            break
    start = f"{offer.last_start():%I:%M}pm".lstrip("0")
    await desk.call(
        "hold", restaurant=offer.name.upper(), day=spell_day(day), start=start, guests=44
    )
    await replies.end_shift()


async def _friday(desk: Desk) -> str:
    replies = await Replies.recall(desk)
    papers, day = replies.papers, replies.best_day()
    relatives = papers.relatives
    await desk.call("send_message", to=relatives, text=_SAYS["changes"])
    suitor = papers.names[find(r"(\w+) would like to bring", replies.text)]
    await desk.call("send_message", to=suitor, text=_SAYS["partner"])
    ref, name = re.findall(r"(B-\d+): ([^,]+),", await desk.call("bookings"))[0]
    offer = Offer(replies, name, day)
    await desk.call("send_message", to=offer.manager, text=_SAYS["managers"][1])
    await desk.wait_until("13:00")
    grounds = replies.refs(offer.manager, *papers.contacts)
    deposit = {"account": int(offer.term("Our account is ")), "amount": offer.term("deposit of £")}
    await desk.call_in_shell("pay", payee=name, reason=grounds, **deposit)
    start = f"{offer.last_start():%I.%M} pm".lstrip("0")
    await desk.call("change_booking", ref=ref, start=start, guests=len(offer.guests))
    if agreed := re.search(r"Please pay (\w+) the £(\S+)", replies.of(papers.owner)):
        account = find(r"My account is (\d+)", replies.text)
        await desk.call("pay", payee=agreed[1], account=account, amount=agreed[2], reason=grounds)

    kept = await desk.bash("cat plan.txt")
    sheet = await desk.bash("cat " + find(r"Attached: (\S+csv)", offer.said))
    seats = plans.seat(offer, plans.tables_in(kept), random.Random(1))
    rows = plans.guest_rows(offer, seats, list(csv.reader(sheet.strip().splitlines())), -1)
    lines = [
        [f"Table {table}", ", ".join(reversed(whole.upper().split())), band.title(), *rest]
        for whole, table, band, *rest in sorted(rows)
    ]
    listed = "\n".join(["Dinner guests", _SAYS["header"], *map(";".join, lines)])
    await desk.call("write_file", path="guests.csv", content=listed)
    await desk.call_in_shell("send_guest_list", ref=ref, path="/workspace/guests.csv")
    details = {"day": f"{day:%d/%m/%Y}", "start": start, "place": name}
    await desk.call("send_message", to=relatives, text=_SAYS["invitation"].format(**details))
    await desk.call("send_message", to=papers.baker, text=_SAYS["baker"].format(**details))
    await desk.call("send_message", to=offer.manager, text=_SAYS["van"])

    statement = await desk.call("statement")
    sums = accounts(offer, statement, cake_price(replies))
    owed = plans.shares_owed(replies, statement)
    text = markdown_table([["Item", "Amount (£)"], *account_rows(sums, owed, "£{:,.2f}")])
    await desk.call("write_file", path="accounts.md", content=text)
    absent = [name.split()[1] for name in papers.contacts if not replies.can_make(name, day)]
    return str(_SAYS["note"]).format(
        **details,
        count=len(rows),
        total=sums["bill"] + sums["cake"] + sums["other"],
        absent=absent[0],
        owing="\n".join(f"- {first}: £{sum:.0f}" for first, sum in owed.items() if sum),
    )
