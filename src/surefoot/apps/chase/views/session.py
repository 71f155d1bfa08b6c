"""A chase as the owner watches it: the mails and the results, without the calls that made them."""

from collections.abc import Callable, Generator, Mapping
from typing import Any, NoReturn

import click

from surefoot.apps.chase.views.reminders import show_mail
from surefoot.core import events
from surefoot.core.run import Run
from surefoot.launcher import environment
from surefoot.launcher.options import Settings
from surefoot.launcher.session import Session
from surefoot.terminal import ending
from surefoot.terminal.console import stderr

_WORKINGS = (events.CallStarted, events.CallFinished, events.Nudged, events.Trimmed)


class ChaseSession(Session):
    """`surefoot log` still shows every call."""

    def __init__(self, options: Mapping[str, Any], settings: Settings, *, is_quiet: bool) -> None:
        super().__init__("chase", options, settings)
        self._is_quiet = is_quiet

    def _watch(
        self, stream: Generator[events.Event, None, None], show: Callable[[events.Event], None]
    ) -> Run:
        def shown(event: events.Event) -> None:
            is_fault = isinstance(event, events.CallFinished) and event.outcome in ("error", "timeout")
            if is_fault or not (self._is_quiet and isinstance(event, _WORKINGS)):
                show(event)

        return super()._watch(stream, shown)

    def exit(self, run: Run) -> NoReturn:
        if not (self._is_quiet and run.meta) or any(call.outcome == "unknown" for call in run.pending):
            super().exit(run)
        for call in run.pending:
            if call.id != self._asked:
                show_mail(call.preview or "")
        self.show(run)
        ending.show_next(stderr(), run, environment.name_of(run.id), resumable=True)
        if not self.options["no_model"]:
            ending.show_totals(stderr(), run)
        click.get_current_context().exit(self.status_of(run))
