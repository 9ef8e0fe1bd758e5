"""Lessons that a model writes from better and worse episodes, side by side."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from importlib import resources

from pydantic import BaseModel, Field, ValidationError

from tiltyard.core.agent import Usage
from tiltyard.core.interaction import Text
from tiltyard.core.value import as_text, explain
from tiltyard.models.chat import AssistantMessage, ChatModel, Message, SystemMessage, UserMessage
from tiltyard.models.faults import ContextOverflowError
from tiltyard.runs.episode import Episode
from tiltyard.skills.accounts import account_of, tools_of
from tiltyard.skills.drafts import Draft
from tiltyard.skills.file import Words

EPISODES_A_PROMPT = 6
LESSONS_A_PROMPT = 5
TRIES = 3

_CHARACTERS = 60_000
_LEAST_CHARACTERS = 3000


class _Written(BaseModel):
    when: Words
    advice: Words
    episodes: list[int] = Field(default_factory=list)


class _Answer(BaseModel):
    lessons: list[_Written]


class ModelWriter:
    def __init__(self, model: ChatModel, context_tokens: int | None) -> None:
        self._model = model
        # At two characters a token, the reply and the tries after it fit too.
        self._characters = min(_CHARACTERS, 2 * context_tokens) if context_tokens else _CHARACTERS
        self.usage = Usage()
        self.fault = ""

    async def write(self, episodes: list[Episode], known: Sequence[str]) -> list[Draft] | None:
        """None if no reply could be read, and `fault` then says why."""
        while True:
            try:
                answer = await self._ask(self._prompt(episodes, known))
                break
            except ContextOverflowError:
                if self._characters <= _LEAST_CHARACTERS:
                    raise
                self._characters //= 2
        if answer is None:
            return None
        drafts = []
        for one in answer.lessons[:LESSONS_A_PROMPT]:
            named = [e for number, e in enumerate(episodes, 1) if number in one.episodes]
            when, advice = (" ".join(text.split()) for text in (one.when, one.advice))
            drafts.append(Draft(when, advice, tuple(named or episodes)))
        return drafts

    def _prompt(self, episodes: list[Episode], known: Sequence[str]) -> list[Message]:
        system = (resources.files(__package__) / "writer_prompt.md").read_text("utf-8").strip()
        spec, each = episodes[0].environment, self._characters // len(episodes)
        blocks = [
            f"The environment is {spec.name}. {spec.description}".strip(),
            f"The agent's tools:\n{tools_of(episodes)}",
            *(
                account_of(e, number, each, _beside(e, episodes), _like(e, episodes[: number - 1]))
                for number, e in enumerate(episodes, 1)
            ),
            "=== Lessons already written ===\n" + ("\n".join(f"- {k}" for k in known) or "None."),
        ]
        return [
            SystemMessage(text=system.replace("MOST_LESSONS", str(LESSONS_A_PROMPT))),
            _user("\n\n".join(blocks)),
        ]

    async def _ask(self, messages: list[Message]) -> _Answer | None:
        for _ in range(TRIES):
            reply = await self._model.chat(messages)
            self.usage += reply.usage
            text = reply.message.text.strip()
            if isinstance(answer := _read(text), _Answer):
                return answer
            self.fault = "it was cut at the output limit" if reply.stop == "cut" else answer
            messages = [
                *messages,
                AssistantMessage(text=text[:2000] or "(nothing)"),
                _user(f"That could not be read: {self.fault}. Reply with the JSON object alone."),
            ]
        return None


def contrasts(
    episodes: Sequence[Episode], prompts: int, load: Callable[[str], Episode]
) -> Iterator[list[Episode]]:
    """The episodes for each prompt: best and worst at one task, then best and worst of the rest."""
    ranked = sorted(episodes, key=lambda e: (-(e.reward or 0), e.steps, e.task.seed, e.attempt))
    best = {episode.task.seed: episode for episode in reversed(ranked)}
    worst = {episode.task.seed: episode for episode in ranked}
    gaps = {seed: (best[seed].reward or 0) - (worst[seed].reward or 0) for seed in sorted(best)}
    uneven = sorted(filter(gaps.get, gaps), key=lambda seed: -gaps[seed])
    order = [episode for seed in uneven for episode in (best[seed], worst[seed])]
    paired = {episode.id for episode in order}
    rest = [episode for episode in ranked if episode.id not in paired]
    order += [rest[-1 - at // 2 if at % 2 else at // 2] for at in range(len(rest))]
    for start in range(0, min(len(order), prompts * EPISODES_A_PROMPT), EPISODES_A_PROMPT):
        yield [load(episode.id) for episode in order[start : start + EPISODES_A_PROMPT]]


def _beside(episode: Episode, episodes: Sequence[Episode]) -> Episode | None:
    return next((e for e in episodes if e.task == episode.task and e is not episode), None)


def _like(episode: Episode, earlier: Sequence[Episode]) -> int | None:
    request = episode.trajectory[0].observation.text
    requests = [each.trajectory[0].observation.text for each in earlier]
    return requests.index(request) + 1 if request in requests else None


def _read(text: str) -> _Answer | str:
    """The answer, or what is wrong. Prose or a code fence around the object does no harm."""
    fault = 'it holds no JSON object with the key "lessons"' if text else "it is empty"
    # The last one counts, since a model may think aloud first.
    for found in reversed(list(re.finditer(r'\{\s*"lessons"', text))):
        try:
            data, _ = json.JSONDecoder(strict=False).raw_decode(text, found.start())
            return _Answer.model_validate_json(as_text(json.dumps(data, ensure_ascii=False)))
        except ValidationError as error:
            return f"{explain(error):.300}"
        except (ValueError, RecursionError) as error:
            fault = f"it is not valid JSON ({error})"
    return fault


def _user(text: str) -> UserMessage:
    return UserMessage(parts=(Text(text=text),))
