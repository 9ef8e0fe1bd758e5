"""Which model to ask, and how. It is stored with every run, so it never holds a key."""

import difflib
import os
import re
from pathlib import Path
from typing import Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from tiltyard.core.errors import suggest
from tiltyard.core.value import Config

Provider = Literal["openai", "anthropic", "gemini", "vertex_ai"]
PROVIDERS: tuple[Provider, ...] = get_args(Provider)
MANUAL = "manual:"


class ModelConfig(Config):
    """
    Attributes:
        name: `PROVIDER/MODEL`, `manual:FOLDER`, or with `base_url` the name that a server knows.
        api_key_env: The name of the variable that holds the key.
        context_tokens: The window to stay within. By default the provider's errors tell.
        system_prompt: Replaces the agent's own.
        retries: How often one request is sent again after a fault that may pass.
        backoff_seconds: The first pause between tries. It doubles, up to a minute.
        timeout_seconds: For one try. A manual model waits without limit unless this is given.
        requests_per_minute: For all who ask this model in one command, retries included.
        extra: Further fields of the request's body, as the provider names them.
    """

    name: str
    base_url: str | None = None
    api_key_env: str | None = None
    temperature: float | None = Field(default=None, ge=0)
    max_output_tokens: int | None = Field(default=None, ge=1)
    context_tokens: int | None = Field(default=None, ge=1)
    system_prompt: str | None = None
    retries: int = Field(default=7, ge=0)
    backoff_seconds: float = Field(default=1, ge=0)
    timeout_seconds: float = Field(default=600, gt=0)
    requests_per_minute: float | None = Field(default=None, gt=0)
    extra: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def provider(self) -> Provider:
        prefix = self.name.partition("/")[0]
        return prefix if prefix in PROVIDERS else "openai"

    @property
    def model(self) -> str:
        """The name that is sent to the provider."""
        return self.name.removeprefix(f"{self.provider}/")

    @property
    def manual_folder(self) -> Path | None:
        """Where prompts and replies are exchanged as files, in place of asking a provider."""
        if not self.name.startswith(MANUAL):
            return None
        return Path(os.path.expanduser(self.name.removeprefix(MANUAL).strip()))

    @field_validator("base_url")
    @classmethod
    def _is_a_plain_url(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.username or parts.password or parts.query:
                raise ValueError("it is stored with the run, so give a key through api_key_env")
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("it must be a URL such as http://127.0.0.1:8000/v1")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _is_a_variable(cls, name: str | None) -> str | None:
        # The wrong value is not repeated, since it is likely to be the key itself.
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("it must be a variable's name in capitals, not the key itself")
        return name

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        prefix, slash, _ = self.name.partition("/")
        if self.name.strip() in (MANUAL, "manual") and not self.base_url:
            raise ValueError("manual: needs a folder for its files, as in manual:prompts.")
        if self.manual_folder:
            return self
        if prefix == "manual" and not self.base_url:
            raise ValueError(f"write it with a colon, as in {self.name.replace('/', ':', 1)}.")
        if not self.model.strip() or self.name in PROVIDERS:
            raise ValueError(f"{self.name!r} names no model. Write it as in openai/gpt-4.1-mini.")
        if prefix in PROVIDERS:
            return self
        # A compatible server's own names have slashes too, as in Qwen/Qwen3-8B.
        misspelt = slash and difflib.get_close_matches(prefix, PROVIDERS, cutoff=0.8)
        if misspelt or (slash and not self.base_url):
            raise ValueError(f"unknown provider {prefix!r}. {suggest(prefix, PROVIDERS)}")
        if not self.base_url:
            raise ValueError(
                f"{self.name!r} names no provider. Write PROVIDER/{self.name} with one of "
                f"{', '.join(PROVIDERS)}, or give the base URL of a compatible server."
            )
        return self

    @model_validator(mode="after")
    def _leaves_room_for_input(self) -> Self:
        if self.context_tokens and (self.max_output_tokens or 0) >= self.context_tokens:
            raise ValueError("max_output_tokens must be less than context_tokens")
        return self
