import pytest

from tests.shared_data import shared_data


@pytest.fixture(autouse=True)
def data(monkeypatch):
    monkeypatch.setenv("ALFWORLD_DATA", str(folder := shared_data("alfworld")))
    return folder
