"""Anthropic's Messages API."""

from anthropic import AsyncAnthropic, Timeout
from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
from pydantic_ai.providers.anthropic import AnthropicProvider

from tiltyard.models.config import ModelConfig
from tiltyard.models.direct import DirectEndpoint
from tiltyard.models.retries import CONNECT_SECONDS


def open_anthropic(config: ModelConfig, key: str) -> DirectEndpoint:
    headers = {}
    if config.temperature is not None:
        headers["anthropic-version"] = "2023-06-01"  # Later versions take no temperature.
    if config.base_url:
        headers["x-api-key"] = key  # Compatible servers may not read the SDK's bearer token.
    client = AsyncAnthropic(
        api_key=key,
        default_headers=headers,
        # The SDK adds the version itself, unlike OpenAI's.
        base_url=config.base_url and config.base_url.rstrip("/").removesuffix("/v1"),
        max_retries=0,
        timeout=Timeout(None, connect=CONNECT_SECONDS),
    )
    # Anthropic caches only when asked, and an agent sends its whole history at every step.
    settings = AnthropicModelSettings(anthropic_cache_messages=True, extra_body=config.extra)
    provider = AnthropicProvider(anthropic_client=client)
    model = AnthropicModel(config.model, provider=provider, settings=settings)
    return DirectEndpoint(model, config, client.close)
