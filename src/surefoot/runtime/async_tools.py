"""Running an async tool: on a loop that outlives a blocking run, which its `sys.exit` cannot stop."""

import asyncio
import os
import threading
import weakref
from collections.abc import Awaitable, Callable, Coroutine, Generator
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import cached_property, partial
from typing import Any

from surefoot.runtime.blocking import Caller

_inside = ContextVar("inside_an_async_tool", default=False)
_shared: list[asyncio.AbstractEventLoop] = []
_starting = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared.clear)


async def run(work: Callable[[], Awaitable[Any]], caller: Caller | None, *, here: bool = False) -> Any:
    """An async client is bound to the loop on which it was first used, so blocking runs all share one.

    With `here`, the work needs the caller's thread, and gets a loop that lasts as long as that thread.
    """
    if caller is None or _inside.get():  # A blocking run inside an async tool holds that loop up.
        return await _guarded(work)
    done: Future[tuple[Any, BaseException | None]] = Future()
    started: list[asyncio.Task[Any]] = []

    async def caught() -> None:
        started.extend(filter(None, [asyncio.current_task()]))
        if done.set_running_or_notify_cancel():  # It must not begin after its time is up.
            try:
                done.set_result((await _guarded(work), None))
            except BaseException as error:
                done.set_result((None, error))

    result = asyncio.wrap_future(done)
    if here and not caller.has_loop:
        caller.post(partial(copy_context().run, lambda: _own.loop.run_until_complete(caught())))
    else:
        asyncio.run_coroutine_threadsafe(caught(), _shared_loop())
    try:
        value, error = await asyncio.shield(result)
    except asyncio.CancelledError:
        if not done.cancel():
            started[0].get_loop().call_soon_threadsafe(started[0].cancel)
            await asyncio.wait([result], timeout=1)  # For the tool's own clean-up.
        raise
    if error is not None:
        raise error
    return value


class _OwnLoop(threading.local):
    @cached_property
    def loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        weakref.finalize(threading.current_thread(), loop.close)
        return loop


_own = _OwnLoop()


def _shared_loop() -> asyncio.AbstractEventLoop:
    def serve(loop: asyncio.AbstractEventLoop) -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # From a callback that a tool left behind.
                loop.run_forever()

    with _starting:
        if not _shared:
            _shared.append(asyncio.new_event_loop())
            threading.Thread(target=serve, args=_shared[:1], name="surefoot tools", daemon=True).start()
        return _shared[0]


async def _guarded(work: Callable[[], Awaitable[Any]]) -> Any:
    loop = asyncio.get_running_loop()
    found = loop.get_task_factory()
    factory = found if isinstance(found, _TaskFactory) else _TaskFactory(found)
    factory.users += 1
    loop.set_task_factory(factory)
    token = _inside.set(True)
    try:
        return await work()
    finally:
        _inside.reset(token)
        factory.users -= 1
        if not factory.users and loop.get_task_factory() is factory:
            loop.set_task_factory(factory.before)


class _TaskFactory:
    """Guards the tasks that a tool starts. Any other task is made as it was before."""

    def __init__(self, before: Any) -> None:
        self.before, self.users = before, 0

    def __call__(self, loop: asyncio.AbstractEventLoop, coroutine: Any, /, **options: Any) -> Any:
        coroutine = _NoExit(coroutine) if _inside.get() else coroutine
        if self.before:
            return self.before(loop, coroutine, **options)
        return asyncio.Task(coroutine, loop=loop, **options)


class _NoExit(Coroutine[Any, Any, Any]):
    """A coroutine whose `SystemExit` is an ordinary error. Out of a task, it would end the event loop."""

    def __init__(self, inner: Coroutine[Any, Any, Any]) -> None:
        self._inner = inner

    def send(self, value: Any) -> Any:
        return self._step(self._inner.send, value)

    def throw(self, *error: Any) -> Any:
        return self._step(self._inner.throw, *error)

    def close(self) -> None:
        self._inner.close()

    def __await__(self) -> Generator[Any, None, Any]:
        return self._inner.__await__()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def _step(self, step: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return step(*arguments)
        except SystemExit as error:
            raise RuntimeError(f"a task of the tool called sys.exit({error.code!r})") from error
