"""Our environments as an agent loop of verl's."""

import time
import uuid
from collections.abc import Sequence
from typing import Any

from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.core.interaction import Task
from tiltyard.interop.extras import needs_extra
from tiltyard.interop.offer import Offer
from tiltyard.runs.rollout import rollout
from tiltyard.train.dialect import Dialect
from tiltyard.train.policy import TokenAgent, Tokens
from tiltyard.train.settings import CallForm, Speech

with needs_extra("verl"):
    from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput

__all__ = ["TiltyardAgentLoop", "dataset_rows"]

_NAME = "tiltyard"


def dataset_rows(env: str, **settings: object) -> list[dict[str, Any]]:
    """A row for each seed. It carries the settings, so that one data set can mix environments."""
    offer = Offer.of(env, settings)
    offer.refuse("verl", "out", "images")
    text, name = (
        offer.model_dump_json(exclude_unset=True, exclude={"seeds"}),
        offer.make().spec.name,
    )
    return [
        {
            "data_source": name,
            "agent_name": _NAME,
            "prompt": [{"role": "user", "content": name}],  # The request replaces it.
            "reward_model": {"style": "rule", "ground_truth": ""},
            "extra_info": {"index": index, "seed": seed, _NAME: text},
        }
        for index, (seed, _) in enumerate(offer.tasks())
    ]


class TiltyardAgentLoop(AgentLoopBase):
    """Our failure is raised, since verl takes a missing reward as a call for its own scorer."""

    def __init__(
        self, *args: Any, calls: CallForm = "auto", reply_tokens: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        most = reply_tokens or self.rollout_config.response_length
        self._speech = Speech.parse({"calls": calls, "reply_tokens": most}, "The agent loop")
        self._request = uuid.uuid4().hex  # so that one server, and its cache, gets all the turns
        self._answers: list[Any] = []
        self._seconds = 0.0

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> Any:
        """One output for each shift, as a list if there are several."""
        about = row.get("extra_info") or {}
        if _NAME not in about:
            raise UsageError("The data set's row names no environment. Make it with dataset_rows.")
        offer, limits = Offer.model_validate_json(about[_NAME]), self.rollout_config
        speech = self._speech.model_copy(update={"system_prompt": offer.system_prompt})

        async def sample(prompt: Sequence[int], most: int) -> list[int]:
            if agent.transcript.is_opening:
                if len(prompt) > limits.prompt_length:
                    raise UsageError(
                        f"The request takes {len(prompt)} tokens. Raise prompt_length."
                    )
                agent.context_tokens = len(prompt) + limits.response_length
            most = min(most, limits.response_length)
            return await self._generate(prompt, {**sampling_params, "max_tokens": most})

        whole = limits.prompt_length + limits.response_length
        agent = TokenAgent(Dialect(self.tokenizer, speech), sample, speech.reply_tokens, whole)
        task = Task(seed=int(about["seed"]), briefing=offer.briefing)
        episode = await rollout(offer.make(), agent, task, offer.budget)
        if episode.error or episode.faults:
            cause = episode.error.message if episode.error else episode.faults[0].detail
            raise InfrastructureError(f"Seed {task.seed} has no reward: {cause}")
        chances = [log for answer in self._answers for log in answer.log_probs or ()]
        outputs = [self._output(s, episode.reward, chances) for s in agent.transcript.shifts]
        if len(outputs) != 1 and not self.config.get("trainer", {}).get("use_v1", True):
            raise UsageError("An episode with shifts needs trainer.use_v1, which takes several.")
        return outputs[0] if len(outputs) == 1 else outputs

    async def _generate(self, prompt: Sequence[int], parameters: dict[str, Any]) -> list[int]:
        began = time.monotonic()
        answer = await self.server_manager.generate(
            request_id=self._request, prompt_ids=list(prompt), sampling_params=parameters
        )
        self._seconds += time.monotonic() - began
        if not answer.token_ids:
            raise InfrastructureError(f"The server gave no token ({answer.stop_reason}).")
        self._answers.append(answer)
        return list(answer.token_ids)

    def _output(self, shift: Tokens, reward: float | None, chances: list[float]) -> Any:
        """Takes this shift's log-probabilities off the front of `chances`."""
        start = shift.mask.index(1)
        mask = shift.mask[start:]
        logs = [chances.pop(0) if chosen else 0.0 for chosen in mask] if chances else None
        first, last = self._answers[0].extra_fields, self._answers[-1].extra_fields
        oldest = {key: first[key] for key in first.keys() & {"min_global_steps"}}
        return AgentLoopOutput(
            prompt_ids=shift.ids[:start],
            response_ids=shift.ids[start:],
            response_mask=mask,
            response_logprobs=logs,
            reward_score=reward,
            num_turns=2 * len(self._answers),
            metrics={"generate_sequences": self._seconds},
            extra_fields={**last, **oldest, "reward_extra_info": {}},
        )
