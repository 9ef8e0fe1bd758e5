"""Our environments as tasks of Inspect AI."""

import base64
import json
from typing import Any

from tiltyard.core.agent import Usage
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Part, Text, ToolSpec
from tiltyard.interop.dialogue import CUT, Dialogue
from tiltyard.interop.extras import needs_extra
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.offer import Offer
from tiltyard.models.calls import read_call, read_text
from tiltyard.models.chat import AssistantMessage, ToolCall, ToolResult, UserMessage

with needs_extra("inspect"):
    from inspect_ai import Task, model, task, tool
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import Score, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, TaskState, solver
    from inspect_ai.util import LimitExceededError

__all__ = ["environment"]

_GRADE = "tiltyard:grade"
_episodes: dict[str, HostedEpisode] = {}  # by sample, from its solver to its cleanup


@task
def environment(env: str, **settings: Any) -> Task:
    """A sample for each seed. One that fails is an error, and the others go on."""
    offer = Offer.of(env, settings)
    spec = offer.make().spec
    # The request exists only once the episode has begun, so the solver replaces this input.
    samples = [
        Sample(f"{spec.name}, seed {seed}", id=str(seed), metadata={"seed": seed, "task": name})
        for seed, name in offer.tasks()
    ]
    return Task(
        dataset=samples,
        solver=play(offer.model_dump(mode="json", exclude_unset=True, exclude={"seeds"})),
        scorer=reward(),
        cleanup=_close,
        fail_on_error=False,
        display_name=spec.name,
        version=spec.version,
    )


@solver
def play(settings: dict[str, Any]) -> Any:
    offer = Offer.parse(settings, "Wrong setting")

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode = HostedEpisode(offer, state.metadata["seed"], f"inspect:{state.model}")
        _episodes[state.uuid] = episode
        try:
            await _converse(Dialogue(episode, images=True), state)
        except LimitExceededError:
            raise  # Inspect goes on to the scorer.
        except Exception as error:
            await episode.fail(error)
            raise
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def reward() -> Any:
    async def score(state: TaskState, target: Target) -> Score:
        if episode := _episodes.get(state.uuid):
            record = episode.record
            if record is None or record.error:
                return Score.unscored(explanation=record and record.error and record.error.message)
            state.store.set(_GRADE, (await episode.grade()).model_dump(mode="json"))
        elif _GRADE not in state.store:  # It is there when a log is scored again.
            raise UsageError("This sample has no episode. Only the task's own solver plays one.")
        grade = Grade.of_json(state.store.get(_GRADE))
        lines = (f"{r.id}: {r.earned:g} of {r.weight:g}. {r.evidence}" for r in grade.requirements)
        metadata = grade.model_dump(mode="json", include={"requirements", "unjudged", "at_start"})
        return Score(value=grade.reward, explanation="\n".join(lines), metadata=metadata)

    return score


async def _close(state: TaskState) -> None:
    if episode := _episodes.pop(state.uuid, None):
        await episode.close()


async def _converse(dialogue: Dialogue, state: TaskState) -> None:
    answer, has_replied = await dialogue.begin(), False
    while True:
        if answer.afresh:
            prompt = dialogue.system_prompt
            state.messages = [model.ChatMessageSystem(content=prompt)] if prompt else []
        state.messages.extend(_message(message) for message in answer.messages)
        if dialogue.done:
            return
        tools = [_tool(spec) for spec in dialogue.tools]
        state.output = output = await model.get_model().generate(state.messages, tools)
        if output.stop_reason == "model_length":
            if not has_replied:
                raise InfrastructureError("The request alone does not fit the model's context.")
            return
        state.messages.append(output.message)
        calls = tuple(_call(call) for call in output.message.tool_calls or ())
        reply = AssistantMessage(text=read_text(output.completion), calls=calls)
        fault = CUT if output.stop_reason == "max_tokens" and not calls else ""
        answer, has_replied = await dialogue.answer(reply, _usage(output.usage), fault), True


def _call(call: Any) -> ToolCall:
    if call.parse_error:  # Inspect has put {} in their place, which a tool might accept.
        return ToolCall(id=call.id, name=call.function, arguments=read_text(call.parse_error))
    return read_call(call.id, call.function, json.dumps(call.arguments, default=str))


def _tool(spec: ToolSpec) -> Any:
    parameters = tool.ToolParams.model_validate(spec.parameters)
    return tool.ToolInfo(name=spec.name, description=spec.description, parameters=parameters)


def _message(message: UserMessage | ToolResult) -> Any:
    content = [_content(part) for part in message.parts]
    if isinstance(message, UserMessage):
        return model.ChatMessageUser(content=content)
    return model.ChatMessageTool(
        content=content, tool_call_id=message.call_id, function=message.name
    )


def _content(part: Part) -> Any:
    if isinstance(part, Text):
        return model.ContentText(text=part.text)
    data = base64.b64encode(part.data).decode()
    return model.ContentImage(image=f"data:{part.media_type};base64,{data}")


def _usage(usage: Any) -> Usage:
    if usage is None:
        return Usage()
    cached, written = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
    return Usage(
        input_tokens=usage.input_tokens + cached + written,
        output_tokens=usage.output_tokens,
        cached_tokens=cached,
    )
