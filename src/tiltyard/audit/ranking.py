"""Chooses the mutants that are likeliest, for their cost, to break what is still unbroken."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from tiltyard.audit.mutants import Mutant
from tiltyard.core.grade import Requirement
from tiltyard.core.interaction import Action

# In steps of a tool that needs no process. Not measured, so that an audit can be repeated.
_EPISODE_COST = 60
_COSTS = {"bash": 30, "view": 60, "run_tests": 200}


def _words(text: str) -> set[str]:
    """Stems, so that `refunds` meets `refunded`. A figure is kept whole."""
    return {w[:5] if w.isalpha() else w for w in re.findall(r"[a-z]{3,}|\d{2,}", text.lower())}


class Experience:
    """What mutants have done, on any seed."""

    def __init__(self) -> None:
        self.broke: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self.misses: Counter[object] = Counter()

    def learn(self, mutant: Mutant, kinds: Iterable[str], helped: bool) -> None:
        self.broke[mutant.target, mutant.how].update(kinds)
        if not helped:
            self.misses.update([mutant.target, (mutant.target, mutant.how, bool(mutant.one))])


class Ranking:
    def __init__(
        self, mutants: Iterable[Mutant], actions: Sequence[Action], experience: Experience
    ) -> None:
        self._left = dict(enumerate(mutants))
        self._experience = experience
        self._words = {n: _words(f"{m.target} {m.about}") for n, m in self._left.items()}
        costs = [_COSTS.get(action.name, 1) for action in actions]
        self._cost = [_EPISODE_COST + sum(costs[step:]) for step in range(len(actions))]
        uses = Counter(word for words in self._words.values() for word in words)
        self._rarity = {word: math.log(1 + len(self._left) / n) for word, n in uses.items()}

    def take(self, number: int, unbroken: Sequence[Requirement]) -> list[Mutant]:
        """The best that are left, with different targets."""
        kinds = {r.kind or r.id for r in unbroken}
        wanted = dict.fromkeys((w for r in unbroken for w in _words(r.evidence)), 0.15)
        wanted |= dict.fromkeys((w for r in unbroken for w in _words(r.id)), 0.5)
        best: dict[str, tuple[float, int]] = {}
        for n, mutant in self._left.items():
            scored = self._promise(n, kinds, wanted) / self._cost[mutant.start], -n
            best[mutant.target] = max(best.get(mutant.target, scored), scored)
        return [self._left.pop(-n) for _, n in heapq.nlargest(number, best.values())]

    def _promise(self, n: int, kinds: set[str], wanted: dict[str, float]) -> float:
        mutant, misses = self._left[n], self._experience.misses
        family = mutant.target, mutant.how
        shared = sorted(wanted[w] * self._rarity[w] for w in self._words[n] if w in wanted)
        promise = (1 + sum(shared[-3:])) * (1 if mutant.one else 6)
        if self._experience.broke[family] & kinds:
            promise *= 10
        return promise / (1 + misses[*family, bool(mutant.one)]) ** 2 / (1 + misses[mutant.target])
