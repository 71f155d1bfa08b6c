"""An agent's rules and code, with the tools that its MCP servers have now."""

import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.events import Notice
from surefoot.decide.rules import Rules
from surefoot.runtime import threads
from surefoot.runtime.children import AgentTool
from surefoot.runtime.session import Session
from surefoot.runtime.user_code import UserCode
from surefoot.tools.tool import Tool

McpConfig = str | os.PathLike[str] | Mapping[str, Any]


class Toolbox:
    """`rules` and `code` have the agent's own tools alone."""

    def __init__(self, rules: Rules, code: UserCode, tools: Iterable[Tool], mcp: McpConfig | None) -> None:
        self.rules, self.code = _with_tools(rules, code, tools)
        self.rules.check(all_tools=mcp is None)
        self._all: tuple[Rules, UserCode] | None = None
        self._lock = threading.Lock()
        self.servers = None
        if mcp is not None:
            from surefoot.tools.mcp import McpServers

            self.servers = McpServers(mcp)

    def current(self) -> tuple[Rules, UserCode]:
        """It starts the servers, and so may take long."""
        with self._lock:
            if self.servers and (not self._all or self.servers.stale):
                tools = [*self.code.tools.values(), *self.servers.tools()]
                rules, code = _with_tools(self.rules, self.code, tools)
                rules.check(all_tools=not self._all)
                self._all = rules, code
            return self._all or (self.rules, self.code)

    async def load(self) -> tuple[Rules, UserCode]:
        if not self.servers:
            return self.rules, self.code
        return (None if self.servers.stale else self._all) or await threads.call(self.current)

    async def refresh(self, session: Session) -> None:
        assert self.servers
        session.use(*await self.load())
        for text in self.servers.take_notices():
            session.emit(Notice(text=text))

    def close(self) -> None:
        if self.servers:
            self.servers.close()
            self._all = None


def _with_tools(rules: Rules, code: UserCode, tools: Iterable[Tool]) -> tuple[Rules, UserCode]:
    named: dict[str, Tool] = {}
    for tool in tools:
        if named.setdefault(tool.name, tool) is not tool:
            raise InputError(f'Two tools are named "{tool.name}". Rename one of them, or leave it out.')
    rules = replace(
        rules,
        tools={name: tool._signature.spec for name, tool in named.items()},
        consults_tools=any(tool.due or tool.conclude for tool in named.values()),
        screened=frozenset(name for name, tool in named.items() if tool._approval),
        agents=frozenset(name for name, tool in named.items() if isinstance(tool, AgentTool)),
    )
    return rules, replace(code, tools=named)
