"""Starting and resuming runs: the lock, the first record, and the stream of events."""

import asyncio
import copy
import datetime
import json
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Any

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import Event, Record, RunResumed, RunStarted, RunStopped
from surefoot.core.state import State
from surefoot.models.base import Emit
from surefoot.runtime import loop
from surefoot.runtime.session import Session

MAX_MESSAGE = 4_000_000


@dataclass(frozen=True)
class Order:
    """What the caller asked for: a new run if there is a `question`, else a resume."""

    run_id: str
    question: str | None = None
    message: str | None = None
    deps: Any = None
    meta: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        for text in (self.question, self.message):
            if text is not None:
                _check_message(text)
        try:
            json.dumps(dict(self.meta or {}), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"meta must hold JSON values only: {error}.") from None


def _check_message(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"The question must be text, but got {type(text).__name__}.")
    if not text.strip():
        raise InputError("The question is empty. Say what the agent is to do.")
    if len(text) > MAX_MESSAGE:
        raise InputError(f"The question has {len(text):,} characters; the limit is {MAX_MESSAGE:,}.")


async def launch(order: Order, session: Session) -> None:
    """Drive the run under its lock, unless it is finished and nothing new was said."""
    try:
        for pause in session.journal.acquire():
            await asyncio.sleep(pause)
        opening = _opening(order, session)
        if (stop := session.state.stop) and _is_finished(session.state, order):
            session.emit(opening)
            session.emit(stop)
        else:
            await loop.drive(session, opening)
    except JournalError as error:
        loop.stop_unjournalled(session, error)
    finally:
        session.journal.close()
        for backend in session.backends.values():
            await backend.close()


def _is_finished(state: State, order: Order) -> bool:
    status = state.stop and state.stop.status
    # Starting again with the same id is a retry, which must not renew the limits as a resume does.
    return (status == "answered" and order.message is None) or (status == "limit" and bool(order.question))


def _opening(order: Order, session: Session) -> Record:
    start, rules = session.state.start, session.rules
    today = datetime.date.today().isoformat()
    if start is None:
        if (question := order.question or order.message) is None:
            raise InputError(f"Run {order.run_id} was stopped before its question was saved. Start it again.")
        return RunStarted(
            run_id=order.run_id,
            question=question,
            today=today,
            instructions=rules.instructions,
            model=session.backends["main"].name,
            setup=rules.checksum,
            meta=dict(order.meta or {}),
        )
    if order.question is not None and session.journal.secrets.scrub(order.question) != start.question:
        raise InputError(
            f"Run {order.run_id} already exists, with another question. Use a new run_id, or resume it."
        )
    return RunResumed(run_id=order.run_id, today=today, setup=rules.checksum, message=order.message)


async def stream(
    run: Callable[[Emit, Callable[[], Awaitable[None]]], Coroutine[Any, Any, object]],
) -> AsyncGenerator[Event, None]:
    """A run's events. It takes no action ahead of its reader, and is cancelled when the reader leaves."""
    queue: asyncio.Queue[Event | BaseException | None] = asyncio.Queue()

    async def produce() -> None:
        try:
            await run(queue.put_nowait, queue.join)
            queue.put_nowait(None)
        except BaseException as error:
            queue.put_nowait(error)

    task = asyncio.create_task(produce())
    try:
        while (event := await queue.get()) is not None:
            if isinstance(event, BaseException):
                raise event
            if isinstance(event, RunStopped):
                await asyncio.wait([task])  # The reader may go straight on to approve or resume.
            # The run's state shares a record's values, such as the arguments that were approved.
            yield copy.deepcopy(event) if isinstance(event, Record) else event
            queue.task_done()
    finally:
        if not task.done():
            if not task.cancelling():
                task.cancel()
            await asyncio.wait([task])
