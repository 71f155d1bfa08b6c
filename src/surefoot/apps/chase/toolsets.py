"""The agent that the command's flags make."""

import functools
from typing import Any

from surefoot import Model, Usage
from surefoot.apps.chase.agenda import Agenda
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.report import has_failed
from surefoot.apps.chase.tools import Clerk
from surefoot.apps.chase.views.reminders import review
from surefoot.apps.chase.writing.wording import INSTRUCTIONS
from surefoot.core.messages import Reply, Request, ToolCall
from surefoot.decide.calls import MAX_CALLS_A_STEP
from surefoot.launcher.commands import FAILED
from surefoot.launcher.session import Setup
from surefoot.models.base import Backend, Emit
from surefoot.terminal import prompts


def setup_for(desk: Desk, *, is_alone: bool) -> Setup:
    agenda = Agenda(desk, is_alone)
    clerk = Clerk(desk, agenda)
    agent: dict[str, Any] = {
        "tools": clerk.tools(),
        "instructions": INSTRUCTIONS,
        "require": ["list_invoices"],
    }
    if desk.job.no_model:
        model = _NoModel(_Code(agenda, 1 if prompts.interactive() else MAX_CALLS_A_STEP))
        agent |= {"model": model, "grounding": "off"}
    if desk.job.unattended:
        agent["on_approval"] = clerk.approve_in_advance
    return Setup(
        agent,
        dialogues={"send_email": functools.partial(review, desk)},
        exit_status=lambda run: FAILED if has_failed(run) else 0,
    )


class _Code(Backend):
    """Makes the call that is due. With nobody there, `most` drafts wait together, for one `approve`."""

    name, window = "no model", None

    def __init__(self, agenda: Agenda, most: int) -> None:
        self._agenda, self._most = agenda, most

    async def complete(self, request: Request, emit: Emit) -> Reply:
        for name, due in request.due.items():
            calls = (ToolCall(name, dict(each)) for each in self._agenda.calls_like(name, due, self._most))
            return Reply(calls=tuple(calls), stop_reason="tool_calls", guided=True)
        return Reply(request.conclusion or "", guided=True)

    def cost(self, usage: Usage) -> float:
        return 0.0


class _NoModel(Model):
    def __init__(self, backend: Backend) -> None:
        super().__init__("local")
        self._backend = backend

    def _connect(self) -> Backend:
        return self._backend
