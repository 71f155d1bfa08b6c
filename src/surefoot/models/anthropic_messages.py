"""`anthropic:`, the Messages API."""

import re
from itertools import groupby
from types import ModuleType
from typing import Any

from surefoot.core.files import PDF, File, in_base64
from surefoot.core.messages import Assistant, Message, Request, Result, StopReason, Usage
from surefoot.models.base import DEFAULT_WINDOW, Backend, Emit
from surefoot.models.model import Model
from surefoot.models.wire.backend import Sending
from surefoot.models.wire.failures import BadStream, ServerError
from surefoot.models.wire.flat_schema import flattened
from surefoot.models.wire.history import History, result_text
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.reader import Reader, count
from surefoot.models.wire.stream import parse_json
from surefoot.models.wire.vendor import VendorBackend

DEFAULT_CAP = 32_000  # The API demands a cap, and thinking counts against it.
_STOPS: dict[str, StopReason] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}
_THINKING = ("thinking", "redacted_thinking")
_DELTA_FIELDS = ("text", "thinking", "signature", "partial_json")
_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def connect(model: Model) -> Backend:
    return MessagesBackend(model)


class MessagesReader(Reader):
    def __init__(self, origin: str, names: ToolNames, emit: Emit) -> None:
        super().__init__(origin, names, emit)
        self._blocks: dict[int, dict[str, Any]] = {}
        self._pieces: dict[tuple[int, str], list[str]] = {}
        self._counts: dict[str, int] = {}

    def take(self, event: dict[str, Any]) -> None:
        match event.get("type"):
            case "content_block_delta":
                self._extend(event["index"], event["delta"])
            case "content_block_start":
                self._start(event["index"], event["content_block"])
            case "message_start":
                self._count(event["message"].get("usage"))
            case "message_delta":
                self._count(event.get("usage"))
                self._stopped(event["delta"])
            case "message_stop":
                self._end()
            case "message":
                for index, block in enumerate(event["content"]):
                    self._start(index, block)
                self._count(event.get("usage"))
                self._stopped(event)
                self._end()
            case _ if event.get("error"):
                raise ServerError(event)

    def calls(self) -> list[tuple[Any, Any, Any]]:
        uses = [block for block in self._blocks.values() if block["type"] == "tool_use"]
        return [(block["name"], block.get("input"), block.get("id")) for block in uses]

    def opaque(self) -> Any:
        """The whole turn, since signed thinking must go back in its place among the other blocks."""
        blocks = [block for block in self._blocks.values() if _can_go_back(block)]
        return blocks if any(block["type"] in _THINKING for block in blocks) else None

    def _start(self, index: int, block: dict[str, Any]) -> None:
        self._blocks[index] = block
        if block["type"] == "text":
            self.text.add(block["text"])

    def _extend(self, index: int, delta: dict[str, Any]) -> None:
        for key in _DELTA_FIELDS:
            if piece := delta.get(key):
                self._pieces.setdefault((index, key), []).append(piece)
                if key == "text":
                    self.text.add(piece)

    def _count(self, usage: dict[str, Any] | None) -> None:
        """The counts are cumulative, so later ones replace earlier ones."""
        for key in _COUNTS:
            # Gateways send 0 for a prompt count that they do not repeat.
            if count(usage, key) or key == "output_tokens":
                self._counts[key] = count(usage, key)
        self.usage = Usage(*(self._counts.get(key, 0) for key in _COUNTS))

    def _stopped(self, ending: dict[str, Any]) -> None:
        reason = ending.get("stop_reason") or ""
        if reason == "schema_enforcement_failed":
            raise BadStream("discarded a reply that broke its schema. Try a stronger model.", "garbled")
        self.stop = _STOPS.get(reason, self.stop)
        if reason == "refusal" and not self.text.size:
            self.text.add((ending.get("stop_details") or {}).get("explanation") or "")

    def _end(self) -> None:
        for (index, key), pieces in self._pieces.items():
            block, joined = self._blocks[index], "".join(pieces)
            if key == "partial_json":
                block["input"] = parsed if isinstance(parsed := parse_json(joined), dict) else joined
            else:
                block[key] = (block.get(key) or "") + joined
        self.ended = True


