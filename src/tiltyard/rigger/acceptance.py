"""Decides, by code alone, whether a design is kept, and whether a kept one still teaches.

The checks that cost no rollout come first.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Never

from tiltyard.core.errors import UsageError
from tiltyard.rigger import unearned
from tiltyard.rigger.arena import Arena, together
from tiltyard.rigger.pairs import Pair, Seeds, figures_of, play_pairs
from tiltyard.rigger.records import Attempt, Design, Review, Verdict
from tiltyard.rigger.sequential import Outcome, SequentialTest
from tiltyard.rigger.witness import Testimony, testify
from tiltyard.runs.episode import Episode

_SCRIPTED_SEEDS = 3
_LEAST_WITNESSED = 3
_MOST_ERRORS = 3
_REASONS: dict[Outcome, str] = {
    "too easy": "The reward is above the band.",
    "too hard": "The reward is below the band.",
    "no effect": "The layers do not make the task {direction}.",
    "not exercised": "The weakness does not come up under the layers.",
}


class _DroppedError(Exception):
    def __init__(self, reason: str, episodes: Iterable[Episode] = ()) -> None:
        self.reason, self.episodes = reason, tuple(episode.id for episode in episodes)[:4]


class _Trial:
    def __init__(self, arena: Arena, seeds: Seeds, weakness: str, design: Design) -> None:
        self._arena, self._seeds, self._weakness, self._design = arena, seeds, weakness, design
        settings = arena.settings
        self._test = SequentialTest(settings.band, design.direction, settings.error_rate)
        self._witnesses: dict[int, str] = {}
        self.pairs: list[Pair] = []
        self.checks: list[str] = []

    async def run(self) -> None:
        arena, layers = self._arena, self._design.layers
        if not layers:
            raise _DroppedError(self._design.unusable or "There is no layer in it.")
        try:
            arena.check(layers)
        except UsageError as error:
            raise _DroppedError(str(error)) from None
        seeds = list(dict.fromkeys(draw.seed for draw in self._seeds.peek(_SCRIPTED_SEEDS)))
        for seed in seeds:
            self._hear(seed, await testify(arena, layers, seed))
        best = self._no_free_work(await unearned.lazy_attempts(arena, layers, seeds))
        if (outcome := await self.sequential(with_witnesses=True)) != "confirmed":
            self.drop(outcome)
        layered = [pair.layered for pair in self.pairs if pair.sample]
        # Layers may act on some tasks only, so those on which the agent gained most are tried too.
        by_gain = sorted(self.pairs, key=lambda pair: -_gain(pair))[:_SCRIPTED_SEEDS]
        if helped := [pair.layered for pair in by_gain if _gain(pair) > 0]:
            seeds = list(dict.fromkeys(episode.task.seed for episode in helped))
            best = max(best, self._no_free_work(await unearned.lazy_attempts(arena, layers, seeds)))
        parrot = await unearned.parroting(arena, layers, helped or layered[:_SCRIPTED_SEEDS])
        best = max(best, self._no_free_work(parrot))
        self._no_free_work(await unearned.substituted_work(arena, layered))
        if len(self._witnesses) < min(_LEAST_WITNESSED, len({e.task.seed for e in layered})):
            raise _DroppedError("Nothing earned full reward, so the task may not be solvable.")
        who = ", ".join(f"{name} on {n}" for name, n in Counter(self._witnesses.values()).items())
        self.checks += [
            f"A witness earned full reward on {len(self._witnesses)} seeds: {who}.",
            f"Empty and lazy attempts averaged at most {best:.2f}.",
        ]
        if self._design.direction == "easier" and self._design.reply:
            self.checks.append("Read the rule: code cannot see an answer given away in words.")
        if (tasks := len({e.task.seed for e in layered})) < len(layered):
            self.checks.append(f"Seeds were used again, so the test speaks for these {tasks} only.")

    async def sequential(self, with_witnesses: bool) -> Outcome | None:
        arena, settings, layers = self._arena, self._arena.settings, self._design.layers
        while (left := settings.most_trials - len(self.pairs)) > 0:
            draws = self._seeds.peek(min(left, settings.concurrency))
            pairs = await play_pairs(arena, self._weakness, self._design, draws)
            heard = await together(
                testify(arena, layers, p.plain.task.seed, [p.layered], [p.plain])
                for p in (pairs if with_witnesses else ())
            )
            # In order, and only as far as the test goes, so that concurrency changes no verdict.
            for number, pair in enumerate(pairs):
                self._seeds.take(1)
                self.pairs.append(pair)
                self._no_faults([pair.layered])
                if heard:
                    self._hear(pair.plain.task.seed, heard[number])
                if pair.sample is None:
                    self._few_errors(pair)
                elif outcome := self._test.add(pair.sample):
                    return outcome
        return None

    def drop(self, outcome: Outcome | None) -> Never:
        if outcome:
            reason = _REASONS[outcome].format(direction=self._design.direction)
        else:
            claims = self._test.unproven or ["that the mean has moved into the band"]
            reason = f"{len(self.pairs)} seeds did not show {', nor '.join(claims)}."
        by_reward = sorted((p.layered for p in self.pairs), key=lambda e: e.reward or 0)
        raise _DroppedError(reason, [*by_reward[:1], *by_reward[1:][-1:]])

    def _hear(self, seed: int, testimony: Testimony) -> None:
        self._no_faults(testimony.episodes)
        if testimony.doubt:
            reason = f"No witness earns full reward. {testimony.doubt}"
            raise _DroppedError(reason, testimony.episodes[::-1])
        if testimony.witness:
            self._witnesses[seed] = testimony.witness

    def _no_free_work(self, finding: unearned.Finding) -> float:
        self._no_faults(finding.episodes)
        if finding.fault:
            reason = f"The layers do the agent's work: {finding.fault}."
            raise _DroppedError(reason, finding.episodes[:1])
        return finding.best

    def _no_faults(self, episodes: Sequence[Episode]) -> None:
        for episode in episodes:
            for fault in episode.faults:
                raise _DroppedError(f"The rule crashed or hung.\n{fault.detail}", [episode])

    def _few_errors(self, pair: Pair) -> None:
        errors = sum(each.sample is None for each in self.pairs)
        if errors >= max(_MOST_ERRORS, len(self.pairs) / 5):
            episode = pair.layered if pair.layered.error else pair.plain
            cause = episode.error and episode.error.message
            reason = f"{errors} of {len(self.pairs)} seeds ended in error. The last: {cause:.300}"
            raise _DroppedError(reason, [episode])


def _gain(pair: Pair) -> float:
    return pair.sample.layered - pair.sample.plain if pair.sample else 0


async def judge(arena: Arena, seeds: Seeds, weakness: str, design: Design) -> Verdict:
    trial, (low, high) = _Trial(arena, seeds, weakness, design), arena.settings.band
    try:
        await trial.run()
    except _DroppedError as dropped:
        if not trial.pairs:
            seeds.take(_SCRIPTED_SEEDS)  # The designer is shown these episodes.
        figures = figures_of(weakness, trial.pairs)
        return Verdict(
            kept=False, reason=dropped.reason, figures=figures, episodes=dropped.episodes
        )
    return Verdict(
        kept=True,
        reason=f"The task is {design.direction}, the weakness is exercised, and the reward is "
        f"between {low:g} and {high:g}, at an error rate of {arena.settings.error_rate:g}.",
        checks=tuple(trial.checks),
        figures=figures_of(weakness, trial.pairs),
        episodes=tuple(p.layered.id for p in trial.pairs if p.sample and p.sample.exercised)[:3],
    )


async def review(arena: Arena, seeds: Seeds, kept: Attempt) -> Review:
    """A layer is retired on evidence against it, and not for want of evidence."""
    trial = _Trial(arena, seeds, kept.weakness, kept.design)
    retired, reason = False, "It still teaches."
    try:
        if (outcome := await trial.sequential(with_witnesses=False)) != "confirmed":
            retired = outcome is not None
            trial.drop(outcome)
    except _DroppedError as dropped:
        retired = retired or any(pair.layered.faults for pair in trial.pairs)
        reason = dropped.reason
    figures = figures_of(kept.weakness, trial.pairs)
    return Review(id=kept.id, retired=retired, reason=reason, figures=figures)
