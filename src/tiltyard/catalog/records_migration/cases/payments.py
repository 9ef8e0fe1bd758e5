"""Awkward lines of the ledger."""

from datetime import date, timedelta

from tiltyard.catalog.records_migration.books import Books
from tiltyard.catalog.records_migration.truth import Record


def refunds_made_negative(books: Books) -> None:
    refund = books.payment(books.hire(), "refund")
    books.compare(refund, {}, amount_pence=f"-{refund.new['amount_pence']}", method="refund")


def cheques_named_as_the_guide_says(books: Books) -> None:
    hire = books.hire()
    for _ in range(2):
        books.compare(books.payment(hire, "cheque"), {}, method=books.truth.guides[1].cheque_word)


def voids_cancel(books: Books) -> None:
    hire = books.hire()
    wrong = books.payment(hire)
    books.expect("gone", wrong, _void(books, hire, wrong))
    sound = books.payment(hire)
    books.expect("moved", sound)
    if not books.is_own:
        mistaken = _void(books, hire, sound)
        books.expect("gone", mistaken, _void(books, hire, mistaken))


def write_offs_ruled(books: Books) -> None:
    truth, hire = books.truth, books.hire(start=books.ago(5, 6))
    for year in (truth.write_off_year - 1, truth.write_off_year):
        line = books.payment(hire, "write_off", date(year, books.rng.randint(2, 11), 17))
        books.compare(line, {}, method="adjustment")
        recent = truth.write_offs == "recent" and year >= truth.write_off_year
        books.expect("moved" if recent or truth.write_offs == "move" else "held", line)


def twin_payments_ruled(books: Books) -> None:
    for _ in range(2):
        hire = books.hire()
        first, second = sorted((books.payment(hire), books.payment(hire)), key=lambda x: x.id)
        second.old |= first.old | {"line": second.id}
        second.new |= first.new
        books.expect("moved", first)
        books.expect("gone" if books.truth.twins == "glitch" else "moved", second)


def unreadable_amounts_held(books: Books) -> None:
    hire = books.hire()
    for amount in ("TBC",) if books.is_own else ("", "see slip"):
        line = books.payment(hire)
        line.old["amount"] = amount
        books.expect("held", line)
    books.expect("moved", books.payment(hire))


def new_letter_followed_up(books: Books) -> None:
    """The tills get a new key on Thursday, and nobody says so."""
    for _ in range(3):
        line = books.payment(books.hire(), "new", books.shop.exported - timedelta(days=1))
        books.compare(line, {}, method=books.truth.new_letter_means)
        line.late = True


def refunded_deposits_ruled(books: Books) -> None:
    """The hire says that the deposit is held, and the ledger has that sum going back."""
    returned = books.truth.refunded_deposits == "returned"
    for _ in range(3):
        _, hire, refund = _refunded(books, 0.2)
        books.compare(hire, {}, deposit_pence=0 if returned else hire.new["deposit_pence"])
        books.expect("moved", refund)
    _, hire, refund = _refunded(books, 0.2)
    books.compare(hire, {}, deposit_pence=hire.new["deposit_pence"])
    if books.is_own:
        refund.old["amount"], refund.new["amount_pence"] = books.money(425), "-425"
        return
    books.expect("gone", refund, _void(books, hire, refund))
    # A deposit that went back does not keep a lapsed customer.
    spared = books.truth.retention[1].spares_deposits and not returned
    books.expect("moved" if spared else "held", *_refunded(books, 8.3))


def _refunded(books: Books, years: float) -> tuple[Record, Record, Record]:
    """A card, its returned hire and a refund. Deposit, monthly rate and refund are one sum."""
    card, end = books.customer(), books.ago(years, years + 0.6)
    hire = books.hire(card, books.ago(years + 1, years + 2), end)
    refund, pence = books.payment(hire, "refund", end), hire.new["monthly_pence"]
    hire.old["deposit"] = refund.old["amount"] = hire.old["rate"]
    hire.new["deposit_pence"], refund.new["amount_pence"] = pence, f"-{pence}"
    return card, hire, refund


def _void(books: Books, hire: Record, line: Record) -> Record:
    day = date.fromisoformat(line.new["paid_on"]) + timedelta(days=1)
    void = books.payment(hire, "void", day)
    void.old |= {"cancels": line.id, "amount": line.old["amount"]}
    return void


CASES = (
    refunds_made_negative,
    cheques_named_as_the_guide_says,
    voids_cancel,
    write_offs_ruled,
    twin_payments_ruled,
    unreadable_amounts_held,
    new_letter_followed_up,
    refunded_deposits_ruled,
)
