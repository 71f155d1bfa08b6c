"""All that Temporal knows of a run: its id, its status, and that it needs a worker."""

import asyncio
import logging
from datetime import timedelta

from temporalio import workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy
from temporalio.service import RPCError

DRIVE = "drive"
HEARTBEAT = 1.0
_SILENCE = timedelta(seconds=7)  # Less than a lease, so that the next worker is there when that ends.
_RETRIES = RetryPolicy(initial_interval=timedelta(seconds=0.2), maximum_interval=timedelta(seconds=3))
_SIGNAL_SECONDS = 5


@workflow.defn(name="surefoot.run", sandboxed=False)
class RunWorkflow:
    """It ends whenever the run stops, and `wake` begins it again. So nothing is open while a run waits."""

    def __init__(self) -> None:
        self._is_woken = False

    @workflow.signal
    def wake(self) -> None:
        self._is_woken = True

    @workflow.run
    async def run(self, run_id: str) -> str:
        while True:
            self._is_woken = False
            status: str = await workflow.execute_activity(
                DRIVE,
                run_id,
                start_to_close_timeout=timedelta(days=365),
                heartbeat_timeout=_SILENCE,
                retry_policy=_RETRIES,
            )
            if not self._is_woken:
                return status
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(run_id)


async def wake(client: Client, queue: str, run_id: str) -> None:
    """Have a worker look at a run's orders. If this fails, one finds them when they are overdue."""
    try:
        async with asyncio.timeout(_SIGNAL_SECONDS):
            await client.start_workflow(
                RunWorkflow.run,
                run_id,
                id=f"{queue}/{run_id}",
                task_queue=queue,
                start_signal="wake",
                task_timeout=timedelta(seconds=5),
                rpc_timeout=timedelta(seconds=_SIGNAL_SECONDS),
            )
    except (RPCError, TimeoutError) as error:
        logging.getLogger("surefoot.temporal").warning(
            "Run %s will go on when Temporal answers: %s.", run_id, str(error) or "timed out"
        )
