"""What a provider's error means: wait, send less, or give up."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from tiltyard.core.errors import InfrastructureError


class ModelError(InfrastructureError):
    """A provider gave no reply."""


class ContextOverflowError(ModelError):
    """The request is more than the model takes. A shorter one may pass."""


class ImageRefusedError(ModelError):
    """An image is broken or too large, or the model reads none. Without it the request may pass."""


class RequestRefusedError(ModelError):
    """The provider finds fault with the request, or with the account that sent it."""


class TransientError(ModelError):
    """The same request may pass later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


# No provider but OpenAI has a code for this, so their wording is all there is to go by.
_OVERFLOW = re.compile(
    r"context_length_exceeded|string_above_max_length|array_above_max_length"  # OpenAI
    r"|maximum context length|maximum model length|model's context length"  # vLLM, SGLang
    r"|exceed_context_size|context size has been exceeded"  # llama.cpp
    r"|prompt is too long|too much media"  # Anthropic
    r"|input token count (is|exceeds|\()|payload size exceeds"  # Gemini, Vertex
    r"|exceeds? (the )?(available )?context (size|window|length|limit)",
    re.IGNORECASE,
)
_IMAGE = re.compile(r"image|multi-?modal", re.IGNORECASE)
_LLAMA_CPP_IMAGE = re.compile(r"image input is not supported|failed to load image", re.IGNORECASE)
_GOOGLE_RETRY_DELAY = re.compile(r"""retryDelay["']:\s*["'](\d+(?:\.\d+)?)s""")
_ADVICE = {
    401: "the key is missing or wrong",
    403: "the key may not use this model",
    404: "check the model's name and the base URL",
}


def http_error(status: int, body: str, headers: Mapping[str, str] | None = None) -> ModelError:
    """The error for an HTTP reply. A `status` of 200 is an error inside a reply or a stream."""
    if status in _ADVICE:
        return ModelError(f"HTTP {status} ({_ADVICE[status]}): {body}")
    message = f"HTTP {status}: {body}"
    if status == 429:
        # Two of OpenAI's are not about pace: no credit, and one request over a minute's tokens.
        if "insufficient_quota" in body:
            return ModelError(message)
        if "Request too large" in body:
            return ContextOverflowError(message)
    elif status == 413 or _OVERFLOW.search(body):
        return ContextOverflowError(message)
    elif (_IMAGE if status in (400, 415, 422) else _LLAMA_CPP_IMAGE).search(body):
        return ImageRefusedError(message)
    if status in (200, 408, 409, 429) or status >= 500:
        return TransientError(message, _retry_after(body, headers or {}))
    return RequestRefusedError(message) if status in (400, 422) else ModelError(message)


def broken_exchange(error: BaseException) -> TransientError:
    """The error for a lost connection or an unreadable reply."""
    return TransientError(f"no usable reply ({with_causes(error)})")


def with_causes(error: BaseException) -> str:
    """SDKs wrap the error that says why."""
    causes: list[str] = []
    cause: BaseException | None = error
    while cause is not None and len(causes) < 3:
        causes.append(f"{type(cause).__name__}: {cause}".rstrip(":. "))
        cause = cause.__cause__
    return "; ".join(dict.fromkeys(causes))


def _retry_after(body: str, headers: Mapping[str, str]) -> float:
    if match := _GOOGLE_RETRY_DELAY.search(body):
        return float(match[1])
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif ":" in (value := headers.get("retry-after", "0")):
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        else:
            seconds = float(value)
    except ValueError:
        return 0
    return seconds if 0 < seconds < math.inf else 0
