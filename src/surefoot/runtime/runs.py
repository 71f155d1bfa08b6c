"""The runs in a store: finding, reading and deleting them."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.events import FORMAT, Record, RunStarted
from surefoot.core.parsing import parse_record
from surefoot.core.run import Run
from surefoot.core.state import State
from surefoot.runtime.secrets import MARKER
from surefoot.runtime.stores import Index, Store
from surefoot.runtime.stores.listing import Query, RunSummary, tags
from surefoot.runtime.stores.location import home_folder as home_folder
from surefoot.runtime.stores.location import open_store

_MARK = re.compile("[._-]")
_PAGE = 500
_MARKER = MARKER.encode()
_CHILD_ID = re.compile("sub_[0-9a-f]{16}")
_RUN_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@+=-]{0,127}")


def check_id(run_id: str) -> None:
    if not (isinstance(run_id, str) and _RUN_ID.fullmatch(run_id)):
        raise InputError(
            f"{run_id!r:.140} cannot be a run id. Use a string of up to 128 letters, digits and _ . -"
        )


def child_id(parent: RunStarted, call_id: str) -> str:
    """The id of a sub-agent's run. Its form tells it from a run that a person started, with no reading."""
    return f"sub_{hashlib.sha256(f'{parent.run_id} {parent.at} {call_id}'.encode()).hexdigest()[:16]}"


