"""A folder of runs: one SQLite file, with large outputs, images and workspaces beside it."""

import asyncio
import json
import logging
import os
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, JsonValue

from tiltyard.core.environment import Spec
from tiltyard.core.errors import InfrastructureError, NotFoundError
from tiltyard.core.grade import Grade
from tiltyard.core.snapshot import Snapshot, is_small
from tiltyard.core.value import Value, digest_of
from tiltyard.runs.blobs import Blobs, Tools
from tiltyard.runs.database import is_writable, open_database, transaction
from tiltyard.runs.episode import Budget, Checkpoint, Episode, Progress, Step
from tiltyard.runs.figures import Figures

M = TypeVar("M", bound=BaseModel)

_log = logging.getLogger("tiltyard")
_TABLE = (
    *("id", "run", "seed", "attempt", "task", "split", "status", "reward", "unjudged", "ending"),
    *("error", "steps", "seconds", "input_tokens", "output_tokens", "cached_tokens", "canaries"),
    *("faults", "started_at", "missed"),
)


class Run(Value):
    """What a set of episodes has in common. `source` is the name or path that was run.

    Attributes:
        layers: The stack, innermost first, as in a layer file.
        condition: A short name for it.
    """

    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    source: str
    environment: Spec
    agent: str
    agent_settings: dict[str, JsonValue] = {}
    budget: Budget
    briefing: str = "request"
    environment_settings: dict[str, JsonValue] = {}
    layers: tuple[JsonValue, ...] = ()
    condition: str = ""
    data: str | None = None


class Store:
    """Reads a store, also while runs are writing to it. Episodes are loaded one at a time."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self._db = open_database(self.folder, create=isinstance(self, WritableStore))
        self._blobs = Blobs(self.folder / "blobs")
        self._figures = Figures(self._db)

    def runs(self) -> list[Run]:
        """Oldest first."""
        return list(self._load(Run, "SELECT document FROM runs ORDER BY rowid"))

    def episodes(self, run: str | None = None) -> Iterator[Episode]:
        """Without trajectories. One that has neither grade nor error is unfinished."""
        query = "SELECT document FROM episodes WHERE ?1 IS NULL OR run = ?1 ORDER BY rowid"
        return self._load(Episode, query, run)

    def table(self) -> Iterator[dict[str, Any]]:
        """One flat row for each episode, as `pandas.DataFrame(store.table())` takes them."""
        self._figures.catch_up(is_writable(self.folder))
        query = f"SELECT {', '.join(_TABLE)} FROM figures WHERE status NOT NULL ORDER BY started_at"
        found = self._db.execute(query)
        runs: dict[str, dict[str, Any]] = {}
        for values in found:
            row = dict(zip(_TABLE, values, strict=True))
            if row["run"] not in runs:
                runs = {run.id: _columns_of(run) for run in self.runs()}
            row |= {"seed": int(row["seed"]), "unjudged": bool(row["unjudged"])}
            row["missed"] = ", ".join(json.loads(row["missed"]))
            yield {"id": row["id"], "run": row["run"], **runs[row["run"]], **row}

    def episode(self, id: str) -> Episode:
        """With its trajectory."""
        return self._episode(id).model_copy(update={"trajectory": tuple(self.steps(id))})

    def steps(self, id: str) -> Iterator[Step]:
        query = "SELECT document FROM steps WHERE episode = ? AND superseded = 0 ORDER BY rowid"
        return self._load(Step, query, id)

    def progress(self, id: str) -> list[Progress]:
        """The grades of an episode's checkpoints, and then its final one."""
        query = "SELECT steps, seconds, grade FROM checkpoints WHERE episode = ? AND grade NOT NULL"
        points = [
            Progress(steps=steps, seconds=seconds, grade=self._blobs.loads(grade))
            for steps, seconds, grade in self._db.execute(f"{query} ORDER BY id", (id,))
        ]
        episode = self._episode(id)
        if episode.grade:
            points.append(
                Progress(steps=episode.steps, seconds=episode.seconds, grade=episode.grade)
            )
        return points

    def snapshot(self, id: str) -> Snapshot | None:
        """The environment at the last checkpoint: for a finished episode, as it was graded."""
        checkpoint = self._last_checkpoint(id)
        return checkpoint.snapshot if checkpoint else None

    def _checkpoint_before(self, id: str, step: int) -> Checkpoint | None:
        """The last that was taken between two steps, after at most `step` of them."""
        query = "SELECT document FROM checkpoints WHERE episode = ? AND steps <= ? ORDER BY id DESC"
        found = self._load(Checkpoint, query, id, step)
        return next((c for c in found if not (c.pending or c.observation.done)), None)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _episode(self, id: str) -> Episode:
        for episode in self._load(Episode, "SELECT document FROM episodes WHERE id = ?", id):
            return episode
        raise NotFoundError(f"{self.folder} has no episode {id!r}.")

    def _last_checkpoint(self, id: str, skip_damaged: bool = False) -> Checkpoint | None:
        query = "SELECT id FROM checkpoints WHERE episode = ? ORDER BY id DESC"
        for (number,) in self._db.execute(query, (id,)).fetchall():
            try:
                query = "SELECT document FROM checkpoints WHERE id = ?"
                (checkpoint,) = self._load(Checkpoint, query, number)
                return checkpoint
            except InfrastructureError as error:
                if not skip_damaged:
                    raise
                _log.warning("Going back to an earlier checkpoint of %s. %s", id, error)
        return None

    def _load(self, kind: type[M], query: str, *values: object) -> Iterator[M]:
        for (document,) in self._db.execute(query, values):
            yield kind.model_validate(self._blobs.loads(document))


