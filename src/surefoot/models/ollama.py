"""`ollama:`, the native API, on plain HTTP: Ollama's client cannot turn off silent trimming."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from typing import Any

import httpx2

from surefoot.core.errors import ModelError
from surefoot.core.events import Event, Notice, TextDelta
from surefoot.core.files import in_base64
from surefoot.core.messages import Assistant, Message, Reply, Request, Result, Usage
from surefoot.models.base import Backend, Emit
from surefoot.models.control_tokens import ControlTokens
from surefoot.models.engine import Engine, Turn, Written
from surefoot.models.model import Model
from surefoot.models.wire.backend import HttpBackend
from surefoot.models.wire.endpoint import Endpoint, parse_address
from surefoot.models.wire.failures import ServerError
from surefoot.models.wire.flat_schema import flattened
from surefoot.models.wire.history import History, answer_schema, result_text
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.ollama_schema import spelled_out
from surefoot.models.wire.ollama_tokens import control_tokens
from surefoot.models.wire.reader import WRONG_SHAPE, Reader, count
from surefoot.models.wire.stream import MAX_BYTES

PORT = 11_434
DEFAULT_CONTEXT = 16_384  # Ollama sets memory aside for the whole context: about 2 GB for an 8B model.
_IMAGES = frozenset(("image/png", "image/jpeg", "image/webp"))
_TOP_LEVEL = ("think", "keep_alive")


def connect(model: Model) -> Backend:
    url = _address(model.base_url or os.environ.get("OLLAMA_HOST") or "")
    endpoint = Endpoint(
        url,
        model.api_key or (os.environ.get("OLLAMA_API_KEY") if url.host == "ollama.com" else None),
        url_setting="the model's base_url" if model.base_url else "OLLAMA_HOST",
        key_setting="OLLAMA_API_KEY" if url.host == "ollama.com" else "the model's api_key",
        pasted="/v1|/api(/chat)?",
    )
    return OllamaBackend(model, endpoint)


def _address(host: str) -> httpx2.URL:
    """As Ollama reads OLLAMA_HOST: any part may be left out, and the address to listen on may be given."""
    host = host.strip(" \"'")
    if "://" in host:
        url = parse_address(host)
    else:
        url = parse_address(f"http://127.0.0.1{host}" if host[:1] in ("", ":") else f"http://{host}")
        if url.host and not re.search(r":\d+(/|$)", host):
            url = url.copy_with(port=PORT)
    return url.copy_with(host="127.0.0.1") if url.host in ("0.0.0.0", "::") else url


class OllamaReader(Reader):
    def __init__(self, origin: str, names: ToolNames, emit: Emit) -> None:
        super().__init__(origin, names, emit)
        self._calls: list[dict[str, Any]] = []
        self._thinking: list[str] = []

    def take(self, event: dict[str, Any]) -> None:
        if event.get("error"):
            raise ServerError(event)
        message = event.get("message") or {}
        self.text.add(message.get("content") or "")
        self._thinking.append(message.get("thinking") or "")
        self._calls += message.get("tool_calls") or ()
        if event.get("done"):
            self.usage = Usage(count(event, "prompt_eval_count"), count(event, "eval_count"))
            self.stop = "length" if event.get("done_reason") == "length" else "end"
            self.ended = True

    def calls(self) -> list[tuple[Any, Any, Any]]:
        return [
            (call["function"]["name"], call["function"].get("arguments"), call.get("id"))
            for call in self._calls
        ]

    def opaque(self) -> Any:
        return "".join(self._thinking)


class OllamaBackend(HttpBackend):
    path = "/api/chat"
    reader = OllamaReader
    tokens: ControlTokens
    if_down = "Start Ollama with `ollama serve`, or correct {setting}."
    if_no_model = "It is not pulled: run `ollama pull {model}`."

    def __init__(self, model: Model, endpoint: Endpoint) -> None:
        super().__init__(model, endpoint, model.name, listing=None)
        self._top_level = {key: self.options.pop(key) for key in _TOP_LEVEL if key in self.options}
        self.options |= self.options.pop("options", {})
        self._chosen_context = model.context_window or self.options.pop("num_ctx", None)
        self.context: int = self._chosen_context or DEFAULT_CONTEXT
        self.window = self.context
        self._refused_tools = False

    def cost(self, usage: Usage) -> float | None:
        hosted = self.endpoint.url.host == "ollama.com" or self.model.id.endswith((":cloud", "-cloud"))
        return super().cost(usage) if hosted or self.model.own_price else 0.0

    async def prepare(self, emit: Emit) -> None:
        await self.open()
        show, asked = self.endpoint.at("/api/show"), {"model": self.model.id}
        shown = await self.look_up(self.send(show, asked))
        self.tokens = await control_tokens(
            f"{self.model.id} {self.endpoint.shown}",
            shown,
            lambda: self.look_up(self.send(show, asked | {"verbose": True}), MAX_BYTES),
        )
        self.window = self.context = _context(shown, self._chosen_context)
        able = able if isinstance(able := shown.get("capabilities"), list) else []
        # Some versions drop the images that a model cannot see, and let it answer anyway.
        self.media_types = _IMAGES if "vision" in able else frozenset()
        if "completion" in able and "tools" not in able:
            self._guide(emit)

    async def complete(self, request: Request, emit: Emit) -> Reply:
        try:
            return await super().complete(request, emit)
        except ModelError:
            if self._refused_tools:
                self._guide(emit)
            raise

    def engine(self) -> AbstractAsyncContextManager[Engine]:
        return nullcontext(_Engine(self))

    def adapt(self, error: ServerError) -> bool:
        self._refused_tools = error.mentions("does not support tools")
        return error.mentions("does not support thinking") and self._top_level.pop("think", None) is not None

    def body(self, request: Request, history: History) -> dict[str, Any]:
        system = {"role": "system", "content": request.system}
        body = self.chat([system, *history.converted(request, _message)], self.model.max_output_tokens)
        if schema := answer_schema(request):
            body["format"] = schema
        elif request.tools and request.purpose != "answer":  # There is no `tool_choice` to forbid a call.
            flat = map(flattened, request.tools)
            tools = (replace(tool, parameters=spelled_out(tool.parameters)) for tool in flat)
            body["tools"] = [history.function(tool) for tool in tools]
        return body

    def chat(self, messages: list[dict[str, Any]], cap: int | None, **defaults: Any) -> dict[str, Any]:
        """With `truncate` or `shift` on, the server drops the start of a long prompt and answers anyway."""
        options = defaults | self.options | {"num_ctx": self.context} | ({"num_predict": cap} if cap else {})
        return {
            "model": self.model.id,
            "messages": messages,
            "stream": True,
            "truncate": False,
            "shift": False,
            "options": options,
            **self._top_level,
        }

    def _guide(self, emit: Emit) -> None:
        emit(Notice(text=f"{self.name} does not support tools, so its calls are guided."))
        self.guided, self.window, self.media_types = True, None, frozenset()


class _Engine:
    """A guide's view of a model that has no tool calling of its own."""

    def __init__(self, backend: OllamaBackend) -> None:
        self._backend = backend
        self.window, self.cap, self.continues = backend.context, backend.model.max_output_tokens, False

    async def write(
        self,
        turns: Sequence[Turn],
        *,
        max_tokens: int,
        schema: dict[str, Any] | None = None,
        on_text: Callable[[str], None] | None = None,
        opening: str = "",
        endings: Sequence[str] = (),
    ) -> Written:
        def show(event: Event) -> None:
            if on_text and isinstance(event, TextDelta):
                on_text(event.text)

        tokens = self._backend.tokens
        messages = [{"role": turn.role, "content": tokens.defuse(turn.content)} for turn in turns]
        body = self._backend.chat(messages, max_tokens, temperature=0) | {"think": False}
        try:
            reply = await self._backend.exchange(
                body | ({"format": schema} if schema else {}), ToolNames(()), show
            )
        except ServerError as error:
            raise self._backend.explain.server_error(error) from None
        text = tokens.restore(reply.text) if schema else reply.text
        return Written(text, reply.usage, cut=reply.stop_reason == "length")


