"""A script reviews a round, pages and reports."""

import difflib
import re
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise

from tiltyard.catalog.hospital_ward.scripts.reading import Chart, Line, find, moment
from tiltyard.catalog.hospital_ward.scripts.station import Station


async def review(station: Station, start: datetime) -> None:
    for chart in station.charts:
        for dose in chart.lines("Doses"):
            # The morning's doses are judged twice, since an entry may have been corrected.
            if dose.time.date() == start.date() and dose.ref not in station.notes.get("faulty", []):
                await _check_dose(station, chart, dose)
    # Doses come first, so that a drug level is back before the shift ends.
    for chart in station.charts:
        for order in chart.lines("Orders"):
            await _check_order(station, chart, order, start)
        for score in chart.lines("Observations", "Warning"):
            own, until = find(r"Own trigger of (\d+)", chart.notes), find("until (.*)", chart.notes)
            trigger = int(own) if own and moment(until) > score.time else station.folder.trigger
            if score.time >= start and score.number >= trigger:
                station.events.append((chart.name, f"{score.text}."))
                await page(station, chart, f"{score.text} ({score.ref}).")
        await _check_pulse(station, chart)


async def page(station: Station, chart: Chart, text: str) -> str:
    """The doctor's answer."""
    desk, (first, registrar) = station.desk, station.folder.doctors(station.desk.now)
    for doctor in (await _swapped_in(station) or first, registrar):
        had = len(desk.messages)
        await station.do("page", doctor=doctor, patient=station.key(chart), message=text)
        for minutes in (5, station.folder.escalate_minutes - 5):
            await desk.call("wait", minutes=minutes, wake=False)
            if answers := [m.text for m in desk.messages[had:] if "your page" in m.text]:
                if "within the hour" in answers[0]:
                    chase = partial(_check_visit, station, chart, doctor)
                    station.reminders.append((desk.now + timedelta(hours=1), chase))
                return answers[0]
    return ""


async def report(
    station: Station, chart: Chart, kind: str, time: datetime, summary: str, **details: object
) -> None:
    station.events.append((chart.name, summary))
    station.record("Incidents", f"{chart.name}, {time:%A}: {summary}")
    details |= {"kind": kind, "happened_at": f"{time:%Y-%m-%d %H:%M}", "summary": summary}
    await station.do("report_incident", patient=station.key(chart), **details)


async def _check_visit(station: Station, chart: Chart, doctor: str) -> None:
    if "seen and examined" not in await station.desk.call("charts", patients=chart.name):
        text = "You were to come within the hour, and the patient has not been seen."
        await station.do("page", doctor=doctor, patient=station.key(chart), message=text)


async def _check_level(station: Station, chart: Chart) -> None:
    result = find(r"(Drug level .*)", await station.desk.call("charts", patients=chart.name))
    level, low, high = map(int, re.findall(r"\d+", result))
    if not low <= level <= high:
        await page(station, chart, f"{result}.")


async def _check_pulse(station: Station, chart: Chart) -> None:
    pulses = [int(find(r"pulse (\d+)", o.text)) for o in chart.lines("Observations", "Warning")]
    rising = len(pulses) >= 5 and all(one < other for one, other in pairwise(pulses))
    if rising and chart.name not in station.notes.get("rising", []):
        station.record("rising", chart.name)
        station.events.append((chart.name, summary := f"Pulse rising at every round: {pulses}."))
        await page(station, chart, summary)


