"""Our environments as a taskset of verifiers, with the harness and the env that play it."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tiltyard.agents.model import ModelAgent
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.interop.dialogue import without_images
from tiltyard.interop.extras import needs_extra
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.offer import Offer
from tiltyard.models.config import ModelConfig
from tiltyard.models.openai_chat import OpenAIEndpoint
from tiltyard.models.retries import RetryingModel

with needs_extra("verifiers"):
    import verifiers.v1 as vf
    from verifiers.v1.runtimes import ProgramResult, SubprocessConfig

# verifiers finds one class of each kind here.
__all__ = ["TiltyardEnv", "TiltyardHarness", "TiltyardTaskset"]

_episodes: dict[str, HostedEpisode] = {}  # by trace, from its setup to its cleanup


class TasksetConfig(vf.TasksetConfig):
    env: str | None = None
    """A name from `tiltyard list`, a path or a URL."""
    seeds: str | int | list[int] | None = None
    """As in 0-99. By default a benchmark's every task, or 0-99."""
    split: str | None = None
    layers: list[Path] | None = None
    data: Path | None = None
    briefing: str | None = None
    budget: dict[str, float | None] | None = None
    """Of `steps`, `seconds` and `tokens`."""
    out: Path | None = None
    """A Tiltyard store, in which the episodes are recorded too."""
    images: bool | None = None
    judge: str | dict[str, Any] | None = None
    matcher: str | dict[str, Any] | None = None
    voice: str | dict[str, Any] | None = None


class TiltyardData(vf.TaskData):
    """All that a worker needs to play the task."""

    seed: int
    settings: str


class TiltyardTask(vf.Task[TiltyardData]):
    async def setup(self, trace: Any, runtime: Any) -> None:
        agent = trace.agent.config
        if not isinstance(agent.harness, HarnessConfig):
            raise UsageError(f"The harness {agent.harness.id} lacks the task's tools. Name none.")
        offer = Offer.model_validate_json(self.data.settings)
        offer = offer.model_copy(update={"system_prompt": self.data.system_prompt})
        _episodes[trace.id] = HostedEpisode(offer, self.data.seed, f"verifiers:{agent.model}")
        await _episodes[trace.id].begin()

    @vf.reward
    async def tiltyard(self, trace: Any) -> float:
        if trace.id not in _episodes:
            raise UsageError("The episode is closed, and a trace alone cannot be graded again.")
        grade = await _episodes[trace.id].grade()
        trace.record_metrics({f"met/{r.id}": r.earned / r.weight for r in grade.requirements})
        return grade.reward


class TiltyardTaskset(vf.Taskset[TiltyardTask, TasksetConfig]):
    def load(self) -> Iterator[TiltyardTask]:
        own = TasksetConfig.model_fields.keys() - vf.TasksetConfig.model_fields.keys()
        settings = self.config.model_dump(include=own, exclude_none=True)
        if "env" not in settings:
            raise UsageError("Name an environment, as in --env.taskset.env toy24.")
        offer = Offer.of(settings.pop("env"), settings)
        text = offer.model_dump_json(exclude_unset=True, exclude={"seeds"})
        name = offer.make().spec.name
        for seed, task in offer.tasks():
            # The request exists only once the episode has begun, so this prompt is never sent.
            data = TiltyardData(id=str(seed), name=task, prompt=name, seed=seed, settings=text)
            yield TiltyardTask(data, self.config.task)


class HarnessConfig(vf.HarnessConfig):
    retries: int = 3
    """How often a request is sent again after a fault that may pass."""
    context_tokens: int | None = None
    """The window to stay within. By default the provider's errors tell."""


class TiltyardHarness(vf.Harness[HarnessConfig]):
    """Our model agent, in this process. It asks through verifiers, which records each call."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False  # not in verifiers' runtime: commands run in our own sandbox
    NEEDS_CONTAINER = False

    async def launch(
        self, ctx: Any, trace: Any, runtime: Any, endpoint: str, secret: str, *_: object
    ) -> Any:
        episode = _episodes[trace.id]
        config = ModelConfig(
            name=f"openai/{ctx.model}",
            base_url=endpoint,
            system_prompt=episode.offer.system_prompt,
            retries=self.config.retries,
            context_tokens=self.config.context_tokens,
        )
        model = RetryingModel(OpenAIEndpoint(config, secret), config, secret)
        agent = ModelAgent(model, config)
        try:
            while not (seen := episode.observation).done:
                move = await agent.act(seen if episode.offer.images else without_images(seen))
                await episode.step(move)
        except asyncio.CancelledError:
            # verifiers goes on to the reward when its time is up, whoever used that time.
            if agent.outage:
                await episode.fail(InfrastructureError(f"It ended in an outage: {agent.outage}"))
            raise
        except Exception as error:
            # At one of its limits verifiers refuses the next request, and then asks for a reward.
            if trace.stop_condition is None:
                await episode.fail(error)
                raise
        finally:
            await model.close()
        return ProgramResult(exit_code=0, stdout="", stderr="")

    async def cleanup(self, trace: Any, runtime: Any) -> None:
        if episode := _episodes.pop(trace.id, None):
            await episode.close()


class EnvConfig(vf.EnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=SubprocessConfig())
    """Nothing runs in its runtime, so it needs none of the hosted ones."""


class TiltyardEnv(vf.Env[EnvConfig]):
    async def run(self, task: Any, agents: Any) -> None:
        await agents.agent.run(task)

    async def finalize(self, task: Any, episode: Any) -> None:
        # verifiers takes a reward that timed out for one of 0.
        for trace in episode.traces:
            if trace.ok and trace.rewards.get("tiltyard") is None:
                trace.ok = False
                raise vf.EnvError("Grading timed out, so the episode has no reward.")
