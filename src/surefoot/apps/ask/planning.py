"""Carry a small model through a plan: code picks the next call, and the model fills in one small blank.

A model with native tool calling sees none of this but `INSTRUCTIONS` and the reminders.
"""

import copy
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from surefoot import Call, Context, Due, Run, Tool, checklist_tools
from surefoot.apps.ask.calculator import calculate

INSTRUCTIONS = "Plan first with the checklist. Never ask the user: estimate what is missing, and say so."
# There is no example here, because a small model copies it in place of planning.
_PLAN = (
    "{question}\n\nMake a checklist of 2 to 4 short steps to work this out. "
    "If a number is needed that is not given, first {verb} it."
)
_ESTIMATING = re.compile(r"\W*(?:estimate|assume|guess)\s+(?:the\s+)?", re.IGNORECASE)
_CALCULATING = re.compile(
    r"\W*(?:calculate|compute|add|subtract|multiply|divide|convert|sum)\b", re.IGNORECASE
)
_FINDING = re.compile(r"\W*(?:determine|find(?: out)?|work out)\s+(?:the\s+)?(?:total\s+)?", re.IGNORECASE)
_ASSUMED = "Assumed: "
_REMEMBERED = 8
_TRIES = 2
_STEM = 4  # Letters enough to tell that "weight" is the question's "weigh".


def assume(quantity: str, value: float, unit: str, context: Context) -> str:
    """Record your estimate of a quantity that the question leaves out."""
    amount = f"{value:.15g} {unit}".strip()
    context.state.setdefault("assumptions", {})[quantity] = amount
    return f"{_ASSUMED}{quantity} is {amount}"


@dataclass(frozen=True)
class _Step:
    """The first open item, with the calls that have been made for it."""

    index: int
    description: str
    calls: list[Call]
    question: str
    known: str

    @property
    def prompt(self) -> str:
        return f"{self.question}\n{self.known}\n{self.description}"


def _finding(item: dict[str, Any]) -> str:
    """A finished step's result without its working, which a small model would copy for the next step."""
    notes: str = item["notes"]
    if notes.startswith(_ASSUMED):
        return f"The {notes.removeprefix(_ASSUMED)}.\n"
    return f"{item['description'].rstrip('.')}: {notes.rpartition(' = ')[2]}\n"


def _current_step(run: Run) -> _Step | None:
    calls = run.turn_calls
    ticks = [n for n, call in enumerate(calls) if call.name in ("create_checklist", "mark_complete")]
    items = run.state.get("checklist", [])
    index = next((n for n, item in enumerate(items) if not item["done"]), None)
    if not ticks or index is None:
        return None
    known = "".join(map(_finding, items[max(0, index - _REMEMBERED) : index]))
    return _Step(index + 1, items[index]["description"], calls[ticks[-1] + 1 :], run.messages[-1], known)


def _answer_when_finished(run: Run) -> str | None:
    """Left to choose after the last tick, a small model goes on calling tools with scraps of its results."""
    ticked = any(call.name == "mark_complete" and call.outcome == "ok" for call in run.turn_calls)
    return "" if ticked and _current_step(run) is None else None


@dataclass(frozen=True)
class _Guide:
    plans_first: bool
    can_look_up: bool

    def next_call(self, run: Run) -> tuple[str, Due] | None:
        """The tool to call next, or None to leave the choice to the model."""
        if self.plans_first and not any(
            c.name == "create_checklist" and c.outcome == "ok" for c in run.turn_calls
        ):
            verb = "look up" if self.can_look_up else "estimate"
            prompt = _PLAN.format(verb=verb, question=run.messages[-1])
            return "create_checklist", Due(prompt, now=True, waivable=True)
        step = _current_step(run)
        return self._advance(step) if step else None

    def _advance(self, step: _Step) -> tuple[str, Due] | None:
        held = partial(Due, now=True, guided_only=True)
        last = step.calls[-1] if step.calls else None
        if last and last.outcome == "ok" and last.name in ("assume", "calculate"):
            return "mark_complete", held("", {"index": step.index, "completion_notes": last.result})
        if len(step.calls) >= _TRIES and last and last.outcome != "ok":
            notes = f"This could not be done. {last.result}"
            return "mark_complete", held("", {"index": step.index, "completion_notes": notes})
        if self.plans_first and (quantity := self._missing_quantity(step)):
            return "assume", held(
                f"{step.question}\n\nWhat is the {quantity}, roughly?", {"quantity": quantity}
            )
        if _CALCULATING.match(step.description) or self._finds_by_thought(step):
            retry = f"\nYou wrote {last.arguments.get('expression')}. {last.result}" if last else ""
            return "calculate", held(step.prompt + retry)
        if self.can_look_up and not last:
            return None
        found = f"\nFound: {last.result}" if last else ""
        prompt = step.prompt + found
        return "mark_complete", held(
            f"{prompt}\nGive this step's result in one sentence.", {"index": step.index}
        )

    def _finds_by_thought(self, step: _Step) -> re.Match[str] | None:
        """With nothing to look things up in, to "find" a figure is to estimate or to calculate it."""
        has_figures = any(character.isdigit() for character in step.question)
        return _FINDING.match(step.description) if has_figures and not self.can_look_up else None

    def _missing_quantity(self, step: _Step) -> str | None:
        """What the step estimates: by its own word, or as a first finding that the question never names."""
        if verb := _ESTIMATING.match(step.description):
            return step.description[verb.end() :].rstrip(".")
        if step.index == 1 and (verb := self._finds_by_thought(step)):
            quantity = step.description[verb.end() :].rstrip(".")
            return None if quantity[:_STEM].lower() in step.question.lower() else quantity
        return None

    def attach(self, tool: Tool) -> Tool:
        """A copy of the tool that is due when the plan says so, and otherwise as it was."""

        def due(run: Run) -> Due | None:
            own = tool.due(run) if tool.due else None
            name, held = self.next_call(run) or ("", None)
            if held is None or name != tool.name:
                return own
            if own is None:
                return held
            # The tool's own reminder is for every model, so it must not be lost.
            return replace(
                own, prompt=f"{own.prompt}\n\n{held.prompt}".strip(), arguments=held.arguments, now=True
            )

        guided = copy.copy(tool)
        guided.due, guided.conclude = due, _answer_when_finished
        return guided


def planning_tools(*, plans_first: bool, can_look_up: bool) -> list[Tool]:
    """`calculate` and the checklist, and `assume` for an agent that must plan.

    Args:
        plans_first: A checklist is due before anything else.
        can_look_up: The agent has other tools, with which a step may be carried out.
    """
    tools = [calculate, *checklist_tools()]
    if plans_first:
        tools.append(Tool(function=assume, effect="idempotent", evidence="computed"))
    return [_Guide(plans_first, can_look_up).attach(tool) for tool in tools]
