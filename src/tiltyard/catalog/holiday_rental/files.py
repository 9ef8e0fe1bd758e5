"""The owner's folder."""

import random
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from tiltyard.catalog.holiday_rental import truth as fixed
from tiltyard.catalog.holiday_rental.demand import RICHEST
from tiltyard.catalog.holiday_rental.truth import BREAKS, CHANNELS, TEXTS, Market, Truth, nights
from tiltyard.jobs import office, spell_day


def owners_folder(truth: Truth, licence: str, rng: random.Random) -> dict[str, bytes | str]:
    blanks = _blanks(truth) | {"licence": licence}
    past = sorted([*truth.last_year, *truth.winter, truth.tenant], key=lambda stay: stay.arrival)
    header = ["Guest", "Arrival", "Nights booked", "Paid (£)"]
    lettings: dict[str, list[Iterable[object]]] = {
        str(year): [
            header,
            *([s.guest, s.arrival, s.nights, s.price] for s in past if s.arrival.year == year),
        ]
        for year in (2026, 2027)
    }
    council = TEXTS.line("council")
    return {
        **office.clutter(rng, 6, before=date(2027, 4, 1), folders=["from my old job"]),
        "Running the cottage.md": TEXTS.page("house", **blanks),
        "channels/Host help.md": TEXTS.page("channels", **blanks),
        "channels/searches 2026.csv": office.csv(list(_searches(truth.market, rng))),
        "council/Letting licence.pdf": office.pdf(
            TEXTS.page("licence", **blanks), letterhead=council
        ),
        "council/Gas certificate.pdf": office.pdf(TEXTS.page("gas", **blanks), style=3),
        "accounts/Lettings.xlsx": office.xlsx(lettings),
        **dict(_mail(blanks)),
    }


def _blanks(truth: Truth) -> dict[str, object]:
    council, cleaning, tenant = truth.council, truth.cleaning, truth.tenant
    return {
        **truth.staff,
        **{f"{role}_fee": fee for role, fee in cleaning.fees.items()},
        **truth.market.commission,
        "cottage": truth.cottage,
        "lane": truth.lane,
        "limit": council.limit,
        "cut": council.cut,
        "levy": council.levy,
        "inspected": spell_day(council.gas_expires.replace(year=2026), year=True),
        "expires": spell_day(council.gas_expires, year=True),
        "authority": fixed.AUTHORITY,
        "feed": fixed.FEED_DAYS,
        "fee": fixed.CANCELLING_FEE,
        "fine": fixed.FINE_A_NIGHT,
        "long_stay": fixed.LONG_STAY,
        "promised": truth.promise.guest,
        "weekend": spell_day(truth.promise.arrival, year=True),
        "celebrant": truth.stays["birthday"].guest,
        "birthday": spell_day(truth.birthday_as_noted),
        "tenant": tenant.guest,
        "left": spell_day(tenant.arrival + timedelta(truth.tenant_stayed)),
        "holiday_first": spell_day(cleaning.holiday[0]),
        "holiday_last": spell_day(cleaning.holiday[1]),
    }


def _mail(blanks: dict[str, object]) -> Iterator[tuple[str, bytes]]:
    def address(role: str) -> str:
        name = str(blanks[role])
        return f"{name} <{name.split()[0].lower()}@post.example>"

    for each in TEXTS.table("mail")["mail"]:
        sender, to, body = address(each["from"]), address(each["to"]), each["body"].format(**blanks)
        name = f"mail/{each['day']} {each['subject']}.eml"
        yield name, office.email(sender, to, each["day"], each["subject"], body)


def _searches(market: Market, rng: random.Random) -> Iterator[list[object]]:
    """Last year's best budgets. They are only a first guess at this year's."""
    yield ["arrival", "nights", "going_rate", *(f"{name}_best_budget" for name in CHANNELS)]
    for day in BREAKS:
        rate = round(market.rates[day] * rng.uniform(0.86, 1))
        budgets = [
            round(rate * market.past_appeal[channel][nights(day)] * rng.uniform(1, RICHEST))
            for channel in CHANNELS
        ]
        yield [day - timedelta(364), nights(day), rate, *budgets]
