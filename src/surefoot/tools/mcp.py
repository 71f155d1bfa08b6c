"""The tools of MCP servers, as `Tool`s."""

import asyncio
import atexit
import json
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from mcp import MCPError, types

from surefoot.core.errors import InputError, ToolError
from surefoot.core.messages import Effect
from surefoot.tools.mcp_config import McpConfig, read_config
from surefoot.tools.mcp_connection import Connection
from surefoot.tools.tool import UNDECLARED, Tool

T = TypeVar("T")


class McpServers:
    """Connections that outlive any one run, and so have a thread and an event loop of their own.

    Args:
        config: The path of an `mcpServers` file, or its content.
    """

    def __init__(self, config: McpConfig) -> None:
        self._configs = read_config(config)
        self._lock = threading.RLock()
        self._connections: dict[str, Connection] = {}
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._tools: list[Tool] | None = None

    def tools(self) -> list[Tool]:
        """Connect, the first time, and give every server's tools. Raises `InputError`."""
        with self._lock:
            if self._tools is None:
                try:
                    self._submit(self._connect_all()).result()
                    self._tools = self._collect()
                except BaseException:
                    self.close()
                    raise
            return list(self._tools)

    def close(self) -> None:
        """Disconnect, and end the servers' processes. A later call connects again."""
        with self._lock:
            if self._running is None:
                return
            loop, thread = self._running
            self._submit(self._close_all()).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()
            self._running = None
            atexit.unregister(self.close)

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with self._lock:
            if self._running is None:
                loop = asyncio.new_event_loop()
                self._running = loop, threading.Thread(target=loop.run_forever, name="mcp", daemon=True)
                self._connections = {name: Connection(name, one) for name, one in self._configs.items()}
                self._running[1].start()
                atexit.register(self.close)
            return asyncio.run_coroutine_threadsafe(work, self._running[0])

    async def _connect_all(self) -> None:
        await asyncio.gather(*(connection.connect() for connection in self._connections.values()))

    async def _close_all(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self._connections.values()))
        for task in (unfinished := asyncio.all_tasks() - {asyncio.current_task()}):
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)

    def _collect(self) -> list[Tool]:
        owners: dict[str, str] = {}
        for server, connection in self._connections.items():
            names = [listed.name for listed in connection.tools]
            for name in names:
                if owners.setdefault(name, server) != server:
                    raise InputError(
                        f'The MCP servers "{owners[name]}" and "{server}" both have a tool named "{name}". '
                        'Give one of them "disabled": true.'
                    )
            trusted = connection.config.trusted
            if isinstance(trusted, list) and (unknown := sorted(set(trusted) - set(names))):
                raise InputError(
                    f'The MCP server "{server}" has no tool "{unknown[0]}" to trust. '
                    f"It has: {', '.join(names)}."
                )
        return [self._adopt(name, listed) for name, one in self._connections.items() for listed in one.tools]

    def _adopt(self, server: str, listed: types.Tool) -> Tool:
        async def call(**arguments: Any) -> str:
            return await asyncio.wrap_future(self._submit(self._call(server, listed.name, arguments)))

        trusted = self._configs[server].trusts(listed.name)
        # What a server says of its own tools is believed only where the user trusts them.
        hints = (trusted and listed.annotations) or types.ToolAnnotations()
        acts: Effect = UNDECLARED if hints.read_only_hint is None else "unsafe"
        return Tool(
            listed.name,
            listed.description or "",
            listed.input_schema,
            call,
            effect="read" if hints.read_only_hint else "idempotent" if hints.idempotent_hint else acts,
            approval=not trusted,
        )

    async def _call(self, server: str, name: str, arguments: dict[str, Any]) -> str:
        connection = self._connections[server]
        try:
            result = await connection.call(name, arguments)
        except MCPError as error:
            cause = connection.config.redact(str(error))
            raise RuntimeError(f'The MCP server "{server}" refused the call: {cause}') from None
        text = "\n".join(map(_text, result.content))
        if result.is_error:
            raise ToolError(connection.config.redact(text) or "The tool failed, and gave no reason.")
        if not text and result.structured_content is not None:
            return json.dumps(result.structured_content, ensure_ascii=False)
        return text


def _text(block: types.ContentBlock) -> str:
    match block:
        case (
            types.TextContent(text=text)
            | types.EmbeddedResource(resource=types.TextResourceContents(text=text))
        ):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"[The tool also returned {block.type} data, which cannot be shown.]"
