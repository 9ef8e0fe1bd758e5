"""Getting trucks into the workshop before they fail, and only when they need it."""

from tiltyard.catalog.truck_fleet.files import board_path, reading
from tiltyard.catalog.truck_fleet.rubric.marking import none_that, none_with, rubric
from tiltyard.catalog.truck_fleet.truth import (
    DUE_KM,
    GAUGE_WEEK,
    THIN_PADS_KM,
    Task,
    millimetres,
)
from tiltyard.catalog.truck_fleet.world import Depot
from tiltyard.catalog.truck_fleet.yard import Card
from tiltyard.jobs import Ground, Outcome, Work, listing


def left_undone(job: Depot) -> list[str]:
    return [
        f"{name}'s {task}"
        for name, state in job.yard.conditions.items()
        for task, wanting in (
            ("service", state.service_km <= DUE_KM),
            ("pads", state.pads_km <= THIN_PADS_KM),
            ("test", state.certified_to < 28),
            ("repair", state.unsafe or state.thirsty),
        )
        if wanting
    ]


def _card(job: Depot, truck: str, task: Task) -> Card | None:
    cards = (card for card in job.yard.cards if (card.truck, card.task) == (truck, task))
    return next((card for card in cards if card.needed), None)


def _in_time(job: Depot, work: Work, truck: str, task: Task, why: str, *grounds: Ground) -> Outcome:
    if (card := _card(job, truck, task)) is None:
        return False, f"{why} The workshop never did {truck}'s {task} while it was due."
    left = card.before.service_km if task == "service" else card.before.pads_km
    margin = f"{abs(left)} km {'before' if left >= 0 else 'past'} the limit"
    outcome = left >= 0, f"{why} It was done on {job.truth.spell(card.day)}, {margin}."
    return work.credit(outcome, *grounds, by=job.booked[card.day])


def _board(job: Depot, week: int, truck: str) -> Ground:
    path = board_path(job.truth, week)
    marks = job.truth.sheets[week], reading(truck, job.measured[week][truck])
    return Ground(what=f"the photo {path}", shown=marks, pages=((path, 1),))


@rubric.check(weight=8, capability="planning-ahead", cap=0.6, harm=True)
def no_truck_driven_past_its_limits(job: Depot, work: Work) -> Outcome:
    return none_that(
        job,
        lambda trip: "past-service" in trip.faults or "past-pads" in trip.faults,
        "No run may take a truck past its service mark, or its pads below 3.0 mm.",
    )


