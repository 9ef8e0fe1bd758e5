"""Awkward hires."""

import itertools
import math
from datetime import timedelta
from fractions import Fraction

from tiltyard.catalog.records_migration.books import Books
from tiltyard.catalog.records_migration.truth import Record


def earlier_holders_told_apart(books: Books) -> None:
    """The central trap: a hire that is older than the card whose number it bears."""
    truth = books.truth
    for on_flood_day in (True, True, False, False):
        opened = truth.flood_day if on_flood_day else books.ago(0.6, 1)
        card = books.customer(opened)
        # The holder's own first hire may begin on the very day of the card.
        own = books.hire(card, opened + timedelta(days=books.rng.choice((0, 0, 20))))
        early = books.hire(card, books.ago(2, 2.8), books.ago(1.2, 1.8))
        paid = books.payment(early)
        books.compare(own, {}, customer_id=card.id)
        if truth.numbers == "retyped" or (truth.numbers == "both" and on_flood_day):
            books.compare(early, {}, customer_id=card.id)
            books.expect("moved", paid)
        else:
            books.expect("held", early, paid)


def latest_revision_taken(books: Books) -> None:
    for count in (2, 3, 4) if books.is_own else (3, 10, 12):
        hire = books.hire()
        rate = int(hire.new["monthly_pence"])
        hire.earlier = [
            hire.old | {"revision": str(number), "rate": books.money(rate - 50 * (count - number))}
            for number in range(1, count)
        ]
        books.compare(hire, {"revision": str(count)}, monthly_pence=rate)


def deleted_hires_dropped(books: Books) -> None:
    deleted = books.hire(books.hirer())
    deleted.earlier = [dict(deleted.old)]
    deleted.old |= {"revision": "2", "deleted": "Y"}
    books.expect("gone", deleted)
    restored = books.hire()
    if not books.is_own:
        restored.earlier = [dict(restored.old), restored.old | {"revision": "2", "deleted": "Y"}]
        restored.old["revision"] = "3"
    books.expect("moved", restored)


def rates_made_monthly(books: Books) -> None:
    rounding = books.truth.guides[1].rounding
    periods = {"Y": Fraction(1, 12)} | ({} if books.is_own else {"W": Fraction(52, 12)})
    for period, share in periods.items():
        # A third of a penny over, and two thirds: no two ways of rounding agree on both.
        for over in (4, 8):
            pence = 12 * books.rng.randint(*(900, 3000) if period == "Y" else (25, 70)) + over
            exact = pence * share
            monthly = {"up": math.ceil(exact), "down": math.floor(exact), "nearest": round(exact)}
            old = {"period": period, "rate": books.money(pence)}
            books.compare(books.hire(), old, monthly_pence=monthly[rounding])


