"""The blocking methods: the loop gets a thread of its own, and the caller's thread runs the user's code."""

import asyncio
import gc
import signal
import sys
import threading
import traceback
import weakref
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import islice
from queue import SimpleQueue
from types import FrameType, FunctionType, ModuleType
from typing import Any, TypeVar

from surefoot.runtime import threads

T = TypeVar("T")
_WAKE = getattr(signal, "SIGURG", None)  # It is ignored by default, so one that comes late does no harm.
_DEPTH, _BREADTH = 6, 2000


class Caller:
    """The thread that waits in a blocking method.

    Attributes:
        is_free: It has no events to read and no event loop, and as the main thread it can be interrupted.
    """

    def __init__(self, *, reads_events: bool) -> None:
        self.has_loop = asyncio._get_running_loop() is not None
        self.is_free = _can_interrupt() and not (reads_events or self.has_loop)
        self._inbox: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._connections: list[Any] = []

    def wait_for(self, future: Future[T]) -> T:
        future.add_done_callback(lambda _: self._inbox.put(None))
        while (job := self._inbox.get()) is not None:
            job()
        return future.result()

    def is_needed_by(self, deps: object, functions: Sequence[object]) -> bool:
        """Whether tools can reach what works on one thread alone."""
        sqlite, given = getattr(sys.modules.get("sqlite3"), "Connection", ()), list(_reachable([deps]))
        reached = _reachable(functions) if sqlite else ()
        self._connections = [one for one in (*given, *reached) if issubclass(type(one), sqlite)]
        return bool(self._connections) or any(issubclass(type(one), threading.local) for one in given)

    def post(self, job: Callable[[], object]) -> None:
        self._inbox.put(job)

    async def call(self, function: Callable[[], Any]) -> Any:
        """Cancelling this interrupts the function, if it is on the main thread or inside SQLite."""
        running: list[int] = []
        overdue = threading.Event()

        def interruptible() -> Any:
            running.append(threading.get_ident())
            try:
                with _interrupted_if(overdue):
                    return function()
            finally:
                running.clear()

        try:
            return await threads.hand_to(self.post, interruptible)
        except asyncio.CancelledError:
            overdue.set()
            for thread in list(running):
                for connection in self._connections:
                    with suppress(Exception):  # It may be closed.
                        connection.interrupt()
                if _WAKE and thread == threading.main_thread().ident:
                    signal.pthread_kill(thread, _WAKE)
            raise


def _can_interrupt() -> bool:
    return _WAKE is not None and threading.current_thread() is threading.main_thread()


class _Overdue(BaseException):
    """Ends a tool that has run out of time."""


@contextmanager
def _interrupted_if(overdue: threading.Event) -> Iterator[None]:
    def stop(number: int, frame: FrameType | None) -> None:
        if overdue.is_set():
            overdue.clear()
            raise _Overdue
        if callable(before):  # That of a tool which began this run.
            before(number, frame)

    if not (_WAKE and _can_interrupt()):
        yield
        return
    before = signal.signal(_WAKE, stop)
    try:
        yield
    finally:
        signal.signal(_WAKE, before or signal.SIG_DFL)


def _reachable(things: Sequence[object]) -> Iterator[object]:
    """What lies a few references away, with the globals that a function names."""
    level, seen = list(things), set[int]()
    for _ in range(_DEPTH):
        level = [one for one in level[:_BREADTH] if id(one) not in seen]
        seen.update(map(id, level))
        yield from level
        inner: list[object] = []
        for one in level:
            if type(one) is FunctionType:
                inner += [one.__globals__.get(name) for name in one.__code__.co_names]
                inner += gc.get_referents(*(one.__closure__ or ()))
            elif not issubclass(type(one), (ModuleType, type)):
                inner += islice(filter(gc.is_tracked, gc.get_referents(one)), _BREADTH)
        level = [one for one in inner if gc.is_tracked(one)]


def interruption_in(error: BaseException) -> BaseException | None:
    """What a signal raised in a tool, even if the tool made another error of it. It is for the program."""
    handlers = {getattr(signal.getsignal(number), "__code__", None) for number in signal.valid_signals()}
    link: BaseException | None = error
    for _ in range(_DEPTH):
        if link is None or isinstance(link, KeyboardInterrupt):
            return link
        frames = [frame for frame, _ in traceback.walk_tb(link.__traceback__)]
        # A tool may set an alarm of its own, but has taken its handler away again by now.
        if any(frame.f_code in handlers for frame in frames):
            return link
        link = link.__cause__ or link.__context__
    return None


def block(make: Callable[[Caller], Coroutine[Any, Any, T]]) -> T:
    """Run a coroutine to its end, also where an event loop is already running."""
    with _portal(caller := Caller(reads_events=False)) as run:
        result: T = run(make(caller))
        return result


def iterate(make: Callable[[Caller], AsyncGenerator[T, None]]) -> Generator[T, None, None]:
    """An async generator as a blocking one."""
    with _portal(caller := Caller(reads_events=True)) as run:
        events = make(caller)
        while (event := run(anext(events, None))) is not None:
            yield event


@contextmanager
def _portal(caller: Caller) -> Iterator[Callable[[Awaitable[Any]], Any]]:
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
        value, error = caller.wait_for(asyncio.run_coroutine_threadsafe(caught(awaitable), loop))
        if error is not None:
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
