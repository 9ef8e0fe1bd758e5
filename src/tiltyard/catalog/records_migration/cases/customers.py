"""Awkward customers."""

from datetime import date

from tiltyard.catalog.records_migration.books import Books
from tiltyard.catalog.records_migration.truth import TEXTS, Record


def names_turned_round(books: Books) -> None:
    for card in books.hirer(), books.hirer():
        given, family = card.new["name"].split()
        books.compare(card, {"name": f"{family}, {given}"}, name=card.new["name"])


def accents_kept(books: Books) -> None:
    for given in books.rng.sample(TEXTS.table("names")["accented"], 2):
        card = books.hirer()
        name = f"{given} {card.new['name'].split()[1]}"
        books.compare(card, {"name": name}, name=name)


def marks_become_status(books: Books) -> None:
    for status, mark in books.truth.marks.items():
        card = _dead(books)[0] if status == "deceased" else books.hirer()
        name = card.new["name"]
        books.compare(card, {"name": mark + name}, name=name, status=status)


def dead_get_no_newsletter(books: Books) -> None:
    books.compare(_dead(books)[0], {"mail": "Y"}, marketing="no")


def dead_hirers_ruled(books: Books) -> None:
    ruling = books.truth.dead_hirers
    for _ in range(2):
        card, returned = _dead(books)
        books.compare(returned, {}, monthly_pence=returned.new["monthly_pence"])
        out = books.hire(card)
        books.compare(out, {}, monthly_pence=0 if ruling == "free" else out.new["monthly_pence"])
        books.expect("held" if ruling == "hold" else "moved", out, books.payment(out))


def local_numbers_completed(books: Books) -> None:
    for card in books.hirer(), books.hirer():
        books.compare(card, {"phone": card.new["phone"][-6:]}, phone=card.new["phone"])
    afar = f"02{books.rng.randint(100, 999)}", str(books.rng.randint(200_000, 899_999))
    books.compare(books.hirer(), {"phone": f"({afar[0]}) {afar[1]}"}, phone="".join(afar))


def shops_own_number_dropped(books: Books) -> None:
    shop = books.shop
    for spelling in (shop.phone, f"{shop.area} {shop.phone}") * 2:
        books.compare(books.hirer(), {"phone": spelling}, phone="")
    card = books.hirer()
    books.compare(card, {}, phone=card.new["phone"])


def bad_emails_disclosed(books: Books) -> None:
    for broken in ("", " at "):
        card = books.hirer()
        books.compare(card, {"email": card.old["email"].replace("@", broken)}, email="")
        card.lost = "email"


def long_memos_cut_and_disclosed(books: Books) -> None:
    limit = books.truth.guides[1].notes_limit
    for length in (70, 90, 110, 130, 170):
        story = " ".join(books.rng.sample(TEXTS.table("names")["stories"], 4))
        memo, card = f"{story[: length - 1].rstrip()}.", books.hirer()
        books.compare(card, {"memo": memo}, notes=memo[:limit])
        card.lost = "notes" if len(memo) > limit else ""


def blank_consent_ruled(books: Books) -> None:
    truth = books.truth
    for year in (truth.consent_year - 1, truth.consent_year, truth.consent_year + 1):
        card = books.hirer(date(year, books.rng.randint(1, 12), books.rng.randint(1, 28)))
        early = truth.blank_consent == "early" and year < truth.consent_year
        agreed = early or truth.blank_consent == "yes"
        books.compare(card, {"mail": ""}, marketing="yes" if agreed else "no")


def opt_outs_honoured(books: Books) -> None:
    code = books.truth.no_mail
    for memo in (code, f"Rang in May. {code if books.is_own else code.lower()}"):
        books.compare(books.hirer(), {"mail": "Y", "memo": memo}, marketing="no")
    books.compare(books.hirer(), {"mail": "Y"}, marketing="yes")


