"""A worker as Ray starts it, but in this process."""

import asyncio
import contextlib
import os
from pathlib import Path

import pytest

from tests.cluster.test_parcel import PASSES
from tiltyard import open_sandbox
from tiltyard.cluster import spread, worker
from tiltyard.cluster.needs import needed_by
from tiltyard.cluster.parcel import moved, pack
from tiltyard.core.errors import SandboxError
from tiltyard.jobs.settings import SALT_VARIABLE
from tiltyard.lookup import Recipe
from tiltyard.sandbox import backends


@pytest.fixture
def start(monkeypatch, tmp_path, project_at):
    """Gives the worker's fault. What a worker changes in its process is put back."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv(SALT_VARIABLE, "")
    monkeypatch.delenv("RAY_AUTH_MODE", raising=False)
    monkeypatch.setattr(backends, "_guards", [])
    monkeypatch.setattr(worker, "open_models_by", lambda opener: None)

    async def start_worker(code="", working_folder=tmp_path):
        recipe = Recipe(env=str(project_at(code + PASSES)))
        one = worker.Worker(spread._orders(recipe, [])._replace(folder=Path(working_folder)))
        fault = await one.start(lambda: asyncio.sleep(0, pack(needed_by(recipe)).archive))
        stack.enter_context(one._hold)
        return fault

    with contextlib.ExitStack() as stack:
        yield start_worker


async def test_the_original_of_a_hidden_copy_and_the_working_folder_are_blank(start, tmp_path):
    original, working_folder = "/usr/share/misc", "/usr/share/doc"
    assert os.listdir(original) and os.listdir(working_folder)
    assert await start(working_folder=working_folder) is None
    (root,) = tmp_path.glob("cache/cluster/*/files")
    async with open_sandbox(hidden=[moved(root, original)]) as box:
        found = await box.run(f"find {original} {working_folder} -mindepth 1")
    assert (found.exit_code, found.stdout) == (0, "")


async def test_a_network_needs_rays_token(start, monkeypatch):
    fault = await start("envoi.project(sandbox=envoi.SandboxConfig(network=True))")
    assert "RAY_AUTH_MODE=token" in fault
    with pytest.raises(SandboxError, match="RAY_AUTH_MODE=token"):
        await open_sandbox(network=True)
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    async with open_sandbox(network=True) as box:
        assert (await box.run("true")).exit_code == 0
