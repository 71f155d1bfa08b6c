"""`Session`: what one stretch of a run, from a start or resume to a stop, has in hand."""

import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import isawaitable
from typing import Any, TypeVar

from surefoot.core.events import CallFinished, Record
from surefoot.core.files import File
from surefoot.core.run import Call, Run
from surefoot.core.state import State
from surefoot.decide import limits
from surefoot.decide.actions import Role
from surefoot.decide.rules import Rules
from surefoot.models.base import Backend, Emit
from surefoot.runtime import async_tools, threads
from surefoot.runtime.blocking import Caller
from surefoot.runtime.journal import Journal
from surefoot.runtime.user_code import OnApproval, UserCode
from surefoot.tools.context import Context

T = TypeVar("T")


@dataclass(frozen=True, repr=False, eq=False)
class Parent:
    """The call that a sub-agent works for. `doubts` are the figures of its task that have no source."""

    session: "Session"
    call_id: str
    doubts: list[str]


@dataclass(kw_only=True, repr=False, eq=False)
class Session:
    """The journal, the models, the caller's objects and the clock."""

    journal: Journal
    rules: Rules
    code: UserCode
    backends: Mapping[Role, Backend]
    deps: Any
    emit: Emit
    caught_up: Callable[[], Awaitable[None]] | None  # Returns when a stream's reader has seen every event.
    caller: Caller | None
    refresh: Callable[["Session"], Awaitable[None]] | None  # Brings in tools that have changed.
    parent: Parent | None = None
    prepared: set[Role] = field(default_factory=set)
    refusing: set[Role] = field(default_factory=set)  # Their servers have refused a file.
    noticed: set[str] = field(default_factory=set)
    _adjusted: dict[str, Any] = field(default_factory=dict)
    _origin: float = field(default_factory=time.monotonic)

    @property
    def state(self) -> State:
        return self.journal.state

    def adjust(self, **changes: Any) -> None:
        """Change the agent's rules for this session."""
        self._adjusted |= changes
        self.rules = replace(self.rules, **changes)

    def use(self, rules: Rules, code: UserCode) -> None:
        """Take the agent's tools as they are now."""
        if code is not self.code:
            self.rules, self.code = replace(rules, **self._adjusted), code

    async def reach(self, function: Callable[[], T]) -> T:
        """Call what uses the store. One across a network must not hold up the other runs on the loop."""
        result: T = await threads.finish(function) if self.journal.runs.store.is_remote else function()
        return result

    async def record(self, record: Record, files: Sequence[File] = ()) -> None:
        """Journal a record, after the files of a call's result, and then tell of it."""
        stored: list[Record] = []

        def store() -> None:
            if files and isinstance(record, CallFinished):
                record.files = self.journal.keep(files)
            stored.append(self.journal.append(record))

        try:
            await self.reach(store)
        finally:  # It may have been stored although the run was cancelled meanwhile.
            if stored:
                self.emit(stored[0])

    async def note(self, record: Record) -> None:
        """Journal a record that is not streamed."""
        await self.reach(partial(self.journal.append, record))

    def reveal(self, value: Any) -> Any:
        """A JSON value as the user's code is to get it: with any secret that it held."""
        return self.journal.secrets.reveal(value, self.state.run_id) if self.state.has_markers else value

    def revealed(self, call: Call) -> Call:
        return replace(call, arguments=self.reveal(call.arguments)) if self.state.has_markers else call

    def view(self) -> Run:
        """The run, for the user's code."""
        run = self.state.view()
        return self.journal.secrets.reveal_run(run) if self.state.has_markers else run

    def context(self, call_id: str) -> Context:
        run = self.view()
        return Context(run_id=run.id, call_id=call_id, deps=self.deps, state=run.state, messages=run.messages)

    def approvers(self, prefix: str = "") -> Iterator[tuple[OnApproval, str]]:
        """The `on_approval` of this run and of each above it, with the prefix of its ids for our calls."""
        if self.code.on_approval:
            yield self.code.on_approval, prefix
        if self.parent:
            yield from self.parent.session.approvers(f"{self.parent.call_id}.{prefix}")

    async def call_hook(self, function: Callable[[], Any]) -> Any:
        """Run a callback that may be slow or async, without holding up the event loop."""
        caller = self.caller
        value = await (caller.call(function) if caller and not caller.has_loop else threads.call(function))
        return await async_tools.run(partial(lambda v: v, value), caller) if isawaitable(value) else value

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
            with self.parent.session.clock_stopped() if self.parent else nullcontext():
                yield
        finally:
            self._origin += time.monotonic() - began
