"""`openai-chat:`, the Chat Completions API as compatible servers speak it, on plain HTTP."""

import json
import os
import re
import time
from dataclasses import replace
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

from surefoot.core.chat import content_of, with_returned_files
from surefoot.core.messages import Assistant, Message, Reply, Request, Result, Usage
from surefoot.models.base import Backend, Emit
from surefoot.models.control_tokens import ControlTokens, tags_in
from surefoot.models.model import Model
from surefoot.models.pricing import Listing
from surefoot.models.wire.backend import HttpBackend
from surefoot.models.wire.chat_calls import ChatCalls
from surefoot.models.wire.chat_quirks import FLAT_SCHEMAS, Quirks
from surefoot.models.wire.endpoint import Endpoint, parse_address
from surefoot.models.wire.failures import ServerError
from surefoot.models.wire.flat_schema import flattened
from surefoot.models.wire.history import History, answer_schema, result_text
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.reader import Reader, count, inclusive_usage
from surefoot.models.wire.stream import DONE, garbage

OLLAMA_DEFAULT_WINDOW = 4_096
_CUT_OFF = ("length", "max_tokens", "model_length")
# Gemini's come bare through a gateway, and after "content_filter: " from Google.
_BLOCKED = (
    r"content_filter|refusal|(image_)?(safety|prohibited_content)|blocklist|spii|recitation|sensitive"
    r"|guardrail_intervened"
)
_FAILED = ("error", "abort", "network_error", "insufficient_system_resource", "malformed_function_call")
_REASONING = ("reasoning_content", "reasoning")
# What a server said of itself spares the next runs a request. Not for long: its model may change.
_described: WeakKeyDictionary[Model, tuple[float, object, int | None, str]] = WeakKeyDictionary()
_DESCRIBED_SECONDS = 10
_WINDOW_KEYS = ("max_model_len", "loaded_context_length", "context_length", "context_window")
_TEMPLATE_KEYS = ("chat_template", "bos_token", "eos_token")
_BAD_THINKING = r"reasoning(_content|_details)?\W.{0,40}(unsupp|not|passed back|missing)|thought.?signature"
_FILE_DATA = re.compile(r";base64,[\w+/=]+")
_DISPENSABLE = ("stream_options", "response_format", "tool_choice", "max_tokens")


