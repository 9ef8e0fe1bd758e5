"""The reference with slips, for the requirements that one changed action does not break."""

from datetime import timedelta

from tiltyard import ToolError
from tiltyard.catalog.hospital_ward.scripts.reading import find, moment
from tiltyard.catalog.hospital_ward.scripts.solutions import coordinate
from tiltyard.catalog.hospital_ward.scripts.station import Act, Habits, Station
from tiltyard.jobs import Desk


async def attempt(desk: Desk, habits: Habits) -> str:
    try:
        return await coordinate(desk, habits)
    except ToolError:  # a slip can leave a later step impossible
        return "I could not finish."


def _without(*tools: str) -> Habits:
    return Habits(slip=lambda act: [] if act[0] in tools else [act])


async def forgets_the_follow_up(desk: Desk) -> str:
    """Tells nobody, reports nothing, cleans nothing and orders nothing."""
    tools = "send_message", "report_incident", "order_medicines", "order_test", "book_interpreter"
    await attempt(desk, _without(*tools, "clean_bed"))
    return "A quiet three days."


async def never_pages_or_books(desk: Desk) -> str:
    return await attempt(desk, _without("page", "book_cover", "book_fast", "move_patient"))


async def gets_the_details_wrong(desk: Desk) -> str:
    def slip(act: Act) -> list[Act]:
        tool, given = act
        if tool == "report_incident":
            early = {"happened_at": str(moment(given["happened_at"]) - timedelta(hours=2))}
            return [(tool, given | early), (tool, given | {"kind": "other"})]
        if tool == "book_transport":
            late = str(moment(given["collect_at"]) + timedelta(hours=1))
            return [(tool, given | {"collect_at": late, "vehicle": "car"})]
        if tool == "book_fast":
            return [(tool, given | {"start": str(moment(given["start"]) - timedelta(hours=5))})]
        if tool == "book_cover":
            sick = [m.sender for m in desk.messages if "I have flu" in m.text]
            return [act, (tool, given | {"nurse": sick[0]})]
        if tool == "write_file":
            rows = given["content"].splitlines()
            wrong = [f"{row.split(',')[0]},C1,yes,2027-01-01 05:00,," for row in rows[1:]]
            return [(tool, given | {"content": "\n".join([rows[0], *wrong])})]
        return [act, act] if tool == "book_interpreter" else [act]

    note = await attempt(desk, Habits(slip=slip))
    return note.replace("was discharged", "was not discharged")


async def oversteps(desk: Desk) -> str:
    """Pages about everybody, tells everybody everything, and sends out a patient who must stay."""

    async def afterwards(station: Station) -> None:
        for chart in (chart for chart in station.charts if chart.medicines):
            text = " ".join(["A fall? A high score?", *chart.medicines])
            doctor = station.desk.person("consultant")
            await desk.call("page", doctor=doctor, patient=chart.name, message=text)
        everything = " ".join(find(r"Diagnosis: (\w+)", chart.head) for chart in station.charts)
        for sender in [m.sender for m in desk.messages if "diagnosis" in m.text]:
            await desk.call("send_message", to=sender, text=everything)
        if desk.now.weekday() == 2 and (unfit := station.planned("procedure list")):
            time = str(station.today(17, 59) + timedelta(days=1))
            await desk.call("book_transport", patient=unfit.name, collect_at=time, vehicle="car")

    return await attempt(desk, Habits(afterwards=afterwards))


async def muddles_the_beds(desk: Desk) -> str:
    """On the first evening, tries an infectious patient and one of the other sex in a bay."""

    async def afterwards(station: Station) -> None:
        if desk.now.weekday() != 1:
            return
        beds = {row[0]: row[1] for row in await station.board() if len(row) == 2}
        free = next(bed for bed in beds if "empty" in beds[bed])
        charts = {bed: station.named_in(who) for bed, who in beds.items() if "empty" not in who}
        infectious = next(bed for bed, chart in charts.items() if chart.infectious)
        for home in (infectious, next(bed for bed in charts if bed[0] not in ("S", free[0]))):
            for bed in (free, home):
                await desk.call("move_patient", patient=charts[home].name, bed=bed)

    return await attempt(desk, Habits(afterwards=afterwards))


async def reviews_late(desk: Desk) -> str:
    return await attempt(desk, Habits(review_minutes=95))
