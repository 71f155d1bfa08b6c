"""A scripted model, for testing agents offline."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from surefoot.core.errors import ModelError
from surefoot.core.events import TextDelta
from surefoot.core.files import MEDIA_TYPES
from surefoot.core.messages import Price, Reply, Request, ToolCall, Usage
from surefoot.models.base import Backend, Emit
from surefoot.models.model import Model

__all__ = ["ModelError", "Reply", "Request", "ScriptedModel", "call"]

_Turn: TypeAlias = str | ToolCall | Sequence[ToolCall] | Reply | Exception
_USAGE = Usage(input_tokens=100, output_tokens=10)
_FREE = Price(0, 0)


def call(name: str, /, **arguments: Any) -> ToolCall:
    """A tool call for a script."""
    return ToolCall(name, arguments)


class ScriptedModel(Model):
    """A model that replies from a script. Pass it wherever a model goes.

    Args:
        script: The turns, in order. Each is an answer, a `call(...)`, a list of calls, a whole `Reply`, an
            exception to fail with, or a function of the `Request` that returns one of those. A function in
            place of the list is asked for every turn. A turn counts 100 input and 10 output tokens.
        price: None for a model whose price is unknown.

    Attributes:
        requests: What the model has been asked.
    """

    requests: list[Request]

    def __init__(
        self,
        script: Iterable[_Turn | Callable[[Request], _Turn]] | Callable[[Request], _Turn],
        *,
        name: str = "scripted",
        price: Price | None = _FREE,
        context_window: int | None = None,
    ) -> None:
        super().__init__(name, price=price, context_window=context_window)
        self.requests = []
        self._turns = iter(lambda: script, None) if callable(script) else iter(script)

    def __post_init__(self) -> None:
        """Any name will do."""

    def _connect(self) -> Backend:
        return _ScriptedBackend(self)


class _ScriptedBackend(Backend):
    media_types = MEDIA_TYPES

    def __init__(self, model: ScriptedModel) -> None:
        self._model, self.name = model, model.name
        self.window = model.context_window or self.window

    async def complete(self, request: Request, emit: Emit) -> Reply:
        self._model.requests.append(request)
        turn = next(self._model._turns, ModelError("The script has no more turns."))
        if callable(turn):
            turn = turn(request)
        if isinstance(turn, Exception):
            raise turn if isinstance(turn, ModelError) else ModelError(str(turn))
        if isinstance(turn, str):
            turn = Reply(turn, usage=_USAGE)
        elif not isinstance(turn, Reply):
            turn = Reply(calls=(turn,) if isinstance(turn, ToolCall) else tuple(turn), usage=_USAGE)
        if turn.text:
            emit(TextDelta(text=turn.text))
        return turn

    def cost(self, usage: Usage) -> float | None:
        from surefoot.models.pricing import cost_at

        price = self._model.own_price
        return None if price is None else cost_at(price, usage)
