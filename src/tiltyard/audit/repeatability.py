"""The same seed gives the same instance, and the same work the same grade."""

import functools
from collections.abc import Awaitable, Callable

from tiltyard.audit.actions import Replay
from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.report import Check, brief, by_seed, count, lines
from tiltyard.core.grade import Grade

# From a seed to its `Played.opening` in another process, or to why there is none.
Elsewhere = Callable[[int], Awaitable[dict[str, str] | str]]


def scores(grade: Grade, judged: bool = True) -> dict[str, tuple[float, float]]:
    return {
        r.id: (r.earned, r.weight) for r in grade.requirements if judged or r.decided_by == "code"
    }


def _difference(first: Grade, second: Grade | None, judged: bool = True) -> str:
    if not isinstance(second, Grade):
        return "there was no grade"
    before, after = scores(first, judged), scores(second, judged)
    evidence = {r.id: r.evidence for r in second.requirements}
    for id in {**before, **after}:
        if before.get(id) != after.get(id):
            was, now = (
                f"{s[id][0]:.3g} of {s[id][1]:.3g}" if id in s else "absent"
                for s in (before, after)
            )
            return f"{id} went from {was} to {now}. {brief(evidence.get(id, ''))}".strip()
    if first.reward != second.reward and before == scores(first):
        return f"the reward went from {first.reward:.3f} to {second.reward:.3f}"
    return ""


class Repeatability:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._faults: list[str] = []
        self._openings = self._restored = self._replayed = 0
        self._elsewhere = ""

    async def reset(self, played: Played, empty: Played) -> None:
        if played is empty:
            empty = await self._bench.drive(played.seed, "reset", keep=(0,))
        if played.steps and empty.steps:
            self._openings += 1
            self._compare(played, empty.opening, "on a second reset")

    async def reset_elsewhere(self, played: Played, elsewhere: Elsewhere) -> None:
        if not played.steps:
            return
        if isinstance(opening := await elsewhere(played.seed), str):
            self._faults.append(f"seed {played.seed}: another process could not reset: {opening}")
        else:
            self._elsewhere = f", and for seed {played.seed} in a process with other hashes"
            self._compare(played, opening, "in another process (is a set's order used?)")

    async def restore(self, played: Played) -> None:
        if played.grade and played.last:
            name = f"{played.name}, restored"
            again = await self._bench.drive(played.seed, name, start=played.last, grade=True)
            self._restored += 1
            if difference := _difference(played.grade, again.grade):
                self._faults.append(f"{played}, graded from its last snapshot: {difference}")

    async def replay(self, played: Played) -> None:
        if played.grade:
            agent = functools.partial(Replay, played.actions)
            again = await self._bench.play(played.seed, f"{played.name}, replayed", agent)
            self._replayed += 1
            # A judge is asked afresh in a new episode, and may think otherwise.
            if difference := _difference(played.grade, again.grade, judged=False):
                self._faults.append(f"{played}, replayed: {difference}")

    def check(self) -> Check:
        faults = [
            f"{p}, a second grade(): "
            + (_difference(p.grade, p.second_grade) or "the evidence or the details changed")
            for p in self._bench.graded_otherwise
            if p.grade
        ] + self._faults
        if faults:
            detail = lines(
                "The same seed and the same work must give the same.", sorted(faults, key=by_seed)
            )
            return Check(name="repeatable", ok=False, detail=detail)
        if not self._replayed:
            detail = "Not checked: no attempt was graded."
            return Check(name="repeatable", ok=None, detail=detail)
        has_snapshots = self._bench.spec.restore != "none"
        detail = lines(
            "The grade was the same from a second grade() of every episode, from "
            f"{count(self._restored, 'restored snapshot')} and from "
            f"{count(self._replayed, 'replay')}. A second reset gave the same start on "
            f"{count(self._openings, 'seed')}{self._elsewhere}.",
            "" if has_snapshots else "It has no snapshots, so files were not compared.",
        )
        return Check(name="repeatable", ok=True, detail=detail)

    def _compare(self, played: Played, opening: dict[str, str], how: str) -> None:
        first = played.opening
        if differing := [
            name for name in {**first, **opening} if first.get(name) != opening.get(name)
        ]:
            self._faults.append(
                f"seed {played.seed}, {how}, this differs: {brief(', '.join(differing))}"
            )
