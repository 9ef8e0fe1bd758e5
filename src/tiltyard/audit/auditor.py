"""Takes an environment through every check, one seed at a time."""

import asyncio
from collections.abc import Awaitable, Callable

from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.breaking import Breaking
from tiltyard.audit.canaries import Canaries
from tiltyard.audit.laziness import Laziness
from tiltyard.audit.repeatability import Repeatability
from tiltyard.audit.report import Report
from tiltyard.audit.settings import AuditSettings
from tiltyard.audit.share import code_share
from tiltyard.audit.solutions import Emptiness, Solutions
from tiltyard.core.environment import EnvironmentFactory, check_briefing
from tiltyard.core.grade import Grade

Elsewhere = Callable[[int], Awaitable[dict[str, str] | str]]


async def audit(
    make: EnvironmentFactory,
    settings: AuditSettings | None = None,
    progress: Callable[[str], None] = lambda line: None,
    elsewhere: Elsewhere | None = None,
) -> Report:
    """`elsewhere` gives a seed's `Played.opening` from another process, or why it could not."""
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
        self._grades: list[Grade] = []

    async def run(self) -> Report:
        bench = self._bench
        seeds, other = await self._distinct_seeds()
        for number, seed in enumerate(seeds):
            reference = await self._audit_seed(number, seed, other)
            if other and reference and reference.grade:
                other = reference
            self._progress(
                f"Seed {seed} ({number + 1} of {len(seeds)}): {bench.episodes} episodes so far, "
                f"{self._breaking.mutants} of them mutants; {len(self._breaking.unbroken)} "
                f"requirements unbroken, {len(bench.errors)} errors."
            )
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

    async def _distinct_seeds(self) -> tuple[tuple[int, ...], Played | None]:
        """The seeds to audit, which is one if all are alike, and an episode unlike the first."""
        seeds = self._bench.settings.seeds
        if self._bench.spec.kind == "project":
            return seeds[:1], None
        if not self._solutions.exists:
            return seeds, None
        self._ahead[seeds[0]] = first = await self._solutions.reference(seeds[0])
        for seed in seeds[1:]:
            self._ahead[seed] = played = await self._solutions.reference(seed)
            if not (first.grade and played.grade) or _story(played) != _story(first):
                return seeds, played
        return seeds[:1], None

    async def _audit_seed(self, number: int, seed: int, other: Played | None) -> Played | None:
        reference, empty, lazy, _ = await asyncio.gather(
            self._reference(seed),
            self._emptiness.play(seed),
            self._laziness.play(seed, other),
            self._solutions.others(seed),
        )
        best = reference if reference and reference.grade else empty
        self._grades += [best.grade] if best.grade else []
        self._canaries.look_at(best)
        again = self._repeatability
        if reference:
            again.compare_openings(reference, empty)
        rest = [again.restore(best)]
        if reference:
            rest.append(self._breaking.attack(reference, other, empty, lazy))
        if number < self._bench.settings.thorough:
            # A grader that is unsteady only on poor work would not show on the reference.
            middling = max(lazy, key=lambda played: played.grade.reward if played.grade else -1)
            rest += [again.replay(best, middling), self._canaries.search(best)]
        if number == 0 and self._elsewhere:
            rest.append(self._compare_elsewhere(empty, self._elsewhere))
        await asyncio.gather(*rest)
        return reference

    async def _reference(self, seed: int) -> Played | None:
        if not self._solutions.exists:
            return None
        return self._ahead.pop(seed, None) or await self._solutions.reference(seed)

    async def _compare_elsewhere(self, played: Played, elsewhere: Elsewhere) -> None:
        if played.steps:
            self._repeatability.compare_elsewhere(played, await elsewhere(played.seed))


def _story(played: Played) -> object:
    return played.opening, played.actions, played.seen, played.grade
