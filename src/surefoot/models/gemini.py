"""`gemini:`, Google's Gemini API."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from itertools import groupby
from types import ModuleType
from typing import Any

import httpx2

from surefoot.core.files import MEDIA_TYPES, File, in_base64
from surefoot.core.messages import Assistant, Message, Request, Result
from surefoot.models.base import Backend, Emit
from surefoot.models.model import Model
from surefoot.models.wire.chat_quirks import NO_SIGNATURE
from surefoot.models.wire.endpoint import tls
from surefoot.models.wire.failures import BadStream, ServerError
from surefoot.models.wire.flat_schema import flattened
from surefoot.models.wire.history import History, answer_schema, result_text
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.reader import Reader, count, inclusive_usage
from surefoot.models.wire.vendor import VendorBackend

_CUT_OFF = ("MAX_TOKENS", "CONTINUATION")
_BLOCKED = (
    r"(IMAGE_)?(SAFETY|RECITATION|PROHIBITED_CONTENT)|BLOCKLIST|SPII|LANGUAGE|ESCALATION|PUP_|MODEL_ARMOR"
)
_GARBLED = r"MALFORMED_|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS"
_TOP_LEVEL = ("safetySettings", "toolConfig", "cachedContent", "serviceTier", "labels")


def connect(model: Model) -> Backend:
    return GeminiBackend(model)


class GeminiReader(Reader):
    def __init__(self, origin: str, names: ToolNames, emit: Emit) -> None:
        super().__init__(origin, names, emit)
        self._parts: list[dict[str, Any]] = []
        self._finished = False

    @property
    def complete(self) -> bool:
        """There is no end marker, and the counts may follow the finish reason."""
        return self._finished

    def take(self, event: dict[str, Any]) -> None:
        if event.get("error"):
            raise ServerError(event)
        if usage := event.get("usageMetadata"):
            prompt = count(usage, "promptTokenCount") + count(usage, "toolUsePromptTokenCount")
            output = count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount")
            self.usage = inclusive_usage(prompt, output, count(usage, "cachedContentTokenCount"), 0)
        if blocked := (event.get("promptFeedback") or {}).get("blockReason"):
            self._refused(blocked)
        for candidate in (event.get("candidates") or ())[:1]:
            for part in (candidate.get("content") or {}).get("parts") or ():
                self._parts.append(part)
                if part.get("text") and not part.get("thought"):
                    self.text.add(part["text"])
            if reason := candidate.get("finishReason"):
                self._stopped(reason)

    def calls(self) -> list[tuple[Any, Any, Any]]:
        made = [part["functionCall"] for part in self._parts if "functionCall" in part]
        return [(call["name"], call.get("args") or {}, call.get("id")) for call in made]

    def opaque(self) -> Any:
        """The whole turn, since a signature must go back on the part that it came with."""
        if not any(part.get("thoughtSignature") for part in self._parts):
            return None
        parts: list[dict[str, Any]] = []
        for is_text, group in groupby(self._parts, key=lambda part: part.keys() == {"text"}):
            run = list(group)
            parts += [{"text": "".join(part["text"] for part in run)}] if is_text else run
        return [part for part in parts if part != {"text": ""}]

    def _stopped(self, reason: str) -> None:
        if re.match(_BLOCKED, reason):
            self._refused(reason)
        elif re.match(_GARBLED, reason):
            raise BadStream(f"could not read its model's reply ({reason}). Try a stronger model.", "garbled")
        elif reason not in ("STOP", *_CUT_OFF):
            raise ServerError(f'the reply ended with "{reason}"')
        self._finished, self.stop = True, "length" if reason in _CUT_OFF else self.stop

    def _refused(self, reason: str) -> None:
        self._finished, self.stop = True, "refusal"
        if not self.text.size:
            self.text.add(f"Gemini gave the reason {reason}.")


class GeminiBackend(VendorBackend):
    sdk_name = needs = "google.genai"
    extra = "gemini"
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    key_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    default_url = "https://generativelanguage.googleapis.com"
    price_list = "google"
    path = ""
    pasted = r"/v1(alpha|beta)?(/models.*)?"
    reader = GeminiReader
    media_types = MEDIA_TYPES - {"image/gif"}

    def body(self, request: Request, history: History) -> dict[str, Any]:
        runs = groupby(history.converted(request, self._content), key=lambda converted: converted[0])
        body: dict[str, Any] = {
            "systemInstruction": {"parts": [{"text": request.system}]},
            "contents": [
                # A step's results share one turn, with nothing between them.
                {
                    "role": role.replace("tool", "user"),
                    "parts": sorted((p for _, ps in run for p in ps), key=_is_file),
                }
                for role, run in runs
            ],
        }
        config: dict[str, Any] = {}
        if schema := answer_schema(request):
            config |= {"responseMimeType": "application/json", "responseJsonSchema": schema}
        elif request.tools:
            declared = [
                {
                    "name": history.names.sent(tool.name),
                    "description": tool.description,
                    "parametersJsonSchema": tool.parameters,
                }
                for tool in map(flattened, request.tools)
            ]
            body["tools"] = [{"functionDeclarations": declared}]
            if request.purpose == "answer":
                body["toolConfig"] = {"functionCallingConfig": {"mode": "NONE"}}
        if self.model.max_output_tokens:
            config["maxOutputTokens"] = self.model.max_output_tokens
        config |= {name: value for name, value in self.options.items() if name not in _TOP_LEVEL}
        config |= config.pop("generationConfig", {})
        return (
            body
            | {"generationConfig": config}
            | {k: self.options[k] for k in _TOP_LEVEL if k in self.options}
        )

    def make_sdk(self, module: ModuleType, **settings: Any) -> Any:
        """The SDK has no way to a raw stream, so what it sends is handed to `post`, which holds the reply."""
        transport, unused = httpx2.MockTransport(self._send), tls(False)
        options = {
            "base_url": str(settings["base_url"]),
            "headers": self.extra_headers,
            "httpx_client": httpx2.Client(transport=transport),
            "httpx_async_client": httpx2.AsyncClient(transport=transport),
            "async_client_args": {"ssl": unused},  # Or it would load the certificates, for WebSockets.
        }
        return module.Client(vertexai=False, api_key=self.endpoint.key, http_options=options)

    @asynccontextmanager
    async def post(self, body: dict[str, Any]) -> AsyncIterator[httpx2.Response]:
        # As `extra_body`, the history skips the SDK's walk over its types, and any option is allowed.
        config = {"http_options": {"extra_body": body}, "automatic_function_calling": {"disable": True}}
        async with AsyncExitStack() as self._closing:
            call = self.sdk.aio.models.generate_content_stream(
                model=self.model.id, contents="-", config=config
            )
            async for _ in await call:
                pass
            yield self._response

    def adapt(self, error: ServerError) -> bool:
        return self.stop_replaying(error, "thought.?signature")

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        request.url = request.url.copy_merge_params(self.endpoint.url.params)
        request.extensions["timeout"] = self.timeout.as_dict()
        self._response = await self.client.send(request, stream=True)
        await self._closing.enter_async_context(aclosing(self._response))
        return httpx2.Response(200)

    def _content(self, message: Message, history: History) -> tuple[str, list[dict[str, Any]]]:
        if isinstance(message, Assistant):
            return "model", _assistant(message, history)
        files = list(map(_inline, message.files))
        if not isinstance(message, Result):
            return "user", [{"text": message.text}, *files]
        result: dict[str, Any] = {
            "id": history.id(message.call),
            "name": history.names.sent(message.call.name),
            "response": {"output" if message.outcome == "ok" else "error": result_text(message)},
        }
        if files and not re.search(r"gemini-[12]\b", self.model.id):  # Those take files only beside a result.
            result["parts"], files = files, []
        return "tool", [{"functionResponse": result}, *files]


def _inline(file: File) -> dict[str, Any]:
    return {"inlineData": {"mimeType": file.media_type, "data": in_base64(file)}}


def _is_file(part: dict[str, Any]) -> bool:
    return "inlineData" in part


def _assistant(turn: Assistant, history: History) -> list[dict[str, Any]]:
    own = history.opaque(turn) or []
    calls: list[dict[str, Any]] = [
        {"functionCall": {"id": history.id(call), "name": history.names.sent(call.name), "args": call.object}}
        for call in turn.calls
    ]
    if own and sum("functionCall" in part for part in own) == len(calls):
        remaining = iter(calls)
        return [part | next(remaining) if "functionCall" in part else part for part in own]
    for call in calls[:1]:
        call["thoughtSignature"] = NO_SIGNATURE
    return [{"text": turn.text}] * bool(turn.text.strip()) + calls
