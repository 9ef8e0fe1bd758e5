import os
import subprocess

import pytest

from tests import debian_engine
from tests.interop.harbor_import import playing


@pytest.fixture(scope="session")
def harbor_engine(tmp_path_factory):
    with debian_engine.engine() as variables:
        playing.import_image(variables)
        # Harbor's template begins with this image, which cannot be pulled here.
        tag = ["docker", "tag", playing.IMAGE, "ubuntu:24.04"]
        subprocess.run(tag, env=os.environ | variables, check=True)
        yield variables


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def engine(harbor_engine, cache, monkeypatch):
    for name, value in {**harbor_engine, "TILTYARD_CACHE": cache}.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(params=["bubblewrap", "docker"])
def either(request, engine, monkeypatch):
    monkeypatch.setenv("TILTYARD_SANDBOX", request.param)
    return request.param


@pytest.fixture
def machines(engine, monkeypatch):
    monkeypatch.setenv("TILTYARD_SANDBOX", "docker")
    return "docker"
