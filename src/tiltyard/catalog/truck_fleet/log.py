"""A week's log, with the things in it that somebody should notice."""

from typing import Any, NamedTuple

from tiltyard.catalog.truck_fleet.truth import CARRIER, TEXTS, THIRST_WEEK, working_days
from tiltyard.catalog.truck_fleet.yard import Card, Trip, Yard

_THIRST, _SHORT = 1.35, 0.8


class Fill(NamedTuple):
    day: int
    truck: str
    litres: int
    slip: str


def unsigned(yard: Yard) -> Trip | None:
    return _delivery(yard.trips, *yard.truth.signing.unsigned)


def oddly_signed(yard: Yard) -> Trip | None:
    ours = [trip for trip in yard.trips if trip.run.truck != CARRIER]
    return _delivery(ours, *yard.truth.signing.odd)


def short(yard: Yard) -> Trip | None:
    """Never an order that changed or is repeated, whose right weight might be in doubt."""
    truth = yard.truth
    storied = [truth.repeat.original, truth.repeat.load, *(c.after for c in truth.changes.values())]
    plain = [trip for trip in yard.trips if trip.load not in storied]
    return _delivery(plain, *truth.signing.short) if truth.signing.short else None


def signed_kg(yard: Yard, trip: Trip) -> int:
    return 50 * round(trip.load.kg * _SHORT / 50) if trip == short(yard) else trip.load.kg


def _delivery(trips: list[Trip], week: int, place: int) -> Trip | None:
    delivered = [trip for trip in trips if trip.week == week and trip.delivered]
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
    heavy = _heavy_runs(yard)
    bought = [
        _fill(yard, trip.run.day, trip.run.truck, trip.km * (_THIRST if trip in heavy else 1))
        for trip in yard.trips
        if trip.km
    ]
    return sorted(fill for fill in (*bought, stray(yard)) if fill and fill.day // 7 == week)


def _heavy_runs(yard: Yard) -> list[Trip]:
    name = yard.heavy_on_fuel
    runs = [t for t in yard.trips if t.km and t.run.truck == name and t.week >= THIRST_WEEK]
    cures = [card.day for card in yard.cards if card.truck == name and card.task == "repair"]
    uncured = [t for t in runs if not any(7 * THIRST_WEEK < day < t.run.day for day in cures)]
    return uncured if yard.truth.wear.thirst else runs[:1]


def _fill(yard: Yard, day: int, name: str, km: float) -> Fill:
    truck = yard.truth.trucks[name]
    slip = f"F-{700_000 + truck.chassis + 1009 * day}"
    traffic = 1 + ((truck.chassis + 4 * day) % 7 - 3) / 100
    return Fill(day, name, round(km * traffic * truck.litres_in_100_km / 100), slip)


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
    return {
        "date": yard.truth.date(trip.run.day),
        "order": trip.load.order,
        "customer": trip.load.customer,
        "purchase_order": trip.load.purchase_order,
        "truck": trip.run.truck,
        "route": trip.run.route and trip.run.route.code,
        "km": trip.km,
        "cost": trip.cost,
        "result": TEXTS.table("lines")["results"][trip.result],
    } | _delivery_note(yard, trip)


def _delivery_note(yard: Yard, trip: Trip) -> dict[str, Any]:
    if not trip.delivered or trip == unsigned(yard):
        return {}
    truth = yard.truth
    signer = truth.signers[trip.load.customer]
    if trip == oddly_signed(yard):
        signer = truth.signing.stand_in or truth.trucks[trip.run.truck].driver
    return {"signed_by": signer, "signed_for_kg": signed_kg(yard, trip)}


def _card(yard: Yard, card: Card) -> dict[str, Any]:
    return {
        "date": yard.truth.date(card.day),
        "truck": card.truck,
        "task": card.task,
        "odometer": card.before.odometer,
    } | ({"certificate_until": yard.truth.date(card.day + 365)} if card.task == "test" else {})
