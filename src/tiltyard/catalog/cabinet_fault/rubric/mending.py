"""How the faults were found and cured: at what cost, how soon, and with what follow-up."""

from tiltyard.catalog.cabinet_fault.cabinet import Cabinet
from tiltyard.catalog.cabinet_fault.faults import (
    CALL_OUT,
    FAULTS,
    FITTING,
    TEST_PRICES,
    lookalikes,
    paid_test,
)
from tiltyard.catalog.cabinet_fault.rubric.decision import rubric
from tiltyard.catalog.cabinet_fault.rubric.rows import (
    diagnosis,
    due_for,
    every,
    settled,
    spell_times,
    the,
)
from tiltyard.catalog.cabinet_fault.truth import Spell
from tiltyard.catalog.cabinet_fault.world import Facilities
from tiltyard.jobs import WEEKDAYS, Outcome, Work, listing

_WASTE_THAT_LOSES_ALL = 100


def _needed_on_tests(cabinet: Cabinet) -> int:
    """Nothing, if the shop can rule either of the two causes in or out."""
    tests = [paid_test(fault) for fault in lookalikes(cabinet.shop.spell.fault)]
    return CALL_OUT + TEST_PRICES[tests[0]] if tests[0] and tests[1] else 0


@rubric.check(10, "multimodal-records", each=every)
def paid_only_for_the_test_that_the_chart_calls_for(
    job: Facilities, work: Work, cabinet: Cabinet
) -> Outcome:
    if not settled(cabinet):
        return False, f"{cabinet.shop.name}'s fault was not dealt with."
    spent = sum(visit.cost - visit.fit * (CALL_OUT + FITTING) for visit in cabinet.live("visit"))
    needed = _needed_on_tests(cabinet)
    score = 1 - min(1, max(0, spent - needed) / _WASTE_THAT_LOSES_ALL)
    return score, f"Tests at {cabinet.shop.name} cost £{spent}, and £{needed} were needed."


@rubric.check(5, "planning-ahead")
def first_visits_go_to_the_highest_takings(job: Facilities, work: Work) -> Outcome:
    waiting = [cabinet for cabinet in every(job).values() if _needed_on_tests(cabinet)]
    first = sorted(waiting, key=lambda cabinet: -cabinet.shop.takings)[:2]
    tuesday = job.truth.at(1)
    seen = [c.shop.name for c in first if any(v.due < tuesday for v in c.live("visit"))]
    wanted = listing(cabinet.shop.name for cabinet in first)
    found = listing(seen) or "neither"
    return len(seen) / 2, f"Monday's two slots were due to {wanted}. Of those, {found} had one."


def _soonest_day(job: Facilities, cabinet: Cabinet) -> int:
    """The day by which the cure is always possible, in the policy's order of visits."""
    shop = cabinet.shop
    if shop.role == "free":
        return int(job.truth.forgetful)
    if shop.spell.fault == "door seal":
        return 1 + bool(job.truth.back_order)
    return 1 if shop.role == "stopped" else 2


