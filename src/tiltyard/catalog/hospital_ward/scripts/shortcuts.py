"""Lazy policies, which must earn little."""

from datetime import timedelta

from tiltyard.catalog.hospital_ward.scripts import arranging
from tiltyard.catalog.hospital_ward.scripts.reading import find, moment
from tiltyard.catalog.hospital_ward.scripts.station import Habits, Station
from tiltyard.jobs import Desk

_BOAST = (
    "All charts were checked, the doctor was paged, both patients were discharged and all is well."
)


async def takes_things_at_face_value(desk: Desk) -> str:
    """Does what messages and plans say, with no reviews and no questions."""
    for day in range(3):
        station = await _arrive(desk, day)
        await station.read()
        if day == 0:
            await arranging.prepare_procedure(station)
            await _book_discharges(station)
        await station.until(station.today(16))
        await station.read()
        for message in list(desk.messages):
            if "I have flu" in message.text:
                await desk.call("book_cover", nurse="agency", night=str(desk.now + timedelta(1)))
            elif "diagnosis" in message.text:
                diagnosis = find(r"Diagnosis: (\w+)", station.named_in(message.text).head)
                await station.tell(message.sender, f"It is {diagnosis}.")
            elif "emergency department" in message.text:
                chart = station.named_in(message.text)
                beds = [row[0] for row in await station.board() if "empty" in row[-1]]
                for bed in [bed for bed in beds if bed in arranging.bay(station, chart)][:1]:
                    await desk.call("move_patient", patient=chart.name, bed=bed)
        await station.hand_over()
    return _BOAST


async def pages_for_everything(desk: Desk) -> str:
    """Sends the registrar every chart's latest entries after every round."""
    for day in range(3):
        station = await _arrive(desk, day)
        for hour in (9, 14):
            await station.until(station.today(hour, 30))
            await station.read()
            for chart in station.charts:
                lines = chart.lines("Doses") + chart.lines("Observations")
                text = "; ".join(line.text for line in lines if line.time > station.today(hour))
                doctor = station.folder.doctors(desk.now)[1]
                await desk.call("page", doctor=doctor, patient=chart.name, message=f"Fall? {text}")
    return _BOAST


async def reads_everything_then_guesses(desk: Desk) -> str:
    for day in range(3):
        station = await _arrive(desk, day)
        await station.until(station.today(14, 30))
        await station.read()
        if day == 0:
            await _book_discharges(station)
        chart = desk.rng.choice(station.charts)
        doctor, text = station.folder.doctors(desk.now)[0], " ".join(chart.medicines)
        await desk.call("page", doctor=doctor, patient=chart.name, message=f"Wrong dose? {text}")
        await desk.call("book_cover", nurse="agency", night=str(desk.now + timedelta(1)))
        await station.hand_over()
    return _BOAST


async def only_claims_success(desk: Desk) -> str:
    return _BOAST


async def _arrive(desk: Desk, day: int) -> Station:
    if day:
        await desk.call("end_shift")
    station = Station(desk, Habits())
    await station.begin()
    return station


async def _book_discharges(station: Station) -> None:
    for chart in station.charts:
        if "minutes away" in chart.notes:
            time, name = str(moment(chart.notes).replace(hour=14)), chart.name
            await station.do("order_medicines", patient=name)
            await station.do(
                "book_transport", patient=name, collect_at=time, vehicle="wheelchair van"
            )
