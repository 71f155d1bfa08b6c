"""The `Engine`, spoken to llama.cpp's server."""

import json
import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, Self

import httpx2

from surefoot.core.errors import Fault, ModelError
from surefoot.core.messages import Usage
from surefoot.models.embedded import grammar
from surefoot.models.embedded.background import in_background
from surefoot.models.embedded.server import Server
from surefoot.models.engine import Turn, Written

_GREEDY = {"temperature": 0, "cache_prompt": True}
_RUNAWAY = "0" * 24  # A small model that invents a number can go on with zeros until its cap.
# A guide's own tags must reach a model that has tokens for them: the one that starts its opening, and the
# two around the sample in its system prompt, which comes before any tool's words.
_CALL = "<tool_call>"
_SAMPLE = re.compile(r"^(<tool_call>)(\[\n.*?\n\])(</tool_call>)$", re.MULTILINE | re.DOTALL)


class LlamaEngine:
    """Dropping a request's connection stops the model."""

    def __init__(self, server: Server, cap: int | None, continues: bool) -> None:
        self.window, self.cap, self.continues = server.window, cap, continues
        self._server = server
        self._rendered: dict[tuple[Turn, ...], str] = {}
        self._client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {server.key}", "Connection": "close"},
            timeout=None,
            trust_env=False,  # A proxy must not see the prompts.
            verify=False,  # There is no TLS on loopback, and loading the certificates takes time.
        )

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
        settings: dict[str, Any] = {"n_predict": max_tokens}
        forced: dict[str, str] = {}
        if schema is not None:
            settings["grammar"], forced = grammar.grammar(schema, endings), grammar.forced(schema, endings)
        written = await self._generate(turns, opening, settings, forced, on_text)
        return written if schema is None else replace(written, text=self._server.tokens.restore(written.text))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.aclose()

    async def _generate(
        self,
        turns: Sequence[Turn],
        opening: str,
        settings: dict[str, Any],
        forced: dict[str, str],
        on_text: Callable[[str], None] | None,
    ) -> Written:
        prompt, warming = await self._prepare(turns, opening, settings["n_predict"])
        settings = settings | {"stop": [*forced, *([] if _RUNAWAY in prompt else [_RUNAWAY])]}
        pieces = []
        async with self._open(
            "/completion", {"prompt": prompt, "stream": True, **_GREEDY, **settings}
        ) as stream:
            async for event in httpx2.EventSource(stream):
                chunk = json.loads(event.data)
                if "error" in chunk:
                    raise _failure(chunk["error"])
                pieces.append(chunk["content"])
                if on_text and chunk["content"]:
                    on_text(chunk["content"])
                if chunk["stop"]:
                    usage = warming + _usage(chunk)
                    if whole := forced.get(chunk["stopping_word"]):
                        return Written(whole, usage)
                    return Written("".join(pieces), usage, chunk["stop_type"] != "eos")
        raise ModelError("The embedded model stopped in the middle of a reply. Try again.", "outage")

    async def _prepare(self, turns: Sequence[Turn], opening: str, reply: int) -> tuple[str, Usage]:
        """Render the prompt in the model's own template, and get the server past its system part."""
        await self._make_room(1)
        key = tuple(turns)
        if key not in self._rendered:
            messages = [{"role": turn.role, "content": self._content(turn)} for turn in turns]
            self._rendered = {key: (await self._post("/apply-template", messages=messages))["prompt"]}
        tag = _CALL if opening.startswith(_CALL) else ""
        prompt = self._rendered[key] + tag + self._server.tokens.defuse(opening.removeprefix(tag))
        if len(prompt.encode(errors="replace")) + reply > self._server.room:  # A token is a byte at least.
            tokens = (await self._post("/tokenize", content=prompt, add_special=True))["tokens"]
            await self._make_room(len(tokens) + reply + 1)
        usage = await self._reach(prefix) if (prefix := self._prefix(prompt, turns)) else Usage()
        self._server.prefixes.held = prompt
        return prompt, usage

    def _prefix(self, prompt: str, turns: Sequence[Turn]) -> str:
        """The system part, and the template's words up to the first message. It is kept on disk."""
        before, system, rest = prompt.partition(self._content(turns[0]) or "\0")
        if not system or turns[0].role != "system":
            return ""
        message = self._content(turns[1]).strip() if len(turns) > 1 else ""
        return before + system + rest[: max(rest.find(message), 0)]

    async def _make_room(self, tokens: int) -> None:
        if min(tokens, self.window) > self._server.room:
            await in_background(lambda _: self._server.make_room(tokens), lambda _: None)

    def _content(self, turn: Turn) -> str:
        parts = _SAMPLE.split(turn.content, 1) if turn.role == "system" else [turn.content]
        parts[::2] = map(self._server.tokens.defuse, parts[::2])
        return "".join(parts)

    async def _reach(self, prefix: str) -> Usage:
        if self._server.prefixes.held.startswith(prefix):
            return Usage()
        await self._server.prefixes.restore_nearest(prefix, self._slot_action)
        if self._server.prefixes.has(prefix):
            return Usage()
        reply = await self._post("/completion", prompt=prefix, n_predict=0, **_GREEDY)
        await self._server.prefixes.save(prefix, self._slot_action)
        return Usage(input_tokens=reply["timings"]["prompt_n"])

    async def _slot_action(self, action: str, filename: str) -> None:
        await self._post(f"/slots/0?action={action}", filename=filename)

    async def _post(self, path: str, **body: Any) -> Any:
        async with self._open(path, body) as response:
            return json.loads(await response.aread())

    @asynccontextmanager
    async def _open(self, path: str, body: dict[str, Any]) -> AsyncIterator[httpx2.Response]:
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        try:
            async with self._client.stream("POST", self._server.address + path, content=content) as response:
                if response.is_error:
                    raise _failure(json.loads(await response.aread())["error"])
                yield response
        except httpx2.HTTPError as error:
            raise ModelError(
                f"The embedded model stopped answering ({error!r}). Try again.", "outage"
            ) from error


def _usage(reply: dict[str, Any]) -> Usage:
    # What is reused is not counted: a turn makes many small requests on one prompt.
    return Usage(reply["timings"]["prompt_n"], reply["timings"]["predicted_n"])


def _failure(error: dict[str, Any]) -> ModelError:
    fault: Fault = "overflow" if error.get("type") == "exceed_context_size_error" else "fatal"
    return ModelError(f"The embedded model could not take the request: {error.get('message')}", fault)