def _columns_of(run: Run) -> dict[str, Any]:
    return {
        "environment": run.environment.name,
        "version": run.environment.version,
        "briefing": run.briefing,
        "condition": run.condition,
        "layers": digest_of(run.layers) if run.layers else "",
        "agent": run.agent,
    }


class WritableStore(Store):
    """Creates the store if need be. Several processes may write to one."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        super().__init__(folder)
        with transaction(self._db):
            self._figures.install()

    def add_run(self, run: Run) -> None:
        with transaction(self._db):
            self._db.execute("INSERT INTO runs VALUES (?, ?)", (run.id, self._dump(run)))

    def find(self, run: str, seed: int, attempt: int) -> Episode | None:
        query = "SELECT document FROM episodes WHERE run = ? AND seed = ? AND attempt = ?"
        return next(iter(list(self._load(Episode, query, run, str(seed), attempt))), None)

    def begin(self, episode: Episode) -> Checkpoint | None:
        """Mark an episode as under way. If it was begun before, give its last checkpoint.

        Steps taken after that checkpoint stay in the file, marked as superseded.
        """
        checkpoint = self._last_checkpoint(episode.id, skip_damaged=True)
        with transaction(self._db):
            self._save(episode, "unfinished")
            self._db.execute(
                "UPDATE steps SET superseded = 1 WHERE episode = ? AND number > ?",
                (episode.id, checkpoint.steps if checkpoint else -1),
            )
        return checkpoint

    def add_step(self, id: str, step: Step) -> None:
        document = step.model_dump(exclude={"observation": {"tools"}})
        document["observation"]["tools"] = Tools(step.observation.tools)
        with transaction(self._db):
            row = (id, step.number, self._blobs.dumps(document))
            self._db.execute("INSERT INTO steps VALUES (?, ?, 0, ?)", row)

    async def add_checkpoint(self, id: str, checkpoint: Checkpoint) -> int:
        if is_small(checkpoint.snapshot):
            document = self._dump(checkpoint)
        else:
            document = await asyncio.to_thread(self._dump, checkpoint)
        with transaction(self._db):
            row = (id, checkpoint.steps, checkpoint.seconds, document)
            query = "INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, NULL)"
            return self._db.execute(query, row).lastrowid or 0

    def grade_checkpoint(self, number: int, grade: Grade) -> None:
        with transaction(self._db):
            row = (self._dump(grade), number)
            self._db.execute("UPDATE checkpoints SET grade = ? WHERE id = ?", row)

    def finish(self, episode: Episode) -> None:
        with transaction(self._db):
            self._save(episode, "error" if episode.error else "graded")
            if episode.error:
                row = (episode.id, self._dump(episode.error))
                self._db.execute("INSERT INTO errors VALUES (?, ?)", row)

    def _save(self, episode: Episode, status: str) -> None:
        document = self._dump(episode)
        self._db.execute(
            "INSERT INTO episodes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
            "ON CONFLICT (id) DO UPDATE SET status = ?5, reward = ?6, document = ?7",
            (
                *(episode.id, episode.run, str(episode.task.seed), episode.attempt),
                *(status, episode.reward, document),
            ),
        )
        self._figures.put(episode.id, status, document)

    def _dump(self, value: BaseModel) -> str:
        return self._blobs.dumps(value.model_dump())
