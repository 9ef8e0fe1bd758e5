"""A cheap job with two shifts and a picture, and no people."""

import io
from datetime import datetime

from PIL import Image

from tiltyard.jobs import Job, Rubric, Shift, tool

EVIDENCE = "The ledger holds"
rubric = Rubric()


class Stocktake(Job):
    """Book today's count tomorrow."""

    rubric = rubric

    def draw(self, rng):
        self.count, self.booked = rng.randint(1000, 9999), []
        days = [(datetime(2027, 3, n, 9), datetime(2027, 3, n, 17)) for n in (1, 2)]
        self.shifts = [Shift(start=start, end=end) for start, end in days]

    def request(self):
        return "Book the number in count.txt, in the second shift."

    def files(self, rng):
        Image.new("RGB", (8, 8), "red").save(picture := io.BytesIO(), "PNG")
        return {"count.txt": str(self.count), "shelf.png": picture.getvalue()}

    @tool()
    def book(self, count: int) -> str:
        """Book the count."""
        self.booked.append((count, self.now.day))
        return "Booked."

    @tool()
    def crash(self) -> str:
        """A tool with a bug."""
        raise KeyError(f"{EVIDENCE} {self.count}")


@rubric.done
def done(job, work):
    return bool(job.booked)


@rubric.check()
def booked(job, work):
    return job.booked == [(job.count, 2)], f"{EVIDENCE} {job.booked}."
