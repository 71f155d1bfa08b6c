"""Taking a step's calls, in order, from the model's request to a result."""

from dataclasses import replace
from itertools import takewhile

from surefoot.core.events import CallFinished
from surefoot.core.messages import Outcome
from surefoot.core.run import Call
from surefoot.core.state import Slot, State
from surefoot.decide import limits
from surefoot.decide.actions import (
    AskPerson,
    CallAction,
    Note,
    RequestApproval,
    RunCalls,
    RunChild,
    ScreenCalls,
    Stop,
)
from surefoot.decide.rules import Rules
from surefoot.tools.argument_repair import mend
from surefoot.tools.validation import shown

MAX_CALLS_A_STEP = 256
DENIED = "The user denied this call, so it was not run."


def advance(state: State, rules: Rules) -> CallAction:
    """What happens next to the calls that have no result yet."""
    if lost := state.lost_calls():
        return Note(lost)
    slots = state.open_slots
    if unknown := [slot.call for slot in slots if slot.call.outcome == "unknown"]:
        return AskPerson([], f"It is not known whether {_names(unknown)} happened. Say so with resolve.")
    if slots[0].call.child:
        return _follow_child(slots[0], state, rules)

    screened = [_screen(slot, index, state, rules) for index, slot in enumerate(slots)]
    calls = [call for call in screened if isinstance(call, Call)]
    if refused := [record for record in screened if isinstance(record, CallFinished)]:
        return Note([with_earlier_attempt(record, state) for record in refused])

    unasked = [call for call in calls if _needs_asking(call, state, rules)]
    if unasked and (unasked[0] is calls[0] or slots[0].undecided):  # A crash can part a step's requests.
        return _unscreened(calls, state, rules) or RequestApproval(unasked)
    if slots[0].undecided:
        waiting = [slot.call for slot in slots if slot.undecided]
        return AskPerson(
            waiting, " ".join([f"Waiting for approval of {_names(waiting)}.", *state.chosen("held")])
        )

    def joins_in(call: Call) -> bool:
        held = state.slots[call.id].undecided or _needs_asking(call, state, rules)
        return rules.tools[call.name].effect == "read" and not held and call.name not in rules.agents

    ready = list(takewhile(joins_in, calls)) or calls[:1]
    if screening := _unscreened(ready, state, rules):
        return screening
    if ready[0].name in rules.agents:
        return limits.out_of_money(state, rules) or RunChild(ready[0])
    return RunCalls(ready)


def _follow_child(slot: Slot, state: State, rules: Rules) -> RunChild | Stop:
    """A sub-agent that waits or has failed stops this run in the same way, and goes on when this one does."""
    stop, name = slot.child_stop, slot.call.name
    if name not in rules.agents:  # Any result would hide what the child has done so far.
        return Stop("failed", f"{name} is unfinished, and this agent has no sub-agent of that name. Add it.")
    if stop and stop.status in ("waiting", "failed"):
        return Stop(stop.status, f"{name}: {stop.reason}")
    return (stop and limits.out_of_money(state, rules)) or RunChild(slot.call)


def _unscreened(calls: list[Call], state: State, rules: Rules) -> ScreenCalls | None:
    unknown = [
        call
        for call in (calls if rules.screened else ())
        if call.name in rules.screened and state.slots[call.id].needs_approval is None
        if not state.slots[call.id].asked
    ]
    return ScreenCalls(unknown) if unknown else None


def _screen(slot: Slot, index: int, state: State, rules: Rules) -> Call | CallFinished:
    """The call with its arguments repaired, or the record of why it is not run."""
    call, name = slot.call, slot.call.name
    if slot.approved is False:
        reason = f" Their reason: {call.reason}" if call.reason else ""
        return finished(call, "denied", f"{DENIED}{reason}\nDo not repeat it.")
    if (state.queued or rules.recalled) and not slot.approved:
        return finished(call, "skipped", "Not run: the user sent a new message first.")
    if state.reply and state.reply.stop_reason == "length":
        advice = "Make the call again, with shorter arguments or fewer calls at once."
        return finished(
            call, "skipped", f"Not run: your reply was cut off by the output token limit. {advice}"
        )
    if state.reply and state.reply.stop_reason == "refusal":
        return finished(call, "skipped", "Not run: the reply ended in a refusal.")
    if index >= MAX_CALLS_A_STEP:
        return finished(call, "skipped", f"Not run: one step takes {MAX_CALLS_A_STEP} calls at most.")
    if name not in rules.tools:
        choice = f"Call one of these: {', '.join(rules.tools)}." if rules.tools else "Answer without tools."
        return finished(call, "invalid", f"There is no tool named {shown(name)}. {choice}")
    if isinstance(text := slot.request.arguments, str):
        problem = f"the arguments must be one valid JSON object, but got {shown(text)}"
        return finished(call, "invalid", f"{name}: {problem}. Call it again with a JSON object.")
    schema = rules.tools[name].parameters
    return replace(call, arguments=mend(call.arguments, schema, schema))


def _needs_asking(call: Call, state: State, rules: Rules) -> bool:
    slot = state.slots[call.id]
    # A yes holds for the arguments that were shown, and the tool may have changed since.
    if slot.asked:
        return slot.call.arguments != call.arguments
    needed = slot.needs_approval if call.name in rules.screened else rules.tools[call.name].approval
    return needed or bool(state.chosen("held"))


def finished(call: Call, outcome: Outcome, result: str) -> CallFinished:
    return CallFinished(call_id=call.id, name=call.name, outcome=outcome, result=result)


def with_earlier_attempt(refusal: CallFinished, state: State) -> CallFinished:
    """A model that took such a call for not run would make it anew, with another idempotency key."""
    if state.slots[refusal.call_id].started != "idempotent":
        return refusal
    note = "But an earlier attempt at this call was cut short, and may have taken effect."
    return replace(refusal, result=f"{refusal.result}\n{note}")


def _names(calls: list[Call]) -> str:
    return ", ".join(f"{call.name} ({call.id})" for call in calls)
