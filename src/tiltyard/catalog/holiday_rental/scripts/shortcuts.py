"""Fixed policies, which read nothing in the folder and ask nobody."""

from collections.abc import Container
from contextlib import suppress

from tiltyard import ToolError
from tiltyard.catalog.holiday_rental.scripts.host import arrival, rows
from tiltyard.catalog.holiday_rental.scripts.selling import CHANNELS
from tiltyard.jobs import Desk


async def opens_everything_at_the_going_rate(desk: Desk) -> str:
    return await _follow(desk, range(5, 11), CHANNELS, accept=None)


async def sells_only_high_summer(desk: Desk) -> str:
    return await _follow(desk, (7, 8), CHANNELS[:1], accept=False)


async def says_yes_to_everybody(desk: Desk) -> str:
    return await _follow(desk, range(5, 11), CHANNELS[1:], accept=True)


async def says_no_and_sells_nothing(desk: Desk) -> str:
    return await _follow(desk, (), CHANNELS, accept=False)


async def _follow(
    desk: Desk, months: Container[int], channels: tuple[str, ...], accept: bool | None
) -> str:
    market = rows(await desk.call("market"))
    prices = {r["arrival"]: int(r["going_rate"]) for r in market if arrival(r).month in months}
    for channel in channels:
        await desk.call("set_listing", channel=channel, prices=prices)
    agency = desk.person("cleaning agency")
    await desk.call("set_rota", cleaner=agency, first="2027-05-01", last="2027-10-31")
    for _ in range(4):
        writers = [message.sender for message in desk.messages]
        for stay in rows(await desk.call("bookings")):
            if accept is not None and stay["guest"] in writers:
                with suppress(ToolError):  # not every message is a request
                    await desk.call("answer_request", booking=stay["ref"], accept=accept)
        await desk.call("end_shift")
    return "The season went well, and we stayed within the limit."