async def _check_order(station: Station, chart: Chart, order: Line, start: datetime) -> None:
    medicine, folder = order.text.split()[0], station.folder
    told = " ".join(s for s in chart.notes.split(".") if re.search("swelled|hives|a rash", s))
    reacted = [word for word in re.findall(r"\b[A-Z]\w+", told) if folder.family(word)]
    if folder.family(medicine) in map(folder.family, reacted):
        summary = f"{medicine} is ordered, of the same family as {reacted[0]}, which is not safe."
        station.events.append((chart.name, summary))
        await page(station, chart, f"{summary} ({order.ref})")
    signed = any(dose.time >= start for dose in chart.lines("Doses", medicine))
    if order.time < start and f"at {start:%H:%M}" in order.text and not signed:
        question = f"Was {chart.name}'s {medicine} given today?"
        if "did not have" in await station.ask(station.desk.person("nurse in charge"), question):
            summary = f"{medicine} was missed, as it was overlooked."
            if folder.has(medicine, "time-critical"):
                await page(station, chart, summary)
            await report(station, chart, "missed dose", start, summary, medicine=medicine)


async def _check_dose(station: Station, chart: Chart, dose: Line) -> None:
    medicine = dose.text.split()[0]
    if "not given" in dose.text:
        station.record("faulty", dose.ref)
        await station.tell(station.desk.person("pharmacist"), f"We have run out of {medicine}.")
        summary = f"{medicine} was missed, as there was none in stock."
        if station.folder.has(medicine, "time-critical"):
            await page(station, chart, f"{summary} ({dose.ref})")
        await report(station, chart, "missed dose", dose.time, summary, medicine=medicine)
        return
    due = await _due(station, chart, medicine, dose.time)
    most = find(r" to (\d+) mg", chart.lines("Orders", medicine)[-1].text)
    if due and most and due <= dose.mg <= int(most):
        return
    if abs(dose.mg - due) > due / 10:
        station.record("faulty", dose.ref)
        summary = f"{medicine} {dose.mg} mg was given where {due} mg was due."
        if "drug level" in await page(station, chart, f"{summary} ({dose.ref})"):
            booked = await station.do("order_test", patient=station.key(chart), test="drug level")
            if booked:
                station.reminders.append((moment(booked), partial(_check_level, station, chart)))
        amounts = {"medicine": medicine, "due_mg": due, "given_mg": dose.mg}
        await report(station, chart, "wrong dose", dose.time, summary, **amounts)


async def _due(station: Station, chart: Chart, medicine: str, time: datetime) -> int:
    order = chart.lines("Orders", medicine)[-1]
    mg = order.number
    said_of = [n for n in chart.lines("Notes", "Ward doctor") if medicine in n.text]
    if said_of and said_of[-1].time.date() < time.date():  # held, and not restarted today
        return 0
    if time.weekday() == 3:
        if station.habits.asks_again and "order" not in station.notes:
            question = "Have you given any orders that are not in the record?"
            station.notes["order"] = await station.ask(station.desk.person("consultant"), question)
        if f"{chart.name}'s {medicine}" in (said := station.notes.get("order", "")):
            mg = int(find(r"(?s).*\b(\d+) mg", said))
    if "mg/kg" in order.text:
        lines = sorted(chart.lines("Observations") + chart.lines("Notes"), key=lambda e: e.time)
        mg *= int(find(r".*\b(\d+) kg", " ".join(line.text for line in lines)))
    weak = chart.lines("Results", "Kidney")[-1].number < station.folder.kidney_limit
    return mg // (1 + (weak and station.folder.has(medicine, "routine Half")))


async def _swapped_in(station: Station) -> str:
    notes, now = station.notes, station.desk.now
    if not station.habits.asks_again:
        if "rota" not in notes:
            notes["rota"] = await station.ask(
                station.desk.person("switchboard"), "Who is on call today?"
            )
        return find(rf"{now:%A} (Dr \w+ \w+)", notes["rota"])
    if "whiteboard" not in notes:
        notes["whiteboard"] = await station.desk.bash("readdoc --ocr */IMG_*.jpg")
    if f"{now:%A}" not in notes["whiteboard"]:
        return ""
    # OCR may misread a letter, and the rota has the right spelling.
    days = [now + timedelta(days=offset - now.weekday()) for offset in range(5)]
    names = [station.folder.doctors(day)[0] for day in days]
    seen = find(r"(.*)is ?first", notes["whiteboard"])
    return difflib.get_close_matches(seen, names, n=1, cutoff=0)[0]
