"""A team's cases and its verifier, as an `Environment`."""

import copy
import functools
import inspect
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from types import MethodType, ModuleType
from typing import Any, Literal

from pydantic import JsonValue, ValidationError
from pydantic_core import to_jsonable_python

from tiltyard.cases.case import Case, digest_of
from tiltyard.cases.declaration import Declaration
from tiltyard.cases.reading import read_cases
from tiltyard.cases.verifier import Verifier, call
from tiltyard.core.environment import EnvironmentFactory, Spec
from tiltyard.core.errors import InfrastructureError, ToolError, UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Ending, Observation, Task, Text
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.tools import Toolbox
from tiltyard.core.value import Value, explain


def cases_factory(module: ModuleType, data: Path | None) -> EnvironmentFactory:
    """`module` defines `verify`. Without `data`, the cases are those that it names as DATA."""
    file = Path(str(module.__file__))
    declared = Declaration.of(module)
    verifier = Verifier(module.verify, declared.verify_seconds, file)
    if data is None:
        if declared.data is None:
            raise UsageError(
                f'{file} has a verifier but no cases. Give --data, or write DATA = "cases.csv".'
            )
        data = file.parent / declared.data
    cases = read_cases(data.expanduser(), declared.prompt, declared.id)
    # A seed is a place in the list, so any change to the list must stop a run from resuming.
    # What follows the plus sign is no part of the version for a gate, which goes by ids.
    contents = digest_of([(case.id, case.digest, case.request) for case in cases])
    spec = Spec(
        name=declared.name,
        version=f"{declared.version}+{contents}",
        kind="driver",
        description=(inspect.getdoc(module) or "").partition("\n")[0],
        restore="exact",
        tasks=len(cases),
    )
    tools = [_as_method(tool) for tool in declared.tools]
    make = functools.partial(CasesEnvironment, spec, cases, verifier, tools)
    make()  # a faulty tool is refused now, and not in every episode
    return make


class _Progress(Value):
    """A snapshot's state. It names the case, and holds none of its columns."""

    format: Literal[1] = 1
    case: str
    digest: str
    calls: tuple[Action, ...] = ()
    state: dict[str, JsonValue] = {}
    answer: str = ""
    ending: Ending | None = None


class CasesEnvironment:
    def __init__(
        self,
        spec: Spec,
        cases: Sequence[Case],
        verifier: Verifier,
        tools: Sequence[Callable[..., Any]],
    ) -> None:
        self.spec, self._cases, self._verifier = spec, cases, verifier
        self._toolbox = Toolbox([*(MethodType(tool, self) for tool in tools), self.submit])
        self._case = cases[0]
        self._open: _Progress | None = None
        self._grade: Grade | None = None

    def submit(self, note: str = "") -> Observation:
        """Give your answer. This ends the episode.

        Args:
            note: The answer, in the form that the request asks for.
        """
        self._update(answer=note.strip())
        return Observation(parts=(Text(text="Submitted."),), ending="submitted")

    def task_id(self, seed: int) -> str | None:
        return self._cases[seed].id if 0 <= seed < len(self._cases) else None

    async def reset(self, task: Task | int) -> Observation:
        task = Task.of(task)
        id = task.id or self.task_id(task.seed)
        if id is None:
            last = len(self._cases) - 1
            raise UsageError(f"There is no case {task.seed}. The seeds go from 0 to {last}.")
        case = self._cases[task.seed] if id == self.task_id(task.seed) else self._find(id)
        return self._begin(case, _Progress(case=id, digest=case.digest))

    async def step(self, action: Action) -> Observation:
        if self._progress.ending:
            raise UsageError("The episode has ended. Call reset to begin another.")
        observation = await self._toolbox.call(action)
        self._update(ending=observation.ending)
        return observation

    async def grade(self) -> Grade:
        if self._grade is None:
            self._update(ending=self._progress.ending or "submitted")
            done, case = copy.deepcopy(self._progress), self._case
            given = {
                "case": copy.deepcopy(case.columns),
                "answer": done.answer,
                "calls": list(done.calls),
                "state": done.state,
            }
            requirement = await self._verifier.requirement(case.id, given)
            self._grade = Grade.of([requirement], details={"task_digest": case.digest})
        return self._grade

    async def snapshot(self) -> Snapshot:
        return Snapshot(state=self._progress.model_dump(mode="json"))

    async def restore(self, snapshot: Snapshot) -> Observation:
        try:
            progress = _Progress.model_validate(snapshot.state)
        except ValidationError as error:
            raise UsageError(
                f"The snapshot is not of a case, or is from a newer Tiltyard: {explain(error)}"
            ) from None
        case = self._find(progress.case)
        if case.digest != progress.digest:
            raise UsageError(f"The case {case.id!r} was edited after this snapshot was taken.")
        return self._begin(case, progress)

    async def close(self) -> None:
        pass

    async def _use(self, tool: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        made = Action(name=tool.__name__, arguments=to_jsonable_python(arguments))
        state = copy.deepcopy(self._progress.state)
        ours = {"case": copy.deepcopy(self._case.columns), "state": state}
        takes = inspect.signature(tool).parameters
        try:
            result = await call(tool, arguments | {k: v for k, v in ours.items() if k in takes})
        except ToolError:
            self._keep(made, state)
            raise
        self._keep(made, state)
        return result

    def _keep(self, made: Action, state: dict[str, JsonValue]) -> None:
        try:
            # Through JSON at every step, so that a restored episode is like any other.
            kept = json.loads(json.dumps(state, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise InfrastructureError(f"{made.name} must keep `state` JSON: {error}.") from None
        self._update(calls=(*self._progress.calls, made), state=kept)

    def _begin(self, case: Case, progress: _Progress) -> Observation:
        self._case, self._open, self._grade = case, progress, None
        tools = () if progress.ending else self._toolbox.specs
        return Observation(parts=(Text(text=case.request),), tools=tools, ending=progress.ending)

    def _find(self, id: str) -> Case:
        for case in self._cases:
            if case.id == id:
                return case
        raise UsageError(f"{self.spec.name} has no case {id!r}.")

    def _update(self, **fields: object) -> None:
        self._open = self._progress.model_copy(update=fields)

    @property
    def _progress(self) -> _Progress:
        if self._open is None:
            raise UsageError("No episode is open. Call reset first.")
        return self._open


def _as_method(tool: Callable[..., Any]) -> Callable[..., Any]:
    """`tool` as the agent sees it: without `case` and `state`, which the environment fills."""

    @functools.wraps(tool)
    async def method(environment: CasesEnvironment, /, **arguments: Any) -> Any:
        return await environment._use(tool, arguments)

    signature = inspect.signature(tool)
    first = inspect.Parameter("_environment", inspect.Parameter.POSITIONAL_ONLY)
    shown = [p for p in signature.parameters.values() if p.name not in ("case", "state")]
    vars(method)["__signature__"] = signature.replace(parameters=[first, *shown])
    return method
