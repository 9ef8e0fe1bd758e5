"""What comes of a plan: the same roaster and packers serve the real weeks and the unseen ones."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from tiltyard.catalog.coffee_roaster.search import DAYS, Best, Need, best_plan, schedule
from tiltyard.catalog.coffee_roaster.week import Week


@dataclass
class Plan:
    """`roasts` holds the day from Monday, the coffee and its batches. `bags` is by green."""

    roasts: list[tuple[int, str, int]] = field(default_factory=list)
    declined: list[str] = field(default_factory=list)
    bags: Counter[str] = field(default_factory=Counter)


class Run:
    """
    Attributes:
        roasted: The day and coffee of each batch that was made.
        missed: Why the others were not.
        short: The orders that were neither declined nor filled.
        shelf: What is left afterwards.
    """

    def __init__(self, week: Week, plan: Plan) -> None:
        self.week, self.plan, self.needs, self.means = week, plan, week.needs, week.means
        self.roasted: list[tuple[int, str]] = []
        self.missed: list[str] = []
        self.used: Counter[str] = Counter()
        self.filled: list[Need] = []
        self.short: list[Need] = []
        self.shelf = {coffee: sorted(week.shelf.get(coffee, ())) for coffee in self.means.out}
        self._free = dict(enumerate(self.means.slots))
        for day, coffee, batches in sorted(plan.roasts, key=lambda roast: roast[0]):
            for done in range(batches):
                if why := self._roast(day, coffee):
                    when = week.truth.day(week.number, day)
                    self.missed.append(f"{batches - done} of {coffee} on {when}: {why}")
                    break
        for need in sorted(self.needs, key=lambda need: (need.last, not need.contract)):
            if need.order not in plan.declined:
                (self.filled if self._pack(need) else self.short).append(need)

    @property
    def unfilled(self) -> list[Need]:
        return [need for need in self.needs if need not in self.filled]

    @cached_property
    def best(self) -> Best | None:
        return best_plan(self.needs, self.means)

    @cached_property
    def fewest(self) -> int:
        """The fewest batches that fill what this plan filled."""
        batches = schedule(self.filled, self.means)
        return len(self.roasted) if batches is None else sum(map(sum, batches.values()))

    def _roast(self, day: int, coffee: str) -> str:
        means = self.means
        if coffee not in means.out:
            return "there is no such coffee"
        if not 0 <= day < DAYS or not means.slots[day]:
            return "that is no roasting day of this week"
        slots = 1 + (coffee == means.cleaned and (day, coffee) not in self.roasted)
        if self._free[day] < slots:
            return f"no room in the day's {means.slots[day]} slots"
        for green, kg in means.recipes[coffee].items():
            if self.used[green] + kg > means.green[green]:
                return f"not enough usable {green}"
        self._free[day] -= slots
        self.used.update(means.recipes[coffee])
        self.roasted.append((day, coffee))
        self.shelf[coffee].append((day, means.out[coffee]))
        return ""

    def _pack(self, need: Need) -> bool:
        """An order goes whole or not at all, from the oldest coffee that it may have."""
        lack, left = need.tenths, []
        for day, tenths in self.shelf[need.coffee]:
            taken = min(lack, tenths) if need.first <= day <= need.last else 0
            lack -= taken
            left += [(day, tenths - taken)] if tenths > taken else []
        if not lack:
            self.shelf[need.coffee] = left
        return not lack
