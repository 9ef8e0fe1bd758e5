"""From stored episodes to skills."""

import contextlib
import re
from collections.abc import Sequence

from pydantic import Field, field_validator

from tiltyard.core.agent import Usage
from tiltyard.core.canary import PATTERN
from tiltyard.core.errors import UsageError
from tiltyard.core.value import Config, Value
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import ModelError
from tiltyard.models.providers import open_model
from tiltyard.runs.episode import Episode
from tiltyard.runs.store import Store
from tiltyard.skills.drafts import Draft, Screen
from tiltyard.skills.embedding import open_embedder
from tiltyard.skills.file import Lesson, Retrieval, Skills
from tiltyard.skills.model_writer import TRIES, ModelWriter, contrasts
from tiltyard.skills.plain_writer import write_plainly


class Writing(Config):
    """`prompts` is the most that a model `writer` is sent, not counting second tries."""

    writer: ModelConfig | None = None
    prompts: int = Field(default=4, ge=1)
    retrieval: Retrieval = Retrieval()

    @field_validator("writer", mode="before")
    @classmethod
    def _takes_a_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given

    async def check_models(self) -> None:
        """A missing key should stop the protocol before its first episode."""
        open_embedder(self.retrieval.embedder)
        if self.writer:
            await open_model(self.writer).close()


class Distilled(Value):
    """`read` counts episodes. `notes` tell of all that was left out."""

    skills: Skills
    read: int
    notes: tuple[str, ...]
    usage: Usage


def teaches(episode: Episode) -> bool:
    """An episode in error has no reward to learn from, and one with a canary may have cheated."""
    return episode.grade is not None and not episode.canaries


async def distil(store: Store, episodes: Sequence[Episode], writing: Writing) -> Distilled:
    usable = sorted(filter(teaches, episodes), key=lambda e: (e.task.seed, e.attempt))
    if not usable:
        raise UsageError(f"None of the {len(episodes)} episodes has a grade and no canary.")
    if len(names := sorted({episode.environment.name for episode in usable})) > 1:
        raise UsageError(f"A skills file is of one environment, not of {' and '.join(names)}.")
    kept = _Kept(Screen(store.episode(episode.id) for episode in usable))
    if skipped := len(episodes) - len(usable):
        kept.notes.append(f"Episodes left out, with no grade or with a canary: {skipped}.")
    if len({(e.environment.version, bool(e.grade and e.grade.unjudged)) for e in usable}) > 1:
        kept.notes.append(
            "The episodes differ in version or in having a judge, so their rewards do not compare."
        )
    if writing.writer:
        read, usage = await _ask_a_model(store, usable, writing.writer, writing.prompts, kept)
    else:
        read, usage = usable, Usage()
        kept.offer(write_plainly(store.episode(episode.id) for episode in usable))
    skills = Skills(
        environment=names[0],
        environment_version=usable[0].environment.version,
        writer=writing.writer.name if writing.writer else None,
        seeds=_seeds(read),
        retrieval=writing.retrieval,
        lessons=tuple(kept.lessons.values()),
    )
    return Distilled(skills=skills, read=len(read), notes=tuple(kept.notes), usage=usage)


class _Kept:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.lessons: dict[str, Lesson] = {}
        self.notes: list[str] = []

    def offer(self, drafts: Sequence[Draft]) -> None:
        for draft in drafts:
            if fault := self._screen.fault(draft):
                advice = re.sub(PATTERN, "[removed]", draft.advice)
                self.notes.append(f'The lesson "{advice:.80}" was dropped: {fault}.')
                continue
            lesson = Lesson(
                when=draft.when,
                advice=draft.advice,
                seeds=_seeds(draft.episodes),
                task_ids=tuple(sorted({e.task.id for e in draft.episodes if e.task.id})),
                evidence=draft.evidence,
            )
            self.lessons.setdefault(lesson.text.casefold(), lesson)


async def _ask_a_model(
    store: Store, episodes: Sequence[Episode], config: ModelConfig, prompts: int, kept: _Kept
) -> tuple[list[Episode], Usage]:
    read: list[Episode] = []
    async with contextlib.AsyncExitStack() as stack:
        model = open_model(config)
        stack.push_async_callback(model.close)
        writer = ModelWriter(model, config.context_tokens)
        for batch in contrasts(episodes, prompts, store.episode):
            drafts = await writer.write(batch, [lesson.text for lesson in kept.lessons.values()])
            if drafts is None:
                kept.notes.append(
                    f"The reply about {len(batch)} episodes was lost: {writer.fault}."
                )
            else:
                kept.offer(drafts)
                read += (episode.model_copy(update={"trajectory": ()}) for episode in batch)
    if not read:
        raise ModelError(f"{config.name} gave no readable reply in {TRIES} tries: {writer.fault}.")
    return read, writer.usage


def _seeds(episodes: Sequence[Episode]) -> tuple[int, ...]:
    return tuple(sorted({episode.task.seed for episode in episodes}))
