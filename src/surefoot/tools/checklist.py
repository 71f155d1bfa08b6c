"""A checklist that the model keeps as it works, in the journalled `state["checklist"]`."""

from typing import Any

from surefoot.core.errors import ToolError
from surefoot.core.messages import Due
from surefoot.core.run import Run
from surefoot.tools.context import Context
from surefoot.tools.tool import Tool

MAX_ITEMS = 100
_STEPS_AN_ITEM = 3  # Two tries at the work, and the tick.


def checklist_tools() -> list[Tool]:
    """`create_checklist` and `mark_complete`, for an agent that plans its work.

    Each finished item earns further steps under `max_steps`. A model that answers with items open is told
    once to finish them or say why not.
    """
    return [
        Tool(function=create_checklist, effect="idempotent", evidence="none"),
        Tool(function=mark_complete, effect="idempotent", evidence="none", due=_open_item),
    ]


def create_checklist(descriptions: list[str], context: Context) -> str:
    """Plan a task of several steps, by adding them to the checklist."""
    items = context.state.setdefault("checklist", [])
    added = [" ".join(description.split()) for description in descriptions if description.strip()]
    if not added:
        raise ToolError("descriptions is empty. Call it again with one short description for each step.")
    if sum(not item["done"] for item in items) + len(added) > MAX_ITEMS:
        raise ToolError(f"The checklist holds at most {MAX_ITEMS} open items. Give fewer steps.")
    items += [{"description": description, "done": False, "notes": ""} for description in added]
    return _listing(items)


def mark_complete(index: int, completion_notes: str, context: Context) -> str:
    """Tick off a checklist item, counting from 1, with a note of what was found."""
    items = context.state.get("checklist", [])
    if not items:
        raise ToolError("There is no checklist yet. Call create_checklist first.")
    if not 1 <= index <= len(items):
        advice = f"Call it again with an index from 1 to {len(items)}."
        raise ToolError(f"There is no item {index}. {advice}\n{_listing(items)}")
    item = items[index - 1]
    # The cap keeps max_steps a limit for a model that plans and ticks for ever.
    if not item["done"] and index <= MAX_ITEMS:
        context.grant_steps(_STEPS_AN_ITEM)
    item.update(done=True, notes=completion_notes.strip())
    return _listing(items)


def _listing(items: list[dict[str, Any]]) -> str:
    return "\n".join(
        f"{number}. [{'x' if item['done'] else ' '}] {item['description']}"
        + (f": {item['notes']}" if item["notes"] else "")
        for number, item in enumerate(items, 1)
    )


def _open_item(run: Run) -> Due | None:
    # Items that an earlier answer left open do not hold up a later message that has nothing to do with them.
    if not any(call.name in ("create_checklist", "mark_complete") for call in run.turn_calls):
        return None
    for index, item in enumerate(run.state.get("checklist", []), 1):
        if not item["done"]:
            prompt = (
                f"Item {index} of the checklist is still open: {item['description']}\n"
                "Finish the open items and call mark_complete for each, or say in your answer why you cannot."
            )
            return Due(prompt, {"index": index}, waivable=True)
    return None
