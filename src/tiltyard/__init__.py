"""Verified, long-horizon environments for training and evaluating LLM agents.

The names below are the public API. Each is imported on first use, so that importing is quick.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiltyard.core.agent import Agent, Move, Usage
    from tiltyard.core.driver import Driver, Listed, Need
    from tiltyard.core.environment import Environment, Spec
    from tiltyard.core.errors import (
        InfrastructureError,
        SetupError,
        TiltyardError,
        ToolError,
        UsageError,
        WorkspaceError,
    )
    from tiltyard.core.grade import Grade, Requirement
    from tiltyard.core.interaction import Action, Image, Observation, Task, Text, ToolSpec
    from tiltyard.core.snapshot import File, Snapshot
    from tiltyard.core.tools import Toolbox
    from tiltyard.layer_files import load_layers, save_layers
    from tiltyard.layers import Blocked, Link, Rules, Setup
    from tiltyard.lookup import make
    from tiltyard.projects.context import run, session_path, session_sandbox
    from tiltyard.projects.declare import (
        Suite,
        clear_environment,
        project,
        setup,
        suite,
        teardown,
        test,
    )
    from tiltyard.projects.documents import Documents
    from tiltyard.runs.episode import Budget, Episode
    from tiltyard.runs.rollout import rollout
    from tiltyard.runs.store import Store
    from tiltyard.sandbox.backends import open_sandbox
    from tiltyard.sandbox.config import Limits, Mount, SandboxConfig
    from tiltyard.sandbox.folders import cache_folder
    from tiltyard.sandbox.protocol import RunResult, Sandbox
    from tiltyard.sandbox.tools import ShellTools
    from tiltyard.server.client import Client, Session, connect, connect_session
    from tiltyard.server.sync import connect_session_sync, connect_sync

_HOMES = {
    "core.agent": "Agent Move Usage",
    "core.driver": "Driver Listed Need",
    "core.environment": "Environment Spec",
    "core.errors": "InfrastructureError SetupError TiltyardError ToolError UsageError "
    "WorkspaceError",
    "core.grade": "Grade Requirement",
    "core.interaction": "Action Image Observation Task Text ToolSpec",
    "core.snapshot": "File Snapshot",
    "core.tools": "Toolbox",
    "layer_files": "load_layers save_layers",
    "layers": "Blocked Link Rules Setup",
    "lookup": "make",
    "projects.context": "run session_path session_sandbox",
    "projects.declare": "Suite clear_environment project setup suite teardown test",
    "projects.documents": "Documents",
    "runs.episode": "Budget Episode",
    "runs.rollout": "rollout",
    "runs.store": "Store",
    "sandbox.backends": "open_sandbox",
    "sandbox.config": "Limits Mount SandboxConfig",
    "sandbox.folders": "cache_folder",
    "sandbox.protocol": "RunResult Sandbox",
    "sandbox.tools": "ShellTools",
    "server.client": "Client Session connect connect_session",
    "server.sync": "connect_session_sync connect_sync",
}

__all__ = [
    "Action",
    "Agent",
    "Blocked",
    "Budget",
    "Client",
    "Documents",
    "Driver",
    "Environment",
    "Episode",
    "File",
    "Grade",
    "Image",
    "InfrastructureError",
    "Limits",
    "Link",
    "Listed",
    "Mount",
    "Move",
    "Need",
    "Observation",
    "Requirement",
    "Rules",
    "RunResult",
    "Sandbox",
    "SandboxConfig",
    "Session",
    "Setup",
    "SetupError",
    "ShellTools",
    "Snapshot",
    "Spec",
    "Store",
    "Suite",
    "Task",
    "Text",
    "TiltyardError",
    "ToolError",
    "ToolSpec",
    "Toolbox",
    "Usage",
    "UsageError",
    "WorkspaceError",
    "cache_folder",
    "clear_environment",
    "connect",
    "connect_session",
    "connect_session_sync",
    "connect_sync",
    "load_layers",
    "make",
    "open_sandbox",
    "project",
    "rollout",
    "run",
    "save_layers",
    "session_path",
    "session_sandbox",
    "setup",
    "suite",
    "teardown",
    "test",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                value = globals()[name] = getattr(importlib.import_module(f"tiltyard.{home}"), name)
                return value
        raise AttributeError(f"module 'tiltyard' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
