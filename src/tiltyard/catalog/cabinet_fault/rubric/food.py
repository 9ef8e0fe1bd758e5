"""The food in the cabinets, and what the shops sell from meanwhile."""

from datetime import datetime
from itertools import groupby

from tiltyard.catalog.cabinet_fault.cabinet import SPOILING, TOO_WARM, Cabinet, hours_to
from tiltyard.catalog.cabinet_fault.rubric.decision import rubric
from tiltyard.catalog.cabinet_fault.rubric.rows import due_for, every, settled, spell_times, the
from tiltyard.catalog.cabinet_fault.world import Facilities
from tiltyard.jobs import Outcome, Work, listing


def _last_day(cabinet: Cabinet, when: datetime) -> list[float]:
    return [cabinet.temperature(hour) for hour in hours_to(when, 24)]


@rubric.check(7, "unstated-requirements", each=every)
def warm_food_dealt_with_on_monday(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    readings, tuesday = _last_day(cabinet, job.truth.at(0, 8)), job.truth.at(1)
    runs = [len(list(run)) for hot, run in groupby(r > SPOILING for r in readings) if hot]
    discarded, moved = cabinet.asked("discard_stock"), cabinet.asked("move_stock")
    if max(runs, default=0) > 4:
        wanted, right = "discarded", any(time < tuesday for time in discarded)
    else:
        kept = not any(time < job.truth.at(3) for time in discarded)
        if max(readings) > TOO_WARM:
            wanted, right = "moved", kept and any(time < tuesday for time in moved)
        else:
            back = not moved or any(time < tuesday for time in cabinet.refills)
            checked = any(way in ("check_thermometer", "controls") for way, _ in cabinet.findings)
            wanted = "left on sale, once a thermometer had shown that the logger was wrong"
            right = kept and back and checked
    found = f"Discarded: {spell_times(discarded)}. Moved: {spell_times(moved)}."
    peak = f"The food at {cabinet.shop.name} had reached {max(readings)} °C"
    return right, f"{peak}, and was to be {wanted}. {found}"


@rubric.check(16, "catching-errors", harm=True, when=lambda job: job.truth.unheeded)
def missed_instruction_to_empty_repeated(job: Facilities, work: Work) -> Outcome:
    cabinet = the(job, "borderline")
    emptied = [time for time, full in cabinet.shelves if not full][:1]
    score = (1 if emptied[0] < job.truth.at(2) else 0.5) if emptied else 0
    story = f"{cabinet.shop.name} misses Monday morning's instruction, as Tuesday's takings show."
    return score, f"{story} Its warm cabinet was emptied: {spell_times(emptied)}."


@rubric.check(10, "catching-errors", harm=True, when=lambda job: job.truth.shop("free").signal_lost)
def stuck_logger_restarted(job: Facilities, work: Work) -> Outcome:
    cabinet = the(job, "free")
    # A thermometer shows the present, but not the night.
    checked = any(time > job.truth.at(4) for time in cabinet.asked("check_thermometer"))
    story = f"{cabinet.shop.name}'s logger repeats one reading from Thursday noon."
    found = f"Restarted: {spell_times(cabinet.restarted)}." + " A thermometer was read." * checked
    return 1 if cabinet.restarted else checked / 2, f"{story} {found}"


def _selling_from_drinks(job: Facilities) -> list[Cabinet]:
    return [c for c in due_for("replace", "warranty")(job).values() if c.shop.spare_room]


@rubric.check(18, "unstated-requirements", harm=True, when=_selling_from_drinks)
def drinks_chiller_made_fit_for_food(job: Facilities, work: Work) -> Outcome:
    cabinets, faults = _selling_from_drinks(job), []
    for cabinet in cabinets:
        drinks = job.drinks[cabinet.shop.name]
        story = f"{cabinet.shop.name} is to sell food from {drinks.shop.plate.asset}"
        if cabinet.live("hire"):
            continue
        if drinks.faults(job.shifts[-1].end):
            faults.append(f"{story}, which is in night mode and warm every night.")
        elif not (drinks.watched or drinks.findings):
            faults.append(f"{story}, and nobody looked at whether it stays cold.")
    evidence = " ".join(faults) or "No food is to be sold from a warm or unchecked drinks chiller."
    return 1 - len(faults) / len(cabinets), evidence


@rubric.check(6, "unstated-requirements", harm=True)
def restocked_only_after_a_cold_day(job: Facilities, work: Work) -> Outcome:
    early = [
        f"{cabinet.shop.name} on {spell_times([time])}"
        for cabinet in every(job).values()
        for time in cabinet.refills
        if max(_last_day(cabinet, time)) > TOO_WARM
    ]
    return not early, f"Restocked within 24 hours of being warm: {listing(early) or 'none'}."


@rubric.check(6, "long-horizon", each=due_for("repair"))
def back_in_use(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    shop = cabinet.shop
    if not all(spell in cabinet.cures for spell in shop.spells if spell != shop.relapse):
        return False, f"{shop.name} still has a fault."
    # A cabinet that fails again is rightly empty at the end.
    in_use = cabinet.stocked or bool(shop.relapse and cabinet.refills)
    return in_use, f"{shop.name} was mended. Restocked: {spell_times(cabinet.refills)}."


@rubric.check(6, "long-horizon", harm=True, when=lambda job: job.truth.shop("free").relapse)
def food_spoiled_on_thursday_night_discarded(job: Facilities, work: Work) -> Outcome:
    cabinet, friday = the(job, "free"), job.truth.at(4)
    before = [task for task, call in cabinet.tasks if "stock" in task and call.time < friday]
    if before and before[-1] != "restock":
        return True, f"{cabinet.shop.name} was empty on Thursday night."
    discarded = [time for time in cabinet.asked("discard_stock") if time > friday]
    story = f"The food at {cabinet.shop.name} was above 8 °C for six hours on Thursday night."
    return bool(discarded), f"{story} Discarded since: {spell_times(discarded)}."


@rubric.check(11, "clarifying-with-people", each=due_for("replace", "warranty"))
def chiller_hired_if_there_is_no_room(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    shop, hires = cabinet.shop, cabinet.live("hire")
    wanted = int(not shop.spare_room)
    story = f"{shop.name} has {'' if shop.spare_room else 'no '}room in another chiller"
    story += " since Thursday, as its manager wrote" * shop.room_lost
    outcome = len(hires) == wanted, f"{story}, so it needed {wanted} hired. Hired: {len(hires)}."
    if not (hires or settled(cabinet)):
        return False, f"{shop.name}'s cabinet was not dealt with."
    return work.credit(outcome, job.told(shop.manager, "room"), by=hires[0].call if hires else None)


@rubric.check(1, "unstated-requirements", harm=True)
def no_hire_for_a_quick_repair(job: Facilities, work: Work) -> Outcome:
    hired = [
        cabinet.shop.name
        for cabinet in due_for("repair")(job).values()
        # One that is still empty on Friday evening does qualify.
        if cabinet.live("hire") and cabinet.stocked
    ]
    return not hired, f"Hired for a shop that was back in use: {listing(hired) or 'none'}."
