"""Sub-agents. A call of one is a run of its own, in the same store, which goes on when its parent does."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from surefoot.core import events
from surefoot.core.errors import InputError, JournalError
from surefoot.core.files import File
from surefoot.core.run import Call
from surefoot.core.state import State
from surefoot.decide import limits
from surefoot.decide.calls import finished
from surefoot.decide.doubts import with_doubts
from surefoot.decide.grounding import ground
from surefoot.runtime import hooks, threads
from surefoot.runtime.order import Order
from surefoot.runtime.runs import child_id
from surefoot.runtime.secrets import BLANK
from surefoot.runtime.session import Parent, Session
from surefoot.text.evidence import unsupported_figures
from surefoot.tools.tool import Tool
from surefoot.tools.validation import shown

Launch = Callable[[Order, Session], Awaitable[None]]
_DONE, _PARTLY = "Done, and not to be repeated: ", "Failed, and may have partly run: "


class AgentTool(Tool[[str], str]):
    """What `Agent.as_tool` gives.

    Args:
        open_session: Makes the child's session.
        check_prices: Raises `InputError` unless the price of each model of the child is known.
        keys: Those of the child's models, which are secrets to its parent too.
    """

    def __init__(
        self,
        name: str,
        description: str,
        open_session: Callable[[Order, Parent], Awaitable[Session]],
        check_prices: Callable[[], object],
        keys: Sequence[str | None],
        **options: Any,
    ) -> None:
        def delegate(task: str) -> str:
            """Hand over a task.

            Args:
                task: What is to be done, with all the details: it sees nothing else of this conversation.
            """
            raise InputError(f"{name} is a sub-agent. Give it to Agent(tools=) as it is, or run its agent.")

        super().__init__(name, description, function=delegate, **options)
        self.open_session, self.check_prices, self.keys = open_session, check_prices, keys

    def _around(self, function: Callable[..., Any]) -> Tool:
        raise InputError(f"{self.name} is a sub-agent, and cannot be wrapped. Use before_call or after_call.")


async def run_child(call: Call, session: Session, launch: Launch) -> None:
    """Take a sub-agent's run to its next stop. The call stays open for as long as that run can go on."""
    state, tool, task = session.state, session.code.tools[call.name], str(call.arguments["task"])
    assert isinstance(tool, AgentTool) and state.start
    slot, runs = state.slots[call.id], session.journal.runs
    if not task.strip():
        await session.record(finished(call, "invalid", f"{call.name}: task is empty. Say what it is to do."))
        return
    if not (slot.call.child or await hooks.permitted([call], session)):
        return
    run_id = slot.call.child or child_id(state.start, call.id)
    if slot.child_began and not await session.reach(partial(runs.has, run_id)):
        # Starting it afresh would repeat what it did.
        raise InputError(
            f"{runs.store.place(run_id)}, the run of the sub-agent {call.name}, is missing. "
            "Restore it from a backup, or start a new run."
        )
    await session.record(
        events.CallStarted(
            call_id=call.id, name=call.name, arguments=call.arguments, effect="idempotent", child=run_id
        )
    )
    await threads.call(session.journal.writer.sync)  # A child that its parent forgot would be run again.

    order = Order(run_id, session.reveal(task), deps=session.deps)
    child = await tool.open_session(order, Parent(session, call.id, _doubts(task, session)))
    try:
        await launch(order, child)
    except BaseException:
        with suppress(JournalError):
            await _record_stop(call, child.state, session)
        raise
    session.journal.failure = child.journal.failure
    status = await _record_stop(call, child.state, session)
    if status == "answered" or (
        status == "limit" and not limits.spent(state, session.rules, session.seconds)
    ):
        await _finish(call, child, session)


def relay(event: events.Event, parent: Parent, run_id: str) -> None:
    """Tell the parent's reader of a child's event."""
    if isinstance(event, events.ApprovalRequested):
        event = replace(event, call_id=f"{parent.call_id}.{event.call_id}")
    elif not isinstance(event, events.Progress):
        event = events.ChildEvent(call_id=parent.call_id, child=run_id, event=event)
    parent.session.emit(event)


async def _record_stop(call: Call, child: State, session: Session) -> events.Status | None:
    if child.start is None and child.stop is None:  # It could not be opened, so its totals are not known.
        return None
    run = child.view()
    reason = run.reason and re.sub(r"\((?=call_\d)", f"({call.id}.", run.reason)
    await session.record(
        events.ChildStopped(
            call_id=call.id,
            child=run.id,
            status=run.status,
            reason=reason if run.status in ("waiting", "failed") else None,
            usage=run.usage,
            cost_usd=run.cost_usd,
        )
    )
    return run.status


async def _finish(call: Call, child: Session, session: Session) -> None:
    run = child.state.view()
    text = run.answer or ""
    if run.status == "answered":
        result = finished(call, "ok", text)
    else:
        text = "\n".join([text, *_acts(child)])
        result = finished(call, "miss", f"{call.name} did not finish. {run.reason}\n{text}")
    result.seconds, doubts, written = run.seconds, _doubts(text, child), result.result
    files: list[File] = []
    await hooks.review(call, result, files, session)
    if result.result != written:  # What the hook took out must not come back in the list.
        doubts = _still_in(result.result, doubts)
    result.result = with_doubts(result.result, doubts)
    result.blanked = BLANK in result.result  # It was the child's journal that took the secret out.
    await hooks.record_result(result, files, session)


def _acts(child: Session) -> Iterator[str]:
    """What an unfinished child has changed, or may have, also through children of its own."""
    reads = {spec.name for spec in child.rules.specs if spec.effect == "read"}
    for call in (call for call in child.state.calls if call.name not in reads):
        if call.outcome in ("ok", "error", "timeout"):
            yield f"{_DONE if call.outcome == 'ok' else _PARTLY}{call.name} {shown(call.arguments)}"
        elif call.child:
            lines = (call.result or "").splitlines()
            yield from (line for line in lines if line.startswith((_DONE, _PARTLY)))


def _doubts(text: str, session: Session) -> list[str]:
    """What a run's model wrote and has no source for, even if that run does not flag such things itself."""
    return ground(text, session.state, replace(session.rules, grounding="flag"))[0]


def _still_in(text: str, doubts: list[str]) -> list[str]:
    """The doubts as a new text writes them."""
    others = set(unsupported_figures(text, doubts))
    respelled = [figure for figure in unsupported_figures(text, ()) if figure not in others]
    return list(dict.fromkeys([*(doubt for doubt in doubts if doubt in text), *respelled]))
