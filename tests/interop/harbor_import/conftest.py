import pytest

from tests.interop.harbor_import import playing


@pytest.fixture(scope="session")
def harbor_engine(docker, tmp_path_factory):
    playing.import_image(docker)
    return {
        **docker,
        "DOCKER_BUILDKIT": "0",
        "TILTYARD_CACHE": str(tmp_path_factory.mktemp("cache")),
    }


@pytest.fixture
def machines(harbor_engine, monkeypatch):
    """The backend that episodes run on."""
    for name, value in harbor_engine.items():
        monkeypatch.setenv(name, value)
    return "bubblewrap"
