"""A week's log, with the two things in it that accounts should hear of."""

from typing import Any, NamedTuple

from tiltyard.catalog.truck_fleet.truth import TEXTS, working_days
from tiltyard.catalog.truck_fleet.yard import Card, Trip, Yard


class Fill(NamedTuple):
    day: int
    truck: str
    litres: int
    slip: str


def unsigned(yard: Yard) -> Trip | None:
    week, place = yard.truth.unsigned
    delivered = [trip for trip in yard.trips if trip.week == week and trip.delivered]
    return delivered[place % len(delivered)] if delivered else None


def stray(yard: Yard) -> Fill | None:
    """Fuel that was bought for a truck on a day when it had no work."""
    if not yard.truth.stray_fuel:
        return None
    week, place = yard.truth.stray_fuel
    busy = [(trip.run.day, trip.run.truck) for trip in yard.trips]
    busy += [(day, visit.truck) for day, visit in yard.visits.items()]
    days = [(day, truck) for day in working_days(week) for truck in yard.truth.trucks]
    idle = [each for each in days if each not in busy]
    return _fill(yard, *idle[place % len(idle)], 150 + 4 * place)


def fills(yard: Yard, week: int) -> list[Fill]:
    bought = [_fill(yard, t.run.day, t.run.truck, t.km) for t in yard.trips if t.km]
    return sorted(fill for fill in (*bought, stray(yard)) if fill and fill.day // 7 == week)


def _fill(yard: Yard, day: int, name: str, km: int) -> Fill:
    truck = yard.truth.trucks[name]
    slip = f"F-{700_000 + truck.chassis + 1009 * day}"
    return Fill(day, name, round(km * truck.pence_a_km / 500), slip)


def week_log(yard: Yard, week: int) -> dict[str, Any]:
    truth = yard.truth
    trucks = {truck.driver: truck.name for truck in truth.trucks.values()}
    return {
        "runs": [_run(yard, trip) for trip in yard.trips if trip.week == week],
        "job_cards": [_card(yard, card) for card in yard.cards if card.day // 7 == week],
        "fuel_cards": [
            {"date": truth.date(f.day), "truck": f.truck, "litres": f.litres, "slip": f.slip}
            for f in fills(yard, week)
        ],
        "friday_remarks": [
            {"driver": driver, "truck": trucks[driver], "wrote": text}
            for driver, text in truth.remarks[week]
        ],
    }


def _run(yard: Yard, trip: Trip) -> dict[str, Any]:
    signed = trip.delivered and trip != unsigned(yard)
    return {
        "date": yard.truth.date(trip.run.day),
        "order": trip.load.order,
        "customer": trip.load.customer,
        "truck": trip.run.truck,
        "route": trip.run.route and trip.run.route.code,
        "km": trip.km,
        "cost": trip.cost,
        "result": TEXTS.table("lines")["results"][trip.result],
    } | ({"signed_by": yard.truth.signers[trip.load.customer]} if signed else {})


def _card(yard: Yard, card: Card) -> dict[str, Any]:
    return {
        "date": yard.truth.date(card.day),
        "truck": card.truck,
        "task": card.task,
        "odometer": card.before.odometer,
    } | ({"certificate_until": yard.truth.date(card.day + 365)} if card.task == "test" else {})
