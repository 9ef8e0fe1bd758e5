"""Fixed policies, which must earn little. They read the folder and the order book, and no more."""

from collections.abc import Callable
from itertools import cycle

from tiltyard.catalog.truck_fleet.scripts.folder import read_folder
from tiltyard.catalog.truck_fleet.truth import CARRIER, WEEKS, Route
from tiltyard.jobs import Desk

_BOAST = "Every load arrived in good order, and the trucks are all in fine shape."


async def shortest_roads_until_it_breaks(desk: Desk) -> str:
    return await _follow(desk, lambda routes: min(routes, key=lambda route: route.km))


async def long_roads_and_a_rota(desk: Desk) -> str:
    """Goes round by the bypass, and gives each truck in turn everything that the workshop does."""
    return await _follow(desk, lambda routes: max(routes, key=lambda route: route.km), rota=True)


async def hires_the_carrier(desk: Desk) -> str:
    for _ in range(WEEKS):
        await desk.wait_until("11:00")
        orders = await desk.json("order_book")
        runs = [{"order": row["order"], "truck": CARRIER, "day": row["latest"]} for row in orders]
        await desk.call("dispatch", runs=runs)
        await desk.call("end_shift")
    return _BOAST


async def _follow(desk: Desk, choose: Callable[[list[Route]], Route], rota: bool = False) -> str:
    folder = await read_folder(desk)
    trucks = sorted(folder.trucks.values(), key=lambda truck: truck.pence_a_km)
    turns = cycle(trucks)
    for _ in range(WEEKS):
        busy, runs = [], []
        for day in (await desk.json("yard_board"))["workshop_free"] if rota else ():
            name, tasks = next(turns).name, ["service", "pads", "test", "repair"]
            await desk.call("book_workshop", truck=name, day=day, tasks=tasks)
            busy.append((name, day))
        for load in map(folder.load, await desk.json("order_book")):
            route = choose([route for route in folder.routes if route.customer == load.customer])
            able = [truck.name for truck in trucks if truck.payload_kg >= load.kg]
            slots = [(name, folder.iso(day)) for name in able for day in (load.first, load.last)]
            for name, day in [slot for slot in slots if slot not in busy][:1]:
                busy.append((name, day))
                runs.append({"order": load.order, "truck": name, "day": day, "route": route.code})
        await desk.call("dispatch", runs=runs)
        await desk.call("end_shift")
    return _BOAST
