"""Small trainings."""

import asyncio
from pathlib import Path

from tiltyard.cli.train_config import TrainConfig

PARITY = str(Path(__file__).with_name("parity.py"))
SMALL = {"tasks": 2, "group": 4, "reply_tokens": 2, "seeds": "0-7", "held_out_seeds": "8-9"}


def plan_of(env=PARITY, **settings):
    return asyncio.run(TrainConfig.parse({"model": "m", **SMALL, **settings}, "test").plan(env))
