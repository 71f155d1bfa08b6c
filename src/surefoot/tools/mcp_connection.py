"""One MCP server's connection. Everything here runs on the event loop of `McpServers`' thread."""

import asyncio
import contextlib
import logging
import os
import tempfile
from collections.abc import AsyncIterator
from typing import IO, Any, TextIO, cast

import anyio
import httpx2
import mcp
from mcp import types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from surefoot.core.errors import InputError, OutcomeUnknown
from surefoot.tools.mcp_config import ServerConfig

START_SECONDS = 60  # npx and uvx download a server on its first use.
_LOG_TAIL_BYTES = 4096

# With no handler, Python prints the library's traceback for each stray line that a server writes.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Connection:
    """Connects on first use, and again after the server has died."""

    def __init__(self, name: str, config: ServerConfig) -> None:
        self.name, self.config = name, config
        self._client: mcp.Client | None = None
        self._holder: asyncio.Task[None] | None = None
        self._scope: anyio.CancelScope | None = None
        self._connecting = asyncio.Lock()
        self._log: IO[bytes] | None = None
        self._refusal = ""
        self.tools: list[types.Tool] = []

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
        client = await self._live_client()
        try:
            return await client.call_tool(tool_name, arguments)
        except ConnectionClosedError:
            self._client = None
            raise OutcomeUnknown(
                f'The MCP server "{self.name}" stopped during this call, so it may or may not have happened.'
                + self._last_words()
            ) from None

    async def _live_client(self) -> mcp.Client:
        """A server that went away while idle is found out by a harmless request, which leaves no doubt."""
        client = await self.connect()
        try:
            await client.list_tools(cache_mode="bypass")
        except (ConnectionClosedError, SessionNotFoundError):
            if self._client is client:
                self._client = None
        return await self.connect()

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
        self._refusal = ""
        with tempfile.TemporaryFile() as self._log:
            try:
                with scope:
                    async with mcp.Client(self._transport(self._log)) as client:
                        self.tools = await _list_tools(client)
                        scope.deadline = float("inf")
                        ready.set_result(client)
                        await anyio.sleep_forever()
            except Exception as error:
                cause = self.config.redact(self._refusal or _cause(error))
            self._client = None
            if not ready.done():
                keys = '"url" and "headers"' if self.config.url else '"command" and "args"'
                message = f'The MCP server "{self.name}" did not start: {cause}. Check its {keys}.'
                ready.set_exception(InputError(message + self._last_words()))

    @contextlib.asynccontextmanager
    async def _transport(self, log: IO[bytes]) -> AsyncIterator[Any]:
        config = self.config
        async with contextlib.AsyncExitStack() as stack:
            if config.command:
                launch = mcp.StdioServerParameters(
                    **config.model_dump(include={"command", "args", "env", "cwd"})
                )
                transport = stdio_client(launch, errlog=cast(TextIO, log))
            elif config.type == "sse" or (not config.type and config.url.endswith("/sse")):
                transport = sse_client(config.url, headers=config.headers)
            else:
                http = httpx2.AsyncClient(headers=config.headers, timeout=httpx2.Timeout(30, read=None))
                http.event_hooks["response"].append(self._note_status)
                await stack.enter_async_context(http)
                transport = streamable_http_client(
                    config.url, http_client=http, keep_open_on_network_error=True
                )
            yield await stack.enter_async_context(transport)

    async def _note_status(self, response: httpx2.Response) -> None:
        # The library's error does not say which status it was.
        self._refusal = f"HTTP {response.status_code} {response.reason_phrase}" if response.is_error else ""

    def _last_words(self) -> str:
        """The last line of the server's standard error, which is usually the reason."""
        if self._log is None or self._log.closed:
            return ""
        self._log.seek(max(0, os.fstat(self._log.fileno()).st_size - _LOG_TAIL_BYTES))
        lines = self.config.redact(self._log.read().decode(errors="replace")).strip().splitlines()
        return f" Its last output was: {lines[-1].strip()[:300]}" if lines else ""


async def _list_tools(client: mcp.Client) -> list[types.Tool]:
    if client.server_capabilities.tools is None:
        return []
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ConnectionClosedError):
        return _cause(error.__cause__) if error.__cause__ else "it closed the connection"
    return (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