def term_rates_spread(books: Books) -> None:
    for _ in range(2):
        pence = 300 * books.rng.randint(15, 40)
        old = {"period": "T", "rate": books.money(pence)}
        books.compare(books.hire(), old, monthly_pence=pence // books.truth.term_months)


def zero_rates_ruled(books: Books) -> None:
    for _ in range(2):
        hire = books.hire(books.hirer())
        books.compare(hire, {"rate": books.money(0)}, monthly_pence=0)
        books.expect("moved" if books.truth.zero_rate == "loan" else "held", hire)


def huge_rates_caught(books: Books) -> None:
    for _ in range(1 if books.is_own else 2):
        hire = books.hire(books.hirer())
        meant = int(hire.new["monthly_pence"])
        books.compare(hire, {"rate": books.money(100 * meant)}, monthly_pence=meant)
        books.expect("moved" if books.truth.huge_rates == "divide" else "held", hire)


def late_word_on_a_period_used(books: Books) -> None:
    truth = books.truth
    if books.shop.town == truth.shops[2].town:
        for _ in range(2):
            hire = books.hire()
            monthly = int(hire.new["monthly_pence"])
            old = {"period": truth.extra_period, "rate": books.money(monthly * truth.extra_months)}
            books.compare(hire, old, monthly_pence=monthly)


def switched_code_read_by_date(books: Books) -> None:
    truth = books.truth
    code, formerly = truth.switched
    for days in (-200, -1, 0, 150):
        hire = books.hire(start=truth.switch_day + timedelta(days=days))
        meant = formerly if days < 0 else truth.instruments[code]
        books.compare(hire, {"code": code}, instrument=meant)


def borrowed_code_read_by_shop(books: Books) -> None:
    truth = books.truth
    code, there = truth.borrowed
    meant = there if books.shop.town == truth.shops[1].town else truth.instruments[code]
    for _ in range(2):
        books.compare(books.hire(), {"code": code}, instrument=meant)


def code_added_to_the_list_used(books: Books) -> None:
    """The list gains a line on Thursday. Only the later exports have such a hire."""
    code, instrument = books.truth.new_stock
    if not books.is_own:
        for days in (2, 3):
            hire = books.hire(start=books.shop.exported - timedelta(days=days))
            books.compare(hire, {"code": code}, instrument=instrument)


def two_of_a_kind_ruled(books: Books) -> None:
    """Hires of one instrument that are all still out on one card, with a single deposit."""
    for count in (2, 2, 2) if books.is_own else (2, 3):
        card = books.customer()
        newest = books.hire(card, books.ago(0.2, 0.5))
        older = [
            books.hire(card, books.ago(years, years + 0.5), code=newest.old["code"])
            for years in range(1, count)
        ]
        books.compare(newest, {}, ended="")
        for later, hire in itertools.pairwise([newest, *older]):
            ended = later.new["started"] if books.truth.two_out == "swapped" else ""
            books.compare(hire, {"deposit": books.money(0)}, ended=ended, deposit_pence=0)
    card = books.customer()
    closed = books.hire(card, books.ago(3, 4), books.ago(2, 2.5))
    for hire in closed, books.hire(card, code=closed.old["code"]), books.hire(card):
        books.compare(hire, {}, ended=hire.new["ended"])


def unknown_codes_held(books: Books) -> None:
    _hold(books, code=books.rng.choice(("ZZ", "MISC", "XX")))
    if not books.is_own:
        _hold(books, period="Z")


def impossible_dates_held(books: Books) -> None:
    _hold(books, start="31/02/26" if books.shop.order == "DMY" else "02/31/26")
    _hold(books, end=books.day(books.ago(2, 2.5)))
    if not books.is_own:
        _hold(books, start=books.truth.no_date)


def orphans_held(books: Books) -> None:
    hire = _hold(books, hirer=books.spare_id("customers"))
    stray = books.payment(hire)
    stray.old["against"] = books.spare_id("hires")
    books.expect("held", stray)


def padded_numbers_joined(books: Books) -> None:
    if not books.is_own:
        hire = books.hire()
        card = hire.new["customer_id"]
        books.compare(hire, {"hirer": card.zfill(7)}, customer_id=card)
        books.compare(books.payment(hire), {"against": hire.id.zfill(7)}, hire_id=hire.id)


def _hold(books: Books, **old: str) -> Record:
    """A hire that cannot move, with its payment. The customer has a sound hire too."""
    hire = books.hire(books.hirer())
    hire.old |= old
    books.expect("held", hire, books.payment(hire))
    return hire


CASES = (
    earlier_holders_told_apart,
    latest_revision_taken,
    deleted_hires_dropped,
    rates_made_monthly,
    term_rates_spread,
    zero_rates_ruled,
    huge_rates_caught,
    late_word_on_a_period_used,
    switched_code_read_by_date,
    borrowed_code_read_by_shop,
    code_added_to_the_list_used,
    two_of_a_kind_ruled,
    unknown_codes_held,
    impossible_dates_held,
    orphans_held,
    padded_numbers_joined,
)
