"""Calling sync functions from the event loop."""

import asyncio
import contextvars
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

Send = Callable[[Callable[[], None]], None]
_IDLE_SECONDS = 5.0
_idle: list[SimpleQueue[Callable[[], None]]] = []  # The inbox of each thread that has nothing to do.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


async def call(function: Callable[[], Any]) -> Any:
    """Call a sync function without blocking the loop.

    It gets an idle daemon thread or a new one, never a place in a queue: if it hangs, it holds up no other
    call, and the process can still exit. `ThreadPoolExecutor` offers neither.
    """
    return await hand_to(_send, function)


async def finish(function: Callable[[], Any]) -> Any:
    """As `call`, but a cancellation waits until the function has ended, so that what it did is known."""
    future, cancellation = _start(_send, function), None
    while not future.done():
        try:
            await asyncio.wait([future])
        except asyncio.CancelledError as cancelled:
            cancellation = cancelled
    value, error = future.result()
    if (error := cancellation or error) is not None:
        raise error
    return value


async def hand_to(send: Send, function: Callable[[], Any]) -> Any:
    """The result of a function that `send` has another thread call."""
    value, error = await _start(send, function)
    if error is not None:
        raise error
    return value


def _send(job: Callable[[], None]) -> None:
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
    inbox.put(job)


def _start(send: Send, function: Callable[[], Any]) -> asyncio.Future[tuple[Any, BaseException | None]]:
    future: Future[tuple[Any, BaseException | None]] = Future()

    def work() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result((function(), None))
            except BaseException as error:  # As a value: a future refuses StopIteration.
                future.set_result((None, error))

    send(partial(contextvars.copy_context().run, work))
    return asyncio.wrap_future(future)


def _serve(inbox: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        try:
            inbox.get(timeout=_IDLE_SECONDS)()
        except Empty:
            with suppress(ValueError):  # Someone has just taken this inbox, and work is on its way.
                return _idle.remove(inbox)
        else:
            _idle.append(inbox)
