"""A user's own `Backend`, with the settings of its `Model`, and held to what the loop expects."""

from collections.abc import Iterator
from contextlib import contextmanager

from surefoot.core.errors import InputError, ModelError
from surefoot.core.events import Event, TextDelta
from surefoot.core.messages import Reply, Request, Usage
from surefoot.models.base import Backend, Emit
from surefoot.models.model import Model
from surefoot.models.pricing import cost_at


class OwnBackend(Backend):
    def __init__(self, model: Model) -> None:
        inner = model.backend() if callable(model.backend) else model.backend
        if not isinstance(inner, Backend):
            raise InputError(f"The backend of {model.name} must give a Backend, not {type(inner).__name__}.")
        self.name, self._model, self._inner = model.name, model, inner

    async def prepare(self, emit: Emit) -> None:
        with self._explained():
            await self._inner.prepare(emit)
        self.window = self._model.context_window or self._inner.window
        self.media_types = self._inner.media_types

    async def complete(self, request: Request, emit: Emit) -> Reply:
        streamed = False

        def watched(event: Event) -> None:
            nonlocal streamed
            streamed |= isinstance(event, TextDelta)
            emit(event)

        with self._explained():
            reply = await self._inner.complete(request, watched)
        if not (isinstance(reply, Reply) and isinstance(reply.text, str)):
            raise ModelError(f"{self.name}: complete must return a Reply with text, but gave {reply!r:.80}.")
        if reply.text and not streamed:
            emit(TextDelta(text=reply.text))
        return reply

    def cost(self, usage: Usage) -> float | None:
        price = self._model.own_price
        return cost_at(price, usage) if price else self._inner.cost(usage)

    async def close(self) -> None:
        if self._inner is not self._model.backend:  # One that all runs share is its owner's to close.
            await self._inner.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except Exception as error:
            is_passing = isinstance(error, ConnectionError | TimeoutError)
            message = f"{self.name} failed with {type(error).__name__}: {' '.join(str(error).split())}"
            raise ModelError(message, "outage" if is_passing else "fatal") from error
