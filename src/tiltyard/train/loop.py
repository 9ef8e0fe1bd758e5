"""A training: evaluate, warm up, take steps of GRPO with the rigger between rounds, evaluate."""

import asyncio
import contextlib
import itertools
import statistics
import time
from collections.abc import Sequence
from typing import Any

import transformers

from tiltyard.agents.choice import ChosenAgent
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.layer_files import load_layers
from tiltyard.layers.layer import Layer
from tiltyard.rigger.arena import Draw, Policy
from tiltyard.rigger.folder import RigFolder
from tiltyard.rigger.loop import rig
from tiltyard.runs.executors import AgentsHere
from tiltyard.runs.rollout import AgentFactory
from tiltyard.runs.runner import Runner, alone
from tiltyard.runs.statistics import mean_interval
from tiltyard.runs.store import WritableStore
from tiltyard.train.folder import TrainingFolder, replace_folder
from tiltyard.train.groups import Groups, Played
from tiltyard.train.grpo import EpisodeTrainer, grpo_config
from tiltyard.train.guide import Guide
from tiltyard.train.learner import Learner
from tiltyard.train.plan import Onlooker, Plan
from tiltyard.train.records import Evaluation, Point, Stage, Training, spell_when
from tiltyard.train.warm_start import warm_start

_MOST_LOST_STEPS = 3


def train(
    plan: Plan,
    files: TrainingFolder,
    record: Training,
    onlooker: Onlooker,
    loop: asyncio.Runner | None = None,
) -> Training:
    """Leaves the weights in `files.model`. `loop` is the one in which a cluster was joined."""
    learner = Learner(plan.settings, files.warm if files.warm.exists() else None)
    grpo_config(learner, files.checkpoints)  # A wrong key is refused before any work.
    with (
        WritableStore(files.path) as store,
        alone(files.path, "train", f"training in {files.path}"),
        contextlib.nullcontext(loop) if loop else asyncio.Runner() as runner,
    ):
        return _Course(plan, files, record, learner, store, runner, onlooker).run()


