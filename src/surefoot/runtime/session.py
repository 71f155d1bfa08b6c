"""`Session`: what one stretch of a run, from a start or resume to a stop, has in hand."""

import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from surefoot.core.events import Record
from surefoot.core.run import Call, Run
from surefoot.core.state import State
from surefoot.decide import limits
from surefoot.decide.actions import Role
from surefoot.decide.rules import Rules
from surefoot.models.base import Backend, Emit
from surefoot.runtime.blocking import Caller
from surefoot.runtime.journal import Journal
from surefoot.runtime.user_code import UserCode

T = TypeVar("T")
Decision = bool | str | None
OnApproval = Callable[[Call], Decision | Awaitable[Decision]]


@dataclass(kw_only=True)
class Session:
    """The journal, the models, the caller's objects and the clock."""

    journal: Journal
    rules: Rules
    code: UserCode
    backends: Mapping[Role, Backend]
    deps: Any
    on_approval: OnApproval | None
    emit: Emit
    caught_up: Callable[[], Awaitable[None]] | None  # Returns when a stream's reader has seen every event.
    caller: Caller | None
    refresh: Callable[["Session"], Awaitable[None]] | None  # Brings in tools that have changed.
    prepared: set[Role] = field(default_factory=set)
    _origin: float = field(default_factory=time.monotonic)

    @property
    def state(self) -> State:
        return self.journal.state

    def record(self, record: Record) -> None:
        self.emit(self.journal.append(record))

    def reveal(self, value: Any) -> Any:
        """A JSON value as the user's code is to get it: with any secret that it held."""
        return self.journal.secrets.reveal(value, self.state.run_id) if self.state.has_markers else value

    def revealed(self, call: Call) -> Call:
        return replace(call, arguments=self.reveal(call.arguments)) if self.state.has_markers else call

    def view(self) -> Run:
        """The run, for the user's code."""
        run = self.state.view()
        return self.journal.secrets.reveal_run(run) if self.state.has_markers else run

    async def call_back(self, function: Callable[[], T]) -> T:
        """Run a quick callback: on the caller's thread, if that waits in a blocking method."""
        result: T = await self.caller.call(function) if self.caller else function()
        return result

    def start_clock(self) -> None:
        self._origin = time.monotonic() - self.state.seconds

    @property
    def seconds(self) -> float:
        """How long the run has been active, over all its sessions."""
        return time.monotonic() - self._origin

    @property
    def seconds_left(self) -> float | None:
        return limits.seconds_left(self.state, self.rules, self.seconds)

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self._origin += time.monotonic() - began
