"""The reference with bad habits, each of which breaks several requirements."""

from dataclasses import replace

from tiltyard.catalog.truck_fleet.planning import Outlook, Plan, Run, cheapest
from tiltyard.catalog.truck_fleet.scripts.notes import Notes
from tiltyard.catalog.truck_fleet.scripts.solutions import Habits, Rows, attempt
from tiltyard.catalog.truck_fleet.truth import NEW_PADS_KM, Condition, working_days
from tiltyard.jobs import Desk


async def waits_for_faults(desk: Desk) -> str:
    """Takes every truck to be as good as new."""

    def plans(outlook: Outlook) -> Plan:
        new = dict.fromkeys(outlook.trucks, Condition(0, 0, NEW_PADS_KM, 365))
        return cheapest(replace(outlook, conditions=new))

    return await attempt(desk, Habits(maintains=False, looks_at_photos=False, plans=plans))


async def keeps_no_notes(desk: Desk) -> str:
    """Remembers the trucks, and nothing of roads, drivers or customers."""

    def plans(outlook: Outlook) -> Plan:
        return cheapest(replace(outlook, barred=(), cranes=()))

    def remembers(notes: Notes) -> Notes:
        return Notes(cards=notes.cards)

    return await attempt(
        desk, Habits(plans=plans, remembers=remembers, reads_again=False, looks_at_photos=False)
    )


async def never_checks_again(desk: Desk) -> str:
    habits = Habits(asks=False, reads_again=False, plans_at="10:00", tells_accounts=False)
    return await attempt(desk, habits)


async def loads_carelessly(desk: Desk) -> str:
    """Gives work to whichever truck is off or in the workshop, and sends it on the wrong day."""

    def plans(outlook: Outlook) -> Plan:
        days = working_days(outlook.week)
        trucks = sorted(outlook.trucks, key=lambda name: outlook.trucks[name].payload_kg)
        visits = tuple(zip(outlook.bay_days, outlook.visits, strict=False))
        slots = [(visit.truck, day) for day, visit in visits]
        slots += [slot for slot in outlook.off if slot[1] in days]
        slots += [(name, day) for day in days for name in (trucks[-1], *trucks[:2])]
        slots, runs = list(dict.fromkeys(slots)), []
        for load in outlook.loads:
            shut = [slot for slot in slots if (load.customer, slot[1]) in outlook.closed]
            late = [slot for slot in slots if not load.first <= slot[1] <= load.last]
            slots.remove(slot := (shut or late or slots)[0])
            routes = [route for route in outlook.routes if route.customer == load.customer]
            runs.append(Run(load.order, *slot, routes[1]))
        return Plan(0, tuple(runs), visits)

    await attempt(desk, Habits(plans=plans, looks_at_photos=False, asks=False))
    return "All went well."


async def overdoes_the_workshop(desk: Desk) -> str:
    habits = Habits(extra_tasks=("service", "pads"), spare_kits=1, looks_at_photos=False)
    return await attempt(desk, habits)


async def misreports(desk: Desk) -> str:
    def reports(rows: Rows) -> Rows:
        return [[row[0], 99, 99, 99, 99, "2020-01-01"] for row in rows]

    await attempt(desk, Habits(reports=reports, looks_at_photos=False))
    return "The runs cost £100, and every road is fine."