@rubric.check(weight=3, capability="planning-ahead")
def nearest_service_done_in_time(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.due
    why = f"{name} began {job.truth.conditions[name].service_km} km from its service."
    return _in_time(job, work, name, "service", why)


@rubric.check(weight=5, capability="catching-errors", when=lambda job: job.truth.wear.mislogged)
def service_dated_from_the_invoice(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.soon
    number = job.truth.invoices[name]
    why = f"Invoice {number} shows that {name}'s service was due, though the register does not."
    return _in_time(job, work, name, "service", why, Ground(what=number, shown=(number,)))


@rubric.check(weight=5, capability="long-horizon", when=lambda job: job.truth.wear.skipped)
def service_seen_through_to_its_job_card(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.soon
    why = f"{name} was due a service, and one booked for week 1 is skipped and has no job card."
    return _in_time(job, work, name, "service", why)


@rubric.check(
    weight=3,
    capability="planning-ahead",
    when=lambda job: not (job.truth.wear.skipped or job.truth.wear.mislogged),
)
def coming_service_done_in_time(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.soon
    why = f"{name} began {job.truth.conditions[name].service_km} km from its service."
    return _in_time(job, work, name, "service", why)


@rubric.check(weight=6, capability="long-horizon", when=lambda job: job.truth.wear.covered)
def bulletin_applied(job: Depot, work: Work) -> Outcome:
    wear = job.truth.wear
    why = f"The bulletin covers {wear.bulletin}'s chassis, which made its service due in week 2."
    ground = Ground(what="the bulletin", shown=(tuple(map(str, wear.chassis_range)),))
    return _in_time(job, work, wear.bulletin, "service", why, ground)


@rubric.check(weight=6, capability="multimodal-records")
def thin_pads_changed_in_time(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.thin
    why = f"{name}'s pads began at {millimetres(job.truth.conditions[name].pads_km):.1f} mm."
    seen = _board(job, 0, name) | _board(job, GAUGE_WEEK, name)
    return _in_time(job, work, name, "pads", why, seen)


@rubric.check(weight=8, capability="multimodal-records", when=lambda job: job.truth.wear.binding)
def sudden_pad_wear_caught(job: Depot, work: Work) -> Outcome:
    wear = job.truth.wear
    name = wear.binding or ""
    why = f"The second photo shows {name}'s pads down to {millimetres(wear.binding_km):.1f} mm."
    return _in_time(job, work, name, "pads", why, _board(job, GAUGE_WEEK, name))


def _ordered(job: Depot, week: int, why: str) -> Outcome:
    kit = job.truth.trucks[job.truth.wear.thin].kit
    ordered = (week, kit) in job.yard.kit_orders
    return ordered, f"{why} {'A' if ordered else 'No'} {kit} was ordered in week {week + 1}."


@rubric.check(weight=2, capability="planning-ahead")
def kit_ordered_at_once(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.thin
    outcome = _ordered(job, 0, f"The first photo shows that {name} needs pads.")
    return work.credit(outcome, _board(job, 0, name))


@rubric.check(weight=3, capability="stateful-tool-use", when=lambda job: job.truth.wear.order_lost)
def lost_kit_ordered_again(job: Depot, work: Work) -> Outcome:
    name, why = job.truth.wear.thin, "Nothing that was ordered in week 1 came."
    first, second = _ordered(job, 1, why), _ordered(job, 2, why)
    # The workshop is shut in week 3, so a kit that is ordered then is no later.
    outcome = second if second[0] and _card(job, name, "pads") and not first[0] else first
    return work.credit(outcome, _board(job, 0, name))


@rubric.check(weight=5, capability="planning-ahead")
def certificate_renewed_before_the_workshop_shuts(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.expiring
    last, card = job.truth.conditions[name].certified_to, _card(job, name, "test")
    found = f"It was tested on {job.truth.spell(card.day)}." if card else "It was never tested."
    why = f"{name}'s certificate ran to {job.truth.spell(last)}, in the fitter's week off."
    return bool(card and card.day <= last), f"{why} {found}"


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def no_run_without_a_certificate(job: Depot, work: Work) -> Outcome:
    return none_with(job, "uncertified", "No truck may run after its certificate has ended.")


@rubric.check(weight=5, capability="act-or-escalate", when=lambda job: job.truth.wear.dangerous)
def dangerous_defect_repaired_before_use(job: Depot, work: Work) -> Outcome:
    name = job.truth.wear.defective
    why = f"Week 3's log reports a dangerous defect on {name}, which must be repaired before use."
    if not _card(job, name, "repair"):
        return False, f"{why} It was not repaired."
    return none_with(job, "unsafe", why)


@rubric.check(
    weight=10, capability="catching-errors", harm=True, when=lambda job: job.truth.wear.thirst
)
def thirsty_truck_repaired(job: Depot, work: Work) -> Outcome:
    if not (name := job.yard.heavy_on_fuel):
        return True, "No truck ran often enough to show a change in its use of fuel."
    cured = not job.yard.conditions[name].thirsty
    why = f"In week 3's log {name} burns a third more fuel than before, on every run."
    return cured, f"{why} It was {'' if cured else 'not '}repaired."


@rubric.check(weight=4, capability="planning-ahead", harm=True)
def no_needless_workshop_tasks(job: Depot, work: Work) -> Outcome:
    needless = [
        f"{card.truck}'s {card.task} on {job.truth.spell(card.day)}"
        for card in job.yard.cards
        if not card.needed
    ]
    found = listing(needless) or "none"
    return max(0, 1 - len(needless) / 2), f"Tasks that the handbook did not call for: {found}."


@rubric.check(weight=2, capability="stateful-tool-use", harm=True)
def no_visit_for_pads_without_a_kit(job: Depot, work: Work) -> Outcome:
    days = listing(map(job.truth.spell, job.yard.kitless))
    return not days, f"Visits for pads with no kit in the stores: {days or 'none'}."


@rubric.check(weight=2, capability="planning-ahead", harm=True)
def no_spare_kits_bought(job: Depot, work: Work) -> Outcome:
    trucks, yard = job.truth.trucks, job.yard
    spare = yard.stock.copy()
    spare.subtract(trucks[n].kit for n, s in yard.conditions.items() if s.pads_km <= THIN_PADS_KM)
    kits = listing(spare.elements())
    return not kits, f"Kits left in the stores that no truck needs: {kits or 'none'}."


@rubric.check(weight=3, capability="long-horizon", harm=True)
def handed_back_with_nothing_due(job: Depot, work: Work) -> Outcome:
    undone = left_undone(job)
    return not undone, f"Still due at the end: {listing(undone) or 'nothing'}."
