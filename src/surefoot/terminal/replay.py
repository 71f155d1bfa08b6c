"""A stored run, drawn as it was when live, with nothing left out."""

import time
from collections.abc import Sequence

from rich.console import Console

from surefoot.core import events
from surefoot.core.run import Run
from surefoot.terminal import ending, parts
from surefoot.terminal.console import text
from surefoot.terminal.transcript import Transcript


def replay(console: Console, run: Run, records: Sequence[events.Event]) -> None:
    transcript = Transcript(console, full=True)
    state: dict[str, object] = {}
    stop: events.RunStopped | None = None
    for record in records:
        if isinstance(record, events.RunStarted):
            started = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.at))
            console.print(text(f"{started} · {record.model}", "quiet"))
        elif isinstance(record, events.RunResumed) and stop:
            ending.show_status(console, stop)
            stop = None
        transcript.show(record)
        if isinstance(record, events.CallFinished):
            state.update(record.state)
        elif isinstance(record, events.RunStopped) and record.status != "waiting":
            transcript.show_checklist()
            ending.show_answer(console, console, record, state)
            stop = record
    for call in run.calls:
        if call.outcome == "pending" and not (call.child or call in run.pending):
            unfinished = parts.signature(call.name, call.arguments).append("  no result yet", "quiet")
            console.print(parts.marked(console, "→", "quiet", unfinished))
    transcript.show_checklist()
