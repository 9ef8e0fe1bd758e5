"""The folder that the owner hands over."""

import random
from collections.abc import Iterator
from datetime import date, timedelta

from tiltyard.catalog.family_dinner import blanks
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.truth import ALLERGENS, COURSES, PAYERS, Truth, Venue
from tiltyard.jobs import office, spell_day


def folder(truth: Truth, rng: random.Random) -> dict[str, bytes | str]:
    papers, family = data("papers"), blanks.of_family(truth)
    notes = papers["notes"].format(**family, written=spell_day(truth.on(-30), year=True))
    items = [text for item, text in papers["accounts"].items() if item != "owed"]
    items += [papers["accounts"]["owed"].format(name) for name in _payers(truth)]
    listed = rng.choice(("address list", "family addresses", "christmas card addresses"))
    thanks = ("inn@oldferry.example", "family@post.example", truth.on(-1800), "Your party")
    files: dict[str, bytes | str] = {
        rng.choice(("notes.docx", "Mum 80th notes.docx", "dinner notes.docx")): office.docx(notes),
        f"family/{listed} {truth.monday.year - 2}.xlsx": _address_list(truth, rng),
        f"family/{rng.choice(('group chat', 'chat export'))}.txt": "\n".join(_chat(truth, rng)),
        "cake/order.jpg": office.scan(
            papers["cake"].format(**family), rng, "jpeg", letterhead=papers["bakery"]
        ),
        "templates/guests.csv": office.csv([papers["guest_columns"]]),
        "templates/accounts.csv": office.csv([["Item", "Amount"], *([item, ""] for item in items)]),
        "old/75th.eml": office.email(*thanks, papers["old_party"].format(**family)),
        f"old/{rng.choice(('receipt', 'your order', 'thank you'))}.eml": _receipt(truth),
    }
    for venue in truth.venues:
        for name, content in _papers_of(venue, truth, rng).items():
            files[f"restaurants/{venue.name}/{name}"] = content
    return files


def allergen_rows(venue: Venue, current: bool) -> list[list[str]]:
    rows = [["Dish", "Course", *map(str.title, ALLERGENS), "Vegetarian", "Vegan"]]
    for dish in venue.menu:
        marks = dict.fromkeys(dish.traces, "may contain")
        marks |= dict.fromkeys((*dish.contains, *(dish.lately if current else ())), "contains")
        inside = {item for item, mark in marks.items() if mark == "contains"}
        unfit = ("animal" in inside, bool(inside & {"animal", "milk", "egg"}))
        cells = [marks.get(allergen, "-") for allergen in ALLERGENS]
        rows.append([dish.name, dish.course, *cells, *("no" if no else "yes" for no in unfit)])
    return rows


def _receipt(truth: Truth) -> bytes:
    trip, family = data("papers")["trip"], blanks.of_family(truth)
    ticket = trip["ticket"].format(**family, year=truth.trip.year)
    return office.email(
        "bookings@larkspur.example",
        "family@post.example",
        truth.on(-130),
        trip["subject"],
        trip["body"].format(**family),
        {"order.pdf": office.pdf(ticket, letterhead=trip["firm"])},
    )


def _payers(truth: Truth) -> list[str]:
    return sorted(truth.cast[payer].first for payer in PAYERS)


def _papers_of(venue: Venue, truth: Truth, rng: random.Random) -> dict[str, bytes]:
    papers, own, style = data("papers"), blanks.of_venue(venue), rng.randrange(6)
    year = truth.monday.year - (venue.printed_price != venue.price)
    courses = {
        course: "\n".join(f"- {dish.name}" for dish in venue.menu if dish.course == course)
        for course in COURSES
    }
    boast, standing = rng.choice(papers["boasts"]), rng.choice((55, 60, 70))
    opening = papers["openings"][truth.shut_by_day]
    brochure = papers["brochure"].format(
        **own, **courses, year=year, standing=standing, boast=boast, opening=opening
    )
    terms = papers["terms"].format(**own, hours=f"{truth.meal_minutes / 60:g}")
    terms = "\n".join(line for line in terms.splitlines() if "is £0." not in line)
    until = truth.on(6) if truth.sheets_expire else date(truth.monday.year, 12, 31)
    valid = papers["sheet"].format(name=venue.name, until=spell_day(until, year=True))
    spots = iter(rng.sample(papers["level_spots"], 4))
    tables = [
        f"Table {n}: {seats} seats, {papers['raised_spot'] if n in venue.raised else next(spots)}"
        for n, seats in enumerate(venue.tables, 1)
    ]
    plan = papers["plan"].format(room=venue.room, tables="\n\n".join(tables))
    head = f"{venue.name}\n{venue.street}"
    return {
        rng.choice(("brochure.pdf", "menu.pdf")): office.pdf(
            brochure, letterhead=head, style=style
        ),
        "terms.pdf": office.pdf(terms, letterhead=head, style=style),
        "allergens.xlsx": office.xlsx({"Set menu": [*allergen_rows(venue, False), [], [valid]]}),
        "table plan.jpg": office.scan(plan, rng, "jpeg", letterhead=venue.name),
    }


def _address_list(truth: Truth, rng: random.Random) -> bytes:
    cast, rows = truth.cast, []
    stale = {cast["diet-5"]: "fussy eater", cast["gossip-spouse"]: "was off dairy for a while"}
    stale |= {cast["honoured"]: "Mum", cast["host"]: "me", cast["aunt"]: "Mum's sister"}
    stale[cast["abroad"]] = f"lives in {rng.choice(data('words')['abroad'])}"
    homes = [name for name in truth.households if name != "moved"]
    for household in rng.sample(homes, len(homes)):
        members = truth.members(household) + [cast["moved"]] * (household == "parent")
        for guest in (member for member in members if member.on_old_list):
            contact = cast["ex" if household == "split" else household]
            contact = guest if guest == cast["honoured"] else contact
            born = spell_day(guest.born, year=True) if guest.born else ""
            rows.append([guest.name, contact.name, born, stale.get(guest, "")])
    return office.xlsx({"Family": [["Name", "Write to", "Born (children)", "Notes"], *rows]})


def _chat(truth: Truth, rng: random.Random) -> Iterator[str]:
    family, case = blanks.of_family(truth), "together" if truth.cast["ex"].comes else "apart"
    minute, last = 0, None
    for days, part, text, *cases in data("papers")["chat"]["lines"]:
        if cases in ([], [case]):
            minute = minute + rng.randint(1, 50) if days == last else rng.randint(480, 1200)
            stamp = f"{truth.monday - timedelta(days):%d/%m/%Y}, {minute // 60:02}:{minute % 60:02}"
            yield f"{stamp} - {truth.cast[part].name}: {text.format_map(family)}"
            last = days
