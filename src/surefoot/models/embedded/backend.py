"""The backend for `local`: choose the weights, and try them out once."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.events import Notice, Progress
from surefoot.core.messages import Reply, Request, Usage
from surefoot.models.base import Backend, Emit
from surefoot.models.embedded import sources
from surefoot.models.embedded.background import in_background
from surefoot.models.embedded.cache import Weights, recall, remember
from surefoot.models.embedded.download import fetch
from surefoot.models.embedded.engine import LlamaEngine
from surefoot.models.embedded.server import Server, server_of
from surefoot.models.engine import Engine
from surefoot.models.model import Model

WINDOW = 4096
_OPTIONS = ("steering", "call_checks", "answer_prompt")


def connect(model: Model) -> Backend:
    return EmbeddedBackend(model)


class EmbeddedBackend(Backend):
    window = None
    guided = True
    _server: Server

    def __init__(self, model: Model) -> None:
        self.name = model.name
        self._model = model
        self._source = sources.parse_source(model.id) if model.id else None
        for name, value in (model.options or {}).items():
            if name not in _OPTIONS or not isinstance(value, bool):
                raise InputError(
                    f"{name}={value!r} is not an option of local. Set {', '.join(_OPTIONS)} to true or false."
                )

    async def prepare(self, emit: Emit) -> None:
        if isinstance(self._source, Path):
            weights = Weights(self._source.name, self._source)
        elif self._source:
            weights = await _fetch(self._source, emit)
        else:
            weights = recall("local") or await self._choose(emit)
        self._use(weights)
        await self._check(weights, emit)
        self.name = f"local:{weights.name}"

    async def complete(self, request: Request, emit: Emit) -> Reply:
        raise NotImplementedError("The embedded model has no tool calling of its own.")

    def cost(self, usage: Usage) -> float:
        return 0.0

    async def load_engine(self) -> None:
        with suppress(sources.Unusable):
            await in_background(lambda _: self._server.make_room(1), lambda _: None)

    @asynccontextmanager
    async def engine(self) -> AsyncIterator[Engine]:
        continues = (self._model.options or {}).get("steering", True)
        # Runs on other threads and loops share the server, and would evict each other's prompts.
        while not self._server.busy.acquire(blocking=False):
            await asyncio.sleep(0.05)
        try:
            async with LlamaEngine(self._server, self._model.max_output_tokens, continues) as engine:
                yield engine
        finally:
            self._server.busy.release()

    def _use(self, weights: Weights) -> None:
        self._server = server_of(weights.file, self._model.context_window or WINDOW)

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
        self._use(weights)
        if "calling" in await self._check(weights, emit):
            self._server.stop()
            raise sources.Unusable(f"{weights.name} could not make a simple tool call", "Name another model.")
        remember("local", weights)
        return weights

    async def _check(self, weights: Weights, emit: Emit) -> list[str]:
        """What a model fails at, the first time that it is used."""
        name = f"checked {weights.name} {weights.file}"
        if not self.examine or recall(name):
            return []
        emit(Progress(text=f"Checking {weights.name} (once)"))
        async with self.engine() as engine:
            failed = await self.examine(engine)
        if failed:
            emit(Notice(text=f"{weights.name} failed its first-use check of {' and of '.join(failed)}."))
        if self._source or "calling" not in failed:
            with suppress(OSError):  # A model from a file needs no cache.
                remember(name, weights)
        return failed


async def _fetch(source: sources.HubModel, emit: Emit) -> Weights:
    if weights := recall(str(source)):
        return weights
    return await in_background(partial(fetch, source), emit)
