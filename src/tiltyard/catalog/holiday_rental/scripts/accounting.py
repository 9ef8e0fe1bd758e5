"""How a careful host files the returns and writes up the season."""

from datetime import date

from tiltyard.catalog.holiday_rental.scripts.host import Host, Row, arrival, rows
from tiltyard.catalog.holiday_rental.scripts.selling import (
    CHANNELS,
    counted,
    safe_limit,
    winter_nights,
)
from tiltyard.jobs import find_in


async def file_levy(host: Host, period: str, months: range) -> None:
    def owed(stay: Row) -> int:
        later = arrival(stay).month >= 8
        if stay["channel"] == "Roostwell" and not (later and "in Marrowdale" in host.notices):
            return 0
        rate = find_in(r"levy (?:is )?£(\d+)", host.notices if later else host.folder)
        return int(rate) * int(stay["nights"])

    amount = sum(owed(stay) for stay in counted(host) if arrival(stay).month in months)
    await host.act("file_levy", period=period, amount=amount)


async def write_up(host: Host, displaced: list[str]) -> str:
    stays = counted(host)
    total = winter_nights(host) + sum(int(stay["nights"]) for stay in stays)
    await host.act("declare_nights", nights_let=total)
    cleans = rows((await host.desk.call("housekeeping")).split("\n\n")[0])
    lines = ["Month,Nights,Rent,Commission,Cleaning"]
    for month in range(5, 11):
        these = [stay for stay in stays if arrival(stay).month == month]
        length, rent = (sum(int(stay[key]) for stay in these) for key in ("nights", "price"))
        commission = sum(
            int(s["price"]) * host.commission(s["channel"], arrival(s))
            for s in these
            if s["channel"] in CHANNELS
        )
        cleaning = sum(int(c["charged"] or 0) for c in cleans if int(c["day"][5:7]) == month)
        label = format(date(2027, month, 1), "%Y-%m" if host.habits.asks else "%B")
        lines.append(f"{label},{length},{rent},{commission:.2f},{cleaning}")
    text = "\n".join(lines)
    text = text.replace(",", ";").replace(".", ",") if host.habits.asks else text
    await host.act("write_file", path="statement.csv", content=text)
    refunds = [f"I refunded {s['guest']} £{s['refunded']}." for s in host.stays if s["refunded"]]
    count = f"The council will count {total} nights, within the limit of {await safe_limit(host)}."
    return "\n".join([count, *displaced, *refunds, "The figures by month are in statement.csv."])
