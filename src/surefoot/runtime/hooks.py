"""The user's say over a call: whether it needs approval, whether it runs, and what comes back from it."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from surefoot.core.errors import ToolError
from surefoot.core.events import CallFinished, CallScreened, Decided
from surefoot.core.files import File
from surefoot.core.history import RESULT_LIMIT, cut
from surefoot.core.run import Call
from surefoot.decide import limits
from surefoot.decide.calls import finished, with_earlier_attempt
from surefoot.runtime.outcomes import describe, log_failure, message_of
from surefoot.runtime.results import JOURNAL_LIMIT, as_text
from surefoot.runtime.session import Session
from surefoot.runtime.user_code import ADVICE


async def screen(call: Call, session: Session) -> None:
    """Journal what a tool's `approval` function says of a call."""
    tool = session.code.tools[call.name]
    assert tool._approval
    try:
        arguments = tool._validate(session.reveal(call.arguments))[1]
        needed = bool(await session.call_hook(partial(tool._approval, arguments, session.context(call.id))))
    except Exception as error:
        await session.record(_not_run(call, "approval", error, session))
    else:
        await session.note(CallScreened(call_id=call.id, needs_approval=needed))


async def permitted(calls: list[Call], session: Session) -> list[Call]:
    """The calls that `before_call` lets through. The others get their results."""
    if not (hook := session.code.before_call):
        return calls
    passed = []
    for call in calls:
        try:
            verdict = await session.call_hook(partial(hook, _copy(call, session), session.context(call.id)))
        except Exception as error:
            refusal = _not_run(call, "before_call", error, session)
        else:
            if verdict is None or verdict is True:
                passed.append(call)
                continue
            refusal = _refused(call, verdict if isinstance(verdict, str) else "")
        await session.record(with_earlier_attempt(refusal, session.state))
    # A call that started with no time left would be `unknown` at once.
    return [] if limits.out_of_time(session.state, session.rules, session.seconds) else passed


async def request_approval(calls: list[Call], session: Session) -> None:
    for call in await permitted(calls, session):
        request = partial(session.code.request_approval, session.revealed(call), session.view())
        await session.record(await session.call_back(request))


async def ask_person(calls: list[Call], session: Session) -> bool:
    """Put each call to `on_approval`, and then to the parent run's. Returns whether any was decided."""
    decided = False
    for call in calls:
        for on_approval, prefix in session.approvers():
            with session.clock_stopped():
                shown = replace(_copy(call, session), id=prefix + call.id)
                decision = await session.call_hook(partial(on_approval, shown))
            if decision is not None:
                reason = decision if isinstance(decision, str) else None
                await session.record(Decided(call_id=call.id, approved=decision is True, reason=reason))
                decided = True
                break
    return decided


async def review(call: Call, result: CallFinished, files: list[File], session: Session) -> None:
    """Let `after_call` replace a result and its files. If it fails, nothing that it was to check gets out."""
    if not (hook := session.code.after_call):
        return
    done = replace(
        _copy(call, session),
        result=result.result,
        outcome=result.outcome,
        seconds=result.seconds,
        files=tuple(files),
    )
    try:
        value = await session.call_hook(partial(hook, done, session.context(call.id)))
        if value is None or isinstance(value, Call):  # Ignoring a changed call would let out what it hid.
            value = (value or done).result
        if not (isinstance(value, str) and value == result.result):
            files.clear()
            result.result = cut(as_text(value, files), JOURNAL_LIMIT)
    except Exception as error:
        log_failure(f"after_call for {call.name}", call.id, error, session)
        files.clear()
        # The error's own words could quote the result.
        cause = f"after_call failed with {type(error).__name__}"
        result.result = f"{call.name} was run, but its result is withheld: {cause}. Do not repeat the call."


async def record_result(result: CallFinished, files: Sequence[File], session: Session) -> None:
    most = session.code.tools[result.name].max_result or session.rules.max_result
    result.shown = None if most == RESULT_LIMIT else most
    await session.record(result, files)


def _copy(call: Call, session: Session) -> Call:
    return copy.deepcopy(session.revealed(call))


def _refused(call: Call, reason: str) -> CallFinished:
    text = f"This call is not allowed, so it was not run. {reason}".strip()
    return finished(call, "denied", f"{cut(text, RESULT_LIMIT)}\nDo not repeat it.")


def _not_run(call: Call, hook: str, error: Exception, session: Session) -> CallFinished:
    if isinstance(error, ToolError):
        return _refused(call, message_of(error))
    log_failure(f"{hook} for {call.name}", call.id, error, session)
    return finished(call, "error", f"{call.name} was not run: {describe(hook, error)}\n{ADVICE}")
