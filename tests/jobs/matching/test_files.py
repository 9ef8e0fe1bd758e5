import socket
from pathlib import Path

import pytest
from huggingface_hub import constants

from tiltyard.core.errors import InfrastructureError
from tiltyard.jobs.matching import offline
from tiltyard.jobs.matching.files import EMBEDDER, FOLDER_VARIABLE


def test_a_filled_cache_needs_no_network(monkeypatch: pytest.MonkeyPatch) -> None:
    offline.prepare(print)
    used: list[object] = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: used.append(address))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *names, **_: used.append(names))
    offline.prepare(used.append)
    assert used == []


def test_a_failed_download_names_the_way_out(
    monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InfrastructureError, match=f"(?s)Could not download.*{FOLDER_VARIABLE}"):
        offline.prepare(print)


def test_a_local_folder_replaces_the_hub(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InfrastructureError, match=r"tokenizer\.json is missing"):
        EMBEDDER.file("tokenizer.json")
    path = tmp_path / EMBEDDER.repo / "tokenizer.json"
    path.parent.mkdir(parents=True)
    path.touch()
    assert EMBEDDER.file("tokenizer.json") == path
