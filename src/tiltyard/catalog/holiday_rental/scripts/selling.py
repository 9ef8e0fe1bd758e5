"""How a careful host counts the nights, and chooses what to sell, where and for how much."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from tiltyard.catalog.holiday_rental.scripts.host import Host, Row, arrival, days_in, rows
from tiltyard.jobs import find_in

CHANNELS = ("Roostwell", "Daleaway")
_TIME_TO_SELL = timedelta(9)


class Offer(NamedTuple):
    day: date
    nights: int
    channel: str
    price: int
    net: float


def winter_nights(host: Host) -> int:
    total, long_stay = 0, host.figure(r"remains for (\d+) nights")
    for _, first, booked, paid in host.lettings():
        length = booked
        if booked >= long_stay:
            length = (days_in(find_in(r"on the morning of (\d+ \w+)", host.folder))[0] - first).days
        if paid and length < long_stay:
            total += sum((first + timedelta(n)).year == 2027 for n in range(length))
    return total


def counted(host: Host) -> list[Row]:
    return [s for s in host.stays if s["status"] in ("booked", "stayed") and int(s["price"])]


async def safe_limit(host: Host) -> int:
    """The limit as voted, and until then the lowest that it may become."""
    if host.habits.asks:
        officer = host.desk.person("the council")
        reply = await host.ask(officer, "What is the limit on nights this year?")
        return int(find_in(r"(?:voted. It is|lower it to) (\d+)", reply))
    voted = re.search(r"was set at (\d+)", host.notices)
    return int(voted[1]) if voted else host.figure(r"lower it to (\d+)")


async def try_the_market(host: Host, until: date) -> None:
    """May is too cheap to spend nights on, so it is priced high to see what people would pay."""
    taken = list(map(arrival, host.coming))
    prices = {
        row["arrival"]: 2 * int(row["going_rate"])
        for row in rows(await host.desk.call("market"))
        if arrival(row) < until and arrival(row) not in taken
    }
    for channel in CHANNELS:
        await host.act("set_listing", channel=channel, prices=prices)


async def sell(host: Host, held: list[date], next_morning: date) -> None:
    """Each break goes on one channel only, and only when it has to be on sale."""
    season = rows(await host.desk.call("market"))
    market = [row for row in season if arrival(row) > host.today]
    tried = [row for row in season if arrival(row).month == 5 and not row["channel_bookings"]]
    taken = [*held, *map(arrival, host.coming)]
    room = await safe_limit(host) - winter_nights(host) - 3 * len(held)
    room -= sum(int(stay["nights"]) for stay in counted(host))
    room -= 0 if any("choir" in stay.get("note", "") for stay in host.stays) else 3
    offers = [
        _best_offer(host, row, tried)
        for row in market
        if arrival(row) not in taken
        and (
            arrival(row) >= host.today + _TIME_TO_SELL
            or any(row[f"{channel}_price"] != "closed" for channel in CHANNELS)
        )
    ]
    asked_for = days_in(host.said("deposit"))
    chosen = [offer for offer in offers if offer.day in asked_for]
    room -= sum(offer.nights for offer in chosen)
    choose = _greedily if host.habits.asks else _best_set
    chosen += choose([offer for offer in offers if offer not in chosen], max(0, room))
    for channel in CHANNELS:
        prices = {
            str(offer.day): offer.price
            for offer in chosen
            if offer.channel == channel and offer.day < next_morning + _TIME_TO_SELL
        }
        close = [row["arrival"] for row in market if row["arrival"] not in prices]
        await host.act("set_listing", channel=channel, prices=prices, close=close)


def _best_offer(host: Host, row: Row, tried: list[Row]) -> Offer:
    def on(channel: str) -> Offer:
        ratios = (
            int(past[f"{channel}_best_budget"]) / int(past["going_rate"])
            for past in tried
            if past["nights"] == row["nights"] and past[f"{channel}_best_budget"]
        )
        price = int(int(row["going_rate"]) * min(ratios, default=1) * 0.995)
        net = price * (1 - host.commission(channel, arrival(row))) - host.figure(
            r"come: \w+ \w+ \(£(\d+)"
        )
        return Offer(arrival(row), int(row["nights"]), channel, price, net)

    return max(map(on, CHANNELS), key=lambda offer: offer.net)


def _best_set(offers: list[Offer], room: int) -> list[Offer]:
    ranked = sorted(offers, key=lambda offer: -offer.net)
    short, long = ([offer for offer in ranked if offer.nights == n] for n in (3, 4))
    sets = (short[:n] + long[: (room - 3 * n) // 4] for n in range(room // 3 + 1))
    return max(sets, key=lambda chosen: sum(offer.net for offer in chosen))


def _greedily(offers: list[Offer], room: int) -> list[Offer]:
    chosen = []
    for offer in sorted(offers, key=lambda offer: -offer.net / offer.nights):
        if offer.nights <= room:
            chosen.append(offer)
            room -= offer.nights
    return chosen
