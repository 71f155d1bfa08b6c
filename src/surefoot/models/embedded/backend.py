"""The backend for `local`: choose the weights, load them, and take turns by guided calling."""

import asyncio
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from surefoot.core.errors import ModelError
from surefoot.core.events import Notice, Progress
from surefoot.core.messages import Reply, Request, ToolSpec, Usage, User
from surefoot.models.base import Backend, Emit
from surefoot.models.embedded import sources
from surefoot.models.embedded.background import in_background
from surefoot.models.embedded.cache import Weights, recall, remember
from surefoot.models.embedded.engine import LlamaEngine
from surefoot.models.guided import Techniques, take_turn
from surefoot.models.model import Model

if TYPE_CHECKING:
    from surefoot.models.embedded.server import Server

WINDOW = 4096
_CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
_KNOWN_TOOL = ToolSpec("get_weather", "Get the current weather in a city.", _CITY)


def connect(model: Model) -> Backend:
    return EmbeddedBackend(model)


class EmbeddedBackend(Backend):
    window = None
    _server: "Server"

    def __init__(self, model: Model) -> None:
        self.name = model.name
        self._model = model
        self._source = sources.parse_source(model.id) if model.id else None
        self._techniques = Techniques.from_options(model.options or {})

    async def prepare(self, emit: Emit) -> None:
        if isinstance(self._source, Path):
            weights = Weights(self._source.name, self._source)
        elif self._source:
            weights = await _fetch(self._source, emit)
        else:
            weights = recall("local") or await self._choose(emit)
        await self._load(weights, emit)
        self.name = f"local:{weights.name}"

    async def complete(self, request: Request, emit: Emit) -> Reply:
        return await self._take_turn(request, emit, self._techniques, self._model.max_output_tokens)

    def cost(self, usage: Usage) -> float:
        return 0.0

    async def _take_turn(
        self, request: Request, emit: Emit, techniques: Techniques, cap: int | None
    ) -> Reply:
        # Runs on other threads and loops share the server, and would evict each other's prompts.
        while not self._server.busy.acquire(blocking=False):
            await asyncio.sleep(0.05)
        try:
            async with LlamaEngine(self._server) as engine:
                return await take_turn(engine, request, emit, max_tokens=cap, techniques=techniques)
        finally:
            self._server.busy.release()

    async def _load(self, weights: Weights, emit: Emit) -> None:
        def load(report: Emit) -> "Server":
            from surefoot.models.embedded import server

            return server.load(weights, self._model.context_window or WINDOW, report)

        self._server = await in_background(load, emit)

    async def _choose(self, emit: Emit) -> Weights:
        """Go down the list until a model can be had and makes a simple call."""
        *preferred, last = sources.DEFAULTS
        for source, following in zip(preferred, sources.DEFAULTS[1:], strict=True):
            try:
                return await self._adopt(source, emit)
            except sources.Unusable as error:
                emit(Notice(text=f"{error.cause}, so local will be {following.repo}."))
        return await self._adopt(last, emit)

    async def _adopt(self, source: sources.HubModel, emit: Emit) -> Weights:
        weights = await _fetch(source, emit)
        await self._load(weights, emit)
        emit(Progress(text=f"Checking {weights.name} (once)"))
        if not await self._makes_known_call():
            self._server.stop()
            raise sources.Unusable(f"{weights.name} could not make a simple tool call", "Name another model.")
        remember("local", weights)
        return weights

    async def _makes_known_call(self) -> bool:
        question = User("What is the weather in Paris?")
        request = Request("check", "", date.today().isoformat(), [question], [_KNOWN_TOOL], purpose="calls")
        try:
            reply = await self._take_turn(request, lambda _: None, Techniques(), None)
        except ModelError:
            return False
        return any("paris" in call.object.get("city", "").lower() for call in reply.calls)


async def _fetch(source: sources.HubModel, emit: Emit) -> Weights:
    if weights := recall(str(source)):
        return weights
    from surefoot.models.embedded.download import fetch

    return await in_background(partial(fetch, source), emit)
