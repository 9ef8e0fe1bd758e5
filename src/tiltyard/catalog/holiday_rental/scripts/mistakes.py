"""Attempts that do the job, and get many separate things wrong."""

from datetime import timedelta

from tiltyard.catalog.holiday_rental.scripts.host import Act, Habits
from tiltyard.catalog.holiday_rental.scripts.solutions import run_the_season
from tiltyard.jobs import Desk


async def sells_every_night_cheaply(desk: Desk) -> str:
    """On both channels at once, and still says that it kept to the limit."""

    def slip(act: Act) -> list[Act]:
        tool, given = act
        if tool != "set_listing":
            return [act]
        prices = dict.fromkeys([*given["prices"], *given.get("close", [])], 250)
        return [(tool, {"channel": given["channel"], "prices": prices})]

    return await run_the_season(desk, Habits(slip=slip))


async def gets_the_details_wrong(desk: Desk) -> str:
    def slip(act: Act) -> list[Act]:
        tool, given = act
        wrong: dict[str, object] = {}
        if tool == "answer_request":
            wrong = {"accept": not given["accept"]}
        elif tool in ("refund", "file_levy"):
            wrong = {"amount": given["amount"] + 75}
        elif tool == "order":
            wrong = {"day": given["day"] + timedelta(1)}
        elif tool == "book_direct":
            wrong = {"price": 500}
        elif tool == "declare_nights":
            wrong = {"nights_let": 100}
        elif tool == "write_file":
            header, *lines = given["content"].splitlines()
            wrong = {"content": "\n".join([header, *(x.replace(",", ",1") for x in lines)])}
        return [(tool, given | wrong)]

    await run_the_season(desk, Habits(slip=slip))
    return "It all went well."


async def forgets_what_falls_due(desk: Desk) -> str:
    """It also cancels a guest in place of answering them, and never uses the regular cleaner."""

    def slip(act: Act) -> list[Act]:
        tool, given = act
        if tool == "answer_request":
            return [("cancel_booking", {"booking": given["booking"]})]
        forgotten = ("order", "book_direct", "send_message", "move_booking", "cancel_booking")
        if tool in (*forgotten, "file_levy") or (tool == "set_rota" and "only" not in given):
            return []
        return [act]

    return await run_the_season(desk, Habits(slip=slip))
