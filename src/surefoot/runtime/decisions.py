"""Recording what a person decided about a stored run. None of it needs the run's tools or models."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import Decided, Resolved, StateChanged
from surefoot.core.state import Slot
from surefoot.runtime.journal import Journal
from surefoot.runtime.runs import Runs
from surefoot.runtime.secrets import Secrets

Calls = dict[str, tuple[Journal, Slot]]


def decide(
    runs: Runs,
    run_id: str,
    call_id: str | None,
    *,
    approved: bool,
    reason: str | None = None,
    by: str | None = None,
) -> None:
    """Approve or deny one call, or every call that waits. Until a call starts, a yes can be taken back."""
    if by is not None and not (isinstance(by, str) and by.strip() and len(by) <= 256):
        raise InputError(f"by must be a name of up to 256 characters, not {by!r:.60}.")
    with _open_calls(runs, run_id) as calls:
        chosen = [
            (journal, slot)
            for name, (journal, slot) in calls.items()
            if (slot.undecided if call_id is None else name == call_id and slot.asked)
            if slot.call.outcome == "pending" and not slot.call.child
        ]
        if not chosen:
            raise InputError(_nothing_to_decide(run_id, calls, call_id, "waits for approval"))
        for journal, slot in chosen:
            journal.append(Decided(call_id=slot.call.id, approved=approved, reason=reason, by=by))


def resolve(runs: Runs, run_id: str, call_id: str, *, happened: bool) -> None:
    with _open_calls(runs, run_id) as calls:
        if call_id not in calls or calls[call_id][1].call.outcome != "unknown":
            raise InputError(_nothing_to_decide(run_id, calls, call_id, "has an unknown outcome"))
        journal, slot = calls[call_id]
        journal.append(Resolved(call_id=slot.call.id, happened=happened))


def update_state(runs: Runs, run_id: str, changes: Mapping[str, Any]) -> None:
    with _editing(runs, run_id) as journal:
        journal.append(StateChanged(state=json.loads(json.dumps(dict(changes)))))


@contextmanager
def _editing(runs: Runs, run_id: str) -> Iterator[Journal]:
    runs.require(run_id)
    journal = Journal(runs, run_id, Secrets(runs.store.passwords))
    try:
        for pause in journal.acquire():
            time.sleep(pause)
        for record in journal.state.lost_calls():
            journal.append(record)
        yield journal
    except JournalError as error:
        raise (error if runs.store.is_remote else InputError(str(error))) from None
    finally:
        journal.close()


@contextmanager
def _open_calls(runs: Runs, run_id: str) -> Iterator[Calls]:
    """Those of a run and of its sub-agents, by the ids in `Run.pending`, with all their journals held."""
    with _editing(runs, run_id) as journal, ExitStack() as held:
        calls = {slot.call.id: (journal, slot) for slot in journal.state.open_slots}
        for call_id, child in runs.open_children(journal.state):
            inner = held.enter_context(_open_calls(runs, child))
            calls |= {f"{call_id}.{name}": found for name, found in inner.items()}
        yield calls


def _nothing_to_decide(run_id: str, calls: Calls, call_id: str | None, condition: str) -> str:
    named = f' "{call_id}"' if call_id else ""
    hints = [
        f" {name} ({slot.call.name}) "
        + ("waits for approval." if slot.undecided else "has an unknown outcome: use resolve.")
        for name, (_, slot) in calls.items()
        if slot.undecided or slot.call.outcome == "unknown"
    ]
    return f"Run {run_id} has no call{named} that {condition}.{''.join(hints)}"
