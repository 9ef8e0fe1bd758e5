"""One episode as the cookbook's `Env`, whose actions and observations are tokens.

The cookbook's own bridge from messages ends an episode with a flat penalty when a reply is cut off
or the context is full. Here every reward is the grader's.
"""

import asyncio
import io
from collections.abc import Iterator
from typing import Any

import PIL.Image
import tinker
from tinker_cookbook.renderers import get_text_content
from tinker_cookbook.rl.types import Env, StepResult

from tiltyard.core.agent import Usage
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Part, Text
from tiltyard.interop.dialogue import CUT, Answer, Dialogue
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.text_calls import describe_tools, read_reply, write_answer
from tiltyard.models.calls import read_call, read_text
from tiltyard.models.chat import AssistantMessage, UserMessage

_Message = dict[str, Any]


class TokenEnv(Env):
    """`has_paid` is whether a step has carried the reward."""

    def __init__(self, episode: HostedEpisode, renderer: Any, max_tokens: int | None) -> None:
        self.episode, self.has_paid = episode, False
        self._renderer, self._max_tokens = renderer, max_tokens
        self._dialogue = Dialogue(episode, images=bool(getattr(renderer, "image_processor", None)))
        self._knows_tools = _knows_tools(renderer)
        self._messages: list[_Message] = []
        self._prompt_tokens = 0

    async def initial_observation(self) -> tuple[Any, Any]:
        prompt = await self._prompt(await self._dialogue.begin())
        if self._is_full():
            error = UsageError(
                f"The request and its tools alone take {prompt.length} tokens, and "
                f"max_trajectory_tokens is {self._max_tokens}."
            )
            await self.episode.fail(error)
            raise error
        return prompt, self._renderer.get_stop_sequences()

    async def step(self, action: list[int], *, extra: Any = None) -> Any:
        stop, dialogue = self._renderer.get_stop_sequences(), self._dialogue
        if not dialogue.done:  # A layer may end it at its start.
            usage = Usage(input_tokens=self._prompt_tokens, output_tokens=len(action))
            reply, fault = self._read(action)
            if (extra or {}).get("stop_reason") == "length" and not reply.calls:
                fault = CUT
            answer = await dialogue.answer(reply, usage, fault)
        if not dialogue.done:
            prompt = await self._prompt(answer)
            if not self._is_full():
                return StepResult(0.0, False, prompt, stop)
        ending = self.episode.observation.ending
        reason = {None: "context_overflow", "out_of_budget": "max_turns"}.get(ending, "completed")
        reward, self.has_paid = (await self.episode.grade()).reward, True
        return StepResult(reward, True, tinker.ModelInput.empty(), stop, {f"stop/{reason}": 1.0})

    def _is_full(self) -> bool:
        return self._max_tokens is not None and self._prompt_tokens >= self._max_tokens

    def _read(self, action: list[int]) -> tuple[AssistantMessage, str]:
        message, _ = self._renderer.parse_response(action)
        text = read_text(get_text_content(message))
        if not self._knows_tools:
            self._messages.append(message)
            return read_reply(text)
        unread = message.get("unparsed_tool_calls") or ()
        # Renderers leave such calls out of the history, and the model should see what it wrote.
        shown = "".join(call.raw_text for call in unread if call.raw_text not in text)
        if shown:
            content = message["content"]
            parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
            message = {**message, "content": [*parts, {"type": "text", "text": shown}]}
        self._messages.append(message)
        calls = tuple(
            read_call(call.id, call.function.name, call.function.arguments)
            for call in message.get("tool_calls") or ()
        )
        fault = (
            f"A tool call could not be read ({read_text(unread[0].error):.300})." if unread else ""
        )
        return AssistantMessage(text=text, calls=calls), fault

    async def _prompt(self, answer: Answer) -> Any:
        self._messages = [*([] if answer.afresh else self._messages), *self._write(answer)]
        system, tools = self._dialogue.system_prompt, self._dialogue.tools
        if self._knows_tools:
            specs = [tool.model_dump() for tool in tools]
            prefix = self._renderer.create_conversation_prefix_with_tools(specs, system)
        else:
            prefix = [
                {"role": "system", "content": f"{system}\n\n{describe_tools(tools)}".lstrip()}
            ]
        render = self._renderer.build_generation_prompt
        prompt = await asyncio.to_thread(render, [*prefix, *self._messages])
        self._prompt_tokens = prompt.length
        return prompt

    def _write(self, answer: Answer) -> Iterator[_Message]:
        if not self._knows_tools:
            yield {"role": "user", "content": write_answer(answer)}
        for message in answer.messages if self._knows_tools else ():
            text = "\n".join(part.text for part in message.parts if isinstance(part, Text))
            if isinstance(message, UserMessage):
                yield {"role": "user", "content": text}
            else:
                call = {"tool_call_id": message.call_id, "name": message.name}
                yield {"role": "tool", "content": text, **call}
        parts = (part for message in answer.messages for part in message.parts)
        if images := [_image(part) for part in parts if not isinstance(part, Text)]:
            yield {"role": "user", "content": images}


def _knows_tools(renderer: Any) -> bool:
    try:
        renderer.create_conversation_prefix_with_tools([], "")
    except NotImplementedError:
        return False
    return True


def _image(part: Part) -> _Message:
    assert not isinstance(part, Text)
    try:
        return {"type": "image", "image": PIL.Image.open(io.BytesIO(part.data)).convert("RGB")}
    except (OSError, ValueError, PIL.Image.DecompressionBombError):  # An agent can make one.
        return {"type": "text", "text": "[An image could not be read.]"}
