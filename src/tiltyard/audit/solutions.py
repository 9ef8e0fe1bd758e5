"""Solutions earn 1, and doing nothing earns 0."""

import asyncio
import functools
import math
from collections.abc import Sequence

from tiltyard.agents.choice import EmptyAgent
from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.report import Check, brief, by_seed, count, itemise, lines
from tiltyard.core.agent import Agent
from tiltyard.core.environment import (
    Attempt,
    Environment,
    EnvironmentFactory,
    HasAttempts,
    HasOracle,
    HasReference,
)

_APART = (
    "A solution is taken from another instance of the environment than the one that it plays, "
    "so it can use only what it observes."
)


def declared(bench: Bench, role: str) -> list[Attempt]:
    """They come from an environment that is never reset, so there is nothing to peek at."""
    return [
        attempt._replace(make=functools.partial(_agent_of, bench.make, number))
        for number, attempt in enumerate(_attempts(bench.make))
        if attempt.role == role
    ]


def _attempts(make: EnvironmentFactory) -> Sequence[Attempt]:
    bystander = make()
    return bystander.attempts() if isinstance(bystander, HasAttempts) else ()


def _agent_of(make: EnvironmentFactory, number: int) -> Agent:
    """Looked up where it plays, since an environment's own code cannot be pickled."""
    return _attempts(make)[number].make()


def _oracle_of(make: EnvironmentFactory) -> Environment:
    bystander = make()
    assert isinstance(bystander, HasOracle)
    make_oracle = bystander.oracle()
    assert make_oracle
    return make_oracle()


class Solutions:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.exists = bench.spec.reference != "none" and isinstance(bench.make(), HasReference)
        self._others = declared(bench, "solution")
        self._rewards: list[float] = []
        self._faults: list[str] = []
        self._oracle = ""

    async def reference(self, seed: int) -> Played:
        played = await self._bench.reference(seed, keep=(0, -1))
        self._judge(played, in_full=self._bench.spec.reference == "full")
        self._rewards += [played.grade.reward] if played.grade else []
        return played

    async def others(self, seed: int) -> None:
        plays = (self._bench.play(seed, a.name, a.make) for a in self._others)
        for played in await asyncio.gather(*plays):
            self._judge(played, in_full=True)

    async def oracle(self, seed: int) -> None:
        bench, bystander = self._bench, self._bench.make()
        if not isinstance(bystander, HasOracle) or bystander.oracle() is None:
            return
        if not bench.settings.oracle:
            self._oracle = "Its trusted oracle was not played; --oracle plays it."
            return
        played = await bench.reference(
            seed, "oracle", make=functools.partial(_oracle_of, bench.make)
        )
        if self._judge(played, in_full=True):
            self._oracle = "A trusted oracle, which has means that an agent lacks, earned 1."

    def check(self) -> Check:
        self._faults.sort(key=by_seed)
        if not self.exists:
            detail = "There is no reference, so nothing shows that the reward can be earned."
            return Check(name="reference", ok=False, detail=lines(detail, self._faults))
        rewards, kind = self._rewards, self._bench.spec.reference
        mean = math.fsum(rewards) / len(rewards) if rewards else None
        figures = {"kind": kind, "mean": mean}
        seeds = count(len(rewards), "seed")
        if self._faults:
            apart = "" if self._bench.spec.kind == "driver" else _APART
            detail = lines("A solution fell short.", self._faults, apart)
        elif kind == "partial":
            detail = f"The reference is declared partial. It earned {mean:.3f} on {seeds}."
        else:
            detail = f"The reference earned 1 on {seeds}."
        if self._others and not self._faults:
            detail += f" These earned 1: {', '.join(a.name for a in self._others)}."
        detail = lines(detail, self._oracle)
        return Check(name="reference", ok=not self._faults, detail=detail, figures={**figures})

    def _judge(self, played: Played, in_full: bool) -> bool:
        if (grade := played.grade) is None:
            assert played.error
            self._faults.append(f"{played}: ended in error: {brief(played.error.message)}")
        elif grade.reward < 1 if in_full else grade.reward == 0:
            missed = sorted((r for r in grade.requirements if not r.met), key=lambda r: r.blocked)
            self._faults.append(f"{played}: {grade.reward:.3f}. {itemise(missed)}")
        else:
            return True
        return False


class Emptiness:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._seeds = bench, 0
        self._faults: list[str] = []

    async def play(self, seed: int) -> Played:
        played = await self._bench.play(seed, "empty", EmptyAgent, keep=(0, -1))
        self._seeds += 1
        if played.grade is None:
            self._faults.append(f"{played}: ended in error, which is not a zero")
        elif played.grade.reward:
            earned = itemise(r for r in played.grade.requirements if r.earned)
            self._faults.append(f"{played}: {played.grade.reward:.3f}. {earned}")
        return played

    def check(self) -> Check:
        if self._faults:
            detail = lines("An attempt that does nothing must earn 0.", self._faults)
        else:
            detail = f"Doing nothing earned 0 on {count(self._seeds, 'seed')}."
        return Check(name="empty", ok=not self._faults, detail=detail)
