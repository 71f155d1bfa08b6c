"""The tools with which `ask` plans and calculates."""

from surefoot import Context, Due, Run, Tool, checklist_tools
from surefoot.apps.ask.calculator import calculate

INSTRUCTIONS = "Plan first with the checklist. Never ask the user: estimate what is missing, and say so."
# There is no example here, because a small model copies it in place of planning.
_PLAN = (
    "{question}\n\nMake a checklist of 2 to 4 short steps to work this out. "
    "If a number is needed that is not given, first {verb} it."
)


def assume(quantity: str, value: float, unit: str, context: Context) -> str:
    """Record your estimate of a quantity that the question leaves out."""
    amount = f"{value:.15g} {unit}".strip()
    context.state.setdefault("assumptions", {})[quantity] = amount
    return f"Assumed: {quantity} is {amount}"


def planning_tools(*, plans_first: bool, can_look_up: bool) -> list[Tool]:
    """`calculate` and the checklist, and `assume` for an agent that must plan.

    Args:
        plans_first: A checklist is due before anything else.
        can_look_up: The agent has other tools, with which a step may be carried out.
    """
    create, tick = checklist_tools()
    if not plans_first:
        return [calculate, create, tick]

    def plan_first(run: Run) -> Due | None:
        if any(call.name == create.name and call.outcome == "ok" for call in run.turn_calls):
            return None
        prompt = _PLAN.format(verb="look up" if can_look_up else "estimate", question=run.messages[-1])
        return Due(prompt, now=True, waivable=True)

    create.due = plan_first
    return [calculate, create, tick, Tool(function=assume, effect="idempotent", evidence="computed")]
