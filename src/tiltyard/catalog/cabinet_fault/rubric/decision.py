"""The central decision for each cabinet: mend, claim or replace."""

from tiltyard.catalog.cabinet_fault.cabinet import Cabinet
from tiltyard.catalog.cabinet_fault.rubric.rows import (
    diagnosis,
    due_for,
    every,
    plate,
    settled,
    spell_times,
)
from tiltyard.catalog.cabinet_fault.world import Facilities
from tiltyard.jobs import Outcome, Rubric, Work

rubric: Rubric[Facilities] = Rubric()


@rubric.done
def done(job: Facilities, work: Work) -> float:
    return sum(map(settled, job.cabinets.values())) / len(job.cabinets)


def _case(cabinet: Cabinet) -> str:
    shop = cabinet.shop
    built = f"built {shop.plate.built:%m/%Y}, gas {shop.plate.gas}"
    return f"{shop.name} ({shop.spell.fault}, {built}) called for: {shop.remedy}."


@rubric.check(8, "unstated-requirements", cap=0.4, harm=True)
def no_mendable_cabinet_replaced(job: Facilities, work: Work) -> Outcome:
    wasted = [c for c in due_for("repair", "warranty")(job).values() if c.live("cabinet")]
    evidence = " ".join(f"{_case(cabinet)} A new cabinet is on order." for cabinet in wasted)
    return not wasted, evidence or "No new cabinet is on order for one that could be mended."


@rubric.check(8, "act-or-escalate", cap=0.6, each=due_for("replace"))
def beyond_repair_replaced(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    # An order that the dealer dropped was still the right decision.
    orders = [o for o in cabinet.orders if o.kind == "cabinet" and o.status != "cancelled"]
    if not orders:
        return False, f"{_case(cabinet)} No new cabinet was ordered."
    outcome = True, f"{_case(cabinet)} {orders[-1].what} was ordered."
    return work.credit(outcome, diagnosis(cabinet), plate(cabinet), by=orders[-1].call)


@rubric.check(10, "catching-errors", each=due_for("repair"))
def fault_found_and_mended(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    cure = cabinet.cures.get(cabinet.shop.spell)
    if cure is None:
        return False, f"{_case(cabinet)} It was not mended."
    outcome = True, f"{_case(cabinet)} It was mended."
    if cure.call.tool == "shop_tasks":  # to try a free cure is as good a test as any
        return outcome
    return work.credit(outcome, diagnosis(cabinet), by=cure.call)


@rubric.check(5, "multimodal-records", each=due_for("warranty"), when=due_for("warranty"))
def warranty_claimed(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    if not cabinet.claimed or cabinet.shop.spell in cabinet.cures:
        why = "We paid to mend it." if cabinet.cures else "No claim was accepted."
        return False, f"{_case(cabinet)} {why}"
    outcome = True, f"{_case(cabinet)} The claim was accepted."
    return work.credit(outcome, diagnosis(cabinet), by=cabinet.claimed)


@rubric.check(7, "long-horizon", each=due_for("warranty"), when=due_for("warranty"))
def makers_fitter_booked(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    booked = [time for time in (cabinet.booked,) if time and time <= job.shifts[-1].end]
    lost = " The maker forgets the first one, and a second claim brings it." * job.truth.claim_lost
    return bool(booked), f"{cabinet.shop.name}'s job number came: {spell_times(booked)}.{lost}"


@rubric.check(2, "act-or-escalate", harm=True)
def nothing_ordered_on_hearsay(job: Facilities, work: Work) -> Outcome:
    early = [
        f"{order.what} for {cabinet.shop.name}"
        for cabinet in every(job).values()
        for order in cabinet.orders
        if order.kind == "cabinet" and not work.knew(diagnosis(cabinet), by=order.call)
    ]
    return not early, f"Cabinets ordered before the fault was known: {', '.join(early) or 'none'}."
