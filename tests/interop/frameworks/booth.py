"""A game with all that an adapter must carry: new tools, an image, a new shift, and failures."""

import io

import PIL.Image

import tiltyard

SECRET = "the key is 7341"
BAD_SEED = 13


class Booth:
    spec = tiltyard.Spec(name="booth", briefings=("request", "rules"))

    def unlock(self) -> str:
        """Open the cupboard."""
        self.tools = tiltyard.Toolbox([*self.plain, self.take_prize])
        return "Unlocked."

    def take_prize(self) -> str:
        """Take it."""
        self.won = True
        return "Taken."

    def look(self) -> list:
        """See the booth."""
        PIL.Image.new("RGB", (64, 64), "red").save(file := io.BytesIO(), "PNG")
        return ["A red wall.", tiltyard.Image(data=file.getvalue())]

    def sleep(self) -> tiltyard.Observation:
        """Go home."""
        return tiltyard.Observation(parts=(tiltyard.Text(text="It is Tuesday."),), new_shift=True)

    def crash(self) -> str:
        """Break the environment."""
        raise OSError("the booth fell over")

    def spoil(self) -> str:
        """Break the grader."""
        self.spoilt = True
        return "Spoilt."

    async def reset(self, task):
        task = tiltyard.Task.of(task)
        if task.seed == BAD_SEED:
            raise OSError("the booth is shut")
        self.won = self.spoilt = False
        self.plain = [self.unlock, self.look, self.sleep, self.crash, self.spoil]
        self.tools = tiltyard.Toolbox(self.plain)
        request = tiltyard.Text(text=f"It is Monday at booth {task.seed}, by {task.briefing}.")
        return tiltyard.Observation(parts=(request,), tools=self.tools.specs)

    async def step(self, action):
        return (await self.tools.call(action)).model_copy(update={"tools": self.tools.specs})

    async def grade(self):
        if self.spoilt:
            raise KeyError(SECRET)
        return tiltyard.Grade.of([tiltyard.Requirement(id="won", earned=self.won, evidence=SECRET)])

    async def snapshot(self): ...

    async def restore(self, snapshot): ...

    async def close(self): ...
