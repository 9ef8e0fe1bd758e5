"""What the agent is told as a shift begins."""

from tiltyard.jobs.toolkit.setup import ABOUT
from tiltyard.jobs.world import World

_DESK = (
    "Your files are in /workspace. {about} `view` shows you a picture or a page. In the shell, "
    "`tool NAME 'JSON'` calls the job's tools. Actions take time on the job's clock, and count "
    "from when they begin. When you decide something, cite what it rests on: a message's ref, or "
    "the numbers that identify a record. End with `submit` and a note for whoever asked."
)
_SHIFTS = (
    "This is shift {number} of {count}. Between shifts you forget everything, old messages "
    "included, and only /workspace is kept. `end_shift` takes you to the next."
)


def opening(world: World, briefing: str) -> str:
    job = world.job
    parts = [job.request(), job.rules() if briefing == "rules" else ""]
    if not job.tools_only:
        parts += ["---", _DESK.format(about=ABOUT)]
    if len(job.shifts) > 1:
        parts.append(_SHIFTS.format(number=world.shift_number + 1, count=len(job.shifts)))
    if listed := [f"- {person.name}, {person.role}" for person in job.people if person.listed]:
        parts.append("\n".join(["You can write to:", *listed]))
    return "\n\n".join(part.strip() for part in (*parts, world.handover) if part)
