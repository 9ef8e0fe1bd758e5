"""A driver for a benchmark of sums, which are published as a file of JSON lines."""

import json
from pathlib import Path
from typing import NamedTuple

import tiltyard


class Sum(NamedTuple):
    question: str
    answer: int


class Sums(tiltyard.Driver[Sum]):
    spec = tiltyard.Spec(
        name="sums", kind="driver", splits=("train", "test"), reference="full", restore="replay"
    )

    @classmethod
    def needs(cls, data: Path | None) -> list[tiltyard.Need]:
        return [tiltyard.Need("data", data is not None, "Name the file of sums with --data.")]

    @classmethod
    def read_tasks(cls, data: Path | None) -> list[tiltyard.Listed[Sum]]:
        if data is None or not data.is_file():
            raise tiltyard.UsageError("Name the file of sums with --data.")
        tasks = []
        for number, line in enumerate(data.read_bytes().splitlines(), 1):
            try:
                row = json.loads(line)
                task = Sum(row["question"], int(row["answer"]))
                tasks.append(tiltyard.Listed(row["id"], task, (row["split"],)))
            except (ValueError, KeyError, TypeError) as error:
                raise tiltyard.UsageError(f"{data}, line {number}: {error!r}") from None
        return tasks

    async def begin(self, task: Sum, saved: tiltyard.Snapshot | None) -> tiltyard.Observation:
        self.given: int | None = None
        self.tools = tiltyard.Toolbox([self.answer, self.submit])
        parts = (tiltyard.Text(text=task.question),)
        return tiltyard.Observation(parts=parts, tools=self.tools.specs)

    async def act(self, action: tiltyard.Action) -> tiltyard.Observation:
        return await self.tools.call(action)

    async def score(self) -> tiltyard.Grade:
        right = tiltyard.Requirement(id="right", earned=float(self.given == self.task.answer))
        return tiltyard.Grade.of([right])

    def answer(self, value: int) -> None:
        """Give your answer."""
        self.given = value

    def submit(self, note: str = "") -> tiltyard.Observation:
        """End the episode."""
        return tiltyard.Observation(ending="submitted")

    def reference(self) -> tiltyard.Agent:
        return Published(self.task.answer)


class Published:
    def __init__(self, answer: int) -> None:
        self.plan = [tiltyard.Action(name="answer", arguments={"value": answer})]

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        return self.plan.pop() if self.plan else tiltyard.Action(name="submit")
