"""The loop: decide what comes next, do it, journal what happened, and repeat."""

from functools import partial

from surefoot.core.errors import JournalError, ModelError
from surefoot.core.events import Record, RunStopped
from surefoot.decide.actions import (
    AskModel,
    AskPerson,
    CheckAnswer,
    ConsultTools,
    Note,
    RequestApproval,
    RunCalls,
    RunChild,
    ScreenCalls,
    Stop,
)
from surefoot.decide.next_action import next_action
from surefoot.runtime import children, hooks
from surefoot.runtime.executor import run_calls
from surefoot.runtime.screening import refuse_invalid
from surefoot.runtime.session import Session
from surefoot.runtime.turns import take_turn


async def drive(session: Session, opening: Record, launch: children.Launch) -> None:
    """Take a run from its start, or from where it stood, to its next stop. `launch` runs its sub-agents."""
    session.start_clock()
    try:
        await session.record(opening)
        await session.record(_stopped(session, await _loop(session, launch)))
    except ModelError as error:
        await _abort(session, Stop("failed", str(error)))
    except JournalError as error:
        stop_unjournalled(session, error)
    except Exception as error:
        await _abort(session, Stop("failed", f"{type(error).__name__}: {error}"))
        raise
    except BaseException:
        if session.state.stop is None:  # Otherwise it was cancelled while its stop was being stored.
            await _abort(session, Stop("interrupted", "The run was cancelled."))
        raise


async def _loop(session: Session, launch: children.Launch) -> Stop:
    while True:
        if session.caught_up:
            await session.caught_up()
        if session.refresh and not session.state.open_slots:
            await session.refresh(session)
        match next_action(session.state, session.rules, session.seconds):
            case AskModel() as action:
                await take_turn(action, session)
            case RunCalls() | RunChild() | ScreenCalls() | RequestApproval() if await refuse_invalid(session):
                pass
            case RunCalls(calls):
                await run_calls(calls, session)
            case RunChild(call):
                await children.run_child(call, session, launch)
            case ScreenCalls(calls):
                for call in calls:
                    await hooks.screen(call, session)
            case RequestApproval(calls):
                await hooks.request_approval(calls, session)
            case ConsultTools(may_conclude):
                consult = partial(session.code.consult_tools, session.view(), may_conclude)
                await session.note(await session.call_back(consult))
            case CheckAnswer(answer):
                check = partial(session.code.check, answer, session.view())
                await session.note(await session.call_back(check))
            case Note(records):
                for record in records:
                    await session.record(record)
            case AskPerson(calls, reason):
                if not await hooks.ask_person(calls, session):
                    return Stop("waiting", reason)
            case Stop() as stop:
                return stop


async def _abort(session: Session, stop: Stop) -> None:
    try:
        for record in session.state.lost_calls():
            await session.record(record)
        await session.record(_stopped(session, stop))
    except JournalError as error:
        stop_unjournalled(session, error)


def stop_unjournalled(session: Session, error: JournalError) -> None:
    """End as `failed` for the caller alone. On disk the run is as if killed, and resumes the same way."""
    session.journal.failure = error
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
