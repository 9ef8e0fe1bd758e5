"""From a config to a chat model. Each SDK is imported only when its provider is asked for."""

import os
from collections.abc import Callable

from tiltyard.core.errors import UsageError
from tiltyard.models.chat import ChatModel
from tiltyard.models.config import ModelConfig, Provider
from tiltyard.models.manual import ManualModel
from tiltyard.models.pacing import PacedModel
from tiltyard.models.retries import Endpoint

KEY_VARIABLES: dict[Provider, tuple[str, ...]] = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "vertex_ai": (),
}

_opener: Callable[[ModelConfig], ChatModel] | None = None


def open_models_by(opener: Callable[[ModelConfig], ChatModel]) -> None:
    """For the rest of this process, which then needs no keys."""
    global _opener
    _opener = opener


def open_model(config: ModelConfig) -> ChatModel:
    """Raises `UsageError` if a key or a package is missing. Nothing is sent until `chat`."""
    if _opener:
        return _opener(config)
    if folder := config.manual_folder:
        limited = "timeout_seconds" in config.model_fields_set
        return ManualModel(folder, config.timeout_seconds if limited else None)
    key = find_key(config)
    # The SDKs insist on a key, even for a server that wants none.
    sent = key or ("none" if config.base_url else "")
    return PacedModel(_open_endpoint(config, sent), config, key)


def find_key(config: ModelConfig) -> str | None:
    if _opener or config.manual_folder:
        return None
    variables = (config.api_key_env,) if config.api_key_env else KEY_VARIABLES[config.provider]
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise UsageError(f"{variable} holds characters that no key has. Set it again.")
            return key
    if config.api_key_env or (variables and not config.base_url):
        raise UsageError(f"{config.name} needs a key. Set {' or '.join(variables)}.")
    return None


def _open_endpoint(config: ModelConfig, key: str) -> Endpoint:
    if config.provider == "openai":
        from tiltyard.models.openai_chat import OpenAIEndpoint

        return OpenAIEndpoint(config, key)
    try:
        if config.provider == "anthropic":
            from tiltyard.models.anthropic import open_anthropic

            return open_anthropic(config, key)
        from tiltyard.models.google import open_gemini, open_vertex
    except ImportError as error:
        raise UsageError(
            f"{config.name} needs an extra. Run: pip install 'tiltyard[providers]' ({error})"
        ) from None
    return open_gemini(config, key) if config.provider == "gemini" else open_vertex(config, key)
