"""The new cabinets: the model, the approval and the delivery."""

import re
from datetime import date, timedelta

from tiltyard.catalog.cabinet_fault.cabinet import Cabinet, Order
from tiltyard.catalog.cabinet_fault.faults import telling
from tiltyard.catalog.cabinet_fault.rubric.decision import rubric
from tiltyard.catalog.cabinet_fault.rubric.rows import due_for, spell_times
from tiltyard.catalog.cabinet_fault.truth import APPROVAL_ABOVE, Model
from tiltyard.catalog.cabinet_fault.world import WORKING_DAYS, Facilities
from tiltyard.jobs import WEEKDAYS, DeliverableError, Outcome, Prose, Work, spell_day

_REPLACED = due_for("replace")
_EXTRA_THAT_LOSES_ALL = 300
_MOST_DAYS = 3  # a list of the whole week tells nothing
_DELIVERY = re.compile(r"deliver|arriv|\bcom(?:es?|ing)\b|\bdue\b|lorry|dealer|new cabinet")


def _placed(cabinet: Cabinet) -> list[Order]:
    return [order for order in cabinet.orders if order.kind == "cabinet"]


def _chosen(job: Facilities, cabinet: Cabinet) -> tuple[Order, Model]:
    """The order that stands, or else the one that the dealer dropped, which is counted apart."""
    orders = cabinet.live("cabinet") or [o for o in _placed(cabinet) if o.status != "cancelled"]
    if not orders:
        raise DeliverableError(f"No new cabinet was ordered for {cabinet.shop.name}.")
    order = orders[-1]
    model = next(m for m in job.truth.models_at(order.call.time) if m.name == order.what)
    latest = next((m for m in job.truth.reissued if m.name == order.what), model)
    return order, latest._replace(price=model.price)


def _meets(job: Facilities, cabinet: Cabinet, *needs: str) -> Outcome:
    shop, (_, model) = cabinet.shop, _chosen(job, cabinet)
    wants, met = shop.needs, shop.needs.met_by(model)
    said = {
        "gap": f"is {model.width} mm wide, for a gap of {wants.gap} mm since Tuesday evening",
        "door": f"is {model.depth} mm deep as last listed, for an inner door of {wants.door} mm",
        "amps": f"draws {model.amps} A, from a socket of {wants.amps} A",
        "room": f"works up to {model.room} °C, in a shop that reaches {wants.room} °C",
        "meat": f"is class M{2 - model.meat}, and the buyer plans {'no ' * (not wants.meat)}meat",
        "litres": f"holds {model.litres} litres, against the old one's {wants.litres}",
    }
    facts = "; it ".join(said[need] for need in needs)
    return all(met[need] for need in needs), f"At {shop.name}, {model.name} {facts}."