def _context(shown: dict[str, Any], chosen: int | None) -> int:
    """The user's choice, else the Modelfile's, else ours. Ollama lowers any to the model's own limit."""
    try:
        in_modelfile = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters", ""), re.MULTILINE)
        wanted = chosen or (int(in_modelfile[1]) if in_modelfile else DEFAULT_CONTEXT)
        facts = shown.get("model_info", {})
        trained = [int(size) for key, size in facts.items() if key.endswith(".context_length") and size]
        return min([wanted, *trained[:1]])
    except WRONG_SHAPE:
        return chosen or DEFAULT_CONTEXT


def _message(message: Message, history: History) -> dict[str, Any]:
    if isinstance(message, Assistant):
        return _assistant(message, history)
    images = {"images": list(map(in_base64, message.files))} if message.files else {}
    if isinstance(message, Result):
        called = {
            "tool_name": history.names.sent(message.call.name),
            "tool_call_id": history.id(message.call),
        }
        return {"role": "tool", **called, "content": result_text(message), **images}
    return {"role": "user", "content": message.text, **images}


def _assistant(turn: Assistant, history: History) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": turn.text}
    if thinking := history.opaque(turn):
        message["thinking"] = history.as_text(thinking)
    if turn.calls:
        message["tool_calls"] = [
            {
                "id": history.id(call),
                "function": {"name": history.names.sent(call.name), "arguments": call.object},
            }
            for call in turn.calls
        ]
    return message
