"""Write the lines a, b and c into `notes`, in that order."""

import tiltyard

# The output and the file are large enough to be stored as blobs, and differ every time.
WRITE = (
    "grep -qs {0} notes || echo {0} >> notes; head -c 1500 /dev/urandom | base64 >noise; cat noise"
)


@tiltyard.setup
async def build():
    if (built := await tiltyard.run("cat notes > built")).exit_code:
        raise RuntimeError(built.stderr)


@tiltyard.test("notes_{name}", cases=["seen", "unseen"], held_out=lambda name: name == "unseen")
async def notes(name: str):
    (tiltyard.session_path() / "wanted").write_text("a b c ")
    found = await tiltyard.run('[ "$(echo $(cat built)) " = "$(cat wanted)" ]')
    return {"passed": found.exit_code == 0}


class Worker:
    """It leaves a process running, and repeats a command that it is told was interrupted."""

    commands = ("sleep 50 &", *map(WRITE.format, "abc"))

    def __init__(self):
        self.taken = 0

    async def act(self, observation):
        if observation.text.startswith("[The episode was interrupted"):
            self.taken -= 1
        self.taken += 1
        if self.taken > len(self.commands):
            return tiltyard.Action(name="submit")
        return tiltyard.Action(name="bash", arguments={"command": self.commands[self.taken - 1]})

    def save(self):
        return self.taken

    def load(self, memory):
        self.taken = memory


class Dawdler(Worker):
    commands = ("sleep 2", *Worker.commands)
