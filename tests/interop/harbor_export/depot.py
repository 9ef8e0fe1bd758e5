"""A job of two shifts with no people, whose credit depends on what the agent saw."""

import io
from datetime import datetime

from PIL import Image

from tiltyard.jobs import Ground, Job, Rubric, Shift, tool

rubric = Rubric()


async def reference(desk):
    await desk.bash("cat papers/slip.txt")
    await desk.call("view", path="papers/label.png")
    await desk.bash("tool sign_off")
    await desk.call("end_shift")
    await desk.call("write_file", path="report.txt", content=await desk.bash("cat late.txt"))
    return "Signed off."


class Depot(Job):
    """Check a delivery."""

    rubric = rubric
    solutions = (reference,)
    command_minutes = 10

    def draw(self, rng):
        days = [datetime(2027, 3, day, 9) for day in (1, 2)]
        self.shifts = [Shift(start=day, end=day.replace(hour=17)) for day in days]
        self.at(days[1], lambda: self.deliver("late.txt", f"Pallet {self.code('LATE')}"))
        self.signed = []

    def request(self):
        return "Check the slip and the label, and sign off. Tomorrow, report on the late pallet."

    def handover(self):
        return f"Sign-offs so far: {len(self.signed)}."

    def files(self, rng):
        Image.new("L", (40, 40), "white").save(label := io.BytesIO(), "PNG")
        return {
            "papers/slip.txt": f"Slip {self.code('SLIP')}",
            "papers/label.png": label.getvalue(),
        }

    @tool(minutes=5)
    def sign_off(self) -> str:
        """Accept the delivery."""
        self.signed.append(self.call)
        return "Signed."

    @tool(minutes=0)
    def ledger(self) -> list[int]:
        """Every pallet there has ever been."""
        return list(range(10_000))

    @tool(minutes=0)
    def scanner(self) -> str:
        """It is broken, which is the author's fault."""
        raise RuntimeError(f"The scanner lost {self.code('SLIP')}")


@rubric.done
def done(job, work):
    return bool(job.signed)


@rubric.check()
def slip(job, work):
    ground = Ground(what="the slip", shown=(job.code("SLIP"),))
    return work.credit((bool(job.signed), "Signed."), ground, by=next(iter(job.signed), None))


@rubric.check()
def label(job, work):
    ground = Ground(what="the label", pages=(("papers/label.png", 1),))
    return work.credit((bool(job.signed), "Signed."), ground, by=next(iter(job.signed), None))


@rubric.check()
def report(job, work):
    ground = Ground(what="the late pallet", shown=(job.code("LATE"),))
    return work.credit((bool(work.data("report.txt")), "Reported."), ground)
