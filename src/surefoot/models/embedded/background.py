"""Long blocking work that reports its progress, stops when cancelled and never holds up an exit."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from surefoot.core.events import Event
from surefoot.models.base import Emit

T = TypeVar("T")


async def in_background(work: Callable[[Emit], T], emit: Emit) -> T:
    """Run `work` on a thread. Once this is cancelled, its next report raises `CancelledError`."""
    loop = asyncio.get_running_loop()
    outcome: Future[T] = Future()
    abandoned = threading.Event()

    def report(event: Event) -> None:
        if abandoned.is_set():
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(emit, event)

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work(report))
            except BaseException as error:
                outcome.set_exception(error)

    threading.Thread(target=run, name="surefoot-model", daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    finally:
        abandoned.set()
