"""Putting a reply together from a response's events. Each format has a reader of its own."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

import httpx2

from surefoot.core.messages import Opaque, Reply, StopReason, ToolCall, Usage
from surefoot.models.base import Emit
from surefoot.models.wire.failures import BadStream
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.stream import Decoder, garbage
from surefoot.models.wire.text import ReplyText, whole_characters

DRAIN_SECONDS = 0.2
_DEEPEST = 64
WRONG_SHAPE = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)


class Reader(ABC):
    """Reads one reply. It may trust an event's shape: the error that a wrong one raises is reported."""

    def __init__(self, origin: str, names: ToolNames, emit: Emit) -> None:
        self.text = ReplyText(emit)
        self.usage = Usage()
        self.stop: StopReason = "end"
        self.ended = False  # The end marker has come, so nothing more is read.
        self._origin = origin
        self._names = names

    @property
    def complete(self) -> bool:
        """Whether the reply is whole if the stream closes here."""
        return self.ended

    @abstractmethod
    def take(self, event: dict[str, Any]) -> None:
        """Read one event, or a whole reply from a server that does not stream."""

    @abstractmethod
    def calls(self) -> list[tuple[Any, Any, Any]]:
        """The name, arguments and id of each call, as the server gave them."""

    @abstractmethod
    def opaque(self) -> Any:
        """What has to go back with this turn, if anything."""

    def reply(self) -> Reply:
        calls = tuple(self._call(*parts) for parts in self.calls() if self.stop != "refusal")
        # Servers report "stop" even when the model calls tools.
        stop = "tool_calls" if calls and self.stop == "end" else self.stop
        opaque = Opaque(self._origin, data) if (data := self.opaque()) and _is_shallow(data) else None
        return Reply(self.text.finish(), calls, stop, self.usage, opaque)

    def _call(self, name: Any, arguments: Any, call_id: Any) -> ToolCall:
        if not isinstance(arguments, dict):
            arguments = whole_characters(str(arguments or ""))
        return ToolCall(self._names.real(name or ""), arguments, provider_id=str(call_id or ""))


def _is_shallow(value: Any, room: int = _DEEPEST) -> bool:
    """What is nested too deep could not be sent back, in this request or in any later one."""
    if not isinstance(value, dict | list):
        return True
    items = value.values() if isinstance(value, dict) else value
    return room > 0 and all(_is_shallow(item, room - 1) for item in items)


async def read_reply(response: httpx2.Response, reader: Reader, decoder: Decoder) -> Reply:
    """Raises `BadStream`, `ServerError`, or the error of the connection."""
    try:
        async with aclosing(response.aiter_bytes()) as chunks:
            async for chunk in chunks:
                for event in decoder.feed(chunk):
                    reader.take(event)
                    if reader.ended:
                        await _drain(chunks)
                        return reader.reply()
        for event in decoder.finish():
            reader.take(event)
        if reader.complete:
            return reader.reply()
    except WRONG_SHAPE as error:
        raise garbage("JSON of another shape") from error
    raise BadStream("closed the stream before the reply's end. Try again, or see the server's log.")


async def _drain(chunks: AsyncGenerator[bytes, None]) -> None:
    """A connection is kept only if its response is read to the end, but the reply does not wait long."""
    with suppress(TimeoutError, httpx2.HTTPError):
        async with asyncio.timeout(DRAIN_SECONDS):
            async for _ in chunks:
                pass


def count(usage: Any, key: str) -> int:
    """A token count, which servers leave out or set to null as they please."""
    return min(max(int((usage or {}).get(key) or 0), 0), 10**12)


def inclusive_usage(prompt: int, output: int, cached: int, written: int) -> Usage:
    """From counts in which the prompt includes its cached tokens, as OpenAI's do."""
    return Usage(max(prompt - cached - written, 0), output, cached, written)
