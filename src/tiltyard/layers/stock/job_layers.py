"""Stock layers for jobs. They change the world itself, so the shell and the clock agree."""

import re
from typing import ClassVar

from pydantic import Field

from tiltyard.core.agent import Agent
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Observation, Task, Text
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Trace
from tiltyard.jobs.conditions import COVER_NOTE, Condition
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.layers.coping import Overlooking
from tiltyard.layers.layer import Layer
from tiltyard.layers.wrapping import Around, Wrapping

_A_YEAR_IN_HOURS = 365 * 24
_NAME = re.escape(COVER_NOTE)
_COVER_NOTE = re.compile(
    rf"Attached: \S+/{_NAME}\n|--- attachment: {_NAME} ---\n(?s:.*?)--- end of {_NAME} ---\n"
)


class _JobLayer(Layer):
    def condition(self) -> Condition:
        raise NotImplementedError

    def coping(self, agent: Agent) -> Agent:
        return agent

    def wrap(self, inner: Wrapping, find: object) -> Wrapping:
        if not isinstance(inner.centre.environment, JobEnvironment):
            raise UsageError(
                f"{self.kind} needs a job that runs in this process, and {inner.spec.name} is not "
                "one. For a job on a server, give the layer to `tiltyard serve`."
            )
        return _Imposing(self, inner)


class _Imposing(Wrapping):
    layer: _JobLayer

    async def begin(self, task: Task, snapshot: Snapshot | None, around: Around) -> Observation:
        around.trace.append(Trace(layer=self.layer.kind, kind="imposed", detail=str(self.layer)))
        conditions = (*around.conditions, self.layer.condition())
        return await self.inner.begin(task, snapshot, around._replace(conditions=conditions))

    def coping(self, agent: Agent) -> Agent:
        return self.layer.coping(self.inner.coping(agent))


class SlowPerson(_JobLayer):
    """Replies take `minutes` longer. `person` is words of a name or a role; by default, all."""

    kind: ClassVar[str] = "slow_person"

    person: str | None = None
    minutes: float = Field(default=60, gt=0, le=60 * _A_YEAR_IN_HOURS)

    def condition(self) -> Condition:
        return Condition(person=self.person, later_minutes=self.minutes)


class AbsentPerson(_JobLayer):
    """Away for the first `hours` of the job. Whoever writes is told until when."""

    kind: ClassVar[str] = "absent_person"

    person: str | None = None
    hours: float = Field(default=4, gt=0, le=_A_YEAR_IN_HOURS)

    def condition(self) -> Condition:
        return Condition(person=self.person, away_hours=self.hours)


class TighterDeadline(_JobLayer):
    """Each shift ends after `share` of its time."""

    kind: ClassVar[str] = "tighter_deadline"

    share: float = Field(default=0.5, gt=0, lt=1)

    def condition(self) -> Condition:
        return Condition(shift_share=self.share)


class ExtraAttachment(_JobLayer):
    """A cover note is the first attachment of every message and e-mail that has any."""

    kind: ClassVar[str] = "extra_attachment"

    def condition(self) -> Condition:
        return Condition(cover_notes=True)

    def coping(self, agent: Agent) -> Agent:
        return Overlooking(agent, _without_cover_notes)


def _without_cover_notes(seen: Observation) -> Observation:
    parts = (
        Text(text=_COVER_NOTE.sub("", p.text)) if isinstance(p, Text) else p for p in seen.parts
    )
    return seen.model_copy(update={"parts": tuple(parts)})
