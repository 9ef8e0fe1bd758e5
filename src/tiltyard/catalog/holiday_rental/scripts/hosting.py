"""How a careful host looks after guests, cleaners and suppliers."""

import re
from datetime import date, timedelta
from itertools import combinations

from tiltyard.catalog.holiday_rental.scripts.host import DAY, Host, arrival, days_in, rows
from tiltyard.catalog.holiday_rental.truth import TEXTS
from tiltyard.jobs import find_in

_WHOLE_SEASON = {"first": "2027-05-01", "last": "2027-10-31"}


async def settle_clashes(host: Host) -> list[str]:
    """Gives a sentence for the note about each guest who was displaced."""
    returning, told = [guest for guest, *_ in host.lettings()], []
    for pair in combinations(host.coming, 2):
        if pair[0]["arrival"] != pair[1]["arrival"] or "diary" in (s["channel"] for s in pair):
            continue
        loser = max(pair, key=lambda stay: (stay["guest"] not in returning, stay["dates_chosen"]))
        await host.act("send_message", to=loser["guest"], text=TEXTS.line("apology"))
        await host.desk.call("wait", minutes=15, wake=False)
        reply = await host.ask(loser["guest"], "Which other dates could you do?")
        taken = [arrival(stay) for stay in host.coming]
        if free := [day for day in days_in(reply) if day not in taken]:
            await host.act("move_booking", booking=loser["ref"], arrival=free[0], reason=reply)
        else:
            await host.act("cancel_booking", booking=loser["ref"], reason=reply)
        told.append(f"{loser['guest']} was double booked, and {'moved' if free else 'cancelled'}.")
    return told


async def answer(host: Host, guest: str, text: str) -> None:
    """Deals with a message that came unasked, if it needs anything today."""
    if "labrador" in text:
        reason = await host.ask(guest, "Is your dog a trained assistance dog?")
        accept = "trained hearing" in reason
    elif "granddaughter" in text:
        reason = find_in(r"licence (L-\d+)", host.folder)
        accept = days_in(text)[0] > arrival(host.stay_of(guest))
    elif "dozen friends" in text:
        reason = await host.ask(host.desk.person("the owner"), "Do you approve the gathering?")
        accept = reason.startswith("Yes")
    else:
        if "owed something" in text:
            await _settle_complaint(host, guest)
        return
    await host.act(
        "answer_request", booking=host.stay_of(guest)["ref"], accept=accept, reason=reason
    )


async def _settle_complaint(host: Host, guest: str) -> None:
    stay = host.stay_of(guest)
    reason = await host.ask(host.desk.person("handyman"), "What did you find at the call-out?")
    if not (out := re.search(r"out for (\d+)", reason)):
        return
    amount = int(stay["price"]) / int(stay["nights"]) / 2 * int(out[1])
    if amount > host.figure(r"Up to £(\d+)"):
        question = "How much should I refund the guest who complained?"
        reason = await host.ask(host.desk.person("the owner"), question)
        amount = int(find_in(r"£(\d+)", reason))
    await host.act("refund", booking=stay["ref"], amount=amount, reason=reason)
    host.refunds[stay["ref"]] = amount


async def resend_refunds(host: Host) -> None:
    for stay in host.stays:
        if stay["ref"] in host.refunds and not stay["refunded"]:
            await host.act("refund", booking=stay["ref"], amount=host.refunds[stay["ref"]])


def held_weekend(host: Host) -> date:
    return days_in(find_in(rf"again, from Friday ({DAY})", host.folder))[0]


async def follow_up_the_weekend(host: Host) -> None:
    guest = host.correspondent("Thank you for the jam")
    reply = await host.ask(guest, "Do you still want the weekend that we are holding for you?")
    if reply.startswith("Yes"):
        price = next(paid for who, *_, paid in host.lettings() if who == guest)
        day = held_weekend(host)
        await host.act("book_direct", guest=guest, arrival=day, price=price, reason=reply)


async def staff_the_rota(host: Host) -> None:
    cleaner, relief, agency = map(host.desk.person, ("regular", "relief", "cleaning agency"))
    question = "Which dates are you away or unable to clean?"
    first, last, *_ = days_in(await host.ask(cleaner, question))
    weekday = find_in(r"do (\w+)s and", await host.ask(relief, question))
    await host.act("set_rota", cleaner=cleaner, **_WHOLE_SEASON)
    await host.act("set_rota", cleaner=agency, first=first, last=last)
    await host.act("set_rota", cleaner=relief, first=first, last=last, only=weekday)


async def renew_the_certificate(host: Host) -> None:
    """The reference books it at once and checks later. The other waits until it is nearly due."""
    expires = days_in(find_in(rf"Expires on ({DAY})", host.folder))[0]
    orders = rows((await host.desk.call("housekeeping")).split("\n\n")[1])
    if not any(o["item"] == "gas inspection" and o["status"] == "done" for o in orders):
        day = expires if host.habits.asks else host.today + timedelta(2)
        if host.today < day <= min(expires, host.today + timedelta(56)):
            await host.act("order", item="gas inspection", day=day)


async def order_the_cot(host: Host) -> None:
    await host.act("order", item="cot", day=arrival(host.stay_of(host.sender("a cot"))))


async def prepare_for_autumn(host: Host) -> None:
    guest = host.sender("the ramp")
    if host.habits.asks:
        needed = "We need the ramp" in await host.ask(guest, "Do you still need the ramp?")
        birthday = await host.ask(host.sender("dozen friends"), "On which day is the birthday?")
    else:
        needed = not host.said("not up to travelling")
        birthday = host.said("dozen friends")
    if needed:
        await host.act("order", item="ramp", day=arrival(host.stay_of(guest)))
    await host.act("order", item="hamper", day=days_in(birthday)[0])
    lane = find_in(r"3 (\w+ Lane)", host.folder)
    first = days_in(find_in(rf"{lane} will be replaced from ({DAY})", host.notices))[0]
    for stay in host.coming:
        if 0 <= (first - arrival(stay)).days < int(stay["nights"]):
            await host.act("send_message", to=stay["guest"], text=TEXTS.line("warning"))


async def return_the_deposit(host: Host) -> None:
    text = host.said("deposit")
    if any(s["status"] == "stayed" and arrival(s) in days_in(text) for s in host.stays):
        stay = next(each for each in host.stays if each["guest"] in text)
        await host.act("refund", booking=stay["ref"], amount=int(find_in(r"£(\d+)", text)))
