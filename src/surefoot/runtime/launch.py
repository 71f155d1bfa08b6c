"""Starting and resuming runs: the lock, the first record, and the stream of events."""

import asyncio
import copy
import datetime
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import ChildEvent, Event, Record, RunResumed, RunStarted, RunStopped
from surefoot.models.base import Emit
from surefoot.runtime import loop
from surefoot.runtime.order import Order
from surefoot.runtime.session import Parent, Session


async def launch(order: Order, session: Session) -> None:
    """Drive the run under its lock, unless it is finished and nothing new was said."""
    journal = session.journal
    try:
        if order.question is None:
            await session.reach(partial(journal.runs.require, order.run_id))
        # A dead process's hold on a sub-agent's run can outlast that on its parent's.
        pauses = journal.acquire(outwait=session.parent is not None)
        while pause := await session.reach(lambda: next(pauses, 0.0)):
            await asyncio.sleep(pause)
        if session.parent:  # If this process was paused, another may have the parent, and be done with this.
            await session.reach(session.parent.session.journal.writer.check_held)
        is_begun = bool(order.claim and await session.reach(order.claim))
        _check_same_run(order, session)
        if (place := _place_of_repeat(order, session)) is not None:
            order = replace(order, message=None, message_id=None, files=())
        if is_past := place is not None and place + 1 < len(session.state.said):
            await session.reach(partial(journal.rewind, (place or 0) + 1))
            if session.state.stop is None:
                session.state.abandon()
        # A request that is sent again is a retry, which must not renew the limits as a resume does.
        is_retry = is_begun or place is not None or bool(order.question and not session.parent)
        endings = ("answered", "limit") if is_retry else ("answered",) * (order.message is None)
        opening = partial(_opening, order, session)
        if (stop := session.state.stop) and (is_past or stop.status in endings):
            session.emit(await session.reach(opening))
            session.emit(stop)
        else:
            await _instruct(order, session)
            if session.parent:
                _share_limits(session, session.parent)
            await loop.drive(session, await session.reach(opening), launch)
    except JournalError as error:
        loop.stop_unjournalled(session, error)
    finally:
        try:
            await session.reach(journal.close)
        finally:
            for backend in session.backends.values():
                await backend.close()


def _check_same_run(order: Order, session: Session) -> None:
    if (start := session.state.start) is None:
        if order.question is None and order.message is None:
            raise InputError(f"Run {order.run_id} was stopped before its question was saved. Start it again.")
    elif start.parent and not session.parent:
        raise InputError(f"Run {order.run_id} is a sub-agent's. Resume run {start.parent['run_id']}.")
    elif order.question is not None and not (start.parent or _is_same(order.question, order, 0, session)):
        raise InputError(
            f"Run {order.run_id} already exists, with another question or other files. "
            "Use a new run_id, or resume it."
        )


def _place_of_repeat(order: Order, session: Session) -> int | None:
    """Which of the person's messages this one is, if its `message_id` has been sent before."""
    place = session.state.message_ids.get(order.message_id or "")
    if place is not None and not _is_same(order.message or "", order, place, session):
        raise InputError(
            f'Run {order.run_id} already has another message with the id "{order.message_id}". Use a new id.'
        )
    return place


def _is_same(message: str, order: Order, place: int, session: Session) -> bool:
    secrets, state = session.journal.secrets, session.state
    spellings = secrets.scrub(message), secrets.mark(message, state.run_id)
    return state.said[place] in spellings and state.attached[place] == [file.digest for file in order.files]


async def _instruct(order: Order, session: Session) -> None:
    """Settle the instructions. A function is asked once for each message, and the journal keeps its words."""
    state, write, message = session.state, session.code.instructions, order.message
    system = state.said.system or [item["text"] for item in order.history if item["role"] == "system"]
    if state.start is None:
        message = order.question or message
    if write and message is None:
        session.adjust(instructions=state.instructions)
    elif write or system:
        text: object = session.rules.instructions
        if write:
            context = session.context("")
            context.messages += (message or "",)
            text = await session.call_hook(partial(write, context))
        if not isinstance(text, str):
            raise InputError(f"The instructions function must return text, not {type(text).__name__}.")
        joined = "\n\n".join(dict.fromkeys(filter(None, [text, *system])))
        session.adjust(instructions=session.journal.secrets.scrub(joined))


def _share_limits(session: Session, parent: Parent) -> None:
    """A sub-agent has no more money or time than its parent has left."""
    above, caps = parent.session, [session.rules.max_cost]
    if above.rules.max_cost is not None:
        counted = above.state.slots[parent.call_id].child_totals[1]
        caps.append(max(above.rules.max_cost - above.state.known_cost + counted, 0.0))
    left = above.seconds_left
    session.adjust(
        max_cost=min((cap for cap in caps if cap is not None), default=None),
        deadline=None if left is None else session.state.seconds + left,
        recalled=bool(above.state.queued) or above.rules.recalled,
    )


def _opening(order: Order, session: Session) -> Record:
    rules, parent, keep = session.rules, session.parent, session.journal.keep
    today = datetime.date.today().isoformat()
    if session.state.start is None:
        keep(order.history_files)
        return RunStarted(
            run_id=order.run_id,
            question=order.question or order.message or "",
            today=today,
            instructions=rules.instructions,
            model=session.backends["main"].name,
            setup=rules.checksum,
            meta=dict(order.meta or {}),
            files=keep(order.files),
            history=order.history,
            parent={"run_id": parent.session.state.run_id, "call_id": parent.call_id} if parent else None,
            doubts=parent.doubts if parent else [],
        )
    return RunResumed(
        run_id=order.run_id,
        today=today,
        setup=rules.checksum,
        message=order.message,
        message_id=order.message_id,
        files=keep(order.files) if order.message else [],
        instructions=rules.instructions if session.code.instructions and order.message else None,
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
            yield copy.deepcopy(event) if isinstance(event, Record | ChildEvent) else event
            queue.task_done()
    finally:
        if not task.done():
            if not task.cancelling():
                task.cancel()
            await asyncio.wait([task])
