"""A tool-calling agent that you can trust on a cheap or local model.

What this module and `surefoot.testing` export is public. Everything else is internal.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from surefoot.agent import Agent
    from surefoot.core.errors import InputError, OutcomeUnknown, ToolError
    from surefoot.core.events import Event
    from surefoot.core.messages import Due, Price, Usage
    from surefoot.core.run import Call, Run
    from surefoot.models.model import Model
    from surefoot.text.evidence import unsupported_figures
    from surefoot.tools.checklist import checklist_tools
    from surefoot.tools.context import Context
    from surefoot.tools.tool import Tool, tool

__all__ = [
    "Agent",
    "Call",
    "Context",
    "Due",
    "Event",
    "InputError",
    "Model",
    "OutcomeUnknown",
    "Price",
    "Run",
    "Tool",
    "ToolError",
    "Usage",
    "checklist_tools",
    "tool",
    "unsupported_figures",
]

# Names are imported on first use, so that `surefoot --help` does not pay for the loop.
_HOMES = {
    "agent": ("Agent",),
    "core.errors": ("InputError", "OutcomeUnknown", "ToolError"),
    "core.events": ("Event",),
    "core.messages": ("Due", "Price", "Usage"),
    "core.run": ("Call", "Run"),
    "models.model": ("Model",),
    "text.evidence": ("unsupported_figures",),
    "tools.checklist": ("checklist_tools",),
    "tools.context": ("Context",),
    "tools.tool": ("Tool", "tool"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = value = getattr(importlib.import_module(f"surefoot.{home}"), name)
                return value
        raise AttributeError(f"module 'surefoot' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
