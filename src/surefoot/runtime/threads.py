"""The two bridges between blocking code and asyncio."""

import asyncio
import contextvars
import inspect
import os
import threading
import weakref
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_IDLE_SECONDS = 5.0
_idle: list[SimpleQueue[Callable[[], None]]] = []  # The inbox of each thread that has nothing to do.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


async def call(function: Callable[[], Any]) -> Any:
    """Call a sync or async function without blocking the loop.

    A sync one gets an idle daemon thread or a new one, never a place in a queue: if it hangs, it holds up no
    other call, and the process can still exit. `ThreadPoolExecutor` offers neither.
    """
    if inspect.iscoroutinefunction(function):
        return await function()
    future: Future[tuple[Any, BaseException | None]] = Future()

    def work() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result((function(), None))
            except BaseException as error:  # As a value: a future refuses StopIteration.
                future.set_result((None, error))

    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
    inbox.put(partial(contextvars.copy_context().run, work))
    value, error = await asyncio.wrap_future(future)
    if error:
        raise error
    return await value if inspect.isawaitable(value) else value


def _serve(inbox: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        try:
            inbox.get(timeout=_IDLE_SECONDS)()
        except Empty:
            with suppress(ValueError):  # Someone has just taken this inbox, and work is on its way.
                return _idle.remove(inbox)
        else:
            _idle.append(inbox)


def block(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, also where an event loop is already running."""
    with _portal() as run:
        result: T = run(coroutine)
        return result


def iterate(events: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    """An async generator as a blocking one."""
    with _portal() as run:
        while (event := run(anext(events, None))) is not None:
            yield event


@contextmanager
def _portal() -> Iterator[Callable[[Awaitable[Any]], Any]]:
    """An event loop on a thread of its own. Leaving, as on Ctrl-C, cancels its tasks and waits."""
    loop = asyncio.new_event_loop()

    def serve() -> None:
        loop.run_forever()
        if tasks := asyncio.all_tasks(loop):
            for task in tasks:
                if not task.cancelling():
                    task.cancel()
            loop.run_until_complete(asyncio.wait(tasks, timeout=2))
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()

    async def caught(awaitable: Awaitable[Any]) -> tuple[Any, BaseException | None]:
        try:
            return await awaitable, None
        except BaseException as error:  # KeyboardInterrupt and SystemExit would stop the loop.
            return None, error

    def run(awaitable: Awaitable[Any]) -> Any:
        value, error = asyncio.run_coroutine_threadsafe(caught(awaitable), loop).result()
        if error:
            raise error
        return value

    def stop() -> None:
        loop.call_soon_threadsafe(loop.stop)
        if thread is not threading.current_thread():  # A half-read stream may be collected on any thread.
            thread.join(timeout=5)

    thread = threading.Thread(target=serve, name="surefoot", daemon=True)
    thread.start()
    stop_once = weakref.finalize(loop, stop)  # Also at exit, while daemon threads still run.
    try:
        yield run
    finally:
        stop_once()
