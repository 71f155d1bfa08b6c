"""Running tools: the intent first, then the call under its time limit, then the result."""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator, Iterator
from itertools import islice
from typing import Any

from surefoot.core.errors import OutcomeUnknown, ToolError
from surefoot.core.events import CallFinished, CallStarted
from surefoot.core.history import cut
from surefoot.core.messages import Effect, Outcome
from surefoot.core.run import Call
from surefoot.runtime import threads
from surefoot.runtime.session import Session
from surefoot.runtime.user_code import crash_report
from surefoot.tools.context import Context
from surefoot.tools.tool import Tool

JOURNAL_LIMIT = 1_000_000  # The characters of one result that the journal keeps.
_MAX_ITEMS = 100_000  # Taken from a generator, which may never end.


async def run_calls(calls: list[Call], session: Session) -> None:
    """Run calls together, journalling each result as it comes."""
    tools, left = session.code.tools, session.seconds_left
    for call in calls:
        await _declare(call, tools[call.name].effect, session)
    began = time.monotonic()
    limits = {call.id: min(tools[call.name].timeout, math.inf if left is None else left) for call in calls}
    running = {asyncio.create_task(_attempt(tools[call.name], call, session)): call for call in calls}
    try:
        while running:
            wait = began + min(limits[call.id] for call in running.values()) - time.monotonic()
            await asyncio.wait(running, timeout=max(wait, 0), return_when=asyncio.FIRST_COMPLETED)
            seconds = time.monotonic() - began
            for task, call in list(running.items()):
                if task.done() or seconds >= limits[call.id]:
                    del running[task]
                    result = (
                        task.result() if task.done() else _timed_out(task, call, limits[call.id], session)
                    )
                    if isinstance(result, BaseException):
                        raise result
                    result.seconds = round(seconds, 4)
                    session.record(result)
    finally:
        for task in running:
            task.cancel()


async def _declare(call: Call, effect: Effect, session: Session) -> None:
    """Journal the intent to run a call: durably, unless it only reads."""
    intent = CallStarted(call_id=call.id, name=call.name, arguments=call.arguments, effect=effect)
    if effect == "read":
        session.record(intent)
        return
    session.journal.writer.check_room()
    session.record(intent)
    try:
        await threads.call(session.journal.writer.sync)
    except BaseException:
        text = "Not run: the run was stopped just before this call. Make it again if it is still needed."
        session.record(_finished(call, "skipped", text))
        raise


async def _attempt(tool: Tool, call: Call, session: Session) -> CallFinished | BaseException:
    state = session.state
    context = Context(
        run_id=state.run_id, call_id=call.id, deps=session.deps, state=state.data, messages=state.said
    )
    try:
        outcome: Outcome = "ok"
        try:
            bound = tool._bind(tool._validate(call.arguments)[1], context)
            value = await threads.call(bound)
        except ToolError as miss:
            outcome, value = "miss", str(miss) or f"{call.name} found nothing."
        finished = _finished(call, outcome, await _render(value))
        try:
            finished.state, finished.removed = context._draft.changes()
        except (TypeError, ValueError) as error:  # The call itself happened, and must not be made again.
            finished.result += f"\n[Its changes to Context.state were not saved: {error}]"
        finished.granted_steps = context._granted_steps
        return finished
    except OutcomeUnknown as error:
        return _finished(call, "unknown" if tool.effect == "unsafe" else "error", str(error))
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        return _finished(call, "error", crash_report(call.name, error))
    except BaseException as error:  # Raised inside a task, KeyboardInterrupt would stop the event loop.
        return error


def _timed_out(task: asyncio.Task[Any], call: Call, limit: float, session: Session) -> CallFinished:
    task.cancel()
    late = f"{call.name} timed out: it did not finish within {limit:.3g} seconds"
    if session.rules.tools[call.name].effect == "unsafe":
        return _finished(call, "unknown", f"{late}, so it may or may not have happened.")
    return _finished(call, "timeout", f"{late}. Ask it for less, try another way, or tell the user.")


def _finished(call: Call, outcome: Outcome, text: str) -> CallFinished:
    return CallFinished(call_id=call.id, name=call.name, outcome=outcome, result=cut(text, JOURNAL_LIMIT))


async def _render(value: Any) -> str:
    """Whatever a tool returned, as text."""
    if isinstance(value, Iterator):  # A generator's work is done as it is read.
        generator = value
        value = await threads.call(lambda: list(islice(generator, _MAX_ITEMS)))
    elif isinstance(value, AsyncIterator):
        value = await _collect(value)
    if value is None:
        return "Done; nothing was returned."
    try:
        return _text(value) or "(empty)"
    except (TypeError, ValueError, RecursionError):  # Keys that JSON cannot have, or a cycle.
        return str(value)


async def _collect(generator: AsyncIterator[Any]) -> list[Any]:
    items = []
    async for item in generator:
        items.append(item)
        if len(items) == _MAX_ITEMS:
            break
    return items


def _text(value: Any) -> str:
    if isinstance(value, bytes | bytearray):
        return value[: JOURNAL_LIMIT + 1].decode(errors="replace")
    if not isinstance(value, str | int | float | list | tuple | dict):
        value = _jsonable(value)  # A date, a Decimal or a data frame becomes text, which needs no quotes.
    if isinstance(value, str):
        return value
    pieces, size = [], 0
    for piece in json.JSONEncoder(ensure_ascii=False, default=_jsonable).iterencode(value):
        pieces.append(piece[: JOURNAL_LIMIT + 1])
        if (size := size + len(piece)) > JOURNAL_LIMIT:
            break
    return "".join(pieces)


def _jsonable(value: Any) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, fallback=str)
