"""The agent of `tiltyard run`. Only here does a `cmd:` agent get a model and mounts."""

import contextlib
from pathlib import Path

from tiltyard.agents.choice import ChosenAgent, open_agent, open_command
from tiltyard.agents.mounts import read_mounts
from tiltyard.cli.run_config import RunConfig
from tiltyard.core.environment import Environment, HasKeys
from tiltyard.core.errors import UsageError
from tiltyard.lookup import is_url, locate
from tiltyard.projects.project import MAIN_FILES


def open_run_agent(
    name: str, env: str, sample: Environment, settings: RunConfig
) -> contextlib.AbstractAsyncContextManager[ChosenAgent]:
    kind, _, command = name.partition(":")
    if kind != "cmd":
        if settings.mounts:
            raise UsageError(f"Mounts bring a cmd: agent's program. {name} takes none.")
        return open_agent(name, sample, settings.model)
    if is_url(env) and (settings.model or settings.mounts):
        raise UsageError(
            f"The sandboxes of {env} are on its server, out of reach of a model or mounts."
        )
    private = _private(env, sample, settings) if settings.mounts else {}
    return open_command(command, settings.model, read_mounts(settings.mounts, private))


def _private(env: str, sample: Environment, settings: RunConfig) -> dict[str, Path]:
    private = {"the store": settings.out.expanduser()}
    if (source := Path(locate(env).removeprefix("harbor:"))).is_absolute():
        is_a_folder = source.name in MAIN_FILES  # with its reference and fixtures
        private["the environment's source"] = source.parent if is_a_folder else source
    if settings.data:
        private["the data"] = settings.data.expanduser()
    keys = sample.answer_keys() if isinstance(sample, HasKeys) else {}
    return private | {f"the answer key {name}": path for name, path in keys.items()}
