"""`openai:`, the Responses API. Nothing is stored with OpenAI: reasoning goes back encrypted."""

import hashlib
import json
from dataclasses import replace
from types import ModuleType
from typing import Any

from surefoot.core.files import PDF, File, data_url
from surefoot.core.messages import Assistant, Message, Reply, Request, Result
from surefoot.models.base import Backend, Emit
from surefoot.models.model import Model
from surefoot.models.wire.backend import Sending
from surefoot.models.wire.failures import ServerError
from surefoot.models.wire.flat_schema import flattened
from surefoot.models.wire.history import History, result_text
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.reader import Reader, count, inclusive_usage
from surefoot.models.wire.text import ReplyText
from surefoot.models.wire.vendor import VendorBackend


def connect(model: Model) -> Backend:
    return ResponsesBackend(model)


class ResponsesReader(Reader):
    """Deltas are only shown. The reply is made of the finished items."""

    def __init__(self, origin: str, names: ToolNames, emit: Emit) -> None:
        super().__init__(origin, names, emit)
        self._items: list[dict[str, Any]] = []

    def take(self, event: dict[str, Any]) -> None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self.text.add(event["delta"])
            case "response.output_item.done":
                self._items.append(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                self._end(event["response"])
            case None if "output" in event:
                self._end(event)
            case kind if kind == "error" or event.get("error"):
                raise ServerError(event)

    def calls(self) -> list[tuple[Any, Any, Any]]:
        return [
            (item["name"], item.get("arguments"), item.get("call_id")) for item in self._of("function_call")
        ]

    def opaque(self) -> Any:
        """The items, if they hold more than text and calls and the API will take them back."""
        items = list(self._items)
        while items and items[-1]["type"] == "reasoning":
            items.pop()  # It is refused without the item that followed it.
        reasoning = self._of("reasoning")
        whole = self.stop == "end" and all(item.get("encrypted_content") for item in reasoning)
        return items if whole and (reasoning or any(item.get("phase") for item in items)) else None

    def reply(self) -> Reply:
        if not self._of("message"):
            return super().reply()
        # Commentary is the model saying what it is about to do, which is no answer.
        spoken = [item for item in self._of("message") if item.get("phase") != "commentary" or self.calls()]
        final = ReplyText(lambda event: None) if self.text.size else self.text
        final.add("\n\n".join(map(_text, spoken)))
        return replace(super().reply(), text=final.finish())

    def _of(self, kind: str) -> list[dict[str, Any]]:
        return [item for item in self._items if item["type"] == kind]

    def _end(self, response: dict[str, Any]) -> None:
        if response.get("error") or response.get("status") in ("failed", "cancelled"):
            raise ServerError(response.get("error") or f"the response {response['status']}")
        self._items = max(self._items, response.get("output") or [], key=len)
        usage = response.get("usage") or {}
        cache = usage.get("input_tokens_details")
        self.usage = inclusive_usage(
            count(usage, "input_tokens"),
            count(usage, "output_tokens"),
            count(cache, "cached_tokens"),
            count(cache, "cache_write_tokens"),
        )
        cut_by = (response.get("incomplete_details") or {}).get("reason")
        parts = [part for item in self._of("message") for part in item["content"]]
        if cut_by == "content_filter" or any(part["type"] == "refusal" for part in parts):
            self.stop = "refusal"
        elif cut_by or response.get("status") == "incomplete":
            self.stop = "length"
        self.ended = True


class ResponsesBackend(VendorBackend):
    sdk_name = price_list = "openai"
    url_variable = "OPENAI_BASE_URL"
    key_variables: tuple[str, ...] = ("OPENAI_API_KEY",)
    default_url = "https://api.openai.com/v1"
    path = pasted = "/responses"
    reader = ResponsesReader

    def body(self, request: Request, history: History) -> dict[str, Any]:
        body: dict[str, Any] = {
            "instructions": request.system,
            "input": [item for items in history.converted(request, _items) for item in items],
            "store": False,
            "prompt_cache_key": hashlib.sha256(request.run_id.encode()).hexdigest()[:32],
        }
        if self.replays:
            body["include"] = ["reasoning.encrypted_content"]
        if request.tools:
            # Without `strict`, the API would make every optional parameter required.
            body["tools"] = [
                {"type": "function", **history.function(tool)["function"], "strict": False}
                for tool in map(flattened, request.tools)
            ]
            if request.purpose == "answer":
                body["tool_choice"] = "none"
        if request.output and request.output.get("type") == "object":  # The API takes no other.
            form = {"type": "json_schema", "name": "answer", "schema": request.output, "strict": False}
            body["text"] = {"format": form}
        if self.model.max_output_tokens:
            body["max_output_tokens"] = self.model.max_output_tokens
        return body | self.options

    def make_sdk(self, module: ModuleType, **settings: Any) -> Any:
        return module.AsyncOpenAI(**settings)

    def post(self, body: dict[str, Any]) -> Sending:
        call = self.sdk.responses.with_streaming_response.create(
            model=self.model.id, stream=True, extra_body=body
        )
        return self.raw(call)

    def adapt(self, error: ServerError) -> bool:
        return self.stop_replaying(error, "encrypted.content|'reasoning'")


def _text(message: dict[str, Any]) -> str:
    return "".join(part.get("text") or part.get("refusal") or "" for part in message["content"])


def _items(message: Message, history: History) -> list[dict[str, Any]]:
    if isinstance(message, Assistant):
        return _assistant(message, history)
    if isinstance(message, Result):
        return [
            {
                "type": "function_call_output",
                "call_id": history.id(message.call),
                "output": _content(result_text(message), message.files),
            }
        ]
    return [{"role": "user", "content": _content(message.text, message.files)}]


def _content(text: str, files: tuple[File, ...]) -> Any:
    parts = [
        {"type": "input_file", "filename": file.name or "file.pdf", "file_data": data_url(file)}
        if file.media_type == PDF
        else {"type": "input_image", "image_url": data_url(file), "detail": "auto"}
        for file in files
    ]
    return [{"type": "input_text", "text": text}, *parts] if parts else text


def _assistant(turn: Assistant, history: History) -> list[dict[str, Any]]:
    own = history.opaque(turn) or []
    if own and sum(item["type"] == "function_call" for item in own) == len(turn.calls):
        ids = map(history.id, turn.calls)
        return [item | {"call_id": next(ids)} if item["type"] == "function_call" else item for item in own]
    text = [{"role": "assistant", "content": turn.text}] if turn.text else []
    return text + [
        {
            "type": "function_call",
            "call_id": history.id(call),
            "name": history.names.sent(call.name),
            "arguments": json.dumps(call.object),
        }
        for call in turn.calls
    ]
