"""Every requirement can fail."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence

from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.mutants import Mutant, mutants_of
from tiltyard.audit.ranking import Experience, Ranking
from tiltyard.audit.repeatability import scores
from tiltyard.audit.replays import Replays
from tiltyard.audit.report import Check, brief, count, lines
from tiltyard.audit.solutions import declared
from tiltyard.core.grade import Requirement

_WAVE = 4  # Not the concurrency, which must not change what is tried.
_ADVICE = (
    "Mend a check that cannot fail. If it can, declare a mistake that breaks it: one that does "
    "the job, and does this wrong."
)


def _kind(requirement: Requirement) -> str:
    return requirement.kind or requirement.id


def _amounts_to_nothing(mutant: Mutant, played: Played, reference: Played, empty: Played) -> bool:
    """Whether it merely undid the work. A check that only then fails may be no check."""
    refusals = [sum(s.observation.is_error for s in p.steps) for p in (played, reference)]
    if not (played.grade and empty.grade and (mutant.removes or refusals[0] > refusals[1])):
        return False
    return scores(played.grade) == scores(empty.grade)


class Breaking:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._experience = bench, Experience()
        self._mistakes = declared(bench, "mistake")
        self._met: dict[str, tuple[int, Requirement]] = {}
        self._missed: set[str] = set()
        self._unjudged: set[str] = set()
        self._failed_by_empty: set[str] = set()
        self._broken_by: dict[str, str] = {}
        self._kinds_broken: defaultdict[str, set[str]] = defaultdict(set)
        self._tries: Counter[str] = Counter()
        self._unsteady: list[int] = []
        self.mutants = 0

    @property
    def unbroken(self) -> list[str]:
        return [id for id in self._met if id not in self._broken_by]

    async def attack(
        self, reference: Played, other: Played | None, empty: Played, lazy: Sequence[Played]
    ) -> None:
        if (grade := reference.grade) is None:
            return
        met = {r.id: r for r in grade.requirements if r.met}
        self._met = {**{id: (reference.seed, r) for id, r in met.items()}, **self._met}
        self._missed |= {r.id for r in grade.requirements if not r.met}
        self._unjudged |= grade.unjudged.keys()
        by_empty = {r.id for r in empty.failed}
        self._failed_by_empty |= by_empty
        for played in lazy:
            # What doing nothing fails, a lazy attempt may fail merely for not having done it.
            self._credit(played, met.keys() - by_empty)
        await self._make_mistakes(reference.seed, met)
        if self._open(met):
            await self._mutate(reference, other, empty, met)

    def check(self) -> Check:
        unbroken, already = self.unbroken, sorted(self._missed - self._met.keys())
        broken = len(self._met) - len(unbroken)
        detail = lines(
            f"Of the requirements that the reference meets, {broken} of {len(self._met)} "
            f"were made to fail. It took {count(self.mutants, 'mutant')}."
            if self._met
            else "Not checked: no reference met any requirement, so there was nothing to break.",
            f"Nothing broke: {', '.join(unbroken)}." if unbroken else "",
            [self._fault(id) for id in unbroken],
            _ADVICE if unbroken else "",
            f"These the reference itself fails: {', '.join(already)}." if already else "",
            f"Not tried, for want of a judge: {', '.join(sorted(self._unjudged))}."
            if self._unjudged
            else "",
            f"Seeds {self._unsteady} were not mutated: a plain replay changed the grade."
            if self._unsteady
            else "",
        )
        figures = {"unbroken": unbroken, "broken_by": self._broken_by, "mutants": self.mutants}
        ok = not unbroken if self._met else None
        return Check.model_validate(
            {"name": "can-fail", "ok": ok, "detail": detail, "figures": figures}
        )

    async def _make_mistakes(self, seed: int, met: dict[str, Requirement]) -> None:
        """On a later seed, the one that broke the same kinds before goes first, and alone."""
        left = list(self._mistakes)
        while left and (kinds := {_kind(r) for id, r in met.items() if id not in self._broken_by}):
            best = max(left, key=lambda attempt: len(self._kinds_broken[attempt.name] & kinds))
            wave = [best] if self._kinds_broken[best.name] & kinds else left
            left = [attempt for attempt in left if attempt not in wave]
            plays = (self._bench.play(seed, attempt.name, attempt.make) for attempt in wave)
            for played in await asyncio.gather(*plays):
                self._credit(played, set(met))
                self._kinds_broken[played.name] |= set(map(_kind, played.failed))

    async def _mutate(
        self, reference: Played, other: Played | None, empty: Played, met: dict[str, Requirement]
    ) -> None:
        settings, replays = self._bench.settings, Replays(self._bench, reference)
        if not await replays.begin():
            self._unsteady.append(reference.seed)
            return
        ranking = Ranking(mutants_of(reference, other), reference.actions, self._experience)
        # Half is kept for later seeds, since some requirements can fail only on some instances.
        left = settings.mutants if other is None else -(-settings.mutants // 2)
        while (unbroken := self._open(met)) and left:
            room = settings.mutants - min(self._tries[r.id] for r in unbroken)
            if not (wave := ranking.take(min(_WAVE, left, room), unbroken)):
                break
            ids = {r.id for r in unbroken}
            results = await asyncio.gather(*(replays.play(mutant, ids) for mutant in wave))
            for mutant, played in zip(wave, results, strict=True):
                idle = _amounts_to_nothing(mutant, played, reference, empty)
                helped = not idle and self._credit(played, set(met))
                kinds = [] if idle else list(map(_kind, played.failed))
                mattered = played.grade is None or any(
                    r.id in met and not r.met for r in played.grade.requirements
                )
                self._experience.learn(mutant, kinds, mattered, helped)
            self._tries.update(dict.fromkeys(ids, len(wave)))
            self.mutants, left = self.mutants + len(wave), left - len(wave)

    def _open(self, met: dict[str, Requirement]) -> list[Requirement]:
        most = self._bench.settings.mutants
        return [r for id, r in met.items() if id not in self._broken_by and self._tries[id] < most]

    def _credit(self, played: Played, ids: set[str]) -> bool:
        new = [r.id for r in played.failed if r.id in ids and r.id not in self._broken_by]
        self._broken_by |= dict.fromkeys(new, str(played))
        return bool(new)

    def _fault(self, id: str) -> str:
        seed, requirement = self._met[id]
        only = " Only doing nothing fails it." if id in self._failed_by_empty else ""
        tried = f"{id} withstood {count(self._tries[id], 'mutant')}.{only}"
        return f"{tried} On seed {seed} the reference met it: {brief(requirement.evidence) or '-'}"
