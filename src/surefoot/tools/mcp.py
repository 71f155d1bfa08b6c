"""The tools of MCP servers, as `Tool`s."""

import asyncio
import atexit
import threading
from collections import deque
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from mcp import MCPError

from surefoot.core.errors import InputError, OutcomeUnknown, ToolError
from surefoot.core.files import File
from surefoot.core.messages import Effect
from surefoot.tools.mcp_catalogue import Snapshot
from surefoot.tools.mcp_config import McpConfig, read_config
from surefoot.tools.mcp_connection import Connection
from surefoot.tools.mcp_listing import Listed, Listing, read_listing
from surefoot.tools.mcp_results import failed_own_check, misfit, result_files, result_text
from surefoot.tools.tool import UNDECLARED, Tool
from surefoot.tools.validation import shown

T = TypeVar("T")


class McpServers:
    """Connections that outlive any one run, and so have a thread and an event loop of their own.

    Args:
        config: The path of an `mcpServers` file, or its content.
    """

    def __init__(self, config: McpConfig) -> None:
        self._configs = read_config(config)
        self._lock = threading.RLock()
        self._listing = threading.RLock()  # Held for long, so a call must not need it.
        self._connections: dict[str, Connection] = {}
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._tools: list[Tool] | None = None
        self._snapshots: dict[str, Snapshot] = {}  # What the tools were made from.
        self._owners: dict[str, str] = {}  # The server of each tool.
        self._started = False
        self._notices: deque[str] = deque()
        self._noticed: set[str] = set()

    def tools(self) -> list[Tool]:
        """Every server's tools as they are now. The first call connects, and may raise `InputError`."""
        with self._listing:
            if self._tools is None:
                try:
                    self._submit(self._connect_all()).result()
                    self._tools = self._collect()
                except BaseException:
                    self.close()
                    raise
            elif self.stale:
                self._submit(self._read_outdated()).result()
                self._tools = self._collect()
            return list(self._tools)

    @property
    def stale(self) -> bool:
        """Whether `tools` has something new to give. It never blocks."""
        return self._tools is None or any(
            one.catalogue.outdated or one.catalogue.snapshot is not self._snapshots.get(server)
            for server, one in self._connections.items()
        )

    def take_notices(self) -> list[str]:
        """The lines about tools that were mended or left out. Each is given once."""
        taken: list[str] = []
        with suppress(IndexError):
            while True:
                taken.append(self._notices.popleft())
        return taken

    def close(self) -> None:
        """Disconnect, and end the servers' processes. A later call connects again."""
        with self._listing, self._lock:
            if self._running is None:
                return
            loop, thread = self._running
            self._submit(self._close_all()).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()
            self._running = self._tools = None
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

    async def _read_outdated(self) -> None:
        outdated = [one for one in self._connections.values() if one.catalogue.outdated]
        causes = await asyncio.gather(*(one.read_again() for one in outdated))
        for one, cause in zip(outdated, causes, strict=True):
            if cause:
                self._notice(f'MCP server "{one.name}": its tools changed, but cannot be listed ({cause}).')

    def _notice(self, line: str) -> None:
        if line not in self._noticed:
            self._noticed.add(line)
            self._notices.append(line)

    def _collect(self) -> list[Tool]:
        snapshots = {server: one.catalogue.snapshot for server, one in self._connections.items()}
        listings = [
            read_listing(server, self._configs[server], one.entries, one.forbidden)
            for server, one in snapshots.items()
        ]
        if not self._started:
            self._check_config(listings)
        offered = [(listing, listed) for listing in listings for listed in listing.tools]
        # A name stays with the server that had it. Otherwise one that is the server's own comes first.
        claims = sorted(
            offered, key=lambda o: (self._owners.get(o[1].name) != o[0].server, o[1].name != o[1].own_name)
        )
        self._owners = {listed.name: listing.server for listing, listed in reversed(claims)}
        tools = []
        for listing, listed in offered:
            if (owner := self._owners[listed.name]) == listing.server:
                tools.append(self._adopt(owner, listed))
            else:
                listing.note(listed.own_name, f'is left out: "{owner}" has one named "{listed.name}"')
        for listing in listings:
            for line in listing.lines:
                self._notice(self._configs[listing.server].redact(line))
        self._snapshots, self._started = snapshots, True
        return tools

    def _check_config(self, listings: list[Listing]) -> None:
        """What the user can mend is an error at the start, and no reason to stop a run later."""
        owners: dict[str, str] = {}
        for listing in listings:
            server, names = listing.server, [listed.name for listed in listing.tools]
            config = self._configs[server]
            for name in (config.prefix + listed.own_name for listed in listing.tools):
                if owners.setdefault(name, server) != server:
                    raise InputError(
                        f'The MCP servers "{owners[name]}" and "{server}" both have a tool named "{name}". '
                        'Give one of them a "prefix", or "disabled": true.'
                    )
            known = {*names, *listing.names, *(config.prefix + name for name in listing.names)}
            for purpose, named in config.named_tools.items():
                if unknown := sorted(named - known):
                    raise InputError(
                        f'The MCP server "{server}" has no tool {shown(unknown[0])} {purpose}. '
                        f"It has: {', '.join(shown(name)[1:-1] for name in listing.names)}."
                    )

    def _adopt(self, server: str, listed: Listed) -> Tool:
        async def call(**arguments: Any) -> str | list[str | File]:
            return await asyncio.wrap_future(self._submit(self._call(server, listed, arguments)))

        config = self._configs[server]
        trusted = config.trusts(listed.names)
        # What a server says of its own tools is believed only where the user trusts them.
        hints = listed.hints if trusted else {}
        reads, repeats = hints.get("readOnlyHint"), hints.get("idempotentHint")
        acts: Effect = UNDECLARED if reads is None else "unsafe"
        hinted: Effect = "read" if reads is True else "idempotent" if repeats is True else acts
        return Tool(
            listed.name,
            listed.description,
            listed.parameters,
            call,
            effect=config.effect_of(listed.names) or hinted,
            timeout=config.timeout_seconds,
            approval=not trusted,
        )

    async def _call(self, server: str, listed: Listed, arguments: dict[str, Any]) -> str | list[str | File]:
        connection = self._connections[server]
        redact = connection.config.redact
        try:
            result = await connection.call(listed.own_name, arguments)
        except MCPError as error:
            if listed.output and failed_own_check(str(error)):
                raise _unreadable(server, redact(str(error))) from None
            raise RuntimeError(f'The MCP server "{server}" refused the call: {redact(str(error))}') from None
        text = result_text(result)
        if result.is_error and listed.output and failed_own_check(text):
            raise _unreadable(server, redact(text))
        if result.is_error:
            raise ToolError(redact(text) or "The tool failed, and gave no reason.")
        if listed.output and (problem := misfit(result, listed.output)):
            raise _unreadable(server, redact(f"{text}\n[This does not fit its output schema: {problem}]"))
        return [*filter(None, [text]), *files] if (files := result_files(result)) else text


def _unreadable(server: str, said: str) -> OutcomeUnknown:
    return OutcomeUnknown(
        f'The MCP server "{server}" ran this call but gave no valid result, so it may or may not have '
        f"happened. It said: {said.strip()}"
    )
