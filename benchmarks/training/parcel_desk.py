"""Another job of two calls, with other tools and answers, on which to measure transfer."""

import random
import re
from pathlib import Path
from typing import Literal, get_args

from tiltyard import Observation, Text, ToolError
from tiltyard.jobs import Call, Desk, Ground, Job, Rubric, Texts, Work, tool

Answer = Literal["refund", "wait", "close"]

_SCANS = Texts(Path(__file__).parent).table("words")["parcels"]

rubric: Rubric["ParcelDesk"] = Rubric()


async def reference(desk: Desk) -> None:
    scan = await desk.call("track", parcel=int(re.findall(r"parcel (\d+)", desk.opening)[0]))
    await desk.call("answer", action=next(a for a, scans in _SCANS.items() if scan in scans))


class ParcelDesk(Job):
    """Answer a complaint about a parcel, by its last scan."""

    tools_only = True
    rubric = rubric
    solutions = (reference,)

    def draw(self, rng: random.Random) -> None:
        self.parcel, self.right = rng.randrange(1000, 10_000), rng.choice(get_args(Answer))
        self.scan = rng.choice(_SCANS[self.right])
        self.given: Call | None = None

    def request(self) -> str:
        return (
            "Track the parcel, then answer. Refund if it is gone. Wait if it is still to come. "
            f"Close if it has come.\nA complaint about parcel {self.parcel}."
        )

    @tool()
    def track(self, parcel: int) -> str:
        """Read a parcel's last scan."""
        if parcel != self.parcel:
            raise ToolError("there is no such parcel.")
        return str(self.scan)

    @tool()
    def answer(self, action: Answer) -> Observation:
        """This ends the job."""
        self.given = self.call
        return Observation(parts=(Text(text="Recorded."),), ending="terminal")


@rubric.check(capability="stateful-tool-use")
def right(job: ParcelDesk, work: Work) -> tuple[float, str]:
    said = job.given.arguments["action"] if job.given else "nothing"
    outcome = said == job.right, f"Said {said}, and it was {job.right}."
    return work.credit(outcome, Ground(what="the scan", shown=(job.scan,)), by=job.given)
