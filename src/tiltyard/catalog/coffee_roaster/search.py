"""The best roasting plan for one week. It stands alone, so that a script can ship it.

Days count from Monday, 0, and roasted coffee is in tenths of a kilo.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

DAYS = 5
SPANS = [(first, last) for last in range(DAYS) for first in range(last + 1)]
MOST_SPARE_BATCHES = 3

Days = tuple[int, ...]


class Need(NamedTuple):
    """An order, with the first and last day on which its coffee may have been roasted."""

    order: str
    coffee: str
    first: int
    last: int
    tenths: int
    contract: bool


class Means(NamedTuple):
    shelf: dict[str, list[tuple[int, int]]]
    out: dict[str, int]
    recipes: dict[str, dict[str, int]]
    green: dict[str, float]
    slots: Days
    cleaned: str


class Best(NamedTuple):
    batches: dict[str, Days]
    declined: tuple[Need, ...]


def best_plan(needs: Sequence[Need], means: Means, early: bool = False) -> "Best | None":
    """Every contract, then the most kilos, then the fewest batches. None if contracts must fail."""
    others = [need for need in needs if not need.contract]
    choices = [c for count in range(len(others) + 1) for c in combinations(others, count)]
    for declined in sorted(choices, key=lambda choice: sum(need.tenths for need in choice)):
        batches = schedule([need for need in needs if need not in declined], means, early)
        if batches is not None:
            return Best(batches, declined)
    return None


def schedule(needs: Sequence[Need], means: Means, early: bool = False) -> "dict[str, Days] | None":
    """The fewest batches that fill all of `needs`, as late in the week as will do, or as early."""
    coffees = sorted(means.out, key=lambda coffee: coffee != means.cleaned)
    least = {
        coffee: _least(
            tuple(need for need in needs if need.coffee == coffee),
            tuple(means.shelf.get(coffee, ())),
            means.out[coffee],
        )
        for coffee in coffees
    }
    for n, (first, last) in enumerate(SPANS):
        wanted = sum(row[n] + (c == means.cleaned and row[n] > 0) for c, row in least.items())
        if wanted > sum(means.slots[first : last + 1]):
            return None
    fewest = {coffee: max(row) for coffee, row in least.items()}

    @cache
    def place(extra: Days, n: int, free: Days) -> "dict[str, Days] | None":
        if n == len(coffees):
            return {}
        coffee = coffees[n]
        ways = _spreads(least[coffee], fewest[coffee] + extra.count(n), means.slots)
        for days in reversed(ways) if early else ways:
            clean = coffee == means.cleaned
            left = tuple(free[d] - days[d] - (clean and days[d] > 0) for d in range(DAYS))
            if min(left) >= 0 and (rest := place(extra, n + 1, left)) is not None:
                return {coffee: days, **rest}
        return None

    for extra in _extras(len(coffees), sum(means.slots) - sum(fewest.values())):
        totals = {coffee: fewest[coffee] + extra.count(n) for n, coffee in enumerate(coffees)}
        if _has_green(totals, means) and (found := place(extra, 0, means.slots)) is not None:
            return found
    return None


def _extras(coffees: int, room: int) -> Iterator[Days]:
    """Which coffees get a batch more than their kilos need, since freshness can split a batch."""
    level: list[Days] = [()]
    for _ in range(min(room, MOST_SPARE_BATCHES) + 1):
        yield from level
        level = [(*extra, n) for extra in level for n in range(max(extra, default=0), coffees)]


def _has_green(totals: dict[str, int], means: Means) -> bool:
    left = dict(means.green)
    for coffee, count in totals.items():
        for green, kg in means.recipes[coffee].items():
            left[green] = left.get(green, 0) - kg * count
    return min(left.values()) >= 0


@lru_cache(maxsize=4096)
def _least(needs: tuple[Need, ...], shelf: tuple[tuple[int, int], ...], out: int) -> Days:
    """For each span of days, the batches that it must hold. By Hall's theorem that is enough."""
    found = []
    for first, last in SPANS:
        lots, short = [list(lot) for lot in sorted(shelf)], 0
        for need in sorted(needs, key=lambda need: need.last):
            if max(need.first, 0) >= first and min(need.last, DAYS - 1) <= last:
                lack = need.tenths
                for lot in lots:
                    taken = min(lack, lot[1]) if need.first <= lot[0] <= need.last else 0
                    lack, lot[1] = lack - taken, lot[1] - taken
                short += lack
        found.append(-(-short // out))
    return tuple(found)


@lru_cache(maxsize=4096)
def _spreads(least: Days, total: int, slots: Days) -> list[Days]:
    """Every way to put `total` batches on the days, the latest first."""
    ways: list[Days] = [()]
    for day in range(DAYS):
        spans = [(first, least[n]) for n, (first, last) in enumerate(SPANS) if last == day]
        ways = [
            (*way, count)
            for way in ways
            for count in range(
                max(0, *(wanted - sum(way[first:]) for first, wanted in spans)),
                min(slots[day], total - sum(way)) + 1,
            )
        ]
    return [way for way in ways if sum(way) == total]
