"""Whether a reply without calls counts as the answer."""

import re
from dataclasses import replace
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.events import ModelReplied, Nudged
from surefoot.core.messages import NudgeKind
from surefoot.core.state import State
from surefoot.policy import routing
from surefoot.policy.actions import Stop
from surefoot.policy.grounding import ground, unsupported_figures
from surefoot.policy.rules import Rules

MAX_RETRIES = 2
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


def judge(reply: ModelReplied, state: State, rules: Rules, *, at_limit: bool) -> Stop | Nudged:
    """End the run on this reply, or tell the model what is wrong with it."""
    answer = reply.text.strip()
    tried = state.budget.nudges
    if not answer and reply.stop_reason != "refusal":
        if not tried["empty"] or routing.can_escalate(state, rules):
            return Nudged(kind="empty", text="Your reply was empty. Call a tool, or write your answer.")
        cause = "spent its output cap on thinking" if reply.stop_reason == "length" else "gave an empty reply"
        return Stop("failed", f"{reply.model} {cause}, also when asked again. Resume, or try another model.")

    stop = Stop("answered", None, answer, *ground(answer, state, rules))
    if dead_end := _dead_end(reply, stop, state):
        retry = Nudged(kind="retry", text=f"{dead_end.reason} Try again, and keep the answer short.")
        return retry if state.second_chance else dead_end
    if fault := _fault(answer, state, rules):
        kind, complaint, reason = fault
        if tried[kind] < MAX_RETRIES:
            return Nudged(kind=kind, text=complaint)
        return replace(stop, status="failed" if kind == "output" else "limit", reason=reason)

    # A name may be common knowledge, so it is flagged and not argued with.
    invented = [f for f in stop.unsupported if f not in stop.assumed and unsupported_figures(f, ())]
    if rules.grounding == "repair" and invented and tried["grounding"] < MAX_RETRIES and not at_limit:
        text = (
            f"These figures in your answer are in no tool result: {', '.join(invented[:10])}. Get them from "
            "a tool, or write the answer again with only the figures that the results give."
        )
        return Nudged(kind="grounding", text=text)
    return stop


def parse_output(answer: str, rules: Rules) -> Any:
    """The answer as the `output` model. Raises pydantic's `ValidationError`."""
    assert rules.output
    fenced = None if answer.startswith(("{", "[")) else _FENCED.search(answer)
    return rules.output.model_validate_json(fenced[1] if fenced else answer)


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


def _fault(answer: str, state: State, rules: Rules) -> tuple[NudgeKind, str, str] | None:
    """What is wrong with an answer: its kind, the words for the model, and the words for the person."""
    reminded = state.budget.nudges["due"] > 0
    owed = {
        name: due
        for name, due in rules.owed(state).items()
        if not due.guided_only and not (due.waivable and reminded)
    }
    if owed:
        prompts = "\n".join(
            due.prompt if name in due.prompt else f"Before you answer, call {name}. {due.prompt}"
            for name, due in owed.items()
        )
        return "due", prompts, f"The model would not call {', '.join(owed)}, which is required."
    if rules.output and (problems := _output_problems(answer, rules)):
        complaint = f"The answer does not fit the schema: {problems}. Give it again, as JSON alone."
        return "output", complaint, f"The answer does not fit {rules.output.__name__}: {problems}."
    if rules.check_answer and (objection := rules.check_answer(answer, state.view())):
        if not isinstance(objection, str):
            raise InputError(f"check_answer must return a complaint as text, or None, not {objection!r}.")
        return "check", objection, f"The answer did not pass its check: {objection}"
    return None


def _output_problems(answer: str, rules: Rules) -> str:
    from pydantic import ValidationError

    try:
        parse_output(answer, rules)
    except ValidationError as error:
        named = [(".".join(map(str, e["loc"])), e["msg"]) for e in error.errors()[:5]]
        return "; ".join(f"{path}: {message}" if path else message for path, message in named)
    return ""
