"""The agent that asks a model which tool to call."""

import json
from collections.abc import Sequence

from pydantic import JsonValue

from tiltyard.agents.conversation import Conversation, sendable_parts
from tiltyard.agents.outage import OutageWatch
from tiltyard.core.agent import Move, Usage
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.core.value import Value
from tiltyard.models.chat import ChatModel, Delay, Message, Reply, Stop, SystemMessage
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import ContextOverflowError, ImageRefusedError
from tiltyard.models.tokens import estimate_tokens

SYSTEM_PROMPT = "You work on your own, by calling the tools on offer, until the task is done."
REMINDERS = 2
# Bounds the memory where a server cuts long prompts in silence and no window is configured.
MAX_CONTEXT_TOKENS = 1_000_000
# Cutting deep and seldom keeps the provider's prompt cache useful in between.
KEPT_SHARE = 0.6

_WHAT_HAPPENED: dict[Stop, str] = {
    "finished": "Your reply called no tool.",
    "cut": "Your reply hit the output limit before any tool call. Be briefer.",
    "refused": "Your reply was a refusal, or a content filter stopped it.",
    "garbled": "Your tool call could not be parsed.",
}


class Memory(Value):
    conversation: Conversation | None
    scale: float


class ModelAgent:
    """Plays one episode, one tool call at a time."""

    def __init__(self, model: ChatModel, config: ModelConfig) -> None:
        self._model = model
        self._config = config
        prompt = SYSTEM_PROMPT if config.system_prompt is None else config.system_prompt
        self._system: list[Message] = [SystemMessage(text=prompt)] if prompt else []
        self._conversation: Conversation | None = None
        self._scale = 1.0  # The provider's tokens for each one that we estimate.
        self._watch = OutageWatch(config.name)
        self._waited = 0.0

    @property
    def outage(self) -> str | None:
        return self._watch.outage

    def save(self) -> JsonValue:
        memory = Memory(conversation=self._conversation, scale=self._scale)
        saved: JsonValue = json.loads(memory.model_dump_json())
        return saved

    def load(self, memory: JsonValue) -> None:
        loaded = Memory.model_validate_json(json.dumps(memory))
        self._conversation, self._scale = loaded.conversation, loaded.scale

    async def act(self, observation: Observation) -> Move:
        self._watch.forget()
        self._waited = 0.0
        conversation, tools = self._observe(observation), observation.tools
        said: list[str] = []
        usage, reminders = Usage(), REMINDERS if tools else 0
        while conversation.next_call is None:
            reply = await self._ask(conversation, tools)
            conversation.add_reply(reply.message, was_cut=reply.stop == "cut")
            usage += reply.usage
            if text := reply.message.text.strip():
                said.append(text)
            if reply.message.calls or not reminders:
                break
            conversation.add_answer((_reminder(reply.stop, observation),))
            reminders -= 1
        if call := conversation.next_call:
            action = Action(name=call.name, arguments=call.arguments)
        else:
            action = submit_with(said[-1] if said else "", tools)
        return Move(action=action, text="\n\n".join(said), usage=usage, waited_seconds=self._waited)

    def _observe(self, observation: Observation) -> Conversation:
        parts = sendable_parts(observation)
        if observation.new_shift or not (self._conversation and self._conversation.turns):
            self._conversation = Conversation(request=parts)
        else:
            self._conversation.add_answer(parts, observation.is_error)
        return self._conversation

    async def _ask(self, conversation: Conversation, tools: Sequence[ToolSpec]) -> Reply:
        self._make_room(conversation, tools)
        while True:
            messages = self._system + conversation.messages
            self._watch.asking()
            try:
                reply = await self._model.chat(messages, tools, self._note_delay)
                break
            except ContextOverflowError as error:
                if not (history := conversation.history_tokens):
                    raise self._request_too_long(str(error)) from None
                conversation.shrink(int(history * KEPT_SHARE))
            except ImageRefusedError as error:
                # An agent can make a broken image, and that must not excuse it from its grade.
                if not conversation.drop_newest_images(f"[An image was refused. {error}]"):
                    raise
        self._watch.answered()
        if counted := reply.usage.input_tokens:
            self._scale = min(max(counted / estimate_tokens(messages, tools), 0.5), 4)
            window = self._config.context_tokens
            if window and counted >= window and not conversation.history_tokens:
                raise self._request_too_long(f"{counted} tokens, and context_tokens is {window}")
        return reply

    def _make_room(self, conversation: Conversation, tools: Sequence[ToolSpec]) -> None:
        conversation.limit_images()
        window = self._config.context_tokens or MAX_CONTEXT_TOKENS
        limit = (window - (self._config.max_output_tokens or window // 8)) / self._scale
        total = estimate_tokens(self._system + conversation.messages, tools)
        if total > limit:
            room = limit - (total - conversation.history_tokens)
            conversation.shrink(max(0, int(room * KEPT_SHARE)))

    def _note_delay(self, delay: Delay) -> None:
        self._watch.delayed(delay)
        self._waited += delay.seconds

    def _request_too_long(self, detail: str) -> ContextOverflowError:
        return ContextOverflowError(
            f"The request and its tools alone do not fit the context window of {self._config.name}."
            f" Use a larger window or a lower max_output_tokens. ({detail})"
        )


def _reminder(stop: Stop, observation: Observation) -> Text:
    ending = ", or submit if you are done" if observation.offers("submit") else ""
    return Text(text=f"{_WHAT_HAPPENED[stop]} Call a tool to go on{ending}.")


def submit_with(note: str, tools: Sequence[ToolSpec]) -> Action:
    for tool in tools:
        properties = tool.parameters.get("properties")
        if tool.name == "submit" and not (isinstance(properties, dict) and "note" in properties):
            return Action(name="submit")
    return Action(name="submit", arguments={"note": note})