class MessagesBackend(VendorBackend):
    sdk_name = price_list = "anthropic"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variables: tuple[str, ...] = ("ANTHROPIC_API_KEY",)
    default_url = "https://api.anthropic.com"
    path = "/v1/messages"
    pasted = "/v1(/messages)?"
    reader = MessagesReader

    async def look_up_window(self) -> int | None:
        if listed := await super().look_up_window():
            return listed
        described = await self.look_up(
            self.raw(self.sdk.models.with_streaming_response.retrieve(self.model.id))
        )
        return count(described, "max_input_tokens")

    def body(self, request: Request, history: History) -> dict[str, Any]:
        body: dict[str, Any] = {
            "max_tokens": self.model.max_output_tokens
            or min(DEFAULT_CAP, (self.window or DEFAULT_WINDOW) // 4),
            "system": request.system,
            **self.cached(_messages(request, history)),
        }
        if request.tools:
            body["tools"] = [
                {
                    "name": history.names.sent(tool.name),
                    "description": tool.description,
                    "input_schema": {"type": "object"} | tool.parameters,
                }
                for tool in map(flattened, request.tools)
            ]
            if request.purpose == "answer":
                body["tool_choice"] = {"type": "none"}
        return body | self.options

    def cached(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        """The fields that send the messages and have them cached."""
        return {"messages": messages, "cache_control": {"type": "ephemeral"}}

    def make_sdk(self, module: ModuleType, **settings: Any) -> Any:
        return module.AsyncAnthropic(open_telemetry=False, **settings)  # The loop makes the spans.

    def post(self, body: dict[str, Any]) -> Sending:
        # As `extra_body`, the history skips the SDK's walk over its types, and any option is allowed.
        call = self.sdk.messages.with_streaming_response.create(
            model=self.model.id, max_tokens=body["max_tokens"], messages=[], stream=True, extra_body=body
        )
        return self.raw(call)

    def adapt(self, error: ServerError) -> bool:
        return self.stop_replaying(
            error, "different conversation|signature|thinking.{0,40}cannot be modified"
        )


def _can_go_back(block: dict[str, Any]) -> bool:
    """The API refuses empty text, and thinking that was cut off before its signature."""
    needed = {"text": "text", "thinking": "signature"}.get(block["type"], "type")
    return bool(block.get(needed, "").strip())


def _messages(request: Request, history: History) -> list[dict[str, Any]]:
    """Results share one user message, ahead of any text, as the API demands."""
    runs = groupby(history.converted(request, _blocks), key=lambda converted: converted[0])
    return [{"role": role, "content": [block for _, blocks in run for block in blocks]} for role, run in runs]


def _blocks(message: Message, history: History) -> tuple[str, list[dict[str, Any]]]:
    if isinstance(message, Assistant):
        return "assistant", _assistant(message, history)
    if isinstance(message, Result):
        return "user", [_result(message, history)]
    return "user", _content(message.text, message.files)


def _content(text: str, files: tuple[File, ...]) -> list[dict[str, Any]]:
    blocks = [
        {
            "type": "document" if file.media_type == PDF else "image",
            "source": {"type": "base64", "media_type": file.media_type, "data": in_base64(file)},
        }
        for file in files
    ]
    return [*blocks, {"type": "text", "text": text}]


def _assistant(turn: Assistant, history: History) -> list[dict[str, Any]]:
    own = history.opaque(turn) or []
    uses = [
        {
            "type": "tool_use",
            "id": _safe(history.id(call)),
            "name": history.names.sent(call.name),
            "input": call.object,
        }
        for call in turn.calls
    ]
    if own and sum(block["type"] == "tool_use" for block in own) == len(uses):
        remaining = iter(uses)
        return [block | next(remaining) if block["type"] == "tool_use" else block for block in own]
    text = [{"type": "text", "text": turn.text}] if turn.text.strip() else []
    return [block for block in own if block["type"] in _THINKING] + text + uses


def _result(result: Result, history: History) -> dict[str, Any]:
    return {
        "type": "tool_result",
        "tool_use_id": _safe(history.id(result.call)),
        "content": _content(result_text(result), result.files) if result.files else result_text(result),
        "is_error": result.outcome != "ok" and not result.files,  # The API takes only text in an error.
    }


def _safe(call_id: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]", "_", call_id)
