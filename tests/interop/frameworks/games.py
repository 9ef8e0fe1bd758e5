"""A Gymnasium environment of text, written as its users write them."""

import secrets
import threading
import time

import gymnasium
from gymnasium import spaces


class Password(gymnasium.Env):
    """Each wrong guess costs 1, and the right one earns 10."""

    observation_space = spaces.Text(80, charset="abcdefghijklmnopqrstuvwxyz0123456789 .")
    action_space = spaces.Text(8)
    open = 0

    def __init__(self, fair=True):
        self.fair, self.thread = fair, threading.get_ident()
        Password.open += 1

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.word = f"w{self.np_random.integers(10**6) if self.fair else secrets.randbits(20)}"
        return f"say {self.word}{(options or {}).get('end', '.')}", {"answer": "hidden"}

    def step(self, action):
        assert threading.get_ident() == self.thread
        if action == "crash":
            raise OSError("the game broke")
        time.sleep(1 if action == "dawdle" else 0)
        won = action == self.word
        return "yes." if won else "no.", 10 if won else -1, won, False, {"answer": "hidden"}

    def close(self):
        Password.open -= 1


gymnasium.register("Password-v0", Password, max_episode_steps=4)
