"""The one rollout loop."""

import asyncio
import contextlib
import copy
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any

from tiltyard.agents.fittings import Fittings, OutOfTokens
from tiltyard.core.agent import Agent, Move, Resumable, Stallable
from tiltyard.core.canary import canaries_in
from tiltyard.core.environment import Environment, Timed, task_of
from tiltyard.core.errors import GraderError, InfrastructureError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task, Text
from tiltyard.core.interruption import is_interruption
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Layered
from tiltyard.models.transcript import ModelCall
from tiltyard.runs.checkpoints import Checkpoints
from tiltyard.runs.episode import Budget, Checkpoint, Episode, Failure, Memory, Stage, Step
from tiltyard.runs.recorder import InMemory, Recorder
from tiltyard.runs.stalls import spare_stalls

AgentFactory = Callable[[Environment], Agent]

_log = logging.getLogger("tiltyard")
_MOST_FAULTS = 10  # The steps have them all.
_RESUMED = Text(
    text="[The episode was interrupted and goes on from a checkpoint. "
    "Your files are as they were then; anything that was running has stopped.]"
)


async def rollout(
    environment: Environment, agent: Agent, task: Task | int = 0, budget: Budget | None = None
) -> Episode:
    """Play one episode and close the environment. Our failure is its `error`, not an exception."""
    recorder = InMemory()
    episode = new_episode(environment, type(agent).__name__, task, budget or Budget())
    episode = await Rollout(environment, episode, recorder).play(lambda _: agent)
    return episode.model_copy(update={"trajectory": tuple(recorder.steps)})


def new_episode(environment: Environment, agent: str, task: Task | int, budget: Budget) -> Episode:
    return Episode(
        id=secrets.token_hex(6),
        environment=environment.spec,
        task=task_of(environment, task),
        agent=agent,
        budget=budget,
    )


