import subprocess
import sys
from typing import Any

import pytest

from tiltyard.core.errors import UsageError
from tiltyard.models.config import ModelConfig

URL = "http://127.0.0.1:8000/v1"


@pytest.mark.parametrize(
    ("name", "provider", "model"),
    [
        ("vertex_ai/gemini-2.5-pro", "vertex_ai", "gemini-2.5-pro"),
        ("llama3", "openai", "llama3"),
        ("google/gemma-3-4b-it", "openai", "google/gemma-3-4b-it"),
        ("openai/openai/gpt-oss-20b", "openai", "openai/gpt-oss-20b"),
    ],
)
def test_a_name_without_a_provider_means_a_compatible_server(
    name: str, provider: str, model: str
) -> None:
    config = ModelConfig(name=name, base_url=URL)
    assert (config.provider, config.model) == (provider, model)


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        ({"name": "vertex/gemini-2.5-pro"}, "Did you mean 'vertex_ai'"),
        ({"name": "antropic/claude", "base_url": URL}, "Did you mean 'anthropic'"),
        ({"name": "gpt-4.1"}, "names no provider"),
        ({"name": "openai/"}, "names no model"),
        ({"name": "openai/m", "temprature": 1}, "Did you mean 'temperature'"),
        ({"name": "m", "base_url": "127.0.0.1:8000"}, "must be a URL"),
        ({"name": "m", "base_url": "http://127.0.0.1:port"}, "base_url"),
        ({"name": "openai/m", "context_tokens": 99, "max_output_tokens": 99}, "less than"),
    ],
)
def test_a_wrong_config_is_refused_with_advice(data: dict[str, Any], advice: str) -> None:
    with pytest.raises(UsageError, match=advice):
        ModelConfig.parse(data, "model")


@pytest.mark.parametrize(
    "data",
    [
        {"api_key_env": "sk-secret"},
        {"api_key": "sk-secret"},
        {"base_url": "http://me:sk-secret@127.0.0.1/v1"},
        {"base_url": "http://127.0.0.1/v1?key=sk-secret"},
    ],
)
def test_a_key_in_the_config_is_refused_and_not_repeated(data: dict[str, Any]) -> None:
    with pytest.raises(UsageError, match="api_key_env") as raised:
        ModelConfig.parse({"name": "openai/m", **data}, "model")
    assert "secret" not in str(raised.value)


def test_no_sdk_is_imported_before_a_model_is_opened() -> None:
    code = "import sys, tiltyard.agents.model, tiltyard.models.providers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tiltyard.models.providers" in loaded
    assert not {"openai", "anthropic", "pydantic_ai", "google.genai"} & set(loaded)
