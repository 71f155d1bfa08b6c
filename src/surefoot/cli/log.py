"""`surefoot log`."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from surefoot.core.events import CallStarted, ChildEvent, Event, ModelReplied
from surefoot.core.run import Run
from surefoot.launcher import stored_runs
from surefoot.launcher.commands import examples
from surefoot.launcher.options import json_option, place_options, print_json
from surefoot.runtime.runs import Runs


@click.command("log", epilog=examples("surefoot log last", "surefoot log 3f9a --turns"))
@stored_runs.run_argument
@click.option("--turns", is_flag=True, help="Print one JSON line for each turn of a model.")
@place_options
@json_option
def command(run_id: str, turns: bool, as_json: bool) -> None:
    """Show every call of a run, with its arguments and result.

    RUN is an id, the start of one, or "last".
    """
    stored = Runs()
    if turns:
        for turn in _turns(_tree(stored, run_id)):
            print_json(turn, indent=None)
    elif as_json:
        print_json(stored.get(run_id).to_dict())
    else:
        _draw(stored.get(run_id), list(_tree(stored, run_id)))


def _tree(stored: Runs, run_id: str) -> Iterator[Event]:
    """A run's records, with those of each sub-agent after the call that started it."""
    seen = {run_id}
    for record in stored.read(run_id)[0]:
        if not (isinstance(record, CallStarted) and record.child):
            yield record
        elif record.child not in seen:
            seen.add(record.child)
            yield record
            for event in _tree(stored, record.child) if stored.has(record.child) else ():
                yield ChildEvent(call_id=record.call_id, child=record.child, event=event)


def _replies(events: Iterable[Event]) -> Iterator[tuple[ModelReplied, str | None]]:
    for event in events:
        child = None
        while isinstance(event, ChildEvent):
            child, event = event.child, event.event
        if isinstance(event, ModelReplied):
            yield event, child


def _turns(events: Iterable[Event]) -> Iterator[dict[str, Any]]:
    cost: float | None = 0.0
    for turn, (reply, child) in enumerate(_replies(events), 1):
        cost = None if cost is None or reply.cost_usd is None else round(cost + reply.cost_usd, 12)
        yield {
            "turn": turn,
            "model": reply.model,
            "stop_reason": reply.stop_reason,
            "tool_calls": [call.name for call in reply.calls],
            "input_tokens": reply.usage.input_tokens,
            "output_tokens": reply.usage.output_tokens,
            "cache_read_tokens": reply.usage.cache_read_tokens,
            "cache_write_tokens": reply.usage.cache_write_tokens,
            "cost_so_far_usd": cost,
        } | ({"child": child} if child else {})


def _draw(run: Run, records: list[Event]) -> None:
    from surefoot.terminal import ending
    from surefoot.terminal.console import stdout
    from surefoot.terminal.replay import replay

    console = stdout()
    replay(console, run, records)
    stored_runs.report(run)
    ending.show_status(console, run)
    stored_runs.show_next(run, console)
    ending.show_totals(console, run)
