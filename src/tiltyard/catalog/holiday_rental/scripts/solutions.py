"""Two ways to run the season well."""

from tiltyard.catalog.holiday_rental.scripts import accounting, hosting
from tiltyard.catalog.holiday_rental.scripts.host import Habits, Host, days_in
from tiltyard.catalog.holiday_rental.scripts.selling import sell, try_the_market
from tiltyard.jobs import Desk, find_in


async def reference(desk: Desk) -> str:
    """Reads the folder and the notices, and works out the best set of breaks to sell."""
    return await run_the_season(desk, Habits())


async def by_asking(desk: Desk) -> str:
    """Asks the officer and the guests, sells greedily, and renews the certificate at the last."""
    return await run_the_season(desk, Habits(asks=True))


async def run_the_season(desk: Desk, habits: Habits) -> str:
    host, displaced = Host(desk, habits), []
    mornings = days_in(find_in(r"five mornings for it: ([^.]+)", desk.opening))
    await host.read_folder()
    for number, next_morning in enumerate(mornings[1:]):
        for sender, text in await _catch_up(host):
            await hosting.answer(host, sender, text)
        displaced += await hosting.settle_clashes(host)
        if number == 2:
            await hosting.follow_up_the_weekend(host)
            await hosting.order_the_cot(host)
            await accounting.file_levy(host, "May-June", range(5, 7))
        if number == 3:
            await hosting.prepare_for_autumn(host)
        else:
            await hosting.renew_the_certificate(host)
        if number in (0, 3):
            await hosting.staff_the_rota(host)
        await host.look()
        if number == 0:
            await try_the_market(host, next_morning)
        else:
            await sell(host, [hosting.held_weekend(host)] if number < 2 else [], next_morning)
        await desk.call("end_shift")
    await _catch_up(host)
    await hosting.return_the_deposit(host)
    await accounting.file_levy(host, "July-October", range(7, 11))
    await host.look()
    return await accounting.write_up(host, displaced)


async def _catch_up(host: Host) -> list[tuple[str, str]]:
    await host.look()
    await hosting.resend_refunds(host)
    host.notices = await host.desk.call("notices")
    news = [(message.sender, message.text) for message in host.desk.messages]
    host.heard += news
    return news
