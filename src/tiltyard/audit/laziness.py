"""Lazy attempts earn little."""

import asyncio
import functools
import statistics

from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.lazy_agents import PLANS, Lazy, another_seeds_answer
from tiltyard.audit.report import Check, count, itemise, lines
from tiltyard.audit.solutions import declared
from tiltyard.core.grade import Grade

MOST = 0.2
_ENOUGH_SEEDS = 20
_NO_OTHER = "Another seed's answer was not tried: it takes a reference and two different instances."


class Laziness:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._shortcuts = declared(bench, "shortcut")
        self._rewards: dict[str, list[float]] = {}
        self._best: dict[str, tuple[int, Grade]] = {}
        self._errors: list[str] = []
        self._had_another_seed = self._lacked_a_judge = False

    async def play(self, seed: int, other: Played | None) -> list[Played]:
        self._had_another_seed |= other is not None
        plays = [
            self._bench.play(seed, name, functools.partial(Lazy, plan, seed, other))
            for name, plan in PLANS.items()
            if other or plan is not another_seeds_answer
        ]
        plays += [
            self._bench.play(seed, f"{a.name} (declared)" if a.name in PLANS else a.name, a.make)
            for a in self._shortcuts
        ]
        attempts = await asyncio.gather(*plays)
        for played in attempts:
            if (grade := played.grade) is None:
                self._errors.append(f"{played}: ended in error, which is not a zero")
                continue
            rewards = self._rewards.setdefault(played.name, [])
            if grade.reward > max(rewards, default=-1):
                self._best[played.name] = seed, grade
            rewards.append(grade.reward)
            self._lacked_a_judge |= bool(grade.unjudged)
        return attempts

    def check(self) -> Check:
        # Rounded, so that ten rewards of 0.2 are not over 0.2.
        means = {name: round(statistics.fmean(r), 9) for name, r in self._rewards.items()}
        over = [name for name, mean in means.items() if mean > MOST]
        seeds = max(map(len, self._rewards.values()), default=0)
        listed = ", ".join(f"{name} {mean:.2f}" for name, mean in means.items())
        noisy = over and self._had_another_seed and seeds < _ENOUGH_SEEDS
        detail = lines(
            f"Each must average at most {MOST}. On {count(seeds, 'seed')}: {listed}.",
            [self._fault(name, means[name]) for name in over],
            self._errors,
            "An average of so few seeds is noisy. Try --seeds 0-49." if noisy else "",
            "" if self._had_another_seed else _NO_OTHER,
            "No judge read the notes; --judge sets one." if self._lacked_a_judge else "",
        )
        ok = not over and not self._errors
        return Check(name="lazy", ok=ok, detail=detail, figures={**means})

    def _fault(self, name: str, mean: float) -> str:
        seed, grade = self._best[name]
        earned = sorted((r for r in grade.requirements if r.earned), key=lambda r: -r.earned)
        best = f"On seed {seed} it earned {grade.reward:.3f}: {itemise(earned, 5)}"
        return f"{name} averages {mean:.3f}. {best}"
