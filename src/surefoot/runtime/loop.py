"""The loop: decide what comes next, do it, journal what happened, and repeat."""

import copy
from functools import partial
from inspect import isawaitable

from surefoot.core.errors import JournalError, ModelError
from surefoot.core.events import Decided, Record, RunStopped
from surefoot.core.run import Call
from surefoot.decide.actions import (
    AskModel,
    AskPerson,
    CheckAnswer,
    ConsultTools,
    Note,
    RequestApproval,
    RunCalls,
    Stop,
)
from surefoot.decide.next_action import next_action
from surefoot.runtime import async_tools, threads
from surefoot.runtime.executor import run_calls
from surefoot.runtime.screening import refuse_invalid
from surefoot.runtime.session import Session
from surefoot.runtime.turns import take_turn


async def drive(session: Session, opening: Record) -> None:
    """Take a run from its start, or from where it stood, to its next stop."""
    session.start_clock()
    try:
        session.record(opening)
        _stop(session, await _loop(session))
    except ModelError as error:
        _abort(session, Stop("failed", str(error)))
    except JournalError as error:
        stop_unjournalled(session, error)
    except Exception as error:
        _abort(session, Stop("failed", f"{type(error).__name__}: {error}"))
        raise
    except BaseException:
        _abort(session, Stop("interrupted", "The run was cancelled."))
        raise


async def _loop(session: Session) -> Stop:
    while True:
        if session.caught_up:
            await session.caught_up()
        if session.refresh and not session.state.open_slots:
            await session.refresh(session)
        match next_action(session.state, session.rules, session.seconds):
            case AskModel() as action:
                await take_turn(action, session)
            case RunCalls(calls):
                if not refuse_invalid(session):
                    await run_calls(calls, session)
            case RequestApproval(calls):
                for call in [] if refuse_invalid(session) else calls:
                    request = partial(session.code.request_approval, session.revealed(call), session.view())
                    session.record(await session.call_back(request))
            case ConsultTools(may_conclude):
                consult = partial(session.code.consult_tools, session.view(), may_conclude)
                session.journal.append(await session.call_back(consult))
            case CheckAnswer(answer):
                check = partial(session.code.check, answer, session.view())
                session.journal.append(await session.call_back(check))
            case Note(records):
                for record in records:
                    session.record(record)
            case AskPerson(calls, reason):
                if not await _ask_person(calls, session):
                    return Stop("waiting", reason)
            case Stop() as stop:
                return stop


async def _ask_person(calls: list[Call], session: Session) -> bool:
    """Put each call to the `on_approval` callback. Returns whether any was decided."""
    decided = False
    for call in calls if session.on_approval else ():
        assert session.on_approval
        with session.clock_stopped():
            ask, caller = partial(session.on_approval, copy.deepcopy(session.revealed(call))), session.caller
            decision = await (caller.call(ask) if caller and not caller.has_loop else threads.call(ask))
            if isawaitable(decision):
                decision = await async_tools.run(partial(lambda pending: pending, decision), caller)
        if decision is not None:
            reason = decision if isinstance(decision, str) else None
            session.record(Decided(call_id=call.id, approved=decision is True, reason=reason))
            decided = True
    return decided


def _stop(session: Session, stop: Stop) -> None:
    session.record(_stopped(session, stop))


def _abort(session: Session, stop: Stop) -> None:
    try:
        for record in session.state.lost_calls():
            session.record(record)
        _stop(session, stop)
    except JournalError as error:
        stop_unjournalled(session, error)


def stop_unjournalled(session: Session, error: JournalError) -> None:
    """End as `failed` for the caller alone. On disk the run is as if killed, and resumes the same way."""
    for record in [*session.state.lost_calls(), _stopped(session, Stop("failed", str(error)))]:
        session.state.apply(record)
        session.emit(record)


def _stopped(session: Session, stop: Stop) -> RunStopped:
    state = session.state
    return RunStopped(
        run_id=state.run_id,
        status=stop.status,
        reason=stop.reason,
        answer=stop.answer,
        unsupported=stop.unsupported,
        assumed=stop.assumed,
        sources=stop.sources,
        incomplete=stop.incomplete,
        steps=state.steps,
        usage=state.usage,
        cost_usd=state.cost_usd,
        seconds=round(session.seconds, 4),
    )
