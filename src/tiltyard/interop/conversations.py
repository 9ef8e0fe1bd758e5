"""An episode's steps as the conversations that its agent had."""

import itertools
from collections.abc import Iterable, Iterator

from tiltyard.agents.conversation import Conversation, sendable_parts
from tiltyard.agents.model import SYSTEM_PROMPT
from tiltyard.core.agent import Move
from tiltyard.core.interaction import Observation, ToolSpec
from tiltyard.models.chat import AssistantMessage, Message, SystemMessage, ToolCall
from tiltyard.models.transcript import Thread, threads
from tiltyard.runs.episode import Step
from tiltyard.runs.store import Run

_Shift = list[tuple[Observation, Move]]  # each move, with what the agent saw just before it


def conversations(run: Run, steps: Iterable[Step]) -> Iterator[Thread]:
    """One for each shift, ending with the agent's last reply. For a `cmd:` agent with a model,
    those that the model had."""
    if has_gateway(run):
        yield from (thread for step in steps for thread in threads(step.model_calls))
        return
    prompt = run.agent_settings.get("system_prompt")
    system_prompt = prompt if isinstance(prompt, str) else SYSTEM_PROMPT
    shift: _Shift = []
    seen = None
    for step in steps:
        if step.move and seen:
            shift.append((seen, step.move))
        # A step with no move is a resume, whose observation the agent got in place of the last.
        seen = step.observation
        if seen.new_shift:
            yield from _rebuilt(shift, system_prompt)
            shift = []
    yield from _rebuilt(shift, system_prompt)


def has_gateway(run: Run) -> bool:
    return run.agent.startswith("cmd:") and "name" in run.agent_settings


def _rebuilt(shift: _Shift, system_prompt: str) -> Iterator[Thread]:
    if not shift:
        return
    conversation = Conversation(request=sendable_parts(shift[0][0]))
    replies = _replies([move for _, move in shift])
    for number, (seen, _) in enumerate(shift):
        if number:
            conversation.add_answer(sendable_parts(seen), seen.is_error)
        if conversation.next_call is None:
            conversation.add_reply(next(replies), was_cut=False)
    conversation.turns[-1] = conversation.turns[-1].model_copy(update={"answers": ()})
    system: list[Message] = [SystemMessage(text=system_prompt)] if system_prompt else []
    tools: dict[str, ToolSpec] = {tool.name: tool for seen, _ in shift for tool in seen.tools}
    yield Thread((*system, *conversation.messages), tuple(tools.values()), {})


def _replies(moves: list[Move]) -> Iterator[AssistantMessage]:
    """A move that cost nothing after one that did is a further call of the same reply."""
    groups: list[list[Move]] = []
    for move in moves:
        if groups and groups[-1][0].usage.tokens and not (move.usage.tokens or move.text):
            groups[-1].append(move)
        else:
            groups.append([move])
    ids = (f"call{number:05}" for number in itertools.count())
    for group in groups:
        actions = (move.action for move in group)
        calls = (ToolCall(id=next(ids), name=a.name, arguments=a.arguments) for a in actions)
        yield AssistantMessage(text=group[0].text, calls=tuple(calls))
