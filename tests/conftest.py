import asyncio
import textwrap

import pytest

import tiltyard
from tests import engines
from tiltyard.catalog.c_compiler import preparation, sources


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch, tmp_path):
    for name in ("MODEL", "TILTYARD_SALT", "TILTYARD_SANDBOX", "TILTYARD_IMAGE", "TILTYARD_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    # No test may reach an engine that it did not start.
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine")


@pytest.fixture(scope="session")
def docker():
    with engines.docker() as variables:
        yield variables


@pytest.fixture(scope="session")
def podman():
    with engines.podman() as variables:
        yield variables


@pytest.fixture
def use_backend(request, monkeypatch):
    def use(name):
        monkeypatch.setenv("TILTYARD_SANDBOX", name)
        if name != "bubblewrap":
            monkeypatch.setenv("TILTYARD_IMAGE", engines.IMAGE)
            for variable, value in request.getfixturevalue(name).items():
                monkeypatch.setenv(variable, value)
        return name

    return use


@pytest.fixture(params=["bubblewrap", "docker", "podman"])
def backend(request, use_backend):
    return use_backend(request.param)


@pytest.fixture
def write(tmp_path):
    """Writes files into a folder under `tmp_path`, and gives the folder."""

    def write_files(name, files):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(textwrap.dedent(text))
        return folder

    return write_files


@pytest.fixture
def project_at(write):
    """Writes a project whose main file is `code`, and gives its folder."""

    def write_project(code, files=(), name="project"):
        main = "import tiltyard as envoi\n" + textwrap.dedent(code)
        return write(name, {"environment.py": main, **dict(files)})

    return write_project


@pytest.fixture(scope="session")
def prepared() -> None:
    """`c-compiler`, prepared in the normal cache. No test contacts an upstream site."""

    async def refuse(self: sources.Upstream, folder: object) -> None:
        raise tiltyard.InfrastructureError("tests do not go there, but `tiltyard prepare` does")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources.Upstream, "download", refuse)
        if not preparation.prepared():
            asyncio.run(preparation.prepare(None, print))


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # Whichever test comes first waits for the downloads, which must not count against it.
    for item in items:
        if "prepared" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.timeout(300, func_only=True))
