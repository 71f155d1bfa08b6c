"""Recording what a person decided about a stored run. None of it needs the run's tools or models."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import Decided, Resolved, StateChanged
from surefoot.core.state import State
from surefoot.runtime.journal import Journal
from surefoot.runtime.runs import Runs
from surefoot.runtime.secrets import Secrets


def decide(
    runs: Runs, run_id: str, call_id: str | None, *, approved: bool, reason: str | None = None
) -> None:
    """Approve or deny one call, or every call that waits. Until a call starts, a yes can be taken back."""
    with _editing(runs, run_id) as journal:
        slots = journal.state.slots
        if call_id is None:
            chosen = [slot for slot in slots.values() if slot.undecided]
        else:
            slot = slots.get(call_id)
            chosen = [slot] if slot and slot.asked and slot.call.outcome == "pending" else []
        if not chosen:
            raise InputError(_nothing_to_decide(journal.state, call_id, "waits for approval"))
        for slot in chosen:
            journal.append(Decided(call_id=slot.call.id, approved=approved, reason=reason))


def resolve(runs: Runs, run_id: str, call_id: str, *, happened: bool) -> None:
    with _editing(runs, run_id) as journal:
        slot = journal.state.slots.get(call_id)
        if slot is None or slot.call.outcome != "unknown":
            raise InputError(_nothing_to_decide(journal.state, call_id, "has an unknown outcome"))
        journal.append(Resolved(call_id=call_id, happened=happened))


def update_state(runs: Runs, run_id: str, changes: Mapping[str, Any]) -> None:
    with _editing(runs, run_id) as journal:
        journal.append(StateChanged(state=json.loads(json.dumps(dict(changes)))))


@contextmanager
def _editing(runs: Runs, run_id: str) -> Iterator[Journal]:
    runs.require(run_id)
    journal = Journal(runs, run_id, Secrets())
    try:
        for pause in journal.acquire():
            time.sleep(pause)
        for record in journal.state.lost_calls():
            journal.append(record)
        yield journal
    except JournalError as error:
        raise InputError(str(error)) from None
    finally:
        journal.close()


def _nothing_to_decide(state: State, call_id: str | None, condition: str) -> str:
    named = f' "{call_id}"' if call_id else ""
    hints = [
        f" {call.id} ({call.name}) "
        + ("has an unknown outcome: use resolve." if call.outcome == "unknown" else "waits for approval.")
        for call in state.view().pending
    ]
    return f"Run {state.run_id} has no call{named} that {condition}.{''.join(hints)}"
