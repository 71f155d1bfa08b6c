"""An agent that chases overdue invoices, built on the public API alone."""

from surefoot.apps.chase.desk import Desk, Job
from surefoot.apps.chase.progress import Draft, drafts
from surefoot.apps.chase.report import outcomes
from surefoot.apps.chase.tools import chase_tools
from surefoot.apps.chase.wording import GOAL, INSTRUCTIONS

__all__ = ["GOAL", "INSTRUCTIONS", "Desk", "Draft", "Job", "chase_tools", "drafts", "outcomes"]
