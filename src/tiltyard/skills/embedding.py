"""Texts as unit vectors, from the local model or from an OpenAI-compatible endpoint."""

import asyncio
import functools
import threading
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tiltyard.core.errors import InfrastructureError
from tiltyard.jobs.matching.runtime import Floats
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import ModelError
from tiltyard.models.providers import find_key

if TYPE_CHECKING:
    from tiltyard.jobs.matching.embedder import Embedder

Embed = Callable[[Sequence[str]], Awaitable[Floats]]

_LOADING = threading.Lock()


def open_embedder(config: ModelConfig | None) -> Embed:
    """Raises `UsageError` if a key is missing. Nothing is loaded or sent until the first call."""
    if config is None:
        return lambda texts: asyncio.to_thread(lambda: np.stack([_local(text) for text in texts]))
    return functools.partial(_remote, config, find_key(config))


@functools.lru_cache(4096)
def _local(text: str) -> Floats:
    with _LOADING:
        model = _local_model()
    return model.embed(text)


@functools.cache
def _local_model() -> "Embedder":
    from tiltyard.jobs.matching.embedder import Embedder

    try:
        return Embedder()
    except Exception as error:  # the libraries raise no common type for a damaged file
        raise InfrastructureError(f"Cannot load the model that finds lessons: {error}") from error


async def _remote(config: ModelConfig, key: str | None, texts: Sequence[str]) -> Floats:
    import openai

    body = {"model": config.model, "input": list(texts), **config.extra}
    try:
        async with openai.AsyncOpenAI(
            api_key=key or "none",
            base_url=config.base_url,
            max_retries=config.retries,
            timeout=config.timeout_seconds,
        ) as client:
            reply = await client.post("/embeddings", body=body, cast_to=object)
        rows = sorted(reply["data"], key=lambda row: row.get("index", 0))  # type: ignore[index]
        vectors = np.array([row["embedding"] for row in rows], np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if len(vectors) != len(texts) or not (np.isfinite(lengths).all() and lengths.all()):
            raise ValueError(f"the reply does not hold {len(texts)} vectors")
    except (openai.APIError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = str(error).replace(key, "[key]") if key else str(error)
        raise ModelError(f"{config.name} gave no embeddings: {cause:.600}") from None
    units: Floats = vectors / lengths
    return units
