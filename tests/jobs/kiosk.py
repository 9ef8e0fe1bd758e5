"""A job whose service tells whoever connects what `sign.txt` said when it started."""

from datetime import datetime

from tiltyard.jobs import Job, Rubric, Shift

SERVE = """\
import os, socket
sign = open("sign.txt", "rb").read()
listener = socket.create_server(("127.0.0.1", 8123))
if not os.fork():
    while True:
        with listener.accept()[0] as line:
            line.sendall(sign)
"""
ASK = "bash -c 'cat < /dev/tcp/127.0.0.1/8123'"
rubric = Rubric()


@rubric.check()
async def is_open(job, work):
    said = (await work.run_unseen(f"{job.service_command} && {ASK}", {})).result.stdout
    return said == "open", f"It said {said!r}."


class Kiosk(Job):
    """Open the kiosk."""

    rubric = rubric
    service_command = "python3 -S serve.py"

    def draw(self, rng):
        days = (1, 2, 3)
        self.shifts = [
            Shift(start=datetime(2027, 3, day, 9), end=datetime(2027, 3, day, 17)) for day in days
        ]
        self.at(datetime(2027, 3, 3, 8), lambda: self.deliver("sign.txt", "delivered"))

    def request(self):
        return "Please open the kiosk."

    def files(self, rng):
        return {"serve.py": SERVE, "sign.txt": "closed"}
