"""One MCP server's connection. Everything here runs on the event loop of `McpServers`' thread."""

import asyncio
import contextlib
import logging
import os
import tempfile
from collections.abc import AsyncIterator
from typing import IO, Any, TextIO, cast

import anyio
import mcp
from mcp import MCPError, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from surefoot.core.errors import InputError, OutcomeUnknown
from surefoot.tools.mcp_catalogue import Catalogue
from surefoot.tools.mcp_config import ServerConfig
from surefoot.tools.mcp_http import Delivery, WatchedClient, watching
from surefoot.tools.tool import DEFAULT_TIMEOUT

START_SECONDS = 60  # npx and uvx download a server on its first use.
_REACH = 0.75  # Of a call's own limit, past which nobody could say that it was never sent.
LIST_SECONDS = 10
GLANCE_SECONDS = 2
_LOG_TAIL_BYTES = 4096
# The library's own codes for a reply that it lost or could not read. A proxy passes them on.
_NO_REPLY = (types.CONNECTION_CLOSED, types.REQUEST_TIMEOUT, types.PARSE_ERROR)

# With no handler, Python prints the library's traceback for each stray line that a server writes.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Connection:
    """Connects on first use, and again after the server has died."""

    def __init__(self, name: str, config: ServerConfig) -> None:
        self.name, self.config = name, config
        self._limit = config.timeout_seconds or DEFAULT_TIMEOUT
        self._client: mcp.Client | None = None
        self._holder: asyncio.Task[None] | None = None
        self._scope: anyio.CancelScope | None = None
        self._connecting = asyncio.Lock()
        self._log: IO[bytes] | None = None
        self._http: WatchedClient | None = None
        self.catalogue = Catalogue()

    async def connect(self) -> mcp.Client:
        """Raises `InputError` if the server does not start."""
        async with self._connecting:
            if self._client is None:
                await self.close()
                ready: asyncio.Future[mcp.Client] = asyncio.get_running_loop().create_future()
                self._scope = anyio.CancelScope(deadline=anyio.current_time() + START_SECONDS)
                self._holder = asyncio.create_task(self._hold(self._scope, ready))
                self._client = await asyncio.shield(ready)
            return self._client

    async def call(self, tool_name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """Make one call.

        Raises:
            ConnectionRefusedError: It was never sent.
            OutcomeUnknown: It was sent, and no readable reply came.
            MCPError: The server's own answer.
        """
        client, delivery = await self._live_client(), Delivery()
        try:
            with watching(delivery):
                result = await client.call_tool(tool_name, arguments)
        except Exception as error:
            failure = self._failure(error, delivery)
        else:
            # An announcement can come after the result, or on another stream, so looking is the only proof.
            with contextlib.suppress(Exception), anyio.move_on_after(min(GLANCE_SECONDS, self._limit / 10)):
                await self.catalogue.read(client)
            return result
        raise failure  # Outside the handler: the library's error could be mistaken for our verdict.

    async def read_again(self) -> str | None:
        """Read the list of tools. If that fails, the old one stays, and the cause is returned."""
        try:
            async with asyncio.timeout(LIST_SECONDS):
                await self.catalogue.read(await self.connect())
        except Exception as error:
            self.catalogue.give_up()
            return self.config.redact(_cause(error))
        return None

    async def _live_client(self) -> mcp.Client:
        """A server that went away while idle is found out by a harmless request, which leaves no doubt."""
        delivery = Delivery()
        try:
            async with asyncio.timeout(self._limit * _REACH):
                client = await self.connect()
                try:
                    with watching(delivery):
                        await client.list_tools()
                except (ConnectionClosedError, SessionNotFoundError):
                    if self._client is client:
                        self._client = None
                return await self.connect()
        except Exception as error:
            cause = (not isinstance(error, InputError) and delivery.failure) or _cause(error)
        raise self._not_run(cause)

    def _not_run(self, cause: str) -> ConnectionRefusedError:
        return ConnectionRefusedError(
            f'The call was not run, since the MCP server "{self.name}" could not be reached '
            f"({self.config.redact(cause)})"
        )

    def _failure(self, error: Exception, delivery: Delivery) -> Exception:
        if delivery.unsent:
            return self._not_run(delivery.failure)
        if delivery.turned_away:
            return self._not_run(": ".join(dict.fromkeys(filter(None, [delivery.failure, _cause(error)]))))
        if isinstance(error, ConnectionClosedError) and not self.config.url:
            self._client = None
            what = "stopped during this call"
        elif isinstance(error, MCPError) and not (delivery.failure or _is_stand_in(error, delivery)):
            return error
        else:
            cause = self.config.redact(delivery.failure or _cause(error))[:200]
            what = f"was sent this call, but no readable reply came ({cause})"
        return OutcomeUnknown(
            f'The MCP server "{self.name}" {what}, so it may or may not have happened.{self._last_words()}'
        )

    async def close(self) -> None:
        """Disconnect, and wait until a child process has gone."""
        self._client = None
        if self._scope and self._holder:
            # Not Task.cancel, which would cut through the shield around the library's killing of the child.
            self._scope.cancel()
            await asyncio.wait([self._holder])

    async def _hold(self, scope: anyio.CancelScope, ready: asyncio.Future[mcp.Client]) -> None:
        """Keep the connection open: anyio lets only the task that entered a context leave it."""
        cause = f"it did not answer within {START_SECONDS} seconds"
        with tempfile.TemporaryFile() as self._log:
            try:
                with scope:
                    async with mcp.Client(
                        self._transport(self._log, scope),
                        middleware=self.catalogue.middleware,
                        validate_tool_results=False,  # That is done against the mended schema.
                    ) as client:
                        await self.catalogue.read(client)
                        scope.deadline = float("inf")
                        ready.set_result(client)
                        await self.catalogue.listen(client)
                        await anyio.sleep_forever()
            except Exception as error:
                cause = _cause(error)
            self._client = None
            if not ready.done():
                cause = self.config.redact((self._http and self._http.refusal) or cause)
                keys = '"url" and "headers"' if self.config.url else '"command" and "args"'
                message = f'The MCP server "{self.name}" did not start: {cause}. Check its {keys}.'
                ready.set_exception(InputError(message + self._last_words()))

    @contextlib.asynccontextmanager
    async def _transport(self, log: IO[bytes], scope: anyio.CancelScope) -> AsyncIterator[Any]:
        config = self.config
        async with contextlib.AsyncExitStack() as stack:
            if config.command:
                launch = mcp.StdioServerParameters(
                    **config.model_dump(include={"command", "args", "env", "cwd"})
                )
                transport = stdio_client(launch, errlog=cast(TextIO, log))
            elif config.is_sse:
                # After a failed message this transport sends no more, and leaves its requests waiting.
                http = self._http = WatchedClient(config.headers, on_failure=scope.cancel)
                transport = sse_client(config.url, httpx_client_factory=lambda *_, **__: http)
            else:
                http = self._http = WatchedClient(config.headers)
                await stack.enter_async_context(http)
                transport = streamable_http_client(
                    config.url, http_client=http, keep_open_on_network_error=True
                )
            yield await stack.enter_async_context(transport)

    def _last_words(self) -> str:
        """The last line of the server's standard error, which is usually the reason."""
        if self._log is None or self._log.closed:
            return ""
        self._log.seek(max(0, os.fstat(self._log.fileno()).st_size - _LOG_TAIL_BYTES))
        lines = self.config.redact(self._log.read().decode(errors="replace")).strip().splitlines()
        return f" Its last output was: {lines[-1].strip()[:300]}" if lines else ""


def _is_stand_in(error: MCPError, delivery: Delivery) -> bool:
    """On HTTP, the library also calls it an invalid request when a reply is empty or of another type."""
    return error.code in _NO_REPLY or (error.code == types.INVALID_REQUEST and delivery.status != 0)


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, ConnectionClosedError):
        return _cause(error.__cause__) if error.__cause__ else "it closed the connection"
    return (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
