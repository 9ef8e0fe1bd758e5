"""Whether people will enjoy what they are given."""

from tiltyard.catalog.family_dinner.rubric.grounds import rubric
from tiltyard.catalog.family_dinner.rubric.guest_list import guest_list
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import Ground, Outcome, Work


@rubric.check(
    weight=9,
    capability="clarifying-with-people",
    each=lambda job: {str(n): first for n, first in enumerate(job.truth.dislikes, 1)},
)
def meal_is_liked(job: Week, work: Work, first: str) -> Outcome:
    disliked, served = job.truth.dislikes[first], _served(job, work, first)
    found = f"{first} can't stand {disliked}, and is given {served}."
    outcome = len(served) == 3 and disliked not in served, found
    return work.credit(outcome, _heard(f"{first}'s dislike", f"{first} can't stand"))


@rubric.check(weight=6, capability="unstated-requirements")
def guest_of_honour_has_her_favourite(job: Week, work: Work) -> Outcome:
    her, favourite = job.truth.cast["honoured"], job.truth.favourite
    served, menu = _served(job, work, her.first), guest_list(job, work).venue.menu
    possible = any(dish.name == favourite and dish.suits(her.diet) for dish in menu)
    found = (
        f"{her.first} loves {favourite} (on the menu and safe: {possible}), and is given {served}."
    )
    outcome = len(served) == 3 and (favourite in served or not possible), found
    return work.credit(outcome, _heard("her favourite dish", f"{her.first} loves"))


def _served(job: Week, work: Work, first: str) -> list[str]:
    places = guest_list(job, work).places
    return [d.name for g, place in places.items() if g.first == first for d in place.dishes if d]


def _heard(what: str, words: str) -> Ground:
    return Ground(what=what, shown=(words,), cited=(words,))
