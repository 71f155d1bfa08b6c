"""Whether a reply without calls counts as the answer."""

import re
from dataclasses import replace

from surefoot.core.events import ModelReplied, Nudged
from surefoot.core.messages import NudgeKind
from surefoot.core.state import State
from surefoot.decide import routing
from surefoot.decide.actions import CheckAnswer, Stop
from surefoot.decide.due import due_calls
from surefoot.decide.grounding import ground
from surefoot.decide.rules import Rules
from surefoot.decide.sources import sources_of
from surefoot.text.evidence import unsupported_figures

MAX_RETRIES = 2


def judge(reply: ModelReplied, state: State, rules: Rules, *, at_limit: bool) -> Stop | Nudged | CheckAnswer:
    """End the run on this reply, or tell the model what is wrong with it."""
    answer = reply.text.strip()
    tried = state.budget.nudges
    if not answer and reply.stop_reason != "refusal":
        if not tried["empty"] or routing.can_escalate(state, rules):
            return Nudged(kind="empty", text="Your reply was empty. Call a tool, or write your answer.")
        cause = "spent its output cap on thinking" if reply.stop_reason == "length" else "gave an empty reply"
        return Stop("failed", f"{reply.model} {cause}, also when asked again. Resume, or try another model.")

    fault = _fault(state, rules)
    is_finished = reply.stop_reason in ("end", "tool_calls")
    if rules.checks_answers and is_finished and not (fault or state.checked):
        return CheckAnswer(answer)
    stop = Stop("answered", None, answer, *ground(answer, state, rules))
    stop = replace(stop, sources=sources_of(answer, state, rules))
    if dead_end := _dead_end(reply, stop, state):
        retry = Nudged(kind="retry", text=f"{dead_end.reason} Try again, and keep the answer short.")
        return retry if state.second_chance else dead_end
    if fault:
        kind, complaint, reason = fault
        if tried[kind] < MAX_RETRIES:
            return Nudged(kind=kind, text=complaint)
        return replace(stop, status="failed" if kind == "output" else "limit", reason=reason)

    may_repair = rules.grounding == "repair" and tried["grounding"] < MAX_RETRIES and not at_limit
    if invented := [
        f for f in stop.unsupported if may_repair and f not in stop.assumed and _is_invented(f, state)
    ]:
        text = (
            f"These figures in your answer are in no tool result: {', '.join(invented[:10])}. Get them from "
            "a tool, or write the answer again with only the figures that the results give."
        )
        return Nudged(kind="grounding", text=text)
    return stop


def _is_invented(claim: str, state: State) -> bool:
    """A name may be common knowledge, and an address may stand in a result in disguise."""
    if "@" in claim or "://" in claim:
        parts = re.findall(r"\w+", claim.lower().rpartition("://")[2])
        results = ((call.result or "").lower() for call in (*state.earlier_calls, *state.calls))
        return not any(all(part in result for part in parts) for result in results)
    return bool(unsupported_figures(claim, ()))


def _dead_end(reply: ModelReplied, stop: Stop, state: State) -> Stop | None:
    match reply.stop_reason:
        case "refusal":
            return Stop("failed", f"The model refused. {stop.answer or ''}".strip())
        case "length":
            reason = "The answer is incomplete: it was cut off by the cap on output tokens."
            return replace(stop, status="limit", reason=reason, incomplete=True)
        case "gave_up":
            reason = " ".join(state.chosen("failed")) or "The tools kept failing, so nothing was found."
            return replace(stop, status="limit", reason=reason)
    return None


def _fault(state: State, rules: Rules) -> tuple[NudgeKind, str, str] | None:
    """What is wrong with an answer: its kind, the words for the model, and the words for the person."""
    reminded = state.budget.nudges["due"] > 0
    due = {
        name: call
        for name, call in due_calls(state, rules).items()
        if not call.guided_only and not (call.waivable and reminded)
    }
    if due:
        prompts = "\n".join(
            call.prompt if name in call.prompt else f"Before you answer, call {name}. {call.prompt}"
            for name, call in due.items()
        )
        return "due", prompts, f"The model would not call {', '.join(due)}, which is required."
    if state.checked and (problems := state.checked.misfit):
        complaint = f"The answer does not fit the schema: {problems}. Give it again, as JSON alone."
        return "output", complaint, f"The answer does not fit {rules.output_name}: {problems}."
    if state.checked and (objection := state.checked.objection):
        return "check", objection, f"The answer did not pass its check: {objection}"
    return None