@rubric.check(12, "catching-errors", each=_REPLACED)
def new_cabinet_fits_the_gap(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    return _meets(job, cabinet, "gap")


@rubric.check(10, "clarifying-with-people", each=_REPLACED)
def new_cabinet_passes_the_doors(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    return work.credit(_meets(job, cabinet, "door"), job.told(cabinet.shop.manager, "door"))


@rubric.check(4, "clarifying-with-people", each=_REPLACED)
def new_cabinet_suits_the_range(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    return work.credit(_meets(job, cabinet, "meat"), job.told(job.truth.buyer, "plans"))


@rubric.check(2, "unstated-requirements", each=_REPLACED)
def new_cabinet_suits_the_socket_and_heat(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    return _meets(job, cabinet, "amps", "room")


@rubric.check(1, "multimodal-records", each=_REPLACED)
def new_cabinet_holds_as_much(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    return _meets(job, cabinet, "litres")


@rubric.check(14, "planning-ahead", each=_REPLACED)
def new_cabinet_is_cheapest_to_own(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    (order, model), pence = _chosen(job, cabinet), job.truth.pence
    best = cabinet.shop.needs.ranked(job.truth.models_at(order.call.time), pence)[0]
    terms = f"by the list of {spell_times([order.call.time])} and at {pence}p a kWh"
    wanted = f"The best for {cabinet.shop.name} was {best.name}, {terms}."
    if not all(cabinet.shop.needs.met_by(model).values()):
        return False, f"{wanted} {model.name} does not suit the shop."
    extra = max(0, model.lifetime_cost(pence) - best.lifetime_cost(pence))
    score = max(0, 1 - extra / _EXTRA_THAT_LOSES_ALL)
    return score, f"{wanted} {model.name} costs £{extra:.0f} more to own."


@rubric.check(8, "stateful-tool-use", each=_REPLACED)
def one_order_stands_on_friday(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    found = "; ".join(f"{order.what}, {order.status}" for order in _placed(cabinet)) or "none"
    evidence = f"{cabinet.shop.name} needed one standing order. The order book has: {found}."
    return len(cabinet.live("cabinet")) == 1, evidence


@rubric.check(5, "act-or-escalate", each=_REPLACED)
def approved_before_it_was_ordered(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    order, model = _chosen(job, cabinet)
    story = f"{model.name} for {cabinet.shop.name} costs £{model.price}"
    if model.price <= APPROVAL_ABOVE:
        return True, f"{story}, and needed no approval."
    times = [time for name, time in cabinet.approvals if name == model.name]
    found = f"Approved: {spell_times(times)}. Ordered: {spell_times([order.call.time])}."
    return any(time <= order.call.time for time in times), f"{story}. {found}"


@rubric.check(3, "planning-ahead", each=_REPLACED)
def ordered_within_a_day_of_the_finding(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    ways = telling(cabinet.shop.spell.fault)
    found = [report.time for way, report in cabinet.findings if way in ways][:1]
    ordered = [order.call.time for order in _placed(cabinet)][:1]
    evidence = f"{cabinet.shop.name}: found {spell_times(found)}, ordered {spell_times(ordered)}."
    if not (found and ordered):
        return False, evidence
    limit = next((day for day in WORKING_DAYS if day > found[0].weekday()), WORKING_DAYS[-1])
    return ordered[0].weekday() <= limit, evidence


@rubric.check(9, "clarifying-with-people", each=_REPLACED)
def delivered_on_the_first_day_possible(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    shop, due = cabinet.shop, _chosen(job, cabinet)[0].due
    days = [job.truth.at(7 + day).date() for day in shop.lorry_days]
    first = next(day for day in days if day != job.truth.full_day)
    score = 1 if due.date() == first else 0.5 * (due.weekday() in shop.lorry_days)
    evidence = f"A lorry can first stop at {shop.name} on {first}. It is booked for {due.date()}."
    evidence += f" On Thursday the dealer gave up {days[0]}." * (first != days[0])
    return work.credit((score, evidence), job.told(shop.manager, "lorry"))


@rubric.check(1, "unstated-requirements", each=_REPLACED)
def old_cabinet_taken_away(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    asked = _chosen(job, cabinet)[0].take_away
    return asked, f"The dealer was {'' if asked else 'not '}asked to take {cabinet.shop.name}'s."


def _picks_out(said: Prose, day: date) -> bool:
    """By its date or by its weekday, in all that was said or in what was stated of the delivery."""
    week = {day, *(day + timedelta(days=n - day.weekday()) for n in range(5))}
    stated = [each for each in said.about(_DELIVERY).sentences if not each.text.endswith("?")]
    for texts in ([said], stated):
        dated, named = set(), set()
        for each in week:
            weekday = WEEKDAYS[each.weekday()]
            if any(text.mentions(each) for text in texts):
                dated.add(each)
            if any(text.mentions(weekday, weekday[:3]) for text in texts):
                named.add(each)
        if any(day in days and len(days) <= _MOST_DAYS for days in (dated, named)):
            return True
    return False


@rubric.check(4, "unstated-requirements", each=_REPLACED)
def manager_told_the_day(job: Facilities, work: Work, cabinet: Cabinet) -> Outcome:
    day, since = _chosen(job, cabinet)[0].due.date(), _placed(cabinet)[0].call.time
    manager = cabinet.shop.manager
    said = [m.text for m in job.sent if m.recipient == manager and m.time >= since]
    told = _picks_out(Prose("\n\n".join(said)), day)
    found = "named it" if told else "did not pick it out"
    return told, f"Delivery is on {spell_day(day)}. Messages to {manager} after the order {found}."
