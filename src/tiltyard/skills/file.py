"""A skills file: lessons, where each came from, and how they are retrieved."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, StringConstraints, field_validator

from tiltyard.core.canary import canaries_in
from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import Seeds, spell_seeds
from tiltyard.core.value import Config
from tiltyard.models.config import ModelConfig
from tiltyard.whole_files import write_whole
from tiltyard.yaml_files import as_yaml, read_yaml

FORMAT = 1

SpeltSeeds = Annotated[Seeds, PlainSerializer(spell_seeds)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Lesson(Config):
    """The agent sees `when` and `advice`. The rest says which tasks it came from, and why."""

    when: Words
    advice: Words
    seeds: SpeltSeeds | None = None
    task_ids: tuple[str, ...] = ()
    evidence: str = ""

    @property
    def text(self) -> str:
        return f"{self.when.rstrip('.:,')}: {self.advice}"


class Retrieval(Config):
    """
    Attributes:
        top: The most lessons that one shift is given.
        least_similarity: The cosine below which a lesson is left out.
        embedder: A model behind an OpenAI-compatible endpoint. By default a local one.
    """

    top: int = Field(default=5, ge=1)
    least_similarity: float | None = Field(default=None, ge=-1, le=1)
    embedder: ModelConfig | None = None

    @field_validator("embedder", mode="before")
    @classmethod
    def _takes_a_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given

    @field_validator("embedder")
    @classmethod
    def _has_embeddings(cls, model: ModelConfig | None) -> ModelConfig | None:
        if model and (model.provider != "openai" or model.manual_folder):
            raise ValueError("it must be openai/MODEL, or a model of a compatible server")
        return model


class Skills(Config):
    """`seeds` are all that the writer read. `writer` is None for the one with no model."""

    format: Literal[1] = 1
    environment: str | None = None
    environment_version: str | None = None
    writer: str | None = None
    seeds: SpeltSeeds | None = None
    retrieval: Retrieval = Retrieval()
    lessons: tuple[Lesson, ...]

    @property
    def digest(self) -> str:
        """Of all that changes what an agent is told."""
        model = self.retrieval.embedder
        told = (self.retrieval.top, self.retrieval.least_similarity, model and model.name)
        text = ascii([*told, *(lesson.text for lesson in self.lessons)])
        return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_skills(file: Path) -> Skills:
    data = read_yaml(file)
    if not isinstance(data, dict):
        raise UsageError(f"{file} is no skills file. `tiltyard skills distil` makes one.")
    if isinstance(version := data.get("format"), int) and version > FORMAT:
        raise UsageError(
            f"{file} has format {version}, and this Tiltyard reads up to {FORMAT}. Upgrade it."
        )
    skills = Skills.parse(data, str(file))
    for number, lesson in enumerate(skills.lessons, 1):
        if canaries_in(lesson.text):
            raise UsageError(f"{file}: lesson {number} holds a canary, so a key leaked. Delete it.")
    return skills


def write_skills(skills: Skills, file: Path) -> None:
    data = {"format": FORMAT, **skills.model_dump(mode="json", exclude_defaults=True)}
    write_whole(file, as_yaml(data))
