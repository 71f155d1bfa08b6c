"""Which model takes a turn, and when a run moves to the fallback."""

from typing import Literal

from surefoot.core.errors import ModelError
from surefoot.core.events import Escalated, Nudged, Record
from surefoot.core.state import State
from surefoot.decide import limits
from surefoot.decide.actions import Role
from surefoot.decide.rules import Rules

_MAX_GARBLED = 2
_MAX_RETRIES = 3
_MAX_RETRIES_BEFORE_FALLBACK = 2
_LONGEST_WAIT = 120.0


def route(state: State, rules: Rules, *, calls_due: bool) -> tuple[Role, Literal["step", "calls", "answer"]]:
    if state.escalated and rules.fallback:
        return "fallback", "step"
    if not (rules.has_tool_model and rules.tools):
        return "main", "step"
    if state.reply and state.reply.handed_over:
        return "main", "step" if calls_due else "answer"
    return "tool_model", "calls"


def can_escalate(state: State, rules: Rules) -> bool:
    return rules.fallback is not None and not state.escalated


def escalation(state: State, rules: Rules) -> Escalated | None:
    """The move to the fallback that the last step calls for. A miss or a denial is no reason."""
    if not can_escalate(state, rules):
        return None
    for slot in state.slots.values():
        call = slot.call
        if call.outcome == "invalid":
            fault = "invalid arguments for" if call.name in rules.tools else "a call to the unknown tool"
            return _move(rules, f"{fault} {call.name[:80]}")
        if call.outcome in ("error", "timeout"):
            return _move(rules, f"a tool error in {call.name}")
    if state.budget.stale_steps >= limits.WARN_AFTER:
        return _move(rules, "a loop: the model repeated its calls")
    reply = state.reply
    if (
        reply
        and not (reply.calls or reply.handed_over or reply.text.strip())
        and state.budget.nudges["empty"]
    ):
        return _move(rules, "empty replies")
    return None


def retry_delay(
    error: ModelError, tries: int, state: State, rules: Rules, left: float | None
) -> float | None:
    """The seconds to wait before a request is sent again, or None if it is not worth it."""
    most = _MAX_RETRIES_BEFORE_FALLBACK if can_escalate(state, rules) else _MAX_RETRIES
    if error.fault != "outage" or tries > most:
        return None
    delay = 0.25 * 2.0**tries if error.retry_after is None else max(error.retry_after, 0.0)
    return delay if delay <= _LONGEST_WAIT and (left is None or delay < left) else None


def recovery(error: ModelError, role: Role, state: State, rules: Rules) -> Record | None:
    """How a run goes on after a request has failed for good, if it can."""
    if error.fault in ("outage", "garbled") and can_escalate(state, rules):
        cause = "a provider outage" if error.fault == "outage" else "a call that could not be parsed"
        return _move(rules, f"{cause}: {error}")
    if error.fault == "files" and can_escalate(state, rules):
        return _move(rules, f"a file that the model cannot see: {error}")
    if role == "tool_model" and error.fault == "fatal" and can_escalate(state, rules):
        return _move(rules, f"the tool model cannot be used: {error}")
    if error.fault == "garbled" and state.budget.nudges["garbled"] < _MAX_GARBLED:
        text = f"Your last tool call could not be read: {error}\nMake it again, with valid JSON arguments."
        return Nudged(kind="garbled", text=text)
    return None


def _move(rules: Rules, reason: str) -> Escalated:
    assert rules.fallback
    return Escalated(model=rules.fallback, reason=reason)
