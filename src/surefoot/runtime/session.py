"""`Session`: what one stretch of a run, from a start or resume to a stop, has in hand."""

import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from surefoot.core.events import Record
from surefoot.core.run import Call
from surefoot.core.state import State
from surefoot.decide import limits
from surefoot.decide.actions import Role
from surefoot.decide.rules import Rules
from surefoot.models.base import Backend, Emit
from surefoot.runtime.journal import Journal
from surefoot.runtime.user_code import UserCode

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
    prepared: set[Role] = field(default_factory=set)
    _origin: float = field(default_factory=time.monotonic)

    @property
    def state(self) -> State:
        return self.journal.state

    def record(self, record: Record) -> None:
        self.emit(self.journal.append(record))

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
