"""Copying runs from files into a database."""

from collections.abc import Iterator
from contextlib import closing

from surefoot.core.errors import InputError
from surefoot.runtime.runs import Runs
from surefoot.runtime.stores.files import FileStore
from surefoot.runtime.stores.listing import Label
from surefoot.runtime.stores.postgres.store import PostgresStore


def copy_runs(source: FileStore, target: PostgresStore) -> Iterator[tuple[str, bool | InputError]]:
    """Each run's id, with True if it was copied, False if it was there already, or why it was left."""
    target.exists("-")  # A database that cannot be used is no fault of the first run.
    for updated, run_id in reversed(Runs(source).recent()):
        try:
            yield run_id, _copy(run_id, updated, source, target)
        except InputError as error:
            yield run_id, error


def _copy(run_id: str, updated: float, source: FileStore, target: PostgresStore) -> bool:
    """A run's records go in last and at once, so no one finds it without its files and sub-agents."""
    runs = Runs(source)
    if not (lock := source.try_open(run_id)):
        raise InputError(f"Run {run_id} is running. Copy it when it has stopped.")
    with closing(lock):
        _, state = runs.read(run_id)
        if state.start is None:
            raise InputError(f"Run {run_id} was stopped before its question was saved.")
        lines = [line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in source.lines(run_id)]
        if target.exists(run_id):
            if [line.decode() for line in target.lines(run_id)][: len(lines)] != lines:
                raise InputError(f"{target.place()} has a run {run_id} with other records. It is unchanged.")
            return False
        busy = InputError(f"Run {run_id} is being written in {target.place()}. Try again.")
        if not (writer := target.try_open(run_id)):
            raise busy
        with closing(writer):
            if target.exists(run_id):
                raise busy
            for child in (call.child for call in state.calls if call.child and runs.has(call.child)):
                _copy(child, updated, source, target)
            for digest in source.digests(run_id):
                writer.put_file(digest, source.file(run_id, digest) or b"")
            label = Label(state.cost_usd, state.view().status, state.start)
            writer.extend(lines, label, updated)
    return True
