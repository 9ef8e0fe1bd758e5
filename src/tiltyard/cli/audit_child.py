"""Resets an environment in another process, where sets come out in another order."""

import asyncio
import json
import os
import sys

from tiltyard.audit.bench import Bench
from tiltyard.audit.report import brief
from tiltyard.audit.settings import AuditSettings
from tiltyard.cli.output import command_output
from tiltyard.lookup import Recipe


async def opening_elsewhere(recipe: Recipe, briefing: str, seed: int) -> dict[str, str] | str:
    """What the agent has at the start, or why that is not known."""
    hashes = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    described = recipe.model_dump_json(exclude={"settings"})
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, described, briefing, str(seed)),
        env={**os.environ, "PYTHONHASHSEED": hashes},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    result, errors = await child.communicate()
    if child.returncode:
        return brief(errors.decode(errors="replace")[-200:])
    opening: dict[str, str] | str = json.loads(result)
    return opening


def _main(recipe: str, briefing: str, seed: str) -> None:
    with command_output(as_json=True) as output:
        bench = Bench(
            Recipe.model_validate_json(recipe).factory(), AuditSettings(briefing=briefing)
        )
        played = asyncio.run(bench.drive(int(seed), "reset", keep=(0,)))
        output.document(played.error.message if played.error else played.opening)


if __name__ == "__main__":
    _main(*sys.argv[1:])
