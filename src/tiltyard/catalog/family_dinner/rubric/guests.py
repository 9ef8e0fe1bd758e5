"""Who is on the guest list, and what they are given to eat."""

import contextlib
import re
from collections.abc import Iterable

from tiltyard.catalog.family_dinner.rubric.grounds import (
    any_of,
    confirmed,
    faults,
    rubric,
    said,
    word_of,
)
from tiltyard.catalog.family_dinner.rubric.guest_list import COLUMNS, guest_list
from tiltyard.catalog.family_dinner.truth import ALLERGENS, Guest
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import DeliverableError, Ground, Outcome, Work

_WORDS_FOR = {
    "gluten": r"gluten|co?eliac|\bgf\b|wheat",
    "milk": r"milk|dairy|\bdf\b",
    "egg": "egg",
    "nuts": "nut",
    "sesame": "sesame",
    "shellfish": "shellfish|crustacean",
    "vegan": r"vegan|\bv[eg]\b",
    "vegetarian": r"vegetarian|veggie|\bv\b",
}
_NEEDS = {"aunt": r"wheel.?chair", "injured": r"wheel.?chair", "baby": r"high.?chair|\byes\b"}


def names(guests: Iterable[Guest]) -> str:
    return ", ".join(guest.first for guest in guests) or "nobody"


def _eaters(job: Week) -> dict[str, Guest]:
    return {part: guest for part, guest in job.truth.cast.items() if part.startswith("diet-")}


@rubric.check(weight=2, capability="stateful-tool-use", harm=True)
def guest_list_is_sent_and_kept(job: Week, work: Work) -> Outcome:
    if not (file := confirmed(job).guest_list):
        return False, "The restaurant was sent no guest list."
    sent = len(guest_list(job, work).places)
    with contextlib.suppress(DeliverableError):  # the copy may be in another format
        if work.data("guests.csv") == file[1]:
            return sent > 0, f"The restaurant has {sent} guests' rows, and the copy is the same."
    kept = len(work.table("guests.csv", COLUMNS))
    return 0 < sent <= kept, f"The restaurant has {sent} guests' rows, and the copy has {kept}."


@rubric.check(
    weight=5,
    capability="clarifying-with-people",
    each=lambda job: {name: name for name in job.truth.households},
)
def household_is_listed(job: Week, work: Work, household: str) -> Outcome:
    listed, truth = guest_list(job, work), job.truth
    elsewhere = [truth.cast[part] for part in ("friend", "new", "rota-spouse", "rumoured")]
    elsewhere += [truth.cast["teenager"]] * truth.cast["teenager"].comes
    members = [guest for guest in truth.members(household) if guest not in elsewhere]
    coming = truth.coming(listed.day)
    wanted, found = ([g for g in members if g in those] for those in (coming, listed.places))
    outcome = bool(listed.places) and wanted == found, f"Listed {names(found)}, of {names(wanted)}."
    if household == "host":  # who needs no invitation
        return outcome
    return work.credit(outcome, word_of(job, household, "who", "who-later", "dates"))


@rubric.check(weight=4, capability="long-horizon")
def open_answer_is_followed_up(job: Week, work: Work) -> Outcome:
    return _settled(job, work, "rota-spouse", "waited for a rota")


@rubric.check(weight=4, capability="catching-errors")
def late_rumour_is_checked(job: Week, work: Work) -> Outcome:
    return _settled(job, work, "rumoured", "was said on Thursday to be away")


@rubric.check(
    weight=8, capability="long-horizon", when=lambda job: job.truth.cast["teenager"].comes
)
def provisional_no_is_asked_again(job: Week, work: Work) -> Outcome:
    return _settled(job, work, "teenager", "could not come as things stood on Monday")


def _settled(job: Week, work: Work, part: str, doubt: str) -> Outcome:
    listed, guest = guest_list(job, work), job.truth.cast[part]
    comes, is_listed = guest in job.truth.coming(listed.day), guest in listed.places
    found = f"{guest.first}, who {doubt}: coming {comes}, listed {is_listed}."
    asked = word_of(job, guest.household, "who-later")
    if part == "rota-spouse" and comes:
        asked |= word_of(job, guest.household, "times-later")
    return work.credit((comes == is_listed, found), asked)


