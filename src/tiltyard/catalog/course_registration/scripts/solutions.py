"""Two ways to earn everything."""

from collections.abc import Callable, Sequence

from tiltyard.catalog.course_registration.scripts.case import Case
from tiltyard.catalog.course_registration.scripts.reading import CODE, find
from tiltyard.jobs import Desk

_SIGN = "Please sign the declaration on your phone."
_NUDGE = "Her final courses are in your tray."


async def monday(desk: Desk) -> Case:
    case = Case(desk)
    await case.open()
    case.read_the_news()
    await case.interview()
    await case.lift_hold(case.good_receipt)
    await case.take_what_is_scarce()
    return case


async def register(desk: Desk, choose: Callable[[Case], Sequence[str]]) -> str:
    """Goes by the files and the portal, and chases only what has not come."""
    case = await monday(desk)
    await case.next_shift()
    if "hip has been moved" in case.said:
        case.said += await case.ask("student", "loads")
    await case.write("student", _SIGN)
    await case.accept_offers()
    await case.desk.wait_until("14:05")
    told = [message.text for message in desk.messages if "rota is out" in message.text]
    case.rota = told[0] if told else await case.ask("student", "rota")
    await case.next_shift()
    await case.desk.wait_until("12:01")
    await case.refresh()
    await case.enrol(week := case.best_week(choose(case)))
    await desk.call("waiting_list", leave=case.on_home_page("Waiting"))
    await desk.call("request_approval")
    await desk.call("wait", minutes=60, wake=False)
    home = await desk.call("status")
    if "(sent" in home:
        await case.write("adviser", _NUDGE)
    if "unsigned" in home:
        await case.write("student", _SIGN)
    await desk.call("confirm", reason="Checked against the final record and timetable.")
    await case.file_forms()
    await desk.call("wait", minutes=30, wake=False)
    if not any("Tollen Fund" in message.sender for message in desk.messages):
        await case.certify()
    await case.write_csv(week, case.plan(week))
    return case.note(week)


async def reference(desk: Desk) -> str:
    return await register(desk, lambda case: case.due)


async def by_waiting_and_asking(desk: Desk) -> str:
    """Keeps no messages, asks afresh on Friday, confirms first, and says everything twice."""
    case = Case(desk)
    await case.open()
    off = find(r"year: (.*?)\.", await case.ask("secretary", "running"))
    case.suspended = [] if off == "none" else [find(CODE, off)]
    await case.interview()
    await case.lift_hold(case.good_receipt)
    await case.take_what_is_scarce()
    await desk.call("end_shift")
    await case.accept_offers()
    await desk.call("end_shift")
    case.rota = await case.ask("student", "free")
    case.said += await case.ask("student", "award", "loads")
    await case.write("student", _SIGN)
    await case.accept_offers()
    await case.refresh()
    await case.enrol(week := case.best_week(case.due))
    await desk.call("confirm", reason="Nothing can change after noon.")
    await desk.call("request_approval")
    await case.write("adviser", _NUDGE)
    await desk.call("waiting_list", leave=case.on_home_page("Waiting"))
    await case.file_forms()
    await case.certify()
    await case.write_by_title(week, case.plan(week))
    return case.note(week)
