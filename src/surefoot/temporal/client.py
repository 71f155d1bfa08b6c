"""`Client`: starting, following and deciding on runs that workers carry out."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, Callable
from functools import partial
from typing import TYPE_CHECKING, Self

from surefoot.core.errors import InputError, RunBusy
from surefoot.core.events import AnswerChecked, CallScreened, Event, ToolsConsulted
from surefoot.core.parsing import parse_record
from surefoot.core.run import Run
from surefoot.runtime import decisions, threads
from surefoot.runtime.order import Files, History, Meta, follow, start
from surefoot.runtime.runs import Runs
from surefoot.runtime.stores.location import open_store
from surefoot.temporal.connection import QUEUE, Temporal, check_name, connect, orders_in

if TYPE_CHECKING:
    import temporalio.client

_OVERDUE = 20.0  # After these seconds the workers make sure that Temporal has heard of an order.
_UNSTREAMED = (AnswerChecked, CallScreened, ToolsConsulted)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5


class Client:
    """It needs none of the agents' code. Make one with `connect`, and use it on that event loop."""

    def __init__(self, _runs: Runs, _temporal: "temporalio.client.Client", _queue: str) -> None:
        self._runs, self._orders, self._temporal, self._queue = (
            _runs,
            orders_in(_runs.store),
            _temporal,
            _queue,
        )

    @classmethod
    async def connect(
        cls, *, store: str | None = None, temporal: Temporal = None, queue: str = QUEUE
    ) -> Self:
        """Reach both servers, or raise an error that names the cause.

        Args:
            store: A `postgresql://` URL. By default `SUREFOOT_STORE`.
            temporal: HOST:PORT, or a connected `temporalio` client. By default `TEMPORAL_ADDRESS`, else
                localhost:7233.
            queue: The task queue of the workers that are to take new runs.
        """
        check_name("queue", queue)
        runs = Runs(open_store(store))
        await threads.call(partial(orders_in(runs.store).queue_of, ""))
        return cls(runs, await connect(temporal), queue)

    async def start(
        self,
        agent: str,
        question: str,
        run_id: str | None = None,
        *,
        meta: Meta = None,
        history: History = None,
        files: Files = None,
    ) -> str:
        """As `Agent.run`, on the workers' agent of this name. It returns the run's id once that is stored."""
        check_name("agent", agent)
        order = start(question, run_id, None, meta, history, files)
        await self._post(order.run_id, partial(self._orders.start, order, agent, self._queue, _OVERDUE))
        return order.run_id

    async def resume(
        self, run_id: str, message: str | None = None, *, message_id: str | None = None, files: Files = None
    ) -> None:
        """As `Agent.resume`. A message for a run that is at work waits its turn."""
        order = follow(run_id, message, None, message_id, files)
        await self._post(run_id, partial(self._orders.resume, order, _OVERDUE))

    async def approve(self, run_id: str, call_id: str | None = None, *, by: str | None = None) -> None:
        """As `Agent.approve`. When no call is left waiting, the run goes on."""
        await self._decide(run_id, call_id, partial(decisions.decide, approved=True, by=by))

    async def deny(
        self, run_id: str, call_id: str | None = None, reason: str | None = None, *, by: str | None = None
    ) -> None:
        """As `Agent.deny`. When no call is left waiting, the run goes on."""
        denial = partial(decisions.decide, approved=False, reason=reason, by=by)
        await self._decide(run_id, call_id, denial)

    async def resolve(self, run_id: str, call_id: str, *, happened: bool) -> None:
        """As `Agent.resolve`. When no call is left waiting, the run goes on."""
        await self._decide(run_id, call_id, partial(decisions.resolve, happened=happened))

    async def get(self, run_id: str) -> Run:
        """The run, as it stands. Its `output` is None: the answer is that value's JSON."""
        run: Run = await threads.call(partial(self._runs.get, run_id))
        return run

    async def wait(self, run_id: str) -> Run:
        """The run, once the workers have done all that was asked. If they refused, an `InputError`."""
        async for _ in self._progress(run_id):
            pass
        return await self.get(run_id)

    async def events(self, run_id: str, *, skip: int = 0) -> AsyncGenerator[Event, None]:
        """The run's recorded events from its start, but for the first `skip`, until `wait` would return."""
        seen = 0
        async for _ in self._progress(run_id):
            for line in await threads.call(partial(self._orders.store.lines, run_id, seen)):
                seen += 1
                record = parse_record(json.loads(line))
                if not isinstance(record, _UNSTREAMED) and (skip := skip - 1) < 0:
                    yield record

    async def _progress(self, run_id: str) -> AsyncGenerator[int, None]:
        """The number of the run's records, whenever it has grown. A pooler would not pass on a NOTIFY."""
        seen, pause = 0, _FIRST_PAUSE
        while True:
            records, is_live = await threads.call(partial(self._orders.progress, run_id))
            if records > seen:
                yield (seen := records)
                pause = _FIRST_PAUSE
            if not is_live:
                return
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE)

    async def _post(self, run_id: str, post: Callable[[], str]) -> None:
        from surefoot.temporal.workflow import wake

        await wake(self._temporal, await threads.call(post), run_id)

    async def _decide(self, run_id: str, call_id: str | None, record: Callable[..., None]) -> None:
        await threads.call(partial(self._orders.require_served, run_id))
        pending = (await self.get(run_id)).pending
        # A request for approval is seen before its worker has let go of the run, so this may have to wait.
        # Whatever the run asks for meanwhile is not what the person was answering.
        chosen = [one.id for one in pending if (one.id == call_id if call_id else one.outcome == "pending")]
        deadline = time.monotonic() + (self._runs.store.lease + 2 if chosen else 0)
        if not (chosen or call_id):
            raise InputError(f"Run {run_id} has no call that waits for approval.")
        for each in chosen or [str(call_id)]:
            while not await threads.call(partial(self._try, record, run_id, each, deadline)):
                pass
        if not (await self.get(run_id)).pending:
            await self.resume(run_id)

    def _try(self, record: Callable[..., None], run_id: str, call_id: str, deadline: float) -> bool:
        try:
            record(self._runs, run_id, call_id)
        except RunBusy:
            if time.monotonic() > deadline:
                raise
            return False
        return True
