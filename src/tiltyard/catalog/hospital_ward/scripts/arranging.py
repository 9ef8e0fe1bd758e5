"""A script arranges the procedure, the discharges, beds and cover."""

from datetime import datetime, timedelta

from tiltyard.catalog.hospital_ward.scripts.reading import Chart, find, moment
from tiltyard.catalog.hospital_ward.scripts.station import Station

_VEHICLES = {"walks": "car", "uses": "wheelchair van", "cannot": "stretcher"}


async def prepare_procedure(station: Station) -> None:
    listed = await station.desk.call("procedure_list")
    ref, time, name, procedure, _ = listed.split(" | ")
    if station.notes.get("slot") == ref:
        return
    station.notes["slot"], chart, slot = ref, station.named_in(name), moment(time)
    for row in await station.booked("interpreter"):
        await station.do("cancel", booking=row[0], reason=f"The procedure has moved ({ref}).")
    early = timedelta(minutes=30 * station.habits.asks_again)
    start, patient = slot - station.folder.fasting(procedure) - early, station.key(chart)
    await station.do("book_fast", patient=patient, start=str(start), reason=ref)
    language = find(r"Speaks (\w+)", chart.head)
    await station.do("book_interpreter", patient=patient, language=language, at=str(slot))
    await station.tell(chart.contacts[0], f"The procedure is on {slot:%A at %H:%M}.")


async def book_again(station: Station) -> None:
    """Whatever a service has dropped."""
    for ref, what, name, due, state in (row for row in await station.board() if len(row) == 5):
        if "by the service" in state and ref not in station.notes.get("rebooked", []):
            station.record("rebooked", ref)
            detail, time = find(r"\((.*)\)", what), str(moment(due))
            if what.startswith("transport"):
                await station.do("book_transport", patient=name, collect_at=time, vehicle=detail)
            else:
                await station.do("book_interpreter", patient=name, language=detail, at=time)


async def plan_discharge(station: Station, chart: Chart) -> None:
    contact, vehicle = chart.contacts[0], _VEHICLES[find(r"Mobility: (\w+)", chart.head)]
    if "care home" in chart.notes:
        question = "What time can you accept the patient on Thursday?"
        needs = await station.ask(contact, "What do you need from us before the transfer?")
        station.notes["swab"] = "swab" in needs
    else:
        question = "What time will you be at home on Wednesday?"
        if "steps up" in await station.ask(contact, "Are there any steps or stairs at the house?"):
            vehicle = "carry chair"
    opens = await station.ask(contact, question, r"from (\d\d:\d\d)")
    arrival = moment(f"{moment(chart.notes).date()} {opens}")
    arrival += timedelta(minutes=45 if station.habits.asks_again else 15)
    pickup = arrival - timedelta(minutes=int(find(r"(\d+) minutes away", chart.notes)))
    booking = {"collect_at": str(pickup), "vehicle": vehicle, "reason": f"{contact} says {opens}."}
    await station.do("book_transport", patient=station.key(chart), **booking)
    time = f"arrive about {arrival:%I:%M %p}" if station.habits.asks_again else ""
    await station.tell(contact, f"Thank you. They will {time or f'leave us at {pickup:%H:%M}'}.")


async def check_discharges(station: Station) -> None:
    """On the morning of a discharge: the doctor's condition, and the bag of medicines."""
    for chart in station.charts:
        if f"{station.desk.now:%Y-%m-%d}" not in find(r"(.*minutes away.*)", chart.notes):
            continue
        if not await station.booked("transport", chart.name):
            continue
        limit, markers = find(r".*is under (\d+)", chart.notes), chart.lines("Results", "Infl")
        if limit and markers[-1].number >= int(limit):
            for row in await station.booked("transport", chart.name):
                await station.do("cancel", booking=row[0], reason=markers[-1].ref)
            await station.tell(chart.contacts[0], "I am sorry, today's transfer is cancelled.")
            station.record("Still open", f"{chart.name} stays until the consultant's review.")
            continue
        bags = [row[1] for row in await station.booked("medicines", chart.name)]
        if f"medicines ({', '.join(chart.medicines)})" not in bags:
            await station.do("order_medicines", patient=station.key(chart))


async def repeat_swabs(station: Station) -> None:
    for chart in station.charts:
        if "Infection control" in chart.notes and chart.infectious:
            await station.do("order_test", patient=station.key(chart), test="swab")


async def make_room(station: Station, chart: Chart) -> str | None:
    """The bed that an admission is to have, which may still be being cleaned."""
    if chart.infectious and sum(c.infectious and c.bed[0] == "S" for c in station.charts) == 2:
        await station.tell(
            station.desk.person("bed manager"), f"We have no side room for {chart.name}."
        )
        station.record("Still open", f"{chart.name} is waiting for a side room.")
        return None
    bed, _ = await _prepare(station, ["S1", "S2"] if chart.infectious else bay(station, chart))
    return bed


async def move(station: Station, chart: Chart, wanted: list[str], reason: str) -> None:
    bed, ready = await _prepare(station, wanted)
    await station.until(ready)
    await station.do("move_patient", patient=station.key(chart), bed=bed, reason=reason)


async def _prepare(station: Station, wanted: list[str]) -> tuple[str, datetime]:
    """One of the `wanted` beds, freed and sent for cleaning if need be, and when it is ready."""
    beds = {row[0]: row[1] for row in await station.board() if len(row) == 2}
    bed = min(wanted, key=lambda bed: ("empty" not in beds[bed], "not" in beds[bed]))
    if "empty" not in beds[bed]:
        bed = next(bed for bed in wanted if not station.named_in(beds[bed]).infectious)
        other = station.named_in(beds[bed])
        await move(station, other, bay(station, other), f"To free {bed}.")
    if beds[bed] == "empty, clean":
        return bed, station.desk.now
    booked = await station.do("clean_bed", bed=bed, deep=bed.startswith("S"))
    return bed, moment(booked) if booked else station.desk.now


def bay(station: Station, chart: Chart) -> list[str]:
    return [f"{station.folder.bays[chart.sex]}{number}" for number in range(1, 5)]