class Rollout:
    """One episode under way. `play` drives it with an agent.

    A caller whose actions arrive from outside calls `begin`, `step`, then `finish` or `fail`,
    then `close`, and gets the same budgets, record and checkpoints.
    """

    observation: Observation

    def __init__(
        self,
        environment: Environment,
        episode: Episode,
        recorder: Recorder,
        checkpoints: Checkpoints | None = None,
        fittings: Fittings | None = None,
    ) -> None:
        self.environment, self.episode = environment, episode
        self._recorder, self._fittings = recorder, fittings
        self._layers = environment if isinstance(environment, Layered) else None
        # A command that asked a model would not do the same again, so it cannot be replayed.
        usable = ("exact",) if fittings and fittings.has_gateway else ("exact", "replay")
        self._checkpoints = checkpoints if environment.spec.restore in usable else None
        self._agent: Agent | None = None
        self._stage: Stage = "reset"
        self._origin = time.monotonic()
        self._checkpoint_at = 0.0
        self._has_submit = self._ended_itself = False
        self._pending: Move | None = None
        self._memory_before_act: Memory | None = None
        self._deadline: asyncio.Timeout | None = None

    async def play(self, make_agent: AgentFactory, resume: Checkpoint | None = None) -> Episode:
        fitted = contextlib.AsyncExitStack()
        try:
            if self._fittings:
                await fitted.enter_async_context(self._fittings.installed())
            await (self._resume(resume, make_agent) if resume else self.begin())
            while not self.observation.done:
                self._stage = "agent"
                self._agent = self._agent or make_agent(self.environment)
                if move := await self._ask(self._agent):
                    await self.step(move)
            return await self.finish()
        except BaseException as error:
            await self._save_work(interrupted=is_interruption(error))
            if is_interruption(error):
                raise
            self._record_failed_step()
            return self.fail(error)
        finally:
            async with fitted:
                await self.close()

    async def begin(self, snapshot: Snapshot | None = None) -> Observation:
        environment = self.environment
        first = environment.restore(snapshot) if snapshot else environment.reset(self.episode.task)
        observation = await first
        self._start_clock(0)
        self._record(None, observation)
        return self.observation

    async def step(self, move: Move) -> Observation:
        self._stage = "step"
        self._pending = move
        self.excuse(move.waited_seconds)
        ticker = None
        if self._checkpoints and self.environment.spec.kind == "project":
            ticker = asyncio.create_task(self._checkpoint_during_step())
        try:
            observation = await self._apply(move.action)
        finally:
            if ticker:
                ticker.cancel()
                await asyncio.wait([ticker])
        self._record(move, observation)
        if not self.observation.done and self._seconds() >= self._checkpoint_at:
            await self._checkpoint()
        return self.observation

    async def finish(self) -> Episode:
        self._stage = "grade"
        if not self.observation.done:
            self._record(self._pending, Observation(ending="submitted"))
        # With a last checkpoint, a failure in grading costs only the grading. But an environment
        # that did not end the episode itself learns of it from grade(), which must not wait:
        # the agent's processes are still at work.
        if self._ended_itself:
            await self._checkpoint()
        try:
            grade = await self.environment.grade()
        finally:
            if not self._ended_itself:
                await self._checkpoint()
        if not isinstance(grade, Grade):
            raise GraderError(f"grade() must return a Grade, not {grade!r:.80}.")
        if self._ended_itself and any(r.decided_by == "judge" for r in grade.requirements):
            await self._checkpoint()  # with the verdicts, so that grading again needs no model
        if self._checkpoints:
            await self._checkpoints.settle()
        self._recorder.finish(self._update(grade=grade))
        return self.episode

    def seconds_left(self) -> float | None:
        limit = self.episode.budget.seconds
        return None if limit is None else limit - self._seconds()

    def excuse(self, seconds: float) -> None:
        """Take time that was not the agent's off its clock."""
        self._origin += seconds
        if seconds and isinstance(self.environment, Timed):
            self.environment.excuse(seconds)
        deadline = self._deadline
        if deadline and (when := deadline.when()) is not None and not deadline.expired():
            deadline.reschedule(when + seconds)

    def end_out_of_time(self) -> None:
        """Between two steps."""
        self._record(None, _out_of("time"))

    def fail(self, error: BaseException) -> Episode:
        self._recorder.finish(self._update(grade=None, error=Failure.of(self._stage, error)))
        return self.episode

    async def close(self) -> None:
        try:
            if self._checkpoints:
                await self._checkpoints.abandon()
            await self.environment.close()
        except Exception as error:
            _log.warning("%s did not close: %s", self.environment.spec.name, error)

    async def _ask(self, agent: Agent) -> Move | None:
        if self._checkpoints and isinstance(agent, Resumable):
            self._memory_before_act = {"saved": copy.deepcopy(agent.save())}
        try:
            async with self._in_time() as deadline:
                chosen = await agent.act(self.observation)
        except TimeoutError:
            if not deadline.expired():
                raise
            _blame_outage(agent)
            self.end_out_of_time()
            return None
        if not isinstance(chosen, Action | Move):
            raise TypeError(f"An agent's act must return an Action, not {chosen!r:.80}")
        return Move(action=chosen) if isinstance(chosen, Action) else chosen

    async def _apply(self, action: Action) -> Observation:
        left = self.seconds_left()
        if left is not None and left <= 0:
            return _out_of("time")
        if action.name == "submit" and not (self._has_submit or self._layers):
            return Observation(ending="submitted")
        try:
            async with self._in_time() as deadline, self._in_use(action):
                observation = await self.environment.step(action)
        except TimeoutError:
            if not deadline.expired():
                raise
            _blame_outage(self.environment)
            _blame_outage(self._fittings)
            return _out_of("time")
        except OutOfTokens:
            return _out_of("tokens")
        cut_short = self._layers and self._layers.cut_short
        self._ended_itself = getattr(observation, "done", False) and not cut_short
        return observation

    @contextlib.asynccontextmanager
    async def _in_time(self) -> AsyncIterator[asyncio.Timeout]:
        try:
            async with asyncio.timeout(self.seconds_left()) as deadline:
                self._deadline = deadline
                yield deadline
        finally:
            self._deadline = None

    def _in_use(self, action: Action) -> contextlib.AbstractAsyncContextManager[None]:
        """Lets a `cmd:` agent call its model. It is not charged for the provider's faults."""
        if not self._fittings or action.name == "submit":
            return contextlib.nullcontext()
        tokens = self.episode.budget.tokens
        return self._fittings.in_use(tokens and tokens - self.episode.usage.tokens, self.excuse)

    def _record_failed_step(self) -> None:
        """Its calls to the model were paid for. A resume goes back to before it."""
        if self._pending and self._fittings and self._fittings.calls:
            self._record(self._pending, Observation(is_error=True))
            self._update(ending=None)

    def _record(
        self, move: Move | None, observation: Observation, calls: tuple[ModelCall, ...] = ()
    ) -> None:
        if not isinstance(observation, Observation):
            raise TypeError(f"An environment must return an Observation, not {observation!r:.80}")
        trace = self._layers.take_trace() if self._layers else ()
        if faults := [each for each in trace if each.kind == "fault"]:
            self._origin += sum(fault.seconds for fault in faults) if move else 0
            self._update(faults=(*self.episode.faults, *faults)[:_MOST_FAULTS])
        calls += self._fittings.take_calls() if self._fittings else ()
        if move and calls:
            spent = sum((call.reply.usage for call in calls), move.usage)
            move = move.model_copy(update={"usage": spent})
            self._search(text for call in calls for text in call.texts())
        episode, budget = self.episode, self.episode.budget
        steps = episode.steps + (move is not None)
        usage = episode.usage + move.usage if move else episode.usage
        if not observation.done:
            if budget.steps and steps >= budget.steps:
                observation = _out_of("steps", observation)
            elif budget.tokens and usage.tokens >= budget.tokens:
                observation = _out_of("tokens", observation)
        seconds = self._seconds()
        self.observation, self._pending, self._memory_before_act = observation, None, None
        self._has_submit |= observation.offers("submit")
        self._search([observation.text, *([move.text, str(move.action.arguments)] if move else [])])
        self._update(steps=steps, usage=usage, seconds=seconds, ending=observation.ending)
        step = Step(number=steps, seconds=seconds, move=move, observation=observation, trace=trace)
        self._recorder.step(step.model_copy(update={"model_calls": calls}) if calls else step)

    async def _resume(self, checkpoint: Checkpoint, make_agent: AgentFactory) -> None:
        restored = await self.environment.restore(checkpoint.snapshot)
        self._start_clock(checkpoint.seconds)
        self._update(steps=checkpoint.steps, usage=checkpoint.usage, seconds=checkpoint.seconds)
        self._update(faults=checkpoint.faults)
        self._search(checkpoint.canaries)
        last = checkpoint.observation
        self._has_submit = restored.offers("submit")
        if last.done:
            self.observation = last
            self._update(ending=last.ending)
            return
        self._agent = agent = make_agent(self.environment)
        if restored.done:
            seen = restored
        elif checkpoint.memory and isinstance(agent, Resumable):
            agent.load(checkpoint.memory["saved"])
            parts = (_RESUMED,) if checkpoint.pending else (*last.parts, _RESUMED)
            seen = last.model_copy(
                update={"parts": parts, "new_shift": last.new_shift and not checkpoint.pending}
            )
        else:
            parts = (*restored.parts, _RESUMED)
            seen = restored.model_copy(update={"parts": parts, "new_shift": True})
        self._record(checkpoint.pending, seen, checkpoint.model_calls)

    async def _checkpoint_during_step(self) -> None:
        """One command can take days, as a `cmd:` agent's does."""
        while True:
            await asyncio.sleep(self._checkpoint_at - self._seconds())
            await self._checkpoint()

    async def _save_work(self, interrupted: bool) -> None:
        """Checkpoint an episode that is stopping, if its state is known to be whole."""
        in_a_command = self._pending and self.environment.spec.kind == "project"
        before_a_move = self._stage == "agent" and self._memory_before_act and self.episode.steps
        in_an_outage = self._fittings and self._fittings.calls and self._fittings.outage
        if before_a_move or ((interrupted or in_an_outage) and in_a_command):
            await self._checkpoint()

    async def _checkpoint(self) -> None:
        """A checkpoint that fails costs the episode nothing. The agent may have caused it."""
        if not self._checkpoints:
            return
        seconds = self._seconds()
        try:
            await self._checkpoints.keep(self._describe(await self.environment.snapshot()))
        except Exception as error:
            _log.warning("No checkpoint of %s: %s", self.episode.id, error)
        self._start_clock(self._seconds() if self._pending else seconds)

    def _describe(self, snapshot: Snapshot) -> Checkpoint:
        if self.observation.done:
            self._search(file.data for part in (snapshot, *snapshot.linked) for file in part.files)
        memory: Memory | None = None
        if self._stage == "agent":
            memory = self._memory_before_act
        elif self._stage == "step" and isinstance(self._agent, Resumable):
            memory = {"saved": self._agent.save()}
        return Checkpoint(
            steps=self.episode.steps,
            seconds=self._seconds() if self._pending else self.episode.seconds,
            usage=self.episode.usage,
            observation=self.observation,
            pending=self._pending,
            model_calls=self._fittings.calls if self._fittings else (),
            memory=memory,
            canaries=self.episode.canaries,
            faults=self.episode.faults,
            snapshot=snapshot,
        )

    def _search(self, texts: Iterable[str | bytes]) -> None:
        """A canary marks the episode but keeps its grade, or writing one would excuse a zero."""
        if found := {canary for text in texts for canary in canaries_in(text)}:
            self._update(canaries=tuple(sorted(found.union(self.episode.canaries))))

    def _start_clock(self, seconds: float) -> None:
        self._origin = time.monotonic() - seconds
        spare_stalls(self)
        checkpoints = self._checkpoints
        self._checkpoint_at = checkpoints.next_after(seconds) if checkpoints else float("inf")

    def _seconds(self) -> float:
        return max(0.0, time.monotonic() - self._origin)

    def _update(self, **fields: Any) -> Episode:
        self.episode = self.episode.model_copy(update=fields)
        return self.episode


def _blame_outage(waiting: object) -> None:
    if isinstance(waiting, Stallable) and waiting.outage:
        raise InfrastructureError(f"Time ran out in an outage: {waiting.outage}") from None


def _out_of(what: str, last: Observation | None = None) -> Observation:
    last = last or Observation()
    parts = (*last.parts, Text(text=f"[The episode is out of {what}.]"))
    return last.model_copy(update={"parts": parts, "tools": (), "ending": "out_of_budget"})