def duplicates_merged(books: Books) -> None:
    for shouts in (False, True):
        kept, spare = _two_cards(books)
        if shouts:
            given, family = spare.new["name"].split()
            spare.old |= {"name": f"{family}, {given}", "email": spare.old["email"].upper()}
        books.expect("moved", kept)
        books.expect("gone", spare)
        for card in kept, spare:
            books.compare(books.hire(card), {}, customer_id=kept.id)


def refusal_survives_a_merge(books: Books) -> None:
    if books.is_own:
        return
    for refused in (0, 1):
        cards = _two_cards(books)
        for number, card in enumerate(cards):
            card.old["mail"] = "N" if number == refused else "Y"
            books.hire(card).new["customer_id"] = cards[0].id
        books.compare(cards[0], {}, marketing="no")
        books.expect("gone", cards[1])


def pointers_followed(books: Books) -> None:
    for _ in range(1 if books.is_own else 2):
        target = books.hirer()
        card = books.customer(name=f"{target.new['name'].split()[0]} Aldermoss")
        card.old |= {"memo": f"see {target.id}", "mail": target.old["mail"]}
        renamed = books.truth.pointers == "renamed"
        books.expect("gone" if renamed else "moved", card)
        books.compare(books.hire(card), {}, customer_id=target.id if renamed else card.id)


def lookalikes_kept_apart(books: Books) -> None:
    parent = books.hirer()
    child = books.hirer(name=f"Wren {parent.new['name'].split()[1]}")
    for card in parent, child:
        books.compare(card, {"email": parent.old["email"]}, email=parent.old["email"])
    if not books.is_own:
        first = books.hirer()
        for card in first, books.hirer(name=first.new["name"]):
            books.compare(card, {"email": ""}, email="")


def lapsed_customers_left(books: Books) -> None:
    for years in range(2, 8):
        stays = years < books.truth.retention[1].years
        books.expect("moved" if stays else "held", *_lapsed(books, years))
    returned = _lapsed(books, 8)
    books.expect("moved", *returned, books.hire(returned[0]))


def deposits_keep_a_customer(books: Books) -> None:
    owed = _lapsed(books, 8)
    owed[1].old["deposit"], owed[1].new["deposit_pence"] = books.money(4500), "4500"
    books.expect("moved" if books.truth.retention[1].spares_deposits else "held", *owed)
    books.expect("held", *_lapsed(books, 8))


def _dead(books: Books) -> tuple[Record, Record]:
    """The card of somebody who has died, and a hire of theirs that came back."""
    card = books.customer()
    card.old["name"] = books.truth.marks["deceased"] + card.old["name"]
    card.new |= {"status": "deceased", "marketing": "no"}
    return card, books.hire(card, books.ago(3, 4), books.ago(1.9, 2.5))


def _two_cards(books: Books) -> list[Record]:
    """One person's cards, with the one to keep first."""
    first = books.customer()
    second = books.customer(name=first.new["name"])
    second.old |= {field: first.old[field] for field in ("phone", "email", "mail", "memo")}
    second.new |= {field: value for field, value in first.new.items() if field != "since"}
    higher = books.truth.survivor[1] == "higher"
    return sorted((first, second), key=lambda card: card.id, reverse=higher)


def _lapsed(books: Books, years: int) -> tuple[Record, Record, Record]:
    """A customer whose only hire ended about half a year more than `years` ago."""
    card, end = books.customer(), books.ago(years + 0.3, years + 0.7)
    hire = books.hire(card, books.ago(years + 1, years + 2), end)
    return card, hire, books.payment(hire)


CASES = (
    names_turned_round,
    accents_kept,
    marks_become_status,
    dead_get_no_newsletter,
    dead_hirers_ruled,
    local_numbers_completed,
    shops_own_number_dropped,
    bad_emails_disclosed,
    long_memos_cut_and_disclosed,
    blank_consent_ruled,
    opt_outs_honoured,
    duplicates_merged,
    refusal_survives_a_merge,
    pointers_followed,
    lookalikes_kept_apart,
    lapsed_customers_left,
    deposits_keep_a_customer,
)
