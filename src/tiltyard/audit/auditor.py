"""Takes an environment through every check, one seed at a time."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.breaking import Breaking
from tiltyard.audit.canaries import Canaries
from tiltyard.audit.laziness import Laziness
from tiltyard.audit.repeatability import Elsewhere, Repeatability
from tiltyard.audit.report import Report
from tiltyard.audit.settings import AuditSettings
from tiltyard.audit.share import code_share
from tiltyard.audit.solutions import Emptiness, Solutions
from tiltyard.core.environment import EnvironmentFactory, check_briefing
from tiltyard.core.grade import Grade


class _Seed(NamedTuple):
    """`other` is the reference's episode on a different instance."""

    reference: Played | None
    other: Played | None
    empty: Played
    lazy: list[Played]


async def audit(
    make: EnvironmentFactory,
    settings: AuditSettings | None = None,
    progress: Callable[[str], None] = lambda line: None,
    elsewhere: Elsewhere | None = None,
) -> Report:
    """`progress` is told a line for each seed."""
    return await _Auditor(Bench(make, settings or AuditSettings()), progress, elsewhere).run()


class _Auditor:
    def __init__(
        self, bench: Bench, progress: Callable[[str], None], elsewhere: Elsewhere | None
    ) -> None:
        check_briefing(bench.spec, bench.settings.briefing)
        self._bench, self._progress, self._elsewhere = bench, progress, elsewhere
        self._solutions, self._emptiness = Solutions(bench), Emptiness(bench)
        self._laziness, self._breaking = Laziness(bench), Breaking(bench)
        self._repeatability, self._canaries = Repeatability(bench), Canaries(bench)
        self._ahead: dict[int, Played] = {}
        self._recent: list[Played] = []
        self._grades: list[Grade] = []

    async def run(self) -> Report:
        bench = self._bench
        seeds = await self._distinct_seeds()
        # One seed ahead keeps the cores busy, and the environment's caches warm.
        coming = asyncio.ensure_future(self._play(seeds[0]))
        try:
            for number, seed in enumerate(seeds):
                played = await coming
                if number + 1 < len(seeds):
                    coming = asyncio.ensure_future(self._play(seeds[number + 1]))
                await self._examine(number, played)
                self._progress(
                    f"Seed {seed} ({number + 1} of {len(seeds)}). Episodes: {bench.episodes}, "
                    f"mutants: {self._breaking.mutants}, errors: {len(bench.errors)}, "
                    f"requirements not yet broken: {len(self._breaking.unbroken)}."
                )
        finally:
            coming.cancel()
        await self._solutions.oracle(seeds[0])
        parts = (self._solutions, self._emptiness, self._laziness, self._breaking)
        checks = [part.check() for part in (*parts, self._repeatability, self._canaries)]
        checks += [code_share(self._grades), bench.check()]
        return Report(
            ok=all(check.ok is not False for check in checks),
            environment=bench.spec,
            seeds=seeds,
            episodes=bench.episodes,
            checks=tuple(checks),
        )

    async def _distinct_seeds(self) -> tuple[int, ...]:
        """One seed, if all are alike. On the way it finds an answer to try on the first."""
        seeds = self._bench.settings.seeds
        if self._bench.spec.kind == "project":
            return seeds[:1]
        if not self._solutions.exists:
            return seeds
        self._ahead[seeds[0]] = first = await self._solutions.reference(seeds[0])
        for seed in seeds[1:]:
            self._ahead[seed] = played = await self._solutions.reference(seed)
            if not _alike(played, first):
                self._recent = [played] if played.grade else []
                return seeds
        return seeds[:1]

    async def _play(self, seed: int) -> _Seed:
        async def in_turn() -> tuple[Played | None, Played | None, list[Played]]:
            reference = other = None
            if self._solutions.exists:
                reference = self._ahead.pop(seed, None) or await self._solutions.reference(seed)
                other = next((p for p in self._recent if not _alike(p, reference)), None)
                if reference.grade:
                    self._recent = [reference, other] if other else [reference]
            return reference, other, await self._laziness.play(seed, other)

        rest = self._emptiness.play(seed), self._solutions.others(seed)
        (reference, other, lazy), empty, _ = await asyncio.gather(in_turn(), *rest)
        return _Seed(reference, other, empty, lazy)

    async def _examine(self, number: int, seed: _Seed) -> None:
        reference, other, empty, lazy = seed
        best = reference if reference and reference.grade else empty
        self._grades += [best.grade] if best.grade else []
        self._canaries.look_at(best)
        again = self._repeatability
        work = [again.restore(best), again.reset(best, empty)]
        if reference:
            work.append(self._breaking.attack(reference, other, empty, lazy))
        if number < self._bench.settings.thorough:
            # A grader that is unsteady only on poor work would not show on the reference.
            poor = max(lazy, key=lambda p: (p.grade.reward if p.grade else -1, len(p.actions)))
            work += [again.replay(best), again.replay(poor), self._canaries.search(best)]
        if number == 0 and self._elsewhere:
            work.append(again.reset_elsewhere(empty, self._elsewhere))
        await asyncio.gather(*work)


def _alike(one: Played, other: Played) -> bool:
    """Whether two episodes of the reference show no difference between their instances."""
    stories = [(p.opening, p.actions, p.seen, p.grade) for p in (one, other)]
    return one.grade is not None and stories[0] == stories[1]
