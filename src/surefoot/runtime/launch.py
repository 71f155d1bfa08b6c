"""Starting and resuming runs: the lock, the first record, and the stream of events."""

import asyncio
import copy
import datetime
import json
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, replace
from typing import Any

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import Event, Record, RunResumed, RunStarted, RunStopped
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
    message_id: str | None = None

    def __post_init__(self) -> None:
        for text in (self.question, self.message):
            if text is not None:
                _check_message(text)
        if self.message_id is not None:
            if not (isinstance(self.message_id, str) and 0 < len(self.message_id) <= 256):
                raise InputError(
                    f"message_id must be text of up to 256 characters, not {self.message_id!r:.60}."
                )
            if self.message is None:
                raise InputError("message_id names a message, but none was given. Pass one, or leave it out.")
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
        place = _place_of_repeat(order, session)
        opening = _opening(order if place is None else replace(order, message=None, message_id=None), session)
        if is_past := place is not None and place + 1 < len(session.state.said):
            session.journal.rewind((place or 0) + 1)
            if session.state.stop is None:
                session.state.abandon()
        if (stop := session.state.stop) and (is_past or _is_finished(stop, order, place is not None)):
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


def _place_of_repeat(order: Order, session: Session) -> int | None:
    """Which of the person's messages this one is, if its `message_id` has been sent before."""
    place = session.state.message_ids.get(order.message_id or "")
    if place is not None and not _is_same(order.message or "", session.state.said[place], session):
        raise InputError(
            f'Run {order.run_id} already has another message with the id "{order.message_id}". Use a new id.'
        )
    return place


def _is_same(message: str, stored: str, session: Session) -> bool:
    secrets = session.journal.secrets
    return stored in (secrets.scrub(message), secrets.mark(message, session.state.run_id))


def _is_finished(stop: RunStopped, order: Order, is_repeat: bool) -> bool:
    # A request that is sent again is a retry, which must not renew the limits as a resume does.
    if is_repeat or order.question:
        return stop.status in ("answered", "limit")
    return stop.status == "answered" and order.message is None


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
    if order.question is not None and not _is_same(order.question, start.question, session):
        raise InputError(
            f"Run {order.run_id} already exists, with another question. Use a new run_id, or resume it."
        )
    return RunResumed(
        run_id=order.run_id,
        today=today,
        setup=rules.checksum,
        message=order.message,
        message_id=order.message_id,
    )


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
