"""A tool-calling agent that you can trust on a cheap or local model.

What this module, `surefoot.testing` and `surefoot.temporal` export is public. Everything else is internal.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from surefoot.agent import Agent
    from surefoot.core.errors import InputError, JournalError, ModelError, OutcomeUnknown, ToolError
    from surefoot.core.events import (
        ApprovalRequested,
        CallFinished,
        CallStarted,
        ChildEvent,
        ChildStopped,
        Decided,
        Escalated,
        Event,
        ModelAsked,
        ModelReplied,
        Notice,
        Nudged,
        PartialOutput,
        Progress,
        Resolved,
        RunResumed,
        RunStarted,
        RunStopped,
        StateChanged,
        TextDelta,
        Trimmed,
    )
    from surefoot.core.files import File
    from surefoot.core.messages import Due, Price, Reply, Request, ToolCall, Usage
    from surefoot.core.run import Call, Run
    from surefoot.models.base import Backend
    from surefoot.models.model import Model
    from surefoot.runtime.stores.listing import RunSummary
    from surefoot.text.evidence import unsupported_figures
    from surefoot.tools.checklist import checklist_tools
    from surefoot.tools.context import Context
    from surefoot.tools.tool import Tool, tool

__all__ = [
    "Agent",
    "ApprovalRequested",
    "Backend",
    "Call",
    "CallFinished",
    "CallStarted",
    "ChildEvent",
    "ChildStopped",
    "Context",
    "Decided",
    "Due",
    "Escalated",
    "Event",
    "File",
    "InputError",
    "JournalError",
    "Model",
    "ModelAsked",
    "ModelError",
    "ModelReplied",
    "Notice",
    "Nudged",
    "OutcomeUnknown",
    "PartialOutput",
    "Price",
    "Progress",
    "Reply",
    "Request",
    "Resolved",
    "Run",
    "RunResumed",
    "RunStarted",
    "RunStopped",
    "RunSummary",
    "StateChanged",
    "TextDelta",
    "Tool",
    "ToolCall",
    "ToolError",
    "Trimmed",
    "Usage",
    "checklist_tools",
    "tool",
    "unsupported_figures",
]

# Names are imported on first use, so that `surefoot --help` does not pay for the loop. The rest are events.
_HOMES = {
    "agent": ("Agent",),
    "core.errors": ("InputError", "JournalError", "ModelError", "OutcomeUnknown", "ToolError"),
    "core.files": ("File",),
    "core.messages": ("Due", "Price", "Reply", "Request", "ToolCall", "Usage"),
    "core.run": ("Call", "Run"),
    "models.base": ("Backend",),
    "models.model": ("Model",),
    "runtime.stores.listing": ("RunSummary",),
    "text.evidence": ("unsupported_figures",),
    "tools.checklist": ("checklist_tools",),
    "tools.context": ("Context",),
    "tools.tool": ("Tool", "tool"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'surefoot' has no attribute {name!r}")
        home = next((home for home, names in _HOMES.items() if name in names), "core.events")
        globals()[name] = value = getattr(importlib.import_module(f"surefoot.{home}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
