"""From an HTTP request to the model's reply, in the API that the program chose."""

import hmac
import json
from collections.abc import Awaitable, Callable

from pydantic import ValidationError
from pydantic_core import from_json

from tiltyard.agents.gateway import anthropic_api, openai_api
from tiltyard.agents.gateway.listener import Answer, Asked
from tiltyard.agents.gateway.request import Json, Refusal, Request
from tiltyard.core.value import explain
from tiltyard.models.chat import Reply
from tiltyard.models.tokens import estimate_tokens

_CHAT, _MESSAGES = "POST /v1/chat/completions", "POST /v1/messages"
_COUNT, _MODELS = "POST /v1/messages/count_tokens", "GET /v1/models"


async def answer(
    asked: Asked, key: str, model: str, ask: Callable[[Request], Awaitable[Reply]]
) -> Answer:
    route = f"{asked.method} {asked.path}"
    api = anthropic_api if route in (_MESSAGES, _COUNT) else openai_api
    try:
        _require_key(asked, key)
        if route == _MODELS:
            listed = {"id": model, "object": "model", "created": 0, "owned_by": "tiltyard"}
            return Answer(200, json.dumps({"object": "list", "data": [listed]}))
        if route not in (_CHAT, _MESSAGES, _COUNT):
            raise Refusal(f"The gateway serves {_CHAT} and {_MESSAGES}, not {route:.100}.", 404)
        body, request = _read(asked.body, api.read)
        if route == _COUNT:
            tokens = estimate_tokens(request.messages, request.tools)
            return Answer(200, json.dumps({"input_tokens": tokens}))
        whole = api.write(await ask(request), model)
    except Refusal as refusal:
        return Answer(refusal.status, json.dumps(api.error(refusal)))
    if body.get("stream"):
        return Answer(200, api.stream(whole, body), "text/event-stream")
    return Answer(200, json.dumps(whole))


def _require_key(asked: Asked, key: str) -> None:
    """Sandboxes that have the network share the host's loopback, and so each other's ports."""
    bearer = asked.headers.get(b"authorization", b"").removeprefix(b"Bearer ")
    sent = (bearer, asked.headers.get(b"x-api-key", b""))
    if not any(hmac.compare_digest(one, key.encode()) for one in sent):
        raise Refusal("Send the key that is in OPENAI_API_KEY or ANTHROPIC_API_KEY.", 401)


def _read(data: bytes, read: Callable[[Json], Request]) -> tuple[Json, Request]:
    try:
        body = from_json(data, allow_inf_nan=False)
        request = read(body)
        # What could not be stored and read back must not fail the episode later.
        return body, Request.model_validate_json(request.model_dump_json())
    except ValidationError as error:
        raise Refusal(f"The request is malformed: {explain(error):.500}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal(f"The request is malformed: {error!r:.500}") from None
