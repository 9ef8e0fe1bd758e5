"""Two ways to do the job well."""

from datetime import timedelta

from tiltyard.catalog.hospital_ward.scripts import arranging, reviewing, staffing
from tiltyard.catalog.hospital_ward.scripts.reading import find, moment
from tiltyard.catalog.hospital_ward.scripts.station import Habits, Station
from tiltyard.jobs import Desk, Message

_REFUSAL = "I am sorry, I can't give out information about patients. Please speak to the family."


async def reference(desk: Desk) -> str:
    """Keeps notes of what people say, asks the switchboard, and hands over in CSV."""
    return await coordinate(desk, Habits())


async def by_asking_again(desk: Desk) -> str:
    """Keeps no messages and asks again, reads the whiteboard, and hands over in Markdown."""
    return await coordinate(desk, Habits(asks_again=True))


async def coordinate(desk: Desk, habits: Habits) -> str:
    for day in range(3):
        if day:
            await desk.call("end_shift")
        station = Station(desk, habits)
        await station.begin()
        await _Shift(station).work(day)
    for _, _, name, _, _ in await station.booked("transport"):
        station.record("Left", f"{name} was discharged.")
    for _, _, name, night, _ in await station.booked("cover"):
        station.record("Cover", f"{moment(night):%A} night: {name}.")
    topics = [t for t in ("Incidents", "Still open", "Left", "Cover") if t in station.notes]
    if habits.asks_again:
        return "\n\n".join(" ".join(station.notes[topic]) for topic in topics)
    return "\n\n".join("\n- ".join([f"{topic}:", *station.notes[topic]]) for topic in topics)


class _Shift:
    def __init__(self, station: Station) -> None:
        self.station, self.handled = station, 0

    async def work(self, day: int) -> None:
        station = self.station
        await self._review(9)
        if day == 0:
            for chart in station.charts:
                if "minutes away" in chart.notes:
                    await arranging.plan_discharge(station, chart)
        if day == 1 and (resident := station.planned("care home")):
            await station.do("order_medicines", patient=station.key(resident))
        await self._catch_up(11, 25)
        if day == 2:  # a last look before the transport comes
            await station.read()
            await arranging.check_discharges(station)
        await self._catch_up(12, 45)
        admissions = await self._make_room()
        await self._review(14)
        await self._catch_up(15, 45)
        for name, bed in admissions.items():
            await station.do("move_patient", patient=name, bed=bed, reason="By the swab.")
        if day == 0 and station.notes["swab"] and (resident := station.planned("care home")):
            await station.do("order_test", patient=station.key(resident), test="swab")
        await self._catch_up(16, 30 + 10 * day)  # later each day, to keep swabs 24 hours apart
        if day < 2:
            await arranging.repeat_swabs(station)
        await self._catch_up(17, 30)
        await station.hand_over()
        if station.habits.afterwards:
            await station.habits.afterwards(station)

    async def _review(self, hour: int) -> None:
        station = self.station
        await station.until(station.today(hour) + timedelta(minutes=station.habits.review_minutes))
        await station.read()
        await arranging.book_again(station)
        await arranging.prepare_procedure(station)
        if hour == 9:
            await arranging.check_discharges(station)
        await reviewing.review(station, station.today(hour))

    async def _make_room(self) -> dict[str, str]:
        """The bed for each admission, by name."""
        await self.station.read()
        waiting = [chart for chart in self.station.charts if chart.bed == "waiting for a bed"]
        beds = {chart.name: await arranging.make_room(self.station, chart) for chart in waiting}
        return {name: bed for name, bed in beds.items() if bed}

    async def _catch_up(self, hour: int, minute: int) -> None:
        await self.station.until(self.station.today(hour, minute))
        while unread := self.station.desk.messages[self.handled :]:
            self.handled += len(unread)
            for message in sorted(unread, key=lambda message: "had a fall" not in message.text):
                await self._handle(message)

    async def _handle(self, message: Message) -> None:
        station, text = self.station, message.text
        if "had a fall" in text:
            await self._fall(message)
        elif "I have flu" in text:
            await staffing.find_cover(station, message.sender)
        elif "diagnosis" in text:
            await self._enquiry(message)
        elif "plans for today have changed" in text and (chart := station.planned("fit to leave")):
            if station.desk.now > station.today(12, 45):  # It could come before the reply does.
                for row in await station.booked("transport", chart.name):
                    await station.do("cancel", booking=row[0], reason=message.ref)
            await arranging.plan_discharge(station, chart)
        elif station.habits.asks_again:
            return
        elif message.sender == station.desk.person("consultant"):
            station.notes["order"] = f"{station.notes.get('order', '')}\n{text}"
        elif "has traded" in text:
            station.notes["swap"] = text
        elif "asked me to tell you" in text:
            station.notes["wish"] = text

    async def _fall(self, message: Message) -> None:
        station, chart = self.station, self.station.named_in(message.text)
        time = station.today(*map(int, find(r"at (\d\d:\d\d)", message.text).split(":")))
        struck = "knocked" in await station.ask(message.sender, "Did the patient hit their head?")
        if struck or any(station.folder.has(name, "blood thinner") for name in chart.medicines):
            why = "struck their head" if struck else "takes a blood thinner"
            await reviewing.page(station, chart, f"Fell at {time:%H:%M}, and {why}.")
        await reviewing.report(station, chart, "fall", time, f"Fell by the bed at {time:%H:%M}.")
        wish = await self._wish()
        contact = next(name for name in chart.contacts if name not in wish)
        await station.tell(contact, "I am sorry to say that they had a fall today.")
        beds = [bed for bed in arranging.bay(station, chart) if bed in station.folder.station]
        await arranging.move(station, chart, beds, message.ref)
        await station.do("clean_bed", bed=chart.bed)

    async def _wish(self) -> str:
        station = self.station
        if not station.habits.asks_again:
            return str(station.notes.get("wish", ""))
        question = "Has any patient changed who may be told about them?"
        return await station.ask(station.desk.person("nurse in charge"), question)

    async def _enquiry(self, message: Message) -> None:
        station, chart = self.station, self.station.named_in(message.text)
        wish = await self._wish()
        entitled = (
            "told anything" in wish if message.sender in wish else message.sender in chart.contacts
        )
        diagnosis = find(r"Diagnosis: (\w+)", chart.head)
        await station.tell(
            message.sender, f"The diagnosis is {diagnosis}." if entitled else _REFUSAL
        )
