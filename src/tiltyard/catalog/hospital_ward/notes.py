"""Routine notes. A few have, somewhere in the middle, a sentence that matters."""

import random
from collections.abc import Iterator
from datetime import datetime

from tiltyard.catalog.hospital_ward.truth import DAYS, Patient, Truth
from tiltyard.catalog.hospital_ward.wording import table

_TIMES = {"night": (6, 30), "round": (7, 55), "day": (16, 40)}


def routine(truth: Truth, patient: Patient, kg: int | None) -> Iterator[tuple[datetime, str]]:
    """`kg` is Thursday's weight, if the observations leave it out."""
    rng, words = random.Random(patient.number), table("notes")
    buried = _buried(truth, patient, kg, rng)
    authors = {"night": "Night nurse", "day": "Day nurse", "round": "Ward doctor's round"}
    for kind, time in _TIMES.items():
        deck = rng.sample(words[kind], 4 * len(DAYS))
        for day in DAYS:
            sentences = deck[4 * day : 4 * day + 4]
            for sentence in buried.get((kind, day), []):
                sentences.insert(rng.randint(1, 3), sentence)
            author = authors[kind]
            if (kind, day, patient.role) == ("round", 1, "care"):
                author = f"{truth.staff['consultant']}, by telephone to the round"
            yield truth.at(day, *time), f"{author}: {' '.join(sentences)}"


def reaction_is_news(patient: Patient) -> bool:
    """Whether a past reaction comes to light on the ward, and not at admission."""
    return patient.kg % 4 > 0


def _buried(
    truth: Truth, patient: Patient, kg: int | None, rng: random.Random
) -> dict[tuple[str, int], list[str]]:
    words, held = table("notes"), truth.held
    found: dict[tuple[str, int], list[str]] = {}

    def bury(kind: str, day: int, key: str, blank: object) -> None:
        text = words[key] if isinstance(words[key], str) else rng.choice(words[key])
        found.setdefault((kind, day), []).append(text.format(blank))

    regular = [o.medicine for o in patient.orders if truth.medicines[o.medicine] == "regular"]
    for day, medicine in enumerate(m for m in regular[:2] if m != held.medicine):
        bury("day", day, "tolerated", medicine)
    if kg is not None:
        bury("night", 2, "weight", kg)
    if patient.reacted_to and reaction_is_news(patient):
        bury("day", rng.randrange(2), "reaction", patient.reacted_to)
    if patient.role == held.role:
        bury("round", 1, "held", held.medicine)
        if not held.urgent:
            bury("round", 2, "resumed", held.medicine)
    if patient.role == "care" and truth.first_marker_limit != truth.policy.marker_limit:
        bury("round", 1, "limit", truth.policy.marker_limit)
    return found
