"""Put together the agent of `ask` and `chat`."""

from collections.abc import Iterable
from typing import Any

from surefoot import Tool
from surefoot.apps.ask import planning
from surefoot.apps.ask.notes import Notes, Paths, notes_tool

_INSTRUCTIONS = "Answer briefly. Take facts from the tools, and leave arithmetic to calculate."


def ask_options(
    notes: Paths | Notes | None = None,
    tools: Iterable[Tool] = (),
    plan: bool = False,
    *,
    has_servers: bool = False,
) -> dict[str, Any]:
    """The `tools` and `instructions` of an `Agent`.

    Args:
        notes: Files or folders to search.
        tools: Further tools. One with the name of a planning tool, such as `calculate`, takes its place.
        plan: Make a checklist before anything else.
        has_servers: The agent will also have the tools of MCP servers.
    """
    given = [*([notes_tool(notes)] if notes else []), *tools]
    taken = {tool.name for tool in given}
    own = planning.planning_tools(plans_first=plan, can_look_up=bool(given) or has_servers)
    return {
        "tools": given + [tool for tool in own if tool.name not in taken],
        "instructions": planning.INSTRUCTIONS if plan else _INSTRUCTIONS,
    }
