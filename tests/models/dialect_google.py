"""generateContent with thought signatures, at the Gemini API's address and at Vertex AI's."""

import base64
import json

from tests.models.wire import (
    CACHED_TOKENS,
    KEY,
    OUTPUT_TOKENS,
    Json,
    Request,
    Response,
    Say,
    Seen,
    require,
)

SIGNATURE = "c2lnbmVk"
ACCESS_TOKEN = "ya29.local"
PROJECT = "tiltyard-test"
_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_UNPAIRED = "Please ensure that the number of function response parts is equal to that of calls."


class Gemini:
    model = "gemini-3-flash-preview"

    def admit(self, request: Request) -> None:
        require(request.path == f"/v1beta/models/{self.model}:generateContent", "Not found", 404)
        require(request.headers.get("x-goog-api-key") == KEY, "API key not valid.")

    def read(self, request: Request) -> Seen:
        self.admit(request)
        declared = [d for t in request.body.get("tools", []) for d in t["functionDeclarations"]]
        seen = Seen(tools=[declaration["name"] for declaration in declared])
        unanswered: list[str] = []
        for content in request.body["contents"]:
            parts = content["parts"]
            require(parts, "contents.parts must not be empty.")
            responses = [part["functionResponse"] for part in parts if "functionResponse" in part]
            require([response["name"] for response in responses] == unanswered, _UNPAIRED)
            for response in responses:
                seen.results[response["id"]] = json.dumps(response["response"])
            for part in [*parts, *(part for r in responses for part in r.get("parts", []))]:
                require(part.get("text") != "", "Unable to submit request: empty text parameter")
                seen.text += part.get("text", "")
                if blob := part.get("inlineData") or part.get("inline_data"):
                    seen.images.append(base64.urlsafe_b64decode(blob["data"]))
            calls = [part for part in parts if "functionCall" in part]
            if calls:
                signed = calls[0].get("thoughtSignature") == SIGNATURE
                require(signed, "Function call is missing a thought_signature.")
            unanswered = [call["functionCall"].get("name") for call in calls]
            require(all(unanswered), "function_call.name: Name cannot be empty.")
        require(not unanswered, _UNPAIRED)
        return seen

    def reply(self, request: Request, say: Say, input_tokens: int) -> Response:
        parts: list[Json] = [{"text": say.text}] if say.text else []
        for number, call in enumerate(say.calls):
            function = {"name": call.name, "args": call.arguments}
            parts.append({"functionCall": function | ({"id": call.id} if call.id else {})})
            if number == 0:
                parts[-1]["thoughtSignature"] = SIGNATURE
        reason = {"finished": "STOP", "cut": "MAX_TOKENS", "refused": "SAFETY"}[say.stop]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": reason}
        usage = {
            "promptTokenCount": input_tokens,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS - 2,
            "thoughtsTokenCount": 2,
            "totalTokenCount": input_tokens + OUTPUT_TOKENS,
        }
        return Response(200, {"candidates": [candidate], "usageMetadata": usage})

    def error(self, status: int, message: str, *details: Json) -> Response:
        name = _STATUSES.get(status, "INVALID_ARGUMENT")
        error = {"code": status, "message": message, "status": name, "details": list(details)}
        return Response(status, {"error": error})

    def overflow(self, tokens: int, window: int) -> Response:
        message = f"The input token count ({tokens}) exceeds the maximum number of tokens allowed"
        return self.error(400, f"{message} ({window}).")


class Vertex(Gemini):
    def admit(self, request: Request) -> None:
        express = request.headers.get("x-goog-api-key") == KEY
        scope = "" if express else f"/projects/{PROJECT}/locations/global"
        path = f"/v1beta1{scope}/publishers/google/models/{self.model}:generateContent"
        signed_in = request.headers.get("authorization") == f"Bearer {ACCESS_TOKEN}"
        require(express or signed_in, "Request had invalid authentication credentials.", 401)
        require(request.path == path, f"{request.path} was not found.", 404)

    def overflow(self, tokens: int, window: int) -> Response:
        message = f"Unable to submit request because the input token count is {tokens}"
        return self.error(400, f"{message} but model only supports up to {window}.")