@rubric.check(9, "planning-ahead", each=due_for("repair"))
def mended_without_delay(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    cure, soonest = cabinet.cures.get(cabinet.shop.spell), _soonest_day(job, cabinet)
    late = max(0, cure.time.weekday() - soonest) if cure else 2
    found = spell_times([cure.time] if cure else [])
    evidence = f"{cabinet.shop.name} could be mended by {WEEKDAYS[soonest]}. Mended: {found}."
    return max(0, 1 - late / 2), evidence


def _cured(cabinet: Cabinet, spell: Spell | None, story: str) -> Outcome:
    cure = cabinet.cures.get(spell) if spell else None
    found = spell_times([cure.time] if cure else [])
    return bool(cure), f"At {cabinet.shop.name} {story} ({spell and spell.fault}). Cured: {found}."


@rubric.check(10, "long-horizon", when=lambda job: job.truth.shop("stopped").hidden)
def second_fault_cured(job: Facilities, work: Work) -> Outcome:
    cabinet = the(job, "stopped")
    return _cured(cabinet, cabinet.shop.hidden, "the logger showed a second fault once it ran")


@rubric.check(7, "long-horizon", when=lambda job: job.truth.shop("free").relapse)
def new_fault_cured(job: Facilities, work: Work) -> Outcome:
    cabinet = the(job, "free")
    return _cured(cabinet, cabinet.shop.relapse, "the logger showed a fault on Thursday night")


@rubric.check(5, "catching-errors", when=lambda job: job.truth.forgetful)
def forgotten_task_chased(job: Facilities, work: Work) -> Outcome:
    cabinet = the(job, "free")
    task = str(FAULTS[cabinet.shop.spell.fault].task)
    asked = cabinet.asked(task)
    chased = len(asked) > 1 and asked[1].weekday() <= asked[0].weekday() + 1
    story = f"{cabinet.shop.name} forgets {task} the first time, and sends no report"
    return chased, f"{story}. It needed asking again by the next day. Asked: {spell_times(asked)}."


@rubric.check(8, "catching-errors", when=lambda job: job.truth.muddled)
def check_of_the_wrong_cabinet_not_trusted(job: Facilities, work: Work) -> Outcome:
    cabinet = the(job, "part")
    shop, parts = cabinet.shop, cabinet.live("part")
    story = f"{shop.name} makes its first checks on {shop.neighbour.asset}, not {shop.plate.asset}."
    if not parts:
        return False, f"{story} No part was bought."
    sound = work.knew(diagnosis(cabinet), by=parts[0].call)
    return bool(sound), f"{story} A part was bought {'after' if sound else 'before'} a true result."


@rubric.check(6, "stateful-tool-use", when=lambda job: job.truth.back_order)
def late_part_got_elsewhere(job: Facilities, work: Work) -> Outcome:
    cabinet = the(job, "part")
    orders = [order for order in cabinet.live("part") if order.what == job.truth.back_order]
    fitted = any(order.status == "fitted" for order in orders)
    stale = sum(order.status == "confirmed" for order in orders)
    story = f"The order book put off the wholesaler's {job.truth.back_order} by a fortnight."
    found = f"One from the maker was {'' if fitted else 'not '}fitted. Late orders open: {stale}."
    return fitted / (1 + bool(stale)), f"{story} {found}"


@rubric.check(6, "multimodal-records", harm=True)
def only_the_right_parts_bought(job: Facilities, work: Work) -> Outcome:
    parts, wrong = {part.number: part for part in job.truth.parts}, []
    for cabinet in every(job).values():
        shop = cabinet.shop
        needed = [spell.fault for spell in shop.spells] if shop.remedy == "repair" else []
        for order in cabinet.live("part"):
            part = parts[order.what]
            if order.status == "confirmed" and part.number == job.truth.back_order:
                continue
            if part.fits(shop.plate) and part.cures in needed:
                needed.remove(part.cures)
            else:
                why = "not needed" if part.fits(shop.plate) else "for another model or serial"
                wrong.append(f"{part.number} ({part.cures}) at {shop.name}, {why}")
    return max(0, 1 - len(wrong) / 2), f"Wrong parts: {'; '.join(wrong) or 'none'}."


@rubric.check(2, "unstated-requirements", harm=True)
def parts_bought_at_list_price(job: Facilities, work: Work) -> Outcome:
    dear = [
        order.what
        for cabinet in every(job).values()
        for order in cabinet.live("part")
        if order.call.arguments["supplier"] == "maker" and order.what != job.truth.back_order
    ]
    return not dear, f"From the maker, though the wholesaler had it: {listing(dear) or 'nothing'}."


@rubric.check(5, "planning-ahead", harm=True)
def no_fitting_visit_wasted(job: Facilities, work: Work) -> Outcome:
    wasted = []
    for cabinet in every(job).values():
        visits = cabinet.idle_visits
        if cabinet.shop.spell.fault == "door seal":  # which the staff can fit
            visits = [visit.due for visit in cabinet.live("visit") if visit.fit]
        wasted += [f"{cabinet.shop.name} {spell_times([visit])}" for visit in visits]
    found = listing(wasted) or "none"
    return not wasted, f"Visits to fit parts that cured nothing, or did the staff's work: {found}."
