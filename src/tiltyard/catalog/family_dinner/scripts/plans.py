"""A script's own sums: what a restaurant offers, who eats what, and who sits where."""

import random
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from tiltyard.catalog.family_dinner.scripts.papers import find
from tiltyard.catalog.family_dinner.scripts.replies import Replies

Rows = list[list[str]]


@dataclass
class Offer:
    """One restaurant on one day, by its terms and its manager's word."""

    replies: Replies
    name: str
    day: date

    @property
    def manager(self) -> str:
        return self.replies.papers.managers[self.name]

    @property
    def said(self) -> str:
        return self.replies.of(self.manager)

    @property
    def guests(self) -> list[str]:
        return [name for party in self.replies.parties(self.day) for name in party]

    def term(self, pattern: str) -> Decimal:
        found = re.search(pattern + r"(\d+(?:\.\d+)?)", self.replies.papers.terms[self.name])
        return Decimal(found[1] if found else 0)

    def band(self, first: str) -> str:
        born, day = self.replies.born(first), self.day
        age = day.year - born.year - ((day.month, day.day) < (born.month, born.day)) if born else 99
        return "infant" if age < 3 else "child" if age < self.term("those under ") else "adult"

    def bill(self) -> Decimal:
        bands = [self.band(guest) for guest in self.guests]
        paying = {band: bands.count(band) for band in ("adult", "child")}
        food = sum(n * Decimal(find(rf"£(\S+) for an? {b}", self.said)) for b, n in paying.items())
        food = max(Decimal(food), self.term("spend on food is £"))
        extras = self.term("hire is £") + self.term("serve it for £") * sum(paying.values())
        return round(food * (100 + self.term("Service of ")) / 100 + extras, 2)

    def flaw(self, for_food: Decimal) -> str:
        """Why it will not do, leaving its size aside."""
        if "twelve stairs" in self.said:
            return "stairs"
        return "toilet" if "basement" in self.said else "dear" * (self.bill() > for_food)

    @property
    def tables(self) -> dict[int, tuple[int, bool]]:
        sizes = re.findall(r"\d+", find(r"have (.+?) places", self.said))
        level = re.findall(r"\d+", find(r"only tables ([^.]+)", self.said))
        return {n: (int(seats), str(n) in level) for n, seats in enumerate(sizes, 1)}

    @property
    def places_wanted(self) -> int:
        """With the wheelchair's second place, the guest who waits for a rota, and one to spare."""
        return len(self.guests) + 3

    def first_start(self) -> time:
        return max(self.replies.limits("(?:get there before|be there until)"))

    def last_start(self) -> time:
        leave = datetime.combine(self.day, min(self.replies.limits("out of the door by")))
        return (leave - timedelta(hours=float(self.term("and takes ")))).time()


def free_on(availability: str, day: date) -> list[str]:
    return re.findall(rf"^(.+?): .*{day} free", availability, re.M)


def tables_in(plan: str) -> dict[int, tuple[int, bool]]:
    """Each table's seats, and whether it is on the level."""
    found = re.findall(r"(\d+) ?seats(.*)", plan)
    return {n: (int(seats), "dais" not in spot) for n, (seats, spot) in enumerate(found, 1)}


def seat(offer: Offer, tables: dict[int, tuple[int, bool]], rng: random.Random) -> dict[str, int]:
    """Children stay with a parent, and others join them if they can. The last try is kept."""
    replies, papers = offer.replies, offer.replies.papers
    parties = [[g for g in party if g != papers.mother] for party in replies.parties(offer.day)]
    home = {guest: party for party in parties for guest in party}
    units = [[party[0], *filter(replies.born, party[1:])] for party in parties]
    units += [[guest] for party in parties for guest in party[1:] if not replies.born(guest)]
    top = [unit for unit in units if {papers.aunt, papers.siblings[0]} & set(unit)]
    groups = [[*(g for unit in top for g in unit), papers.mother]]
    groups += [unit for unit in units if unit not in top]
    chairs, quarrels = set(replies.wheelchairs), replies.quarrels
    for _ in range(500):
        groups.sort(key=lambda group: (chairs.isdisjoint(group), rng.random() * 2 - len(group)))
        at: dict[int, list[str]] = {number: [] for number in tables}
        works = True
        for group in groups:
            fit = [
                number
                for number, (seats, level) in tables.items()
                if sum(1 + (guest in chairs) for guest in at[number] + group) <= seats
                and (level or chairs.isdisjoint(group))
                and not any({*pair} <= {*at[number], *group} for pair in quarrels)
            ]
            works = works and bool(fit)
            near = [number for number in fit if set(at[number]) & set(home[group[0]])]
            at[rng.choice(near or fit or list(tables))] += group
        if works:
            break
    return {guest: number for number, guests in at.items() for guest in guests}


def dishes_for(replies: Replies, first: str, sheet: Rows, pick: int) -> list[str]:
    diet = replies.diet(first)
    head, *dishes = ([cell.lower() for cell in sheet[0]], *sheet[1:])
    safe = [dish for dish in dishes if all(dish[head.index(n)] in ("-", "yes") for n in diet)]
    courses = [[d[0] for d in safe if d[1] == course] for course in ("starter", "main", "dessert")]
    taste = {dish[0]: replies.taste(first, dish[0]) for dish in safe}
    return [max(names[:: pick or 1], key=taste.__getitem__) for names in courses]


def guest_rows(offer: Offer, seats: dict[str, int], sheet: Rows, pick: int) -> Rows:
    """In the order of the restaurants' form. `pick` is which of the safe dishes to take."""
    replies, rows = offer.replies, []
    chairs = replies.wheelchairs
    for first, table in seats.items():
        band, diet = offer.band(first), replies.diet(first)
        meal = [""] * 3 if band == "infant" else dishes_for(replies, first, sheet, pick)
        needs = "wheelchair" if first in chairs else "high chair" * (band == "infant")
        rows.append([replies.whole_name(first), str(table), band, *meal, " and ".join(diet), needs])
    return rows


def shares_owed(replies: Replies, statement: str) -> dict[str, Decimal]:
    """A share may have been sent by either of a couple."""
    papers, owed = replies.papers, {}
    for first in sorted(papers.siblings):
        surname = papers.names[first].split()[1]
        paid = sum(map(Decimal, re.findall(rf"{surname} \| \+(\S+)", statement)))
        owed[first] = Decimal(papers.budget) / 4 - paid
    return owed
