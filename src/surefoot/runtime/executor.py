"""Running tools: the intent first, then the call under its time limit, then the result."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from inspect import isawaitable, iscoroutinefunction
from itertools import islice
from typing import Any

from surefoot.core.errors import JournalError, OutcomeUnknown, ToolError
from surefoot.core.events import CallFinished, CallStarted
from surefoot.core.files import File
from surefoot.core.history import cut
from surefoot.core.messages import Effect, Outcome
from surefoot.core.run import Call
from surefoot.runtime import async_tools, hooks, threads
from surefoot.runtime.blocking import Caller, interruption_in
from surefoot.runtime.outcomes import describe, log_failure, message_of, reach_of
from surefoot.runtime.results import JOURNAL_LIMIT, MAX_ITEMS, as_text
from surefoot.runtime.session import Session
from surefoot.runtime.user_code import ADVICE
from surefoot.tools.tool import DEFAULT_TIMEOUT, Tool

_UNKNOWN = "so it may or may not have happened."


class _Fenced(Exception):
    """The tool was not called, since this process may no longer hold the run."""


async def run_calls(calls: list[Call], session: Session) -> None:
    """Run calls together, journalling each result as it comes."""
    tools = session.code.tools
    if caller := _caller_for(calls, session):
        calls = calls[:1]
    calls, left = await hooks.permitted(calls, session), session.seconds_left
    for call in calls:
        await _declare(call, tools[call.name].effect, session, in_step=caller is not None)
    began = time.monotonic()
    limits = {call.id: min(tools[call.name].timeout, math.inf if left is None else left) for call in calls}
    files: dict[str, list[File]] = {call.id: [] for call in calls}
    running = {asyncio.create_task(_attempt(call, files[call.id], session, caller)): call for call in calls}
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
                    await hooks.review(call, result, files[call.id], session)
                    await hooks.record_result(result, files[call.id], session)
    finally:
        for task in running:
            task.cancel()


def _caller_for(calls: list[Call], session: Session) -> Caller | None:
    """The thread that waits in a blocking method, if the calls are to run there, one at a time."""
    tools = [session.code.tools[name] for name in {call.name for call in calls}]
    if not (caller := session.caller):
        return None
    functions = [tool.function for tool in tools]
    if caller.is_needed_by(session.deps, functions):
        return caller
    is_unhurried = tools[0].timeout == DEFAULT_TIMEOUT and session.seconds_left is None
    is_lone = len(calls) == 1 and not iscoroutinefunction(functions[0])
    return caller if is_lone and is_unhurried and caller.is_free else None


async def _declare(call: Call, effect: Effect, session: Session, *, in_step: bool) -> None:
    """Journal the intent to run a call: durably, unless it only reads."""
    if effect != "read":
        session.journal.writer.check_room()
    intent = CallStarted(call_id=call.id, name=call.name, arguments=call.arguments, effect=effect)
    is_declared = False
    try:
        await session.record(intent)
        is_declared = True
        if effect != "read":
            await threads.call(session.journal.writer.sync)
        if in_step and session.caught_up:  # A stream's reader lends its thread only while it waits.
            await session.caught_up()
    except BaseException as error:
        if is_declared or isinstance(
            error, asyncio.CancelledError
        ):  # That waits for the intent to be stored.
            text = "Not run: the run was stopped just before this call. Make it again if it is still needed."
            await session.record(_finished(call, "skipped", text))
        raise


async def _attempt(
    call: Call, files: list[File], session: Session, caller: Caller | None
) -> CallFinished | BaseException:
    """The files that the tool returns are added to `files`."""
    tool, context, reveal = session.code.tools[call.name], session.context(call.id), session.reveal
    outcome: Outcome = "ok"
    try:
        value = await _value_of(
            tool._bind(tool._validate(reveal(call.arguments))[1], context), session, caller
        )
    except _Fenced as fenced:
        return JournalError(str(fenced))
    except ToolError as miss:
        outcome, value = "miss", message_of(miss) or f"{call.name} found nothing."
    except (Exception, SystemExit, asyncio.CancelledError, BaseExceptionGroup) as error:
        interruption = interruption_in(error) if caller else None
        return interruption if interruption is not None else _failed(tool, call, error, session)
    except BaseException as error:  # Raised inside a task, KeyboardInterrupt would stop the event loop.
        return error
    try:
        finished = _finished(call, outcome, as_text(value, files))
    except Exception as error:
        unreadable = OutcomeUnknown(f"{describe(f'Reading the result of {call.name}', error)}, {_UNKNOWN}")
        return _failed(tool, call, unreadable.with_traceback(error.__traceback__), session)
    try:
        finished.state, finished.removed = context._draft.changes()
    except Exception as error:  # The call itself happened, and must not be made again.
        finished.result += f"\n[Its changes to Context.state were not saved: {message_of(error)}]"
    finished.granted_steps = context._granted_steps
    return finished


async def _value_of(bound: Callable[[], Any], session: Session, caller: Caller | None) -> Any:
    """A generator's work is done as it is read, so that is part of the call."""

    def begin() -> Any:
        try:  # A process that was paused after storing the intent may have lost the run since.
            session.journal.writer.check_held()
        except JournalError as error:
            raise _Fenced(error) from None
        return bound()

    def work() -> Any:
        return list(islice(value, MAX_ITEMS)) if isinstance(value := begin(), Iterator) else value

    if iscoroutinefunction(bound):
        value = await async_tools.run(lambda: _settled(begin()), session.caller, here=caller is not None)
    elif isinstance(
        value := await (caller.call if caller else threads.call)(work), Awaitable | AsyncIterator
    ):
        value = await async_tools.run(partial(_settled, value), session.caller)
    if isinstance(value, Iterator):
        value = await threads.call(partial(list, islice(value, MAX_ITEMS)))
    return value


async def _settled(value: Any) -> Any:
    value = await value if isawaitable(value) else value
    if not isinstance(value, AsyncIterator):
        return value
    items = []
    async for item in value:
        items.append(item)
        if len(items) == MAX_ITEMS:
            break
    return items


def _failed(tool: Tool, call: Call, error: BaseException, session: Session) -> CallFinished:
    if not isinstance(error, asyncio.CancelledError):
        log_failure(call.name, call.id, error, session)
    cause, reach = describe(call.name, error), reach_of(error)
    if isinstance(error, OutcomeUnknown):
        return _finished(call, "unknown" if tool.effect == "unsafe" else "error", message_of(error))
    if tool.effect == "unsafe" and reach == "lost":
        return _finished(call, "unknown", f"{cause}\nIts answer was lost, {_UNKNOWN}")
    if tool.effect == "unsafe":
        cause += (
            "\nIt did not connect, so it did not act." if reach == "never" else "\nIt may have partly run."
        )
    return _finished(call, "error", f"{cause}\n{ADVICE}")


def _timed_out(task: asyncio.Task[Any], call: Call, limit: float, session: Session) -> CallFinished:
    task.cancel()
    late = f"{call.name} timed out: it did not finish within {limit:.3g} seconds"
    if session.rules.tools[call.name].effect == "unsafe":
        return _finished(call, "unknown", f"{late}, {_UNKNOWN}")
    return _finished(call, "timeout", f"{late}. Ask it for less, try another way, or tell the user.")


def _finished(call: Call, outcome: Outcome, text: str) -> CallFinished:
    return CallFinished(call_id=call.id, name=call.name, outcome=outcome, result=cut(text, JOURNAL_LIMIT))
