"""An agent that chases overdue invoices."""

import importlib
from typing import TYPE_CHECKING

from surefoot.launcher.commands import App

if TYPE_CHECKING:
    from surefoot.apps.chase.desk import Desk, Job
    from surefoot.apps.chase.progress import Draft, drafts
    from surefoot.apps.chase.report import outcomes
    from surefoot.apps.chase.tools import chase_tools
    from surefoot.apps.chase.writing.wording import GOAL, INSTRUCTIONS

__all__ = ["GOAL", "INSTRUCTIONS", "Desk", "Draft", "Job", "chase_tools", "drafts", "outcomes"]

APP = App(
    summary="Draft reminders for overdue invoices.",
    example="surefoot chase invoices.csv",
    flag="invoices",
    flag_help="Add the tools of chase, on this file.",
    takes_file=True,
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Names are imported on first use, since `surefoot --help` reads `APP`."""
        for home in ("desk", "progress", "report", "writing.wording", "tools") if name in __all__ else ():
            if hasattr(module := importlib.import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
