"""Draws who is in the family, and who plays which part."""

import random
from dataclasses import replace
from datetime import date, timedelta

from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.truth import ALLERGENS, Guest

# Each household is named for what happens in it, and has this many children.
_CHILDREN = {
    "host": 1,
    "abroad": 2,
    "sibling": 2,
    "gossip": 1,
    "aunt": 0,
    "parent": 1,
    "split": 2,
    "newborn": 1,
    "rota": 2,
    "courting": 1,
    "busy": 2,
}
HOUSEHOLDS = (*_CHILDREN, "moved")
_TEENAGE = ("host", "sibling", "gossip")


class Family:
    def __init__(self, rng: random.Random, monday: date) -> None:
        words = data("words")
        self._rng, self._monday = rng, monday
        self._firsts = rng.sample(words["names"], len(words["names"]))
        self._surnames = rng.sample(words["surnames"], len(words["surnames"]))
        self._guests: dict[str, Guest] = {}
        self._cast: dict[str, str] = {}

    def draw(self, birthday: date) -> tuple[tuple[Guest, ...], dict[str, Guest]]:
        """`birthday` is when the child was born who is just at a restaurant's age limit."""
        self._households()
        self._changes(birthday)
        self._diets()
        cast = {part: self._guests[first] for part, first in self._cast.items()}
        return tuple(self._guests.values()), cast

    def stranger(self) -> str:
        return f"{self._firsts.pop()} {self._surnames.pop()}"

    def _households(self) -> None:
        rng, words = self._rng, data("words")
        larger = rng.sample(("gossip", "parent", "newborn", "rota", "courting"), rng.randint(3, 4))
        honoured, aunt = rng.sample(words["elder_women"], 2)
        for household, children in _CHILDREN.items():
            surname = self._surnames.pop()
            firsts = [aunt, rng.choice(words["elder_men"])] if household == "aunt" else []
            for part in (household, f"{household}-spouse"):
                first = firsts.pop(0) if firsts else self._firsts.pop()
                self._add(part, Guest(first, surname, household))
            for number in range(children + (household in larger)):
                years = (13.2, 17) if household in _TEENAGE else (3.5, 13.5)
                born = self._monday - timedelta(rng.uniform(*years) * 365)
                child = Guest(self._firsts.pop(), surname, household, born)
                self._add(f"{household}-child-{number}", child)
        self._add("honoured", Guest(honoured, self._surnames.pop(), "host"))
        self._cast |= {"uncle": self._cast["aunt-spouse"], "ex": self._cast["split-spouse"]}

    def _changes(self, birthday: date) -> None:
        """What the old address list does not show."""
        rng = self._rng
        self._add("moved", Guest(self._firsts.pop(), self._of("parent").surname, "moved"))
        self._add("suitor", Guest(self._firsts.pop(), self._of("courting").surname, "courting"))
        born = self._monday - timedelta(rng.randint(165, 300))
        baby = Guest(self._firsts.pop(), self._of("newborn").surname, "newborn", born)
        self._add("baby", replace(baby, on_old_list=False))
        brings = rng.choice(("parent", "newborn", "gossip"))
        for part, household in (("moved-spouse", "moved"), ("new", "courting"), ("friend", brings)):
            first, surname = self.stranger().split()
            self._add(part, Guest(first, surname, household, None, (), False, part != "friend"))
        away = [*rng.choice(([], ["abroad-spouse"], ["abroad-child-1"]))]
        away += ["ex"] * (rng.random() < 0.7)
        # Just one of the three stays away, so Friday's number is never Wednesday's.
        away.append(rng.choice(("sibling-child-0", "rota-spouse", "newborn-spouse")))
        for part in away:
            self._add(part, replace(self._of(part), comes=False))
        self._add("birthday", replace(self._of("parent-child-0"), born=birthday))
        feuding = rng.sample(("parent", "split", "newborn", "rota", "courting"), 3)
        passenger = rng.choice(("sibling", "gossip", "parent"))
        parts = {
            "avoids": feuding[0],
            "avoided": feuding[1],
            "lender": rng.choice(("sibling", "gossip")),
            "borrower": feuding[2],
            "teenager": "sibling-child-0",
            "rumoured": "newborn-spouse",
            "injured": f"{passenger}-spouse",
            "passenger": passenger,
        }
        self._cast |= {part: self._cast[other] for part, other in parts.items()}

    def _diets(self) -> None:
        rng = self._rng
        allergies = [(allergen,) for allergen in rng.sample(ALLERGENS, len(ALLERGENS))]
        # The guest of honour can eat her own cake.
        hers = next(a for a in allergies if a[0] not in ("gluten", "milk", "egg"))
        allergies.sort(key=lambda allergy: allergy != hers)
        others = [("vegan",), ("vegetarian",), ("vegetarian", rng.choice(("gluten", "egg")))]
        diets = allergies[:2] + rng.sample(allergies[2:] + others, 7)
        chosen = [self._cast[part] for part in ("honoured", "new", "abroad-child-0", "moved")]
        spared = [self._cast[part] for part in ("baby", "rota-spouse", "rumoured", "teenager")]
        rest = [
            guest.first
            for guest in self._guests.values()
            if guest.comes
            and guest.household not in ("busy", "host")
            and guest.first not in (*chosen, *spared)
        ]
        for number, (first, diet) in enumerate(
            zip(chosen + rng.sample(rest, 5), diets, strict=True), 1
        ):
            self._add(f"diet-{number}", replace(self._guests[first], diet=diet))

    def _add(self, part: str, guest: Guest) -> None:
        self._guests[guest.first], self._cast[part] = guest, guest.first

    def _of(self, part: str) -> Guest:
        return self._guests[self._cast[part]]