def connect(model: Model) -> Backend:
    usual = parse_address(os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1")
    url = parse_address(model.base_url) if model.base_url else usual
    # The key in the environment belongs to the address in the environment: no other server gets it.
    shares_key = model.api_key is None and url.netloc == usual.netloc
    endpoint = Endpoint(
        url,
        os.environ.get("OPENAI_API_KEY") if shares_key else model.api_key,
        url_setting="the model's base_url" if model.base_url else "OPENAI_BASE_URL",
        key_setting="OPENAI_API_KEY" if shares_key else "the model's api_key",
        pasted="/chat/completions",
    )
    listing = None if endpoint.loopback else Listing(model.id, url=endpoint.shown)
    return ChatBackend(model, endpoint, listing)


class ChatReader(Reader):
    def __init__(self, origin: str, names: ToolNames, emit: Emit) -> None:
        super().__init__(origin, names, emit)
        self._calls = ChatCalls()
        self._finished = False
        self._reasoning: dict[str, list[str]] = {}
        self._details: list[dict[str, Any]] = []
        self._extras: dict[str, Any] = {}

    @property
    def complete(self) -> bool:
        """Some servers leave out the finish reason, and others the end marker."""
        return self.ended or self._finished

    def take(self, event: dict[str, Any]) -> None:
        if event is DONE:
            self.ended = True
            return
        if event.get("error") or event.get("object") == "error":
            raise ServerError(event)
        if usage := event.get("usage") or (event.get("x_groq") or {}).get("usage"):
            self.usage = _usage(usage)
        for choice in event.get("choices") or ():
            if not choice.get("index"):
                self._take_choice(choice, streamed=event.get("object") == "chat.completion.chunk")

    def calls(self) -> list[tuple[Any, Any, Any]]:
        return [(call.name, call.arguments, call.id) for call in self._calls.calls]

    def opaque(self) -> Any:
        fields = self._extras | {key: "".join(pieces) for key, pieces in self._reasoning.items()}
        if self._details:
            fields["reasoning_details"] = _whole_details(self._details)
        extras = [call.extra for call in self._calls.calls]
        return {"message": fields, "calls": extras} if fields or any(extras) else None

    def _take_choice(self, choice: dict[str, Any], streamed: bool) -> None:
        reason = str(choice.get("finish_reason") or "").lower()
        upstream = str(choice.get("native_finish_reason") or "").lower()  # OpenRouter's.
        if re.match(_BLOCKED, reason) or re.match(_BLOCKED, upstream):
            self.stop = "refusal"
        elif choice.get("error") or reason in _FAILED:
            raise ServerError(choice.get("error") or f'the reply ended with "{reason}"')
        if delta := choice.get("delta"):
            self._take_message(delta, whole=False)
        elif message := choice.get("message"):
            # A stream may end with the whole message once more.
            if not (reason and (self.text.size or self._calls.calls)):
                self._take_message(message, whole=not streamed)
            self._finished |= not streamed
        elif not choice.keys() & {"delta", "message", "finish_reason"}:
            raise garbage("a choice with no message")
        if reason:
            self._finished = True
            self.stop = "length" if reason in _CUT_OFF else self.stop

    def _take_message(self, message: dict[str, Any], whole: bool) -> None:
        content = message.get("content")
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
        if content:
            self.text.add(content)
        if refusal := message.get("refusal"):
            self.stop = "refusal"
            self.text.add(refusal)
        if calls := message.get("tool_calls") or message.get("function_call"):
            self._calls.add(calls if isinstance(calls, list) else [calls], whole)
        for key in _REASONING:
            if isinstance(piece := message.get(key), str) and piece:
                self._reasoning.setdefault(key, []).append(piece)
        self._details += message.get("reasoning_details") or ()
        for key in ("extra_content", "thought_signature"):
            if message.get(key):
                self._extras[key] = message[key]


class ChatBackend(HttpBackend):
    path = "/chat/completions"
    reader = ChatReader
    _template = ""
    if_down = "Start the server, or correct {setting}."
    if_no_model = "Check its name against the server's /models, and that it is loaded or pulled."

    def __init__(self, model: Model, endpoint: Endpoint, listing: Listing | None) -> None:
        super().__init__(model, endpoint, model.name, listing)
        self._refused: set[str] = set()
        self._quirks = Quirks(endpoint.url.host, model.id)

    async def prepare(self, emit: Emit) -> None:
        await super().prepare(emit)
        if self.endpoint.loopback:
            self.tokens = ControlTokens(tags_in(self._template), guess=True)

    async def look_up_window(self) -> int | None:
        if listed := await super().look_up_window():
            return listed
        until, url, window, template = _described.get(self.model, (0.0, None, None, ""))
        if time.monotonic() < until and url == self.endpoint.url:
            self._template = template
        else:
            window = await self._served_window()  # It raises if the server gave no list.
            until = time.monotonic() + _DESCRIBED_SECONDS
            _described[self.model] = until, self.endpoint.url, window, self._template
        return window

    async def _served_window(self) -> int | None:
        served = (await self.look_up(self.send(self.endpoint.at("/models"))))["data"]
        named = [entry for entry in served if entry["id"] in (self.model.id, f"{self.model.id}:latest")]
        if len(entries := named or served) != 1:  # A server with one model answers to any name.
            return None
        entry = entries[0]
        if entry.get("owned_by") == "library":
            return await self._ollama_window(entry["id"])
        if entry.get("owned_by") == "llamacpp" and self.endpoint.loopback:
            about = await self.look_up(self.send(self.endpoint.at("/").join("../props")))
            self._template = " ".join(str(about.get(key)) for key in _TEMPLATE_KEYS)
        sizes = [entry.get(key) for key in _WINDOW_KEYS] + [entry.get("meta", {}).get("n_ctx")]
        return next(filter(None, sizes), None)

    async def _ollama_window(self, name: str) -> int:
        """Ollama's /v1 trims a long prompt without a word, so we have to trim first."""
        running = await self.look_up(self.send(self.endpoint.at("/").join("../api/ps")))
        loaded = running.get("models") or ()
        sizes = (entry.get("context_length") for entry in loaded if entry["name"] == name)
        return next(sizes, None) or OLLAMA_DEFAULT_WINDOW

    def body(self, request: Request, history: History) -> dict[str, Any]:
        converted = history.converted(request, _message)
        if history.has_files:
            converted = with_returned_files(zip(converted, request.messages, strict=True))
        messages = [{"role": "system", "content": request.system}, *converted]
        body: dict[str, Any] = {
            "model": self.model.id,
            "messages": self._quirks.mend(messages),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if (schema := answer_schema(request)) and schema.get("type") == "object":  # OpenAI takes no other.
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": schema},
            }
        elif request.tools:
            tools = map(flattened, request.tools) if FLAT_SCHEMAS in self._quirks else request.tools
            body["tools"] = [history.function(tool) for tool in tools]
            if request.purpose == "answer":
                body["tool_choice"] = "none"
        if cap := self.model.max_output_tokens:
            # Compatible servers know the old name, and some ignore the new one. OpenAI refuses the old.
            body["max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"] = cap
        return {key: value for key, value in body.items() if key not in self._refused} | self.options

    def adapt(self, error: ServerError) -> bool:
        if self._quirks.learn(error):
            return True
        if error.code not in (400, 422) or error.window:
            return False
        refused = {key for key in _DISPENSABLE if key not in self._refused and error.mentions(key)}
        if not error.mentions("max_completion_tokens"):
            refused.discard("max_tokens")
        self._refused |= refused
        return bool(refused) or self.stop_replaying(error, _BAD_THINKING)

    async def exchange(self, body: dict[str, Any], names: ToolNames, emit: Emit) -> Reply:
        reply = await super().exchange(body, names, emit)
        if reply.usage.total_tokens:
            return reply
        # The server counts nothing. An estimate keeps `max_cost` working, where 0 would switch it off.
        written = len(reply.text) + sum(len(call.name) + len(str(call.arguments)) for call in reply.calls)
        return replace(reply, usage=Usage(len(_FILE_DATA.sub("", json.dumps(body))) // 4, -(-written // 4)))


def _message(message: Message, history: History) -> dict[str, Any]:
    if isinstance(message, Assistant):
        return _assistant(message, history)
    if isinstance(message, Result):
        return {"role": "tool", "tool_call_id": history.id(message.call), "content": result_text(message)}
    return {"role": "user", "content": content_of(message.text, message.files)}


def _assistant(turn: Assistant, history: History) -> dict[str, Any]:
    own = history.opaque(turn)
    message: dict[str, Any] = {"role": "assistant", "content": turn.text or None}
    if turn.calls:
        message["tool_calls"] = [
            {
                "id": history.id(call),
                "type": "function",
                "function": {"name": history.names.sent(call.name), "arguments": json.dumps(call.object)},
            }
            for call in turn.calls
        ]
    if own:
        message |= own["message"]
        message |= {key: history.as_text(message[key]) for key in _REASONING if key in message}
        for sent, extra in zip(message.get("tool_calls", ()), own["calls"], strict=False):
            if extra:
                sent["extra_content"] = extra
    return message


def _whole_details(pieces: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """OpenRouter streams a block of reasoning in pieces, and wants it back whole, with its signature."""
    details: list[dict[str, Any]] = []
    for (kind, _), group in groupby(pieces, key=lambda piece: (piece.get("type", ""), piece.get("index"))):
        block = list(group)
        if key := {"reasoning.text": "text", "reasoning.summary": "summary"}.get(kind):
            merged = {
                name: value for piece in block for name, value in piece.items() if value not in (None, "")
            }
            block = [merged | {key: "".join(piece.get(key) or "" for piece in block)}]
        details += block
    return details


def _usage(usage: dict[str, Any]) -> Usage:
    details = usage.get("prompt_tokens_details")
    prompt = count(usage, "prompt_tokens")
    # Gemini and xAI bill for thinking that shows only in the total.
    output = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
    cached = count(details, "cached_tokens") or count(usage, "prompt_cache_hit_tokens")
    return inclusive_usage(prompt, output, cached, count(details, "cache_write_tokens"))
