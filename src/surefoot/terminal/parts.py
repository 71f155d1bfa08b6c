"""The pieces that views are made of. Each is laid out for a console, and is left unwrapped in a pipe."""

import json
from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.text import Text

from surefoot.core.messages import Usage
from surefoot.terminal.console import text
from surefoot.terminal.text import count, dollars, duration, one_line


def hang(console: Console, prefix: Text | str, body: Text) -> Text:
    """`body` after `prefix`, with its further lines indented to match."""
    prefix = Text(prefix) if isinstance(prefix, str) else prefix
    if console.soft_wrap:
        lines = body.split(allow_blank=True)
    else:
        lines = body.wrap(console, max(10, console.width - prefix.cell_len), overflow="fold", tab_size=4)
    indent = Text(" " * prefix.cell_len)
    drawn = [Text.assemble(indent if index else prefix, line) for index, line in enumerate(lines)]
    for line in drawn:
        line.rstrip()
    return Text("\n").join(drawn)


def marked(console: Console, mark: str, style: str, body: Text | str) -> Text:
    """A line with a sign in the margin. A plain string takes the sign's style."""
    return hang(console, Text(f"{mark} ", style), body if isinstance(body, Text) else text(body, style))


def signature(name: str, arguments: Mapping[str, Any] | str, width: int | None = None) -> Text:
    """A call as `name(key=value)`: whole, or cut to `width` columns."""
    if not isinstance(arguments, str):
        pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
        arguments = ", ".join(pairs)
    name = one_line(name, width)
    inside = arguments if width is None else one_line(arguments, max(1, width - len(name) - 2))
    return Text.assemble((name, "bold"), "(", text(inside), ")")


def checklist_item(console: Console, number: int, item: Mapping[str, Any], *, notes: bool = True) -> Text:
    done = item.get("done")
    prefix = Text(f"  {'✓' if done else '○'} {number}. ", "good" if done else "quiet")
    body = Text.assemble((one_line(item.get("description", "")), "done" if done else ""))
    if notes and item.get("notes"):
        body.append("\n").append(text(item["notes"], "quiet"))
    return hang(console, prefix, body)


def checklist(console: Console, items: list[Mapping[str, Any]], height: int | None = None) -> Text:
    """The plan. To fit `height` lines it keeps to the items around the first open one."""
    done = sum(bool(item.get("done")) for item in items)
    title = Text.assemble(("Plan", "bold"), (f"  {done} of {len(items)} done", "quiet"))
    drawn = [checklist_item(console, number, item) for number, item in enumerate(items, 1)]
    if height is not None:
        current = next((index for index, item in enumerate(items) if not item.get("done")), len(items))
        while len(drawn) > 1 and sum(item.plain.count("\n") + 1 for item in drawn) >= height:
            if current > 1:
                del drawn[0]
                current -= 1
            else:
                del drawn[-1]
    return Text("\n").join([title, *drawn])


def checklist_in(state: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """The checklist of a journalled state. A user's own tool may keep anything under that key."""
    items = state.get("checklist")
    if isinstance(items, list) and all(isinstance(item, dict) and "description" in item for item in items):
        return items
    return []


def totals(usage: Usage, cost: float | None, seconds: float | None = None) -> str:
    """Tokens, time and cost."""
    cached = (
        f" ({usage.cache_read_tokens:,} cached)" if usage.cache_read_tokens and seconds is not None else ""
    )
    time = [] if seconds is None else [duration(seconds)]
    price = "cost unknown" if cost is None else dollars(cost)
    return " · ".join([count(usage.total_tokens, "token") + cached, *time, price])
