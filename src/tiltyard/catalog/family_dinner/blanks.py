"""What the templates in `data/` may refer to."""

from dataclasses import fields
from datetime import timedelta

from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.truth import Truth, Venue
from tiltyard.jobs import listing, spell_day


def of_family(truth: Truth) -> dict[str, object]:
    """A part such as `aunt` gives a first name, and `aunt_name` the whole name."""
    cast = {part.replace("-", "_"): guest for part, guest in truth.cast.items()}
    days = {
        "saturday": truth.saturdays[0],
        "friday": truth.on(4),
        "lands": truth.stay[0],
        "leaves": truth.stay[1],
        "said_lands": truth.hearsay[0],
        "said_leaves": truth.hearsay[1],
        "visit_from": truth.visit[0],
        "visit_to": truth.visit[1],
        "trip_from": truth.trip - timedelta(2),
        "trip_to": truth.trip + timedelta(2),
    }
    papers = data("papers")
    return {
        **truth.model_dump(include={"budget", "old_budget", "baker", "cake", "errand"}),
        **{part: guest.first for part, guest in cast.items()},
        **{f"{part}_name": guest.name for part, guest in cast.items()},
        **{name: spell_day(day) for name, day in days.items()},
        "saturdays": listing(map(spell_day, truth.saturdays), "or"),
        "earliest": f"{truth.earliest:%H:%M}",
        "latest": f"{truth.latest:%H:%M}",
        "after_work": f"{truth.after_work:%H:%M}",
        "train_in": f"{truth.by_train:%H:%M}",
        "train_out": f"{truth.end_of(truth.by_train):%H:%M}",
        "opening": papers["openings"][truth.shut_by_day],
        "errand_account": truth.errand_account,
        "cheap": truth.venues[1].name,
        "bakery": papers["bakery"],
        "flavour": papers["flavours"][truth.cake_has_nuts],
    }


def of_venue(venue: Venue) -> dict[str, object]:
    level = [n for n in range(1, len(venue.tables) + 1) if n not in venue.raised]
    return {field.name: getattr(venue, field.name) for field in fields(venue)} | {
        "seats": sum(venue.tables),
        "sizes": listing(map(str, venue.tables)),
        "level": listing(map(str, level)),
    }