class _Course(transformers.TrainerCallback):
    def __init__(
        self,
        plan: Plan,
        files: TrainingFolder,
        record: Training,
        learner: Learner,
        store: WritableStore,
        loop: asyncio.Runner,
        onlooker: Onlooker,
    ) -> None:
        self._plan, self._settings, self._files, self._record = plan, plan.settings, files, record
        self._learner, self._store, self._loop, self._onlooker = learner, store, loop, onlooker
        self._played: Sequence[Played] = ()
        self._began, self._round, self._joined = 0.0, 0, 0
        self._make = plan.source.factory()

    def run(self) -> Training:
        settings, files, learner = self._settings, self._files, self._learner
        done, checkpoint = files.last_checkpoint()
        if done > settings.steps:
            raise UsageError(f"{files.path} has had {done} steps already. Ask for no fewer.")
        if checkpoint is None and self._record.curve and files.model.exists():
            raise UsageError(
                f"{files.checkpoints} is gone. To train on, give {files.model} as --model, "
                "with another --out."
            )
        kept = tuple(each for each in self._record.evaluations if each.step <= done)
        self._update(curve=self._record.curve[:done], evaluations=kept)
        self._evaluate("before", 0)
        if settings.warm_start:
            if not files.warm.exists():
                self._warm_up()
            self._evaluate("warm_start", 0)
        if settings.steps:
            learner.adapt()
            seeds = self._plan.seeds_of_steps()
            trainer = EpisodeTrainer(learner, seeds, self._play, files.checkpoints)
            trainer.add_callback(self)
            if done < settings.steps:
                trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
            else:
                trainer._load_from_checkpoint(str(checkpoint))
            self._evaluate("grpo", settings.steps)
        if settings.steps or settings.warm_start:
            replace_folder(files.model, learner.save)
        return self._record

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._learner.sampler.forget()
        step, settings = state.global_step, self._settings
        point = _point(step, self._round, self._played, settings.group, self._began)
        point = point.model_copy(update={"guided": self._joined})
        self._update(curve=(*self._record.curve, point))
        self._onlooker.stepped(point)
        if settings.evaluate_every and step % settings.evaluate_every == 0:
            self._evaluate("grpo", step)
        # A round that is resumed must rig against the weights that it began with.
        control.should_save |= settings.round_of(step) != self._round

    def _play(self, done: int, seeds: Sequence[int]) -> Sequence[Played]:
        settings, learner = self._settings, self._learner
        if (number := settings.round_of(done)) != self._round:
            self._round, self._make = number, self._plan.source.factory(self._curriculum(number))
        self._began = time.monotonic()
        groups = Groups(self._make, lambda key: learner.agent(settings.temperature, key), settings)
        for _ in range(_MOST_LOST_STEPS):
            self._played = self._loop.run(groups.play(done, seeds))
            learner.sampler.forget()
            if any(each.reward is not None for each in self._played):
                return self._guided() if settings.guide else self._played
        first = self._played[0].episode
        cause = first.error.message if first.error else first.faults[0].detail
        raise InfrastructureError(f"No episode of step {done + 1} got a reward. The first: {cause}")

    def _guided(self) -> Sequence[Played]:
        joined = self._loop.run(self._guide().join(self._played))
        self._joined = sum(a is not b for a, b in zip(joined, self._played, strict=True))
        return joined

    def _guide(self) -> Guide:
        learner = self._learner
        return Guide(self._make, learner.dialect, self._settings, learner.context_tokens)

    def _curriculum(self, number: int) -> Sequence[Layer]:
        """The rigger's first round comes before our second."""
        if number == 1:
            return ()
        files = RigFolder(self._files.rig)
        if (earlier := files.read()) and earlier.stopped:  # That round's weights are gone.
            self._update(rigger_rollouts=earlier.spent.rollouts)
            return load_layers(files.curriculum)
        plan, learner, temperature = self._plan, self._learner, self._settings.temperature

        def for_draw(draw: Draw) -> AgentFactory:
            return AgentsHere(lambda: learner.agent(temperature, ("rig", number, *draw)))

        name = f"{plan.name} after round {number - 1}"
        policy = Policy(name, ChosenAgent(for_draw(Draw(0)), {}), for_draw)
        settings = plan.rigging.model_copy(update={"rounds": number - 1})
        rigged = self._loop.run(
            rig(
                plan.source,
                [policy],
                files.path,
                settings,
                designer=plan.designer,
                resume=True,
                tell=self._onlooker.tell,
            )
        )
        if rigged.stopped:
            self._onlooker.tell(f"{rigged.stopped} The curriculum stays as it is from here on.")
        self._update(rigger_rollouts=rigged.spent.rollouts)
        return load_layers(files.curriculum)

    def _warm_up(self) -> None:
        learner, files, numbers = self._learner, self._files, itertools.count(1)
        episodes = self._loop.run(self._guide().examples(self._plan.seeds_to_warm_up()))
        learner.adapt()
        warm_start(
            learner,
            episodes,
            files.checkpoints,
            lambda loss: self._onlooker.warmed(next(numbers), loss),
        )
        replace_folder(files.warm, learner.save)
        learner.model.config.name_or_path = str(files.warm)  # where TRL loads its KL reference from

    def _evaluate(self, stage: Stage, step: int) -> None:
        plan, settings, learner = self._plan, self._settings, self._learner
        known = {(each.stage, each.step): each for each in self._record.evaluations}
        has_its_weights = stage != "before" or not self._files.warm.exists()
        if (earlier := known.get((stage, step))) and not (earlier.errors and has_its_weights):
            return
        when = spell_when(stage, step)
        run = plan.untouched.run(f"{plan.name} {when}", {}, settings.budget, settings.briefing)
        if earlier:  # Only its episodes in error are played again.
            run = run.model_copy(update={"id": earlier.run})
        else:
            self._store.add_run(run)
        runner = Runner(self._store, run, plan.untouched.factory(), checkpoints=False)
        learner.model.eval()
        learner.sampler.forget()
        self._onlooker.evaluating(when)
        greedy = AgentsHere(lambda: learner.agent(0))
        self._loop.run(runner.play_all(greedy, plan.held_out, 1, settings.concurrency))
        episodes = list(runner.episodes(plan.held_out, 1))
        graded = [episode for episode in episodes if episode.grade]
        reward = mean_interval((episode.reward or 0 for episode in graded), bounds=(0, 1))
        if reward is None:
            cause = episodes[0].error and episodes[0].error.message
            raise InfrastructureError(f"No held-out episode got a reward. The first: {cause}")
        evaluation = Evaluation(
            stage=stage,
            step=step,
            run=run.id,
            reward=reward,
            steps=mean_interval(episode.steps for episode in graded),
            errors=len(episodes) - len(graded),
        )
        self._update(evaluations=tuple({**known, (stage, step): evaluation}.values()))
        self._onlooker.evaluated(evaluation)

    def _update(self, **fields: object) -> None:
        self._record = self._record.model_copy(update=fields)
        self._record.write(self._files.path)


def _point(step: int, round: int, played: Sequence[Played], group: int, began: float) -> Point:
    counted = [each for each in played if each.reward is not None]
    groups = [played[at : at + group] for at in range(0, len(played), group)]
    flat = [len({each.reward for each in members} - {None}) < 2 for members in groups]
    return Point(
        step=step,
        round=round,
        reward=statistics.fmean(each.reward or 0 for each in counted),
        mean_steps=statistics.fmean(each.episode.steps for each in counted),
        episodes=len(played),
        left_out=len(played) - len(counted),
        flat_groups=statistics.fmean(flat),
        seconds=time.monotonic() - began,
    )
