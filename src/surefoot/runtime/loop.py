"""The loop: decide what comes next, do it, journal what happened, and repeat."""

import copy
from functools import partial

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
from surefoot.runtime import threads
from surefoot.runtime.executor import run_calls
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
        match next_action(session.state, session.rules, session.seconds):
            case AskModel() as action:
                await take_turn(action, session)
            case RunCalls(calls):
                if not _refuse_invalid(session):
                    await run_calls(calls, session)
            case RequestApproval(calls):
                for call in [] if _refuse_invalid(session) else calls:
                    session.record(session.code.request_approval(call, session.state))
            case ConsultTools(may_conclude):
                session.journal.append(session.code.consult_tools(session.state, may_conclude=may_conclude))
            case CheckAnswer(answer):
                session.journal.append(session.code.check(answer, session.state))
            case Note(records):
                for record in records:
                    session.record(record)
            case AskPerson(calls, reason):
                if not await _ask_person(calls, session):
                    return Stop("waiting", reason)
            case Stop() as stop:
                return stop


def _refuse_invalid(session: Session) -> bool:
    refusals = session.code.refusals(session.state)
    for refusal in refusals:
        session.record(refusal)
    return bool(refusals)


async def _ask_person(calls: list[Call], session: Session) -> bool:
    """Put each call to the `on_approval` callback. Returns whether any was decided."""
    decided = False
    for call in calls if session.on_approval else ():
        assert session.on_approval
        with session.clock_stopped():
            decision = await threads.call(partial(session.on_approval, copy.deepcopy(call)))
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
        incomplete=stop.incomplete,
        steps=state.steps,
        usage=state.usage,
        cost_usd=state.cost_usd,
        seconds=round(session.seconds, 4),
    )
