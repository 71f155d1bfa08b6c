"""The part of a backend that is the same for every HTTP API: one request, its limits and its failures."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

import httpx2

from surefoot.core.files import MEDIA_TYPES
from surefoot.core.messages import Reply, Request, Usage
from surefoot.models.base import DEFAULT_WINDOW, Backend, Emit
from surefoot.models.control_tokens import ControlTokens, in_calls
from surefoot.models.model import Model
from surefoot.models.pricing import Listing, cost_at
from surefoot.models.sight import files_in
from surefoot.models.wire.body import BodyEncoder
from surefoot.models.wire.endpoint import Endpoint
from surefoot.models.wire.failures import BadStream, Explainer, ServerError
from surefoot.models.wire.history import History
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.options import read_options
from surefoot.models.wire.reader import WRONG_SHAPE, Reader, read_reply
from surefoot.models.wire.stream import MAX_EVENT_BYTES, Decoder, parse_json

SILENCES_A_REPLY = 12  # A reply that trickles for ever ends after this many times the silence allowed.
CONNECT_SECONDS = 10.0
LOOKUP_SECONDS = 3.0
ERROR_BYTES = 64_000

Sending = AbstractAsyncContextManager[httpx2.Response]


class HttpBackend(Backend):
    """An adapter gives the body of a request and a reader for the reply."""

    path: str
    reader: type[Reader]
    decoder = Decoder
    media_types = MEDIA_TYPES
    if_down = "Check the network, and the address in {setting}."
    if_no_model = "Check its name against the provider's list of models."

    def __init__(self, model: Model, endpoint: Endpoint, origin: str, listing: Listing | None) -> None:
        self.name = model.name
        self.window = model.context_window or DEFAULT_WINDOW
        self.model = model
        self.endpoint = endpoint
        self.origin = origin
        self.listing = listing
        self.options, self.extra_headers, self.patience = read_options(model.options)
        endpoint.secrets += self.extra_headers.values()
        self.timeout = httpx2.Timeout(self.patience, connect=min(CONNECT_SECONDS, max(self.patience, 1)))
        self.replays = True  # Whether the server takes its own opaque parts back.
        self.tokens: ControlTokens | None = None  # Hosted APIs keep text from being taken for them.
        self.explain = Explainer(
            model.name,
            endpoint,
            self.if_down.format(setting=endpoint.url_setting),
            self.if_no_model.format(model=model.id),
        )
        self._history: History | None = None
        self._bodies = BodyEncoder()
        self._client: httpx2.AsyncClient | None = None

    @abstractmethod
    def body(self, request: Request, history: History) -> dict[str, Any]:
        """The request in the provider's format."""

    async def look_up_window(self) -> int | None:
        return self.listing.window if self.listing else None

    def adapt(self, error: ServerError) -> bool:
        """Do without something that the server has refused. True if the request is worth sending again."""
        return False

    def stop_replaying(self, error: ServerError, complaint: str) -> bool:
        """Go on without the stored thinking once the server refuses it, as after a change of tools or key."""
        refused = self.replays and error.code in (400, 422) and error.mentions(complaint)
        self.replays &= not refused
        return refused

    async def open(self) -> None:
        await self.close()
        self._client = self.endpoint.open()
        self._client.event_hooks["response"].append(_raise_for_status)
        self._url = self.endpoint.at(self.path)

    async def prepare(self, emit: Emit) -> None:
        await self.open()
        if self.model.context_window is None:
            with suppress(*WRONG_SHAPE):
                self.window = max(int(await self.look_up_window() or 0), 0) or self.window

    async def complete(self, request: Request, emit: Emit) -> Reply:
        while True:
            origin = self.origin if self.replays else None
            if not (self._history and self._history.is_extended_by(request, origin)):
                self._history = History(request, origin, self.tokens)
            try:
                return await self.exchange(self.body(request, self._history), self._history.names, emit)
            except ServerError as error:
                if error.is_policy_stop or not self.adapt(error):
                    self.window = self.window and (error.window or self.window)
                    if error.is_about_files and files_in(request.messages):
                        raise self.explain.refused_files(error) from None
                    raise self.explain.server_error(error) from None

    async def exchange(self, body: dict[str, Any], names: ToolNames, emit: Emit) -> Reply:
        """Send one request and read its reply. The causes are cut off, since they may quote a secret."""
        reader = self.reader(self.origin, names, emit)
        try:
            async with asyncio.timeout(self.patience * SILENCES_A_REPLY), self.post(body) as response:
                return self._restored(await read_reply(response, reader, self.decoder()))
        except BadStream as error:
            raise self.explain.bad_stream(error) from None
        except (httpx2.HTTPError, OSError) as error:
            raise self.explain.no_reply(error, self.patience) from None

    def _restored(self, reply: Reply) -> Reply:
        """Only in calls: in the text, a marker that was copied from a result would become a call."""
        if not (self.tokens and reply.calls):
            return reply
        with suppress(RecursionError):  # The loop refuses such arguments.
            if (calls := in_calls(self.tokens.restore, reply.calls)) != reply.calls:
                return replace(reply, calls=calls)
        return reply

    def post(self, body: dict[str, Any]) -> Sending:
        return self.send(self._url, body)

    async def look_up(self, sending: Sending, limit: int = MAX_EVENT_BYTES) -> Any:
        """Ask the server about itself. A run goes on without the answer, so any failure gives `{}`."""
        with suppress(httpx2.HTTPError, OSError, ServerError):
            async with asyncio.timeout(LOOKUP_SECONDS), sending as response:
                if isinstance(found := await _read_json(response, limit), dict):
                    return found
        return {}

    def cost(self, usage: Usage) -> float | None:
        if price := self.model.own_price:
            return cost_at(price, usage)
        return self.listing.cost(usage) if self.listing else None

    async def close(self) -> None:
        if self._client is not None:
            await self._client.aclose()
            self._client = None

    @property
    def client(self) -> httpx2.AsyncClient:
        assert self._client is not None, "prepare comes first"
        return self._client

    @asynccontextmanager
    async def send(
        self, url: httpx2.URL, body: dict[str, Any] | None = None
    ) -> AsyncIterator[httpx2.Response]:
        headers = {"Content-Type": "application/json", "User-Agent": "surefoot"}
        if self.endpoint.key:
            headers["Authorization"] = f"Bearer {self.endpoint.key}"
        request = httpx2.Request(
            "POST" if body else "GET",
            url,
            headers=headers | self.extra_headers,
            content=self._bodies.encode(body) if body else None,
            extensions={"timeout": self.timeout.as_dict()},
        )
        async with aclosing(await self.client.send(request, stream=True)) as response:
            yield response


async def _raise_for_status(response: httpx2.Response) -> None:
    """As a hook, this comes before a vendor's SDK can read an error's body without a limit."""
    if not response.is_success:
        body = await _read_json(response, ERROR_BYTES)
        raise ServerError(body or response.reason_phrase, response.status_code, response.headers)


async def _read_json(response: httpx2.Response, limit: int) -> Any:
    data = bytearray()
    async with aclosing(response.aiter_bytes()) as chunks:
        async for chunk in chunks:
            data += chunk
            if len(data) > limit:
                break
    return parse_json(bytes(data))
