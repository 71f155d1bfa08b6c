"""Keeping up with a server's list of tools. The entries are kept as they came, however odd."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import mcp
from mcp.client import ClientMiddleware, MCPMessage, NotificationFilter, SendNext

from surefoot.tools.mcp_listing import name_of

_ENTRIES = "surefoot/entries"
_RELISTEN_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One state of the list. `forbidden` names the tools that the protocol made the library drop."""

    entries: list[Any] = field(default_factory=list)
    forbidden: set[str] = field(default_factory=set)


class Catalogue:
    """Any thread may look at `snapshot` and `outdated`. The snapshot is replaced only when it differs."""

    def __init__(self) -> None:
        self.snapshot = Snapshot()
        self.middleware: list[ClientMiddleware] = [_set_entries_aside, NotificationFilter(self._hear)]
        self._announced = self._heeded = 0
        self._reading = asyncio.Lock()

    @property
    def outdated(self) -> bool:
        """The server has announced a change since the list was read."""
        return self._announced != self._heeded

    def give_up(self) -> None:
        """Keep the list that we have, until the next announcement."""
        self._heeded = self._announced

    async def read(self, client: mcp.Client) -> None:
        async with self._reading:
            announced, fresh = self._announced, await _read_pages(client)
            # Some servers list in a new order each time, which would void the prompt cache.
            if sorted(map(_canonical, fresh.entries)) != sorted(map(_canonical, self.snapshot.entries)):
                self.snapshot = fresh
            self._heeded = announced

    async def listen(self, client: mcp.Client) -> None:
        """Since 2026-07-28, a server announces changes only to a client that has subscribed."""
        tools = client.server_capabilities.tools
        while tools and tools.list_changed and client.protocol_version >= "2026-07-28":
            with suppress(Exception):  # The connection is worth keeping without it.
                async with client.listen(tools_list_changed=True) as changes:
                    await self.read(client)  # What changed before the subscription is not announced.
                    async for _ in changes:
                        pass
            await asyncio.sleep(_RELISTEN_SECONDS)

    def _hear(self, message: MCPMessage[Any]) -> MCPMessage[Any]:
        if message.method == "notifications/tools/list_changed":
            self._announced += 1
        return message


def _canonical(entry: Any) -> str:
    return json.dumps(entry, sort_keys=True)


async def _read_pages(client: mcp.Client) -> Snapshot:
    found, cursor, followed = Snapshot(), None, set[str | None]()
    while client.server_capabilities.tools is not None and cursor not in followed:
        followed.add(cursor)
        page = await client.list_tools(cursor=cursor)
        entries = (page.meta or {})[_ENTRIES]
        found.entries.extend(entries)
        found.forbidden.update({*filter(None, map(name_of, entries))} - {tool.name for tool in page.tools})
        cursor = page.next_cursor or None
    return found


async def _set_entries_aside(message: MCPMessage[Any], send: SendNext) -> dict[str, Any]:
    """The library refuses a whole page for one odd entry, so it gets only what it needs to make calls."""
    result = await send(message)
    if message.method != "tools/list" or not isinstance(entries := result.get("tools") or [], list):
        return result
    return result | {"tools": [_outline(e) for e in entries if name_of(e)], "_meta": {_ENTRIES: entries}}


def _outline(entry: dict[str, Any]) -> dict[str, Any]:
    """The properties say which arguments also go into HTTP headers."""
    schema = entry.get("inputSchema")
    parts = schema.get("properties") if isinstance(schema, dict) else None
    kept = {n: part for n, part in parts.items() if isinstance(part, dict)} if isinstance(parts, dict) else {}
    return {"name": entry["name"], "inputSchema": {"type": "object", "properties": kept}}
