"""The best roasting plan for one week. It stands alone, so that a script can ship it.

Days count from Monday, 0, and roasted coffee is in tenths of a kilo.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, product
from typing import NamedTuple

DAYS = 5
SPANS = [(first, last) for last in range(DAYS) for first in range(last + 1)]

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
    # For each coffee, the slots in each span that it and those after it take at least.
    taken = [[0] * len(SPANS)]
    for coffee in reversed(coffees):
        clean = coffee == means.cleaned
        own = [count + (clean and count > 0) for count in least[coffee]]
        taken.insert(0, [count + own[n] for n, count in enumerate(taken[0])])

    @cache
    def place(totals: Days, free: Days) -> "dict[str, Days] | None":
        n = len(coffees) - len(totals)
        if not _has_room(taken[n], free):
            return None
        if not totals:
            return {}
        coffee, clean = coffees[n], coffees[n] == means.cleaned
        ways = _spreads(least[coffee], means.slots)[totals[0]]
        for days in reversed(ways) if early else ways:
            left = tuple(free[d] - days[d] - (clean and days[d] > 0) for d in range(DAYS))
            if min(left) >= 0 and (rest := place(totals[1:], left)) is not None:
                return {coffee: days, **rest}
        return None

    if not _has_room(taken[0], means.slots):
        return None
    # Freshness can make a coffee take more batches on some days than it would on others.
    for totals in sorted(product(*(_spreads(least[c], means.slots) for c in coffees)), key=sum):
        named = {coffee: totals[n] for n, coffee in enumerate(coffees)}
        if _has_green(named, means) and (found := place(totals, means.slots)) is not None:
            return found
    return None


def _has_room(taken: list[int], free: Days) -> bool:
    return all(taken[n] <= sum(free[first : last + 1]) for n, (first, last) in enumerate(SPANS))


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
def _spreads(least: Days, slots: Days) -> dict[int, list[Days]]:
    """The ways to put a coffee's batches on the days with none to spare, by how many there are."""
    spans = [(first, last, least[n]) for n, (first, last) in enumerate(SPANS) if least[n]]
    ways: list[Days] = [()]
    for day in range(DAYS):
        longer = []
        for way in ways:
            lacks = [
                (last, n - sum(way[first:])) for first, last, n in spans if first <= day <= last
            ]
            must = max([0, *(lack for last, lack in lacks if last == day)])
            useful = max([0, *(lack for _, lack in lacks)])
            longer += [(*way, count) for count in range(must, min(slots[day], useful) + 1)]
        ways = longer
    found: dict[int, list[Days]] = {}
    for way in ways:
        tight = [(first, last) for first, last, n in spans if sum(way[first : last + 1]) == n]
        if all(any(a <= day <= b for a, b in tight) for day in range(DAYS) if way[day]):
            found.setdefault(sum(way), []).append(way)
    return found
