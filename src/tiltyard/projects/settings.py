"""What `tiltyard.project(...)` can say about a project."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal

from tiltyard.core.value import Config
from tiltyard.sandbox.config import SandboxConfig


class ProjectSettings(Config):
    """
    Attributes:
        name: By default the name of the project's folder or file.
        request: What the agent is asked. By default `request.md`, or the module's docstring.
        sandbox: Serves the agent, the setup and the tests.
        test_sandbox: If given, every test runs in a fork of its own, under this config.
        fixtures: Shown read-only as `fixtures/` in the workspace. By default `fixtures/`.
        starter: The files that the agent starts with. By default `starter/`.
        reference: A submission that solves the project. By default `reference/`.
        oracle: The file of a project with the same tests and a reference that earns 1, by means
            that an agent lacks.
        answer_keys: Files and folders with hidden tests or answers, in each of which the audit
            wants a canary. By default the project's main file.
        prepare: What `tiltyard prepare` calls, with a folder of sources and a way to report.
        prepared: Whether that has been done.
    """

    name: str | None = None
    version: str = "1"
    description: str | None = None
    capabilities: tuple[str, ...] = ()
    request: str | None = None
    sandbox: SandboxConfig = SandboxConfig()
    test_sandbox: SandboxConfig | None = None
    fixtures: Path | None = None
    starter: Path | None = None
    reference: Path | None = None
    reference_kind: Literal["full", "partial"] = "full"
    oracle: Path | None = None
    answer_keys: tuple[Path, ...] = ()
    prepare: Callable[[Path | None, Callable[[str], None]], Awaitable[None]] | None = None
    prepared: Callable[[], bool] | None = None
