"""Gemini models, through the Gemini API or Vertex AI."""

import os
from pathlib import Path

import google.auth
from google.auth.credentials import Credentials
from google.auth.exceptions import GoogleAuthError, RefreshError
from google.genai import Client
from google.genai.types import HttpOptions
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider
from pydantic_ai.providers.google_cloud import GoogleCloudProvider

from tiltyard.core.errors import UsageError
from tiltyard.models.config import ModelConfig
from tiltyard.models.direct import DirectEndpoint


def open_gemini(config: ModelConfig, key: str) -> DirectEndpoint:
    client = Client(vertexai=False, api_key=key, http_options=_options(config, "v1beta"))
    model = GoogleModel(config.model, provider=GoogleProvider(client=client))
    return DirectEndpoint(model, config, client.aio.aclose)


def open_vertex(config: ModelConfig, key: str) -> DirectEndpoint:
    """A project's credentials come before `key`, unless the config names a key."""
    options = _options(config, "v1beta1")
    if not config.api_key_env and _has_credentials_file():
        credentials, project = _load_credentials()
        client = Client(
            vertexai=True,
            credentials=credentials,
            project=project,
            location=os.environ.get("GOOGLE_CLOUD_LOCATION") or "global",
            http_options=options,
        )
    elif key:
        client = Client(vertexai=True, api_key=key, http_options=options)
    else:
        raise UsageError(
            f"{config.name} needs credentials. Set GOOGLE_APPLICATION_CREDENTIALS to a service "
            "account's file, or run: gcloud auth application-default login"
        )
    model = GoogleModel(config.model, provider=GoogleCloudProvider(client=client))
    return DirectEndpoint(model, config, client.aio.aclose, _is_refused_login)


def _options(config: ModelConfig, version: str) -> HttpOptions:
    return HttpOptions(
        base_url=config.base_url and config.base_url.rstrip("/").removesuffix(f"/{version}"),
        api_version=version,
        extra_body=config.extra or None,
    )


def _has_credentials_file() -> bool:
    # Without a file, google-auth spends seconds probing for a metadata server.
    gcloud = Path(os.environ.get("CLOUDSDK_CONFIG") or Path.home() / ".config/gcloud")
    named = os.environ.get("GOOGLE_APPLICATION_CREDENTIALS")
    return bool(named) or (gcloud / "application_default_credentials.json").is_file()


def _load_credentials() -> tuple[Credentials, str]:
    try:
        credentials, project = google.auth.default(
            scopes=["https://www.googleapis.com/auth/cloud-platform"]
        )
    except (GoogleAuthError, AttributeError, OSError) as error:
        raise UsageError(
            f"Check the credentials in GOOGLE_APPLICATION_CREDENTIALS: {error}"
        ) from None
    if not project:
        raise UsageError("Google's credentials name no project. Set GOOGLE_CLOUD_PROJECT.")
    return credentials, project


def _is_refused_login(error: Exception) -> bool:
    """Some versions of pydantic-ai wrap Google's error in one of their own."""
    return any(isinstance(e, RefreshError) and not e.retryable for e in (error, error.__cause__))
