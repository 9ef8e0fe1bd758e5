"""Chooses the mutants that are likeliest, for their cost, to break what is still unbroken."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from tiltyard.audit.mutants import Mutant
from tiltyard.core.grade import Requirement
from tiltyard.core.interaction import Action

# In steps of a tool that needs no process. Not measured, so that an audit can be repeated.
_EPISODE_COST = 100
_COSTS = {"bash": 30, "view": 60, "run_tests": 300}
_BLUNT = ("dropped", "emptied", "replaced", "raised")


def _words(text: str) -> set[str]:
    """Stems, so that `refunds` meets `refunded`. A figure is kept whole."""
    return {w[:5] if w.isalpha() else w for w in re.findall(r"[a-z]{3,}|\d{2,}", text.lower())}


def _subject(mutant: Mutant) -> str:
    """The tool, the file, or the folder that the file is in."""
    return re.split(r"[(/ ]", mutant.target)[0]


class Experience:
    """What mutants have done, on any seed."""

    def __init__(self) -> None:
        self._broke: defaultdict[object, set[str]] = defaultdict(set)
        self._misses: Counter[object] = Counter()
        self._graded: set[str] = set()

    def learn(self, mutant: Mutant, kinds: Sequence[str], mattered: bool, helped: bool) -> None:
        """It broke `kinds`, `mattered` to the grade, and `helped` by breaking something new."""
        for key in (mutant.target, (mutant.target, mutant.how)):
            self._broke[key].update(kinds)
        if mattered:
            self._graded.add(_subject(mutant))
        if not helped:
            family = mutant.target, mutant.how, bool(mutant.one)
            self._misses.update([("all of", _subject(mutant)), mutant.target, family])

    def odds(self, mutant: Mutant, kinds: set[str]) -> float:
        """How its kin have fared, for requirements of `kinds`."""
        subject, target, misses = _subject(mutant), mutant.target, self._misses
        odds = 10 if self._broke[target, mutant.how] & kinds else 1
        odds *= 3 if self._broke[target] & kinds else 1
        in_vain = misses["all of", subject]
        doubt = 1 + in_vain / 4 if subject in self._graded else (1 + in_vain) ** 2
        doubt *= (1 + misses[target]) * (1 + misses[target, mutant.how, bool(mutant.one)])
        return odds / doubt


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
        # A change to every row is about whatever any row is about.
        of_rows: defaultdict[str, set[str]] = defaultdict(set)
        for n, mutant in self._left.items():
            of_rows[mutant.target] |= self._words[n]
        self._words |= {n: of_rows[m.target] for n, m in self._left.items() if not m.one}

    def take(self, number: int, unbroken: Sequence[Requirement]) -> list[Mutant]:
        """The best that are left, spread over tools and files."""
        kinds = {r.kind or r.id for r in unbroken}
        wanted = dict.fromkeys((w for r in unbroken for w in _words(r.evidence)), 0.2)
        wanted |= dict.fromkeys((w for r in unbroken for w in _words(r.id)), 0.5)
        scores = {n: self._score(n, kinds, wanted) for n in self._left}
        taken: list[Mutant] = []
        while scores and len(taken) < number:
            best = max(scores, key=scores.__getitem__)
            del scores[best]
            taken.append(chosen := self._left.pop(best))
            for n in scores:
                if self._left[n].target.startswith(_subject(chosen)):
                    scores[n] /= 8 if self._left[n].target == chosen.target else 3
        return taken

    def _score(self, n: int, kinds: set[str], wanted: dict[str, float]) -> float:
        mutant = self._left[n]
        shared = sorted(wanted[w] * self._rarity[w] for w in self._words[n] & wanted.keys())
        promise = (1 + sum(shared[-3:])) * (1 if mutant.one else 3)
        promise *= 3 if mutant.how in _BLUNT else 1
        return promise * self._experience.odds(mutant, kinds) / math.sqrt(self._cost[mutant.start])
