"""What an export tells its sidecar, and what the sidecar tells the verifier."""

import hashlib
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field, SecretStr

from tiltyard.core.environment import Environment
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Observation, Task
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Value, as_text
from tiltyard.jobs.settings import JobSettings
from tiltyard.lookup import Recipe
from tiltyard.runs.driven import DrivenEpisode
from tiltyard.runs.episode import Budget
from tiltyard.runs.recorder import Unrecorded
from tiltyard.runs.rollout import Rollout, new_episode

PORT = 8000
PART_VARIABLE = "TILTYARD_PART"
PLAN_FILE = "plan.json"
LAYERS_FILE = "layers.yaml"


class Places(NamedTuple):
    """The folders of a sidecar or verifier. `main` and `shell` are shared with those services."""

    bundle: Path = Path("/opt/tiltyard/bundle")
    workspace: Path = Path("/workspace")
    main: Path = Path("/run/main")
    shell: Path = Path("/run/shell")
    handover: Path = Path("/handover")
    logs: Path = Path("/logs/verifier")

    @property
    def state(self) -> Path:
        return self.handover / "state.json"


class Plan(Value):
    """What is the same for every seed. Paths count from the bundle.

    Attributes:
        own_sandboxes: Whether the world or the grader runs code in sandboxes of its own.
        has_service: Whether a job's service runs in `shell`, which the agent must then reach.
    """

    format: Literal[1] = 1
    name: str | None = None
    file: str | None = None
    data: str | None = None
    has_layers: bool = False
    salt: str = Field(default="", repr=False)
    own_sandboxes: bool = False
    has_service: bool = False

    @classmethod
    def read(cls, bundle: Path) -> Self:
        return cls.model_validate_json((bundle / PLAN_FILE).read_bytes())

    def environment(self, bundle: Path) -> Environment:
        recipe = Recipe(
            env=self.name or str(bundle / str(self.file)),
            settings=JobSettings(salt=SecretStr(self.salt) if self.salt else None),
            data=bundle / self.data if self.data else None,
            layer_files=(bundle / LAYERS_FILE,) if self.has_layers else (),
        )
        return recipe.factory()()


class Part(Value):
    """What differs between seeds. `opening` is a digest of what the instruction was made from."""

    format: Literal[1] = 1
    task: Task
    steps: int = Field(default=1, ge=1)
    opening: str


class Handover(Value):
    """An episode as it ended.

    Attributes:
        unreadable: Why the workspace could not be read, which the agent answers for.
        grade: In place of the snapshot, from an environment that cannot restore one exactly.
    """

    format: Literal[1] = 1
    task: Task
    snapshot: Snapshot | None = None
    unreadable: str | None = None
    grade: Grade | None = None


def opening_digest(opening: Observation) -> str:
    return hashlib.sha256(as_text(opening.text).encode()).hexdigest()[:16]


def drive(environment: Environment, task: Task) -> DrivenEpisode:
    """With no budget: under Harbor that is the runner's time limit."""
    episode = new_episode(environment, "harbor", task, Budget(steps=None))
    return DrivenEpisode(Rollout(environment, episode, Unrecorded()))
