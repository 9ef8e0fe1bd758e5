"""A job that uses the shell, the line from the shell to its tools, and the clock."""

from tiltyard.jobs import Job, Rubric, tool

rubric = Rubric()


async def reference(desk):
    await desk.bash("sleep 50 & tool ring")
    await desk.call("wait", minutes=5)
    await desk.call("ring")
    return "I rang."


class Bell(Job):
    """Ring at least twice."""

    rubric = rubric
    solutions = (reference,)

    def draw(self, rng):
        self.rings = 0

    def request(self):
        return "Please ring the bell twice."

    @tool(minutes=1)
    def ring(self) -> str:
        """Ring the bell."""
        self.rings += 1
        return f"Ring {self.rings}."


@rubric.check()
def rang(job, work):
    return job.rings >= 2, f"{job.rings} rings."
