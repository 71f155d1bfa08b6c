"""The limits on steps, time, cost and repetition."""

from surefoot.core.events import Nudged
from surefoot.core.state import State
from surefoot.decide.actions import Stop
from surefoot.decide.rules import Rules
from surefoot.tools.validation import shown

WARN_AFTER = 2  # Steps in a row that bring nothing new.
STOP_AFTER = 4
_FINDINGS_SHOWN = 8


def seconds_left(state: State, rules: Rules, seconds: float) -> float | None:
    own = None if rules.timeout is None else rules.timeout - (seconds - state.budget.began)
    if rules.deadline is None:
        return own
    return rules.deadline - seconds if own is None else min(own, rules.deadline - seconds)


def out_of_time(state: State, rules: Rules, seconds: float) -> Stop | None:
    left = seconds_left(state, rules, seconds)
    if left is None or left > 0:
        return None
    if rules.deadline is not None and seconds >= rules.deadline:
        return _stop(state, "Reached the time limit of the run that called it (timeout).")
    return _stop(state, f"Reached the time limit of {rules.timeout:g} seconds (timeout).")


def out_of_money(state: State, rules: Rules) -> Stop | None:
    if rules.max_cost is not None and round(state.known_cost - rules.max_cost, 12) >= 0 < state.known_cost:
        return _stop(state, f"Reached the cost limit of ${rules.max_cost:g} (max_cost).")
    return None


def spent(state: State, rules: Rules, seconds: float) -> Stop | None:
    """The limit, if any, of those that a run shares with its sub-agents."""
    return out_of_money(state, rules) or out_of_time(state, rules, seconds)


def reached(state: State, rules: Rules, seconds: float) -> Stop | None:
    """The limit, if any, that forbids another request."""
    budget = state.budget
    if budget.stale_steps >= STOP_AFTER:
        return _stop(state, f"The model kept repeating {state.calls[-1].name} with the same result (a loop).")
    if budget.steps >= rules.max_steps + budget.granted_steps:
        return _stop(state, f"Reached the step limit of {rules.max_steps} (max_steps).")
    if rules.recalled:
        return _stop(state, "The user sent a new message first.")
    return spent(state, rules, seconds)


def repeat_warning(state: State) -> Nudged | None:
    if state.budget.stale_steps < WARN_AFTER or state.budget.nudges["repeat"]:
        return None
    text = (
        "You are repeating calls that you have already made, and the results are the same. "
        "Try something different, or answer with what you have."
    )
    return Nudged(kind="repeat", text=text)


def _stop(state: State, reason: str) -> Stop:
    return Stop("limit", reason, _findings(state))


def _findings(state: State) -> str:
    """What the latest calls returned, made by code: there may be no step or money left to ask a model."""
    calls = [call for call in state.calls[state.first_call :] if call.result is not None]
    found = [call for call in calls if call.outcome == "ok"]
    lines = {
        f"- {call.name} {shown(call.arguments)}: {_one_line(call.result or '')}": None
        for call in found[-_FINDINGS_SHOWN:] or calls[-1:]
    }
    heading = "No answer yet. Found so far:" if found else "No answer yet, and nothing was found."
    return "\n".join([heading, *lines])


def _one_line(result: str, limit: int = 300) -> str:
    return " ".join(result[:limit].split()) + ("…" if len(result) > limit else "")
