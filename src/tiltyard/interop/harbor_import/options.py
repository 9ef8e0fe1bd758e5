"""What follows the path in `harbor:PATH?reward=KEY&env=NAME`."""

import os
import re
import urllib.parse
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator

from tiltyard.core.errors import UsageError
from tiltyard.core.value import Config

_WHOLE = re.compile(r"\$\{([^}:]+)(?::-(.*))?\}")
_WITHIN = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


class Options(Config):
    """
    Attributes:
        reward: The key of `reward.json` that is the reward.
        env: The host's variables that a task may read. It gets no others.
        processes: Whether what the agent left running is still there for the verifier.
    """

    reward: str | None = None
    env: Annotated[tuple[str, ...], BeforeValidator(lambda names: names.split(","))] = ()
    processes: Literal["servers", "keep", "kill"] = "servers"

    @property
    def lent(self) -> dict[str, str]:
        return {name: os.environ[name] for name in self.env if name in os.environ}

    def variables(self, given: Mapping[str, str]) -> dict[str, str]:
        """A value that is all `${NAME}` or `${NAME:-default}` is filled in."""
        found = {key: _WHOLE.fullmatch(value) for key, value in given.items()}
        return {key: self._fill(match) if match else given[key] for key, match in found.items()}

    def headers(self, given: Mapping[str, str]) -> dict[str, str]:
        return {key: _WITHIN.sub(self._fill, value) for key, value in given.items()}

    def _fill(self, template: re.Match[str]) -> str:
        name, default = template.groups()
        if (value := self.lent.get(name, default)) is not None:
            return value
        if name in self.env:
            raise UsageError(f"it needs the variable {name}, which is not set.")
        raise UsageError(
            f"it reads the host's variable {name}. To allow that, run 'harbor:PATH?env={name}'."
        )


def split_source(source: str) -> tuple[Path, Options]:
    path, _, query = (source, "", "") if os.path.exists(source) else source.partition("?")
    pairs = urllib.parse.parse_qs(query, keep_blank_values=True)
    given = {key: ",".join(values) for key, values in pairs.items()}
    return Path(path).expanduser().resolve(), Options.parse(given, f"harbor:{source}")