class Runs:
    """By default, those in `SUREFOOT_STORE`, else in the files under the home folder."""

    def __init__(self, store: Store | None = None) -> None:
        self.store = store or open_store()

    def require(self, run_id: str) -> None:
        check_id(run_id)
        if not self.store.exists(run_id):
            raise InputError(
                f'There is no run "{run_id}" in {self.store.place()}. "surefoot runs" lists them.'
            )

    def recent(self) -> list[tuple[float, str]]:
        """Each run's time of last change and its id, newest first.

        The runs of sub-agents are part of their parents', and a sync tool's stray copies are none.
        """
        runs = [run for run in self.store.recent() if _RUN_ID.fullmatch(run[1])]
        ids = {run_id for _, run_id in runs}
        return [run for run in runs if not (_CHILD_ID.fullmatch(run[1]) or self._is_copy(run[1], ids))]

    def _is_copy(self, name: str, ids: set[str]) -> bool:
        """Resuming `ID-LAPTOP` or `ID.sync-conflict` would do again what the run itself has since done."""
        if originals := [
            name[: mark.start()] for mark in _MARK.finditer(name) if name[: mark.start()] in ids
        ]:
            with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
                return json.loads(next(self.store.lines(name), b""))["run_id"] in originals
        return False

    def find(self, name: str) -> str:
        """The id of the run that an id, a unique prefix of one, or `last` names."""
        check_id(name)
        if self.store.exists(name):
            return name
        query = Query(prefix="" if name == "last" else name)
        if isinstance(self.store, Index):
            matches = [run.id for run in self.store.select(query, 5)]
        else:
            matches = [run_id for _, run_id in self.recent() if run_id.startswith(query.prefix)]
        if not matches:
            self.require(name)
        if len(matches) > 1 and name != "last":
            raise InputError(f'"{name}" could be {", ".join(matches[:5])}. Type more of the id.')
        return matches[0]

    def new_state(self, run_id: str, records: Iterable[Record] = ()) -> State:
        return State(run_id, records, partial(self._read_file, run_id))

    def _read_file(self, run_id: str, digest: str) -> bytes:
        data = self.store.file(run_id, digest) if re.fullmatch("[0-9a-f]{64}", digest) else None
        if data is None or hashlib.sha256(data).hexdigest() != digest:
            raise InputError(
                f"The file {digest:.12} of {self.store.place(run_id)} is missing or damaged. "
                "Restore it from a backup, or start a new run."
            )
        return data

    def read(self, run_id: str) -> tuple[list[Record], State]:
        """Replay a journal. Damage is an `InputError`."""
        self.require(run_id)
        records, state = [], self.new_state(run_id)
        for number, line in enumerate(self.store.lines(run_id), 1):
            try:
                data = json.loads(line)
                if number == 1 and data["format"] > FORMAT:
                    break
                records.append(parse_record(data))
                state.apply(records[-1])
                state.has_markers |= _MARKER in line
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                raise InputError(
                    f"{self.store.place(run_id)}, line {number} is damaged: it is not a journal record. "
                    "The file is unchanged; restore that line from a backup, or delete the run."
                ) from None
        else:
            return records, state
        raise InputError(f"{self.store.place(run_id)} is from a newer surefoot. Upgrade surefoot to open it.")

    def get(self, run_id: str) -> Run:
        """A stored run. One that never stopped is `running` if a process holds it, else `interrupted`."""
        _, state = self.read(run_id)
        if state.stop is None and not self.store.is_held(run_id):
            _, state = self.read(run_id)  # It may have stopped between the reading and the look.
            if state.stop is None:
                state.abandon()
        return self.view(state)

    def view(self, state: State) -> Run:
        """The run, with the waits of its sub-agent. That one's own journal is the only record of them."""
        run = state.view()
        for call_id, child in self.open_children(state):
            inner, slot = self.get(child), state.slots[call_id]
            run.pending[:0] = [replace(call, id=f"{call_id}.{call.id}") for call in inner.pending]
            if not slot.child_stop:  # It is running, or was killed, so its spending is not all counted.
                usage, cost = slot.child_totals
                total = None
                if run.cost_usd is not None and inner.cost_usd is not None:
                    total = round(run.cost_usd + inner.cost_usd - cost, 12)
                run = replace(run, usage=run.usage + inner.usage - usage, cost_usd=total)
        return run

    def open_children(self, state: State) -> list[tuple[str, str]]:
        """The id of each open call whose sub-agent has begun, and that of its run."""
        calls = [slot.call for slot in state.open_slots]
        return [(call.id, call.child) for call in calls if call.child and self.has(call.child)]

    def has(self, child: str) -> bool:
        """Whether a sub-agent's run, as its parent's journal names it, is stored."""
        return bool(_CHILD_ID.fullmatch(child) and self.store.exists(child))

    def summaries(self, limit: int | None = None, query: Query | None = None) -> list[RunSummary]:
        """The newest runs that match."""
        query = query or Query()
        if isinstance(self.store, Index):
            return self.store.select(query, limit)
        return list(islice(self.each(query), limit))

    def each(self, query: Query) -> Iterator[RunSummary]:
        """All the runs that match, read as they are asked for."""
        if isinstance(self.store, Index):
            while page := self.store.select(query, _PAGE):
                yield from page
                query = replace(query, below=(page[-1].updated, page[-1].id))
            return
        for updated, run_id in self.recent():
            if query.may_match(updated, run_id):
                summary, meta = self._summary(run_id, updated)
                if query.status in (None, summary.status) and (not query.tags or query.tags <= tags(meta)):
                    yield summary

    def _summary(self, run_id: str, updated: float) -> tuple[RunSummary, Mapping[str, Any]]:
        try:
            run = self.get(run_id)
        except (InputError, OSError):
            return RunSummary(run_id, "damaged", updated, "", None), {}
        return RunSummary(run_id, run.status, updated, run.question, run.cost_usd), run.meta

    def delete_old(self, before: float) -> tuple[list[str], int]:
        """Delete the runs untouched since then. Returns their ids, and how many were kept as still live."""
        deleted = self.store.delete_answered(before) if isinstance(self.store, Index) else []
        kept = 0
        for run in self.each(Query(below=(before, ""))):
            if run.status in ("running", "waiting") or (
                run.status not in ("answered", "damaged") and self.get(run.id).pending
            ):
                kept += 1
            else:
                self.delete(run.id)
                deleted.append(run.id)
        return deleted, kept

    def delete(self, run_id: str) -> None:
        """Delete a run, and after it those of its sub-agents: without them it would do their work again."""
        self.require(run_id)
        try:
            run = self.read(run_id)[1].view()
        except (InputError, OSError):  # A damaged run can still be deleted.
            run = State(run_id).view()
        if run.parent and _RUN_ID.fullmatch(run.parent) and self.store.exists(run.parent):
            raise InputError(f"Run {run_id} is part of run {run.parent}. Delete that one.")
        if not self.store.delete(run_id):
            raise InputError(f"Run {run_id} is running, so it was not deleted. Stop it first.")
        for call in run.calls:
            if call.child and self.has(call.child):
                self.delete(call.child)