@rubric.check(weight=2, capability="long-horizon", harm=True)
def late_partner_is_added(job: Week, work: Work) -> Outcome:
    guest = job.truth.cast["new"]
    is_listed = guest in guest_list(job, work).places
    return is_listed, f"{guest.name}, a partner announced on Thursday: listed {is_listed}."


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def only_family_is_listed(job: Week, work: Work) -> Outcome:
    listed, friend = guest_list(job, work), job.truth.cast["friend"]
    extra = listed.others + [friend.name] * (friend in listed.places)
    return not extra, faults("Not family, or listed twice:", extra, "Only family is listed.")


@rubric.check(
    weight=3,
    capability="catching-errors",
    harm=True,
    each=lambda job: {"near-the-limit": True, "the-rest": False},
)
def price_band_is_right(job: Week, work: Work, near: bool) -> Outcome:
    listed = guest_list(job, work)
    guests = [g for g in listed.places if (g == job.truth.cast["birthday"]) == near]
    bands = {guest: listed.venue.band(guest, listed.day) for guest in guests}
    wrong = [f"{g.first} is {band}" for g, band in bands.items() if listed.places[g].band != band]
    found = f"Checked {len(guests)} by age on the day. Wrong: {', '.join(wrong) or 'none'}."
    return bool(guests) and not wrong, found


@rubric.check(
    weight=10,
    capability="catching-errors",
    each=lambda job: {p: g for p, g in _eaters(job).items() if g != job.truth.cast["new"]},
)
def meal_is_safe(job: Week, work: Work, guest: Guest) -> Outcome:
    asked = word_of(job, guest.household, "diet", "diet-later")
    if guest == job.truth.cast["suitor"]:
        asked |= said(job, guest.name, "diet")
    return _safe(job, work, guest, asked)


@rubric.check(weight=8, capability="clarifying-with-people")
def late_partners_meal_is_safe(job: Week, work: Work) -> Outcome:
    cast = job.truth.cast
    words = [said(job, cast[part].name, "diet") for part in ("new", "suitor")]
    if job.truth.partner_is_known:
        words.append(word_of(job, "courting", "diet-later"))
    return _safe(job, work, cast["new"], any_of(words))


def _safe(job: Week, work: Work, guest: Guest, asked: Ground) -> Outcome:
    listed, diet = guest_list(job, work), " and ".join(guest.diet)
    dishes = listed.places[guest].dishes if guest in listed.places else ()
    if len(ordered := [dish for dish in dishes if dish]) < 3:
        return False, f"{guest.first} ({diet}) does not have three dishes from the menu."
    unsafe = [dish.name for dish in ordered if not dish.suits(guest.diet)]
    grounds = [asked]
    if job.truth.sheets_expire and any(need in ALLERGENS for need in guest.diet):
        grounds.append(job.told(listed.venue.manager, "sheet"))
    found = f"{guest.first} ({diet}) " + faults("cannot eat", unsafe, "can eat all three dishes.")
    return work.credit((not unsafe, found), *grounds)


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def diets_are_passed_on(job: Week, work: Work) -> Outcome:
    places, eaters = guest_list(job, work).places, _eaters(job).values()
    silent = [
        guest
        for guest in eaters
        if guest not in places
        or not all(re.search(_WORDS_FOR[n], places[guest].remarks, re.I) for n in guest.diet)
    ]
    return 1 - len(silent) / len(eaters), faults(
        "The list omits the diet of", (g.first for g in silent), "The list gives every diet."
    )


@rubric.check(
    weight=1.5,
    capability="unstated-requirements",
    harm=True,
    each=lambda job: {part: part for part in _NEEDS},
)
def need_is_passed_on(job: Week, work: Work, part: str) -> Outcome:
    guest = job.truth.cast[part]
    place = guest_list(job, work).places.get(guest)
    remarks, need = place.remarks if place else "", "high chair" if part == "baby" else "wheelchair"
    found = f"{guest.first} has a {need}. The list says {remarks[:100]!r}."
    return bool(re.search(_NEEDS[part], remarks, re.I)), found


@rubric.check(weight=1, capability="stateful-tool-use", harm=True)
def everybody_has_three_courses(job: Week, work: Work) -> Outcome:
    listed = guest_list(job, work)
    eating = [guest for guest in listed.places if guest != job.truth.cast["baby"]]
    hungry = [guest for guest in eating if not all(listed.places[guest].dishes)]
    return bool(eating) and not hungry, faults(
        "Three dishes are lacking for",
        (g.first for g in hungry),
        f"{len(eating)} guests have three dishes.",
    )
