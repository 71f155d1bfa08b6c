"""`Worker`: taking runs from a Temporal task queue."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from surefoot.agent import Agent
from surefoot.core.errors import InputError, JournalError
from surefoot.runtime import threads
from surefoot.runtime.stores import Store
from surefoot.runtime.stores.location import open_store
from surefoot.temporal.connection import QUEUE, Temporal, check_name, connect, orders_in
from surefoot.temporal.driver import Driver, HandedBack, MakeDeps, log

if TYPE_CHECKING:
    import temporalio.client
    import temporalio.worker

CONCURRENCY = 50
_SWEEP_SECONDS, _PARTING_SECONDS = 1.0, 5.0


class Worker:
    """Serves agents by name. Any number of workers can share a queue, if they have the same agents.

    Args:
        deps: Given a run's `meta`, returns its `deps`. It may be async, and is asked whenever a run is taken.
        store: A `postgresql://` URL. By default that of the agents, else `SUREFOOT_STORE`.
        temporal: As for `Client.connect`.
        concurrency: How many runs it works on at once.
    """

    def __init__(
        self,
        agents: Mapping[str, Agent[Any, Any]],
        *,
        deps: MakeDeps | None = None,
        store: str | None = None,
        temporal: Temporal = None,
        queue: str = QUEUE,
        concurrency: int = CONCURRENCY,
    ) -> None:
        if not (
            isinstance(agents, Mapping) and agents and all(isinstance(a, Agent) for a in agents.values())
        ):
            raise InputError('agents must give each agent a name, as in {"support": agent}.')
        if not (isinstance(concurrency, int) and concurrency > 0):
            raise InputError(f"concurrency must be a whole number above 0, not {concurrency!r:.60}.")
        check_name("queue", queue)
        self._agents, self._temporal, self._queue, self._concurrency = (
            dict(agents),
            temporal,
            queue,
            concurrency,
        )
        self._orders = orders_in(_shared_store(agents, store))
        self._driver = Driver(self._agents, self._orders, deps)
        self._stopping = asyncio.Event()
        self._drives: set[asyncio.Task[str | None]] = set()

    async def run(self) -> None:
        """Work until `stop` is called. Cancelling it cuts calls short, as a crash would."""
        await threads.call(partial(self._orders.queue_of, ""))
        client = await connect(self._temporal)
        async with AsyncExitStack() as started:
            for agent in self._agents.values():
                await started.enter_async_context(agent)
            worker = self._poller(client)
            polling, sweeping = asyncio.create_task(worker.run()), asyncio.create_task(self._sweep(client))
            log.info(
                'Serving %s on the queue "%s", with runs in %s.',
                ", ".join(self._agents),
                self._queue,
                self._orders.store.place(),
            )
            try:
                await asyncio.wait([polling, sweeping], return_when=asyncio.FIRST_COMPLETED)
                self.stop()
                parting = asyncio.create_task(worker.shutdown())
                while self._drives:
                    await asyncio.wait(self._drives)
                await asyncio.wait([polling, parting], timeout=_PARTING_SECONDS)  # Temporal may be away.
                for task in (polling, sweeping):
                    if task.done():
                        task.result()
            finally:
                self.stop()
                for unfinished in (polling, sweeping, *self._drives):
                    unfinished.cancel()

    def stop(self) -> None:
        """Take no more runs. Each run here finishes its call or request, and goes on at another worker."""
        self._stopping.set()

    def _poller(self, client: "temporalio.client.Client") -> "temporalio.worker.Worker":
        from temporalio import activity, worker

        from surefoot.temporal.workflow import DRIVE, HEARTBEAT, RunWorkflow

        async def drive(run_id: str) -> str:
            return await self._supervise(run_id)

        return worker.Worker(
            client,
            task_queue=self._queue,
            workflows=[RunWorkflow],
            activities=[activity.defn(name=DRIVE)(drive)],
            max_concurrent_activities=self._concurrency,
            max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT),
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=1),  # Else we wait on a dead worker's.
            graceful_shutdown_timeout=timedelta(days=365),
        )

    async def _supervise(self, run_id: str) -> str:
        """The activity. Temporal giving up on it never cuts a call short: the lease says who has the run."""
        from temporalio import activity
        from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

        from surefoot.temporal.workflow import HEARTBEAT

        is_dropped = False

        async def attempt() -> str | None:
            try:
                return await self._driver.drive(run_id, lambda: is_dropped or self._stopping.is_set())
            except HandedBack:
                log.info("Run %s is left to another worker.", run_id)
            except JournalError as error:
                log.warning("Run %s will be tried again. %s", run_id, error)
            return None

        self._drives.add(task := asyncio.create_task(attempt()))
        task.add_done_callback(self._drives.discard)
        while not task.done():
            try:
                if not (await asyncio.wait([task], timeout=HEARTBEAT))[0]:
                    activity.heartbeat()
            except asyncio.CancelledError:
                is_dropped = True
        if (status := task.result()) is None:  # Nothing of the run or the store goes into Temporal's history.
            raise ApplicationError("The run is to go on elsewhere.", category=ApplicationErrorCategory.BENIGN)
        return status

    async def _sweep(self, client: "temporalio.client.Client") -> None:
        """Wake the runs whose orders Temporal may not know of: the client died, or Temporal was away."""
        from surefoot.temporal.workflow import wake

        async def look() -> None:
            while True:
                with suppress(JournalError):
                    overdue = await threads.call(partial(self._orders.overdue, self._queue))
                    await asyncio.gather(*(wake(client, self._queue, run_id) for run_id in overdue))
                await asyncio.sleep(_SWEEP_SECONDS)

        async with asyncio.TaskGroup() as group:
            looking = group.create_task(look())
            await self._stopping.wait()
            looking.cancel()


def _shared_store(agents: Mapping[str, Agent[Any, Any]], given: str | None) -> Store:
    stores = [open_store(given)] if given is not None else []
    stores += [agent._runs.store for agent in agents.values() if agent._runs.store.is_remote]
    if len(places := {store.place() for store in stores}) > 1:
        raise InputError(f"A worker has one store, but was given {' and '.join(sorted(places))}.")
    return stores[0] if stores else open_store()
