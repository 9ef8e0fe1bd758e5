"""A game that needs no sandbox, so that the whole adaptation loop takes seconds."""

import re
from typing import Annotated

from pydantic import BaseModel, Field

import tiltyard
from tiltyard import Action, Observation, Text
from tiltyard.catalog.toy24.arithmetic import fault_in
from tiltyard.catalog.toy24.puzzles import numbers_of, solve

_REQUEST = (
    "Make 24 from these numbers: {numbers}.\nUse each once, with + - * / and brackets. "
    "Write your expression on the slate, and submit when it is right."
)
_SUBMITTED = Observation(parts=(Text(text="Submitted."),), ending="submitted")


class _Table(BaseModel, extra="forbid"):
    numbers: tuple[int, int, int, int]
    slate: str = ""
    ended: bool = False


class Toy24:
    spec = tiltyard.Spec(
        name="toy24", description="Make 24 from four numbers.", reference="full", restore="exact"
    )

    def __init__(self) -> None:
        self._tools = tiltyard.Toolbox([self.write, self.check, self.submit])
        self._open_table: _Table | None = None

    def write(self, expression: Annotated[str, Field(max_length=100)]) -> str:
        """Put an expression on the slate, in place of what is there."""
        self._table.slate = expression
        return f"The slate says: {expression}"

    def check(self) -> str:
        """Test the expression on the slate."""
        return f"Wrong: {fault}." if (fault := self._fault()) else "Right: it makes 24."

    def submit(self, note: str = "") -> Observation:
        """Hand in the slate. This ends the episode."""
        self._table.ended = True
        return _SUBMITTED

    async def reset(self, task: tiltyard.Task | int) -> Observation:
        numbers = numbers_of(tiltyard.Task.of(task).seed)
        return await self.restore(tiltyard.Snapshot(state={"numbers": list(numbers)}))

    async def step(self, action: Action) -> Observation:
        if self._table.ended:
            raise tiltyard.UsageError("The episode has ended. Call reset to begin another.")
        return await self._tools.call(action)

    async def grade(self) -> tiltyard.Grade:
        self._table.ended, fault = True, self._fault()
        evidence = f"The slate says {self._table.slate!r}: {fault or 'it makes 24'}."
        made = tiltyard.Requirement(id="makes_24", earned=float(not fault), evidence=evidence)
        return tiltyard.Grade.of([made])

    async def snapshot(self) -> tiltyard.Snapshot:
        return tiltyard.Snapshot(state=self._table.model_dump(mode="json"))

    async def restore(self, snapshot: tiltyard.Snapshot) -> Observation:
        try:
            self._open_table = table = _Table.model_validate(snapshot.state)
        except ValueError:
            raise tiltyard.UsageError("That is not a snapshot of toy24.") from None
        if table.ended:
            return _SUBMITTED
        request = _REQUEST.format(numbers=", ".join(map(str, table.numbers)))
        slate = f"\nThe slate says: {table.slate}" if table.slate else ""
        return Observation(parts=(Text(text=request + slate),), tools=self._tools.specs)

    async def close(self) -> None:
        pass

    def task_id(self, seed: int) -> str:
        return " ".join(map(str, sorted(numbers_of(seed))))

    def reference(self) -> tiltyard.Agent:
        return Solver()

    @property
    def _table(self) -> _Table:
        if self._open_table is None:
            raise tiltyard.UsageError("No episode is open. Call reset first.")
        return self._open_table

    def _fault(self) -> str | None:
        table = self._table
        return fault_in(table.slate, table.numbers) if table.slate.strip() else "the slate is empty"


class Solver:
    """Reads the numbers, writes a solution, checks it and submits."""

    def __init__(self) -> None:
        self._plan: list[Action] | None = None

    async def act(self, observation: Observation) -> Action:
        if self._plan is None:
            found = re.search(r"numbers: (\d+), (\d+), (\d+), (\d+)\.", observation.text)
            solution = found and solve([int(number) for number in found.groups()])
            write = Action(name="write", arguments={"expression": solution or ""})
            self._plan = [write, Action(name="check")]
        return self._plan.pop(0) if self._plan else Action(name="submit")
